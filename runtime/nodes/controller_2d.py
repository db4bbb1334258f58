"""The 2D character controller, for platformers and top-down games."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from runtime.geometry.rotations import Array, normalized
from runtime.nodes.bodies import CharacterBody2D
from runtime.nodes.controller import CharacterController
from runtime.nodes.sprites import Sprite2D
from runtime.scene.fields import Choice, Number
from runtime.scene.links import Link
from runtime.scene.notes import Incanto, Refers

if TYPE_CHECKING:
    from runtime.game import Game

_FASTEST_FALL = 2000.0


def _dashes(controller: CharacterController2D) -> bool:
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
    dash_seconds = Number(0.15, "How long a dash lasts.", unit="s", minimum=0, when=_dashes, group="Dash")
    dash_cooldown = Number(0.4, "The wait after one dash ends.", unit="s", minimum=0, when=_dashes, group="Dash")
    dash_action = Link(Refers.ACTION, "dash", "The button that dashes.", when=_dashes, group="Dash")

    facing = np.array([1.0, 0.0])
    _since_dash = math.inf
    _has_dash = True  # only one dash is allowed until it lands again

    @property
    def can_jump(self) -> bool:
        return self.mode == "platformer"

    def _drive(self, game: Game) -> None:
        body = self.parent
        assert isinstance(body, CharacterBody2D)
        if game.physics.velocity_of(body) is None:
            return
        velocity = np.array(body.velocity)
        wanted = self._wanted_velocity(game)
        grounded = body.is_on_floor() or not self.can_jump
        if (dash := self._dash(game, wanted, grounded)) is not None:
            body.velocity = tuple(dash.tolist())
        elif self.can_jump:
            gravity = game.physics.gravity[1]
            run = self._steer(velocity[:1], wanted[:1], grounded, game.dt)[0] if self.kick is None else self.kick[0]
            if self._jump_starts(game, grounded):
                upward_speed = self.jump_velocity
            elif self.lift:
                upward_speed = self.lift
            elif grounded and velocity[1] >= 0:
                upward_speed = 0.0
            else:
                upward_speed = self._rise_in_air(game, -velocity[1], gravity)
            body.velocity = (float(run), float(min(gravity * game.dt - upward_speed, _FASTEST_FALL)))
        else:
            walk = self._steer(velocity, wanted, grounded, game.dt) if self.kick is None else self.kick[:2]
            body.velocity = tuple(walk.tolist())
        body.footing = game.physics.move_character(body, floating=not self.can_jump)
        if wanted[0] and isinstance(skin := self._skin(), Sprite2D) and skin.flip_x != (wanted[0] < 0):
            skin.flip_x = bool(wanted[0] < 0)
        self._report_state(game, float(np.linalg.norm(body.velocity)), body.is_on_floor() or not self.can_jump)

    def _dash(self, game: Game, wanted: Array, grounded: bool) -> Array | None:
        """Advances the dash, and returns the velocity that it sets, or None if there is no dash.

        A dash ignores gravity, and the step after it slows back to running speed.
        """
        self._since_dash += game.dt
        if self.is_held or self.kick is not None:
            self._since_dash = max(self._since_dash, self.dash_seconds + game.dt)  # a hit ends a dash
            return None
        seconds_left = self.dash_seconds - self._since_dash - game.dt / 2
        if seconds_left > -game.dt:
            return self.facing * (self.dash_speed if seconds_left > 0 else min(self.max_speed, self.dash_speed))
        heading = wanted * (1, 0) if self.can_jump else wanted
        if heading.any():
            self.facing = normalized(heading)
        self._has_dash |= grounded
        is_ready = self.enabled and self.dash_speed and self._has_dash and -seconds_left >= self.dash_cooldown
        if not is_ready or not game.input.optional.just_pressed(self.dash_action):
            return None
        self._since_dash = 0.0
        self._has_dash = False
        return self.facing * self.dash_speed
