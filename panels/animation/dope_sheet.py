"""The dope sheet: a row of keys for each track, under a row that sums up those of its node."""

from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPen

from diorama.editor.animation.draft import KeyRef
from diorama.panels.animation.canvas import KeyCanvas
from diorama.panels.animation.drags import Mark
from diorama.panels.animation.easings import easing_line
from diorama.panels.animation.rows import Row
from diorama.panels.animation.time_axis import tinted
from diorama.panels.theme import COLORS
from diorama.runtime.nodes.keyframes.clip_fields import HOLD
from diorama.runtime.nodes.keyframes.clips import Key, Track
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.problems import excerpt

_NO_TRACKS = "Turn on Record, move the playhead, and then move a node or change one of its properties."


class DopeSheet(KeyCanvas):
    def marks(self) -> list[Mark]:
        rows = self._rows.in_view(self.width(), self.height())
        return [mark for row, rect in rows for mark in self._marks_of(row, rect)]

    def _marks_of(self, row: Row, rect: QRectF) -> list[Mark]:
        """Returns a mark for each key of a track, or in a heading for each time that has keys."""
        groups: dict[object, tuple[float, list[KeyRef]]] = {}
        for number in row.tracks:
            for key in self._editor.tracks[number].keys:
                group = groups.setdefault(key.time if row.is_heading else key.index, (key.time, []))
                group[1].append(KeyRef(number, key.index))
        y = rect.center().y()
        return [Mark(QPointF(self._axis.x_of(time), y), time, tuple(keys)) for time, keys in groups.values()]

    def _tracks_at(self, y: float) -> tuple[int, ...]:
        return row.tracks if (row := self._rows.at(y)) else ()

    def _paint_tracks(self, painter: QPainter) -> None:
        if not self._rows.all:
            self._paint_note(painter, _NO_TRACKS)
        for row, rect in self._rows.in_view(self.width(), self.height()):
            marks = self._marks_of(row, rect)
            if row.is_heading:
                painter.fillRect(rect, tinted("raised", 130))
                for mark in marks:
                    self._paint_mark(painter, mark, QColor(COLORS["dim"]), 4.5)
                continue
            if row.tracks[0] == self._editor.current_track:
                painter.fillRect(rect, tinted("selected", 70))
            self._paint_track(painter, row, self._editor.tracks[row.tracks[0]], marks)

    def _paint_track(self, painter: QPainter, row: Row, track: Track, marks: list[Mark]) -> None:
        keyed = list(zip(track.keys, marks, strict=True))
        if track.call:
            ends = [*(mark.point.x() for mark in marks[1:]), self.width()]
            for (key, mark), end in zip(keyed, ends, strict=False):
                _paint_call(painter, key, mark.point, end)
        elif not row.fault:
            for (key, mark), (following, next_mark) in pairwise(keyed):
                _paint_span(painter, key, following, mark.point, next_mark.point)
        for key, mark in keyed:
            fill = QColor(COLORS["error"]) if row.fault else _key_color(key)
            self._paint_mark(painter, mark, fill, 6.5, is_square=key.easing == HOLD)


def _key_color(key: Key) -> QColor:
    if isinstance(key.value, str):
        return QColor.fromRgbF(*parse_color(key.value)[:3])
    return QColor(COLORS["warning" if key.handler else "off" if key.value is False else "text"])


def _paint_call(painter: QPainter, key: Key, point: QPointF, end: float) -> None:
    room = QRectF(point.x() + 10, point.y() - 9, min(end - point.x() - 20, 400), 18)
    text = f"{key.handler}({', '.join(map(excerpt, key.args))})"
    painter.setPen(QColor(COLORS["text"]))
    text = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(room.width()))
    painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)


def _paint_span(painter: QPainter, key: Key, following: Key, start: QPointF, end: QPointF) -> None:
    """Draws how the value goes between two keys: a band of colour, a bar while it stays, or the easing's curve."""
    band = QRectF(start - QPointF(0, 3), end + QPointF(0, 3))
    if isinstance(key.value, str):
        gradient = QLinearGradient(start, end)
        gradient.setColorAt(0, _key_color(key))
        gradient.setColorAt(1, _key_color(key if key.easing == HOLD else following))
        painter.fillRect(band, gradient)
    elif key.value is False:
        return
    elif key.value is True or key.value == following.value or key.easing == HOLD:
        painter.fillRect(band, tinted("off", 150))
    else:
        painter.setPen(QPen(tinted("accent", 170), 1.5))
        if key.easing == "linear":
            painter.drawLine(QLineF(start, end))
        else:
            painter.drawPolyline(easing_line(key.easing, band.adjusted(0, -3, 0, 3)))
