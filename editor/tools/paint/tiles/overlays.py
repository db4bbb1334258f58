"""What the tile tools draw over the viewport: see-through tiles, and the outlines of cells."""

import numpy as np

from diorama.editor.tools.tool import OverlayItem, OverlayPictures
from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.tiles.cells import CHUNK_SIZE, TILE_BITS, Cell, TileCells
from diorama.runtime.nodes.tiles.tile_map import TileMap2D

UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])

_PREVIEW_OPACITY = 0.7


def pixels_of(node: TileMap2D, view: View, points: Array) -> Array:
    """Returns the pixels of points that are given in columns and rows."""
    local = np.insert(points * np.array(node.cell_size), 2, 0, axis=-1)
    return view.project(transform_points(node.world_matrix, local))


def block_corners(node: TileMap2D, corner: Cell | Array, size: Cell | Array) -> Array:
    """Returns the four corners, in the world, of a block of cells."""
    local = (corner + UNIT_SQUARE * size) * node.cell_size
    return transform_points(node.world_matrix, np.insert(local, 2, 0, axis=1))


def tile_preview(node: TileMap2D, view: View, painted: TileCells) -> list[OverlayItem]:
    """Returns see-through pictures of the tiles in which `painted` differs from the map."""
    positions = _changed_cells(node.layout, painted)
    values, tiles = painted.at(positions), node.tiles
    pictures = []
    for value in np.unique(values[values != 0]).tolist():
        number = (value & TILE_BITS) - 1
        if picture := tiles.picture_of(number):
            corners = tiles.place(UNIT_SQUARE * tiles[number].size, value, node.cell_size) / node.cell_size
            pictures.append((picture, pixels_of(node, view, positions[values == value][:, None] + corners)))
    return [OverlayPictures((), pictures=pictures, opacity=_PREVIEW_OPACITY)] if pictures else []


def _changed_cells(before: TileCells, after: TileCells) -> Array:
    parts = [np.zeros((0, 2), int)]
    for x, y in after.changed_chunks(before):
        start, end = (x * CHUNK_SIZE, y * CHUNK_SIZE), ((x + 1) * CHUNK_SIZE, (y + 1) * CHUNK_SIZE)
        parts.append(np.argwhere(before.region(start, end) != after.region(start, end))[:, ::-1] + start)
    return np.vstack(parts)
