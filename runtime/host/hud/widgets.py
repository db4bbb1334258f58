"""The base class of HUD widgets, and the widgets that only display something: text, images, bars and panels."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from diorama.runtime.assets.model import ImageData
from diorama.runtime.host.hud.art import draw_image, draw_nine_patch, with_face
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.hud.displays import UiBanner, UiText
from diorama.runtime.scene.colors import parse_color

_ALIGNMENTS = {"left": Qt.AlignmentFlag.AlignLeft, "right": Qt.AlignmentFlag.AlignRight}
_SHADOW_OFFSETS = ((0, 2), (1, 1), (-1, 1), (1, -1), (-1, -1))
_TEXT_PADDING = 2
_MAX_WIDTH_FRACTION = 0.9
_BAR_HEIGHT = 20
_ICON_GAP = 6


class HudContext(NamedTuple):
    view: QWidget
    call_handler: Callable[..., None]  # takes a node, the name of a handler, and its arguments
    is_preview: bool


def to_qcolor(text: str, opacity: float = 1.0) -> QColor:
    red, green, blue, alpha = parse_color(text)
    return QColor.fromRgbF(red, green, blue, alpha * opacity)


class HudWidget(QWidget):
    """The Qt widget that shows one HUD node."""

    node: Any

    def __init__(self, node: Node, context: HudContext) -> None:
        super().__init__()
        self.node, self.context = node, context
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.build()

    def build(self) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def sized_font(self, pixels: float) -> QFont:
        """Returns the node's font, or else the default one in bold."""
        font = QFont(self.font())
        font.setPixelSize(max(round(pixels), 1))
        font.setBold(True)
        return self.in_own_face(font)

    def in_own_face(self, font: QFont) -> QFont:
        file = self.node.shown_font
        return with_face(font, file.value) if file else font

    def refresh(self, focused: Node | None) -> bool:
        """Updates the widget from its node. Returns whether it has anything to show."""
        self.updateGeometry()
        self.update()
        return True


