"""A button that, once clicked, waits for the key, mouse button, gamepad button or stick to bind."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QToolButton

from diorama.runtime.host.input.gamepad_event import GamepadEvent, gamepads
from diorama.runtime.host.input.key_mapping import MOUSE_CODES, to_button_event
from diorama.runtime.input.capture import InputCapture
from diorama.runtime.input.events import ButtonEvent, InputEvent
from diorama.runtime.scene.fields.key_codes import Chord

_PROMPTS = {None: "Press or tilt…", False: "Press a key…", True: "Press or tilt…"}


class RebindButton(QToolButton):
    """Consumes the input that it captures. A click elsewhere cancels, and so does Esc unless `takes_escape`."""

    captured = Signal(Chord)

    capture: InputCapture | None = None  # a class attribute, since events arrive during construction

    def __init__(self, on_pad: bool | None = None, takes_escape: bool = False) -> None:
        super().__init__()
        self._on_pad = on_pad
        self._takes_escape = takes_escape
        self._caption = ""
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.clicked.connect(self.start_capture)

    def set_caption(self, text: str) -> None:
        self._caption = text.replace("&", "&&")
        self.setText(self._caption)

    def start_capture(self) -> None:
        self.setFocus()
        gamepads().subscribe(self)
        self.capture = InputCapture(self._on_pad, gamepads().current_state(), self._takes_escape)
        self.setText(_PROMPTS[self._on_pad])
        self.setDown(True)

    def event(self, event: QEvent) -> bool:
        if not self.capture:
            return super().event(event)
        if isinstance(event, GamepadEvent):
            self._feed(event.change)
        elif isinstance(event, QKeyEvent):
            self._feed(to_button_event(event))
        elif isinstance(event, QMouseEvent):
            code = MOUSE_CODES.get(event.button())
            self._feed(ButtonEvent(code, True) if code and event.isEndEvent() else None)
        else:
            if event.type() in (QEvent.Type.FocusOut, QEvent.Type.Hide):
                self._end_capture()
            return super().event(event)
        event.accept()
        return True

    def _feed(self, event: InputEvent | None) -> None:
        if (capture := self.capture) and event is not None:
            capture.feed(event)
            if capture.is_finished:
                self._end_capture()
                if capture.result:
                    self.captured.emit(capture.result)

    def _end_capture(self) -> None:
        self.capture = None
        gamepads().unsubscribe(self)
        self.setText(self._caption)
        self.setDown(False)
