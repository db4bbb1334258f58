"""Converts a tile map to a TileMapLayer."""

import numpy as np

from diorama.runtime.export.godot.bodies import convert_body, physics_material
from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.node import GodotNode
from diorama.runtime.export.godot.sprites import set_tint_and_filter
from diorama.runtime.export.godot.tile_sets import TileSetConverter
from diorama.runtime.export.godot.transforms import set_matrix
from diorama.runtime.export.godot.values import Literal, packed_bytes
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.tiles.cell_placement import FLIP_Y, SWAP_AXES
from diorama.runtime.level.data import LevelNode
from diorama.runtime.scene.json_text import Json

_MAX_COORDINATE = 30_000  # a cell's column and row are saved in 16 bits


def convert_tile_map(node: LevelNode, drawn: Array | None, context: Context) -> GodotNode:
    """`drawn` is the matrix from the unscaled body to what it draws."""
    tiles = node["tiles"]
    tile_set = context.level["tileSets"][tiles["tileSet"]]
    cells, flips = np.array(tiles["cells"], int, ndmin=2), np.array(tiles["flips"], int, ndmin=2)
    width, height = tile_set["tileSize"] if tile_set["fitToCell"] else map(round, tiles["tileSize"])
    origin = np.array(tiles["origin"], int)
    shift = origin if np.abs(origin).max() > _MAX_COORDINATE else np.zeros(2, int)
    matrix = np.diag([*np.divide(tiles["tileSize"], (width, height)), 1, 1])
    matrix[:2, 3] = shift * tiles["tileSize"]
    if drawn is not None:
        matrix = drawn @ matrix

    converter = TileSetConverter(tile_set, (width, height), context)
    layer = GodotNode("TileMapLayer")
    set_tint_and_filter(layer, tiles)
    layer.set("tile_map_data", _cell_data(cells, flips, origin - shift, converter))
    collision_layer, mask = context.layers.bits_of(node["body"])
    material = physics_material(node["body"], context)
    resource = converter.resource(
        {"collision_layer": collision_layer, "collision_mask": mask, "physics_material": material}
    )
    layer.set("tile_set", context.files.saved(resource, f"{tile_set['name']}_tile_set"))
    sizes = {tuple(tile_set["tiles"][number]["region"][2:]) for number in np.unique(cells[cells >= 0])}
    is_regular = sizes <= {(width, height)} and (width == height or not (flips & SWAP_AXES).any())
    if not is_regular and tile_set["fitToCell"]:
        context.warn(node, "Godot does not stretch a tile that is turned, or is of another size, to fit its cell.")
    elif not is_regular:
        _set_draw_order(layer, node, context)
    for loss in dict.fromkeys(converter.losses):
        context.warn(node, loss)

    if _tiles_can_collide(node, tile_set, drawn, cells, flips):
        is_solid = node["props"]["solid"] and node["body"]["enabled"] and not node["isTemplate"]
        layer.set("collision_enabled", is_solid, True)
        layer.own_matrix = None if np.allclose(matrix, np.eye(4)) else matrix
        return layer
    layer.set("collision_enabled", False, True)
    set_matrix(layer, matrix, 2)
    return convert_body(node, context).add(layer)


def _set_draw_order(layer: GodotNode, node: LevelNode, context: Context) -> None:
    """Without sorting, Godot draws in squares of cells, and tiles would overlap wrongly at their borders."""
    across, down = node["tiles"]["drawOrder"].split("-")
    layer.set("y_sort_enabled", True)
    layer.set("x_draw_order_reversed", across == "left", False)
    if down == "up":
        context.warn(node, "Godot draws the rows of a tile map from the top, whatever its 'drawOrder'.")


def _tiles_can_collide(node: LevelNode, tile_set: Json, drawn: Array | None, cells: Array, flips: Array) -> bool:
    """Returns whether shapes that move with the drawn tiles are where Diorama's are. If not, a body holds them."""
    if not node["body"]["shapes"]:
        return True
    scale = node["local"]["scale"]
    if drawn is not None and not np.allclose(drawn, np.diag([*scale, 1, 1]), atol=1e-4):
        return False  # an ancestor's scale stretches only what is drawn
    one_way = [number for number, tile in enumerate(tile_set["tiles"]) if tile and tile["collision"] == "oneWay"]
    return all(scale) and not (np.isin(cells, one_way) & ((flips & (FLIP_Y | SWAP_AXES) > 0) | (scale[1] < 0))).any()


def _cell_data(cells: Array, flips: Array, origin: Array, converter: TileSetConverter) -> Literal:
    """Returns a version number, then each cell's column and row and its tile's address, in 16 bits."""
    rows, columns = np.nonzero(cells >= 0)
    kinds, indices = np.unique(cells[rows, columns] * 8 + flips[rows, columns], return_inverse=True)
    addresses = np.array([converter.address_of(*divmod(kind, 8)) for kind in kinds.tolist()], int).reshape(-1, 4)
    records = np.column_stack([columns + origin[0], rows + origin[1], addresses[indices]])
    return packed_bytes(bytes(2) + records.astype("<i2").tobytes())
