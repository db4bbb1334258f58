"""A quick model of the character controllers, which tries thousands of jumps at once against the level's solids.

It only chooses what to try. Nothing counts as reached until the real game has done it.
"""

from enum import IntEnum
from typing import NamedTuple, Protocol

import numpy as np

from diorama.editor.explore.jumps.abilities import STEP_SECONDS, Abilities
from diorama.editor.explore.jumps.plans import flat_length
from diorama.editor.explore.jumps.steering import Controls, JumpSteering, Motion, has_arrived
from diorama.runtime.geometry.rotations import Array

_MAX_STEPS = 360
_WALL_PUSH_STEPS = 9
_STALLED_STEPS = 4


class Obstacles(Protocol):
    def fits(self, feet: Array) -> Array: ...
    def is_safe(self, feet: Array) -> Array: ...
    def floor_heights(self, feet: Array) -> Array: ...


class Ending(IntEnum):
    ARRIVED = 0
    MISSED = 1
    HURT = 2


class Flights(NamedTuple):
    endings: Array
    steps: Array
    feet: Array  # where each ended


class _Players:
    """Has a row for each jump that is still going on."""

    def __init__(self, plans: Array, velocity: Array | None) -> None:
        count = len(plans)
        self.plan = np.arange(count)
        self.feet = plans["start"].copy()
        self.velocity = np.zeros((count, 3)) if velocity is None else np.tile(velocity, (count, 1))
        self.velocity[:, 2] = plans["launch"]
        self.is_grounded = plans["launch"] == 0
        self.wall_side = np.zeros(count, int)
        self.jumps_made = (~self.is_grounded).astype(int)
        self.held_jump = np.zeros(count, bool)
        self.steps_in_air, self.steps_stalled, self.dash_steps, self.push_steps = np.zeros((4, count), int)

    @property
    def motion(self) -> Motion:
        return Motion(self.feet, self.velocity, self.is_grounded, self.wall_side)

    def keep(self, rows: Array) -> None:
        vars(self).update({name: values[rows] for name, values in vars(self).items()})


def try_jumps(plans: Array, abilities: Abilities, obstacles: Obstacles, velocity: Array | None = None) -> Flights:
    """Returns how each plan ends. They start at rest, or else all with the same `velocity` along the ground."""
    flights = Flights(np.full(len(plans), Ending.MISSED), np.zeros(len(plans), int), plans["start"].copy())
    steering, players = JumpSteering(abilities, plans), _Players(plans, velocity)
    for step in range(1, _MAX_STEPS + 1):
        if not len(players.plan):
            break
        plans, before = steering.plans, players.feet.copy()
        controls = steering.step(players.motion)
        _accelerate(players, controls, abilities)
        _move_across(players, abilities, obstacles)
        _move_vertically(players, plans, controls, abilities, obstacles)

        arrived, is_hurt = has_arrived(plans, before, players.motion), ~obstacles.is_safe(players.feet)
        is_stalled = players.is_grounded & (flat_length(players.feet - before) < abilities.radius / 100)
        players.steps_stalled = np.where(is_stalled, players.steps_stalled + 1, 0)
        is_over = arrived | is_hurt | (players.steps_stalled > _STALLED_STEPS) | _is_too_low(players, plans, abilities)
        if is_over.any():
            ended = players.plan[is_over]
            endings = np.select([is_hurt, arrived], [Ending.HURT, Ending.ARRIVED], Ending.MISSED)
            flights.endings[ended] = endings[is_over]
            flights.steps[ended], flights.feet[ended] = step, players.feet[is_over]
            players.keep(~is_over)
            steering.keep(~is_over)
    return flights


def _is_too_low(players: _Players, plans: Array, abilities: Abilities) -> Array:
    """Returns whether each has fallen so far below its aim that no jump that it has left could make up for it."""
    jumps_left = np.maximum(plans["jumps"] - players.jumps_made, 0)
    could_rise = abilities.apex(np.maximum(players.velocity[:, 2], 0), jumps_left) + abilities.step_height
    is_on_walls = (plans["first_wall"] != 0) & (players.feet[:, 2] > plans["start"][:, 2] - abilities.height)
    has_landed_again = players.is_grounded & (players.jumps_made > 0)
    is_short = players.feet[:, 2] + could_rise + abilities.radius < plans["aim"][:, 2]
    return np.asarray(is_short & (~is_on_walls | has_landed_again))


