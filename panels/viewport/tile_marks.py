"""Marks a tile in the palette with how it collides, and whether it has tags or an animation."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF

from diorama.panels.theme import COLORS, icon
from diorama.runtime.nodes.tiles.tile_set import NO_COLLISION, ONE_WAY, SOLID, Tile, TileSet

_COLLISIONS = {  # the icon, its colour, and the words
    SOLID: ("square", "go", "solid"),
    ONE_WAY: ("arrow-up-bold", "go", "one-way"),
    NO_COLLISION: ("cancel", "error", "no collision"),
}
_BADGE_PIXELS = 13
_DOT_PIXELS = 4  # in place of a badge, on a tile that is too small for one


def paint_marks(painter: QPainter, area: QRectF, tile: Tile, tiles: TileSet) -> None:
    """Collision is marked where it differs from that of the tile set. `area` is in the widget's pixels."""
    if tile.own_shapes and tile.collision != NO_COLLISION:
        _paint_shapes(painter, area, tile)
    if tile.collision != tiles.collision:
        _paint_badge(painter, area, (1, 1), *_COLLISIONS[tile.collision][:2])
    if tile.tags:
        _paint_badge(painter, area, (0, 0), "tag", "warning")
    if tile.animation:
        _paint_badge(painter, area, (1, 0), "play", "accent")


def describe_tile(tile: Tile) -> str:
    parts = [f"Tile {tile.number}", _COLLISIONS[tile.collision][2]]
    if tile.tags:
        parts.append("tags: " + ", ".join(tile.tags))
    if tile.animation:
        parts.append("animated")
    if tile.probability != 1:
        parts.append(f"probability {tile.probability:g}")
    return "  ·  ".join(parts)


def _paint_shapes(painter: QPainter, area: QRectF, tile: Tile) -> None:
    width, height = tile.size
    scale = min(area.width() / width, area.height() / height)
    corner = area.center() - QPointF(width, height) * scale / 2
    painter.setPen(QColor(COLORS["go"]))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for shape in tile.own_shapes:
        painter.drawPolygon(QPolygonF([corner + QPointF(x, y) * scale for x, y in shape]))


def _paint_badge(painter: QPainter, area: QRectF, corner: tuple[int, int], name: str, color: str) -> None:
    has_room = min(area.width(), area.height()) >= 2 * _BADGE_PIXELS
    side = _BADGE_PIXELS if has_room else _DOT_PIXELS + 2
    x, y = area.x() + corner[0] * (area.width() - side), area.y() + corner[1] * (area.height() - side)
    badge = QRectF(x, y, side, side).toRect()
    painter.fillRect(badge, QColor(0, 0, 0, 190))
    if has_room:
        icon(f"mdi6.{name}", color).paint(painter, badge)
    else:
        painter.fillRect(badge.adjusted(1, 1, -1, -1), QColor(COLORS[color]))
