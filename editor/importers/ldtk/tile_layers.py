"""The tiles of Tiles layers and auto layers.

A tile map holds one tile in a cell, on its grid, at one opacity. A layer that has more becomes several maps.
"""

from collections import defaultdict
from itertools import chain
from typing import NamedTuple

import numpy as np

from diorama.editor.importers.ldtk.limits import MAX_SHIFTED_TILES, MAX_STACK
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
    _require_limits(tiles.corners, layer)
    numbers = sheet.numbers_at(tiles.sources)
    is_in_image = ((tiles.sources >= 0) & (tiles.sources < sheet.size)).all(axis=1)
    plan.leave_out("tiles that lie outside their image", layer.name, not is_in_image.all())
    alphas = np.round(tiles.alphas * layer.record.number("__opacity", 1, 0, 1) * 255).astype(int)
    is_cut_off = numbers < 0
    keys = np.column_stack([_depths(tiles.corners, grid), tiles.corners % grid, alphas, is_cut_off])
    groups: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for index, key in zip(np.flatnonzero(is_in_image).tolist(), keys[is_in_image].tolist(), strict=True):
        groups[tuple(key)].append(index)
    spare = grid - sheet.tile_size
    to_pivot = layer.definition.pair("tilePivotX", "tilePivotY", 0, 0, 1) * spare
    fewest = _FEW_TILES if len(groups) > _MANY_MAPS else 1
    as_sprites = {key for key, indices in groups.items() if key[-1] or len(indices) < fewest}
    budget.add_nodes(sum(len(groups[key]) for key in as_sprites))
    plan.leave_out("the tags and data of tiles that became sprites", layer.name, as_sprites and sheet.has_tile_data)
    nodes = []
    for key, indices in sorted(groups.items()):
        raise_if_cancelled()
        _, x, y, alpha, _ = key
        if key in as_sprites:
            nodes += [_sprite(tiles, index, sheet, to_pivot, tint_of(alpha)) for index in indices]
            continue
        flips = tiles.flips[indices]
        values = numbers[indices] + 1 + (flips & 1) * FLIP_X + (flips >> 1) * FLIP_Y
        cells = TileCells().painted(tiles.corners[indices] // grid, values)
        assert cells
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
        rows = np.fromiter(chain.from_iterable(map(_numbers_of, listed)), float).reshape(-1, 6)
        if not ((rows >= (*[-MAX_PIXELS] * 4, 0, 0)) & (rows <= (*[MAX_PIXELS] * 4, 3, 1))).all():
            raise ValueError
    except (KeyError, TypeError, ValueError, OverflowError):
        rows = np.array([_read_tile(layer.record.item(raw, "tile", index)) for index, raw in enumerate(listed)])
    whole = np.round(rows).astype(int)
    return PlacedTiles(whole[:, 0:2], whole[:, 2:4], whole[:, 4], rows[:, 5])


def _numbers_of(raw: Json) -> tuple[float, ...]:
    (x, y), (source_x, source_y) = raw["px"], raw["src"]
    return x, y, source_x, source_y, raw["f"], raw.get("a", 1)


def _read_tile(tile: Record) -> tuple[float, ...]:
    return *tile.numbers("px", 2), *tile.numbers("src", 2), tile.whole("f", 0, 0, 3), tile.number("a", 1, 0, 1)


def _require_limits(corners: Array, layer: Layer) -> None:
    if np.ptp(corners // layer.grid_size, axis=0).max() >= MAX_TILE_MAP_SIDE:
        cause = f"Its tiles are more than {MAX_TILE_MAP_SIDE:,} cells apart"
    elif np.unique(corners @ (1, 4 * MAX_PIXELS), return_counts=True)[1].max() > MAX_STACK:
        cause = f"It stacks more than {MAX_STACK} tiles in one place"
    elif (corners % layer.grid_size).any(axis=1).sum() > MAX_SHIFTED_TILES:
        cause = f"More than {MAX_SHIFTED_TILES:,} of its tiles lie off its grid"
    else:
        return
    raise layer.record.error(f"{cause}, which is the limit.", "too-large")


def _depths(corners: Array, grid: int) -> list[int]:
    """Returns, for each tile, a number that is higher than that of every earlier tile which it overlaps.

    Tiles that are shifted alike from the grid overlap only at the very same place, so they may share a number.
    """
    next_at_place: dict[tuple[int, int], int] = {}
    front_of_cell: dict[tuple[int, int], tuple[int, tuple[int, int]]] = {}  # the depth and shift of its front tiles
    depths = []
    for x, y in corners.tolist():
        left, top, right, bottom = x // grid, y // grid, (x + grid - 1) // grid, (y + grid - 1) // grid
        cells, shift = {(left, top), (right, top), (left, bottom), (right, bottom)}, (x % grid, y % grid)
        depth = next_at_place.get((x, y), 0)
        for cell in cells:
            if front := front_of_cell.get(cell):
                depth = max(depth, front[0] + (front[1] != shift))
        for cell in cells:
            front_of_cell[cell] = (depth, shift)
        next_at_place[x, y] = depth + 1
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
