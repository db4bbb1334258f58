"""Draws a file in the Assets panel: its picture, a label for its kind, its number of uses, and its name."""

import re

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from diorama.panels.assets.kinds import split_name
from diorama.panels.assets.model import AssetModel
from diorama.panels.theme import COLORS

_WIDTH = 82
_PICTURE_SIZE = QSize(72, 64)
_ICON_SIDE = 46
_PADDING = 3
_NAME_LINES = 2
_WORD_START = re.compile(r"(?<=[-_. ])|(?<=[a-z])(?=[A-Z])")

_Index = QModelIndex | QPersistentModelIndex
_Align = Qt.AlignmentFlag


class TileDelegate(QStyledItemDelegate):
    def __init__(self, files: AssetModel, parent: QObject) -> None:
        super().__init__(parent)
        self._files = files
        self.drop_target = QModelIndex()

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        lines = _NAME_LINES + bool(self._files.words)  # a search shows each file's folder too
        return QSize(_WIDTH, _PICTURE_SIZE.height() + lines * option.fontMetrics.height() + 3 * _PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        is_file, _, path = self._files.entries[index.row()]
        stem, suffix = split_name(path) if is_file else (path.name, "")
        rect, metrics = option.rect, option.fontMetrics
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        is_target = index == self.drop_target
        if is_target or option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(QColor(COLORS["accent" if is_target else "selected"]))
            painter.setBrush(QColor(COLORS["selected"]))
            painter.drawRoundedRect(rect.adjusted(1, 1, -1, -1), 4, 4)
        picture = QRect(rect.topLeft(), _PICTURE_SIZE).translated((_WIDTH - _PICTURE_SIZE.width()) // 2, _PADDING + 1)
        _draw_picture(painter, picture, index, is_file)
        if suffix:
            kind = suffix.split(".")[1].upper()
            _draw_label(painter, option.font, picture, kind, _Align.AlignBottom | _Align.AlignLeft, "text")
        if uses := self._files.uses_of(path):
            _draw_label(painter, option.font, picture, f"×{uses}", _Align.AlignTop | _Align.AlignRight, "accent")
        line = QRect(rect.left() + 2, picture.bottom() + _PADDING, _WIDTH - 4, metrics.height())
        lines = [(text, "text") for text in name_lines(stem, metrics, line.width())]
        if path.parent != self._files.folder:
            folder = path.parent.relative_to(self._files.folder).as_posix()
            lines.append((metrics.elidedText(f"{folder}/", Qt.TextElideMode.ElideLeft, line.width()), "dim"))
        painter.setFont(option.font)
        for text, color in lines:
            painter.setPen(QColor(COLORS[color]))
            painter.drawText(line, _Align.AlignCenter | Qt.TextFlag.TextSingleLine, text)
            line.translate(0, metrics.height())
        painter.restore()


def name_lines(name: str, metrics: QFontMetrics, width: int) -> list[str]:
    """Breaks a name in two, between words if it then fits. Its end is always kept, since that tells variants apart."""

    def fits(text: str) -> bool:
        return metrics.horizontalAdvance(text) <= width

    if fits(name):
        return [name]
    longest = next((length for length in range(1, len(name)) if not fits(name[: length + 1])), len(name))
    word_starts = [it.start() for it in _WORD_START.finditer(name) if it.start() <= longest]
    cut = word_starts[-1] if word_starts and fits(name[word_starts[-1] :]) else longest
    return [name[:cut], metrics.elidedText(name[cut:], Qt.TextElideMode.ElideLeft, width)]


def _draw_picture(painter: QPainter, rect: QRect, index: _Index, is_file: bool) -> None:
    icon = index.data(Qt.ItemDataRole.DecorationRole)
    if is_file:
        painter.fillRect(rect, QColor(COLORS["raised"]))
    is_thumbnail = bool(icon.availableSizes())  # an icon from the font has no size of its own
    place = QRect(0, 0, _ICON_SIDE, _ICON_SIDE) if is_file and not is_thumbnail else QRect(rect)
    place.moveCenter(rect.center())
    icon.paint(painter, place)


def _draw_label(painter: QPainter, font: QFont, picture: QRect, text: str, corner: _Align, color: str) -> None:
    font = QFont(font)
    font.setPixelSize(9)
    metrics = QFontMetrics(font)
    text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, picture.width() - 8)
    size = QSize(metrics.horizontalAdvance(text) + 6, metrics.height() + 1)
    rect = QStyle.alignedRect(Qt.LayoutDirection.LeftToRight, corner, size, picture.adjusted(1, 1, -1, -1))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(20, 23, 29, 205))
    painter.drawRoundedRect(rect, 3, 3)
    painter.setFont(font)
    painter.setPen(QColor(COLORS[color]))
    painter.drawText(rect, _Align.AlignCenter, text)
