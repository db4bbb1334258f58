"""The 2D player."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from runtime.nodes.bodies import CharacterBody2D
from runtime.nodes.controller import CharacterController
from runtime.scene.fields import Choice, Number
from runtime.scene.notes import Incanto

if TYPE_CHECKING:
    from runtime.game import Game

_FASTEST_FALL = 2000.0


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

    @property
    def can_jump(self) -> bool:
        return self.mode == "platformer"

    def fixed_update(self, game: Game) -> None:
        body = self.parent
        assert isinstance(body, CharacterBody2D)
        velocity, wanted = np.array(body.velocity), self._wanted_velocity(game)
        grounded = body.is_on_floor() or not self.can_jump
        if self.can_jump:
            gravity = game.physics.gravity[1]
            run = self._steer(velocity[:1], wanted[:1], grounded, game.dt)[0]
            if self._jump_starts(game, grounded):
                rise = self.jump_velocity
            else:
                rise = 0.0 if grounded and velocity[1] >= 0 else self._rise_in_air(game, -velocity[1], gravity)
            body.velocity = (float(run), float(min(gravity * game.dt - rise, _FASTEST_FALL)))
        else:
            body.velocity = tuple(self._steer(velocity, wanted, grounded, game.dt).tolist())
        body.footing = game.physics.move_character(body, floating=not self.can_jump)
        self._report_state(game, float(np.linalg.norm(body.velocity)), body.is_on_floor() or not self.can_jump)
