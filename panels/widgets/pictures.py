"""Gives Qt the pictures of images and tiles, and the colours that go with them."""

from functools import cache
from weakref import WeakKeyDictionary

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QGuiApplication, QImage, QPainter, QPixmap

from diorama.panels.theme import COLORS
from diorama.runtime.assets.model import ImageData
from diorama.runtime.nodes.tiles.tile_set import TilePicture
from diorama.runtime.scene.colors import parse_color

_images: WeakKeyDictionary[ImageData, QImage] = WeakKeyDictionary()


def qimage_of(image: ImageData) -> QImage:
    if image not in _images:
        pixels = image.pixels.tobytes()
        straight = QImage(pixels, *image.size, QImage.Format.Format_RGBA8888)
        _images[image] = straight.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
    return _images[image]


def blank_pixmap(size: QSize) -> QPixmap:
    """Returns a transparent pixmap that is sharp on the densest screen. It is painted in the units of `size`."""
    ratio = max(screen.devicePixelRatio() for screen in QGuiApplication.screens())
    pixmap = QPixmap(size * ratio)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


def small_picture(image: ImageData, side: int) -> QImage:
    """Returns an image as a small square. It is quick for a large one, since it skips most of the pixels."""
    step = max(min(image.size) // (3 * side), 1)
    return qimage_of(ImageData(image.pixels[::step, ::step])).scaled(
        side, side, mode=Qt.TransformationMode.SmoothTransformation
    )


def draw_picture(painter: QPainter, area: QRectF, picture: TilePicture) -> None:
    """Draws a picture as large as fits in the middle of an area."""
    source = QRectF(*picture.region)
    target = QRectF(area.topLeft(), source.size() * min(area.width() / source.width(), area.height() / source.height()))
    target.moveCenter(area.center())
    painter.drawImage(target, qimage_of(picture.image), source)


def qt_color(color: str, alpha: float = 1.0) -> QColor:
    return QColor.fromRgbF(*parse_color(color)[:3], alpha)


@cache
def checker_brush() -> QBrush:
    """Returns the pattern that shows where a picture is transparent."""
    pixmap = QPixmap(16, 16)
    pixmap.fill(QColor(COLORS["panel"]))
    with QPainter(pixmap) as painter:
        for corner in (0, 8):
            painter.fillRect(corner, corner, 8, 8, QColor(COLORS["raised"]))
    return QBrush(pixmap)
