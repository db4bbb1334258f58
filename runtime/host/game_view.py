"""The widget that shows a running game, and takes its keys, mouse, touches and gamepads as Qt events."""

import time

from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QCursor, QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QWidget

from runtime.game import Game
from runtime.host.canvas import Canvas
from runtime.host.game_loop import GameLoop
from runtime.host.gamepad_event import GamepadEvent, gamepads
from runtime.host.hud.menu_keys import MenuKeys
from runtime.host.hud.screen import HudScreen
from runtime.host.keys import MOUSE_CODES, key_code, press_of
from runtime.host.pointer_lock import PointerLock
from runtime.host.touch_screen import TouchScreen
from runtime.input.events import InputEvent, Look, Point, Press, Release, Wheel
from runtime.nodes.hud.settings import UiFrameCapSelect, UiQualitySelect, UiRenderScaleSelect
from runtime.render.frame import Frame, Guide, game_frame
from runtime.render.quality import Quality
from runtime.scene.key_codes import MODIFIERS, Chord

_MARK_COLOR = (1.0, 0.82, 0.35)
_WHEEL_NOTCH = 120
_Type = QEvent.Type
_CHORD_MODIFIERS = {
    Qt.KeyboardModifier.ControlModifier: "Ctrl",
    Qt.KeyboardModifier.AltModifier: "Alt",
    Qt.KeyboardModifier.MetaModifier: "Meta",
}


class GameView(Canvas):
    pad_plugged = Signal(str, bool)
    pointer_changed = Signal()

    loop: GameLoop | None = None  # a class attribute, since events arrive during construction
    is_inspected = False  # while it is set, the host gets the keys and mouse, and only gamepads reach the game

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent=parent)
        self.host_keys: set[int] = set()  # keys that stay the host's shortcuts even if the game binds them
        self.pointer = PointerLock(self)
        self.touch = TouchScreen(self)
        self.hud = HudScreen(self)
        self._menu_keys = MenuKeys()
        self._lost_focus = False
        self._wanted_pointer = False
        self._next_frame = 0.0

    @property
    def shows_hud(self) -> bool:
        return not self.is_inspected

    @property
    def is_still(self) -> bool:
        """Whether the view is idle. It never is while the game runs, however late the frame."""
        return super().is_still and (self.loop is None or self.loop.paused)

    def start(self, game: Game) -> GameLoop:
        """Starts running a game. The caller still owns it, and closes it after `stop`."""
        gamepads().subscribe(self)
        gamepads().plugged.connect(self.pad_plugged)
        game.haptics.player = gamepads().rumble
        game.after_load.append(self._follow_scene)
        self.loop = GameLoop(game, self)
        self.loop.advanced.connect(self._follow_ticks)
        self.loop.paused_changed.connect(self._hold_pointer_if_inside)
        self._lost_focus = False
        self.setFocus()
        self._follow_scene()
        return self.loop

    def stop(self) -> None:
        if self.loop:
            self._hold_pointer(False)
            self.touch.follow(None)
            self.loop.game.haptics.player = None
            self.loop.game.after_load.remove(self._follow_scene)
            self.loop.close()
            gamepads().plugged.disconnect(self.pad_plugged)
            gamepads().unsubscribe(self)
            self.loop = None
            self.show_hud()
            self.release(keep_shaders=True)

    def set_inspected(self, is_inspected: bool) -> None:
        self.is_inspected = is_inspected
        self._let_go()
        self._follow_scene()

    def show_hud(self) -> None:
        game = self.loop.game if self.loop and self.shows_hud else None
        self.hud.follow(game.tree if game else None, game)
        self.hud.sync()

    def frame(self) -> Frame | None:
        if not self.loop:
            return None
        frame = game_frame(self.loop.game.stage, self.view_size, self.loop.blend)
        stored = self.loop.game.stored
        self.render_scale = UiRenderScaleSelect.chosen(stored) or 1
        quality = UiQualitySelect.chosen(stored)
        self.players_quality = Quality(quality) if quality else None
        frame.guides = [Guide(segments, _MARK_COLOR, is_bold=True) for segments in self.loop.game.marks()]
        return frame

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.touch.fit()
        self.show_hud()
        super().resizeEvent(event)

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
        if event.type() in (_Type.FocusIn, _Type.FocusOut):
            self._lost_focus = event.type() == _Type.FocusOut
            if self._lost_focus:
                self._let_go()
        if self.is_inspected:
            return False
        if isinstance(event, QKeyEvent):
            return self._take_key(event)
        if self.touch.take(event):
            return True
        if isinstance(event, QMouseEvent):
            self._take_mouse(event)
            return True
        if isinstance(event, QWheelEvent):
            self._send(Wheel(event.angleDelta().y() / _WHEEL_NOTCH))
            return True
        if event.type() == _Type.Leave and not self.pointer.held:
            self._point_at(None)
        return False

    def _let_go(self) -> None:
        self._send(Release())
        self.touch.let_go()
        self._hold_pointer(False)

    def _take_key(self, event: QKeyEvent) -> bool:
        code = key_code(event)
        if event.type() == _Type.ShortcutOverride:
            return self._is_for_game(event, code)
        if code == "Escape":
            self._hold_pointer(False)
        if press := press_of(event):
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
        held = {name for modifier, name in _CHORD_MODIFIERS.items() if event.modifiers() & modifier}
        as_chord = any(it.code == code and it.modifiers - {"Shift"} == held for it in bound)
        as_keys = Chord(code or "") in bound and all(bound.intersection(map(Chord, MODIFIERS[it])) for it in held)
        return not held or as_chord or as_keys

    def _take_mouse(self, event: QMouseEvent) -> None:
        if not self.pointer.held:
            self._point_at(event.position())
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

    def _point_at(self, position: QPointF | None) -> None:
        self._send(Point(() if position is None else (position.x(), position.y()), self.view_size))

    def _follow_ticks(self) -> None:
        if not self.loop:
            return
        game = self.loop.game
        now = time.perf_counter()
        if now >= self._next_frame or self.loop.paused:
            max_fps = UiFrameCapSelect.chosen(game.stored)
            interval = 1 / max_fps if max_fps else 0
            self._next_frame = max(self._next_frame + interval, now)
            self.show_hud()
            self.update()
        if game.wants_pointer != self._wanted_pointer:  # a menu has opened or closed
            self._wanted_pointer = game.wants_pointer
            self._hold_pointer_if_inside()

    def _follow_scene(self) -> None:
        self._wanted_pointer = self.loop is not None and self.loop.game.wants_pointer
        self.show_hud()
        self.touch.follow(self.loop.game if self.loop and not self.is_inspected else None)
        self._hold_pointer_if_inside()

    def _hold_pointer_if_inside(self) -> None:
        self._hold_pointer(self.isVisible() and self.rect().contains(self.mapFromGlobal(QCursor.pos())))

    def _hold_pointer(self, wanted: bool) -> None:
        """Captures or releases the pointer. The game sees a captured pointer at the middle of the view."""
        is_taken = self.is_inspected or self.touch.by_mouse
        if wanted and not is_taken and self.loop and not self.loop.paused and self.loop.game.wants_pointer:
            self.pointer.capture()
            self._point_at(QPointF(self.width() / 2, self.height() / 2))
        else:
            self.pointer.free()
        self.pointer_changed.emit()

    def _send(self, event: InputEvent) -> None:
        if self.loop:
            for it in self._menu_keys.translated(event, self.loop.game):
                self.loop.game.input.send(it)
