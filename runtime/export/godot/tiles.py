"""Converts a tile map to a TileMapLayer and its TileSet."""

import numpy as np

from diorama.runtime.export.godot.bodies import convert_body, physics_material
from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.node import GodotNode
from diorama.runtime.export.godot.sprites import set_tint_and_filter
from diorama.runtime.export.godot.transforms import set_matrix
from diorama.runtime.export.godot.values import Literal, Resource, constructed, packed, packed_bytes
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.tiles.cell_shapes import ONE_WAY_THICKNESS
from diorama.runtime.level.data import LevelNode
from diorama.runtime.scene.json_text import Json

_MAX_COORDINATE = 30_000  # a cell's column and row are saved in 16 bits
_FLIP_SHIFT = 12  # Godot's flags for flipping in x, flipping in y and transposing are the level's, this far up
_FLIP_Y, _TRANSPOSE = 2, 4


def convert_tile_map(node: LevelNode, drawn: Array | None, context: Context) -> GodotNode:
    """`drawn` is the matrix from the unscaled body to what it draws."""
    tiles = node["tiles"]
    cells, flips = np.array(tiles["cells"], int, ndmin=2), np.array(tiles["flips"], int, ndmin=2)
    region_size = tiles["regions"][0][2:]
    origin = np.array(tiles["origin"], int)
    shift = origin if np.abs(origin).max() > _MAX_COORDINATE else np.zeros(2, int)
    matrix = np.diag([*np.divide(tiles["tileSize"], region_size), 1, 1])
    matrix[:2, 3] = shift * tiles["tileSize"]
    if drawn is not None:
        matrix = drawn @ matrix
    if region_size[0] != region_size[1] and (flips & _TRANSPOSE).any():
        context.warn(node, "Godot does not stretch a turned tile that is not square to fit its cell.")

    layer = GodotNode("TileMapLayer")
    set_tint_and_filter(layer, tiles)
    layer.set("tile_map_data", _cell_data(cells, flips, origin - shift, tiles["columns"]))
    layer.set("tile_set", context.files.saved(_tile_set(node, context), f"{node['name']}_tile_set"))
    if _tiles_can_collide(node, drawn, cells, flips):
        layer.set("collision_enabled", node["body"]["enabled"] and not node["isTemplate"], True)
        layer.own_matrix = None if np.allclose(matrix, np.eye(4)) else matrix
        return layer
    layer.set("collision_enabled", False, True)
    set_matrix(layer, matrix, 2)
    return convert_body(node, context).add(layer)


def _tiles_can_collide(node: LevelNode, drawn: Array | None, cells: Array, flips: Array) -> bool:
    """Returns whether shapes that move with the drawn tiles are where Diorama's are. If not, a body holds the boxes."""
    if not node["body"]["shapes"]:
        return True
    scale = node["local"]["scale"]
    if drawn is not None and not np.allclose(drawn, np.diag([*scale, 1, 1]), atol=1e-4):
        return False  # an ancestor's scale stretches only what is drawn
    is_one_way = np.array([it == "oneWay" for it in node["tiles"]["collision"]])[cells] & (cells >= 0)
    return all(scale) and not (is_one_way & ((flips & (_FLIP_Y | _TRANSPOSE) > 0) | (scale[1] < 0))).any()


def _cell_data(cells: Array, flips: Array, origin: Array, sheet_columns: int) -> Literal:
    """Returns a version number, then each cell's column, row, source, place in the atlas and flips, in 16 bits."""
    rows, columns = np.nonzero(cells >= 0)
    atlas_rows, atlas_columns = np.divmod(cells[rows, columns], sheet_columns)
    fields = [columns + origin[0], rows + origin[1], rows * 0, atlas_columns, atlas_rows]
    records = np.column_stack([*fields, flips[rows, columns] << _FLIP_SHIFT])
    return packed_bytes(bytes(2) + records.astype("<i2").tobytes())


def _tile_set(node: LevelNode, context: Context) -> Resource:
    tiles = node["tiles"]
    size = tiles["regions"][0][2:]
    atlas: Json = {
        "texture": context.files.image(tiles["file"]),
        "margins": constructed("Vector2i", [tiles["margin"]] * 2),
        "separation": constructed("Vector2i", [tiles["spacing"]] * 2),
        "texture_region_size": constructed("Vector2i", size),
    }
    outlines = {"solid": _outline(size, 1.0), "oneWay": _outline(size, ONE_WAY_THICKNESS)}
    for index, collision in enumerate(tiles["collision"]):
        row, column = divmod(index, tiles["columns"])
        tile = f"{column}:{row}/0"
        atlas[tile] = 0
        if collision in outlines:
            atlas[f"{tile}/physics_layer_0/polygon_0/points"] = outlines[collision]
        if collision == "oneWay":
            atlas[f"{tile}/physics_layer_0/polygon_0/one_way"] = True
    layer, mask = context.layers.bits_of(node["body"])
    properties = {
        "tile_size": constructed("Vector2i", size),
        "physics_layer_0/collision_layer": layer,
        "physics_layer_0/collision_mask": mask,
        "physics_layer_0/physics_material": physics_material(node["body"], context),
        "sources/0": Resource("TileSetAtlasSource", atlas),
    }
    return Resource("TileSet", properties)


def _outline(size: list[int], share_of_height: float) -> Literal:
    right, top = size[0] / 2, -size[1] / 2
    bottom = top + size[1] * share_of_height
    return packed("Vector2", [(-right, top), (right, top), (right, bottom), (-right, bottom)])
