"""What the dope sheet and the curves have in common: the ruler, the playhead, and the mouse and keyboard."""

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from diorama.editor.animation.clip_editor import ClipEditor
from diorama.panels.animation.drags import BoxSelect, ChangeValues, Drag, KeyDrag, LengthDrag, Mark, Pan, Scrub
from diorama.panels.animation.key_commands import KeyCommands
from diorama.panels.animation.rows import ROW_HEIGHT, TrackRows
from diorama.panels.animation.time_axis import RULER_HEIGHT, TimeAxis, tinted
from diorama.panels.theme import COLORS

_Modifier = Qt.KeyboardModifier
_REACH_PIXELS = 9


class KeyCanvas(QWidget):
    resized = Signal()

    def __init__(self, editor: ClipEditor, axis: TimeAxis, rows: TrackRows, commands: KeyCommands) -> None:
        super().__init__()
        self._editor, self._axis, self._rows, self._commands = editor, axis, rows, commands
        self._drag: Drag | None = None
        self._hovered: Mark | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        for signal in (editor.changed, editor.playhead.moved, editor.playhead.changed, axis.changed):
            signal.connect(self.update)

    def marks(self) -> list[Mark]:
        """Returns the marks of the rows or curves in view."""
        raise NotImplementedError

    def _tracks_at(self, y: float) -> tuple[int, ...]:
        raise NotImplementedError

    def _paint_tracks(self, painter: QPainter) -> None:
        raise NotImplementedError

    def _value_change(self, grabbed: Mark) -> ChangeValues | None:
        """Returns what a vertical drag of a mark does."""
        return None

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (clip := self._editor.clip):
            return
        axis, playhead, width, height = self._axis, self._editor.playhead, self.width(), self.height()
        with QPainter(self) as painter:
            font = painter.font()
            font.setPixelSize(11)
            painter.setFont(font)
            painter.fillRect(self.rect(), QColor(COLORS["frame"]))
            start, end = axis.x_of(0), axis.x_of(clip.length)
            painter.fillRect(QRectF(start, 0, end - start, height), QColor(COLORS["panel"]))
            painter.setPen(tinted("line", 110))
            for x in map(axis.x_of, axis.labelled_times(width)):
                painter.drawLine(QLineF(x, 0, x, height))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_tracks(painter)
            if isinstance(self._drag, BoxSelect):
                painter.setPen(QColor(COLORS["accent"]))
                painter.setBrush(tinted("accent", 40))
                painter.drawRect(self._drag.box)
            axis.paint_ruler(painter, width, clip.length)
            color = "error" if playhead.is_recording else "accent" if playhead.preview else "dim"
            axis.paint_playhead(painter, playhead.time, height, QColor(COLORS[color]))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._drag:
            return
        if event.button() == Qt.MouseButton.MiddleButton:
            self._drag = Pan(self._editor, self._axis, event.position())
        elif event.button() == Qt.MouseButton.LeftButton:
            self._drag = self._press(event.position(), event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag and self._editor.clip:
            self._drag.move(event.position(), event.modifiers())
        else:
            self._hovered = self._mark_at(event.position())
            is_on_end = self._is_on_end(event.position())
            self.setCursor(Qt.CursorShape.SizeHorCursor if is_on_end else Qt.CursorShape.ArrowCursor)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._end_drag(keep=True)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if event.button() != Qt.MouseButton.LeftButton or point.y() < RULER_HEIGHT or event.modifiers():
            self.mousePressEvent(event)
        elif mark := self._mark_at(point):
            self._editor.select(mark.keys)
            self._editor.playhead.seek(mark.time)
            self._commands.edit_call()
        else:
            self._commands.insert(self._tracks_at(point.y()), self._snapped_time(point))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._end_drag(keep=False)
        point = QPointF(event.pos())
        if (mark := self._mark_at(point)) and not self._is_selected(mark):
            self._editor.select(mark.keys)
        self._commands.key_menu(self._tracks_at(point.y()), self._snapped_time(point)).popup(event.globalPos())

    def wheelEvent(self, event: QWheelEvent) -> None:
        """The wheel scrolls the tracks if some are out of view, and else zooms. Ctrl always zooms, and Shift pans."""
        across, notches = event.angleDelta().x() / 120, event.angleDelta().y() / 120
        bar = self._rows.scroll_bar
        if abs(across) > abs(notches) or event.modifiers() & _Modifier.ShiftModifier:
            self._axis.scroll_to(self._axis.start - (across or notches) * 60 / self._axis.pixels_per_second)
        elif event.modifiers() & _Modifier.ControlModifier or not bar.maximum():
            self._axis.zoom(1.2**notches, event.position().x())
        else:
            bar.setValue(bar.value() - round(notches * ROW_HEIGHT))

    def event(self, event: QEvent) -> bool:
        """Takes keys such as Del from the window's commands, which would act on the selected nodes."""
        is_ours = isinstance(event, QKeyEvent) and (self._drag or self._commands.for_key(event))
        if is_ours and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._drag:
            if event.key() == Qt.Key.Key_Escape:
                self._end_drag(keep=False)
        elif command := self._commands.for_key(event):
            self._commands.run(command)
        else:
            super().keyPressEvent(event)

    def _press(self, point: QPointF, modifiers: _Modifier) -> Drag | None:
        editor, axis = self._editor, self._axis
        if self._is_on_end(point):
            return LengthDrag(editor, axis, point)
        if point.y() < RULER_HEIGHT:
            scrub = Scrub(editor, axis, point)
            scrub.move(point, modifiers)
            return scrub
        extends = modifiers & (_Modifier.ShiftModifier | _Modifier.ControlModifier)
        if not (mark := self._mark_at(point)):
            editor.select(editor.selection if extends else ())
            return BoxSelect(editor, axis, point, self.marks)
        if extends:
            keys = set(mark.keys)
            editor.select(editor.selection - keys if self._is_selected(mark) else editor.selection | keys)
            return None
        if not self._is_selected(mark):
            editor.select(mark.keys)
        return KeyDrag(editor, axis, point, mark, self._value_change(mark))

    def _end_drag(self, keep: bool) -> None:
        drag, self._drag, self._hovered = self._drag, None, None
        if drag:
            drag.end(keep)
        self.update()

    def _snapped_time(self, point: QPointF) -> float:
        return self._editor.playhead.snapped(max(self._axis.time_at(point.x()), 0.0))

    def _is_on_end(self, point: QPointF) -> bool:
        """Returns whether a point is on the handle at the clip's end. It lies past the end, clear of scrubbing."""
        past_end = point.x() - self._axis.x_of(self._editor.clip.length) if self._editor.clip else 0
        return 2 <= past_end <= 12 and RULER_HEIGHT - 11 <= point.y() < RULER_HEIGHT

    def _is_selected(self, mark: Mark) -> bool:
        return self._editor.selection.issuperset(mark.keys)

    def _mark_at(self, point: QPointF) -> Mark | None:
        distances = [(QLineF(point, mark.point).length(), mark) for mark in reversed(self.marks())]
        distance, mark = min(distances, key=lambda it: it[0], default=(0.0, None))
        return mark if distance <= _REACH_PIXELS and point.y() >= RULER_HEIGHT else None

    def _paint_mark(self, painter: QPainter, mark: Mark, fill: QColor, radius: float, is_square: bool = False) -> None:
        """Draws a key. A selected one gets a white outline, and the accent colour unless it has its own."""
        x, y, is_selected = mark.point.x(), mark.point.y(), self._is_selected(mark)
        if not -radius <= x <= self.width() + radius:
            return
        radius += 1.5 * (mark == self._hovered and not self._drag)
        is_plain = fill.name() in (COLORS["text"], COLORS["dim"])
        painter.setBrush(QColor(COLORS["accent"]) if is_selected and is_plain else fill)
        painter.setPen(QPen(QColor("white"), 1.5) if is_selected else QPen(QColor(COLORS["frame"]), 1))
        if is_square:
            painter.drawRect(QRectF(x - radius * 0.75, y - radius * 0.75, radius * 1.5, radius * 1.5))
        else:
            corners = ((x - radius, y), (x, y - radius), (x + radius, y), (x, y + radius))
            painter.drawPolygon(QPolygonF([QPointF(*corner) for corner in corners]))

    def _paint_note(self, painter: QPainter, text: str) -> None:
        painter.setPen(QColor(COLORS["dim"]))
        painter.save()
        painter.setFont(self.font())
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(self.rect().adjusted(40, RULER_HEIGHT, -self.width() // 6, 0), flags, text)
        painter.restore()
