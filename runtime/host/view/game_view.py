"""The widget that shows a running game, and takes its keys, mouse, touches and gamepads as Qt events."""

import time

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QCursor, QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from diorama.runtime.game import Game
from diorama.runtime.host.game_loop import GameLoop
from diorama.runtime.host.hud.menu_navigation import MenuNavigation
from diorama.runtime.host.hud.overlay import HudOverlay
from diorama.runtime.host.input.gamepad_event import GamepadEvent, gamepads
from diorama.runtime.host.input.key_mapping import MOUSE_CODES, key_code, to_button_event
from diorama.runtime.host.input.mouse_look import wants_pointer_lock
from diorama.runtime.host.input.pointer_lock import PointerLock
from diorama.runtime.host.input.touch_overlay import TouchOverlay
from diorama.runtime.host.view.gl_widget import GLWidget
from diorama.runtime.input.events import (
    ButtonEvent,
    InputEvent,
    LookEvent,
    PointerMoveEvent,
    ReleaseAllEvent,
    WheelEvent,
)
from diorama.runtime.nodes.hud.settings import UiFrameCapSelect, UiQualitySelect, UiRenderScaleSelect
from diorama.runtime.platforms.keyboard import modifier_key
from diorama.runtime.render.frame import Frame, HelperLines, game_frame
from diorama.runtime.render.quality import Quality
from diorama.runtime.scene.fields.key_codes import MODIFIERS, Chord

_MARK_COLOR = (1.0, 0.82, 0.35)
_WHEEL_NOTCH = 120
_Type = QEvent.Type
_CHORD_MODIFIERS = {
    Qt.KeyboardModifier.ControlModifier: "Ctrl",
    Qt.KeyboardModifier.AltModifier: "Alt",
    Qt.KeyboardModifier.MetaModifier: "Meta",
}


