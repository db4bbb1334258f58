"""The TileMap2D node, which draws a grid of tiles in chunks and builds their collision boxes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import ClassVar

import numpy as np

from diorama.runtime.assets.dependencies import IMAGE_SUFFIXES
from diorama.runtime.assets.images import read_image
from diorama.runtime.assets.model import ImageData, Model, default_vertex_attributes
from diorama.runtime.assets.sprite_sheet import SpriteSheet
from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.geometry.shapes import ORIGIN, PlacedShape
from diorama.runtime.geometry.tile_boxes import TileBoxes, TileCollision
from diorama.runtime.nodes.core.asset_ref import AssetRef
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.core.spatial import Node2D
from diorama.runtime.nodes.physics.bodies import GeneratedShapeBody
from diorama.runtime.nodes.tiles.cells import FLIP_X, FLIP_Y, MAX_TILE_MAP_SIDE, SWAP_AXES, TILE_BITS, Cell, TileCells
from diorama.runtime.nodes.visual.meshes import UNIT_SIZE, Visual
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.containers import ListOf
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.grids import EncodedGrid, PackedGrid
from diorama.runtime.scene.fields.numbers import Integer, Vector
from diorama.runtime.scene.fields.references import FileReference
from diorama.runtime.scene.fields.text import Color

_CHUNK_SIZE = 64  # cells per side; a brush stroke rebuilds only the chunks that it touches
_CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
_PLACEHOLDER_COLORS = ("#6cae48", "#86643f", "#8d9096", "#e0d095", "#4f86c6", "#ae5a44", "#b08850", "#44464d")


@cache
def _placeholder_sheet() -> SpriteSheet:
    """Returns a sheet of plain colours, for blocking out a level before there is any art."""
    shade = np.pad(np.ones((30, 30)), 1, constant_values=0.82)[..., None] * (1, 1, 1, 0) + (0, 0, 0, 1)
    tiles = [shade * parse_color(color) * 255 for color in _PLACEHOLDER_COLORS]
    return SpriteSheet.from_image(ImageData(np.hstack(tiles).astype(np.uint8)), (32, 32))


def _tile_list_field(help: str) -> ListOf:
    return ListOf(
        Integer(0, "A tile, counted from 0.", minimum=0, step=0.05),
        help,
        when=lambda it: it.solid,
        group="Collision",
        affects=Affects.SHAPE,
    )


class TileMap2D(GeneratedShapeBody, Node2D, incanto=Incanto.NO):
    """Tiles from a sheet, painted on a grid whose cell 0, 0 starts at the node. Solid ones merge into a few boxes."""

    icon = "mdi6.grid"
    initial_editor_props: ClassVar = {"cells": str(EncodedGrid.from_cells(np.array([[1] * 6, [2] * 6])))}

    texture = FileReference("texture", IMAGE_SUFFIXES, "The sheet of tiles. Without one, it has eight plain colours.")
    tile_size = Vector(
        (32.0, 32.0),
        "Of a tile, in the sheet and in the scene.",
        unit="px",
        minimum=1,
        maximum=4096,
        step=0.25,
        affects=Affects.GEOMETRY,
    )
    margin = Integer(0, "Around the sheet's tiles.", unit="px", minimum=0, step=0.05)
    spacing = Integer(0, "Between the sheet's tiles.", unit="px", minimum=0, step=0.05)
    tint = Color("#ffffff", "Multiplies its colours, and may make it see-through.")
    pixel_art = Flag(True, "Keeps its pixels square and sharp when it is enlarged.")
    solid = Flag(True, "Whether its tiles collide.", group="Collision", affects=Affects.SHAPE)
    open_tiles = _tile_list_field("Tiles that do not collide.")
    one_way_tiles = _tile_list_field("Tiles that hold only from above.")
    cells = PackedGrid("For each cell, 0 or its tile's number from 1.", MAX_TILE_MAP_SIDE)
    origin = Vector(
        (0.0, 0.0),
        "The column and row of the first of the cells.",
        minimum=-1e6,
        maximum=1e6,
        when=lambda _: False,
        affects=Affects.GEOMETRY,
    )

    _draft: TileCells | None = None
    _chunks: Mapping[Cell, tuple[Array, Visual]] = {}  # each with the cells that it was made from
    _chunk_style: tuple[object, ...] = ()

    @cached_property
    def file(self) -> AssetRef[ImageData]:
        return AssetRef(self, "texture", read_image)

    @property
    def sheet(self) -> SpriteSheet:
        image = self.file.value
        return (
            SpriteSheet.from_image(image, self.tile_size, int(self.margin), int(self.spacing))
            if image
            else _placeholder_sheet()
        )

    @property
    def layout(self) -> TileCells:
        return self._draft or TileCells(self.cells.cells, (round(self.origin[0]), round(self.origin[1])))

    @property
    def has_real_size(self) -> bool:
        return bool(self.cells)

    def finish_loading(self) -> None:
        self.file.wait_until_loaded()

    @property
    def generated_element_count(self) -> int:
        return self.cells.cells.size

    def show_draft(self, cells: TileCells | None) -> None:
        """Uses these cells in place of the props during a brush stroke, for both drawing and collision."""
        self._draft = cells
        self.tree.notify_changed(self, "cells")

    def cell_at(self, point: Array) -> Cell:
        """Returns the column and row of the cell at a world point."""
        column, row = np.floor(transform_points(np.linalg.pinv(self.world_matrix), point)[:2] / self.tile_size).tolist()
        return int(column), int(row)

    def collision_types_of(self, tiles: Array) -> Array:
        """Returns the collision type of each tile. Tiles are counted from 0, and -1 is an empty cell."""
        collision_types = np.where(np.isin(tiles, self.one_way_tiles), TileCollision.ONE_WAY, TileCollision.SOLID)
        collides = ~np.isin(tiles, (-1, *self.open_tiles)) & bool(self.solid)
        return np.asarray(np.where(collides, collision_types, 0), np.int8)

    @handler("setTile", *(Integer(0, name) for name in ("column", "row", "tile from 0, or -1 for none")))
    def set_tile(self, column: int, row: int, tile: int) -> None:
        """Puts a tile, counted from 0, at a cell. -1 empties the cell."""
        if cells := self.layout.painted(np.array([[column, row]]), min(max(tile + 1, 0), TILE_BITS)):
            self.origin = cells.corner
            self.cells = EncodedGrid.from_cells(cells.values)

    def shape(self) -> PlacedShape | None:
        layout = self.layout
        collision_types = self.collision_types_of((layout.values & TILE_BITS) - 1)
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
        cached = self._chunks if style == self._chunk_style else {}
        self._chunk_style = style
        chunks = {}
        columns, rows = (
            range(low // _CHUNK_SIZE * _CHUNK_SIZE, high, _CHUNK_SIZE)
            for low, high in zip(layout.corner, layout.end, strict=True)
        )
        for start in ((column, row) for row in rows for column in columns):
            part = layout.region(start, (start[0] + _CHUNK_SIZE, start[1] + _CHUNK_SIZE))
            if start in cached and np.array_equal(cached[start][0], part.values):
                chunks[start] = cached[start]
            elif part.values.any():
                chunks[start] = (part.values, self._build_chunk(part, sheet))
        self._chunks = chunks
        return [visual for _, visual in chunks.values()]

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if warning := self.file.load_warning:
            yield Diagnostic("warning", "placeholder-image", warning, ("props", "texture"))
        elif self.file.value and (last := int((self.layout.values & TILE_BITS).max(initial=0))) > len(self.sheet):
            message = f"It uses tile {last - 1}, and the sheet has {len(self.sheet)}. Is the tile size right?"
            yield Diagnostic("warning", "out-of-range", message, ("props", "tileSize"))

    def _build_chunk(self, part: TileCells, sheet: SpriteSheet) -> Visual:
        rows, columns = np.nonzero(part.values)
        cells = part.values[rows, columns]
        corners = (np.column_stack([columns, rows])[:, None] + part.corner + _CORNERS) * self.tile_size
        mesh = meshes.quads(np.pad(corners, ((0, 0), (0, 0), (0, 1))))
        uvs = np.where(cells[:, None, None] & (FLIP_X, FLIP_Y), 1 - _CORNERS, _CORNERS)
        uvs = np.where(cells[:, None, None] & SWAP_AXES, uvs[..., ::-1], uvs)
        paint = default_vertex_attributes(len(mesh.vertices))
        paint[:, 4:6] = sheet.atlas_uvs(((cells & TILE_BITS) - 1) % len(sheet), uvs).reshape(-1, 2)
        model = Model.from_mesh(mesh, paint, sheet.atlas)
        *color, opacity = parse_color(self.tint)
        return Visual(model, UNIT_SIZE, tuple(color), opacity, is_pixel_art=self.pixel_art)
