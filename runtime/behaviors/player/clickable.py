"""The Clickable behaviour, which emits signals when the pointer hovers over or clicks a node."""

from __future__ import annotations

import math

from diorama.runtime.behaviors.behavior_fields import Length
from diorama.runtime.geometry.view import Size
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.fields.numbers import Integer


class Clickable(Behavior):
    """Answers the pointer, over what the node or any node under it draws."""

    category = "Input"
    signals = ("clicked", "hovered", "unhovered")
    readable = ("hovering",)

    button = Integer(
        0, "0 is the left mouse button or a finger, 1 the middle, 2 the right.", minimum=0, maximum=4, step=0.05
    )
    max_distance = Length(0.0, "How far from the camera it still works. 0 is no limit.")

    hovering = False
    _is_pressed = False

    def apply(self, name: str) -> None:
        if not self.enabled:
            self._is_pressed = False
            self._set_hovering(False)

    def update(self, game: GameContext) -> None:
        """Tracks hovering and clicks. A click is a press and a release that are both over the node."""
        pointer, button = game.input.pointer, int(self.button)
        self._set_hovering(self._is_under_pointer(game, pointer.place))
        began = button in pointer.just_pressed and self._is_under_pointer(game, pointer.just_pressed[button])
        if button in pointer.just_released:
            was_pressed_here = self._is_pressed or (began and button not in pointer.held)
            if was_pressed_here and self._is_under_pointer(game, pointer.just_released[button]):
                self.emit("clicked", self.node)
        self._is_pressed = button in pointer.held and (began if button in pointer.just_pressed else self._is_pressed)

    def _set_hovering(self, is_over: bool) -> None:
        if is_over != self.hovering:
            self.hovering = is_over
            self.emit("hovered" if is_over else "unhovered", self.node)

    def _is_under_pointer(self, game: GameContext, position: Size | None) -> bool:
        hit = game.pick(position) if position else None
        if hit is None or self.node not in hit.self_and_ancestors():
            return False
        if not self.max_distance or not game.camera:
            return True
        return math.dist(game.camera.world_matrix[:3, 3], self.node.world_matrix[:3, 3]) <= self.max_distance
