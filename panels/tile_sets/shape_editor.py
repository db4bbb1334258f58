"""The enlarged tile on which collision shapes are drawn and changed."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPen, QPolygonF

from diorama.editor.viewport.picking import distance_to_segments
from diorama.panels.theme import COLORS
from diorama.panels.tile_sets.painting import COLLISION_COLORS, paint_shape, paint_tile
from diorama.panels.widgets.pictures import checker_brush
from diorama.panels.widgets.zoom_view import ZoomView
from diorama.runtime.geometry import polygons
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.wireframes import loop
from diorama.runtime.nodes.tiles.tile_set import NO_COLLISION, Tile, TileSet

_PICK_PIXELS = 8
_HANDLE_PIXELS = 7
_MIN_GRID_ZOOM = 6
_CROSSING = "A shape can't cross itself, and needs some area."


class _Drag(NamedTuple):
    shape: int
    point: int | None  # None moves the whole shape
    start: Array
    before: Array


class ShapeEditor(ZoomView):
    """Points snap to whole pixels, unless Ctrl is held."""

    edited = Signal(str, list)  # the undo step's label, and the new shapes
    refused = Signal(str)
    drawing_changed = Signal()
    fit_margin = 14

    def __init__(self) -> None:
        super().__init__()
        self._tile_set = TileSet((16, 16))
        self._tile: Tile | None = None
        self._shapes: list[Array] = []
        self._drawn: list[Array] | None = None  # the points of a new shape, while one is being drawn
        self._drag: _Drag | None = None
        self._pointer: Array | None = None
        self.setMinimumHeight(200)

    @property
    def is_drawing(self) -> bool:
        return self._drawn is not None

    def show_tile(self, tile_set: TileSet, tile: Tile | None) -> None:
        self._tile_set, self._tile, self._drag = tile_set, tile, None
        self._shapes = []
        if tile and (tile.collision != NO_COLLISION or tile.tags):
            self._shapes = [np.array(it, float) for it in tile.shapes]
        self.set_content_size(QSizeF(*(tile.size if tile else (16, 16))))

    def set_drawing(self, is_drawing: bool) -> None:
        self._drawn = [] if is_drawing else None
        self.setCursor(Qt.CursorShape.CrossCursor if is_drawing else Qt.CursorShape.ArrowCursor)
        self.drawing_changed.emit()
        self.update()

    def paint(self, painter: QPainter) -> None:
        if not (tile := self._tile):
            return
        area = self.to_view.mapRect(QRectF(0, 0, *tile.size))
        painter.fillRect(area, checker_brush())
        paint_tile(painter, self._tile_set, tile.number, area)
        if self.zoom >= _MIN_GRID_ZOOM:
            width, height = tile.size
            lines = [QLineF(x, 0, x, height) for x in range(width + 1)]
            lines += [QLineF(0, y, width, y) for y in range(height + 1)]
            painter.setPen(QColor(0, 0, 0, 40))
            painter.drawLines([self.to_view.map(it) for it in lines])
        for shape in self._shapes if self._drawn is None else self._shapes_beside_new_one():
            color = COLLISION_COLORS[tile.collision] if polygons.is_simple(shape) else COLORS["error"]
            paint_shape(painter, self._polygon(shape), color)
            self._paint_handles(painter, shape)
        if self._drawn is not None:
            points = np.array([*self._drawn, *([] if self._pointer is None else [self._pointer])]).reshape(-1, 2)
            painter.setPen(QPen(QColor(COLORS["accent"]), 2))
            painter.drawPolyline(self._polygon(points))
            self._paint_handles(painter, points)
        if self._pointer is not None and (self._drag or self.is_drawing):
            painter.setPen(QColor(COLORS["text"]))
            painter.drawText(4, self.height() - 3, "{:g}, {:g}".format(*self._pointer))

    def press(self, event: QMouseEvent) -> None:
        if not self._tile:
            return
        self._pointer = self._snapped(event)
        removes = event.button() == Qt.MouseButton.RightButton or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if self._drawn is not None:
            self._draw(self._drawn, event, bool(removes))
        elif found := self._part_at(event.position()):
            shape, point, is_edge = found
            if removes:
                self._remove(shape, None if is_edge else point)
                return
            before = self._shapes[shape]
            if is_edge and point is not None:
                point += 1
                self._shapes[shape] = np.insert(before, point, self._pointer, axis=0)
            self._drag = _Drag(shape, point, self._pointer, before)
        self.update()

    def move_pointer(self, event: QMouseEvent) -> None:
        if not self._tile:
            return
        self._pointer = self._snapped(event)
        if drag := self._drag:
            moved = self._shapes[drag.shape].copy()
            if drag.point is None:
                room = np.minimum(-drag.before.min(axis=0), 0), np.maximum(self._tile.size - drag.before.max(axis=0), 0)
                moved = drag.before + np.clip(self._pointer - drag.start, *room)
            else:
                moved[drag.point] = self._pointer
            self._shapes[drag.shape] = moved
        elif not self.is_drawing:
            self.setCursor(_cursor_for(self._part_at(event.position())))
        self.update()

    def release(self, event: QMouseEvent) -> None:
        drag, self._drag = self._drag, None
        if not drag:
            return
        shape = self._shapes[drag.shape]
        shape = shape[(shape != np.roll(shape, 1, axis=0)).any(axis=1)]  # a point dropped on its neighbour joins it
        if not np.array_equal(shape, drag.before):
            self._replace(drag.shape, shape, "Change Shape")
        self.show_tile(self._tile_set, self._tile)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._drawn and len(self._drawn) > 2 and event.button() == Qt.MouseButton.LeftButton:
            self._finish(self._drawn)
        else:
            self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._drawn and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._finish(self._drawn)
        elif self._drag and event.key() == Qt.Key.Key_Escape:
            self.show_tile(self._tile_set, self._tile)
        else:
            super().keyPressEvent(event)

    def _draw(self, drawn: list[Array], event: QMouseEvent, removes: bool) -> None:
        point = self._snapped(event)
        if removes:
            del drawn[-1:]
        elif len(drawn) > 2 and np.linalg.norm(point - drawn[0]) * self.zoom <= _PICK_PIXELS:
            self._finish(drawn)
        elif not (drawn and np.array_equal(drawn[-1], point)):
            drawn.append(point)

    def _finish(self, drawn: list[Array]) -> None:
        if len(drawn) < 3 or not polygons.is_simple(np.array(drawn)):
            self.refused.emit(_CROSSING)
            return
        self.set_drawing(False)
        self.edited.emit("Draw Shape", [*self._shapes_beside_new_one(), np.array(drawn)])

    def _shapes_beside_new_one(self) -> list[Array]:
        """The first shape that is drawn replaces the whole tile."""
        return self._shapes if self._tile and self._tile.own_shapes else []

    def _remove(self, shape: int, point: int | None) -> None:
        if point is None or len(self._shapes[shape]) == 3:
            self.edited.emit("Remove Shape", self._shapes[:shape] + self._shapes[shape + 1 :])
        else:
            self._replace(shape, np.delete(self._shapes[shape], point, axis=0), "Remove Point")

    def _replace(self, index: int, shape: Array, label: str) -> None:
        if len(shape) > 2 and polygons.is_simple(shape):
            self.edited.emit(label, [*self._shapes[:index], shape, *self._shapes[index + 1 :]])
        else:
            self.refused.emit(_CROSSING)

    def _part_at(self, position: QPointF) -> tuple[int, int | None, bool] | None:
        """Returns a shape, its point or edge under the mouse if any, and whether that is an edge. Points come first."""
        point = self._content_point(position)
        for is_edge in (False, True):
            for index, shape in enumerate(self._shapes):
                distances = (
                    distance_to_segments(loop(shape), point) if is_edge else np.linalg.norm(shape - point, axis=1)
                )
                if distances.min() * self.zoom <= _PICK_PIXELS:
                    return index, int(distances.argmin()), is_edge
        for index, shape in enumerate(self._shapes):
            if self._polygon(shape).containsPoint(position, Qt.FillRule.OddEvenFill):
                return index, None, False
        return None

    def _content_point(self, position: QPointF) -> Array:
        point = self.to_content(position)
        return np.array([point.x(), point.y()])

    def _snapped(self, event: QMouseEvent) -> Array:
        assert self._tile is not None
        decimals = 2 if event.modifiers() & Qt.KeyboardModifier.ControlModifier else 0
        return np.clip(self._content_point(event.position()).round(decimals), 0, self._tile.size) + 0.0

    def _polygon(self, points: Array) -> QPolygonF:
        return self.to_view.map(QPolygonF([QPointF(x, y) for x, y in points.tolist()]))

    def _paint_handles(self, painter: QPainter, points: Array) -> None:
        painter.setPen(QColor(COLORS["field"]))
        for x, y in points.tolist():
            handle = QRectF(0, 0, _HANDLE_PIXELS, _HANDLE_PIXELS)
            handle.moveCenter(self.to_view.map(QPointF(x, y)))
            painter.fillRect(handle, QColor("white"))
            painter.drawRect(handle)


def _cursor_for(part: tuple[int, int | None, bool] | None) -> Qt.CursorShape:
    if part is None:
        return Qt.CursorShape.ArrowCursor
    if part[1] is None:
        return Qt.CursorShape.SizeAllCursor
    return Qt.CursorShape.CrossCursor if part[2] else Qt.CursorShape.PointingHandCursor
