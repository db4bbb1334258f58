"""The TileMap2D node, which draws a grid of tiles in chunks and builds their collision boxes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import ClassVar

import numpy as np

from runtime.assets.companions import PICTURE_SUFFIXES
from runtime.assets.model import Model, Picture, plain_paint
from runtime.assets.pictures import read_picture
from runtime.assets.sheets import Sheet
from runtime.geometry import meshes
from runtime.geometry.rotations import Array, transform_points
from runtime.geometry.shapes import ORIGIN, PlacedShape
from runtime.geometry.tile_boxes import Firmness, TileBoxes
from runtime.nodes.asset_slot import AssetSlot
from runtime.nodes.bodies import SelfShaped
from runtime.nodes.declared import handler
from runtime.nodes.spatial import Node2D
from runtime.nodes.tiles.cells import FLIP_X, FLIP_Y, LONGEST_SIDE, SWAP_AXES, TILE_BITS, Cell, Cells
from runtime.nodes.visuals import UNSTRETCHED, Visual
from runtime.scene.colors import parse_color
from runtime.scene.containers import ListOf
from runtime.scene.fields import Color, Flag, Integer, Vector
from runtime.scene.grids import Grid, PackedGrid
from runtime.scene.links import FileLink
from runtime.scene.notes import Fault, Incanto

_CHUNK = 64  # cells per side; a brush stroke rebuilds only the chunks that it touches
_CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
_PLAIN_COLORS = ("#6cae48", "#86643f", "#8d9096", "#e0d095", "#4f86c6", "#ae5a44", "#b08850", "#44464d")


@cache
def _plain_sheet() -> Sheet:
    """Returns a sheet of plain colours, for blocking out a level before there is any art."""
    shade = np.pad(np.ones((30, 30)), 1, constant_values=0.82)[..., None] * (1, 1, 1, 0) + (0, 0, 0, 1)
    tiles = [shade * parse_color(color) * 255 for color in _PLAIN_COLORS]
    return Sheet.of(Picture(np.hstack(tiles).astype(np.uint8)), (32, 32))


def _tile_list(help: str) -> ListOf:
    return ListOf(
        Integer(0, "A tile, counted from 0.", minimum=0, step=0.05), help, when=lambda it: it.solid, group="Collision"
    )


class TileMap2D(SelfShaped, Node2D, incanto=Incanto.NO):
    """Tiles from a sheet, painted on a grid whose cell 0, 0 starts at the node. Solid ones merge into a few boxes."""

    icon = "mdi6.grid"
    shaping_props = ("solid", "cells", "origin", "tileSize", "openTiles", "oneWayTiles", "scale")
    starter_props: ClassVar = {"cells": str(Grid.of(np.array([[1] * 6, [2] * 6])))}

    texture = FileLink("texture", PICTURE_SUFFIXES, "The sheet of tiles. Without one, it has eight plain colours.")
    tile_size = Vector(
        (32.0, 32.0), "Of a tile, in the sheet and in the scene.", unit="px", minimum=1, maximum=4096, step=0.25
    )
    margin = Integer(0, "Around the sheet's tiles.", unit="px", minimum=0, step=0.05)
    spacing = Integer(0, "Between the sheet's tiles.", unit="px", minimum=0, step=0.05)
    tint = Color("#ffffff", "Multiplies its colours, and may make it see-through.")
    pixel_art = Flag(True, "Keeps its pixels square and sharp when it is enlarged.")
    solid = Flag(True, "Whether its tiles collide.", group="Collision")
    open_tiles = _tile_list("Tiles that do not collide.")
    one_way_tiles = _tile_list("Tiles that hold only from above.")
    cells = PackedGrid("For each cell, 0 or its tile's number from 1.", LONGEST_SIDE)
    origin = Vector(
        (0.0, 0.0), "The column and row of the first of the cells.", minimum=-1e6, maximum=1e6, when=lambda _: False
    )

    _draft: Cells | None = None
    _chunks: Mapping[Cell, tuple[Array, Visual]] = {}  # each with the cells that it was made from
    _look: tuple[object, ...] = ()

    @cached_property
    def file(self) -> AssetSlot[Picture]:
        return AssetSlot(self, "texture", read_picture)

    @property
    def sheet(self) -> Sheet:
        image = self.file.value
        return Sheet.of(image, self.tile_size, int(self.margin), int(self.spacing)) if image else _plain_sheet()

    @property
    def layout(self) -> Cells:
        return self._draft or Cells(self.cells.cells, (round(self.origin[0]), round(self.origin[1])))

    @property
    def has_real_size(self) -> bool:
        return bool(self.cells)

    def finish_loading(self) -> None:
        self.file.finish()

    @property
    def bulk(self) -> int:
        return self.cells.cells.size

    def show_draft(self, cells: Cells | None) -> None:
        """Uses these cells in place of the props during a brush stroke, for both drawing and collision."""
        self._draft = cells
        self.tree.announce_change(self, "cells")

    def cell_at(self, point: Array) -> Cell:
        """Returns the column and row of the cell at a world point."""
        column, row = np.floor(transform_points(np.linalg.pinv(self.world_matrix), point)[:2] / self.tile_size).tolist()
        return int(column), int(row)

    def firmness_of(self, tiles: Array) -> Array:
        """Returns the collision type of each tile. Tiles are counted from 0, and -1 is an empty cell."""
        collision_types = np.where(np.isin(tiles, self.one_way_tiles), Firmness.ONE_WAY, Firmness.SOLID)
        collides = ~np.isin(tiles, (-1, *self.open_tiles)) & bool(self.solid)
        return np.asarray(np.where(collides, collision_types, 0), np.int8)

    @handler("setTile", *(Integer(0, name) for name in ("column", "row", "tile from 0, or -1 for none")))
    def set_tile(self, column: int, row: int, tile: int) -> None:
        if cells := self.layout.painted(np.array([[column, row]]), min(max(tile + 1, 0), TILE_BITS)):
            self.values["origin"] = cells.corner
            self.cells = Grid.of(cells.values)

    def shape(self) -> PlacedShape | None:
        layout = self.layout
        collision_types = self.firmness_of((layout.values & TILE_BITS) - 1)
        corner = list(layout.corner)
        for axis in np.flatnonzero(np.less(self.scale, 0)).tolist():
            collision_types = np.flip(collision_types, 1 - axis)
            corner[axis] = -layout.end[axis]
        size = tuple(np.maximum(np.abs(self.scale) * self.tile_size, 0.01).tolist())
        return (
            PlacedShape.at(TileBoxes(collision_types, (corner[0], corner[1]), size), ORIGIN)
            if collision_types.any()
            else None
        )

    def visuals(self) -> Sequence[Visual]:
        layout = self.layout
        sheet = self.sheet
        style = (sheet, self.tile_size, self.tint, self.pixel_art)
        cached = self._chunks if style == self._look else {}
        self._look = style
        chunks = {}
        columns, rows = (
            range(low // _CHUNK * _CHUNK, high, _CHUNK) for low, high in zip(layout.corner, layout.end, strict=True)
        )
        for start in ((column, row) for row in rows for column in columns):
            part = layout.window(start, (start[0] + _CHUNK, start[1] + _CHUNK))
            if start in cached and np.array_equal(cached[start][0], part.values):
                chunks[start] = cached[start]
            elif part.values.any():
                chunks[start] = (part.values, self._chunk(part, sheet))
        self._chunks = chunks
        return [visual for _, visual in chunks.values()]

    def check(self) -> Iterator[Fault]:
        if warning := self.file.complaint:
            yield Fault("warning", "placeholder-image", warning, ("props", "texture"))
        elif self.file.value and (last := int((self.layout.values & TILE_BITS).max(initial=0))) > len(self.sheet):
            message = f"It uses tile {last - 1}, and the sheet has {len(self.sheet)}. Is the tile size right?"
            yield Fault("warning", "out-of-range", message, ("props", "tileSize"))

    def _chunk(self, part: Cells, sheet: Sheet) -> Visual:
        rows, columns = np.nonzero(part.values)
        cells = part.values[rows, columns]
        corners = (np.column_stack([columns, rows])[:, None] + part.corner + _CORNERS) * self.tile_size
        mesh = meshes.quads(np.pad(corners, ((0, 0), (0, 0), (0, 1))))
        uvs = np.where(cells[:, None, None] & (FLIP_X, FLIP_Y), 1 - _CORNERS, _CORNERS)
        uvs = np.where(cells[:, None, None] & SWAP_AXES, uvs[..., ::-1], uvs)
        paint = plain_paint(len(mesh.vertices))
        paint[:, 4:6] = sheet.in_atlas(((cells & TILE_BITS) - 1) % len(sheet), uvs).reshape(-1, 2)
        model = Model.of(mesh, paint, sheet.atlas)
        *color, opacity = parse_color(self.tint)
        return Visual(model, UNSTRETCHED, tuple(color), opacity, is_pixel_art=self.pixel_art)
