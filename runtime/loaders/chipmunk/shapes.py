"""Builds pymunk's shapes from those of a level's body."""

import numpy as np
import pymunk

from diorama.runtime.geometry.tiles.pieces import ConvexPieces
from diorama.runtime.geometry.tiles.surface import TileSurface, groups_of
from diorama.runtime.level.data import LevelNode
from diorama.runtime.level.physics import tile_pieces
from diorama.runtime.loaders.bodies import LevelBody
from diorama.runtime.nodes.tiles.cells import CHUNK_SIZE
from diorama.runtime.physics.chipmunk.outlines import chain_shapes, polygon_shapes
from diorama.runtime.physics.chipmunk.tiles import make_tile_shape
from diorama.runtime.scene.json_text import Json

_MIN_CELL_SIZE = 0.01


def make_shapes(body: LevelBody, made: pymunk.Body) -> list[pymunk.Shape]:
    """It adds what the collision handler reads: two attributes on a tile map's body, or `one_way` on each shape."""
    if "tiles" in body.node:
        pieces = tile_pieces(body.data["shapes"])
        made.tile_surface = _tile_surface(body.node, pieces)
        made.ghost_contacts = set()
        return [make_tile_shape(made, corners, is_one_way) for corners, is_one_way in pieces]
    shapes = []
    for data in body.data["shapes"]:
        for shape in _pieces(data, made):
            shape.one_way = data["oneWay"]
            shapes.append(shape)
    return shapes


def _pieces(data: Json, body: pymunk.Body) -> list[pymunk.Shape]:
    at = pymunk.Transform.translation(*data["position"]).rotated(data["rotation"])
    if data["type"] == "polygon":
        return polygon_shapes(body, data["vertices"], data["pieces"], at)
    if data["type"] == "chain":
        return chain_shapes(body, data["vertices"], at)
    if data["type"] == "rect":
        x, y = data["size"][0] / 2, data["size"][1] / 2
        return [pymunk.Poly(body, [(-x, -y), (x, -y), (x, y), (-x, y)], at)]
    if height := data.get("height"):
        return [pymunk.Segment(body, at @ (0, -height / 2), at @ (0, height / 2), data["radius"])]
    return [pymunk.Circle(body, data["radius"], tuple(data["position"]))]


def _tile_surface(node: LevelNode, pieces: ConvexPieces) -> TileSurface:
    """Returns what tells a tile map's outer faces from the seams inside it."""
    cell = np.maximum(np.abs(node["local"]["scale"]) * node["tiles"]["tileSize"], _MIN_CELL_SIZE)
    return TileSurface(groups_of(pieces, cell * CHUNK_SIZE), tuple(cell.tolist()))
