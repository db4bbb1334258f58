"""The PlatformPatrol behaviour, which walks a 2D enemy to and fro with no waypoints."""

from __future__ import annotations

from collections.abc import Iterator

from diorama.runtime.behaviors.behavior_fields import Length
from diorama.runtime.behaviors.helpers import behavior_warning
from diorama.runtime.behaviors.motion.base import MovementBehavior
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.physics.bodies import CharacterBody2D
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.nodes.visual.sprites import Sprite2D
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.text import Choice

_MAX_FALL_SPEED = 2000.0
_LEVEL_NORMAL = 0.01  # the greatest sideways part of level ground's normal


class PlatformPatrol(MovementBehavior, incanto=Incanto.NO):
    """On a CharacterBody2D: walks along the ground, and turns round at walls and ledges."""

    signals = ("turned",)

    speed = Length(0.6, "How fast it walks.", "/s")
    direction = Choice("left", ["left", "right"], "The way that it walks first.")
    turn_at_ledges = Flag(True, "When off, it walks off a ledge and falls.")
    sprites_face = Choice(
        "right",
        ["right", "left", "neither"],
        "The way that its sprites are drawn. They are mirrored to walk the other.",
    )

    _has_turned = False

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if not isinstance(self.body, CharacterBody2D):
            yield behavior_warning("nothing-to-move", "PlatformPatrol moves a CharacterBody2D, and is not on one.")

    @handler("turn")
    def turn(self) -> None:
        """Turns round."""
        self._has_turned = not self._has_turned
        self.emit("turned")

    def move(self, game: GameContext, body: Spatial) -> None:
        if not isinstance(body, CharacterBody2D) or not game.physics.has_body(body):
            return
        is_blocked = body.is_on_floor() and self._is_blocked(game, body, self._side)
        is_cornered = is_blocked and self._is_blocked(game, body, -self._side)
        if is_blocked and not is_cornered:
            self.turn()
        fall = 0.0 if body.is_on_floor() else min(body.velocity[1] + game.physics.gravity[1] * game.dt, _MAX_FALL_SPEED)
        body.velocity = (0.0 if is_cornered else self._side * self.speed, float(fall))
        game.physics.queue_move(body)
        is_mirrored = (self._side > 0) != (self.sprites_face == "right")
        for sprite in body.children:
            if isinstance(sprite, Sprite2D) and self.sprites_face != "neither" and sprite.flip_x != is_mirrored:
                sprite.flip_x = is_mirrored

    @property
    def _side(self) -> int:
        return 1 if (self.direction == "right") != self._has_turned else -1

    def _is_blocked(self, game: GameContext, body: CharacterBody2D, side: int) -> bool:
        if body.wall_side() == side:
            return True
        if not self.turn_at_ledges:
            return False
        (left, top, _), (right, feet, _) = game.physics.bounds_of(body).tolist()
        width, below_middle = right - left, (feet - top) / 2
        ahead = (right if side > 0 else left) + side
        ground = game.physics.cast_ray((ahead, feet - below_middle), (0, 1), below_middle + width + 2, for_body=body)
        if ground is None:
            return True
        # Going down a slope, the body rests on its back corner, so the ground ahead is lower by up to its width.
        floor = body.last_move_result.floor if body.last_move_result else None
        is_slope = any(hit and abs(hit.normal[0]) > _LEVEL_NORMAL for hit in (floor, ground))
        return not is_slope and ground.point[1] - feet > body.step_height + 2
