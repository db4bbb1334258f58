"""The JSON Schema of scene files, from the same declarations as validation."""

import inspect

from runtime.nodes import BUILT_IN_TYPES
from runtime.scene.jsontext import Json
from runtime.scene.settings import SETTINGS
from runtime.tree.reading import NODE


def scene_schema() -> dict[str, Json]:
    """It rejects what is an error in a file's own text. Unknown keys, types and scripts pass, as they are kept."""
    definitions: dict[str, Json] = {"node": _node_schema()}
    for node_type in BUILT_IN_TYPES:
        definitions[node_type.__name__] = {
            "description": inspect.getdoc(node_type),
            "properties": {name: field.schema() for name, field in node_type.fields.items()},
        }
    flat, solid = (SETTINGS[dimension].schema() for dimension in (2, 3))
    varying = [name for name, schema in solid["properties"].items() if schema != flat["properties"][name]]
    when_flat, when_solid = ({name: it["properties"].pop(name) for name in varying} for it in (flat, solid))
    solid["properties"]["root"] = {"$ref": "#/$defs/node"}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Diorama scene",
        **solid,
        "allOf": [
            _when("dimension", "2d", {"properties": when_flat}),
            _when("dimension", "3d", {"properties": when_solid}),
        ],
        "$defs": definitions,
    }


def _node_schema() -> Json:
    schema = NODE.schema()
    schema["properties"]["children"] |= {"type": "array", "items": {"$ref": "#/$defs/node"}}
    names = [node_type.__name__ for node_type in BUILT_IN_TYPES]
    schema["properties"]["type"]["examples"] = names
    return schema | {
        "anyOf": [{"required": ["type"]}, {"required": ["instance"]}],
        "allOf": [_when("type", name, {"properties": {"props": {"$ref": f"#/$defs/{name}"}}}) for name in names],
    }


def _when(key: str, value: str, then: Json) -> Json:
    return {"if": {"properties": {key: {"const": value}}, "required": [key]}, "then": then}
