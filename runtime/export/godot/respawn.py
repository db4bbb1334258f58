"""Converts a Respawn node, so that a fall does not end a walk through the level."""

from itertools import product

import numpy as np

from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.node import GodotNode
from diorama.runtime.geometry.rotations import Array, in_3d, transform_points
from diorama.runtime.level.data import LevelNode, matrix_of
from diorama.runtime.level.physics import tile_pieces
from diorama.runtime.scene.json_text import Json

_DOWN_PER_METRE = {3: -1, 2: 100}
_METRES_BELOW_THE_LEVEL = 12


def convert_respawn(node: LevelNode, context: Context) -> GodotNode | None:
    parent = context.nodes.get(node["parent"])
    if not parent or "position" not in parent["props"] or context.children[node["path"]]:
        context.warn(node, "A Respawn is left out, unless it has no children and its parent has a position.")
        return None
    script = context.files.script("respawn")
    if node["props"]["below"] == "height":
        return GodotNode("Node", script=script, fallen_y=float(node["props"]["height"]))
    down = _DOWN_PER_METRE[context.dimension]
    context.ground_heights = context.ground_heights or _ground_heights(context)
    heights = [parent["world"]["position"][1], *context.ground_heights]
    lowest = max(heights, key=lambda it: it * down)
    return GodotNode("Node", script=script, fallen_y=lowest + down * _METRES_BELOW_THE_LEVEL)


def _ground_heights(context: Context) -> list[float]:
    """Returns the least and the greatest y of the static bodies, if there are any."""
    static = [
        it for it in context.nodes.values() if it.get("body", {}).get("kind") == "static" and it["body"]["shapes"]
    ]
    heights = [transform_points(matrix_of(it["body"]), _body_points(it, context))[:, 1] for it in static]
    return [float(limit(np.concatenate(heights))) for limit in (np.min, np.max)] if heights else []


def _body_points(node: LevelNode, context: Context) -> Array:
    shapes = node["body"]["shapes"]
    if "tiles" in node:  # it may have a million shapes, so they are converted all at once
        return np.pad(tile_pieces(shapes).corners, ((0, 0), (0, 1)))
    return np.vstack([transform_points(matrix_of(shape), _outer_points(shape, context)) for shape in shapes])


def _outer_points(shape: Json, context: Context) -> Array:
    if "heights" in shape:
        return np.array([[0, np.min(shape["heights"]), 0]])
    if "mesh" in shape or "vertices" in shape:
        points = shape.get("vertices") or context.level["meshes"][shape["mesh"]]["vertices"]
        return np.array([in_3d(it) for it in points])
    size = shape.get("size") or [2 * shape["radius"] + shape.get("height", 0)] * 3
    return np.array(list(product((-0.5, 0.5), repeat=3))) * in_3d(size)
