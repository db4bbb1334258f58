"""Touch input: the on-screen sticks and buttons that a scene's `touch` declares, and touches on the view."""

import math
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from runtime.input.devices import limited
from runtime.input.events import CENTRED, Click, Drag, InputEvent, Look, Point, SetAction, Stick
from runtime.scene.containers import Values

_MARGIN = 24
_STICK_RADIUS = 64
_BUTTON_RADIUS = 36
_BUTTONS_A_ROW = 3
_FORGIVENESS = 1.25  # a touch just outside a control still hits it


class Disc(NamedTuple):
    centre: Stick
    radius: float

    def holds(self, position: Stick) -> bool:
        return math.dist(position, self.centre) <= self.radius * _FORGIVENESS


@dataclass
class Control:
    action: str
    is_stick: bool
    disc: Disc = Disc(CENTRED, 0)  # noqa: RUF009
    finger: int | None = None
    offset: Stick = CENTRED  # of the finger from the centre


class Fingers:
    """Turns touches into input events. A finger that lands on no control acts as the pointer: it looks and clicks."""

    def __init__(self, declared: Values) -> None:
        self.controls = [Control(name, it["type"] == "vector2") for name, it in declared.items() if it.get("touch")]
        self.aimed: Container[str] = ()  # the buttons that are dragged to aim
        self._pointing: tuple[int, Stick] | None = None
        self.lay_out((1, 1))

    def lay_out(self, view: Stick) -> None:
        """Positions the controls along the bottom of the view: sticks from the left, and buttons from the right."""
        self._view = view
        width, height = view
        self.cancel_zone = Disc((width - _MARGIN - _BUTTON_RADIUS, _MARGIN + _BUTTON_RADIUS), _BUTTON_RADIUS)
        for index, control in enumerate(it for it in self.controls if it.is_stick):
            inset = _MARGIN + _STICK_RADIUS
            control.disc = Disc((inset + index * (inset + _STICK_RADIUS), height - inset), _STICK_RADIUS)
        for index, control in enumerate(it for it in self.controls if not it.is_stick):
            row, column = divmod(index, _BUTTONS_A_ROW)
            inset, pitch = 2 * _MARGIN + _BUTTON_RADIUS, _MARGIN + 2 * _BUTTON_RADIUS
            control.disc = Disc((width - inset - column * pitch, height - inset - row * pitch), _BUTTON_RADIUS)

    def down(self, finger: int, position: Stick) -> Iterator[InputEvent]:
        if control := next((it for it in self.controls if it.disc.holds(position)), None):
            if control.finger is None:
                control.finger = finger
                if not control.is_stick:
                    yield SetAction(control.action, True)
                yield from self.move(finger, position)
        elif self._pointing is None:
            self._pointing = (finger, position)
            yield from (Point(position, self._view), Click(0, True))

    def move(self, finger: int, position: Stick) -> Iterator[InputEvent]:
        for control in (it for it in self.controls if it.finger == finger):
            (x, y), radius = control.disc
            control.offset = (position[0] - x, position[1] - y)
            if control.is_stick:
                yield SetAction(control.action, limited([(control.offset[0] / radius, control.offset[1] / radius)]))
            elif control.action in self.aimed:
                yield Drag(control.action, control.offset, self.cancel_zone.holds(position))
        if self._pointing and self._pointing[0] == finger and position != (last := self._pointing[1]):
            self._pointing = (finger, position)
            yield from (Look((position[0] - last[0], position[1] - last[1])), Point(position, self._view))

    def up(self, finger: int) -> Iterator[InputEvent]:
        for control in (it for it in self.controls if it.finger == finger):
            control.finger = None
            control.offset = CENTRED
            yield SetAction(control.action, CENTRED if control.is_stick else False)
        if self._pointing and self._pointing[0] == finger:
            self._pointing = None
            yield from (Click(0, False), Point((), self._view))

    def let_go(self) -> Iterator[InputEvent]:
        """Cancels every touch, so that nothing is clicked and no aimed action fires."""
        if self._pointing:
            yield Point((), self._view)
            yield from self.up(self._pointing[0])
        for control in self.controls:
            if control.finger is not None:
                if control.action in self.aimed:
                    yield Drag(control.action, control.offset, True)
                yield from self.up(control.finger)
