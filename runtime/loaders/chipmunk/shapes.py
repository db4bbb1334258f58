"""Builds pymunk's shapes from those of a level's body."""

import numpy as np
import pymunk

from diorama.runtime.geometry.tile_boxes import TileBoxes, TileCollision
from diorama.runtime.level.data import LevelNode
from diorama.runtime.loaders.bodies import LevelBody
from diorama.runtime.physics.chipmunk.outlines import chain_shapes, polygon_shapes
from diorama.runtime.physics.chipmunk.tiles import boxes_of, make_tile_shapes
from diorama.runtime.scene.json_text import Json

_MIN_CELL_SIZE = 0.01


def make_shapes(body: LevelBody, made: pymunk.Body) -> list[pymunk.Shape]:
    """It adds what the collision handler reads: two attributes on a tile map's body, or `one_way` on each shape."""
    if "tiles" in body.node:
        tiles = made.tile_boxes = _tile_boxes(body.node)
        made.ghost_contacts = set()
        return make_tile_shapes(made, tiles, boxes_of(tiles))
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


def _tile_boxes(node: LevelNode) -> TileBoxes:
    """Returns the grid that a tile map's rectangles cover, which tells its outer faces from the seams inside it."""
    rects = node["body"]["shapes"]
    cell = np.maximum(np.abs(node["local"]["scale"]) * node["tiles"]["tileSize"], _MIN_CELL_SIZE)
    centres, sizes = (np.array([rect[key] for rect in rects]) / cell for key in ("position", "size"))
    starts = np.round(centres - sizes / 2).astype(int)
    ends = starts + np.maximum(np.round(sizes).astype(int), 1)  # a one-way rectangle is thinner than its cells
    corner = starts.min(axis=0)
    grid = np.zeros((ends.max(axis=0) - corner)[::-1], np.int8)
    for rect, (left, top), (right, bottom) in zip(rects, starts - corner, ends - corner, strict=True):
        grid[top:bottom, left:right] = TileCollision.ONE_WAY if rect["oneWay"] else TileCollision.SOLID
    return TileBoxes(grid, tuple(corner.tolist()), tuple(cell.tolist()))
