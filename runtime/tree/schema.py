"""Generates the JSON Schema of scene files, from the declarations that validation uses."""

import inspect

from diorama.runtime.nodes import BUILT_IN_TYPES
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.fields.custom_properties import CUSTOM_PROPERTIES
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.scene_settings import SETTINGS
from diorama.runtime.tree.loading.node_reader import NODE_RECORD


def scene_schema() -> dict[str, Json]:
    """Returns a schema that rejects the errors in a file's own text. Unknown keys, types and scripts are allowed."""
    definitions: dict[str, Json] = {"node": _node_schema(), CUSTOM_PROPERTIES: Node.custom_properties.schema()}
    shared = {CUSTOM_PROPERTIES: {"$ref": f"#/$defs/{CUSTOM_PROPERTIES}"}}  # it is long, and every type has it
    for node_type in BUILT_IN_TYPES:
        definitions[node_type.__name__] = {
            "description": inspect.getdoc(node_type),
            "properties": {name: field.schema() for name, field in node_type.fields.items()} | shared,
        }
    schema_2d = SETTINGS[2].schema()
    schema_3d = SETTINGS[3].schema()
    varying = [name for name, schema in schema_3d["properties"].items() if schema != schema_2d["properties"][name]]
    only_2d = {name: schema_2d["properties"].pop(name) for name in varying}
    only_3d = {name: schema_3d["properties"].pop(name) for name in varying}
    schema_3d["properties"]["root"] = {"$ref": "#/$defs/node"}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Diorama scene",
        **schema_3d,
        "allOf": [
            _when("dimension", "2d", {"properties": only_2d}),
            _when("dimension", "3d", {"properties": only_3d}),
        ],
        "$defs": definitions,
    }


def _node_schema() -> Json:
    schema = NODE_RECORD.schema()
    schema["properties"]["children"] |= {"type": "array", "items": {"$ref": "#/$defs/node"}}
    names = [node_type.__name__ for node_type in BUILT_IN_TYPES]
    schema["properties"]["type"]["examples"] = names
    return schema | {
        "anyOf": [{"required": ["type"]}, {"required": ["instance"]}],
        "allOf": [_when("type", name, {"properties": {"props": {"$ref": f"#/$defs/{name}"}}}) for name in names],
    }


def _when(key: str, value: str, then: Json) -> Json:
    return {"if": {"properties": {key: {"const": value}}, "required": [key]}, "then": then}
