"""The picture of a tile set in the assets panel."""

import math
from pathlib import Path

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from diorama.panels.theme import COLORS, icon
from diorama.panels.tile_sets.painting import fitted, paint_tile
from diorama.panels.widgets.pictures import qimage_of
from diorama.runtime.assets.library import fetch_asset
from diorama.runtime.assets.model import AssetError
from diorama.runtime.nodes.tiles.tile_set_file import read_tile_set

_MAX_SHOWN_TILES = 16
_BADGE_PIXELS = 40


def tile_set_thumbnail(file: Path, size: tuple[int, int]) -> QImage | None:
    """Returns its sheet or its first tiles, with a badge that tells it from the image. A damaged file gives None."""
    try:
        tile_set = read_tile_set(fetch_asset(file))
    except AssetError:
        return None
    image = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(QColor(COLORS["raised"]))
    area = QRectF(image.rect()).adjusted(6, 6, -6, -6)
    with QPainter(image) as painter:
        if sheet := tile_set.sheet:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, max(sheet.image.size) > max(size))
            painter.drawImage(fitted(sheet.image.size, area), qimage_of(sheet.image))
        elif numbers := tile_set.numbers[:_MAX_SHOWN_TILES]:
            across = math.ceil(math.sqrt(len(numbers)))
            width, height = area.width() / across, area.height() / across
            for index, number in enumerate(numbers):
                row, column = divmod(index, across)
                place = QRectF(area.x() + column * width, area.y() + row * height, width - 2, height - 2)
                paint_tile(painter, tile_set, number, place)
        badge = QRect(size[0] - _BADGE_PIXELS, size[1] - _BADGE_PIXELS, _BADGE_PIXELS, _BADGE_PIXELS)
        painter.fillRect(badge, QColor(COLORS["frame"]))
        icon("mdi6.view-grid", "2d").paint(painter, badge)
    return image
