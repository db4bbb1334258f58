"""Works out the `parts` prop to write, when the user changes some of a model's parts."""

from collections.abc import Collection, Iterator

from diorama.editor.document.property_layers import cleared_value
from diorama.runtime.nodes.core.asset_ref import asset_location
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.visual.model_parts import PARTS_PROP
from diorama.runtime.nodes.visual.models import ModelInstance3D
from diorama.runtime.nodes.visual.shared_material import MATERIAL_FILE_PROP
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.urls import is_local_url, url_rebaser

UNCHANGED_PART = {"visible": True, MATERIAL_FILE_PROP: ""}


def with_changed_parts(changes: dict[str, Json], node: Node) -> Json:
    """Returns a node's `parts` with some keys changed, and with no defaults. It skips parts that the model lacks."""
    settings = part_settings(node)
    known = _part_names(node)
    for name, keys in changes.items():
        if name in known or name in settings:
            settings[name] = settings.get(name, UNCHANGED_PART) | keys
    written = {name: dict(_changed_keys(keys)) for name, keys in settings.items()}
    return {name: keys for name, keys in written.items() if keys} or cleared_value(node, PARTS_PROP)


def part_settings(node: Node) -> dict[str, Json]:
    """Returns a node's `parts`, with each material named as the open scene would name it."""
    return {
        name: {**keys, MATERIAL_FILE_PROP: _url_from_scene(node, keys[MATERIAL_FILE_PROP])}
        for name, keys in node.get(PARTS_PROP).items()
    }


def _url_from_scene(node: Node, text: str) -> str:
    is_inherited = node.prop_layer_of(PARTS_PROP).scope is not node.tree.scope
    if not text or not is_inherited or not (location := asset_location(node, PARTS_PROP, text)):
        return text
    url, folder = location
    return url_rebaser(folder, node.tree.scope.file.folder)(url) if is_local_url(url) else url


def _part_names(node: Node) -> Collection[str]:
    return node.loaded.parts_by_name if isinstance(node, ModelInstance3D) and node.loaded else ()


def _changed_keys(keys: Json) -> Iterator[tuple[str, Json]]:
    return ((key, value) for key, value in keys.items() if value != UNCHANGED_PART.get(key))
