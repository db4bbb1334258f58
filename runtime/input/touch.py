"""Touch input: the on-screen sticks and buttons that a scene's `touch` declares, and touches on the view."""

import math
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from diorama.runtime.input.devices import clamped_sum
from diorama.runtime.input.events import (
    CENTRED,
    ActionEvent,
    InputEvent,
    LookEvent,
    PointerButtonEvent,
    PointerMoveEvent,
    Stick,
    TouchDragEvent,
)
from diorama.runtime.scene.fields.containers import Values

_MARGIN = 24
_STICK_RADIUS = 64
_BUTTON_RADIUS = 36
_BUTTONS_PER_ROW = 3
_HIT_RADIUS_SCALE = 1.25  # a touch just outside a control still hits it


class TouchCircle(NamedTuple):
    centre: Stick
    radius: float

    def contains(self, position: Stick) -> bool:
        return math.dist(position, self.centre) <= self.radius * _HIT_RADIUS_SCALE


@dataclass
class TouchControl:
    action: str
    is_stick: bool
    circle: TouchCircle = TouchCircle(CENTRED, 0)  # noqa: RUF009
    finger: int | None = None
    offset: Stick = CENTRED  # of the finger from the centre


class TouchInput:
    """Turns touches into input events. A finger that lands on no control acts as the pointer: it looks and clicks."""

    def __init__(self, declared: Values) -> None:
        self.controls = [
            TouchControl(name, it["type"] == "vector2") for name, it in declared.items() if it.get("touch")
        ]
        self.aim_actions: Container[str] = ()  # the buttons that are dragged to aim
        self._pointer_finger: tuple[int, Stick] | None = None
        self.lay_out((1, 1))

    def lay_out(self, view: Stick) -> None:
        """Positions the controls along the bottom of the view: sticks from the left, and buttons from the right."""
        self._view = view
        width, height = view
        self.cancel_zone = TouchCircle((width - _MARGIN - _BUTTON_RADIUS, _MARGIN + _BUTTON_RADIUS), _BUTTON_RADIUS)
        for index, control in enumerate(it for it in self.controls if it.is_stick):
            inset = _MARGIN + _STICK_RADIUS
            control.circle = TouchCircle((inset + index * (inset + _STICK_RADIUS), height - inset), _STICK_RADIUS)
        for index, control in enumerate(it for it in self.controls if not it.is_stick):
            row, column = divmod(index, _BUTTONS_PER_ROW)
            inset, pitch = 2 * _MARGIN + _BUTTON_RADIUS, _MARGIN + 2 * _BUTTON_RADIUS
            control.circle = TouchCircle((width - inset - column * pitch, height - inset - row * pitch), _BUTTON_RADIUS)

    def press(self, finger: int, position: Stick) -> Iterator[InputEvent]:
        if control := next((it for it in self.controls if it.circle.contains(position)), None):
            if control.finger is None:
                control.finger = finger
                if not control.is_stick:
                    yield ActionEvent(control.action, True)
                yield from self.move(finger, position)
        elif self._pointer_finger is None:
            self._pointer_finger = (finger, position)
            yield from (PointerMoveEvent(position, self._view), PointerButtonEvent(0, True))

    def move(self, finger: int, position: Stick) -> Iterator[InputEvent]:
        for control in (it for it in self.controls if it.finger == finger):
            (x, y), radius = control.circle
            control.offset = (position[0] - x, position[1] - y)
            if control.is_stick:
                yield ActionEvent(
                    control.action, clamped_sum([(control.offset[0] / radius, control.offset[1] / radius)])
                )
            elif control.action in self.aim_actions:
                yield TouchDragEvent(control.action, control.offset, self.cancel_zone.contains(position))
        if self._pointer_finger and self._pointer_finger[0] == finger and position != (last := self._pointer_finger[1]):
            self._pointer_finger = (finger, position)
            yield from (
                LookEvent((position[0] - last[0], position[1] - last[1])),
                PointerMoveEvent(position, self._view),
            )

    def release(self, finger: int) -> Iterator[InputEvent]:
        for control in (it for it in self.controls if it.finger == finger):
            control.finger = None
            control.offset = CENTRED
            yield ActionEvent(control.action, CENTRED if control.is_stick else False)
        if self._pointer_finger and self._pointer_finger[0] == finger:
            self._pointer_finger = None
            yield from (PointerButtonEvent(0, False), PointerMoveEvent((), self._view))

    def cancel_all(self) -> Iterator[InputEvent]:
        """Cancels every touch, so that nothing is clicked and no aimed action fires."""
        if self._pointer_finger:
            yield PointerMoveEvent((), self._view)
            yield from self.release(self._pointer_finger[0])
        for control in self.controls:
            if control.finger is not None:
                if control.action in self.aim_actions:
                    yield TouchDragEvent(control.action, control.offset, True)
                yield from self.release(control.finger)
