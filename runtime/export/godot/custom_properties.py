"""Custom properties as Godot's values, and those of a node as its metadata."""

import re
from collections.abc import Callable
from functools import partial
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


def variants_of(holder: Json, context: Context, warn: Callable[[str], None]) -> dict[str, Any]:
    """Returns the custom properties of a resolved node, tile or tile set, and copies the files that they name."""

    def file_path(file: str) -> str:
        if file in context.level["files"]:
            return str(context.files.any_file(file).properties["path"])
        if file:
            warn("A custom property names a scene, a URL or a missing file, which is not copied.")
        return file

    converters: dict[str, Callable[[Json], Any]] = {"color": lambda text: color(parse_color(text)), "vector": vector}
    converters["number"] = lambda number: Literal(repr(float(number)))  # always a float, with all of its digits
    converters["file"] = file_path
    if "path" in holder:  # only a node's paths lead anywhere
        converters["node"] = lambda path: Link(path) if path else Literal('NodePath("")')

    def variant(value: Json, type_name: str) -> Any:
        is_one_vector = type_name == "vector" and value and not isinstance(value[0], list)
        if isinstance(value, list) and not is_one_vector:
            return [variant(item, type_name) for item in value]
        return converters[type_name](value) if type_name in converters else value

    return {name: variant(it, holder["customPropertyTypes"][name]) for name, it in holder["customProperties"].items()}


def custom_metadata(node: LevelNode, context: Context) -> Json:
    metadata: Json = {}
    for name, variant in variants_of(node, context, partial(context.warn, node)).items():
        if _METADATA_KEY.fullmatch(name) and name not in _TAKEN_KEYS:
            metadata[name] = variant
        else:
            metadata.setdefault(_BY_NAME, {})[name] = variant
            context.warn(node, f"The custom property '{name}' is in the metadata '{_BY_NAME}', because of its name.")
    return metadata
