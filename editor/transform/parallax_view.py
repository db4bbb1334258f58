"""Views that make up for a parallax layer's scrolling, so that a tool works on its children where they are drawn."""

import numpy as np

from diorama.runtime.game.stage import Stage
from diorama.runtime.geometry.free_camera import enclosing_box
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.visual.parallax import layers_of
from diorama.runtime.tree.drawing.parallax import layer_offset

_MIN_SCROLL_SCALE = 0.01  # no pan brings a slower layer into view


def drawn_shift(stage: Stage, node: Node | None, view: View, pixel: Array | None = None) -> Array:
    """Returns how far from its position a node is drawn. Of its repeats, it takes the one nearest to `pixel`.

    By default that is the centre of the view.
    """
    if node is None or not view.is_2d:
        return np.zeros(3)
    offset = layer_offset(node, view)
    shift = offset.shift
    if offset.repeats.any():
        target = view.eye if pixel is None else view.ray(pixel).origin
        centre = enclosing_box(stage.world_bounds([node])).mean(axis=0)
        shift = shift + offset.toward((target - centre)[:2] - shift)
    return np.array([*shift, 0.0])


def centre_that_shows(node: Node, point: Array, view: View) -> Array:
    """Returns where a 2D view must be centred for a point that scrolls with the node to be drawn at its centre."""
    layers = layers_of(node) if view.scrolls_layers else []
    offset = sum((np.array(it.scroll_offset) for it in layers), np.zeros(2))
    scale = 1 - sum((np.subtract(1, it.scroll_scale) for it in layers), np.zeros(2))
    centre = np.divide(point[:2] + offset, scale, out=view.eye[:2].copy(), where=np.abs(scale) >= _MIN_SCROLL_SCALE)
    return np.array([*centre, 0.0])
