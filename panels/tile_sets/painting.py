"""Draws tiles with QPainter, and the overlays that show what they have."""

from collections.abc import Iterable, Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPolygonF

from diorama.editor.tile_sets.terrains.edits import CENTER
from diorama.panels.theme import COLORS, icon
from diorama.panels.widgets.pictures import blank_pixmap, draw_picture, qt_color
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.terrain_patterns import BITS_OF_MODE, DIRECTIONS, Pattern
from diorama.runtime.nodes.tiles.tile_set import NO_COLLISION, ONE_WAY, SOLID, Tile, TileSet

COLLISION_COLORS = {SOLID: COLORS["go"], ONE_WAY: COLORS["warning"], NO_COLLISION: COLORS["dim"]}
COLLISION_LABELS = {SOLID: "Solid", ONE_WAY: "One-way", NO_COLLISION: "None"}
MARK_ALPHA = 0.45  # of a terrain's colour over a tile

_BADGE_PIXELS = 13
_THIRDS = {-1: (0, 1 / 3), 0: (1 / 3, 2 / 3), 1: (2 / 3, 1)}
_HALVES = {-1: (0, 0.5), 1: (0.5, 1)}


def fitted(size: Sequence[float], area: QRectF) -> QRectF:
    """Returns the largest rectangle of these proportions in the middle of an area."""
    rect = QRectF(QPointF(), QSizeF(size[0], size[1]).scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
    rect.moveCenter(area.center())
    return rect


def paint_tile(painter: QPainter, tile_set: TileSet, number: int, area: QRectF) -> None:
    if picture := tile_set.picture_of(number):
        draw_picture(painter, area, picture)


def tile_icon(tile_set: TileSet, number: int, side: int = 32) -> QIcon:
    pixmap = blank_pixmap(QSize(side, side))
    with QPainter(pixmap) as painter:
        paint_tile(painter, tile_set, number, QRectF(0, 0, side, side))
    return QIcon(pixmap)


def polygon_in(area: QRectF, fractions: Iterable[Sequence[float]] | Array) -> QPolygonF:
    return QPolygonF([QPointF(area.x() + x * area.width(), area.y() + y * area.height()) for x, y in fractions])


def paint_shape(painter: QPainter, polygon: QPolygonF, color: str, fill_alpha: float = 0.3) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(color), 1.5))
    painter.setBrush(qt_color(color, fill_alpha))
    painter.drawPolygon(polygon)
    painter.restore()


def paint_collision(painter: QPainter, tile: Tile, area: QRectF) -> None:
    """A tile that does not collide shows its shapes only if it has a tag, whose area they make."""
    if tile.collision != NO_COLLISION or tile.tags:
        inside, color = fitted(tile.size, area).adjusted(1, 1, -1, -1), COLLISION_COLORS[tile.collision]
        if (
            tile.collision == SOLID and not tile.own_shapes
        ):  # as most are, so the mark is faint and leaves the art clear
            painter.fillRect(inside.adjusted(2, 2, -2, -2), qt_color(color, 0.15))
            painter.setPen(qt_color(color, 0.7))
            painter.drawRect(inside.adjusted(2, 2, -2, -2))
            return
        for shape in tile.shapes:
            paint_shape(painter, polygon_in(inside, np.divide(shape, tile.size)), color, 0.35)


def paint_badges(painter: QPainter, tile: Tile, area: QRectF) -> None:
    badges = {
        "arrow-up-bold": tile.collision == ONE_WAY,
        "tag": tile.tags,
        "format-list-bulleted": tile.custom_properties,
        "play": tile.animation,
        "dice-5": tile.probability != 1,
    }
    side = _BADGE_PIXELS
    across = max(int(area.width() // side), 1)
    for index, name in enumerate(name for name, is_shown in badges.items() if is_shown):
        row, column = divmod(index, across)
        badge = QRectF(area.right() - (column + 1) * side, area.bottom() - (row + 1) * side, side, side).toRect()
        painter.fillRect(badge, QColor(0, 0, 0, 190))
        icon(f"mdi6.{name}").paint(painter, badge)


def bit_polygon(area: QRectF, bit: int, mode: str) -> QPolygonF:
    """Returns the part of a tile that stands for a peering bit, or for CENTER."""
    x, y = (0, 0) if bit == CENTER else DIRECTIONS[bit]
    spans = _HALVES if mode == "corners" else _THIRDS
    (left, right), (top, bottom) = spans[x], spans[y]
    return polygon_in(area, ((left, top), (right, top), (right, bottom), (left, bottom)))


def paintable_bits(mode: str) -> tuple[int, ...]:
    return BITS_OF_MODE[mode] if mode == "corners" else (*BITS_OF_MODE[mode], CENTER)


def paint_marks(
    painter: QPainter, mark: tuple[Pattern, int], mode: str, colors: Sequence[QColor], area: QRectF
) -> None:
    """Draws a tile's pattern and centre, with a colour for each terrain."""
    terrains = (*mark[0], mark[1])
    painter.setPen(Qt.PenStyle.NoPen)
    for bit in paintable_bits(mode):
        if 0 < terrains[bit] <= len(colors):
            painter.setBrush(colors[terrains[bit] - 1])
            painter.drawPolygon(bit_polygon(area, bit, mode))
    painter.setBrush(Qt.BrushStyle.NoBrush)
