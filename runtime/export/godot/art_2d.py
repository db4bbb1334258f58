"""Converts 2D polygons and parallax layers."""

import math

import numpy as np

from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.node import GodotNode
from diorama.runtime.export.godot.sprites import set_filter
from diorama.runtime.export.godot.values import WHITE, color, packed, vector
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import GAME_SIZE
from diorama.runtime.level.data import LevelNode

_REPEAT_ENABLED = 2
_ZERO, _ONE = vector((0, 0)), vector((1, 1))


def convert_polygon(node: LevelNode, context: Context) -> GodotNode:
    polygon = node["polygon"]
    converted = GodotNode("Polygon2D")
    converted.set("color", color(polygon["color"]), WHITE)
    converted.set("polygon", packed("Vector2", polygon["points"]))
    if texture := polygon["texture"]:
        set_filter(converted, polygon)
        converted.set("texture_repeat", _REPEAT_ENABLED, 0)
        converted.set("texture", context.files.image(texture["file"]))
        # Godot's three values carry a point into the image, and Diorama's carry the image onto the polygon.
        cos, sin = math.cos(texture["rotation"]), math.sin(texture["rotation"])
        x, y = texture["offset"]
        converted.set("texture_offset", vector((-x * cos - y * sin, x * sin - y * cos)), _ZERO)
        converted.set("texture_scale", vector([1 / factor for factor in texture["scale"]]), _ONE)
        converted.set("texture_rotation", -texture["rotation"], 0.0)
    return converted


def convert_parallax(node: LevelNode, own_drawing: Array | None, context: Context) -> GodotNode:
    """Godot sets a layer's position itself, and scrolls it by the top left of the window instead of its centre.

    `own_drawing` is the scale that has moved down to the layer's children, as it does above a tile map.
    """
    scale = np.ones(2) if own_drawing is None else np.linalg.norm(own_drawing[:2, :2], axis=0)
    layer = node["parallax"]
    to_centre = np.subtract(1, layer["scrollScale"]) * GAME_SIZE / 2
    offset = np.add(node["local"]["position"], layer["scrollOffset"]) + to_centre
    corners = np.reshape(layer["bounds"], (2, 2)).cumsum(axis=0)
    converted = GodotNode("Parallax2D", script=context.files.script("parallax"))
    converted.set("scroll_scale", vector(layer["scrollScale"]), _ONE)
    converted.set("scroll_offset", vector(offset.tolist()), _ZERO)
    converted.set("repeat_size", vector((scale * layer["repeatSize"]).tolist()), _ZERO)
    converted.set("autoscroll", vector(layer["autoscroll"]), _ZERO)
    converted.set("window_size", vector(GAME_SIZE))
    converted.set("content_reach", vector((scale * np.abs(corners).max(axis=0)).tolist()), _ZERO)
    _warn_of_differences(node, context)
    return converted


def _warn_of_differences(node: LevelNode, context: Context) -> None:
    parent = context.nodes.get(node["parent"])
    is_parent_plain = not parent or np.allclose(np.array(parent["world"]["matrix"])[:, :2], np.eye(2))
    is_mirrored_or_turned = node["local"]["rotation"] or min(node["local"]["scale"]) < 0
    if not is_parent_plain or (is_mirrored_or_turned and any(node["parallax"]["repeatSize"])):
        context.warn(node, "A parallax layer that is turned, mirrored or under a scaled node differs in Godot.")
    for inner in context.descendants(node):
        if "body" in inner and inner["body"]["shapes"] and inner["props"]["enabled"]:
            context.warn(inner, "In Godot, a collider under a parallax layer scrolls with it.")
