"""Gives Qt the pictures of tiles."""

from weakref import WeakKeyDictionary

from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from diorama.runtime.assets.model import ImageData
from diorama.runtime.nodes.tiles.tile_set import TilePicture

_images: WeakKeyDictionary[ImageData, QImage] = WeakKeyDictionary()


def qimage_of(image: ImageData) -> QImage:
    if image not in _images:
        pixels = image.pixels.tobytes()
        straight = QImage(pixels, *image.size, QImage.Format.Format_RGBA8888)
        _images[image] = straight.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
    return _images[image]


def draw_picture(painter: QPainter, area: QRectF, picture: TilePicture) -> None:
    """Draws a picture as large as fits in the middle of an area."""
    source = QRectF(*picture.region)
    target = QRectF(area.topLeft(), source.size() * min(area.width() / source.width(), area.height() / source.height()))
    target.moveCenter(area.center())
    painter.drawImage(target, qimage_of(picture.image), source)
