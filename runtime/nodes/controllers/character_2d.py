"""The 2D character controller, for platformers and top-down games."""

from __future__ import annotations

import math

import numpy as np

from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.nodes.controllers.character import CharacterController
from diorama.runtime.nodes.physics.bodies import CharacterBody2D
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.nodes.visual.sprites import Sprite2D
from diorama.runtime.scene.diagnostics import Incanto, ReferenceKind
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.references import ReferenceField
from diorama.runtime.scene.fields.text import Choice

_TERMINAL_VELOCITY = 2000.0


def _can_dash(controller: CharacterController2D) -> bool:
    return controller.dash_speed > 0


class CharacterController2D(CharacterController, incanto=Incanto.UNKNOWN):
    """Lets the player steer its parent, a CharacterBody2D."""

    dimension = 2
    body_type = CharacterBody2D

    mode = Choice("platformer", ["platformer", "topDown"], "Run and jump, or walk every way.", closed=False)
    max_speed = Number(260.0, "Its speed with the stick all the way over.", unit="px/s", minimum=0, step=1)
    jump_velocity = Number(
        560.0,
        "The upward speed that a jump starts with.",
        unit="px/s",
        minimum=0,
        step=1,
        when=lambda it: it.can_jump,
        group="Jumping",
    )

    dash_speed = Number(0.0, "How fast a dash is. At 0 it can't dash.", unit="px/s", minimum=0, step=2, group="Dash")
    dash_seconds = Number(0.15, "How long a dash lasts.", unit="s", minimum=0, when=_can_dash, group="Dash")
    dash_cooldown = Number(0.4, "The wait after one dash ends.", unit="s", minimum=0, when=_can_dash, group="Dash")
    dash_action = ReferenceField(ReferenceKind.ACTION, "dash", "The button that dashes.", when=_can_dash, group="Dash")

    facing = np.array([1.0, 0.0])
    _seconds_since_dash = math.inf
    _has_dash = True  # only one dash is allowed until it lands again

    @property
    def can_jump(self) -> bool:
        return self.mode == "platformer"

    def _move_body(self, game: GameContext) -> None:
        body = self.parent
        assert isinstance(body, CharacterBody2D)
        if game.physics.velocity_of(body) is None:
            return
        velocity = np.array(body.velocity)
        wanted = self._input_velocity(game)
        grounded = body.is_on_floor() or not self.can_jump
        if (dash := self._update_dash(game, wanted, grounded)) is not None:
            body.velocity = tuple(dash.tolist())
        elif self.can_jump:
            gravity = game.physics.gravity[1]
            run = (
                self._accelerate_toward(velocity[:1], wanted[:1], grounded, game.dt)[0]
                if self.knockback_velocity is None
                else self.knockback_velocity[0]
            )
            if self._try_start_jump(game, grounded):
                upward_speed = self.jump_velocity
            elif self.knockback_lift:
                upward_speed = self.knockback_lift
            elif grounded and velocity[1] >= 0:
                upward_speed = 0.0
            else:
                upward_speed = self._airborne_vertical_speed(game, -velocity[1], gravity)
            body.velocity = (float(run), float(min(gravity * game.dt - upward_speed, _TERMINAL_VELOCITY)))
        else:
            walk = (
                self._accelerate_toward(velocity, wanted, grounded, game.dt)
                if self.knockback_velocity is None
                else self.knockback_velocity[:2]
            )
            body.velocity = tuple(walk.tolist())
        body.last_move_result = game.physics.move_character(body, floating=not self.can_jump)
        if wanted[0] and isinstance(skin := self._skin(), Sprite2D) and skin.flip_x != (wanted[0] < 0):
            skin.flip_x = bool(wanted[0] < 0)
        self._update_movement_state(game, float(np.linalg.norm(body.velocity)), body.is_on_floor() or not self.can_jump)

    def _update_dash(self, game: GameContext, wanted: Array, grounded: bool) -> Array | None:
        """Advances the dash, and returns the velocity that it sets, or None if there is no dash.

        A dash ignores gravity, and the step after it slows back to running speed.
        """
        self._seconds_since_dash += game.dt
        if self.is_stunned or self.knockback_velocity is not None:
            self._seconds_since_dash = max(self._seconds_since_dash, self.dash_seconds + game.dt)  # a hit ends a dash
            return None
        seconds_left = self.dash_seconds - self._seconds_since_dash - game.dt / 2
        if seconds_left > -game.dt:
            return self.facing * (self.dash_speed if seconds_left > 0 else min(self.max_speed, self.dash_speed))
        heading = wanted * (1, 0) if self.can_jump else wanted
        if heading.any():
            self.facing = normalized(heading)
        self._has_dash |= grounded
        is_ready = self.enabled and self.dash_speed and self._has_dash and -seconds_left >= self.dash_cooldown
        if not is_ready or not game.input.optional.just_pressed(self.dash_action):
            return None
        self._seconds_since_dash = 0.0
        self._has_dash = False
        return self.facing * self.dash_speed
