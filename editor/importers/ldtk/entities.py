"""Entities: a prefab for each definition, and instances that override what differs from it."""

import numpy as np

from diorama.editor.importers.ldtk.entity_looks import entity_looks, pivot_of
from diorama.editor.importers.ldtk.fields import FieldConverter
from diorama.editor.importers.ldtk.record import Record
from diorama.editor.importers.ldtk.tile_sets import Sheet, TileRect, tile_rect
from diorama.editor.importers.node_json import omit_default, raw_instance, raw_node
from diorama.editor.importers.plan import ImportPlan
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.urls import INNER_OVERRIDES

_MAX_SIDE = 100_000


class EntityPrefab:
    """An Area2D of the entity's size, whose node lies at the pivot. It stops nothing, and can be wired as a trigger."""

    def __init__(self, definition: Record, sheets: dict[int, Sheet], fields: FieldConverter, plan: ImportPlan) -> None:
        self.definition = definition
        self.name = definition.text("identifier")
        self.size = size_of(definition)
        self._sheets = sheets
        self._plan = plan
        self._tile = self._own_tile()
        self._properties = fields.declared(definition.children("fieldDefs", "field"))
        self._looks = {it["name"]: it for it in self._looks_at(self.size, self._tile)}
        root = self._root(list(self._looks.values()))
        if groups := list(dict.fromkeys([*root.get("groups", ()), *filter(None, definition.texts("tags"))])):
            root["groups"] = groups
        self.node_count = 1 + len(root.get("children", ()))
        self.url = plan.add_prefab(self.name, root, **self._settings())
        plan.leave_out("how many of an entity a level may have", self.name, definition.data.get("maxCount"))

    def instance(self, name: str, entity: Record, properties: dict[str, Json]) -> Json:
        size = size_of(entity, self.size)
        tile = tile_rect(entity.child("__tile"), self._sheets) if entity.has("__tile") else self._tile
        looks = {it["name"]: it for it in self._looks_at(size, tile)}
        changed = {key: entry for key, entry in properties.items() if not _is_same(entry, self._properties.get(key))}
        raw = raw_instance(
            name,
            self.url,
            [node for key, node in looks.items() if key not in self._looks],
            position=(entity.numbers("px", 2) + self._node_offset(size)).tolist(),
            collider=MISSING if (size == self.size).all() else self._collider(size),
            customProperties=changed or MISSING,
        )
        inner = {key: _changed_props(own, looks.get(key)) for key, own in self._looks.items()}
        if inner := {key: props for key, props in inner.items() if props}:
            raw[INNER_OVERRIDES] = inner
        return raw | ({"uid": entity.text("iid")} if entity.has("iid") else {})

    def _root(self, looks: list[Json]) -> Json:
        properties = self._properties or MISSING
        return raw_node(self.name, "Area2D", looks, collider=self._collider(self.size), customProperties=properties)

    def _settings(self) -> dict[str, Json]:
        return {}

    def _node_offset(self, size: Array) -> Array:
        """Returns where the node lies, from the entity's pivot."""
        return np.zeros(2)

    def _collider(self, size: Array) -> Json:
        is_circle = self.definition.text("renderMode", "") == "Ellipse" and size[0] == size[1]
        shape = {"shape": "circle", "radius": size[0] / 2} if is_circle else {"shape": "rect", "size": size.tolist()}
        offset = omit_default(0, size * (0.5 - pivot_of(self.definition)))
        return shape if offset is MISSING else shape | {"offset": offset}

    def _looks_at(self, size: Array, tile: TileRect | None) -> list[Json]:
        corner = -size * pivot_of(self.definition) - self._node_offset(size)
        return entity_looks(self.definition, tile, corner, size, self._plan)

    def _own_tile(self) -> TileRect | None:
        definition = self.definition
        if definition.text("renderMode", "") != "Tile":
            return None
        if definition.has("tileRect"):
            return tile_rect(definition.child("tileRect"), self._sheets)
        sheet = self._sheets.get(definition.uid("tilesetId")) if definition.has("tilesetId") else None
        if sheet and definition.has("tileId"):  # before LDtk 1.0
            corner = sheet.corners_of(definition.whole("tileId", low=0))
            return TileRect(sheet, np.array([*corner, sheet.tile_size, sheet.tile_size]))
        return None


def size_of(record: Record, default: Array | None = None) -> Array:
    defaults = (None, None) if default is None else default.tolist()
    sides = zip(("width", "height"), defaults, strict=True)
    return np.array([record.number(key, side, 1, _MAX_SIDE) for key, side in sides])


def _is_same(entry: Json, declared: Json | None) -> bool:
    return declared is not None and all(entry.get(key) == declared.get(key) for key in ("type", "list", "value"))


def _changed_props(own: Json, wanted: Json | None) -> dict[str, Json]:
    if wanted is None:
        return {"visible": False}
    return {key: value for key, value in wanted["props"].items() if value != own["props"].get(key)}
