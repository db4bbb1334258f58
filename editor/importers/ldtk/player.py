"""The entity that is the player, which becomes a character that can be played at once."""

from typing import NamedTuple

import numpy as np

from diorama.editor.importers.ldtk.entities import EntityPrefab, size_of
from diorama.editor.importers.ldtk.entity_looks import pivot_of
from diorama.editor.importers.ldtk.fields import FieldConverter
from diorama.editor.importers.ldtk.int_grids import cells_of, values_of
from diorama.editor.importers.ldtk.meanings import LADDER, PLATFORM, WALL, is_floor
from diorama.editor.importers.ldtk.project import INT_GRID, Layer
from diorama.editor.importers.ldtk.record import Record
from diorama.editor.importers.ldtk.tile_sets import Sheet, TileRect
from diorama.editor.importers.node_json import raw_node
from diorama.editor.importers.plan import ImportPlan
from diorama.editor.operations.presets import platformer_player
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json

CAMERA, CONTROLLER = "Camera", "Controller"

_CELLS_IN_VIEW = 16  # from top to bottom
_WIDEST = 0.75  # cells, so that it fits a shaft or a ladder of one cell
_MAX_DROP = 3  # cells from its feet to the ground, in a game that is seen from the side


class PlayStyle(NamedTuple):
    is_top_down: bool = False
    grid_size: int = 16


def play_style(entity: Record, definition: Record, own_layer: Layer, layers: list[Layer]) -> PlayStyle:
    """Guesses from a player's surroundings whether the game is seen from above."""
    size = size_of(entity, size_of(definition))
    centre = entity.numbers("px", 2) + own_layer.offset + size * (0.5 - pivot_of(definition))
    int_grids = [it for it in layers if it.kind == INT_GRID]
    is_from_side = not int_grids
    for layer in int_grids:
        values, cells = values_of(layer.definition), cells_of(layer)
        column, row = ((centre - layer.offset) // layer.grid_size).astype(int).tolist()
        reach = int(size[1] / 2 // layer.grid_size) + _MAX_DROP
        is_inside = 0 <= row < len(cells) and 0 <= column < cells.shape[1]
        under = [values.get(it) for it in cells[row : row + reach + 1, column].tolist()] if is_inside else [None]
        if under[0] and under[0].meaning == WALL and is_floor(under[0].name):
            return PlayStyle(True, layer.grid_size)
        is_from_side |= any(it and it.meaning == WALL for it in under[1:])
        is_from_side |= any(it.meaning in (LADDER, PLATFORM) for it in values.values())
    return PlayStyle(not is_from_side, min((it.grid_size for it in int_grids), default=own_layer.grid_size))


class PlayerPrefab(EntityPrefab):
    """The Add menu's Player at the entity's size, with its picture and its fields. The node is the body's centre."""

    def __init__(
        self, definition: Record, sheets: dict[int, Sheet], fields: FieldConverter, plan: ImportPlan, style: PlayStyle
    ) -> None:
        self._style = style
        width, height = size_of(definition)
        widest = max(_WIDEST * style.grid_size, width / 2)
        tallest = widest if style.is_top_down else height - (height % style.grid_size == 0)  # to pass a gap as high
        self._body_size = np.maximum(np.minimum((width, height), (widest, tallest)), 1)
        self._preset = platformer_player(*self._body_size.tolist())
        super().__init__(definition, sheets, fields, plan)

    @property
    def actions(self) -> Json:
        return self._preset.actions

    def _root(self, looks: list[Json]) -> Json:
        node = self._preset.node
        parts = {it["name"]: it for it in node["children"] if it["type"] != "ColorRect2D"}
        for part in parts.values():
            del part["uid"]
        parts[CAMERA] = raw_node(CAMERA, "Camera2D", current=True, fitHeight=_CELLS_IN_VIEW * self._style.grid_size)
        controller = parts[CONTROLLER]["props"]
        controller["skinPath"] = f"../{looks[0]['name']}"
        if self._style.is_top_down:
            parts[CONTROLLER]["props"] = {"mode": "topDown"} | {it: controller[it] for it in ("maxSpeed", "skinPath")}
        props = node["props"] | {"position": MISSING, "customProperties": self._properties or MISSING}
        return raw_node(self.name, node["type"], [*looks, *parts.values()], **props) | {"groups": node["groups"]}

    def _settings(self) -> dict[str, Json]:
        return {"input": self.actions}

    def _node_offset(self, size: Array) -> Array:
        return np.asarray(size * ((0.5, 1) - pivot_of(self.definition)) - (0, self._body_size[1] / 2))

    def _collider(self, size: Array) -> Json:
        return MISSING

    def _looks_at(self, size: Array, tile: TileRect | None) -> list[Json]:
        looks = super()._looks_at(size, tile)
        if looks[0]["type"] == "ColorRect2D":  # a plain shape would reach into the walls
            looks[0]["props"] |= {"position": [0, 0], "size": self._body_size.tolist()}
        return looks
