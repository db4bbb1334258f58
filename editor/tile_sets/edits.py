"""Edits of a tile set's tiles. Each returns changed JSON, and leaves out what equals its default."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from diorama.editor.tile_sets.shapes import is_whole_tile
from diorama.editor.tile_sets.tags import SUGGESTED_TAGS
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.json_address import MISSING, Address, as_json, value_at, with_value
from diorama.runtime.scene.json_text import Json, with_layout_of
from diorama.runtime.scene.values import same_value

_DEFAULTS = {
    "margin": 0,
    "spacing": 0,
    "offset": [0, 0],
    "fitToCell": False,
    "collision": "solid",
    "texture": "",
    "transparentColor": "",
    "customProperties": {},
}
_TILE_DEFAULTS = {"tags": [], "animation": [], "probability": 1, "customProperties": {}}


def with_setting(data: Json, key: str, value: Json) -> Json:
    return with_value(data, (key,), MISSING if value == _DEFAULTS.get(key, MISSING) else value)


def with_entries(data: Json, address: Address, entries: Mapping[int, Json]) -> Json:
    """Sets entries of the object at `address`, whose keys are tile numbers. MISSING removes one.

    Keys that were in order stay in order.
    """
    old = value_at(data, address)
    old = {} if old is MISSING else old
    new = old | {str(number): with_value(old.get(str(number)), (), entry) for number, entry in entries.items()}
    keys = [key for key, entry in new.items() if entry is not MISSING]
    if list(old) == sorted(old, key=_numeric_order):
        keys.sort(key=_numeric_order)
    return with_value(data, address, with_layout_of(old, {key: new[key] for key in keys}) or MISSING)


def with_tile_values(data: Json, numbers: Iterable[int], key: str, value: Json | Callable[[int], Json]) -> Json:
    """Sets a key of several tiles, to one value or to what a function gives for each tile's number."""
    default = data.get("collision", "solid") if key == "collision" else _TILE_DEFAULTS.get(key, MISSING)
    entries = {}
    for number in numbers:
        new = value(number) if callable(value) else value
        entry = with_value(tile_entry(data, number), (key,), MISSING if new == default else new)
        entries[number] = entry or MISSING
    return with_entries(data, ("tiles",), entries)


def tile_entry(data: Json, number: int) -> Json:
    return data.get("tiles", {}).get(str(number), {})


def collision_of(data: Json, number: int) -> str:
    return tile_entry(data, number).get("collision", data.get("collision", "solid"))


def with_shapes(data: Json, shapes: Mapping[int, list[Array]], size_of: Callable[[int], tuple[int, int]]) -> Json:
    """Gives tiles their shapes. A tile with none stops colliding, and one that gets some starts to, unless it has tags.

    A tagged tile is left as it is, since spikes or a ladder have a shape for their area and need not be solid.
    """

    def shapes_json(number: int) -> Json:
        outlines = shapes[number]
        is_implied = not outlines or is_whole_tile(outlines, size_of(number))
        return MISSING if is_implied else as_json([it.astype(float).tolist() for it in outlines], 2)

    def collision(number: int) -> str:
        old = collision_of(data, number)
        if not shapes[number]:
            return "none"
        return "solid" if old == "none" and not tile_entry(data, number).get("tags") else old

    return with_tile_values(with_tile_values(data, shapes, "collision", collision), shapes, "shapes", shapes_json)


def with_image_tiles(data: Json, first: int, urls: Sequence[str]) -> Json:
    return with_entries(data, ("tiles",), {number: {"texture": url} for number, url in enumerate(urls, first)})


def without_tiles(data: Json, numbers: Iterable[int]) -> Json:
    """Removes tiles, and takes them out of the terrain sets and of other tiles' animations."""
    removed = dict.fromkeys(numbers, MISSING)
    data = with_entries(data, ("tiles",), removed)
    for index in range(len(data.get("terrainSets", []))):
        for key in ("tiles", "centers"):
            data = with_entries(data, ("terrainSets", index, key), removed)

    def frames(number: int) -> Json:
        return [it for it in tile_entry(data, number)["animation"] if it["tile"] not in removed]

    animated = [int(key) for key, entry in data.get("tiles", {}).items() if entry.get("animation")]
    return with_tile_values(data, animated, "animation", frames)


def with_tag(data: Json, numbers: Sequence[int], tag: str, is_set: bool) -> Json:
    """Adds or removes a tag. A tile that gets a suggested tag stops being solid."""

    def tags(number: int) -> list[str]:
        old = tile_entry(data, number).get("tags", [])
        if is_set:
            return old if tag in old else [*old, tag]
        return [it for it in old if it != tag]

    if is_set and tag in SUGGESTED_TAGS:
        solid = [it for it in numbers if collision_of(data, it) == "solid"]
        data = with_tile_values(data, solid, "collision", "none")
    return with_tile_values(data, numbers, "tags", tags)


def shared_properties(data: Json, numbers: Sequence[int]) -> Json:
    """Returns the custom properties that are the same on all these tiles."""
    first, *others = [_properties_of(data, it) for it in numbers] or [{}]
    return {name: entry for name, entry in first.items() if all(same_value(it.get(name), entry) for it in others)}


def with_shared_properties(data: Json, numbers: Sequence[int], properties: Json) -> Json:
    """Replaces the custom properties that these tiles share. Each tile keeps its others."""
    replaced = shared_properties(data, numbers).keys() | properties.keys()

    def new_properties(number: int) -> Json:
        own = _properties_of(data, number)
        return {name: entry for name, entry in own.items() if name not in replaced} | properties

    return with_tile_values(data, numbers, "customProperties", new_properties)


def with_animation(data: Json, number: int, frames: Sequence[tuple[int, float]]) -> Json:
    """Sets a tile's frames, each as a tile and its seconds. Other keys of the frames that stay in place are kept."""
    old = tile_entry(data, number).get("animation", [])
    new = []
    for index, (tile, seconds) in enumerate(frames):
        frame = old[index] if value_at(old, (index, "tile")) == tile else {"tile": tile}
        new.append(with_value(frame, ("seconds",), as_json(float(seconds), 4)))
    return with_tile_values(data, [number], "animation", new)


def _properties_of(data: Json, number: int) -> Json:
    """A file whose `customProperties` is not an object still opens, with a warning."""
    properties = tile_entry(data, number).get("customProperties")
    return properties if isinstance(properties, dict) else {}


def _numeric_order(key: str) -> tuple[int, str]:
    return len(key), key
