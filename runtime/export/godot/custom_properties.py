"""Custom properties as Godot's values, and those of a node as its metadata."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from diorama.runtime.export.godot.context import Context
from diorama.runtime.export.godot.node import Link
from diorama.runtime.export.godot.values import Literal, color, vector
from diorama.runtime.level.data import LevelNode
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.json_text import Json

_BY_NAME = "custom_properties"  # the dictionary of those whose names can't be keys of metadata
_TAKEN_KEYS = (_BY_NAME, "behavior", "behavior_props", "connections", "node_paths")
_METADATA_KEY = re.compile(r"(?!diorama_)[A-Za-z][A-Za-z0-9_]*")  # Godot keeps a leading underscore for its editor

Converters = Mapping[str, Callable[[Json], Any]]

_CONVERTERS: Converters = {
    "number": lambda number: Literal(repr(float(number))),  # a float even when whole, and with all of its digits
    "color": lambda text: color(parse_color(text)),
    "vector": vector,
}


def to_variant(value: Json, type_name: str, converters: Converters = _CONVERTERS) -> Any:
    """Converts the value of a resolved custom property, which may be a list."""
    is_one_vector = type_name == "vector" and value and not isinstance(value[0], list)
    if isinstance(value, list) and not is_one_vector:
        return [to_variant(item, type_name, converters) for item in value]
    return converters[type_name](value) if type_name in converters else value


def custom_metadata(node: LevelNode, context: Context) -> Json:
    def file_path(file: str) -> str:
        if file in context.level["files"]:
            return str(context.files.any_file(file).properties["path"])
        if file:
            context.warn(node, "A custom property names a scene, a URL or a missing file, which is not copied.")
        return file

    links = {"node": lambda path: Link(path) if path else Literal('NodePath("")'), "file": file_path}
    metadata: Json = {}
    for name, value in node["customProperties"].items():
        variant = to_variant(value, node["customPropertyTypes"][name], {**_CONVERTERS, **links})
        if _METADATA_KEY.fullmatch(name) and name not in _TAKEN_KEYS:
            metadata[name] = variant
        else:
            metadata.setdefault(_BY_NAME, {})[name] = variant
            context.warn(node, f"The custom property '{name}' is in the metadata '{_BY_NAME}', because of its name.")
    return metadata
