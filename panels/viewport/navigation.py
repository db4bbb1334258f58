"""Orbits, pans, zooms and flies the editor's camera from mouse and key events."""

import math
import time
from collections.abc import Callable
from enum import Enum, auto

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent

from editor.tools.tool import DRAG_PIXELS
from runtime.geometry.free_camera import FreeCamera, OrbitCamera
from runtime.host.canvas import Canvas
from runtime.host.keys import key_code
from runtime.host.pointer_lock import PointerLock

_Button = Qt.MouseButton
_Modifier = Qt.KeyboardModifier
_FLIGHT_KEYS = {
    "KeyD": (1, 0, 0),
    "KeyA": (-1, 0, 0),
    "KeyE": (0, 1, 0),
    "KeyQ": (0, -1, 0),
    "KeyS": (0, 0, 1),
    "KeyW": (0, 0, -1),
}


class _Mode(Enum):
    ORBIT = auto()
    PAN = auto()
    FLY = auto()


class Navigation(QObject):
    """Turns input events into camera movement. A method that returns a bool says whether it consumed the event."""

    about_to_move = Signal()
    moved = Signal()
    right_clicked = Signal()

    def __init__(self, canvas: Canvas, camera: Callable[[], FreeCamera]) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self._camera = camera
        self._mode: _Mode | None = None
        self._button = _Button.NoButton
        self._last = QPointF()
        self._travel = 0.0
        self._keys: set[str] = set()
        self._pointer = PointerLock(canvas)
        self._flown_at = 0.0
        self._flight = QTimer(self, interval=10)
        self._flight.timeout.connect(self._fly)

    def press(self, event: QMouseEvent) -> bool:
        if self._mode is None and (mode := self._mode_for(event)):
            self._mode = mode
            self._button = event.button()
            self._last = event.position()
            self._travel = 0.0
            if mode is _Mode.FLY:
                self._pointer.capture()
                self._flown_at = time.perf_counter()
                self._flight.start()
            else:
                self._canvas.setCursor(Qt.CursorShape.ClosedHandCursor)
        return self._mode is not None

    def move(self, event: QMouseEvent) -> bool:
        if self._mode is None:
            return False
        is_flying = self._mode is _Mode.FLY
        moved = self._pointer.moved_to(event.globalPosition().toPoint()) if is_flying else event.position() - self._last
        step = np.array([moved.x(), moved.y()])
        self._last = event.position()
        self._travel += float(np.abs(step).sum())
        if self._button == _Button.RightButton and self._travel < DRAG_PIXELS:
            return True
        self.about_to_move.emit()
        camera = self._camera()
        if self._mode is _Mode.PAN or not isinstance(camera, OrbitCamera):
            camera.pan(step, self._canvas.view_size)
        elif is_flying:
            camera.look(step)
        else:
            camera.orbit(step)
        self.moved.emit()
        return True

    def release(self, event: QMouseEvent) -> bool:
        was_moving = self._mode is not None
        if was_moving and event.button() == self._button:
            self._end_gesture()
            if self._button == _Button.RightButton and self._travel < DRAG_PIXELS:
                self.right_clicked.emit()
        return was_moving

    def wheel(self, event: QWheelEvent) -> None:
        pixel = np.array([event.position().x(), event.position().y()])
        self.about_to_move.emit()
        self._camera().zoom(event.angleDelta().y() / 120, pixel, self._canvas.view_size)
        self.moved.emit()

    def key(self, event: QKeyEvent) -> bool:
        """Tracks the held keys. While flying it consumes every key, so that W and E don't switch tools."""
        code = key_code(event)
        if code and not event.isAutoRepeat():
            if event.type() == QEvent.Type.KeyRelease:
                self._keys.discard(code)
            elif event.type() == QEvent.Type.KeyPress:
                self._keys.add(code)
        return self._mode is _Mode.FLY or code == "Space"

    def let_go(self) -> None:
        self._keys.clear()
        self._end_gesture()

    def _end_gesture(self) -> None:
        self._mode = None
        self._flight.stop()
        self._pointer.free()
        self._canvas.unsetCursor()

    def _mode_for(self, event: QMouseEvent) -> _Mode | None:
        button, modifiers = event.button(), event.modifiers()
        is_3d = isinstance(self._camera(), OrbitCamera)
        if button == _Button.LeftButton and "Space" in self._keys:
            return _Mode.PAN
        if button == _Button.MiddleButton or (button == _Button.LeftButton and modifiers & _Modifier.AltModifier):
            return _Mode.ORBIT if is_3d and not modifiers & _Modifier.ShiftModifier else _Mode.PAN
        if button == _Button.RightButton:
            return _Mode.FLY if is_3d and not self._camera().view(self._canvas.view_size).is_parallel else _Mode.PAN
        return None

    def _fly(self) -> None:
        camera, now = self._camera(), time.perf_counter()
        seconds = min(now - self._flown_at, 0.2)
        self._flown_at = now
        directions = [direction for code, direction in _FLIGHT_KEYS.items() if code in self._keys]
        if directions and isinstance(camera, OrbitCamera):
            self._travel = math.inf
            self.about_to_move.emit()
            camera.fly(np.sum(directions, axis=0), seconds * (3 if "ShiftLeft" in self._keys else 1))
            self.moved.emit()
