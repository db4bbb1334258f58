"""Paints the run of the selected finding over a viewport: its trail, and how near it came to a missed target."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPainterPathStroker, QPen

from diorama.editor.edited_scene import EditedScene
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.render.debug_lines import polyline

_SHADOW = QColor(20, 23, 29, 150)
_RECENT_STEPS = 240  # the end of a trail is drawn boldly, and what came before it faintly
_MAX_OLD_SEGMENTS = 1500
_MAX_STEP_METRES = 2  # a longer step is a respawn
_MAX_PIXELS = 20_000  # a point that is almost beside the camera lands very far outside the view


def paint_trail(painter: QPainter, view: View, edited_scene: EditedScene, trail: Array) -> None:
    respawns = np.linalg.norm(np.diff(trail, axis=0), axis=1) > _MAX_STEP_METRES * edited_scene.metre
    lives = np.concatenate([[0], respawns.cumsum()])
    recent = max(len(trail) - _RECENT_STEPS, 0)
    old = np.append(np.arange(0, recent, max(recent // _MAX_OLD_SEGMENTS + 1, 2)), [recent])
    for steps, width, color in ((old, 1.5, "#c9d3e6"), (np.arange(recent, len(trail)), 2.5, "white")):
        pixels = polyline(view.project(trail[steps]))[np.diff(lives[steps]) == 0]
        _paint_lines(painter, view, pixels, QPen(QColor(color), width, c=Qt.PenCapStyle.RoundCap))


def paint_gap(painter: QPainter, view: View, start: Array, end: Array, color: QColor) -> None:
    _paint_lines(painter, view, view.project(np.array([[start, end]])), QPen(color, 3, Qt.PenStyle.DotLine), "white")


def paint_player(painter: QPainter, view: View, middle: Array, half_axis: Array, radius: float) -> None:
    """Paints a see-through capsule. `half_axis` leads from its middle to the centre of its upper end."""
    ends = view.project(np.array([middle - half_axis, middle + half_axis]))
    if not _is_in_view(view, ends[None])[0] or (width := 2 * radius / view.pixel_size(middle)) > max(view.size):
        return
    axis = QPainterPath(QPointF(*ends[0]))
    axis.lineTo(QPointF(*ends[1] + 0.01))  # a line of no length would have no outline
    stroker = QPainterPathStroker(QPen(QColor(), width, c=Qt.PenCapStyle.RoundCap))
    outline = stroker.createStroke(axis).simplified()
    painter.strokePath(outline, QPen(_SHADOW, 3.5))
    painter.setPen(QPen(QColor("white"), 1.5))
    painter.setBrush(QColor(255, 255, 255, 90))
    painter.drawPath(outline)


def _paint_lines(painter: QPainter, view: View, pixels: Array, pen: QPen, under: QColor | str = _SHADOW) -> None:
    lines = [QLineF(*it) for it in pixels[_is_in_view(view, pixels)].reshape(-1, 4).tolist()]
    for it in (QPen(QColor(under), pen.widthF() + 2, c=Qt.PenCapStyle.FlatCap), pen):
        painter.setPen(it)
        painter.drawLines(lines)


def _is_in_view(view: View, segments: Array) -> Array:
    """Takes pixels, which are NaN for a point behind the camera."""
    overlaps = (segments.max(axis=1) >= 0) & (segments.min(axis=1) <= view.size)
    return overlaps.all(axis=1) & (np.abs(segments) < _MAX_PIXELS).all(axis=(1, 2))
