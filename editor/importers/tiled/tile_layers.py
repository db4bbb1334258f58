"""Converts a tile layer to one tile map for each tile set that it uses."""

from collections.abc import Iterator

import numpy as np

from diorama.editor.importers.node_json import omit_default, raw_node
from diorama.editor.importers.source import Budget, SceneBudget
from diorama.editor.importers.tiled.context import Context, LayerStyle
from diorama.editor.importers.tiled.reading import limits
from diorama.editor.importers.tiled.reading.model import (
    GID_FLIP_X,
    GID_FLIP_Y,
    GID_NUMBER_BITS,
    GID_SWAP_AXES,
    Layer,
    TileSet,
)
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.cells import CHUNK_SIZE, FLIP_X, FLIP_Y, SWAP_AXES, TileCells
from diorama.runtime.nodes.tiles.cells_field import tile_props
from diorama.runtime.nodes.tiles.tile_set_file import MAX_TILES
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.progress import raise_if_cancelled

_FLAGS = {GID_FLIP_X: FLIP_X, GID_FLIP_Y: FLIP_Y, GID_SWAP_AXES: SWAP_AXES}


class TileLayers:
    """Splits and counts every tile layer at once, so that too large a map is refused before any is packed."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._budget = Budget(context.map.path)
        self._parts: dict[Layer, list[tuple[TileSet, TileCells]]] = {}
        scene_budget = SceneBudget()
        for layer in (it for top in context.map.layers for it in top.with_descendants()):
            raise_if_cancelled()
            for tile_set, cells in self._split(layer):
                scene_budget.add_cells(min(cells.size[0] * cells.size[1], len(cells.chunks) * CHUNK_SIZE**2))
                self._parts.setdefault(layer, []).append((tile_set, cells))

    def tile_maps(self, layer: Layer, style: LayerStyle) -> list[Json]:
        """An empty layer gets an empty map with the first tile set, ready to paint."""
        tiled_map = self._context.map
        parts = self._parts.get(layer) or [(it, TileCells()) for it in tiled_map.tile_sets.values()][:1]
        self._context.plan.leave_out(
            "The order in which large tiles of different tile sets cover each other",
            layer.name,
            len(parts) > 1 and any(_may_overlap(tile_set, tiled_map.tile_size) for tile_set, _ in parts),
        )
        return [self._tile_map(tile_set, cells, style) for tile_set, cells in parts]

    def _tile_map(self, tile_set: TileSet, cells: TileCells, style: LayerStyle) -> Json:
        tiled_map, writer = self._context.map, self._context.tile_sets
        is_solid = writer.has_collision(tile_set) if style.is_solid is None else style.is_solid
        return raw_node(
            tile_set.name,
            "TileMap2D",
            tileSet=writer.url_of(tile_set, all_solid=bool(style.is_solid)),
            tileSize=omit_default(tile_set.tile_size, tiled_map.tile_size),
            drawOrder=MISSING if tiled_map.render_order == "right-down" else tiled_map.render_order,
            tint=style.tint_prop(),
            solid=omit_default(True, is_solid),
            **tile_props(cells),
        )

    def _split(self, layer: Layer) -> Iterator[tuple[TileSet, TileCells]]:
        if layer.gids is None:
            return
        from scipy import ndimage  # slow to load, so a map that the reader refuses does not wait for it

        tile_sets = list(self._context.map.tile_sets.items())
        first_gids = np.array([first for first, _ in tile_sets], np.uint32)
        owners = np.searchsorted(first_gids, layer.gids & GID_NUMBER_BITS, "right").astype(np.int16)  # from 1
        boxes = ndimage.find_objects(owners)
        self._budget.spend(limits.SPANNED_CELLS, sum(owners[box].size for box in boxes if box))
        kept = 0
        for index, box in enumerate(boxes):
            if box:
                first_gid, tile_set = tile_sets[index]
                values = _cell_values(layer.gids[box], owners[box] == index + 1, first_gid, tile_set)
                cells = TileCells.from_array(values, (layer.corner[0] + box[1].start, layer.corner[1] + box[0].start))
                kept += cells.count
                if cells.chunks:
                    yield tile_set, cells
        self._context.plan.leave_out("Tiles that no tile set has", layer.name, kept < np.count_nonzero(layer.gids))


def _cell_values(gids: Array, is_own: Array, first_gid: int, tile_set: TileSet) -> Array:
    numbers = np.clip((gids & GID_NUMBER_BITS).astype(np.int32) - first_gid, 0, MAX_TILES)
    exists = np.zeros(MAX_TILES + 1, bool)
    is_size_unknown = tile_set.sheet and not tile_set.sheet.size[0]  # the tiles are kept for when the image is back
    exists[: MAX_TILES if is_size_unknown else tile_set.sheet_tile_count] = True
    exists[[number for number, tile in tile_set.tiles.items() if tile.image]] = True
    values = numbers + 1
    for theirs, ours in _FLAGS.items():
        values[gids & theirs != 0] |= ours
    return np.where(is_own & exists[numbers], values, 0)


def _may_overlap(tile_set: TileSet, cell_size: tuple[int, int]) -> bool:
    is_larger = tile_set.tile_size[0] > cell_size[0] or tile_set.tile_size[1] > cell_size[1]
    return any(tile_set.offset) or (is_larger and not tile_set.fits_to_cell)
