"""A resolved node's `polygon` and `parallax`."""

import math

import numpy as np

from diorama.runtime.assets.polygon_mesh import PolygonMesh
from diorama.runtime.level.data import numbers
from diorama.runtime.level.tables import LevelTables
from diorama.runtime.nodes.visual.content_bounds import content_bounds
from diorama.runtime.nodes.visual.parallax import Parallax2D
from diorama.runtime.nodes.visual.polygon import Polygon2D
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.json_text import Json


def resolve_polygon(polygon: Polygon2D, mesh: PolygonMesh, tables: LevelTables) -> Json:
    texture = None
    if (asset := polygon.file.asset) and asset.value:
        texture = {
            "file": tables.add_file(asset.source),
            "imageSize": list(asset.value.size),
            "scale": list(polygon.texture_scale),
            "offset": list(polygon.texture_offset),
            "rotation": numbers(math.radians(polygon.texture_rotation)),
            "uvs": numbers(mesh.vertex_attributes[:, 4:6]),
        }
    return {
        "points": numbers(mesh.vertices[:, :2]),
        "triangles": mesh.triangles.tolist(),
        "color": list(parse_color(polygon.color)),
        "texture": texture,
        "pixelArt": polygon.pixel_art,
    }


def resolve_parallax(layer: Parallax2D) -> Json:
    bounds = content_bounds(layer)
    low, high = np.zeros((2, 2)) if bounds is None else bounds
    return {
        **{name: list(layer.get(name)) for name in ("scrollScale", "scrollOffset", "repeatSize", "autoscroll")},
        "bounds": numbers([*low, *(high - low)]),
    }
