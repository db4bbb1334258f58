"""Tries harder for one target, and says how near the player got if it still is not reached."""

import numpy as np

from diorama.editor.explore.findings import Proof, TargetResult
from diorama.editor.explore.level.shortfall import Gaps, describe, gaps_to_target
from diorama.editor.explore.level.targets import Target
from diorama.editor.explore.play.explorer import Explorer, Milestone
from diorama.editor.explore.play.long_shots import try_long_shots
from diorama.editor.explore.play.tour import Tour, distinct_milestones
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.bodies import Body

_MAX_NEW_GROUNDS = 4  # how many long shots in a row may lead to one target


def attempt_target(explorer: Explorer, target: Target) -> TargetResult | None:
    """Returns nothing if it is reached."""
    proofs = explorer.knowledge.proofs
    for _ in range(_MAX_NEW_GROUNDS):
        Tour(explorer, [target], wants_win=False).go_back_for_the_rest()
        start, gaps = _best_start(explorer, target)
        if target.path in proofs or target.group:
            break
        if not try_long_shots(explorer, start, gaps, lambda: target.path in proofs):
            break
    if target.path in proofs:
        return None
    attempt, nearest = _nearest_approach(explorer, target)
    shortfall = _shortfall(explorer, target, gaps, nearest)
    return TargetResult(target.path, target.kind, target.position, None, nearest, shortfall, attempt)


def _best_start(explorer: Explorer, target: Target) -> tuple[Milestone, Gaps]:
    """Returns the earliest milestone from which the least is lacking."""
    found = []
    for milestone in distinct_milestones(explorer.knowledge.milestones):
        is_reached = milestone.level.reached_from([milestone.place])
        found.append((milestone, gaps_to_target(milestone.level, is_reached, target)))
    return min(found, key=lambda it: np.hypot(it[1].too_high, it[1].too_far).min(initial=np.inf))


def _nearest_approach(explorer: Explorer, target: Target) -> tuple[Proof, Array]:
    runs = [it for it in (*explorer.knowledge.runs, explorer.run.proof()) if len(it.trail)]
    to_middle = explorer.run.to_middle
    distances = [np.linalg.norm(it.trail + to_middle - target.position, axis=1) for it in runs]
    run, distance = min(zip(runs, distances, strict=True), key=lambda it: it[1].min())
    steps = int(distance.argmin()) + 1
    return Proof(run.tape.up_to(steps), run.trail[:steps]), run.trail[steps - 1] + to_middle


def _shortfall(explorer: Explorer, target: Target, gaps: Gaps, nearest: Array) -> str:
    run = explorer.run
    node = run.game.tree.find(target.path)
    if target.group:
        return f"only for the group '{target.group}', which the player is not in"
    if target.action and target.action not in run.game.input.action_types:
        return f"the scene has no action '{target.action}' to use it with"
    if isinstance(node, Body) and run.body in run.game.tree and not (node.enabled and node.meets(run.body)):
        return "its collision layers do not meet the player's" if node.enabled else "it is not enabled"
    if lacking := describe(gaps, run.abilities):
        return lacking
    offset = target.position - nearest
    length = float(np.linalg.norm(offset))
    hit = run.game.physics.cast_ray(nearest, offset, length, run.body, static_only=True) if length else None
    return f"{hit.node.path} is in the way" if hit and hit.node is not node else "no way that was tried gets there"
