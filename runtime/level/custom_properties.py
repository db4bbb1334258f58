"""The custom properties of a resolved node: plain values by name, and the type of each."""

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
    """Returns the keys to add to the node's data. A node becomes its absolute path, or "" if there is none."""
    if not (entries := custom_entries(node)):
        return _NONE

    def node_path(path: str) -> str:
        return target.path if path and (target := node.tree.find(path, node)) else ""

    def file_path(url: str) -> str:
        if not (file := resolve_url(url, node.tree.scope.file.folder)):
            return url
        is_asset = is_file(file) and not url.endswith(SUFFIX)  # a scene is among the linked levels instead
        return tables.add_original(file) if is_asset else tables.path_of(file)

    converters = {"node": node_path, "file": file_path}
    return {
        "customProperties": {name: to_json_value(converted_value(it, converters)) for name, it in entries.items()},
        "customPropertyTypes": {name: entry["type"] for name, entry in entries.items()},
    }
