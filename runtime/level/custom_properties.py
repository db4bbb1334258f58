"""The custom properties of a resolved node, tile or tile set: plain values by name, and the type of each."""

from collections.abc import Mapping
from pathlib import Path

from diorama.runtime.level.tables import LevelTables
from diorama.runtime.nodes.core.custom_values import custom_entries
from diorama.runtime.nodes.core.node import Node, to_json_value
from diorama.runtime.scene.fields.custom_properties import converted_value
from diorama.runtime.scene.files import is_file
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.scene_file import SUFFIX
from diorama.runtime.scene.urls import resolve_url

_NONE: Json = {"customProperties": {}, "customPropertyTypes": {}}


def resolve_custom_properties(node: Node, tables: LevelTables) -> Json:
    """Returns the keys to add to a node's data."""
    return resolve_entries(custom_entries(node), node.tree.scope.file.folder, tables, node)


def resolve_entries(entries: Mapping[str, Json], folder: Path, tables: LevelTables, node: Node | None = None) -> Json:
    """The entries' paths start from `folder` and from `node`. A node becomes its absolute path, or "" for none."""
    if not entries:
        return _NONE

    def node_path(path: str) -> str:
        if node is None:
            return path
        return target.path if path and (target := node.tree.find(path, node)) else ""

    def file_path(url: str) -> str:
        if not (file := resolve_url(url, folder)):
            return url
        is_asset = is_file(file) and not url.endswith(SUFFIX)  # a scene is among the linked levels instead
        return tables.add_original(file) if is_asset else tables.path_of(file)

    converters = {"node": node_path, "file": file_path}
    return {
        "customProperties": {name: to_json_value(converted_value(it, converters)) for name, it in entries.items()},
        "customPropertyTypes": {name: entry["type"] for name, entry in entries.items()},
    }
