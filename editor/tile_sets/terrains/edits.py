"""Edits of a tile set's terrain sets. Each returns changed JSON. Sets are counted from 0, and terrains from 1."""

import itertools
from collections.abc import Iterable, Mapping

from diorama.editor.tile_sets.edits import with_entries
from diorama.runtime.nodes.tiles.terrain_patterns import EMPTY, Pattern, implied_center, in_mode
from diorama.runtime.scene.json_address import MISSING, with_value
from diorama.runtime.scene.json_text import Json

CENTER = 8  # stands beside the eight peering bits

_COLORS = ("#44cc55", "#f0883e", "#4aa3ff", "#e85aad", "#f2d43d", "#9a6bff", "#2fd6c8", "#ff5a52")


def with_new_terrain_set(data: Json, mode: str) -> Json:
    sets = data.get("terrainSets", [])
    new = {"name": unused_name("Terrain Set", [it.get("name") for it in sets]), "mode": mode, "terrains": []}
    return with_new_terrain(with_value(data, ("terrainSets",), [*sets, new]), len(sets))


def without_terrain_set(data: Json, index: int) -> Json:
    data = with_value(data, ("terrainSets", index), MISSING)
    return data if data["terrainSets"] else with_value(data, ("terrainSets",), MISSING)


def with_new_terrain(data: Json, index: int) -> Json:
    all_terrains = [terrain for it in data["terrainSets"] for terrain in it.get("terrains", [])]
    used = [it.get("color") for it in all_terrains]
    new = {
        "name": unused_name("Terrain", [it.get("name") for it in all_terrains]),
        "color": min(_COLORS, key=used.count),
    }
    return with_value(data, ("terrainSets", index, "terrains"), [*data["terrainSets"][index].get("terrains", []), new])


def without_terrain(data: Json, index: int, terrain: int) -> Json:
    def renumbered(other: int) -> int:
        return 0 if other == terrain else other - (other > terrain)

    marks = {}
    for number, (pattern, center) in marks_of(data, index).items():
        marks[number] = tuple(map(renumbered, pattern)), renumbered(center)
    return with_marks(with_value(data, ("terrainSets", index, "terrains", terrain - 1), MISSING), index, marks)


def marks_of(data: Json, index: int) -> dict[int, tuple[Pattern, int]]:
    """Returns the pattern of each tile in a set, and the terrain at its centre."""
    terrain_set = data["terrainSets"][index]
    mode, centers = terrain_set.get("mode", "cornersAndEdges"), terrain_set.get("centers", {})
    return {
        int(key): (tuple(bits), centers.get(key) or implied_center(in_mode(bits, mode), mode))
        for key, bits in terrain_set.get("tiles", {}).items()
    }


def with_marks(data: Json, index: int, marks: Mapping[int, tuple[Pattern, int]]) -> Json:
    """Gives tiles a pattern and a centre, where 0 leaves the centre to the pattern. A tile with neither leaves the set.

    A centre is written only if the pattern does not imply it, as for the lone tile of a blob.
    """
    mode = data["terrainSets"][index].get("mode", "cornersAndEdges")
    patterns, centers = {}, {}
    for number, (pattern, center) in marks.items():
        center = 0 if mode == "corners" else center
        patterns[number] = list(pattern) if center or any(pattern) else MISSING
        centers[number] = MISSING if center in (0, implied_center(in_mode(pattern, mode), mode)) else center
    data = with_entries(data, ("terrainSets", index, "tiles"), patterns)
    return with_entries(data, ("terrainSets", index, "centers"), centers)


def painted_marks(mark: tuple[Pattern, int] | None, bits: Iterable[int], terrain: int) -> tuple[Pattern, int]:
    """Returns a tile's pattern and centre with a terrain at some bits, among which CENTER may be."""
    pattern, center = mark or (EMPTY, 0)
    values = [*pattern, center]
    for bit in bits:
        values[bit] = terrain
    return tuple(values[:CENTER]), values[CENTER]


def unused_name(stem: str, taken: list[str]) -> str:
    return next(name for count in itertools.count(1) if (name := f"{stem} {count}") not in taken)
