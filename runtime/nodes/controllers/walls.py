"""Walls in 2D: which one a character is beside, and whether it may still jump off it."""

import math

from diorama.runtime.nodes.physics.bodies import BodyKind, CharacterBody2D
from diorama.runtime.nodes.protocols import GameContext

_REACH = 2.0  # pixels
_MIN_WALL_NORMAL = 0.9  # the sideways part of the normal, which allows a lean of 25°
_PUSH_SECONDS = 0.15


class WallContact:
    """A side is −1 for the character's left, 1 for its right, and 0 for neither."""

    def __init__(self) -> None:
        self.side = 0
        self.seconds_since_touch = math.inf
        self._last_side = 0
        self._seconds_since_jump = math.inf

    @property
    def is_pushing_off(self) -> bool:
        """Whether it has only just jumped off a wall, so that the stick must not steer it back yet."""
        return self._seconds_since_jump < _PUSH_SECONDS

    def update(self, game: GameContext, body: CharacterBody2D, can_touch: bool) -> None:
        self._seconds_since_jump += game.dt
        self.seconds_since_touch += game.dt
        self.side = _side_of_wall(game, body) if can_touch else 0
        if not can_touch:
            self.seconds_since_touch = self._seconds_since_jump = math.inf
        elif self.side and not (self.is_pushing_off and self.side == self._last_side):
            self._last_side, self.seconds_since_touch = self.side, 0.0

    def jump_off(self) -> int:
        """Returns the side toward which it jumps."""
        self.seconds_since_touch, self._seconds_since_jump = math.inf, 0.0
        return -self._last_side


def _side_of_wall(game: GameContext, body: CharacterBody2D) -> int:
    """Only static bodies and tiles are walls."""
    for hit in game.physics.contacts_of(body, _REACH):
        is_wall = hit.node.kind is BodyKind.STATIC and not hit.one_way and body not in hit.node.self_and_ancestors()
        if is_wall and abs(hit.normal[0]) > _MIN_WALL_NORMAL:
            return 1 if hit.normal[0] < 0 else -1
    return 0
