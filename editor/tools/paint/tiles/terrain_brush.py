"""The brush that paints a tile set's terrains, and chooses the tiles that fit."""

from functools import lru_cache

import numpy as np

from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tile_sets.terrains.autotiler import Autotiler, Paint
from diorama.editor.tools.paint.palettes import ListPalette, Palette, PaletteEntry
from diorama.editor.tools.paint.tiles.base import TileBrush
from diorama.editor.tools.paint.tiles.shapes import StrokeShape
from diorama.editor.tools.tool import ToolDrag, ViewportPointer
from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.nodes.tiles.cells import Cell, TileCells
from diorama.runtime.nodes.tiles.terrain_patterns import DIRECTIONS
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from diorama.runtime.scene.fields.field import Field, Flag
from diorama.runtime.scene.fields.numbers import Integer
from diorama.runtime.scene.fields.text import Choice

_SHAPES = {it.name.capitalize(): it for it in StrokeShape}
_NO_TILE_SET = "Terrains belong to a tile set. Make one for this map with the button at the top of the inspector."
_NO_TERRAINS = "The tile set has no terrains yet. Choose Edit Tile Set, and then its Terrain tab."
_PALETTE_HINT = "Tiles that are in no terrain stay. Drag over a slope to fit the ground to it."

_autotiler_of = lru_cache(maxsize=1)(Autotiler)


class TerrainTileBrush(TileBrush):
    id = "tiles_terrain"
    name = "Terrain"
    icon = "terrain"
    shortcut = "Shift+5"
    hint = "Drag to paint the chosen terrain, with tiles that fit. Shift erases, and the right button picks."
    order = 572

    stroke = Choice("Freehand", list(_SHAPES), "What a drag or a click paints.")
    size = Integer(1, "How many cells wide it is.", minimum=1, maximum=32, step=0.05)
    overwrite = Flag(False, "Also paints over tiles that are in no terrain, such as slopes and ladders.")
    chosen = Field((0, 1), "The index of a terrain set, and one of its terrains from 1.")

    @property
    def shape(self) -> StrokeShape:  # type: ignore[override]
        return _SHAPES[self.stroke]

    def palette(self, node: TileMap2D) -> Palette | None:
        terrains, tiles = _paintable_terrains(node), node.tiles
        entries = []
        for index, terrain in terrains:
            name, color = tiles.terrain_sets[index].terrains[terrain - 1]
            sample = _autotiler_of(tiles).tables[index].sample_tile(terrain)
            entries.append(PaletteEntry(name, color, None if sample is None else tiles.picture_of(sample)))
        chosen = terrains.index(self.chosen) if self.chosen in terrains else 0
        hint = _PALETTE_HINT if terrains else _lack_of_terrains(node)
        return ListPalette(entries, chosen, lambda row: self.set("chosen", terrains[row]), hint)

    def start_stroke(self, edited_scene: EditedScene, node: TileMap2D, pointer: ViewportPointer) -> ToolDrag | None:
        if pointer.is_right_button or pointer.ctrl_held:
            if picked := self._terrain_under(node, pointer):
                self.chosen = picked
                self.switch_to(self.id)
                return _NoDrag()
        elif not _paintable_terrains(node):
            raise EditError(_lack_of_terrains(node))
        return super().start_stroke(edited_scene, node, pointer)

    def paint(self, node: TileMap2D, cells: TileCells, covered: Array, start: Cell, erases: bool) -> TileCells | None:
        if not (paint := self._paint_for(node, erases)):
            return cells
        changes = _autotiler_of(node.tiles).changes(cells, covered, paint)
        return cells.painted(changes.positions, changes.values)

    def point_at(self, node: TileMap2D, pointer: ViewportPointer) -> Cell:
        if not self._paints_corners(node, self.erases(pointer)):
            return super().point_at(node, pointer)
        half_cell = node.world_matrix[:3, :2] @ np.divide(node.cell_size, 2)
        return node.cell_at(pointer.ray.origin + half_cell)

    def footprint(self, node: TileMap2D, erases: bool) -> Cell:
        side = int(self.size) if self.shape in (StrokeShape.FREEHAND, StrokeShape.LINE) else 1
        return side, side

    def fill_points(self, node: TileMap2D, cells: TileCells, start: Cell, erases: bool) -> Array:
        paint = self._paint_for(node, erases)
        return _autotiler_of(node.tiles).fill_points(cells, start, paint) if paint else np.array([start])

    def outline(self, node: TileMap2D, corner: Array, size: Cell | Array, erases: bool) -> Array:
        return super().outline(node, corner - 0.5 if self._paints_corners(node, erases) else corner, size, erases)

    def _paint_for(self, node: TileMap2D, erases: bool) -> Paint | None:
        if not (terrains := _paintable_terrains(node)):
            return None
        index, terrain = self.chosen if self.chosen in terrains else terrains[0]
        return Paint(index, 0 if erases else terrain, self.seed, self.overwrite)

    def _paints_corners(self, node: TileMap2D, erases: bool) -> bool:
        paint = self._paint_for(node, erases)
        return paint is not None and _autotiler_of(node.tiles).paints_corners(paint)

    def _terrain_under(self, node: TileMap2D, pointer: ViewportPointer) -> tuple[int, int] | None:
        """Returns the terrain of the tile under the pointer: at its nearest corner, if it is painted by corners."""
        cell = node.cell_at(pointer.ray.origin)
        local = transform_points(np.linalg.pinv(node.world_matrix), pointer.ray.origin)[:2] / node.cell_size
        x, y = np.where(local - cell < 0.5, -1, 1).tolist()
        for index, table in enumerate(_autotiler_of(node.tiles).tables):
            _, (center,), (pattern,) = table.read(np.array([node.layout.value_at(cell)]))
            if center:
                at_corner = pattern[DIRECTIONS.index((x, y))] if table.matches_corners else 0
                return index, int(at_corner or center)
        return None


class _NoDrag(ToolDrag):
    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        return ""


def _paintable_terrains(node: TileMap2D) -> list[tuple[int, int]]:
    return _autotiler_of(node.tiles).paintable_terrains


def _lack_of_terrains(node: TileMap2D) -> str:
    return _NO_TERRAINS if node.tile_set else _NO_TILE_SET