def _accelerate(players: _Players, controls: Controls, abilities: Abilities) -> None:
    velocity, is_grounded = players.velocity, players.is_grounded
    change = controls.velocity - velocity[:, :2]
    speed = np.maximum(abilities.walk_speed, flat_length(controls.velocity))
    limit = 10 * speed * np.where(is_grounded, 1, abilities.air_control) * STEP_SECONDS * (players.push_steps <= 0)
    velocity[:, :2] += change * np.minimum(1, limit / np.maximum(flat_length(change), 1e-9))[:, None]
    players.push_steps -= 1

    players.steps_in_air = np.where(is_grounded, 0, players.steps_in_air + 1)
    is_late = players.steps_in_air > abilities.coyote_steps
    players.jumps_made = np.maximum(players.jumps_made, is_late)
    is_pressed = controls.holds_jump & ~players.held_jump & ~controls.holds_down
    off_wall = is_pressed & (players.wall_side != 0) & (players.jumps_made > 0) & (abilities.wall_jump_push > 0)
    jumps = off_wall | (is_pressed & (players.jumps_made < abilities.max_jumps))
    is_cut = players.held_jump & ~controls.holds_jump & (velocity[:, 2] > 0)
    velocity[is_cut, 2] *= abilities.jump_cut
    velocity[jumps, 2] = abilities.jump_speed
    velocity[:, 2] -= np.where(velocity[:, 2] < 0, abilities.fall_gravity, abilities.gravity) * STEP_SECONDS
    velocity[off_wall, 0] = -players.wall_side[off_wall] * abilities.wall_jump_push
    players.push_steps[off_wall] = _WALL_PUSH_STEPS
    players.jumps_made += jumps & ~off_wall
    players.is_grounded = is_grounded & ~jumps
    players.held_jump = controls.holds_jump

    if abilities.dash_speed:
        players.dash_steps = np.where(controls.holds_dash, abilities.dash_steps + 1, players.dash_steps - 1)
        dashes = players.dash_steps > 0
        dash_speed = np.where(players.dash_steps > 1, abilities.dash_speed, abilities.walk_speed)
        heading = np.sign(np.where(controls.holds_dash, controls.velocity[:, 0], velocity[:, 0]))
        velocity[dashes, 0], velocity[dashes, 2] = (heading * dash_speed)[dashes], 0


def _move_across(players: _Players, abilities: Abilities, obstacles: Obstacles) -> None:
    """A wall stops it. It passes over a step while it walks, and over a ledge that it can grab while it falls."""
    ahead = players.feet + players.velocity * (STEP_SECONDS, STEP_SECONDS, 0)
    is_free = obstacles.fits(ahead)
    lift = np.where(players.is_grounded, abilities.step_height, abilities.ledge_grab * (players.velocity[:, 2] <= 0))
    if len(stepping := np.flatnonzero(~is_free & (lift > 0))):
        is_on_slope = ~obstacles.fits(players.feet[stepping])  # it stands on its middle, so its side is in the ground
        lift = lift[stepping] + is_on_slope * abilities.radius * abilities.agent.max_gradient
        is_free[stepping] = obstacles.fits(ahead[stepping] + lift[:, None] * (0, 0, 1))
    players.wall_side = np.sign(players.velocity[:, 0]).astype(int) * (~is_free & ~players.is_grounded)
    players.feet[is_free] = ahead[is_free]
    players.velocity[~is_free, :2] = 0


def _move_vertically(
    players: _Players, plans: Array, controls: Controls, abilities: Abilities, obstacles: Obstacles
) -> None:
    feet, upward_speed = players.feet, players.velocity[:, 2]
    moved = feet + players.velocity * (0, 0, STEP_SECONDS)
    floor = obstacles.floor_heights(feet)
    is_falling = (upward_speed <= 0) & ~controls.holds_down
    is_over_floor = floor <= feet[:, 2] + np.where(players.is_grounded, np.inf, abilities.ledge_grab + 1e-6)
    lands = is_falling & is_over_floor & (floor >= moved[:, 2] - players.is_grounded * abilities.step_height)
    is_supported = players.is_grounded & (flat_length(feet - plans["start"]) < plans["support"])
    is_blocked = ~lands & ~is_supported
    is_blocked[is_blocked] = ~obstacles.fits(moved[is_blocked])
    if len(rising := np.flatnonzero(is_blocked & (upward_speed > 0))):
        # On a slope, its sides start inside the ground. That is no ceiling.
        is_blocked[rising] = ~obstacles.fits(moved[rising] + (0, 0, abilities.radius * abilities.agent.max_gradient))
    is_stopped = lands | is_blocked | is_supported
    feet[:, 2] = np.select([lands, is_stopped], [floor, feet[:, 2]], moved[:, 2])
    players.is_grounded = is_stopped & (upward_speed <= 0)
    upward_speed[is_stopped] = 0
