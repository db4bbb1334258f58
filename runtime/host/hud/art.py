"""Turns the images and fonts of HUD nodes into Qt's, and paints backgrounds."""

import itertools
from weakref import WeakKeyDictionary

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontDatabase, QImage, QPainter

from diorama.runtime.assets.fonts import FontData
from diorama.runtime.assets.model import ImageData

_images: WeakKeyDictionary[ImageData, QImage] = WeakKeyDictionary()
_faces: dict[bytes, tuple[str, str]] = {}  # the family and style of each file that Qt has been given


def to_qimage(image: ImageData) -> QImage:
    if image not in _images:
        straight = QImage(image.pixels.tobytes(), *image.size, QImage.Format.Format_RGBA8888)
        _images[image] = straight.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
    return _images[image]


def with_face(font: QFont, file: FontData) -> QFont:
    """Returns a font of the same size, in a file's own family and style."""
    if file.data not in _faces:
        families = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFontFromData(file.data))
        _faces[file.data] = (families[0] if families else font.family(), file.at_size(16).getname()[1] or "")
    family, style = _faces[file.data]
    result = QFont(font)
    result.setFamilies([family])
    result.setWeight(QFont.Weight.Normal)
    result.setStyleName(style)
    return result


def draw_image(painter: QPainter, box: QRect, image: ImageData, is_pixel_art: bool = False) -> None:
    """Scales the image first, since a painter's own filter skips pixels when it shrinks one by more than half."""
    size: QSize = box.size() * painter.device().devicePixelRatioF()
    mode = Qt.TransformationMode.FastTransformation if is_pixel_art else Qt.TransformationMode.SmoothTransformation
    painter.drawImage(box, to_qimage(image).scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, mode))


def draw_nine_patch(painter: QPainter, box: QRect, image: ImageData, border: float) -> None:
    """Stretches an image over a box, apart from its corners, which are `border` pixels a side."""
    corner = min(round(border), *(side // 2 for side in (*image.size, box.width(), box.height())))

    def patches(width: int, height: int) -> list[QRect]:
        columns, rows = (list(itertools.pairwise((0, corner, it - corner, it))) for it in (width, height))
        return [QRect(left, top, right - left, bottom - top) for left, right in columns for top, bottom in rows]

    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    for target, source in zip(patches(box.width(), box.height()), patches(*image.size), strict=True):
        if not target.isEmpty() and not source.isEmpty():
            painter.drawImage(target.translated(box.topLeft()), to_qimage(image), source)
