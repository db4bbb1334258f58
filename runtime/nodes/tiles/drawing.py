"""The meshes that draw a tile map. The shader looks each cell up in a texture, so one quad draws a whole chunk."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from diorama.runtime.assets.model import ImageData, Model, default_vertex_attributes
from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.geometry.tiles.cell_placement import in_draw_order
from diorama.runtime.nodes.tiles.atlas import TileAtlas, atlas_of
from diorama.runtime.nodes.tiles.cells import CHUNK_SIZE, FLIP_X, FLIP_Y, SWAP_AXES, TILE_BITS, Cell, TileCells
from diorama.runtime.nodes.tiles.tile_set import TileSet
from diorama.runtime.nodes.visual.meshes import UNIT_SIZE, Visual
from diorama.runtime.scene.colors import parse_color

DRAW_ORDERS = ("right-down", "right-up", "left-down", "left-up")
MAX_IRREGULAR_TILES = 250_000  # in a map whose tiles do not all fill their cells, since each then needs a quad

_CORNERS = [[0, 1], [2, 1], [2, 3], [0, 3]]  # of a box that is given as left, top, right and bottom


@dataclass(frozen=True, eq=False)
class TileMesh(Model):
    """One row of chunks. Its UVs are columns and rows of `cells`, whose texels are the bytes of the cells' values."""

    cells: ImageData
    atlas: TileAtlas

    def is_transparent_at(self, point: Array) -> bool:
        quads = self.vertices[:, :2].reshape(-1, 4, 2)
        fractions = (point[:2] - quads[:, 0]) / (quads[:, 2] - quads[:, 0])
        is_under = ((fractions >= 0) & (fractions < 1)).all(axis=1)
        boxes = self.vertex_attributes[::4, 8:][is_under]
        columns, rows = (boxes[:, :2] + fractions[is_under] * (boxes[:, 2:] - boxes[:, :2])).astype(int).T
        return not self.cells.pixels[rows, columns].any()

    def alpha_in_quad(self, index: int, fractions: Array) -> Array:
        """Returns the opacity that is drawn at an (n, 2) array of points of a quad, each from 0 up to 1."""
        box = self.vertex_attributes[4 * index, 8:]
        cells, within = np.divmod(box[:2] + fractions * (box[2:] - box[:2]), 1)
        columns, rows = np.minimum(cells, box[2:] - 1).astype(int).T
        values = self.cells.pixels.view("<i4")[rows, columns]
        within = np.where(values & (FLIP_X, FLIP_Y), 1 - within, within)
        within = np.where(values & SWAP_AXES, within[:, ::-1], within)
        numbers = values[:, 0] & TILE_BITS
        return np.where(numbers, self.atlas.alpha_at(np.maximum(numbers - 1, 0), within), 0)

    def tile_middles(self) -> Array:
        quads = self.vertices.reshape(-1, 4, 3)
        cells = np.argwhere(self.cells.pixels.view("<i4")[..., 0])[:, ::-1]
        if len(cells) == len(quads):
            return np.asarray(quads.mean(axis=1))
        box, corner = self.vertex_attributes[0, 8:], quads[0, 0, :2]
        cell_size = (quads[0, 2, :2] - corner) / (box[2:] - box[:2])
        return np.pad(corner + (cells + 0.5 - box[:2]) * cell_size, ((0, 0), (0, 1)))


class TileStyle(NamedTuple):
    tiles: TileSet
    cell_size: Vec
    tint: str = "#ffffff"
    is_pixel_art: bool = True
    draw_order: str = DRAW_ORDERS[0]


def has_irregular_tiles(layout: TileCells, tiles: TileSet, cell_size: Vec) -> bool:
    """Returns whether any painted tile is larger or smaller than its cell, or is moved from it."""
    if tiles.is_regular(cell_size):
        return False
    return any(tiles.drawn_bounds(value, cell_size) != (0, 0, *cell_size) for value in layout.distinct_values)


class TileDrawing:
    """Keeps a map's visuals, and makes again only those whose cells have changed."""

    def __init__(self) -> None:
        self._layout = TileCells()
        self._settings: tuple[TileStyle, bool] | None = None
        self._visuals: dict[int, Visual] = {}  # by row of chunks, since tiles that overlap are drawn row by row

    def visuals(self, layout: TileCells, style: TileStyle) -> list[Visual]:
        is_irregular = has_irregular_tiles(layout, style.tiles, style.cell_size) and layout.count <= MAX_IRREGULAR_TILES
        if self._settings != (style, is_irregular):
            self._settings = (style, is_irregular)
            self._layout = TileCells()
            self._visuals = {}
        *color, opacity = parse_color(style.tint)
        for row in {row for _, row in layout.changed_chunks(self._layout)}:
            cells = TileCells({key: chunk for key, chunk in layout.chunks.items() if key[1] == row})
            if cells.chunks:
                mesh = _tile_mesh(cells, style, is_irregular)
                self._visuals[row] = Visual(mesh, UNIT_SIZE, tuple(color), opacity, is_pixel_art=style.is_pixel_art)
            else:
                del self._visuals[row]
        self._layout = layout
        return [self._visuals[row] for row in sorted(self._visuals, reverse=style.draw_order.endswith("up"))]


def _tile_mesh(cells: TileCells, style: TileStyle, is_irregular: bool) -> TileMesh:
    values = cells.values
    if is_irregular:
        cell_boxes, pixel_boxes = _quad_per_tile(values, cells.corner, style)
    else:
        boxes = np.tile(list(cells.chunks), 2) * CHUNK_SIZE + [chunk.bounds for chunk in cells.chunks.values()]
        cell_boxes, pixel_boxes = boxes - np.tile(cells.corner, 2), boxes * np.tile(style.cell_size, 2)
    quads = meshes.quads(np.pad(pixel_boxes[:, _CORNERS].astype(float), ((0, 0), (0, 0), (0, 1))))
    attributes = default_vertex_attributes(len(quads.vertices))
    attributes[:, 4:6] = cell_boxes[:, _CORNERS].reshape(-1, 2)
    attributes[:, 8:] = np.repeat(cell_boxes, 4, axis=0)
    texels = ImageData(values.astype("<i4", copy=False).view(np.uint8).reshape(*values.shape, 4))
    return TileMesh(quads.vertices, quads.normals, quads.triangles, attributes, (), (), texels, atlas_of(style.tiles))


def _quad_per_tile(values: Array, corner: Cell, style: TileStyle) -> tuple[Array, Array]:
    """Returns the box of each painted cell in `values`, and the box in pixels that its tile covers, in draw order."""
    rows, columns = np.nonzero(values)
    order = in_draw_order(columns, rows, style.draw_order)
    rows, columns = rows[order], columns[order]
    distinct, indices = np.unique(values[rows, columns], return_inverse=True)
    bounds = np.array([style.tiles.drawn_bounds(value, style.cell_size) for value in distinct.tolist()])
    positions = np.column_stack([columns, rows])
    pixel_boxes = np.tile((positions + corner) * style.cell_size, 2) + bounds[indices]
    return np.hstack([positions, positions + 1]), pixel_boxes
