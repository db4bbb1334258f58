"""The TileMap2D node: a grid of tiles, which are drawn and collide."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from diorama.runtime.assets.dependencies import IMAGE_SUFFIXES
from diorama.runtime.assets.images import read_image
from diorama.runtime.assets.model import ImageData
from diorama.runtime.assets.sprite_sheet import SpriteSheet
from diorama.runtime.geometry.rotations import Array, Vec, transform_points
from diorama.runtime.geometry.shapes import ORIGIN, PlacedShape
from diorama.runtime.geometry.tiles.shape import TileGrid
from diorama.runtime.nodes.core.asset_ref import AssetRef
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.core.spatial import Node2D
from diorama.runtime.nodes.physics.bodies import GeneratedShapeBody
from diorama.runtime.nodes.tiles.cells import CHUNK_SIZE, TILE_BITS, Cell, TileCells
from diorama.runtime.nodes.tiles.cells_field import TileCellsField, packed_cells, unpacked_cells
from diorama.runtime.nodes.tiles.collision import CollisionStyle, TileCollisionBuilder
from diorama.runtime.nodes.tiles.drawing import (
    DRAW_ORDERS,
    MAX_IRREGULAR_TILES,
    TileDrawing,
    TileStyle,
    has_irregular_tiles,
)
from diorama.runtime.nodes.tiles.plain_tile_set import placeholder_sheet, plain_tile_set
from diorama.runtime.nodes.tiles.tile_set import Tile, TileSet
from diorama.runtime.nodes.tiles.tile_set_file import TILE_SET_SUFFIX, read_tile_set
from diorama.runtime.nodes.visual.meshes import Visual
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.containers import ListOf
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.grids import EncodedGrid
from diorama.runtime.scene.fields.numbers import Integer, Vector
from diorama.runtime.scene.fields.references import FileReference
from diorama.runtime.scene.fields.text import Choice, Color


def _has_no_tile_set(tile_map: TileMap2D) -> bool:
    return not tile_map.tile_set


def _tile_list_field(help: str) -> ListOf:
    return ListOf(
        Integer(0, "A tile, counted from 0.", minimum=0, step=0.05),
        help,
        when=lambda it: it.solid and not it.tile_set,
        group="Collision",
        affects=Affects.SHAPE,
    )


class TileMap2D(GeneratedShapeBody, Node2D, incanto=Incanto.NO):
    """Tiles of a tile set or a sheet, painted on a grid whose cell 0, 0 starts at the node."""

    icon = "mdi6.grid"
    initial_editor_props: ClassVar = {"cells": str(EncodedGrid.from_cells(np.array([[1] * 6, [2] * 6])))}

    tile_set = FileReference(
        "tileSet", [TILE_SET_SUFFIX], "The tile set that it paints with.", affects=Affects.GEOMETRY
    )
    texture = FileReference(
        "texture", IMAGE_SUFFIXES, "The sheet of tiles. Without one, it has eight plain colours.", when=_has_no_tile_set
    )
    tile_size = Vector(
        (32.0, 32.0),
        "Of a cell. With a tile set it is by default that set's tile size, and without one it also cuts the sheet.",
        unit="px",
        minimum=1,
        maximum=4096,
        step=0.25,
        affects=Affects.GEOMETRY,
    )
    margin = Integer(0, "Around the sheet's tiles.", unit="px", minimum=0, step=0.05, when=_has_no_tile_set)
    spacing = Integer(0, "Between the sheet's tiles.", unit="px", minimum=0, step=0.05, when=_has_no_tile_set)
    tint = Color("#ffffff", "Multiplies its colours, and may make it see-through.")
    pixel_art = Flag(True, "Keeps its pixels square and sharp when it is enlarged.")
    draw_order = Choice(
        DRAW_ORDERS[0],
        DRAW_ORDERS,
        "The order of the cells, which decides which of two overlapping tiles is in front.",
        when=lambda it: not it.tiles.is_regular(it.cell_size),
    )
    solid = Flag(True, "Whether its tiles collide.", group="Collision", affects=Affects.SHAPE)
    open_tiles = _tile_list_field("Tiles that do not collide.")
    one_way_tiles = _tile_list_field("Tiles that hold only from above.")
    cells = TileCellsField("For each cell, 0 or its tile's number from 1.")
    origin = Vector(
        (0.0, 0.0),
        "The column and row of the first of the cells.",
        minimum=-1e6,
        maximum=1e6,
        when=lambda _: False,
        affects=Affects.GEOMETRY,
    )

    _draft: TileCells | None = None
    _unpacked: tuple[Any, Vec, TileCells] = (None, (), TileCells())  # with the two props that it was read from
    _plain_tiles: TileSet | None = None

    @cached_property
    def file(self) -> AssetRef[ImageData]:
        return AssetRef(self, "texture", read_image)

    @cached_property
    def tile_set_file(self) -> AssetRef[TileSet]:
        return AssetRef(self, "tileSet", read_tile_set)

    @property
    def tile_set_path(self) -> Path | None:
        asset = self.tile_set_file.asset
        return asset.source if asset and isinstance(asset.source, Path) else None

    @property
    def tiles(self) -> TileSet:
        """Its tile set. Without a `tile_set` file, this is made from its own props."""
        if loaded := self.tile_set_file.value:
            return loaded
        if self.tile_set:
            self._plain_tiles = plain_tile_set(placeholder_sheet())
            return self._plain_tiles
        sheet, file = placeholder_sheet(), None
        if (asset := self.file.asset) and asset.value:
            sheet = SpriteSheet.from_image(asset.value, self.tile_size, int(self.margin), int(self.spacing))
            file = asset.source
        self._plain_tiles = plain_tile_set(sheet, file, self.get("openTiles"), self.get("oneWayTiles"))
        return self._plain_tiles

    @property
    def cell_size(self) -> Vec:
        """The width and height of a cell, in pixels before its scale."""
        return self.get("tileSize")

    def get(self, name: str) -> Any:
        return self.default_of(name) if name == "tileSize" and name not in self.values else super().get(name)

    def default_of(self, name: str) -> Any:
        if name == "tileSize" and (loaded := self.tile_set_file.value):
            return tuple(map(float, loaded.tile_size))
        return super().default_of(name)

    @property
    def layout(self) -> TileCells:
        if self._draft:
            return self._draft
        cells, origin = self.cells, self.origin
        if cells is not self._unpacked[0] or origin != self._unpacked[1]:
            self._unpacked = (cells, origin, unpacked_cells(cells, (round(origin[0]), round(origin[1]))))
        return self._unpacked[2]

    @property
    def has_real_size(self) -> bool:
        return bool(self.cells)

    @property
    def is_loading(self) -> bool:
        return self.tile_set_file.is_loading

    def finish_loading(self) -> None:
        self.tile_set_file.wait_until_loaded()
        self.file.wait_until_loaded()

    @property
    def generated_element_count(self) -> int:
        width, height = self.layout.size
        return min(width * height, len(self.layout.chunks) * CHUNK_SIZE**2)

    def show_draft(self, cells: TileCells | None) -> None:
        """Uses these cells in place of the props during a brush stroke, for both drawing and collision."""
        self._draft = cells
        self.tree.notify_changed(self, "cells")

    def cell_at(self, point: Array | Vec) -> Cell:
        """Returns the column and row of the cell at a world point."""
        local = transform_points(np.linalg.pinv(self.world_matrix), np.array([point[0], point[1], 0.0]))
        column, row = np.floor(local[:2] / self.cell_size).tolist()
        return int(column), int(row)

    def tile_at(self, point: Array | Vec) -> Tile | None:
        """Returns the tile that is painted in the cell at a world point, or None if that cell is empty."""
        return self.tiles.tile_of(self.layout.value_at(self.cell_at(point)))

    def has_tag_at(self, point: Array | Vec, tag: str) -> bool:
        """Returns whether the tile in the cell at a world point has this tag."""
        tile = self.tile_at(point)
        return tile is not None and tag in tile.tags

    @handler("setTile", *(Integer(0, name) for name in ("column", "row", "tile from 0, or -1 for none")))
    def set_tile(self, column: int, row: int, tile: int) -> None:
        """Puts a tile, counted from 0, at a cell. -1 empties the cell."""
        if cells := self.layout.painted(np.array([[column, row]]), min(max(tile + 1, 0), TILE_BITS)):
            self.origin = cells.corner
            self.set("cells", packed_cells(cells))

    def shape(self) -> PlacedShape | None:
        grid = self.tile_shape() if self.solid else None
        return PlacedShape.at(grid, ORIGIN) if grid else None

    @property
    def tile_tags(self) -> Sequence[str] | None:
        """Every tag that a tile of its tile set has, or None while that is loading."""
        return None if self.is_loading else self.tiles.tags

    def tile_shape(self, tag: str | None = None) -> TileGrid | None:
        """Returns the shape of the tiles that collide, or of those with a tag. It is None if there are none."""
        if self.is_loading:
            return None
        style = CollisionStyle(self.tiles, self.cell_size, tuple(self.scale), self.solid, tag)
        if tag not in self._collision_builders or self._collision_builders[tag].style != style:
            self._collision_builders[tag] = TileCollisionBuilder(style)
        return self._collision_builders[tag].shape_of(self.layout)

    @cached_property
    def _collision_builders(self) -> dict[str | None, TileCollisionBuilder]:
        return {}

    def visuals(self) -> Sequence[Visual]:
        if self.is_loading:
            return ()
        style = TileStyle(self.tiles, self.cell_size, self.tint, self.pixel_art, self.draw_order)
        return self._drawing.visuals(self.layout, style)

    @cached_property
    def _drawing(self) -> TileDrawing:
        return TileDrawing()

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        prop = "tileSet" if self.tile_set else "texture"
        file = self.tile_set_file if self.tile_set else self.file
        if warning := file.load_warning:
            yield Diagnostic("warning", "placeholder-image", warning, ("props", prop))
        if not file.value:
            return
        tiles, layout = self.tiles, self.layout
        for warning in tiles.warnings:
            yield Diagnostic("warning", "tile-set", f"The tile set {file.name} has a fault. {warning}", ("props", prop))
        numbers = {(value & TILE_BITS) - 1 for value in layout.distinct_values} - {-1}
        if not tiles.warnings and (missing := [number for number in numbers if number not in tiles]):
            if self.tile_set:
                message = f"It uses tile {max(missing)}, which its tile set does not have."
            else:
                message = f"It uses tile {max(missing)}, and the sheet has {tiles.sheet_count}. Is the tile size right?"
            yield Diagnostic("warning", "out-of-range", message, ("props", "tileSize"))
        if layout.count > MAX_IRREGULAR_TILES and has_irregular_tiles(layout, tiles, self.cell_size):
            message = (
                f"Its tiles are drawn at the size of a cell, since it has more than {MAX_IRREGULAR_TILES:,}. "
                "Paint those of another size in a map of their own."
            )
            yield Diagnostic("warning", "too-large", message, ("props", "cells"))
