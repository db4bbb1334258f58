"""Puts the real player into a dead end, and tries to get it out again."""

from contextlib import suppress

import numpy as np
from scipy.spatial import KDTree

from diorama.editor.explore.findings import Trap
from diorama.editor.explore.level.links import NO_PLACE
from diorama.editor.explore.level.shortfall import gaps_to_places
from diorama.editor.explore.play.explorer import Explorer, Milestone
from diorama.editor.explore.play.hopping import hop_along
from diorama.editor.explore.play.long_shots import try_long_shots
from diorama.editor.explore.play.run import Interrupted
from diorama.editor.explore.play.tour import Tour
from diorama.runtime.geometry.rotations import Array

_TRIES_TO_ENTER = 8
_REST_STEPS = 20
_HEADINGS = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])
_WAIT_SECONDS = 3.0  # for a lift or a door that comes by itself


def confirm_trap(explorer: Explorer, start: Milestone, places: Array) -> Trap | None:
    """Returns nothing if the player does not get in, or gets out by a switch, a jump or a respawn."""
    if (place := go_to_places(explorer, start, places)) == NO_PLACE:
        return None
    run, level = explorer.run, explorer.level
    explorer.add_milestone(place)
    inside = explorer.knowledge.milestones[-1]
    surface, cells = level.terrain.surface, places[places < len(level.terrain.surface)]
    position = level.abilities.layout.to_scene(run.feet) + run.to_middle
    trap = Trap(position, surface.body_at(place) if place < len(surface) else "", surface.points[cells], run.proof())
    respawns, index = run.respawns, KDTree(level.places.points[places])

    def has_ended_or_respawned() -> bool:
        return explorer.run.is_over or explorer.run.respawns > respawns

    def has_got_out() -> bool:
        now = NO_PLACE if has_ended_or_respawned() else explorer.settle()
        if has_ended_or_respawned():  # perhaps only as it came down
            return True
        if now == NO_PLACE:
            return explorer.run.is_grounded  # falling for ever is no way out
        reached = explorer.level.places.points[explorer.level.reached_from([now])]
        return bool(index.query(reached)[0].max() > 3 * level.abilities.radius)

    with suppress(Interrupted):
        explorer.watch(_WAIT_SECONDS)
    if has_got_out():
        return None
    Tour(explorer, explorer.knowledge.targets, wants_win=True).play_on()
    if explorer.run is not run or has_got_out():  # a tour starts another run only after a fall or a death
        return None
    is_inside = np.zeros(len(level.places), bool)
    is_inside[places] = True
    gaps = gaps_to_places(level, is_inside, ~is_inside)
    if try_long_shots(explorer, inside, gaps, has_ended_or_respawned) or has_got_out():
        return None
    for heading in _HEADINGS[: 2 if level.abilities.is_on_a_line else 4]:
        if not explorer.run.is_grounded:
            explorer.go_back_to(inside)
        with suppress(Interrupted):
            hop_along(explorer.run, heading)
        if has_got_out():
            return None
    return trap


def go_to_places(explorer: Explorer, start: Milestone, places: Array) -> int:
    """Plays from a milestone to the nearest of some places, and returns where it comes to rest, or NO_PLACE."""
    level = start.level
    explorer.go_back_to(start)
    place = start.place
    for _ in range(_TRIES_TO_ENTER):
        if place == NO_PLACE or explorer.level is not level or not level.reached_from([place])[places].any():
            explorer.go_back_to(start)
            place = start.place
        routes = level.routes_from(place)
        nearest = places[routes.costs[places].argmin()]
        if not np.isfinite(routes.costs[nearest]):
            break
        with suppress(Interrupted):
            if explorer.pilot.follow(routes.to(nearest)):
                explorer.run.wait(_REST_STEPS)
        place = explorer.settle()
        if place != NO_PLACE and explorer.level is level and place in places:
            return place
    return NO_PLACE
