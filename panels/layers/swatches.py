"""The coloured squares that stand for collision layers."""

from PySide6.QtGui import QIcon

from diorama.panels.theme import swatch_icon
from diorama.runtime.render.layer_colors import layer_colors
from diorama.runtime.tree.scene_layers import SceneLayers


def layer_swatches(layers: SceneLayers) -> dict[str, QIcon]:
    return {name: swatch_icon(color, filled=True) for name, color in layer_colors(layers.names).items()}
