"""Finds out whether a player that has no Respawn can fall off the level, and go on falling for ever."""

from contextlib import suppress

import numpy as np

from diorama.editor.explore.findings import Surprise, SurpriseKind
from diorama.editor.explore.level.dead_ends import find_falls
from diorama.editor.explore.level.links import NO_PLACE
from diorama.editor.explore.play.explorer import Explorer
from diorama.editor.explore.play.run import Interrupted

_TRIES = 3
_FALL_STEPS = 240  # which leaves time for a script or a trigger far below to catch it


def find_endless_fall(explorer: Explorer) -> Surprise | None:
    start = explorer.knowledge.milestones[0]
    if explorer.knowledge.respawns:
        return None
    level, routes = start.level, start.level.routes_from(start.place)
    falls = find_falls(level, np.flatnonzero(np.isfinite(routes.costs)))
    bottom = level.places.points[:, 2].min() - 2 * level.abilities.height
    rows = np.flatnonzero(~falls.is_into_hazard)
    for row in rows[routes.costs[falls.sources[rows]].argsort(kind="stable")][:_TRIES]:
        explorer.go_back_to(start)
        run = explorer.run
        with suppress(Interrupted):
            if not explorer.pilot.follow(routes.to(falls.sources[row])):
                continue
            edge = level.abilities.layout.to_scene(run.feet)
            explorer.pilot.jumper.fly(falls.plans[row : row + 1], NO_PLACE, lambda: explorer.run.feet[2] < bottom)
            proof = run.proof()
            run.wait(_FALL_STEPS)
            if not run.is_grounded and run.feet[2] < bottom:
                message = "The player can fall off the level here, and nothing brings it back. Add a Respawn under it."
                return Surprise(SurpriseKind.ENDLESS_FALL, run.body.path, message, edge, proof)
    return None
