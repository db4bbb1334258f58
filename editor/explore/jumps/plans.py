"""A jump's plan, and the easiest kind of jump that covers a given distance and height.

Plans are rows of a record array, so that thousands are made and tried at once.
"""

from enum import IntEnum

import numpy as np

from diorama.editor.explore.jumps.abilities import STEP_SECONDS, Abilities
from diorama.runtime.geometry.rotations import Array

UP = np.array([0.0, 0.0, 1.0])

PLAN = np.dtype(
    [
        ("start", float, 3),
        ("aim", float, 3),
        ("slack", float),  # how far beside the aim it may be
        ("headroom", float),  # how far above the aim it may be
        ("lands", bool),  # it must come down at the aim, and not just pass it
        ("launch", float),  # the upward speed that it starts with, if it is already in the air
        ("run_up", float),  # the distance to run before the first jump
        ("jumps_at_edge", bool),  # it runs on instead, and jumps as late as the coyote time allows
        ("support", float),  # how far it can walk from the start on something that the model does not hold
        ("jumps", int),  # how many times it may jump
        ("air_jump_speed", float),  # the speed of fall at which it jumps again
        ("hold_steps", int),  # how long it holds the jump button
        ("speed", float),
        ("rises_first", bool),  # it moves across only once it is as high as the aim, or has stopped rising
        ("dashes", bool),
        ("drops_through", bool),
        ("first_wall", int),  # the side of the first wall to jump off: −1, 1, or 0 for none
        ("changes_wall", bool),  # it goes from wall to wall, and does not steer back to the same one
        ("effort", int),
    ]
)

_COMFORTABLE_REACH = 0.85
_COMFORTABLE_HEIGHT = 0.95
_WALL_CLIMB_JUMPS = 10  # the most wall jumps in a row that are planned for
_WHOLE_FLIGHT = 1000  # steps


class Effort(IntEnum):
    DROP = 0
    JUMP = 1
    AIR_JUMPS = 2
    DASH = 3
    TIGHT = 4
    WALL_JUMPS = 5
    TOO_FAR = 6


def flat_length(offsets: Array) -> Array:
    return np.asarray(np.hypot(offsets[..., 0], offsets[..., 1]))


def furthest_reach(abilities: Abilities, height: Array, launch: Array | float = 0.0) -> Array:
    """Returns the greatest distance that it could cover while it gains `height`, with every move at its limit."""
    seconds = abilities.flight_seconds(height, np.maximum(launch, abilities.jump_speed), air_jumps_of(abilities))
    return np.asarray(seconds * abilities.top_speed + abilities.dash_distance + abilities.edge_bonus)


def highest_reach(abilities: Abilities, launch: Array | float = 0.0) -> Array:
    apex = abilities.apex(np.maximum(launch, abilities.jump_speed), air_jumps_of(abilities))
    return np.asarray(apex + max(abilities.ledge_grab, abilities.step_height if not abilities.max_jumps else 0))


def air_jumps_of(abilities: Abilities) -> int:
    return max(abilities.max_jumps - 1, 0)


def effort_for(abilities: Abilities, offsets: Array, launch: Array | float = 0.0) -> Array:
    """Returns the least effort that covers each offset in free space."""
    distance, height = flat_length(offsets), offsets[..., 2]
    first_speed = np.maximum(launch, abilities.jump_speed)
    air_jumps = air_jumps_of(abilities)

    def is_comfortable(speed: Array | float, air_jumps: int, extra: float = 0.0) -> Array:
        reach = abilities.flight_seconds(height, speed, air_jumps) * abilities.top_speed + extra
        is_low = height <= abilities.apex(speed, air_jumps) * _COMFORTABLE_HEIGHT
        return np.asarray(is_low & (distance <= reach * _COMFORTABLE_REACH + 2 * abilities.radius))

    is_possible = (height <= highest_reach(abilities, launch)) & (distance <= furthest_reach(abilities, height, launch))
    wall_height = _WALL_CLIMB_JUMPS * abilities.rise(abilities.jump_speed) * (abilities.wall_jump_push > 0)
    has_wall_route = (height > 0) & (height < wall_height) & (distance <= furthest_reach(abilities, np.zeros(1)))
    is_downward = (height < -abilities.step_height) | (not abilities.max_jumps)
    conditions = [
        is_downward & is_comfortable(0.0, 0) & (np.asarray(launch) == 0),
        is_comfortable(first_speed, 0),
        is_comfortable(first_speed, air_jumps),
        is_comfortable(first_speed, air_jumps, abilities.dash_distance),
        is_possible,
        has_wall_route,
    ]
    return np.select(conditions, list(range(len(conditions))), Effort.TOO_FAR)


