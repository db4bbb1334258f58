"""Prefab commands: saving a subtree as a prefab, and making instances local, reverting them or relinking them."""

import copy
from collections.abc import Sequence
from pathlib import Path

from editor.access import Refused
from editor.branches import Branches, add_assets
from editor.paths import add_connections, remove_connections
from editor.structure import fresh_uid, movable, require_room, step_label
from editor.transaction import Transaction
from editor.values import own_node
from editor.workspace import Workspace
from runtime.export.asset_table import AssetTable
from runtime.export.unpack import unpack
from runtime.nodes.node import Node
from runtime.scene.addresses import MISSING
from runtime.scene.jsontext import Json
from runtime.scene.notes import Refers
from runtime.scene.scene_file import SceneFile, raw_nodes
from runtime.scene.urls import INNER_OVERRIDES, url_of
from runtime.tree.scope import props_key

_POSE = ("position", "rotation")


def instances_among(nodes: Sequence[Node]) -> list[Node]:
    """Returns the scene's own prefab instances that these nodes are, or are part of."""
    return [node for node in dict.fromkeys(map(own_node, nodes)) if node.is_instance]


def source_of(node: Node) -> Path | None:
    """Returns the path of the prefab that a node is an instance of, or else a part of."""
    source = node.sources[1] if node.is_instance else node.sources[0]
    return None if source.scope is node.tree.scope else source.scope.file.path


def save_as_prefab(workspace: Workspace, node: Node, path: Path) -> None:
    """Saves a subtree to a file, and replaces it with an instance in the same pose.

    Raises EditError or SceneError.
    """
    (original,) = movable([node], "made a prefab")
    document = workspace.document
    used_files = {source.scope.file.path.resolve() for it in original.walk() for source in it.sources}
    if path.resolve() in used_files | {document.file.path.resolve()}:
        raise Refused(f"{path.name} would contain itself. Choose another name.")
    subtree = Branches({original: "."}, lambda use, _: use.reference.text, internal_connections_only=True)
    (root,) = subtree.raws
    own = original.sources[0].raw
    pose = {name: root[props_key(root)].pop(name) for name in _POSE if name in original.sources[0].props}
    if not root.get(props_key(root), True):
        del root[props_key(root)]
    root["uid"] = fresh_uid()
    SceneFile(subtree.scene(root), document.file.path, document.file.style).write(path)
    workspace.follow_prefabs()
    instance = {
        "name": original.name,
        "instance": url_of(path, document.file.folder),
        "uid": own.get("uid") or fresh_uid(),
    }
    with document.begin(f"Save {original.name} as a Prefab") as transaction:
        remove_connections(transaction, workspace.tree, subtree.connections)
        placed = _replace(workspace, transaction, original, instance | ({"overrides": pose} if pose else {}))
    workspace.selection.set([placed])


def make_local(workspace: Workspace, nodes: Sequence[Node]) -> None:
    """Replaces instances with plain nodes. Prefabs nested inside them stay instances."""
    tree = workspace.tree
    instances = movable(instances_among(nodes), "made local")
    local_nodes = []
    with workspace.selection.set_aside(), workspace.document.begin(step_label("Make Local:", instances)) as transaction:
        for instance in instances:
            if any(source.notes.errors for node in instance.walk() for source in node.layers):
                raise Refused(f"'{instance.name}' has errors. Mend those first.")
            table, own = AssetTable(tree.scope.file), instance.sources[0].raw
            uses = [use for use in tree.references.uses(*Refers) if use.scope is instance.sources[1].scope]
            raw, connections = unpack(instance, table, uses)
            for inner in raw_nodes(raw):
                inner["uid"] = fresh_uid()
            if own.get("uid"):
                raw["uid"] = own["uid"]
            if children := [*raw.get("children", ()), *copy.deepcopy(own.get("children", ()))]:
                raw["children"] = children
            add_assets(transaction, table)
            local_nodes.append(_replace(workspace, transaction, instance, raw))
            add_connections(transaction, tree, connections)
    workspace.selection.set(local_nodes)


def overridden(nodes: Sequence[Node]) -> list[Node]:
    """Returns the instances among the nodes that override more than their pose."""
    return [
        it
        for it in instances_among(nodes)
        if it.sources[0].props.keys() - {*_POSE} or INNER_OVERRIDES in it.sources[0].raw
    ]


def revert(workspace: Workspace, nodes: Sequence[Node]) -> None:
    """Removes every override of the instances except their position and rotation."""
    instances = overridden(nodes)
    with workspace.document.begin(step_label("Revert", instances)) as transaction:
        for instance in instances:
            for name in instance.sources[0].props.keys() - {*_POSE}:
                transaction.set(instance.key.handle, ("overrides", name), MISSING)
            transaction.set(instance.key.handle, (INNER_OVERRIDES,), MISSING)


def relink_prefab(workspace: Workspace, instance: Node, file: Path) -> None:
    """Points this instance, and every other instance of the same prefab, at another file."""
    old, url = instance.sources[0].raw["instance"], workspace.document.file.url_of(file)
    instances = [
        it for it in workspace.tree.root.walk() if not it.key.inner and it.sources[0].raw.get("instance") == old
    ]
    with workspace.selection.set_aside(), workspace.document.begin(f"Relink {file.name}") as transaction:
        for node in reversed(instances):
            require_room(workspace, node.parent, {"instance": url})
            transaction.set(node.key.handle, ("instance",), url)


def _replace(workspace: Workspace, transaction: Transaction, node: Node, raw: Json) -> Node:
    """Replaces a node with one of the same name, so that paths to it stay valid."""
    parent, index = workspace.document.place_of(node.key.handle)
    transaction.remove(node.key.handle)
    transaction.insert(parent, index, raw)
    return workspace.node(workspace.document.handle_of(raw))
