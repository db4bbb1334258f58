"""The widget that shows a running game, and takes its keys, mouse and gamepads as Qt events."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QCursor, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QWidget

from runtime.game import Game
from runtime.host.canvas import Canvas
from runtime.host.game_loop import GameLoop
from runtime.host.gamepad_event import GamepadEvent
from runtime.host.keys import MOUSE_CODES, key_code
from runtime.host.pointer_lock import PointerLock
from runtime.input.events import InputEvent, Look, Press, Release
from runtime.nodes.node import Node
from runtime.render.frame import Frame, game_frame
from runtime.render.inspection import Inspection, Wires
from runtime.scene.key_codes import MODIFIERS, Chord

_Type = QEvent.Type
_CHORD_MODIFIERS = {
    Qt.KeyboardModifier.ControlModifier: "Ctrl",
    Qt.KeyboardModifier.AltModifier: "Alt",
    Qt.KeyboardModifier.MetaModifier: "Meta",
}


class GameView(Canvas):
    pad_plugged = Signal(str, bool)
    pointer_changed = Signal()

    loop: GameLoop | None = None  # here, since events arrive while the widget is still being made

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent=parent)
        self.inspection = Inspection(Wires.OFF)
        self.selected: Callable[[], Sequence[Node]] = tuple
        self.host_keys: set[int] = set()  # keys that stay the host's shortcuts even if the game binds them
        self.pointer = PointerLock(self)
        self._lost_focus = False

    def start(self, game: Game) -> GameLoop:
        """The caller still owns the game, and closes it after `stop`."""
        from runtime.host.gamepad_source import GamepadSource

        self.pads = GamepadSource(self)
        self.pads.plugged.connect(self.pad_plugged)
        self.loop = GameLoop(game, self)
        self.loop.advanced.connect(self.update)
        self.loop.paused_changed.connect(self._hold_pointer_if_inside)
        self._lost_focus = False
        self.setFocus()
        self._hold_pointer_if_inside()
        return self.loop

    def stop(self) -> None:
        if self.loop:
            self._hold_pointer(False)
            self.loop.close()
            self.pads.close()
            self.loop = None
            self.release(keep_shaders=True)

    def frame(self) -> Frame | None:
        if not self.loop:
            return None
        frame = game_frame(self.loop.game.stage, self.view_size, self.loop.blend)
        frame.inspection, frame.selected = self.inspection, self.selected()
        return frame

    def event(self, event: QEvent) -> bool:
        if self.loop and self._take(event):
            event.accept()
            return True
        return super().event(event)

    def _take(self, event: QEvent) -> bool:
        if isinstance(event, GamepadEvent):
            if not self._lost_focus:
                self._send(event.change)
            return True
        if isinstance(event, QKeyEvent):
            return self._take_key(event)
        if isinstance(event, QMouseEvent):
            self._take_mouse(event)
            return True
        if event.type() in (_Type.FocusIn, _Type.FocusOut):
            self._lost_focus = event.type() == _Type.FocusOut
            if self._lost_focus:
                self._send(Release())
                self._hold_pointer(False)
        return False

    def _take_key(self, event: QKeyEvent) -> bool:
        code = key_code(event)
        if event.type() == _Type.ShortcutOverride:
            return self._is_for_game(event, code)
        if code == "Escape":
            self._hold_pointer(False)
        if code and not event.isAutoRepeat():
            self._send(Press(code, event.type() == _Type.KeyPress))
        return True

    def _is_for_game(self, event: QKeyEvent, code: str | None) -> bool:
        """Ctrl+S saves, unless the game binds that chord, or both Ctrl and S."""
        assert self.loop
        if event.key() in self.host_keys:
            return False
        bound = {chord for chords in self.loop.game.input.devices.bindings.values() for chord in chords}
        held = {name for modifier, name in _CHORD_MODIFIERS.items() if event.modifiers() & modifier}
        as_chord = any(it.code == code and it.modifiers - {"Shift"} == held for it in bound)
        as_keys = Chord(code or "") in bound and all(bound.intersection(map(Chord, MODIFIERS[it])) for it in held)
        return not held or as_chord or as_keys

    def _take_mouse(self, event: QMouseEvent) -> None:
        if event.type() == _Type.MouseMove:
            if self.pointer.held:
                motion = self.pointer.moved_to(event.globalPosition().toPoint())
                self._send(Look((motion.x(), motion.y())))
        elif code := MOUSE_CODES.get(event.button()):
            down = event.type() != _Type.MouseButtonRelease
            self._send(Press(code, down))
            if down:
                self.setFocus()
                self._hold_pointer(True)

    def _hold_pointer_if_inside(self) -> None:
        self._hold_pointer(self.isVisible() and self.rect().contains(self.mapFromGlobal(QCursor.pos())))

    def _hold_pointer(self, wanted: bool) -> None:
        if wanted and self.loop and not self.loop.paused and self.loop.game.wants_pointer:
            self.pointer.capture()
        else:
            self.pointer.free()
        self.pointer_changed.emit()

    def _send(self, event: InputEvent) -> None:
        if self.loop:
            self.loop.game.input.send(event)
