"""The Aim behaviour and its base class, for aiming by holding a button and dragging."""

from __future__ import annotations

import math

import numpy as np

from diorama.runtime.behaviors.behavior_fields import Length
from diorama.runtime.behaviors.player.aim_gesture import AimGesture, range_fraction
from diorama.runtime.behaviors.world_transform import (
    circle_guide,
    units_per_metre,
    up_vector,
    world_direction,
    world_position,
)
from diorama.runtime.geometry.rotations import Array, cross, normalized
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Incanto, ReferenceKind
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.references import ReferenceField
from diorama.runtime.scene.fields.text import Choice

_RADIUS_PIXELS = 90
_CHEVRON_SPACING_METRES = 0.5
_CHEVRON_METRES_PER_SECOND = 1.2


class DragAimBehavior(Behavior):
    """The base of behaviours aimed by holding a button and dragging: by touch, with the mouse or the right stick."""

    category = "Input"
    incanto = Incanto.NO

    action = ReferenceField(ReferenceKind.ACTION, "", "The button that is held and dragged.")

    gesture: AimGesture | None = None
    heading = np.zeros(3)  # the drag's direction on the ground plane
    seconds_held = 0.0
    _press_position: tuple[float, float] | None = None

    def new_gesture(self) -> AimGesture:
        return AimGesture(_RADIUS_PIXELS)

    def on_release(self, gesture: AimGesture) -> None:
        raise NotImplementedError

    def apply(self, name: str) -> None:
        if not self.enabled:
            self.gesture = None

    def update(self, game: GameContext) -> None:
        actions = game.input.optional
        if game.is_time_running and actions.just_pressed(self.action):
            self.gesture = self.new_gesture()
            self.seconds_held = 0.0
            self._press_position = game.input.pointer.place
        if not (gesture := self.gesture):
            return
        gesture.move(*self._read_drag(game), self.seconds_held)
        self.seconds_held += game.dt
        self.heading = _ground_direction(game, gesture.knob_offset)
        if not actions.is_pressed(self.action):
            self.gesture = None
            if actions.just_released(self.action):
                self.on_release(gesture)

    def _read_drag(self, game: GameContext) -> tuple[tuple[float, float], bool]:
        if drag := game.input.optional.drags.get(self.action):
            return drag.offset, drag.cancels
        x, y = game.input.stick(1)
        start, now = self._press_position, game.input.pointer.place
        if start and now and not (x or y):
            return (now[0] - start[0], now[1] - start[1]), False
        return (x * _RADIUS_PIXELS, y * _RADIUS_PIXELS), False


class Aim(DragAimBehavior):
    """Hold a button and drag to aim from this node, then let go. `cast` carries the point and the direction."""

    signals = ("cast", "tapped", "cancelled")

    shape = Choice("point", ["point", "direction"], "A spot within its range, or a line of that length.")
    range = Length(6.0, "How far it reaches.")
    centre_cancels = Flag(False, "Letting go back on the button cancels, and is no tap.")

    def new_gesture(self) -> AimGesture:
        return AimGesture(_RADIUS_PIXELS, self.centre_cancels)

    def point(self, gesture: AimGesture) -> Array:
        reach = range_fraction(math.hypot(*gesture.knob_offset)) if self.shape == "point" else 1
        heading = self.heading if self.heading.any() else world_direction(self.node)
        return world_position(self.node) + heading * reach * self.range

    def on_release(self, gesture: AimGesture) -> None:
        if gesture.aiming:
            dimension = self.node.tree.dimension
            self.emit("cast", self.point(gesture)[:dimension].tolist(), self.heading[:dimension].tolist())
        else:
            self.emit("cancelled" if gesture.cancelling else "tapped")

    def guide(self) -> Array:
        return circle_guide(self.node, world_position(self.node), self.range)

    def marks(self) -> Array | None:
        """Returns chevrons that move along the aim line, and rings at the target if the shape is a point."""
        if not self.gesture or not self.gesture.aiming:
            return None
        start, end = world_position(self.node), self.point(self.gesture)
        metre = units_per_metre(self.node)
        first = self.seconds_held * _CHEVRON_METRES_PER_SECOND % _CHEVRON_SPACING_METRES + _CHEVRON_SPACING_METRES
        tips = start + np.outer(
            np.arange(first * metre, math.dist(start, end), _CHEVRON_SPACING_METRES * metre), self.heading
        )
        aside = cross(self.heading, up_vector(self.node) if self.node.tree.dimension == 3 else np.eye(3)[2])
        parts = [np.stack([tips, tips + (side * aside - self.heading) * 0.16 * metre], axis=1) for side in (-1, 1)]
        spot = [circle_guide(self.node, end, size * metre) for size in (0.15, 0.5)] if self.shape == "point" else []
        return np.concatenate(parts + spot)


def _ground_direction(game: GameContext, on_screen: tuple[float, float]) -> Array:
    x, y = on_screen
    if game.tree.dimension == 2:
        return normalized(np.array([x, y, 0.0]))
    right = normalized(np.multiply(game.view.right, (1, 0, 1)))
    return normalized(right * x + cross(right, np.eye(3)[1]) * y)
