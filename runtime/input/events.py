"""What goes into the input queue."""

from typing import NamedTuple

Stick = tuple[float, float]


class Press(NamedTuple):
    """A key, mouse button or pad button went down or up. `device` tells pads apart."""

    code: str
    down: bool
    device: int = 0


class Tilt(NamedTuple):
    """Stick 0 is the left one. +y is down."""

    stick: int
    value: Stick
    device: int = 0


class Look(NamedTuple):
    """The captured pointer moved by this many pixels."""

    x: float
    y: float


class SetAction(NamedTuple):
    """Holds an action at a value, whatever it is bound to."""

    action: str
    value: bool | Stick


class Release(NamedTuple):
    """Lets go of everything on one device, or on all."""

    device: int | None = None


InputEvent = Press | Tilt | Look | SetAction | Release
