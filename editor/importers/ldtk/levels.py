"""Converts one level to the nodes of a scene."""

from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np

from diorama.editor.importers.ldtk.entities import EntityPrefab
from diorama.editor.importers.ldtk.fields import FieldConverter
from diorama.editor.importers.ldtk.int_grids import IntGridValue, cells_of, tag_areas, with_ladder_landings
from diorama.editor.importers.ldtk.player import CAMERA, PlayerPrefab
from diorama.editor.importers.ldtk.project import (
    BACKGROUND,
    BACKGROUND_IMAGE,
    ENTITIES,
    INT_GRID,
    Layer,
    Level,
    Project,
)
from diorama.editor.importers.ldtk.tile_layers import tile_count, tile_map, tile_nodes, tint_of
from diorama.editor.importers.ldtk.tile_sets import Sheet, image_at
from diorama.editor.importers.node_json import omit_default, raw_node
from diorama.editor.importers.plan import DECIDED, ImportPlan
from diorama.editor.importers.source import SceneBudget
from diorama.runtime.nodes.tiles.cells import TileCells
from diorama.runtime.scene.fields.custom_properties import make_entry
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.urls import INNER_OVERRIDES

_DIRECTIONS = {"<": "below", ">": "above", "o": "overlapping"}  # the others are n, ne, e and so on


class EntityPlace(NamedTuple):
    level: Level
    layer: str
    name: str


@dataclass
class Shared:
    """What the levels of a project have in common."""

    project: Project
    plan: ImportPlan
    sheets: dict[int, Sheet]
    fields: FieldConverter
    level_urls: dict[Level, str]
    entity_places: dict[str, EntityPlace]  # by iid
    prefabs: dict[int, EntityPrefab] = field(default_factory=dict)
    int_grids: dict[int, tuple[str, dict[int, IntGridValue]]] = field(default_factory=dict)  # a tile set and values


