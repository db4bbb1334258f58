"""Reads terrain sets, and the terrain types and Wang sets that they replaced in Tiled 1.5."""

import re
from collections.abc import Mapping

from diorama.editor.importers.tiled.reading.entry import Entry, as_number, describe
from diorama.editor.importers.tiled.reading.model import Color, TerrainSet
from diorama.runtime.nodes.tiles.tile_set_file import MAX_TERRAINS, MAX_TILES
from diorama.runtime.scene.json_text import Json

_COLORS = [(255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 119, 0, 255), (0, 233, 255, 255)]
_OLD_WANG_ID = re.compile(r"0x[0-9a-f]{1,8}", re.IGNORECASE)


def read_terrain_sets(tile_set: Entry, old_corners: Mapping[int, Json]) -> list[TerrainSet]:
    """`old_corners` has the "terrain" value of each tile that has one."""
    found = [_wang_set(it) for it in tile_set.entries("wangsets", "terrain set")]
    if terrains := _terrains(tile_set, "terrains"):
        tiles = {number: _old_corners(tile_set, it, len(terrains)) for number, it in old_corners.items()}
        found.insert(0, TerrainSet("Terrains", "corner", terrains, tiles))
    if any(len(it.terrains) > MAX_TERRAINS for it in found):
        tile_set.fail(f"a terrain set has more than {MAX_TERRAINS} terrains, which is the limit", "too-large")
    return found


def _wang_set(entry: Entry) -> TerrainSet:
    # Old sets number their edge colours and their corner colours separately, each from 1.
    edges, corners = _terrains(entry, "edgecolors"), _terrains(entry, "cornercolors")
    terrains = _terrains(entry, "colors") or edges + corners
    tiles = {}
    for tile in entry.entries("wangtiles", "terrain tile"):
        wang_id = _wang_id(tile)
        wang_id[1::2] = [it and it + len(edges) for it in wang_id[1::2]]
        if not all(0 <= it <= len(terrains) for it in wang_id):
            tile.fail(f'"wangid" names a terrain that is not among the {len(terrains)} of its set')
        number = tile.integer("tileid", None, high=MAX_TILES - 1)
        if sum(tile.flag(key) for key in ("hflip", "vflip", "dflip")):
            entry.leave_out("Flipped tiles in terrain sets")
        else:
            tiles[number] = wang_id
    has_edges, has_corners = (any(any(it[start::2]) for it in tiles.values()) for start in (0, 1))
    used_mode = "mixed" if has_edges == has_corners else "edge" if has_edges else "corner"
    _leave_out_extras(entry)
    return TerrainSet(entry.text("name"), entry.choice("type", ("corner", "edge", "mixed"), used_mode), terrains, tiles)


def _terrains(owner: Entry, key: str) -> list[tuple[str, Color]]:
    terrains: list[tuple[str, Color]] = []
    for entry in owner.entries(key, "terrain"):
        terrains.append((entry.text("name"), entry.color("color") or _COLORS[len(terrains) % len(_COLORS)]))
        if entry.number("probability", 1) != 1:
            entry.leave_out("The probability of terrains (that of tiles is kept)")
        _leave_out_extras(entry)
    return terrains


def _leave_out_extras(entry: Entry) -> None:
    entry.ignore("tile", "class", "properties", "propertytypes")
    if entry.raw("class") or entry.raw("properties"):
        entry.leave_out("The classes and properties of terrains and terrain sets")


def _wang_id(tile: Entry) -> list[int]:
    value = tile.raw("wangid")
    if isinstance(value, str) and _OLD_WANG_ID.fullmatch(value):
        return [int(value, 16) >> 4 * place & 0xF for place in range(8)]
    return _indices(value, 8) or tile.fail(f'"wangid" must be 8 whole numbers, and it is {describe(value)}')


def _old_corners(tile_set: Entry, value: Json, count: int) -> list[int]:
    indices = _indices(value, 4)
    if not indices or not all(-1 <= it < count for it in indices):
        tile_set.fail(f'a tile\'s "terrain" must name 4 of the {count} terrains, and it is {describe(value)}')
    top_left, top_right, bottom_left, bottom_right = (it + 1 for it in indices)
    return [0, top_right, 0, bottom_right, 0, bottom_left, 0, top_left]


def _indices(value: Json, count: int) -> list[int] | None:
    """Reads a list, or text with commas in which a blank stands for -1."""
    parts = value.split(",", count) if isinstance(value, str) else value
    if not isinstance(parts, list) or len(parts) != count:
        return None
    numbers = [-1.0 if isinstance(it, str) and not it.strip() else as_number(it) for it in parts]
    whole = [int(it) for it in numbers if it is not None and it.is_integer()]
    return whole if len(whole) == count else None
