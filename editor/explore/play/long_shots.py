"""Tries jumps that the model gave up on, with random changes, since the real game sometimes allows more."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from diorama.editor.explore.jumps.plans import Effort, flat_length, plain_plans, vary
from diorama.editor.explore.level.level_map import LevelMap
from diorama.editor.explore.level.links import NO_PLACE, Link
from diorama.editor.explore.level.shortfall import Gaps
from diorama.editor.explore.level.take_off import plan_take_offs
from diorama.editor.explore.play.explorer import Explorer, Milestone
from diorama.editor.explore.play.hopping import hop_along
from diorama.editor.explore.play.run import Interrupted, Run
from diorama.runtime.geometry.rotations import Array

_TRIES_IF_CLOSE = 8
_CLOSE_HEIGHTS = 0.25  # a gap is close if it lacks less than this share of the player's height


def try_long_shots(explorer: Explorer, start: Milestone, gaps: Gaps, is_done: Callable[[], bool]) -> bool:
    """Returns whether one has made `is_done` true, or has led to new ground, which then has a link and a milestone.

    A gap that lacks much gets one try, which shows how near the player gets.
    """
    if not len(gaps.sources):
        return False
    level = start.level
    lacks = np.hypot(gaps.too_high, gaps.too_far)
    close = int((lacks < _CLOSE_HEIGHTS * level.abilities.height).sum())
    is_known = level.reached_from([start.place])
    for number in range(_TRIES_IF_CLOSE if close else 1):
        row = int(close * explorer.random.random() ** 3) if number else 0
        source, plan = _plan(level, gaps, row, explorer.random if number else None)
        if (route := _route_to(explorer, start, source)) is None:
            continue
        link = Link(source, int(gaps.ends[row]), plan, 30 * level.abilities.height, (NO_PLACE, 0))
        respawns, has_jumped = explorer.run.respawns, False
        with suppress(Interrupted):
            if has_jumped := explorer.pilot.follow(route, is_done):
                explorer.pilot.jumper.take(link, is_done)
                if number == 0 and not is_done() and _hops_on(explorer.run, plan):
                    has_jumped = False
        place = explorer.settle()
        is_new = place != NO_PLACE and (explorer.level is not level or not is_known[place])
        if is_new and explorer.run.respawns == respawns:
            if has_jumped and explorer.level is level:
                level.add_links([Link(source, place, plan, link.cost, link.pair)])
            explorer.add_milestone(place)
            return True
        if is_done():
            return True
    return False


def _hops_on(run: Run, plan: Array) -> bool:
    """If a jump has come down higher than it started, but short of its aim, hops on toward that."""
    offset = plan["aim"][0] - run.feet
    is_higher = run.is_grounded and run.feet[2] > plan["start"][0, 2] + run.abilities.step_height
    if not (is_higher and flat_length(offset) > run.abilities.radius):
        return False
    hop_along(run, offset[:2] / flat_length(offset))
    return True


def _route_to(explorer: Explorer, start: Milestone, source: int) -> list[int] | None:
    """Goes on from where the player is, or else from the milestone."""
    for must_go_back in (False, True):
        if must_go_back:
            explorer.go_back_to(start)
        is_past_start = explorer.level is start.level and explorer.run.steps >= start.steps
        if is_past_start and (place := explorer.settle()) != NO_PLACE:
            routes = explorer.level.routes_from(place)
            if explorer.level is start.level and np.isfinite(routes.costs[source]):
                return routes.to(source)
    return None


def _plan(level: LevelMap, gaps: Gaps, row: int, random: np.random.Generator | None) -> tuple[int, Array]:
    """Returns a plan that uses every move, and the place that it starts from. `random` varies it."""
    abilities, sources = level.abilities, gaps.sources[row : row + 1]
    start, aim = level.places.points[sources], gaps.aims[row : row + 1]
    plan = plain_plans(abilities, start, aim, level.places.rows["launch"][sources])
    if plan["effort"][0] != Effort.WALL_JUMPS:
        plan["effort"], plan["jumps"], plan["dashes"] = Effort.TIGHT, abilities.max_jumps, abilities.dash_speed > 0
        plan["jumps_at_edge"] = flat_length(aim - start) > 6 * abilities.radius + 2 * np.maximum(aim - start, 0)[:, 2]
    if random:
        vary(plan, abilities, random)
    return int(plan_take_offs(plan, sources, abilities, level.terrain, level.places)[0]), plan
