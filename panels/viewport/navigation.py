"""Orbits, pans, zooms and flies the editor's camera from mouse and key events."""

import math
import time
from collections.abc import Callable
from enum import Enum, auto

import numpy as np
from PySide6.QtCore import QEvent, QObject, QPointF, QRect, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QWheelEvent

from diorama.editor.tools.tool import DRAG_THRESHOLD_PIXELS
from diorama.panels.widgets.trackpad import pinch_notches, two_finger_motion
from diorama.runtime.geometry.free_camera import FreeCamera, OrbitCamera
from diorama.runtime.geometry.view import Size
from diorama.runtime.host.input.key_mapping import key_code
from diorama.runtime.host.input.pointer_lock import PointerLock
from diorama.runtime.host.view.gl_widget import GLWidget

_Button = Qt.MouseButton
_Modifier = Qt.KeyboardModifier
_FLY_KEYS = {
    "KeyD": (1, 0, 0),
    "KeyA": (-1, 0, 0),
    "KeyE": (0, 1, 0),
    "KeyQ": (0, -1, 0),
    "KeyS": (0, 0, 1),
    "KeyW": (0, 0, -1),
}


def size_of(rect: QRect) -> Size:
    return rect.width(), rect.height()


class _NavigationMode(Enum):
    ORBIT = auto()
    PAN = auto()
    FLY = auto()


class CameraNavigation(QObject):
    """Turns input events into camera movement. A method that returns a bool says whether it consumed the event."""

    about_to_move = Signal()
    moved = Signal()
    right_clicked = Signal()

    def __init__(self, canvas: GLWidget, camera: Callable[[], FreeCamera], picture: Callable[[], QRect]) -> None:
        """`picture` gives the rectangle, in the canvas's pixels, for which the camera's view is worked out."""
        super().__init__(canvas)
        self._picture = picture
        self._canvas = canvas
        self._camera = camera
        self._mode: _NavigationMode | None = None
        self._button = _Button.NoButton
        self._last_position = QPointF()
        self._drag_distance = 0.0
        self._held_keys: set[str] = set()
        self._is_shift_held_since_flight = False
        self._pointer_lock = PointerLock(canvas)
        self._last_fly_time = 0.0
        self._fly_timer = QTimer(self, interval=10)
        self._fly_timer.timeout.connect(self._fly)

    @property
    def is_moving(self) -> bool:
        return self._mode is not None

    @property
    def _is_shift_held(self) -> bool:
        return not self._held_keys.isdisjoint(("ShiftLeft", "ShiftRight"))

    def press(self, event: QMouseEvent) -> bool:
        if self._mode is None and (mode := self._mode_for(event)):
            self._mode = mode
            self._button = event.button()
            self._last_position = event.position()
            self._drag_distance = 0.0
            if mode is _NavigationMode.FLY:
                self._pointer_lock.capture()
                self._last_fly_time = time.perf_counter()
                self._fly_timer.start()
            else:
                self._canvas.setCursor(Qt.CursorShape.ClosedHandCursor)
        return self._mode is not None

    def move(self, event: QMouseEvent) -> bool:
        if self._mode is None:
            return False
        is_flying = self._mode is _NavigationMode.FLY
        moved = (
            self._pointer_lock.relative_motion(event.globalPosition().toPoint())
            if is_flying
            else event.position() - self._last_position
        )
        step = np.array([moved.x(), moved.y()])
        self._last_position = event.position()
        self._drag_distance += float(np.abs(step).sum())
        if self._button == _Button.RightButton and self._drag_distance < DRAG_THRESHOLD_PIXELS:
            return True
        self.about_to_move.emit()
        camera = self._camera()
        if self._mode is _NavigationMode.PAN or not isinstance(camera, OrbitCamera):
            camera.pan(step, size_of(self._picture()))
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
            if self._button == _Button.RightButton and self._drag_distance < DRAG_THRESHOLD_PIXELS:
                self.right_clicked.emit()
        return was_moving

    def wheel(self, event: QWheelEvent) -> None:
        """A wheel zooms. Two fingers on a trackpad act as a drag with the middle button, or with Ctrl they zoom."""
        if (moved := two_finger_motion(event)) is None:
            self._zoom(event.angleDelta().y() / 120, event.position())
            return
        if moved.isNull():  # the fingers have only touched or left the trackpad
            return
        self.about_to_move.emit()
        camera, step = self._camera(), np.array([moved.x(), moved.y()], float)
        if isinstance(camera, OrbitCamera) and not event.modifiers() & _Modifier.ShiftModifier:
            camera.orbit(step)
        else:
            camera.pan(step, size_of(self._picture()))
        self.moved.emit()

    def gesture(self, event: QNativeGestureEvent) -> bool:
        """A pinch zooms."""
        if notches := pinch_notches(event):
            self._zoom(notches, event.position())
        return bool(notches)

    def key(self, event: QKeyEvent) -> bool:
        """Tracks the held keys. While flying it consumes every key, so that W and E don't switch tools.

        Shift+A and Shift+S are shortcuts too, so it goes on consuming the flying keys until Shift is released.
        """
        code = key_code(event)
        if code and not event.isAutoRepeat():
            if event.type() == QEvent.Type.KeyRelease:
                self._held_keys.discard(code)
            elif event.type() == QEvent.Type.KeyPress:
                self._held_keys.add(code)
        is_flying = self._mode is _NavigationMode.FLY
        self._is_shift_held_since_flight = self._is_shift_held and (is_flying or self._is_shift_held_since_flight)
        return is_flying or code == "Space" or (self._is_shift_held_since_flight and code in _FLY_KEYS)

    def reset(self) -> None:
        self._held_keys.clear()
        self._is_shift_held_since_flight = False
        self._end_gesture()

    def _zoom(self, notches: float, position: QPointF) -> None:
        self.about_to_move.emit()
        picture = self._picture()
        pixel = np.array([position.x() - picture.x(), position.y() - picture.y()])
        self._camera().zoom(notches, pixel, size_of(picture))
        self.moved.emit()

    def _end_gesture(self) -> None:
        self._mode = None
        self._fly_timer.stop()
        self._pointer_lock.release()
        self._canvas.unsetCursor()

    def _mode_for(self, event: QMouseEvent) -> _NavigationMode | None:
        button, modifiers = event.button(), event.modifiers()
        is_3d = isinstance(self._camera(), OrbitCamera)
        if button == _Button.LeftButton and "Space" in self._held_keys:
            return _NavigationMode.PAN
        if button == _Button.MiddleButton or (button == _Button.LeftButton and modifiers & _Modifier.AltModifier):
            return _NavigationMode.ORBIT if is_3d and not modifiers & _Modifier.ShiftModifier else _NavigationMode.PAN
        if button == _Button.RightButton:
            return (
                _NavigationMode.FLY
                if is_3d and not self._camera().view(self._canvas.view_size).is_orthographic
                else _NavigationMode.PAN
            )
        return None

    def _fly(self) -> None:
        camera, now = self._camera(), time.perf_counter()
        seconds = min(now - self._last_fly_time, 0.2)
        self._last_fly_time = now
        directions = [direction for code, direction in _FLY_KEYS.items() if code in self._held_keys]
        if directions and isinstance(camera, OrbitCamera):
            self._drag_distance = math.inf
            self.about_to_move.emit()
            camera.fly(np.sum(directions, axis=0), seconds * (3 if self._is_shift_held else 1))
            self.moved.emit()
