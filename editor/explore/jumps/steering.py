"""Turns jump plans into stick and button input, step by step. The model and the real game are both steered by it."""

from typing import NamedTuple

import numpy as np

from diorama.editor.explore.jumps.abilities import STEP_SECONDS, Abilities
from diorama.editor.explore.jumps.plans import flat_length
from diorama.runtime.geometry.rotations import Array

DROP_THROUGH_STEPS = 3

_BRAKING_SHARE = 0.7  # of the deceleration that it has, which leaves some for corrections
_COYOTE_MARGIN_STEPS = 2


class Motion(NamedTuple):
    """The state of each player."""

    feet: Array
    velocity: Array
    is_grounded: Array
    wall_side: Array  # −1 or 1 while it touches a wall in the air, and otherwise 0


class Controls(NamedTuple):
    velocity: Array  # what the stick asks for, along the ground
    holds_jump: Array
    holds_dash: Array
    holds_down: Array


def arriving_velocity(offsets: Array, speed: Array | float, deceleration: Array | float) -> Array:
    """Returns the velocity along the ground that covers each offset soonest and can still stop there."""
    distance = np.maximum(flat_length(offsets), 1e-9)
    stoppable = np.sqrt(2 * _BRAKING_SHARE * deceleration * distance)
    wanted = np.minimum(np.minimum(speed, stoppable), distance / (2 * STEP_SECONDS))
    return np.asarray(offsets[..., :2] * (wanted / distance)[..., None])


class JumpSteering:
    """Steers one player for each plan. A plan's aim may be moved between steps."""

    def __init__(self, abilities: Abilities, plans: Array) -> None:
        self.plans = plans
        self._abilities = abilities
        self._steps = 0
        self._jumps_made = (plans["launch"] != 0).astype(int)
        self._steps_held = np.zeros(len(plans), int)
        self._steps_in_air = np.zeros(len(plans), int)
        self._has_dashed = np.zeros(len(plans), bool)
        self._next_wall = plans["first_wall"].copy()

    def keep(self, rows: Array) -> None:
        """Goes on with only these plans."""
        self.plans = self.plans[rows]
        self._jumps_made = self._jumps_made[rows]
        self._steps_held = self._steps_held[rows]
        self._steps_in_air = self._steps_in_air[rows]
        self._has_dashed = self._has_dashed[rows]
        self._next_wall = self._next_wall[rows]

    def step(self, motion: Motion) -> Controls:
        plans = self.plans
        self._steps += 1
        self._steps_in_air = np.where(motion.is_grounded, 0, self._steps_in_air + 1)
        offsets = plans["aim"] - motion.feet
        is_below_aim = offsets[:, 2] > 0
        is_dropping = plans["drops_through"] & (self._steps <= DROP_THROUGH_STEPS)
        holds_jump = self._jump_button(motion, offsets) | (is_dropping & (self._steps > 1))
        has_jumps_left = self._jumps_made < plans["jumps"]
        is_past_apex = ~motion.is_grounded & (motion.velocity[:, 2] <= 0) & ~has_jumps_left & (self._steps_held != 1)
        is_far = flat_length(offsets) > 0.8 * self._abilities.dash_distance
        holds_dash = plans["dashes"] & is_past_apex & is_far & ~self._has_dashed
        self._has_dashed |= holds_dash

        velocity = self._velocity(motion, offsets)
        is_rising = motion.is_grounded | (motion.velocity[:, 2] > 0) | has_jumps_left
        velocity[(plans["rises_first"] & is_below_aim & is_rising) | is_dropping] = 0
        is_on_walls = (self._next_wall != 0) & is_below_aim
        velocity[is_on_walls, 0] = self._next_wall[is_on_walls] * self._abilities.top_speed
        return Controls(velocity, holds_jump, holds_dash, is_dropping)

    def _velocity(self, motion: Motion, offsets: Array) -> Array:
        abilities = self._abilities
        is_walking_in = motion.is_grounded & (self._jumps_made > 0)
        deceleration = abilities.acceleration * np.where(is_walking_in, 1, abilities.air_control)
        # It brakes only if that can make a difference. Otherwise its plan has the speed that lands it on the aim.
        can_brake = self.plans["speed"] >= abilities.top_speed
        return arriving_velocity(
            offsets, self.plans["speed"], np.where(can_brake, deceleration, abilities.acceleration)
        )

    def _jump_button(self, motion: Motion, offsets: Array) -> Array:
        plans, abilities = self.plans, self._abilities
        upward_speed = motion.velocity[:, 2]
        has_run_up = flat_length(motion.feet - plans["start"]) >= plans["run_up"]
        is_last_chance = self._steps_in_air >= max(abilities.coyote_steps - _COYOTE_MARGIN_STEPS, 1)
        can_jump_late = abilities.coyote_steps > _COYOTE_MARGIN_STEPS
        is_first_due = np.where(plans["jumps_at_edge"] & can_jump_late, is_last_chance, has_run_up)
        is_short = (offsets[:, 2] > 0) | (flat_length(offsets) > plans["slack"])
        is_next_due = ~motion.is_grounded & (upward_speed <= -plans["air_jump_speed"]) & is_short
        is_due = (self._jumps_made < plans["jumps"]) & np.where(self._jumps_made == 0, is_first_due, is_next_due)
        is_at_wall = (self._next_wall != 0) & (motion.wall_side == self._next_wall) & (offsets[:, 2] > 0)
        is_wall_jump_due = is_at_wall & (upward_speed < 0.2 * abilities.jump_speed) & (self._jumps_made > 0)

        was_held = self._steps_held > 0
        is_pressed = (is_due | is_wall_jump_due) & ~was_held
        is_still_held = was_held & (self._steps_held < plans["hold_steps"]) & (upward_speed > 0) & ~is_wall_jump_due
        self._jumps_made += is_pressed
        self._next_wall *= np.where(is_pressed & is_wall_jump_due & plans["changes_wall"], -1, 1)
        self._steps_held = np.where(is_pressed | is_still_held, self._steps_held + 1, 0)
        return np.asarray(self._steps_held > 0)


def has_arrived(plans: Array, before: Array, motion: Motion) -> Array:
    """Returns whether each player reached its aim in the step that began at `before`."""
    heights = motion.feet[:, 2] - plans["aim"][:, 2], before[:, 2] - plans["aim"][:, 2]
    is_near = flat_length(motion.feet - plans["aim"]) <= plans["slack"]
    is_level = np.minimum(*heights) <= plans["headroom"]
    is_level &= np.maximum(*heights) >= np.where(plans["lands"] & motion.is_grounded, -plans["headroom"], 0)
    return np.asarray(is_near & is_level & (~plans["lands"] | (motion.velocity[:, 2] <= 0)))
