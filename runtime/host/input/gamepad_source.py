"""Turns SDL's game controller events into GamepadEvents. This is the only code that polls SDL."""

import itertools
import math
import warnings
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QInputDevice

from diorama.runtime.host.input.gamepad_event import GamepadEvent
from diorama.runtime.input.events import ButtonEvent, ReleaseAllEvent, Stick, StickEvent

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # the import warns that it uses pysdl2-dll
    import sdl2

DEAD_ZONE = 0.2

_POLL_MILLISECONDS = 8
_UNMAPPED = (
    "The gamepad '{}' is ignored, since its layout is unknown. Switch it to its XInput mode if it has one, "
    "or put an SDL mapping for it in the environment variable SDL_GAMECONTROLLERCONFIG."
)


# The W3C standard layout, in order from Pad0. Pad6 and Pad7 are the triggers, which SDL has as axes.
_W3C_ORDER = """A B X Y LEFTSHOULDER RIGHTSHOULDER - - BACK START LEFTSTICK RIGHTSTICK
    DPAD_UP DPAD_DOWN DPAD_LEFT DPAD_RIGHT GUIDE"""
_BUTTONS = {
    getattr(sdl2, f"SDL_CONTROLLER_BUTTON_{name}"): f"Pad{number}"
    for number, name in enumerate(_W3C_ORDER.split())
    if name != "-"
}
_TRIGGERS = {sdl2.SDL_CONTROLLER_AXIS_TRIGGERLEFT: "Pad6", sdl2.SDL_CONTROLLER_AXIS_TRIGGERRIGHT: "Pad7"}


@dataclass
class _Gamepad:
    controller: Any
    number: int  # the lowest free number from 1, so a gamepad that reconnects keeps its player
    device: QInputDevice
    axes: list[float] = field(default_factory=lambda: [0.0] * 4)
    # The last event of each button and stick.
    latest: dict[str | int, ButtonEvent | StickEvent] = field(default_factory=dict)


