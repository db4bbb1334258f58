"""Hops in one direction with no plan, which gets up steps that are too narrow to be on the map."""

from diorama.editor.explore.play.run import Run
from diorama.runtime.geometry.rotations import Array

_MAX_HOPS = 20
_MAX_HOP_STEPS = 150


def hop_along(run: Run, heading: Array) -> None:
    """Goes on for as long as it gains ground. `heading` is a unit vector along the ground. Raises Interrupted."""
    velocity = heading * run.abilities.walk_speed
    for _ in range(_MAX_HOPS):
        before = run.feet
        run.step(velocity)
        run.step(velocity, jump=True)
        for step in range(_MAX_HOP_STEPS):
            if step > 2 and run.is_grounded:
                break
            run.step(velocity, jump=run.holds_jump and run.velocity[2] > 0)
        if not run.is_grounded or (run.feet - before)[:2] @ heading < run.abilities.radius / 2:
            return