def plain_plans(abilities: Abilities, start: Array, aim: Array, launch: Array | float = 0.0) -> Array:
    """Returns the most obvious plan from each start to each aim, which is a floor to land on."""
    offsets = aim - start
    effort = effort_for(abilities, offsets, launch)
    plans = np.zeros(len(offsets), PLAN)
    plans["start"], plans["aim"], plans["launch"], plans["effort"] = start, aim, launch, effort
    plans["slack"], plans["headroom"], plans["lands"] = 0.75 * abilities.radius, abilities.step_height, True
    plans["speed"], plans["hold_steps"] = abilities.top_speed, _WHOLE_FLIGHT
    jumps = np.select([effort == Effort.DROP, effort == Effort.JUMP], [0, 1], abilities.max_jumps)
    plans["jumps"] = np.minimum(jumps, abilities.max_jumps)
    plans["dashes"] = (effort >= Effort.DASH) & (effort <= Effort.TIGHT) & (abilities.dash_speed > 0)
    plans["first_wall"] = np.where(effort == Effort.WALL_JUMPS, np.where(offsets[:, 0] < 0, -1, 1), 0)

    first_speed = np.maximum(launch, abilities.jump_speed)
    air_jumps = np.maximum(plans["jumps"] - 1, 0)
    fall = abilities.fall_per_jump(offsets[:, 2], first_speed, air_jumps)
    plans["air_jump_speed"] = np.sqrt(2 * abilities.fall_gravity * fall) * 0.8
    seconds = abilities.flight_seconds(offsets[:, 2], first_speed, air_jumps)
    reach = seconds * abilities.top_speed + abilities.dash_distance * plans["dashes"]
    distance = flat_length(offsets)
    plans["jumps_at_edge"] = (effort == Effort.TIGHT) & (distance > reach) & (plans["launch"] == 0)
    # With little control in the air it could not stop in time, so it goes no faster than it must.
    braking = abilities.top_speed / max(abilities.acceleration * abilities.air_control, 1e-9)
    even_speed = np.minimum(1.1 * distance / np.maximum(seconds, STEP_SECONDS), abilities.top_speed)
    plans["speed"] = np.where((braking > seconds) & (effort != Effort.DROP), even_speed, abilities.top_speed)
    return plans


def vary(plans: Array, abilities: Abilities, random: np.random.Generator) -> None:
    """Changes the plans at random, for when an obvious one has met a ceiling, a wall or a hazard."""

    def chance(share: float) -> Array:
        return np.asarray(random.random(len(plans)) < share)

    height = plans["aim"][:, 2] - plans["start"][:, 2]
    is_easy = plans["effort"] <= Effort.JUMP
    plans["jumps"][chance(0.4)] = abilities.max_jumps
    plans["air_jump_speed"] *= np.where(chance(0.5), random.random(len(plans)), 1)
    plans["rises_first"] = chance(0.35) & (height > 0) & ~plans["jumps_at_edge"]
    plans["hold_steps"][chance(0.25) & is_easy] = random.integers(2, 16)
    plans["speed"] *= np.where(chance(0.25) & is_easy, random.uniform(0.3, 0.8, len(plans)), 1)
    plans["dashes"] ^= chance(0.2) & (abilities.dash_speed > 0)
    plans["jumps_at_edge"] ^= chance(0.2) & (plans["effort"] == Effort.TIGHT) & (plans["launch"] == 0)
    if abilities.wall_jump_push:
        climbs = (plans["effort"] == Effort.WALL_JUMPS) | (chance(0.2) & (height > 0) & ~is_easy)
        plans["first_wall"] = np.where(chance(0.5), -1, 1) * climbs
        plans["changes_wall"] = chance(0.5)
        plans["rises_first"] &= ~climbs