class LevelScene:
    """A level's nodes, whose origin is its top left corner."""

    def __init__(self, level: Level, shared: Shared) -> None:
        self.level = level
        self.budget = SceneBudget(f"The level '{level.name[:60]}'")
        self.players: dict[str, PlayerPrefab] = {}  # by node path
        self.parallax_layers: list[Json] = []
        self._shared = shared
        self._content = shared.project.content_of(level)
        self.background = self._content.color("__bgColor", shared.project.record.color("bgColor", "#000000"))
        size = np.array(level.size)
        colour = raw_node(
            BACKGROUND, "ColorRect2D", position=(size / 2).tolist(), size=level.size, color=self.background
        )
        layers = [self._layer(it) for it in shared.project.layers_of(self._content)]
        properties = self._own_properties() | shared.fields.values(self._content, None, partial(self._find, None))
        children = [colour, *self._background_image(), *layers]
        self.root = raw_node(level.name, "Node2D", children, customProperties=properties)
        del self._content  # a world keeps its levels, and this may be large

    def _own_properties(self) -> dict[str, Json]:
        """Their names are identifiers, which Godot needs for metadata."""
        level = self.level
        properties = {"ldtk_size": make_entry("vector", level.size), "ldtk_world": make_entry("text", level.world.name)}
        if level.record.has("iid"):
            properties["ldtk_iid"] = make_entry("text", level.record.text("iid"))
        if not level.world.is_map:
            return properties
        properties["ldtk_world_position"] = make_entry("vector", level.position.tolist())
        properties["ldtk_world_depth"] = make_entry("number", level.depth)
        for neighbour in level.record.children("__neighbours", "neighbour"):
            if other := self._shared.project.level_named_by(neighbour):
                name = f"ldtk_neighbours_{_DIRECTIONS.get(neighbour.text('dir'), neighbour.text('dir'))}"
                entry = properties.setdefault(name, make_entry("file", [], is_list=True))
                entry["value"].append(self._shared.level_urls[other])
        return properties

    def _background_image(self) -> list[Json]:
        content, shared = self._content, self._shared
        if not (image := image_at(content, "bgRelPath", shared.project, shared.plan)):
            return []
        props = {"texture": image.url, "pixelArt": True, "visible": omit_default(True, bool(image.size))}
        if content.text("bgPos", "") == "Repeat":
            width, height = self.level.size
            spare = np.subtract(self.level.size, image.size or 0)
            offset = omit_default(0, spare * content.pair("bgPivotX", "bgPivotY", 0.5, 0, 1))
            points = [[0, 0], [width, 0], [width, height], [0, height]]
            return [raw_node(BACKGROUND_IMAGE, "Polygon2D", points=points, textureOffset=offset, **props)]
        if content.has("__bgPos"):
            placement = content.child("__bgPos")
            crop = placement.numbers("cropRect", 4)
            corner = np.maximum(np.floor(crop[:2] + 0.5), 0)  # a region has whole pixels
            size = np.maximum(np.floor(crop[:2] + crop[2:] + 0.5) - corner, 1)
            scale = np.clip(placement.numbers("scale", 2) * crop[2:] / size, 0.001, 100_000)
            props["position"] = omit_default(0, placement.numbers("topLeftPx", 2))
            props |= {"scale": omit_default(1, scale), "region": [*corner.tolist(), *size.tolist()]}
        return [raw_node(BACKGROUND_IMAGE, "Sprite2D", anchor=[0, 0], **props)]

    def _layer(self, layer: Layer) -> Json:
        parts = self._entities(layer) if layer.kind == ENTITIES else self._tiles(layer)
        visible = omit_default(True, layer.record.flag("visible", True))
        factor = layer.definition.pair("parallaxFactorX", "parallaxFactorY", 0, -1, 1)
        self.budget.add_nodes()
        if factor.any():
            for part in (it for it in parts if it.get("type") == "TileMap2D"):
                part["props"]["solid"] = False  # only its drawing moves, so it would leave walls that can't be seen
                part.pop("children", None)
            if layer.kind == INT_GRID:
                self._shared.plan.warn(DECIDED, f"The IntGrid {layer.name} has parallax, so it does not collide.")
            is_scaled = layer.definition.flag("parallaxScaling", True)
            scale = max(1 - factor[0], 0.01) if is_scaled else 1
            node = raw_node(
                layer.name,
                "Parallax2D",
                parts,
                position=omit_default(0, layer.offset * scale),
                scale=omit_default(1, [scale, scale]),
                scrollScale=(1 - factor).tolist(),
                scrollOffset=omit_default(0, -factor * self.level.size / 2 * (not is_scaled)),
                visible=visible,
            )
            self.parallax_layers.append(node)
            return node
        if len(parts) == 1 and parts[0].get("type") == "TileMap2D":
            props = parts[0]["props"]
            position = omit_default(0, layer.offset + props.pop("position", 0))
            props = {"position": position, "visible": visible} | props
            return raw_node(layer.name, "TileMap2D", parts[0].get("children", ()), **props)
        return raw_node(layer.name, "Node2D", parts, position=omit_default(0, layer.offset), visible=visible)

    def _tiles(self, layer: Layer) -> list[Json]:
        """As in LDtk, an IntGrid shows its colours only if it has no auto tiles to show instead."""
        sheet, plan = self._sheet_of(layer), self._shared.plan
        has_tiles = bool(sheet and sheet.image and tile_count(layer))
        parts = [self._int_grid(layer, is_shown=not has_tiles)] if layer.kind == INT_GRID else []
        if sheet and has_tiles:
            return parts + tile_nodes(layer, sheet, self.budget, plan)
        plan.leave_out("tiles whose tile set is gone or is built into LDtk", layer.name, tile_count(layer))
        if sheet and sheet.image and not parts:  # an empty map, to paint on
            size = omit_default(sheet.tile_size, [layer.grid_size] * 2)
            return [tile_map("Tiles", sheet.url, TileCells(), self.budget, tileSize=size)]
        return parts

    def _sheet_of(self, layer: Layer) -> Sheet | None:
        places = (
            (layer.record, "__tilesetDefUid"),
            (layer.definition, "tilesetDefUid"),  # before LDtk 0.6, only the definition had it
            (layer.definition, "autoTilesetDefUid"),
        )
        return next((self._shared.sheets.get(record.uid(key)) for record, key in places if record.has(key)), None)

    def _int_grid(self, layer: Layer, is_shown: bool) -> Json:
        if not (int_grid := self._shared.int_grids.get(layer.definition.uid())):
            raise layer.record.error("It is an IntGrid, and its definition is of another type.")
        url, values = int_grid
        cells = cells_of(layer)
        is_known = np.isin(cells, [0, *values])
        self._shared.plan.leave_out("IntGrid values that the layer does not define", layer.name, not is_known.all())
        areas = tag_areas(values)
        self.budget.add_nodes(len(areas))
        node = tile_map(
            "Values",
            url,
            TileCells.from_array(with_ladder_landings(cells * is_known, values)),
            self.budget,
            tileSize=omit_default(layer.definition.whole("gridSize"), [layer.grid_size] * 2),
            tint=tint_of(round(255 * layer.record.number("__opacity", 1, 0, 1))),
            **({} if is_shown else {"visible": False}),
        )
        return node | ({"children": areas} if areas else {})

    def _entities(self, layer: Layer) -> list[Json]:
        shared, nodes = self._shared, []
        for name, entity in layer.entities():
            prefab = entity.defined("defUid", shared.prefabs, "entity definition")
            node = prefab.instance(name, entity, shared.fields.values(entity, layer, partial(self._find, layer)))
            self.budget.add_nodes(prefab.node_count + len(node.get("children", ())))
            if isinstance(prefab, PlayerPrefab):
                width, height = self.level.size
                camera = {"limitX": [0, width], "limitY": [0, height]} | ({"current": False} if self.players else {})
                node.setdefault(INNER_OVERRIDES, {})[CAMERA] = camera
                self.players[f"{layer.name}/{name}"] = prefab
            nodes.append(node)
        is_faded = nodes and layer.record.number("__opacity", 1, 0, 1) < 1
        shared.plan.leave_out("the opacity of entity layers", layer.name, is_faded)
        return nodes

    def _find(self, own_layer: Layer | None, iid: str) -> tuple[str, str, str] | None:
        if not (place := self._shared.entity_places.get(iid)):
            return None
        path = f"{place.layer}/{place.name}"
        if place.level is not self.level:
            return "", self._shared.level_urls[place.level], f"/root/{path}"
        if own_layer:
            path = f"../{place.name}" if own_layer.name == place.layer else f"../../{path}"
        return path, "", ""
