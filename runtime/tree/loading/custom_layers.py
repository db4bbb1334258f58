"""Lays one file's props over a prefab's. An override replaces a whole prop, but only one custom property."""

from diorama.runtime.nodes.core.custom_values import has_custom_properties_prop
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.source import SceneScope
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.fields.custom_properties import CUSTOM_PROPERTIES, overridden_by_name, with_new_file_urls
from diorama.runtime.scene.urls import url_rebaser


def layered_values(node_type: type[Node], inherited: Values, own: Values, scope: SceneScope) -> Values:
    """Returns `own`, which were read from the file of `scope`, over `inherited`.

    One node's custom properties may come from several files, so their paths are made to start from the scene's folder.
    """
    if CUSTOM_PROPERTIES not in own or not has_custom_properties_prop(node_type):
        return inherited | own if inherited else own
    entries = from_scenes_folder(own[CUSTOM_PROPERTIES], scope)
    return inherited | own | {CUSTOM_PROPERTIES: overridden_by_name(inherited.get(CUSTOM_PROPERTIES), entries)}


def from_scenes_folder(entries: Values, scope: SceneScope) -> Values:
    if not scope.outer or all(entry["type"] != "file" for entry in entries.values()):
        return entries
    *_, scene = scope.chain()
    return with_new_file_urls(entries, url_rebaser(scope.file.folder, scene.file.folder))
