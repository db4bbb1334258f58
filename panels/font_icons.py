"""Draws Material Design icons from qtawesome's font.

Importing qtawesome itself would take a tenth of the editor's launch, since it loads every Qt class and twelve fonts.
"""

import importlib.util
import json
from functools import cache
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap

_PREFIX = "mdi6."
_GLYPH_SHARE = 0.875  # of the icon's height


def font_icon(name: str, color: QColor, disabled_color: QColor | None = None, scale: float = 1.0) -> QIcon:
    """Returns the icon of a name such as mdi6.cube. Raises ValueError if Material Design has no such icon."""
    if not name.startswith(_PREFIX):  # a script's node type may name any of qtawesome's fonts
        import qtawesome

        return qtawesome.icon(name, color=color, color_disabled=disabled_color, scale_factor=scale)
    code = _code_points().get(name.removeprefix(_PREFIX))
    if not code:
        raise ValueError(f"There is no Material Design icon named '{name.removeprefix(_PREFIX)}'.")
    return QIcon(_GlyphEngine(chr(int(code, 16)), color, disabled_color or color, scale))


class _GlyphEngine(QIconEngine):
    def __init__(self, glyph: str, color: QColor, disabled_color: QColor, scale: float) -> None:
        super().__init__()
        self._glyph = glyph
        self._color = color
        self._disabled_color = disabled_color
        self._scale = scale

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        font = QFont(_font_family())
        font.setPixelSize(round(_GLYPH_SHARE * rect.height() * self._scale))
        painter.save()
        painter.setFont(font)
        painter.setPen(self._disabled_color if mode == QIcon.Mode.Disabled else self._color)
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, self._glyph)
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        if size.isEmpty():  # a widget with no room asks for this
            return QPixmap()
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, QRect(QPoint(), size), mode, state)
        return pixmap


def _font_file(suffix: str) -> Path:
    """The files' names hold the font's version."""
    package = importlib.util.find_spec("qtawesome")
    assert package
    assert package.origin
    return next(Path(package.origin).with_name("fonts").glob(f"materialdesignicons6-*{suffix}"))


@cache
def _font_family() -> str:
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(_font_file(".ttf"))))[0]


@cache
def _code_points() -> dict[str, str]:
    return dict(json.loads(_font_file(".json").read_bytes()))
