"""Number fields that take typing, or scrubbing by a sideways drag. They ignore the mouse wheel."""

import math
from typing import Any

from PySide6.QtCore import QPoint, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFocusEvent, QHideEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QSizePolicy

from diorama.editor.document.scene_access import MIXED
from diorama.editor.inspector.expressions import evaluate
from diorama.editor.tools.tool import DRAG_THRESHOLD_PIXELS
from diorama.panels.theme import COLORS
from diorama.panels.widgets.line_edit import LineEdit
from diorama.runtime.host.input.pointer_lock import move_pointer
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.fields.numbers import Numeric, with_unit
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json

_Modifier = Qt.KeyboardModifier


_RADIAN_DECIMALS = 6  # enough that an angle is shown again as it was typed


def is_in_radians(declared: Field[Any]) -> bool:
    return declared.unit.partition("/")[0] == "rad"


def _in_degrees(declared: Numeric[Any]) -> Numeric[Any]:
    shown = with_unit(declared, declared.unit.replace("rad", "°"), math.degrees(declared.step))
    shown.minimum, shown.maximum = (round(math.degrees(it), 2) for it in (declared.minimum, declared.maximum))
    return shown


class NumberEdit(LineEdit):
    """A value in radians is shown, typed and dragged in degrees. `value` and the signals stay in radians."""

    entered = Signal(object)
    scrubbed = Signal(object)
    scrub_ended = Signal(bool)  # whether to keep the value

    def __init__(self, declared: Numeric[Any], prefix: str = "", color: QColor | None = None, unit: str = "") -> None:
        super().__init__()
        self._stored = declared
        self._is_angle = is_in_radians(declared)
        self._declared = _in_degrees(declared) if self._is_angle else declared
        self._prefix = prefix
        self._color = color or QColor(COLORS["dim"])
        self._unit = unit = self._declared.unit if self._is_angle and unit else unit
        self.value: Json = 0.0
        self._press_position: QPoint | None = None
        self._last_x = 0
        self._scrub_value: float | None = None
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        advance = self.fontMetrics().horizontalAdvance
        self.setTextMargins(advance(prefix) + 3 if prefix else 0, 0, advance(unit), 0)
        self.committed.connect(self._parse)

    def show_number(self, value: Json) -> None:
        self.value = value
        self.show_text(value if value is MIXED else str(as_json(self._to_shown(value), 2 if self._is_angle else 4)))

    def _to_shown(self, stored: float) -> float:
        return math.degrees(stored) if self._is_angle else float(stored)

    def _to_stored(self, shown: float) -> Json:
        number = self._stored.clamp(round(math.radians(shown), _RADIAN_DECIMALS)) if self._is_angle else shown
        return as_json(float(number))

    def _parse(self, text: str) -> None:
        value = evaluate(text.removesuffix(self._declared.unit))
        if value is None:
            self.show_error("That is not a number. Try 1.5 or 360/8.")
            return
        if (allowed := self._declared.clamp(value)) != value:
            self.show_error(f"The nearest that it can be is {allowed:g}.")
        self.entered.emit(self._to_stored(allowed))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.hasFocus() or event.button() != Qt.MouseButton.LeftButton:
            super().mousePressEvent(event)
            return
        if focused := QApplication.focusWidget():
            focused.clearFocus()
        self._press_position = event.globalPosition().toPoint()
        self._last_x = self._press_position.x()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._press_position is None:
            if self.hasFocus():
                super().mouseMoveEvent(event)
            return
        x, screen = round(event.globalPosition().x()), self.screen().virtualGeometry()
        if (
            self._scrub_value is None
            and self.value is not MIXED
            and abs(x - self._press_position.x()) >= DRAG_THRESHOLD_PIXELS
        ):
            self._scrub_value = self._to_shown(self.value)
            self.grabKeyboard()  # so that Esc can cancel the scrub
        if self._scrub_value is not None and screen.left() < x < screen.right():
            self._scrub(x - self._last_x, event.modifiers())
            self._last_x = x
        elif self._scrub_value is not None:  # the cursor has reached the screen's edge, so wrap it around
            self._last_x = screen.center().x()
            move_pointer(QPoint(self._last_x, self._press_position.y()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._press_position is None:
            super().mouseReleaseEvent(event)
        elif not self._end_scrub(keep=True):
            self.setFocus(Qt.FocusReason.TabFocusReason)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._scrub_value is None:
            super().keyPressEvent(event)
        elif event.key() == Qt.Key.Key_Escape:
            self._end_scrub(keep=False)

    def hideEvent(self, event: QHideEvent) -> None:
        self._end_scrub(keep=False)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.setCursor(Qt.CursorShape.IBeamCursor)
        super().focusInEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        super().focusOutEvent(event)
        self.setCursorPosition(0)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        inside = self.rect().adjusted(5, 0, -5, 0)
        with QPainter(self) as painter:
            painter.setPen(self._color)
            painter.drawText(inside, Qt.AlignmentFlag.AlignVCenter, self._prefix)
            painter.setPen(QColor(COLORS["dim"]))
            painter.drawText(inside, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, self._unit)

    def _scrub(self, pixels: int, modifiers: Qt.KeyboardModifier) -> None:
        """Changes the value by a drag of `pixels`. Shift makes it ten times finer, and Ctrl keeps to round numbers."""
        assert self._scrub_value is not None
        declared = self._declared
        step = declared.step * (0.1 if modifiers & _Modifier.ShiftModifier else 1)
        self._scrub_value = min(max(self._scrub_value + pixels * step, declared.minimum), declared.maximum)
        decimals = math.ceil(-math.log10(step))
        if modifiers & _Modifier.ControlModifier:
            decimals -= 1
        self.scrubbed.emit(self._to_stored(declared.clamp(round(self._scrub_value, decimals))))

    def _end_scrub(self, keep: bool) -> bool:
        was_scrubbing = self._scrub_value is not None
        self._press_position = self._scrub_value = None
        if was_scrubbing:
            self.releaseKeyboard()
            self.scrub_ended.emit(keep)
        return was_scrubbing


class NumberField(NumberEdit):
    """A number field that stores its own value, for use outside the inspector."""

    changed = Signal()

    def __init__(self, declared: Numeric[Any], value: float, prefix: str = "", color: QColor | None = None) -> None:
        super().__init__(declared, prefix, color, declared.unit)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(90)
        self.show_number(value)
        self.entered.connect(self._set_value)
        self.scrubbed.connect(self._set_value)

    def sizeHint(self) -> QSize:
        return QSize(self.minimumWidth(), super().sizeHint().height())

    def _set_value(self, value: float) -> None:
        self.show_number(value)
        self.changed.emit()
