"""The tiles of Tiles layers and auto layers.

A tile map holds one tile in a cell, on its grid, at one opacity. A layer that has more becomes several maps.
"""

from collections import defaultdict
from itertools import product
from typing import NamedTuple

import numpy as np

from diorama.editor.importers.ldtk.project import Layer
from diorama.editor.importers.ldtk.record import MAX_PIXELS, Record
from diorama.editor.importers.ldtk.tile_sets import Sheet
from diorama.editor.importers.node_json import omit_default, raw_node
from diorama.editor.importers.plan import ImportPlan
from diorama.editor.importers.source import SceneBudget
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.cells import CHUNK_SIZE, FLIP_X, FLIP_Y, MAX_TILE_MAP_SIDE, TileCells
from diorama.runtime.nodes.tiles.cells_field import tile_props
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.progress import raise_if_cancelled

MAX_STACK = 64  # tiles at exactly one place
_MANY_MAPS = 24  # past this, as with rules that shift tiles at random, a map of few tiles becomes sprites
_FEW_TILES = 16


class PlacedTiles(NamedTuple):
    """A layer's tiles from the back to the front, with a row for each."""

    corners: Array  # in the layer
    sources: Array  # in the image
    flips: Array  # 1 for x, plus 2 for y
    alphas: Array


def tile_count(layer: Layer) -> int:
    return len(layer.record.items(_tiles_key(layer)))


def tile_nodes(layer: Layer, sheet: Sheet, budget: SceneBudget, plan: ImportPlan) -> list[Json]:
    """Returns the maps and sprites that draw a layer's tiles, from the back to the front."""
    tiles, grid = _read_tiles(layer), layer.grid_size
    numbers = sheet.numbers_at(tiles.sources)
    is_in_image = ((tiles.sources >= 0) & (tiles.sources < sheet.size)).all(axis=1)
    plan.leave_out("tiles that lie outside their image", layer.name, not is_in_image.all())
    alphas = np.round(tiles.alphas * layer.record.number("__opacity", 1, 0, 1) * 255).astype(int)
    keys = np.column_stack([_depths(tiles.corners, layer), tiles.corners % grid, alphas, numbers < 0])
    groups: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for index, key in zip(np.flatnonzero(is_in_image).tolist(), keys[is_in_image].tolist(), strict=True):
        groups[tuple(key)].append(index)
    spare = grid - sheet.tile_size
    to_pivot = layer.definition.pair("tilePivotX", "tilePivotY", 0, 0, 1) * spare
    nodes = []
    for (_, x, y, alpha, is_cut_off), indices in sorted(groups.items()):
        raise_if_cancelled()
        if is_cut_off or (len(groups) > _MANY_MAPS and len(indices) < _FEW_TILES):
            budget.add_nodes(len(indices))
            nodes += [_sprite(tiles, index, sheet, to_pivot, tint_of(alpha)) for index in indices]
            continue
        flips = tiles.flips[indices]
        values = numbers[indices] + 1 + (flips & 1) * FLIP_X + (flips >> 1) * FLIP_Y
        if not (cells := TileCells().painted(tiles.corners[indices] // grid, values)):
            raise layer.record.error(f"Its tiles are more than {MAX_TILE_MAP_SIDE:,} cells apart.", "too-large")
        position = np.add(to_pivot, (x, y - spare))  # a map stands a tile of another size on the bottom of its cell
        props = {"tileSize": [grid, grid] if spare else MISSING, "tint": tint_of(alpha)}
        nodes.append(tile_map("Tiles", sheet.url, cells, budget, position=omit_default(0, position), **props))
    return nodes


def tile_map(name: str, tile_set_url: str, cells: TileCells, budget: SceneBudget, **props: Json) -> Json:
    budget.add_nodes()
    budget.add_cells(min(cells.size[0] * cells.size[1], len(cells.chunks) * CHUNK_SIZE**2))
    return raw_node(name, "TileMap2D", tileSet=tile_set_url, **props, **tile_props(cells))


def tint_of(alpha: int) -> Json:
    return MISSING if alpha == 255 else f"#ffffff{alpha:02x}"


def _tiles_key(layer: Layer) -> str:
    return "gridTiles" if layer.kind == "Tiles" else "autoLayerTiles"


def _read_tiles(layer: Layer) -> PlacedTiles:
    """Reads the tiles all at once. Only if that fails are they read one by one, to name the faulty one."""
    listed = layer.record.items(_tiles_key(layer))
    try:
        rows = np.array([(*it["px"], *it["src"], it["f"], it.get("a", 1), len(it["px"])) for it in listed], float)
        low, high = (*[-MAX_PIXELS] * 4, 0, 0, 2), (*[MAX_PIXELS] * 4, 3, 1, 2)
        if not ((rows >= low) & (rows <= high)).all():
            raise ValueError
    except (KeyError, TypeError, ValueError, OverflowError):
        rows = np.array([_read_tile(layer.record.item(raw, "tile", index)) for index, raw in enumerate(listed)])
    whole = np.round(rows).astype(int)
    return PlacedTiles(whole[:, 0:2], whole[:, 2:4], whole[:, 4], rows[:, 5])


def _read_tile(tile: Record) -> tuple[float, ...]:
    return *tile.numbers("px", 2), *tile.numbers("src", 2), tile.whole("f", 0, 0, 3), tile.number("a", 1, 0, 1)


def _depths(corners: Array, layer: Layer) -> list[int]:
    """Returns, for each tile, a number that is higher than that of every earlier tile which it overlaps."""
    grid = layer.grid_size
    if np.unique(corners @ (1, 4 * MAX_PIXELS), return_counts=True)[1].max() > MAX_STACK:
        raise layer.record.error(
            f"It stacks more than {MAX_STACK} tiles in one place, which is the limit.", "too-large"
        )
    reach = list(product((-1, 0, 1), repeat=2)) if (corners % grid).any() else [(0, 0)]
    in_cell: dict[tuple[int, int], dict[tuple[int, int], int]] = defaultdict(dict)
    depths = []
    for x, y in corners.tolist():
        raise_if_cancelled()
        column, row, depth = x // grid, y // grid, 0
        for right, down in reach:
            for (other_x, other_y), other_depth in in_cell.get((column + right, row + down), {}).items():
                if other_depth >= depth and abs(other_x - x) < grid and abs(other_y - y) < grid:
                    depth = other_depth + 1
        in_cell[column, row][x, y] = depth
        depths.append(depth)
    return depths


def _sprite(tiles: PlacedTiles, index: int, sheet: Sheet, offset: Array, tint: Json) -> Json:
    assert sheet.image
    source, flips = tiles.sources[index], np.array([tiles.flips[index] & 1, tiles.flips[index] >> 1], bool)
    size = np.minimum(sheet.tile_size, sheet.size - source)
    return raw_node(
        "Tile",
        "Sprite2D",
        position=(tiles.corners[index] + offset + flips * (sheet.tile_size - size)).tolist(),
        texture=sheet.image.url,
        region=[*source.tolist(), *size.tolist()],
        anchor=[0, 0],
        pixelArt=True,
        flipX=omit_default(False, flips[0]),
        flipY=omit_default(False, flips[1]),
        tint=tint,
    )
