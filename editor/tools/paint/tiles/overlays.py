"""What the tile tools draw over the viewport: see-through tiles, and the outlines of cells."""

from functools import cache

import numpy as np

from diorama.editor.tools.paint.brush import ERASE_COLOR
from diorama.editor.tools.tool import OverlayItem, OverlayPictures
from diorama.runtime.assets.model import ImageData
from diorama.runtime.geometry.rotations import Array, Vec, transform_points
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.tiles.cells import CHUNK_SIZE, TILE_BITS, Cell, TileCells
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from diorama.runtime.nodes.tiles.tile_set import TilePicture

UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])

_PREVIEW_OPACITY = 0.7
_TINT_OPACITY = 0.3


def pixels_of(node: TileMap2D, view: View, points: Array) -> Array:
    """Returns the pixels of points that are given in columns and rows."""
    local = np.insert(points * np.array(node.cell_size), 2, 0, axis=-1)
    return view.project(transform_points(node.world_matrix, local))


def block_corners(node: TileMap2D, corner: Cell | Array, size: Cell | Array) -> Array:
    """Returns the four corners, in the world, of a block of cells."""
    local = (corner + UNIT_SQUARE * size) * node.cell_size
    return transform_points(node.world_matrix, np.insert(local, 2, 0, axis=1))


def tint(color: Vec, quads: Array) -> OverlayItem:
    """Returns a see-through colour over an (n, 4, 2) array of corners, in pixels."""
    return OverlayPictures((), pictures=[(_plain_picture(color), quads)], opacity=_TINT_OPACITY)


def tile_preview(node: TileMap2D, view: View, painted: TileCells) -> list[OverlayItem]:
    """Returns see-through pictures of the tiles in which `painted` differs from the map, and tints those it lacks."""
    positions = changed_cells(node.layout, painted)
    values, tiles = painted.at(positions), node.tiles
    pictures = []
    for value in np.unique(values[values != 0]).tolist():
        number = (value & TILE_BITS) - 1
        if picture := tiles.picture_of(number):
            corners = tiles.place(UNIT_SQUARE * tiles[number].size, value, node.cell_size) / node.cell_size
            pictures.append((picture, pixels_of(node, view, positions[values == value][:, None] + corners)))
    items: list[OverlayItem] = [OverlayPictures((), pictures=pictures, opacity=_PREVIEW_OPACITY)] if pictures else []
    if len(erased := positions[values == 0]):
        items.append(tint(ERASE_COLOR, pixels_of(node, view, erased[:, None] + UNIT_SQUARE)))
    return items


def changed_cells(before: TileCells, after: TileCells) -> Array:
    parts = [np.zeros((0, 2), int)]
    for x, y in after.changed_chunks(before):
        start, end = (x * CHUNK_SIZE, y * CHUNK_SIZE), ((x + 1) * CHUNK_SIZE, (y + 1) * CHUNK_SIZE)
        parts.append(np.argwhere(before.region(start, end) != after.region(start, end))[:, ::-1] + start)
    return np.vstack(parts)


@cache
def _plain_picture(color: Vec) -> TilePicture:
    return TilePicture(ImageData((np.array([[[*color, 1]]]) * 255).astype(np.uint8)), (0, 0, 1, 1))
