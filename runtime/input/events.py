"""The events of the input queue: raw device events, and the events that a tape records."""

from typing import Any, NamedTuple

Stick = tuple[float, float]
CENTRED = (0.0, 0.0)


class ButtonEvent(NamedTuple):
    """A key, mouse button or gamepad button changed. `down` is from 0 to 1. Gamepads count from 1."""

    code: str
    down: float
    pad: int = 0


class ReleaseAllEvent(NamedTuple):
    """Releases everything on one gamepad, or on every device."""

    pad: int | None = None


class ActionEvent(NamedTuple):
    """Holds an action at a value, whatever it is bound to."""

    action: str
    value: float | Stick


class StickEvent(NamedTuple):
    """A gamepad stick moved. Stick 0 is the left one. +y is down."""

    stick: int
    value: Stick
    pad: int = 1


class LookEvent(NamedTuple):
    """The captured pointer, or a finger, moved by this much."""

    pixels: Stick


class PointerMoveEvent(NamedTuple):
    """The pointer moved, in a view of the given size. An empty position means that it left the view."""

    position: tuple[float, ...]
    view_size: Stick


class PointerButtonEvent(NamedTuple):
    """A pointer button changed. Button 0 is the left one or a finger, 1 the middle, and 2 the right."""

    button: int
    down: bool


class WheelEvent(NamedTuple):
    notches: float


class TouchDragEvent(NamedTuple):
    """A finger has dragged `offset` from an action's on-screen button. `cancels` is set over the cancel zone."""

    action: str
    offset: Stick
    cancels: bool = False


class FlushEvent(NamedTuple):
    """Discards the presses and releases that came before it. What is held stays held."""

    flush: bool = True


class SetPropEvent(NamedTuple):
    """Sets a prop of the node at a path. A behaviour's prop has a name such as `script.speed`."""

    node: str
    prop: str
    value: Any


class CallHandlerEvent(NamedTuple):
    """Calls a handler of the node at a path, as a click on the HUD does."""

    node: str
    handler: str
    args: tuple[Any, ...] = ()


TapeEvent = (
    ActionEvent
    | StickEvent
    | LookEvent
    | PointerMoveEvent
    | PointerButtonEvent
    | WheelEvent
    | TouchDragEvent
    | FlushEvent
    | SetPropEvent
    | CallHandlerEvent
)
InputEvent = ButtonEvent | ReleaseAllEvent | TapeEvent
