"""Keeps a scene's paths and overrides on the right nodes when a prefab renames or moves them."""

from collections.abc import Sequence

from diorama.editor.document.node_path_updates import update_node_paths
from diorama.editor.document.property_layers import editable_ancestor, path_in_instance
from diorama.editor.document.transaction import Transaction
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.json_address import MISSING, value_at
from diorama.runtime.scene.urls import INNER_OVERRIDES
from diorama.runtime.tree.scene_tree import SceneTree


class PrefabRelinker:
    """Create this before instances are rebuilt. It matches a prefab's nodes by uid, so it skips nodes without one."""

    def __init__(self, tree: SceneTree, instances: Sequence[Node]) -> None:
        self._tree = tree
        self._instance_keys = [instance.key for instance in instances]
        self._old_identities = {node: _identity(node) for instance in instances for node in instance.walk()}
        self._paths = {node: path_in_instance(node) for node in self._old_identities if node.key.inner}
        self._links = [
            (use, it) for use, it in tree.references.links() if use.scope is tree.scope and it in self._old_identities
        ]

    def relink(self, transaction: Transaction) -> None:
        found = {_identity(node): node for key in self._instance_keys for node in self._tree.nodes[key].walk()}
        new = {
            node: found[identity] for node, identity in self._old_identities.items() if identity and identity in found
        }
        moved = []
        for node, path in self._paths.items():
            props = value_at(editable_ancestor(node).sources[0].raw, (INNER_OVERRIDES, path))
            if node in new and props is not MISSING and path_in_instance(new[node]) != path:
                transaction.set(node.key.handle, (INNER_OVERRIDES, path), MISSING)
                moved.append((new[node], props))
        for node, props in moved:
            transaction.set(node.key.handle, (INNER_OVERRIDES, path_in_instance(node)), props)
        links = []
        for use, target in self._links:
            if target in new and (use.owner in new or use.owner not in self._old_identities):
                owner = new.get(use.owner, use.owner) if use.owner else None
                links.append((use._replace(owner=owner), new[target]))
        update_node_paths(transaction, links)


def _identity(node: Node) -> tuple[object, ...] | None:
    """Returns a node's uid with those of its enclosing instances, since a uid is unique only in its own file."""
    if not node.key.inner:
        return (node.key.handle,)
    source = node.sources[0]
    enclosing, uid = _identity(source.scope.root), source.raw.get("uid")
    return (*enclosing, uid) if enclosing and uid and isinstance(uid, str) else None
