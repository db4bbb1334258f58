"""The curves of one track: a graph of each of its components over time, whose keys drag in time and in value."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QPolygonF

from diorama.editor.animation.draft import ClipDraft, KeyRef, update_key
from diorama.panels.animation.canvas import KeyCanvas
from diorama.panels.animation.drags import ChangeValues, KeyDrag, Mark
from diorama.panels.animation.time_axis import MARGIN, RULER_HEIGHT, multiples, round_step, tinted
from diorama.panels.theme import COLORS, axis_color
from diorama.runtime.nodes.keyframes.binding import track_fault
from diorama.runtime.nodes.keyframes.clips import Track
from diorama.runtime.nodes.keyframes.properties import animatable_properties
from diorama.runtime.scene.fields.numbers import Numeric, Vector

_PADDING = 16
_CHIP = QRectF(0, RULER_HEIGHT + 5, 20, 17)
_NO_CURVES = "Choose a track that has keys of numbers or vectors."


class CurveView(KeyCanvas):
    _range = (0.0, 1.0)  # the values at the bottom and at the top
    _hidden: frozenset[int] = frozenset()  # components that the user has switched off

    def marks(self) -> list[Mark]:
        if not (shown := self._shown()):
            return []
        track, number = shown[0], self._editor.current_track
        components = self._components(track)
        if not isinstance(self._drag, KeyDrag):
            values = np.array([np.atleast_1d(key.value) for key in track.keys])[:, components]
            low, high = float(values.min()), float(values.max())
            self._range = (low, high) if high - low > 1e-6 else (low - 1, high + 1)
        return [
            Mark(self._point(key.time, key.value, component), key.time, (KeyRef(number, key.index),), component)
            for component in components
            for key in track.keys
        ]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        clicked = {component for component, (_, chip) in enumerate(self._chips()) if chip.contains(event.position())}
        if clicked and not self._drag:
            self._hidden ^= clicked
            self.update()
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if any(chip.contains(event.position()) for _, chip in self._chips()):
            self.mousePressEvent(event)
        else:
            super().mouseDoubleClickEvent(event)

    def _tracks_at(self, y: float) -> tuple[int, ...]:
        return (self._editor.current_track,) if self._editor.tracks else ()

    def _shown(self) -> tuple[Track, Numeric[object]] | None:
        """Returns the current track and the field that it drives, if it has curves."""
        editor = self._editor
        track = editor.tracks[editor.current_track] if editor.tracks else None
        node = editor.target_of(track) if track and track.keys and not track.call else None
        field = animatable_properties(node)[track.property] if track and node and not track_fault(node, track) else None
        is_even = track and len({np.size(key.value) for key in track.keys}) == 1
        return (track, field) if track and is_even and isinstance(field, Numeric) else None

    def _components(self, track: Track) -> list[int]:
        """Returns those that are shown. The one that changes most is last, so that it lies on top of the others."""
        spans = np.ptp([np.atleast_1d(key.value) for key in track.keys], axis=0)
        every = np.argsort(spans, kind="stable").tolist()
        return [it for it in every if it not in self._hidden] or list(every)

    def _chips(self) -> list[tuple[str, QRectF]]:
        """Returns the name and place of the button that shows or hides each component."""
        shown = self._shown()
        if not shown or not isinstance(shown[1], Vector):
            return []
        count = np.size(shown[0].keys[0].value)
        return [("xyzw"[it % 4], _CHIP.translated(self.width() - 24, it * 20)) for it in range(count)]

    @property
    def _units_per_pixel(self) -> float:
        return (self._range[1] - self._range[0]) / max(self.height() - RULER_HEIGHT - 2 * _PADDING, 1)

    def _y_of(self, value: float) -> float:
        return self.height() - _PADDING - (value - self._range[0]) / self._units_per_pixel

    def _point(self, time: float, value: float | tuple[float, ...], component: int) -> QPointF:
        return QPointF(self._axis.x_of(time), self._y_of(value[component] if isinstance(value, tuple) else value))

    def _value_change(self, grabbed: Mark) -> ChangeValues | None:
        shown, number, scale = self._shown(), self._editor.current_track, self._units_per_pixel
        assert shown
        field, decimals = shown[1], math.ceil(-math.log10(scale))

        def moved(value: float, pixels: float) -> float:
            return field.clamp(round(value - pixels * scale, decimals))

        def change(draft: ClipDraft, pixels: float) -> None:
            in_track = set(map(id, draft.tracks[number]["keys"]))
            for key in (it for it in draft.selected if id(it) in in_track):
                if isinstance(value := key["value"], list):
                    parts = [moved(it, pixels) if axis == grabbed.component else it for axis, it in enumerate(value)]
                    update_key(key, value=parts)
                else:
                    update_key(key, value=moved(value, pixels))

        return change

    def _paint_tracks(self, painter: QPainter) -> None:
        if not (shown := self._shown()):
            self._paint_note(painter, _NO_CURVES)
            return
        track, marks, chips = shown[0], self.marks(), self._chips()
        self._paint_value_lines(painter)
        start, end = self._axis.time_at(0), self._axis.time_at(self.width())
        corners = (key.time + before for key in track.keys if start < key.time < end for before in (-1e-6, 0))
        times = sorted([*np.linspace(start, end, self.width() // 3 + 2).tolist(), *corners])
        samples = [(time, track.sample(time)) for time in times]
        components = self._components(track)
        colors = {it: axis_color(it % 3) if chips else QColor(COLORS["accent"]) for it in components}
        for component, color in colors.items():
            painter.setPen(QPen(color, 1.6))
            painter.drawPolyline(QPolygonF([self._point(time, value, component) for time, value in samples]))
        for mark in marks:
            self._paint_mark(painter, mark, colors[mark.component], 5.5)
        for component, (name, chip) in enumerate(chips):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colors.get(component, QColor(COLORS["raised"])))
            painter.drawRoundedRect(chip, 3, 3)
            painter.setPen(QColor(COLORS["frame" if component in colors else "dim"]))
            painter.drawText(chip, Qt.AlignmentFlag.AlignCenter, name)

    def _paint_value_lines(self, painter: QPainter) -> None:
        margin = _PADDING * self._units_per_pixel
        for value in multiples(
            round_step(28 * self._units_per_pixel), self._range[0] - margin, self._range[1] + margin
        ):
            y = self._y_of(value)
            painter.setPen(tinted("line", 110 if value else 255))
            painter.drawLine(QLineF(0, y, self.width(), y))
            painter.setPen(QColor(COLORS["dim"]))
            painter.drawText(QPointF(MARGIN + 10, y - 4), f"{value:g}")
