"""Finds the ground that is not solid and the invisible walls, and plays the way to the first few."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from diorama.editor.explore.findings import Proof, Surprise, SurpriseKind
from diorama.editor.explore.groups import DECORATION_GROUP
from diorama.editor.explore.play.explorer import Explorer, Milestone
from diorama.editor.explore.play.run import Interrupted
from diorama.editor.explore.surprises.drawn_2d import Drawn2D
from diorama.editor.explore.surprises.drawn_3d import Drawn3D
from diorama.editor.explore.surprises.false_floors import false_floors
from diorama.editor.explore.surprises.invisible_walls import invisible_walls
from diorama.editor.explore.surprises.reached_ground import Mismatch, ReachedGround

_MAX_TAPES = 5  # each takes a run of the game
_TRIES = 5
_OPT_OUT = f"If that is on purpose, put it in the group '{DECORATION_GROUP}'."
_MESSAGES = {
    SurpriseKind.NOT_SOLID: f"This looks like ground, but the player would fall through it. {_OPT_OUT}",
    SurpriseKind.INVISIBLE_WALL: f"This stops the player where nothing is drawn. {_OPT_OUT}",
}


def find_mismatches(explorer: Explorer) -> list[Surprise]:
    """Returns at most one for each node. It looks at the level as it starts, and as the search has last changed it."""
    milestones = explorer.knowledge.milestones
    after_last_change = next(it for it in milestones if it.level is milestones[-1].level)
    surprises: dict[str, Surprise] = {}
    for start in [milestones[0]] if after_last_change is milestones[0] else [milestones[0], after_last_change]:
        ground = ReachedGround(start)
        for kind, path, position, cell in sorted(_mismatches(explorer, start, ground), key=lambda it: it.path):
            if path not in surprises:
                proof = _way_to(explorer, start, cell) if len(surprises) < _MAX_TAPES else None
                surprises[path] = Surprise(kind, path, _MESSAGES[kind], position, proof)
    return list(surprises.values())


def _mismatches(explorer: Explorer, start: Milestone, ground: ReachedGround) -> Iterator[Mismatch]:
    if not len(ground.cells):
        return
    explorer.go_back_to(start)
    run = explorer.run
    drawn = Drawn3D(run, ground) if run.body.dimension == 3 else Drawn2D(run, ground)
    yield from false_floors(run, ground, drawn)
    yield from invisible_walls(run, ground, drawn)


def _way_to(explorer: Explorer, start: Milestone, cell: int) -> Proof | None:
    for _ in range(_TRIES):  # each jump that fails is dropped from the map
        routes = start.level.routes_from(start.place)
        if not np.isfinite(routes.costs[cell]):
            break
        explorer.go_back_to(start)
        with suppress(Interrupted):
            if explorer.pilot.follow(routes.to(cell)):
                return explorer.run.proof()
    return None
