"""Where the file props of a node or a behaviour lead. Only the game reads such files, so they are not assets."""

from pathlib import Path

from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.source import SceneScope
from diorama.runtime.scene.diagnostics import ReferenceKind
from diorama.runtime.scene.fields.references import LinkedFile
from diorama.runtime.scene.json_address import value_at
from diorama.runtime.scene.urls import resolve_url


def has_linked_files(node: Node) -> bool:
    """Returns whether any JSON that the node is built from sets such a prop."""
    return any(it.kind is ReferenceKind.FILE for layer in node.prop_layers for it in layer.diagnostics.references)


def scope_of_link(owner: Node | Behavior, field: LinkedFile) -> SceneScope:
    """Returns the scene or prefab from whose folder a prop's path starts."""
    if isinstance(owner, Node):
        return owner.prop_layer_of(field.name).scope
    sources = owner.script_node.sources[:1] if field.starts_from_node else owner.script_node.sources
    with_script = (it for it in sources if value_at(it.raw, ("script", "name")) == owner.script_node.script)
    return next(with_script, sources[0]).scope


def linked_path(owner: Node | Behavior, field: LinkedFile) -> Path | None:
    """Returns the local file that a prop names, or None if it is empty or remote."""
    return resolve_url(str(owner.get(field.name) or ""), scope_of_link(owner, field).file.folder)
