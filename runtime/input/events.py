"""The events of the input queue: raw device events, and the events that a tape records."""

from typing import Any, NamedTuple

Stick = tuple[float, float]
CENTRED = (0.0, 0.0)


class Press(NamedTuple):
    """A key, mouse button or gamepad button changed. `down` is from 0 to 1. Gamepads count from 1."""

    code: str
    down: float
    pad: int = 0


class Release(NamedTuple):
    """Releases everything on one gamepad, or on every device."""

    pad: int | None = None


class SetAction(NamedTuple):
    """Holds an action at a value, whatever it is bound to."""

    action: str
    value: float | Stick


class Tilt(NamedTuple):
    """A gamepad stick moved. Stick 0 is the left one. +y is down."""

    stick: int
    value: Stick
    pad: int = 1


class Look(NamedTuple):
    """The captured pointer, or a finger, moved by this much."""

    pixels: Stick


class Point(NamedTuple):
    """The pointer moved, in a view of the given size. An empty position means that it left the view."""

    place: tuple[float, ...]
    view: Stick


class Click(NamedTuple):
    """A pointer button changed. Button 0 is the left one or a finger, 1 the middle, and 2 the right."""

    button: int
    down: bool


class Wheel(NamedTuple):
    notches: float


class Drag(NamedTuple):
    """A finger has dragged `offset` from an action's on-screen button. `cancels` is set over the cancel zone."""

    action: str
    offset: Stick
    cancels: bool = False


class Flush(NamedTuple):
    """Discards the presses and releases that came before it. What is held stays held."""

    flush: bool = True


class Edit(NamedTuple):
    """Sets a prop of the node at a path. A behaviour's prop has a name such as `script.speed`."""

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
