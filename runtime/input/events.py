"""What goes into the input queue: what devices do, and the changes that a run is made of."""

from typing import Any, NamedTuple

Stick = tuple[float, float]
CENTRED = (0.0, 0.0)


class Press(NamedTuple):
    """A key, mouse button or pad button is this far down, from 0 to 1. Pads count from 1."""

    code: str
    down: float
    pad: int = 0


class Release(NamedTuple):
    """Lets go of everything on one pad, or on every device."""

    pad: int | None = None


class SetAction(NamedTuple):
    """Holds an action at a value, whatever it is bound to."""

    action: str
    value: float | Stick


class Tilt(NamedTuple):
    """Stick 0 is the left one. +y is down."""

    stick: int
    value: Stick
    pad: int = 1


class Look(NamedTuple):
    """The captured pointer, or a finger, moved by this much."""

    pixels: Stick


class Point(NamedTuple):
    """Where the pointer is in a view of this size. An empty place is nowhere."""

    place: tuple[float, ...]
    view: Stick


class Click(NamedTuple):
    """Button 0 is the left one or a finger, 1 the middle, and 2 the right."""

    button: int
    down: bool


class Wheel(NamedTuple):
    notches: float


class Drag(NamedTuple):
    """The finger on an action's on-screen button is this far from it, and maybe over the place that cancels."""

    action: str
    offset: Stick
    cancels: bool = False


class Flush(NamedTuple):
    """What went down or up before this is no press and no release."""

    flush: bool = True


class Edit(NamedTuple):
    """Sets a prop of the node at a path. A behaviour's is named as `script.speed`."""

    node: str
    prop: str
    value: Any


class Call(NamedTuple):
    """Calls a handler of the node at a path, as a click on the HUD does."""

    node: str
    handler: str
    args: tuple[Any, ...] = ()


Change = SetAction | Tilt | Look | Point | Click | Wheel | Drag | Flush | Edit | Call
InputEvent = Press | Release | Change
