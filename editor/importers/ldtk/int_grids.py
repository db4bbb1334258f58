"""IntGrid layers: their values become the plain, tagged tiles of a tile set, which collide by their names."""

from itertools import count
from typing import NamedTuple

import numpy as np

from diorama.editor.importers.ldtk.meanings import LADDER, PLATFORM, SCENERY, WALL, WATER, Meaning, is_floor, meaning_of
from diorama.editor.importers.ldtk.project import Layer
from diorama.editor.importers.ldtk.record import Record
from diorama.editor.importers.node_json import raw_node
from diorama.editor.importers.plan import DECIDED, ImportPlan
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.tile_areas import TILES_SHAPE
from diorama.runtime.nodes.tiles.tile_set_file import MAX_TILE_SIDE, MAX_TILES
from diorama.runtime.scene.fields.custom_properties import make_entry
from diorama.runtime.scene.json_text import Json

_MAX_VALUES_DESCRIBED = 20
_MAX_VALUES = 1000


class IntGridValue(NamedTuple):
    name: str
    group: str
    color: str
    meaning: Meaning


def values_of(definition: Record, is_top_down: bool = False) -> dict[int, IntGridValue]:
    """Returns the values that a layer defines. One whose names say nothing is solid."""
    if len(definition.items("intGridValues")) > _MAX_VALUES:
        raise definition.error(f"It has more than {_MAX_VALUES:,} IntGrid values, which is the limit.", "too-large")
    groups = {it.uid(): it.text("identifier", "") for it in definition.children("intGridValuesGroups", "group")}
    values = {}
    for index, record in enumerate(definition.children("intGridValues", "value")):
        name, group = record.text("identifier", ""), groups.get(record.whole("groupUid", 0), "")
        meaning = meaning_of(name, group, definition.text("identifier")) or WALL
        if is_top_down and is_floor(name) and not meaning_of(name, group):
            meaning = SCENERY
        if is_top_down and meaning == WATER:
            meaning = SCENERY._replace(tag=WATER.tag)
        number = record.whole("value", index + 1, 1, MAX_TILES)  # before LDtk 0.8, the order gave the numbers
        values[number] = IntGridValue(name, group, record.color("color"), meaning)
    return values


def add_int_grid_tile_set(definition: Record, values: dict[int, IntGridValue], plan: ImportPlan) -> str:
    """Tile 0 is value 1, so a cell of the map holds the value itself, except at a ladder's landing."""
    name, size = definition.text("identifier"), definition.whole("gridSize", low=1, high=MAX_TILE_SIDE)
    tiles = {str(number - 1): _tile(number, values[number]) for number in sorted(values)}
    for number, landing in _landings_of(values).items():
        tiles[str(landing - 1)] = _tile(number, values[number]) | {"collision": PLATFORM.collision}
    if values:
        shown = list(values.items())[:_MAX_VALUES_DESCRIBED]
        decisions = "; ".join(
            f"{it.name[:60] or f'value {number}'} is {it.meaning.description}" for number, it in shown
        )
        more = ", and so on" if len(values) > len(shown) else ""
        plan.warn(DECIDED, f"In the IntGrid {name[:60]}, {decisions}{more}. Edit its tile set to change that.")
    icons = any(it.has("tile") for it in definition.children("intGridValues", "value"))
    plan.leave_out("the icons of IntGrid values, which have their colours instead", name, icons)
    return plan.add_tile_set(name, {"tileSize": [size, size], "tiles": tiles})


def with_ladder_landings(cells: Array, values: dict[int, IntGridValue]) -> Array:
    """Makes a ladder hold from above where it passes a floor, so that walking across it is not falling down it."""
    is_wall = np.isin(cells, [number for number, it in values.items() if it.meaning == WALL])
    is_floor_top = np.pad(is_wall[1:] & ~is_wall[:-1], ((1, 0), (1, 1)))
    is_beside_floor = is_floor_top[: len(cells), :-2] | is_floor_top[: len(cells), 2:]
    for number, landing in _landings_of(values).items():
        cells = np.where(is_beside_floor & (cells == number), landing, cells)
    return cells


def _landings_of(values: dict[int, IntGridValue]) -> dict[int, int]:
    """Gives each ladder's value a second, unused number, for its one-way tile."""
    ladders = sorted(number for number, it in values.items() if it.meaning == LADDER)
    return dict(zip(ladders, (it for it in count(1) if it not in values), strict=False))


def tag_areas(values: dict[int, IntGridValue]) -> list[Json]:
    """Returns the children of an IntGrid's map that make its hazards hurt and its water wet."""
    scripts = {it.meaning.tag: it.meaning.script for it in values.values() if it.meaning.script}
    return [
        raw_node(tag.title(), "Area2D", collider={"shape": TILES_SHAPE, "tag": tag}) | {"script": script}
        for tag, script in scripts.items()
    ]


def cells_of(layer: Layer) -> Array:
    """Returns a layer's values by row and column."""
    record, (columns, rows) = layer.record, layer.cell_counts
    if not record.has("intGridCsv"):
        return _cells_before_csv(layer)
    listed = record.wholes("intGridCsv", MAX_TILES)
    if len(listed) != columns * rows:
        raise record.error(f"'intGridCsv' has {len(listed):,} values, and the layer is {columns:,} × {rows:,} cells.")
    return listed.reshape(rows, columns)


def _cells_before_csv(layer: Layer) -> Array:
    """Before LDtk 0.8, only the painted cells were listed, with values from 0."""
    if not layer.record.has("intGrid"):
        raise layer.record.wrong("intGridCsv", "a list")
    columns, rows = layer.cell_counts
    cells = np.zeros(columns * rows, np.int32)
    for index, raw in enumerate(layer.record.items("intGrid")):
        cell = layer.record.item(raw, "cell", index)
        cells[cell.whole("coordId", low=0, high=len(cells) - 1)] = cell.whole("v", low=-1, high=MAX_TILES - 1) + 1
    return cells.reshape(rows, columns)


def _tile(number: int, value: IntGridValue) -> Json:
    tags = list(dict.fromkeys(filter(None, (value.name, value.group, value.meaning.tag))))
    return {
        "color": value.color,
        "collision": value.meaning.collision,
        **({"tags": tags} if tags else {}),
        "customProperties": {"value": make_entry("number", number)},
    }