class GamepadSource(QObject):
    """Polls the gamepads for as long as it has a subscriber."""

    connection_changed = Signal(str, bool)  # the gamepad's name, and whether it is now connected
    unmapped_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._receivers: list[QObject] = []
        self._pads: dict[int, _Gamepad] = {}
        self._unmapped_names: dict[int, str] = {}
        self._has_enumerated = False
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.poll)

    @property
    def names(self) -> dict[int, str]:
        """The name of each connected gamepad, by its number."""
        return dict(sorted((pad.number, pad.device.name()) for pad in self._pads.values()))

    @property
    def unmapped_warnings(self) -> list[str]:
        """What to tell the user of each connected device whose buttons SDL has no layout for."""
        return [_UNMAPPED.format(name) for name in self._unmapped_names.values()]

    def current_state(self) -> list[ButtonEvent | StickEvent]:
        self.poll()
        return [change for pad in self._pads.values() for change in pad.latest.values()]

    def subscribe(self, receiver: QObject) -> None:
        if not self._receivers:
            sdl2.SDL_SetHint(sdl2.SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, b"1")
            sdl2.SDL_SetHint(sdl2.SDL_HINT_NO_SIGNAL_HANDLERS, b"1")
            sdl2.SDL_SetHint(sdl2.SDL_HINT_GAMECONTROLLER_USE_BUTTON_LABELS, b"0")  # by position, even on Nintendo pads
            sdl2.SDL_InitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER)
            self._has_enumerated = False
            self._timer.start()
        self._receivers = [*(it for it in self._receivers if it is not receiver), receiver]

    def unsubscribe(self, receiver: QObject) -> None:
        if self._receivers == [receiver]:
            self._timer.stop()
            for pad in self._pads.values():
                sdl2.SDL_GameControllerClose(pad.controller)
                pad.device.deleteLater()
            self._pads, self._unmapped_names = {}, {}
            sdl2.SDL_QuitSubSystem(sdl2.SDL_INIT_GAMECONTROLLER)
        self._receivers = [it for it in self._receivers if it is not receiver]

    def rumble(self, strength: float, seconds: float, number: int = 0) -> None:
        """Vibrates the gamepad with this number, or all of them if it is 0."""
        for pad in self._pads.values():
            if number in (0, pad.number):
                force = round(strength * 0xFFFF)
                sdl2.SDL_GameControllerRumble(pad.controller, force, force, round(min(seconds, 60) * 1000))

    def poll(self) -> None:
        if not self._has_enumerated:
            for index in range(sdl2.SDL_NumJoysticks()):
                self._open(index)
        self._has_enumerated = True
        event = sdl2.SDL_Event()
        while self._receivers and sdl2.SDL_PollEvent(event):
            if event.type in (sdl2.SDL_JOYDEVICEADDED, sdl2.SDL_CONTROLLERDEVICEADDED):
                self._open(event.cdevice.which)
            elif event.type == sdl2.SDL_JOYDEVICEREMOVED and event.jdevice.which in self._unmapped_names:
                del self._unmapped_names[event.jdevice.which]
                self.unmapped_changed.emit()
            elif event.type == sdl2.SDL_CONTROLLERDEVICEREMOVED:
                self._disconnect_pad(event.cdevice.which)
            elif event.type == sdl2.SDL_CONTROLLERAXISMOTION and (pad := self._pads.get(event.caxis.which)):
                self._axis_moved(pad, event.caxis.axis, event.caxis.value / 32767)
            elif event.type in (sdl2.SDL_CONTROLLERBUTTONDOWN, sdl2.SDL_CONTROLLERBUTTONUP):
                pad = self._pads.get(event.cbutton.which)
                code = _BUTTONS.get(event.cbutton.button)
                if pad and code:
                    self._send(pad, ButtonEvent(code, bool(event.cbutton.state), pad.number))

    def _open(self, index: int) -> None:
        instance = sdl2.SDL_JoystickGetDeviceInstanceID(index)
        if instance < 0 or instance in self._pads or instance in self._unmapped_names:
            return
        if not sdl2.SDL_IsGameController(index):
            self._unmapped_names[instance] = _name_from(sdl2.SDL_JoystickNameForIndex(index))
            self.unmapped_changed.emit()
        elif controller := sdl2.SDL_GameControllerOpen(index):
            name = _name_from(sdl2.SDL_GameControllerName(controller))
            device = QInputDevice(name, instance, QInputDevice.DeviceType.Unknown, "", self)
            taken = {pad.number for pad in self._pads.values()}
            number = next(it for it in itertools.count(1) if it not in taken)
            self._pads[instance] = _Gamepad(controller, number, device)
            self.connection_changed.emit(name, True)

    def _disconnect_pad(self, instance: int) -> None:
        if pad := self._pads.pop(instance, None):
            sdl2.SDL_GameControllerClose(pad.controller)
            self._send(pad, ReleaseAllEvent(pad.number))
            self.connection_changed.emit(pad.device.name(), False)
            pad.device.deleteLater()

    def _axis_moved(self, pad: _Gamepad, axis: int, value: float) -> None:
        if code := _TRIGGERS.get(axis):
            self._send(pad, ButtonEvent(code, min(value, 1.0), pad.number))
        else:
            pad.axes[axis] = value
            stick = axis // 2
            self._send(pad, StickEvent(stick, apply_dead_zone(*pad.axes[2 * stick : 2 * stick + 2]), pad.number))

    def _send(self, pad: _Gamepad, change: ButtonEvent | StickEvent | ReleaseAllEvent) -> None:
        if not isinstance(change, ReleaseAllEvent):
            pad.latest[change[0]] = change
        for receiver in self._receivers:
            QCoreApplication.sendEvent(receiver, GamepadEvent(pad.device, change))


def _name_from(raw: bytes | None) -> str:
    return (raw or b"Gamepad").decode(errors="replace")


def apply_dead_zone(x: float, y: float) -> Stick:
    """Returns the stick's position with its length rescaled: 0 at the dead zone's edge, and 1 at full tilt."""
    length = math.hypot(x, y)
    scale = (min(length, 1.0) - DEAD_ZONE) / (1 - DEAD_ZONE) / length if length > DEAD_ZONE else 0.0
    return x * scale, y * scale
