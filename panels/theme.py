"""The editor's colours and icons."""

import html
import string
from functools import cache

import numpy as np
from PySide6.QtGui import QColor, QIcon, QImage, QPalette, QPixmap
from PySide6.QtWidgets import QApplication

from diorama import resources
from diorama.panels.font_icons import font_icon
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.placeholder import PlaceholderNode
from diorama.runtime.render.grid import AXIS_COLORS

COLORS = {
    "frame": "#1a1d23",
    "panel": "#252932",
    "raised": "#323743",
    "field": "#1a1d23",
    "line": "#434a59",
    "selected": "#36507a",
    "accent": "#6cb2ff",
    "playing": "#1f4a36",
    "text": "#dfe3ea",
    "dim": "#929baa",
    "off": "#66708a",
    "go": "#6fdc8c",
    "error": "#ff7373",
    "warning": "#f2c45a",
    "3d": "#fc8f8f",
    "2d": "#8da5f3",
}
SEVERITY_ICONS = {"error": "mdi6.close-circle", "warning": "mdi6.alert"}

_Role = QPalette.ColorRole
_PALETTE = {
    "panel": (_Role.Window,),
    "field": (_Role.Base, _Role.ToolTipBase),
    "raised": (_Role.Button, _Role.AlternateBase),
    "text": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText, _Role.HighlightedText),
    "dim": (_Role.PlaceholderText,),
    "selected": (_Role.Highlight,),
    "accent": (_Role.Link, _Role.Accent),
}


def apply_theme(application: QApplication) -> None:
    application.setStyle("Fusion")
    palette = QPalette(QColor(COLORS["raised"]), QColor(COLORS["panel"]))
    for name, roles in _PALETTE.items():
        for role in roles:
            palette.setColor(role, QColor(COLORS[name]))
    for role in _PALETTE["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(COLORS["dim"]))
    application.setPalette(palette)
    application.setStyleSheet(string.Template(resources.text("theme.qss")).safe_substitute(COLORS))
    application.setWindowIcon(icon("mdi6.cube-scan", "accent"))


@cache
def icon(name: str, color: str = "text") -> QIcon:
    return font_icon(name, QColor(COLORS[color]), QColor(COLORS["off"]))


@cache
def swatch_icon(color: tuple[float, float, float], filled: bool) -> QIcon:
    """Returns a square of colour. It is cached, since it is painted with every frame of the viewport."""
    name = "mdi6.square" if filled else "mdi6.square-outline"
    return QIcon(font_icon(name, QColor.fromRgbF(*color), scale=1.3).pixmap(22, 22))


@cache
def blank_icon() -> QIcon:
    pixmap = QPixmap(16, 16)
    pixmap.fill(QColor(0, 0, 0, 0))
    return QIcon(pixmap)


def node_icon(node: Node | type[Node]) -> QIcon:
    """Returns a node's icon, coloured by its dimension as in Godot."""
    if isinstance(node, PlaceholderNode):
        return icon(node.icon, "dim")
    return icon(node.icon, f"{node.dimension}d" if node.dimension else "text")


def icon_alpha_mask(name: str, side: int) -> Array:
    image = icon(name).pixmap(side, side).toImage().scaled(side, side).convertToFormat(QImage.Format.Format_Alpha8)
    return np.frombuffer(image.constBits(), np.uint8).reshape(side, -1)[:, :side].copy()


def axis_color(axis: int) -> QColor:
    return QColor.fromRgbF(*AXIS_COLORS[axis])


def plain_tooltip(text: str) -> str:
    """Returns a tooltip that shows `text` literally. Qt would otherwise guess whether it is HTML."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def plain_menu_text(text: str) -> str:
    return text.replace("&", "&&").replace("\t", " ")
