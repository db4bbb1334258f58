"""Marks a block of tiles as one terrain at once: by a layout, or by what their pictures show."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from diorama.editor.tile_sets.sheet_grid import SheetGrid
from diorama.editor.tile_sets.terrains.detection import detect_masks
from diorama.editor.tile_sets.terrains.edits import with_marks, with_new_terrain, with_new_terrain_set
from diorama.editor.tile_sets.terrains.layouts import LAYOUTS, Layout, pattern_of_mask
from diorama.editor.tile_sets.terrains.table import TerrainTable
from diorama.runtime.nodes.tiles.cells import Cell
from diorama.runtime.nodes.tiles.terrain_patterns import BITS_OF_MODE, MODE_LABELS, Pattern
from diorama.runtime.nodes.tiles.tile_set import TERRAIN_MODES, TileSet
from diorama.runtime.scene.json_address import with_value
from diorama.runtime.scene.json_text import Json

MAX_DETECTED_TILES = 1024

_CONVINCING_AGREEMENT = 0.8


class Proposal(NamedTuple):
    """One way to mark the tiles. It has no masks if its layout does not fit them."""

    name: str
    mode: str
    masks: dict[int, int]  # by tile number
    layout: Layout | None = None  # None if it was detected
    agreement: float = 0.0  # the share of its bits that the pictures confirm


def proposals_for(tile_set: TileSet, selected: Sequence[int]) -> list[Proposal]:
    """Returns the ways to mark some tiles, the likeliest first.

    A layout starts at the top left of the selection. With one tile or none, it may take any of the sheet's tiles, and
    is also tried at the sheet's top left.
    """
    grid = SheetGrid(tile_set)
    numbers = selected if len(selected) > 1 else tile_set.numbers
    corner, block = grid.block_around(numbers)
    corners = [grid.place_of(selected[0]), corner] if len(selected) == 1 else [corner]
    end = corner[0] + block[0], corner[1] + block[1]
    layouts = [
        max((_placed(tile_set, grid, layout, it, end) for it in corners), key=lambda it: it.agreement)
        for layout in LAYOUTS
    ]
    drawn = [it for it in numbers if _is_drawn(tile_set, it)] if len(numbers) <= MAX_DETECTED_TILES else []
    detected = [
        Proposal(f"From the art: {MODE_LABELS[mode].lower()}", mode, _detected(tile_set, drawn, mode))
        for mode in TERRAIN_MODES
    ]

    def rank(proposal: Proposal) -> tuple[int, float]:
        if not proposal.masks:
            return 0, 0
        if not proposal.layout:
            return 2, len(set(proposal.masks.values())) - (proposal.mode != "edges") / 2
        covers_enough = len(selected) <= 1 or 2 * len(proposal.masks) > len(drawn)
        is_convincing = covers_enough and proposal.agreement >= _CONVINCING_AGREEMENT
        return 3 if is_convincing else 1, proposal.agreement + len(proposal.masks) / 500

    return sorted([*layouts, *detected], key=rank, reverse=True)


def variant_marks(table: TerrainTable, terrain: int, numbers: Sequence[int]) -> dict[int, tuple[Pattern, int]]:
    """Returns, for each tile, the pattern and centre of the terrain's tile whose rims are most like its own."""
    members = [it for it, pattern in table.patterns.items() if terrain in (*pattern, table.centers[it])]
    new = [it for it in numbers if it not in table.patterns and _is_drawn(table.tile_set, it)]
    seen = _detected(table.tile_set, [*members, *new], table.mode)

    def unlikeness(number: int, member: int) -> tuple[int, int]:
        return (seen[number] ^ seen[member]).bit_count(), -table.patterns[member].count(terrain)

    originals = {number: min(members, key=partial(unlikeness, number)) for number in new}
    return {number: (table.patterns[it], table.centers[it]) for number, it in originals.items()}


def with_terrain_set_up(data: Json, proposal: Proposal, name: str, around: str = "") -> tuple[Json, int, int]:
    """Returns the JSON with the tiles marked as the named terrain, and the numbers of its set and of that terrain.

    `around` names the terrain that it is drawn on, if any. Terrains that the tile set lacks are added.
    """
    sets = data.get("terrainSets", [])
    suitable = (
        index
        for wanted in (name, around)
        for index, it in enumerate(sets)
        if wanted
        and wanted in _names(it)
        and (it.get("mode", TERRAIN_MODES[0]) == proposal.mode or not it.get("tiles"))
    )
    index = next(suitable, len(sets))
    if index == len(sets):
        data = with_value(with_new_terrain_set(data, proposal.mode), ("terrainSets", index, "name"), name)
        data = with_value(data, ("terrainSets", index, "terrains", 0, "name"), name)
    data = with_value(data, ("terrainSets", index, "mode"), proposal.mode)
    for missing in filter(None, (name, around)):
        if missing not in (names := _names(data["terrainSets"][index])):
            data = with_value(
                with_new_terrain(data, index), ("terrainSets", index, "terrains", len(names), "name"), missing
            )
    names = _names(data["terrainSets"][index])
    terrain, outside = names.index(name) + 1, names.index(around) + 1 if around else 0
    marks = {
        it: (pattern_of_mask(mask, proposal.mode, terrain, outside), terrain) for it, mask in proposal.masks.items()
    }
    return with_marks(data, index, marks), index, terrain


def _placed(tile_set: TileSet, grid: SheetGrid, layout: Layout, corner: Cell, end: Cell) -> Proposal:
    masks = {}
    if np.less_equal(np.add(corner, layout.size), end).all():
        placed = {grid.number_at((corner[0] + x, corner[1] + y)): mask for x, y, mask in layout.cells()}
        masks = {it: mask for it, mask in placed.items() if it is not None and _is_drawn(tile_set, it)}
    return Proposal(layout.name, layout.mode, masks, layout, _agreement(tile_set, masks, layout.mode))


def _names(terrain_set: Json) -> list[str]:
    return [it.get("name", "") for it in terrain_set.get("terrains", [])]


def _is_drawn(tile_set: TileSet, number: int) -> bool:
    picture = tile_set.picture_of(number)
    return picture is not None and bool(picture.pixels[..., 3].any())


def _detected(tile_set: TileSet, numbers: Sequence[int], mode: str) -> dict[int, int]:
    if len(numbers) < 2:
        return {}
    return dict(zip(numbers, detect_masks([tile_set.image_of(it).pixels for it in numbers], mode), strict=True))


def _agreement(tile_set: TileSet, masks: dict[int, int], mode: str) -> float:
    if not (seen := _detected(tile_set, list(masks), mode)):
        return 0.0
    return float(
        np.mean([(masks[it] ^ mask) >> bit & 1 == 0 for it, mask in seen.items() for bit in BITS_OF_MODE[mode]])
    )
