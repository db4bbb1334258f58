"""Turns glTF's `extras`, which may be any JSON, into custom properties."""

import json
from collections.abc import Iterator

from diorama.editor.importers.gltf.extensions import generator_of
from diorama.editor.importers.plan import ImportPlan
from diorama.runtime.assets.gltf.file import GltfFile
from diorama.runtime.scene.fields.custom_properties import CUSTOM_PROPERTIES, VALUE_FIELDS, make_entry
from diorama.runtime.scene.fields.numbers import MAX_NUMBER
from diorama.runtime.scene.json_text import Json

_PLAIN_TYPES = ("flag", "number", "text")
_MAX_DEPTH = 4


class Extras:
    """Diorama's own export keeps a node's type, props and script in its extras. Those are not custom properties."""

    def __init__(self, file: GltfFile, plan: ImportPlan) -> None:
        self._file = file
        self._plan = plan
        self._is_own_export = generator_of(file) == "Diorama"

    def props_of(self, node: int) -> Json:
        entry, name = self._file.nodes[node], self._file.node_names[node]
        extras = entry.get("extras")
        if own := self._own_data(node):
            self._plan.leave_out("Scripts and their props", name, "script" in own)
            self._plan.leave_out("Node types and props that glTF has no place for", name, "props" in own)
            self._plan.leave_out("The environment, input and connections of the exported scene", "", "level" in own)
            extras = own.get(CUSTOM_PROPERTIES)
        of_mesh = self._file.header["meshes"][entry["mesh"]].get("extras") if "mesh" in entry else None
        properties = custom_properties(of_mesh) | custom_properties(extras)
        return {CUSTOM_PROPERTIES: properties} if properties else {}

    def groups_of(self, node: int) -> list[str]:
        groups = self._own_data(node).get("groups")
        return [it for it in groups if isinstance(it, str) and it] if isinstance(groups, list) else []

    def _own_data(self, node: int) -> Json:
        extras = self._file.nodes[node].get("extras")
        return extras if self._is_own_export and isinstance(extras, dict) and "type" in extras else {}


def custom_properties(extras: Json) -> dict[str, Json]:
    """An inner object's keys are joined on with dots. A value that fits no type is kept as JSON text."""
    if extras is None:
        return {}
    return {
        name: _entry(value) for name, value in _flattened(extras if isinstance(extras, dict) else {"extras": extras})
    }


def _flattened(values: Json, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Json]]:
    for key, value in values.items():
        if isinstance(value, dict) and value and len(path) < _MAX_DEPTH:
            yield from _flattened(value, (*path, key))
        else:
            yield ".".join((*path, key or "_")), value


def _entry(value: Json) -> Json:
    if type_name := _type_of(value):
        return make_entry(type_name, value)
    if isinstance(value, list) and len(types := set(map(_type_of, value))) == 1 and (type_name := types.pop()):
        return make_entry(type_name, value, is_list=True)
    return make_entry("text", json.dumps(value, ensure_ascii=False))


def _type_of(value: Json) -> str:
    if VALUE_FIELDS["vector"].accepts(value) and all(abs(it) <= MAX_NUMBER for it in value):
        return "vector"
    return next((it for it in _PLAIN_TYPES if VALUE_FIELDS[it].accepts(value)), "")