class GameView(GLWidget):
    gamepad_connection_changed = Signal(str, bool)
    gamepad_ignored = Signal(str)  # a warning, once for each gamepad
    pointer_lock_changed = Signal()

    loop: GameLoop | None = None  # a class attribute, since events arrive during construction
    is_inspected = False  # while it is set, the host gets the keys and mouse, and only gamepads reach the game

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent=parent)
        self.host_keys: set[int] = set()  # keys that stay the host's shortcuts even if the game binds them
        self.pointer_lock = PointerLock(self)
        self.touch_overlay = TouchOverlay(self)
        self.hud = HudOverlay(self)
        self._menu_navigation = MenuNavigation()
        self._gamepad_warnings: set[str] = set()
        self._lost_focus = False
        self._wanted_pointer = False
        self._next_frame_time = 0.0

    @property
    def shows_hud(self) -> bool:
        return not self.is_inspected

    @property
    def is_idle(self) -> bool:
        """Whether the view is idle. It never is while the game runs, however late the frame."""
        return super().is_idle and (self.loop is None or self.loop.paused)

    def start(self, game: Game) -> GameLoop:
        """Starts running a game. The caller still owns it, and closes it after `stop`."""
        gamepads().subscribe(self)
        gamepads().connection_changed.connect(self.gamepad_connection_changed)
        gamepads().unmapped_changed.connect(self._report_unmapped_gamepads)
        self._report_unmapped_gamepads()
        game.haptics.output = gamepads().rumble
        game.after_load.append(self._on_scene_changed)
        self.loop = GameLoop(game, self)
        self.loop.advanced.connect(self._on_advanced)
        self.loop.paused_changed.connect(self._capture_pointer_if_inside)
        self._lost_focus = False
        self.setFocus()
        self._on_scene_changed()
        return self.loop

    def stop(self) -> None:
        if self.loop:
            self._set_pointer_captured(False)
            self.touch_overlay.set_game(None)
            self.loop.game.haptics.output = None
            self.loop.game.after_load.remove(self._on_scene_changed)
            self.loop.close()
            gamepads().connection_changed.disconnect(self.gamepad_connection_changed)
            gamepads().unmapped_changed.disconnect(self._report_unmapped_gamepads)
            gamepads().unsubscribe(self)
            self.loop = None
            self.sync_hud()
            self.release(keep_shaders=True)

    def set_inspected(self, is_inspected: bool) -> None:
        self.is_inspected = is_inspected
        self._release_input()
        self._on_scene_changed()

    def sync_hud(self) -> None:
        game = self.loop.game if self.loop and self.shows_hud else None
        self.hud.set_tree(game.tree if game else None, game)
        self.hud.sync()

    def frame(self) -> Frame | None:
        if not self.loop:
            return None
        game = self.loop.game
        frame = game_frame(game.stage, self.view_size, self.loop.interpolation_fraction, game.ticks * game.dt)
        stored = self.loop.game.stored
        self.render_scale = UiRenderScaleSelect.stored_choice(stored) or 1
        quality = UiQualitySelect.stored_choice(stored)
        self.quality_override = Quality(quality) if quality else None
        frame.helper_lines = [HelperLines(segments, _MARK_COLOR, is_bold=True) for segments in self.loop.game.marks()]
        return frame

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.touch_overlay.update_layout()
        self.sync_hud()
        super().resizeEvent(event)

    def event(self, event: QEvent) -> bool:
        if self.loop and self._handle_event(event):
            event.accept()
            return True
        return super().event(event)

    def _handle_event(self, event: QEvent) -> bool:
        if isinstance(event, GamepadEvent):
            if not self._lost_focus:
                self._send(event.change)
            return True
        if event.type() in (_Type.FocusIn, _Type.FocusOut):
            self._lost_focus = event.type() == _Type.FocusOut
            if self._lost_focus:
                self._release_input()
        if self.is_inspected:
            return False
        if isinstance(event, QKeyEvent):
            return self._handle_key(event)
        if self.touch_overlay.handle_event(event):
            return True
        if isinstance(event, QMouseEvent):
            self._handle_mouse(event)
            return True
        if isinstance(event, QWheelEvent):
            self._send(WheelEvent(event.angleDelta().y() / _WHEEL_NOTCH))
            return True
        if event.type() == _Type.Leave and not self.pointer_lock.is_captured:
            self._send_pointer_position(None)
        return False

    def _report_unmapped_gamepads(self) -> None:
        for warning in gamepads().unmapped_warnings:
            if warning not in self._gamepad_warnings:
                self._gamepad_warnings.add(warning)
                self.gamepad_ignored.emit(warning)

    def _release_input(self) -> None:
        self._send(ReleaseAllEvent())
        self.touch_overlay.cancel_touches()
        self._set_pointer_captured(False)

    def _handle_key(self, event: QKeyEvent) -> bool:
        code = key_code(event)
        if event.type() == _Type.ShortcutOverride:
            return self._is_for_game(event, code)
        if code == "Escape":
            self._set_pointer_captured(False)
        if press := to_button_event(event):
            self._send(press)
        return True

    def _is_for_game(self, event: QKeyEvent, code: str | None) -> bool:
        """Returns whether a key goes to the game instead of a shortcut.

        For example, Ctrl+S saves unless the game binds that chord, or binds both Ctrl and S.
        """
        assert self.loop
        if event.key() in self.host_keys:
            return False
        bound = {chord for chords in self.loop.game.input.devices.bindings.values() for chord in chords}
        held = {modifier_key(name) for modifier, name in _CHORD_MODIFIERS.items() if event.modifiers() & modifier}
        as_chord = any(it.code == code and it.modifiers - {"Shift"} == held for it in bound)
        as_keys = Chord(code or "") in bound and all(bound.intersection(map(Chord, MODIFIERS[it])) for it in held)
        return not held or as_chord or as_keys

    def _handle_mouse(self, event: QMouseEvent) -> None:
        if not self.pointer_lock.is_captured:
            self._send_pointer_position(event.position())
        if event.type() == _Type.MouseMove:
            if self.pointer_lock.is_captured:
                motion = self.pointer_lock.relative_motion(event.globalPosition().toPoint())
                self._send(LookEvent((motion.x(), motion.y())))
        elif code := MOUSE_CODES.get(event.button()):
            down = event.type() != _Type.MouseButtonRelease
            self._send(ButtonEvent(code, down))
            if down:
                self.setFocus()
                self._set_pointer_captured(True)

    def _send_pointer_position(self, position: QPointF | None) -> None:
        self._send(PointerMoveEvent(() if position is None else (position.x(), position.y()), self.view_size))

    def _on_advanced(self) -> None:
        if not self.loop:
            return
        game = self.loop.game
        now = time.perf_counter()
        if now >= self._next_frame_time or self.loop.paused:
            max_fps = UiFrameCapSelect.stored_choice(game.stored)
            interval = 1 / max_fps if max_fps else 0
            self._next_frame_time = max(self._next_frame_time + interval, now)
            self.sync_hud()
            self.update()
        if wants_pointer_lock(game) != self._wanted_pointer:  # a menu has opened or closed
            self._wanted_pointer = wants_pointer_lock(game)
            self._capture_pointer_if_inside()

    def _on_scene_changed(self) -> None:
        self._wanted_pointer = self.loop is not None and wants_pointer_lock(self.loop.game)
        self.sync_hud()
        self.touch_overlay.set_game(self.loop.game if self.loop and not self.is_inspected else None)
        self._capture_pointer_if_inside()

    def _capture_pointer_if_inside(self) -> None:
        self._set_pointer_captured(self.isVisible() and self.rect().contains(self.mapFromGlobal(QCursor.pos())))

    def _set_pointer_captured(self, wanted: bool) -> None:
        """Captures or releases the pointer. The game sees a captured pointer at the middle of the view."""
        is_taken = self.is_inspected or self.touch_overlay.emulates_touch
        if wanted and not is_taken and self.loop and not self.loop.paused and wants_pointer_lock(self.loop.game):
            self.pointer_lock.capture()
            self._send_pointer_position(QPointF(self.width() / 2, self.height() / 2))
        else:
            self.pointer_lock.release()
        self.pointer_lock_changed.emit()

    def _send(self, event: InputEvent) -> None:
        if self.loop:
            for it in self._menu_navigation.translate(event, self.loop.game):
                self.loop.game.input.send(it)
