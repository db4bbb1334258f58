"""Reads a trackpad's two gestures from Qt's events. On Windows, Qt reports a trackpad as a wheel."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QInputDevice, QNativeGestureEvent, QWheelEvent

_NOTCHES_PER_PINCH = 7  # a notch zooms by about a seventh, so the picture follows the fingers


def two_finger_motion(event: QWheelEvent) -> QPoint | None:
    """Returns how many pixels two fingers have moved. A wheel gives None, and so does Ctrl, with which they zoom."""
    has_phase = event.phase() != Qt.ScrollPhase.NoScrollPhase
    is_trackpad = has_phase or event.deviceType() == QInputDevice.DeviceType.TouchPad
    if not is_trackpad or event.modifiers() & Qt.KeyboardModifier.ControlModifier:
        return None
    return event.angleDelta() / 2 if event.pixelDelta().isNull() else event.pixelDelta()


def pinch_notches(event: QNativeGestureEvent) -> float:
    """Returns how far a pinch zooms, in notches of a wheel. Any other gesture gives 0."""
    return event.value() * _NOTCHES_PER_PINCH if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture else 0
