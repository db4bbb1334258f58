"""The base class of HUD widgets, and the widgets that only display something: text, bars and panels."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from runtime.nodes.hud.displays import UiBanner
from runtime.nodes.node import Node
from runtime.scene.colors import parse_color

_ALIGNMENTS = {"left": Qt.AlignmentFlag.AlignLeft, "right": Qt.AlignmentFlag.AlignRight}
_SHADOW = ((0, 2), (1, 1), (-1, 1), (1, -1), (-1, -1))
_EDGE = 2
_WIDEST_SHARE = 0.9
_BAR_PIXELS = 20


class Context(NamedTuple):
    view: QWidget
    call: Callable[..., None]  # takes a node, the name of a handler, and its arguments
    is_preview: bool


def color_of(text: str, opacity: float = 1.0) -> QColor:
    red, green, blue, alpha = parse_color(text)
    return QColor.fromRgbF(red, green, blue, alpha * opacity)


def font_of(widget: QWidget, pixels: float, is_bold: bool = True) -> QFont:
    font = QFont(widget.font())
    font.setPixelSize(max(round(pixels), 1))
    font.setBold(is_bold)
    return font


class Face(QWidget):
    """The Qt widget that shows one HUD node."""

    node: Any

    def __init__(self, node: Node, context: Context) -> None:
        super().__init__()
        self.node, self.context = node, context
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.build()

    def build(self) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def refresh(self, focused: Node | None) -> bool:
        """Updates the widget from its node. Returns whether it has anything to show."""
        self.updateGeometry()
        self.update()
        return True


class TextFace(Face):
    """Shows text. It paints the text itself, so that Qt never reads it as rich text."""

    @property
    def text(self) -> str:
        is_sample = isinstance(self.node, UiBanner) and self.context.is_preview
        return self.node.formatted(self.node.name) if is_sample else str(self.node.shown_text)

    def refresh(self, focused: Node | None) -> bool:
        return super().refresh(focused) and bool(self.text)

    def sizeHint(self) -> QSize:
        max_width = int(self.context.view.width() * _WIDEST_SHARE)
        metrics = QFontMetrics(font_of(self, self.node.size))
        return metrics.boundingRect(0, 0, max_width, 0, self._flags, self.text).size() + QSize(2 * _EDGE + 1, 2 * _EDGE)

    def paintEvent(self, event: QPaintEvent) -> None:
        node = self.node
        box = self.rect().adjusted(_EDGE, _EDGE, -_EDGE, -_EDGE)
        is_banner = isinstance(node, UiBanner)
        with QPainter(self) as painter:
            painter.setFont(font_of(self, node.size))
            painter.setOpacity(node.opacity if is_banner else 1.0)
            painter.setPen(QColor(0, 0, 0, 130))
            if is_banner or node.shadow:
                for x, y in _SHADOW:
                    painter.drawText(box.translated(x, y), self._flags, self.text)
            color = node.shown_color if is_banner and node.shown_color else node.color
            painter.setPen(color_of(color))
            painter.drawText(box, self._flags, self.text)

    @property
    def _flags(self) -> int:
        anchor = [it for it in self.node.hud_lineage if not it.is_layer][-1].anchor.lower()
        side = next((it for name, it in _ALIGNMENTS.items() if anchor.endswith(name)), Qt.AlignmentFlag.AlignHCenter)
        return int(side | Qt.AlignmentFlag.AlignVCenter) | int(Qt.TextFlag.TextWordWrap)


class BarFace(Face):
    def sizeHint(self) -> QSize:
        return QSize(round(self.node.width), _BAR_PIXELS)

    def paintEvent(self, event: QPaintEvent) -> None:
        whole = QRectF(self.rect())
        filled = whole.adjusted(3, 3, -3, -3)
        filled.setWidth(filled.width() * self.node.share)
        with QPainter(self) as painter:
            _fill(painter, whole, QColor(10, 13, 20, 190), 7)
            _fill(painter, filled, color_of(self.node.color), 4.5)
            painter.setFont(font_of(self, 11))
            for color, offset in ((QColor(0, 0, 0, 160), 1), (QColor("white"), 0)):
                painter.setPen(color)
                painter.drawText(
                    whole.translated(0, offset), Qt.AlignmentFlag.AlignCenter, self.node.in_words(self.node.label)
                )


class PanelFace(Face):
    def build(self) -> None:
        self.box = QBoxLayout(QBoxLayout.Direction.TopToBottom, self)

    def refresh(self, focused: Node | None) -> bool:
        is_row = self.node.layout == "row"
        self.box.setDirection(QBoxLayout.Direction.LeftToRight if is_row else QBoxLayout.Direction.TopToBottom)
        self.box.setSpacing(round(self.node.gap))
        padding = round(self.node.padding)
        self.box.setContentsMargins(padding, padding, padding, padding)
        return super().refresh(focused)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            _fill(painter, QRectF(self.rect()), color_of(self.node.background), self.node.radius)


def _fill(painter: QPainter, box: QRectF, color: QColor, radius: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color)
    painter.drawRoundedRect(box, radius, radius)