class HudTextWidget(HudWidget):
    """Shows text. It paints the text itself, so that Qt never reads it as rich text."""

    @property
    def text(self) -> str:
        is_sample = isinstance(self.node, UiBanner) and self.context.is_preview
        return self.node.formatted(self.node.name) if is_sample else str(self.node.shown_text)

    def refresh(self, focused: Node | None) -> bool:
        return super().refresh(focused) and bool(self.text or self._icon_size.width())

    def sizeHint(self) -> QSize:
        max_width = int(self.context.view.width() * _MAX_WIDTH_FRACTION) - self._text_indent
        metrics = QFontMetrics(self.sized_font(self.node.size))
        text = metrics.boundingRect(0, 0, max_width, 0, self._text_flags, self.text).size()
        content = QSize(text.width() + self._text_indent, max(text.height(), self._icon_size.height()))
        return content + QSize(2 * _TEXT_PADDING + 1, 2 * _TEXT_PADDING)

    def paintEvent(self, event: QPaintEvent) -> None:
        node = self.node
        box = self.rect().adjusted(_TEXT_PADDING + self._text_indent, _TEXT_PADDING, -_TEXT_PADDING, -_TEXT_PADDING)
        is_banner = isinstance(node, UiBanner)
        with QPainter(self) as painter:
            if self._text_indent:
                icon = self._icon_size
                text = QFontMetrics(self.sized_font(node.size)).boundingRect(box, self._text_flags, self.text)
                corner = QPoint(text.left() - self._text_indent, (self.height() - icon.height()) // 2)
                draw_image(painter, QRect(corner, icon), node.image_file.value)
            painter.setFont(self.sized_font(node.size))
            painter.setOpacity(node.opacity if is_banner else 1.0)
            painter.setPen(QColor(0, 0, 0, 130))
            if is_banner or node.shadow:
                for x, y in _SHADOW_OFFSETS:
                    painter.drawText(box.translated(x, y), self._text_flags, self.text)
            color = node.shown_color if is_banner and node.shown_color else node.color
            painter.setPen(to_qcolor(color))
            painter.drawText(box, self._text_flags, self.text)

    @property
    def _icon_size(self) -> QSize:
        return QSize(*self.node.shown_image_size) if isinstance(self.node, UiText) else QSize(0, 0)

    @property
    def _text_indent(self) -> int:
        return self._icon_size.width() + _ICON_GAP if self._icon_size.width() else 0

    @property
    def _text_flags(self) -> int:
        anchor = [it for it in self.node.hud_chain if not it.is_layer][-1].anchor.lower()
        side = next((it for name, it in _ALIGNMENTS.items() if anchor.endswith(name)), Qt.AlignmentFlag.AlignHCenter)
        return int(side | Qt.AlignmentFlag.AlignVCenter) | int(Qt.TextFlag.TextWordWrap)


class HudImageWidget(HudWidget):
    """Shows an image. Without one, it shows a grey box in the editor, and nothing in a game."""

    _last_tinted: tuple[ImageData, tuple[float, ...], ImageData] | None = None

    def refresh(self, focused: Node | None) -> bool:
        return super().refresh(focused) and (self.context.is_preview or self.node.image_file.value is not None)

    def sizeHint(self) -> QSize:
        return QSize(*self.node.shown_image_size)

    def paintEvent(self, event: QPaintEvent) -> None:
        node = self.node
        box = QRect(QPoint(), self.sizeHint().boundedTo(self.size()))
        box.moveCenter(self.rect().center())
        with QPainter(self) as painter:
            if image := node.image_file.value:
                *color, opacity = parse_color(node.tint)
                painter.setOpacity(opacity)
                draw_image(painter, box, self._tinted(image, tuple(color)), node.pixel_art)
            else:
                _fill_rounded_rect(painter, QRectF(box), QColor(173, 184, 209, 150), 8)

    def _tinted(self, image: ImageData, color: tuple[float, ...]) -> ImageData:
        if color == (1, 1, 1):
            return image
        if not self._last_tinted or self._last_tinted[:2] != (image, color):
            pixels = (image.pixels * np.array([*color, 1], np.float32)).astype(np.uint8)
            self._last_tinted = (image, color, ImageData(pixels))
        return self._last_tinted[2]


class HudBarWidget(HudWidget):
    def sizeHint(self) -> QSize:
        return QSize(round(self.node.width), _BAR_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        whole = QRectF(self.rect())
        filled = whole.adjusted(3, 3, -3, -3)
        filled.setWidth(filled.width() * self.node.fill_fraction)
        with QPainter(self) as painter:
            _fill_rounded_rect(painter, whole, QColor(10, 13, 20, 190), 7)
            _fill_rounded_rect(painter, filled, to_qcolor(self.node.color), 4.5)
            painter.setFont(self.sized_font(11))
            for color, offset in ((QColor(0, 0, 0, 160), 1), (QColor("white"), 0)):
                painter.setPen(color)
                painter.drawText(
                    whole.translated(0, offset), Qt.AlignmentFlag.AlignCenter, self.node.translate(self.node.label)
                )


class HudPanelWidget(HudWidget):
    def build(self) -> None:
        self.box_layout = QBoxLayout(QBoxLayout.Direction.TopToBottom, self)

    def refresh(self, focused: Node | None) -> bool:
        is_row = self.node.layout == "row"
        self.box_layout.setDirection(QBoxLayout.Direction.LeftToRight if is_row else QBoxLayout.Direction.TopToBottom)
        self.box_layout.setSpacing(round(self.node.gap))
        padding = round(self.node.padding)
        self.box_layout.setContentsMargins(padding, padding, padding, padding)
        return super().refresh(focused)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if image := self.node.image_file.value:
                draw_nine_patch(painter, self.rect(), image, self.node.image_border)
            else:
                _fill_rounded_rect(painter, QRectF(self.rect()), to_qcolor(self.node.background), self.node.radius)


def _fill_rounded_rect(painter: QPainter, box: QRectF, color: QColor, radius: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(color)
    painter.drawRoundedRect(box, radius, radius)
