"""Prefab commands: saving a subtree as a prefab, and making instances local, reverting them or relinking them."""

import copy
from collections.abc import Sequence
from pathlib import Path

from diorama.editor.document.changes import SCENE_HANDLE
from diorama.editor.document.node_path_updates import add_connections, remove_connections
from diorama.editor.document.property_layers import editable_ancestor
from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.extract_subtree import ExtractedSubtrees, add_assets
from diorama.editor.operations.hierarchy import new_uid, require_movable, require_within_limits, undo_label
from diorama.editor.transform.keyframes import absolute_tracks
from diorama.editor.transform.waypoints import converted_props, route_holders, route_of, stored_waypoints
from diorama.runtime.export.scene_json.asset_table import AssetTable
from diorama.runtime.export.scene_json.unpack_prefabs import level_arguments_after_unpacking, set_at_address, unpack
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.source import SceneScope, props_key
from diorama.runtime.scene.diagnostics import ReferenceKind
from diorama.runtime.scene.files import follow_link
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.scene_file import SceneFile, raw_nodes
from diorama.runtime.scene.urls import INNER_OVERRIDES, url_rebaser
from diorama.runtime.tree.files.finder import FileFinder
from diorama.runtime.tree.files.rewriting import url_after_move, with_new_urls
from diorama.runtime.tree.loading.builder import TreeBuilder
from diorama.runtime.tree.references import ReferenceUse

_POSE_PROPS = ("position", "rotation")


def instances_among(nodes: Sequence[Node]) -> list[Node]:
    """Returns the scene's own prefab instances that these nodes are, or are part of."""
    return [node for node in dict.fromkeys(map(editable_ancestor, nodes)) if node.is_instance]


def prefab_path_of(node: Node) -> Path | None:
    """Returns the path of the prefab that a node is an instance of, or else a part of."""
    source = node.sources[1] if node.is_instance else node.sources[0]
    return None if source.scope is node.tree.scope else source.scope.file.path


def save_as_prefab(edited_scene: EditedScene, node: Node, path: Path) -> None:
    """Saves a subtree to a file, and replaces it with an instance in the same pose.

    A route or a track that moves the subtree's root becomes relative. Raises EditError or SceneError.
    """
    (original,) = require_movable([node], "made a prefab")
    document = edited_scene.document
    path = follow_link(path)
    used_files = {source.scope.file.path.resolve() for it in original.walk() for source in it.sources}
    if path.resolve() in used_files | {document.file.path.resolve()}:
        raise EditError(f"{path.name} would contain itself. Choose another name.")
    subtree = ExtractedSubtrees({original: "."}, lambda use, _: use.reference.text, internal_connections_only=True)
    (root,) = subtree.raw_roots
    own = original.sources[0].raw
    _make_routes_relative(original, root)
    _make_tracks_offsets(original, root)
    pose = {name: root[props_key(root)].pop(name) for name in _POSE_PROPS if name in original.sources[0].props}
    if not root.get(props_key(root), True):
        del root[props_key(root)]
    root["uid"] = new_uid()
    _write_prefab(edited_scene, subtree.to_scene(root), path)
    edited_scene.reload_prefabs()
    instance = {
        "name": original.name,
        "instance": document.file.url_of(path),
        "uid": own.get("uid") or new_uid(),
    }
    with document.begin(f"Save {original.name} as a Prefab") as transaction:
        remove_connections(transaction, edited_scene.tree, subtree.connections)
        finder = FileFinder(edited_scene.tree)
        arguments = list(finder.in_connections(document.file.data))
        placed = _replace(edited_scene, transaction, original, instance | ({"overrides": pose} if pose else {}))
        # A level's path starts from the file that holds the GameFlow, which may now be the prefab.
        folders = {use.address: use.relative_to.folder for use in finder.in_connections(document.file.data)}
        for use in arguments:
            rebase = url_rebaser(use.relative_to.folder, folders.get(use.address, use.relative_to.folder))
            transaction.set(SCENE_HANDLE, use.address, rebase(use.url))
    edited_scene.selection.set([placed])


def make_local(edited_scene: EditedScene, nodes: Sequence[Node]) -> None:
    """Replaces instances with plain nodes. Prefabs nested inside them stay instances."""
    tree = edited_scene.tree
    instances = require_movable(instances_among(nodes), "made local")
    uses_by_scope: dict[SceneScope, list[ReferenceUse]] = {}
    for use in tree.references.uses(*ReferenceKind):
        uses_by_scope.setdefault(use.scope, []).append(use)
    local_nodes = []
    with edited_scene.document.begin(undo_label("Make Local:", instances)) as transaction:
        for instance in instances:
            if any(source.diagnostics.errors for node in instance.walk() for source in node.prop_layers):
                raise EditError(f"'{instance.name}' has errors. Fix those first.")
            table, own = AssetTable(tree.scope.file), instance.sources[0].raw
            raw, connections = unpack(instance, table, uses_by_scope.get(instance.sources[1].scope, []))
            for inner in raw_nodes(raw):
                inner["uid"] = new_uid()
            if own.get("uid"):
                raw["uid"] = own["uid"]
            if children := [*raw.get("children", ()), *copy.deepcopy(own.get("children", ()))]:
                raw["children"] = children
            add_assets(transaction, table)
            for file, url in level_arguments_after_unpacking(tree, [instance]):
                transaction.set(SCENE_HANDLE, file.address, url)
            local_nodes.append(_replace(edited_scene, transaction, instance, raw))
            add_connections(transaction, tree, connections)
        edited_scene.selection.set(local_nodes)


def overridden_instances(nodes: Sequence[Node]) -> list[Node]:
    """Returns the instances among the nodes that override more than their pose."""
    return [
        it
        for it in instances_among(nodes)
        if it.sources[0].props.keys() - {*_POSE_PROPS} or INNER_OVERRIDES in it.sources[0].raw
    ]


def revert_overrides(edited_scene: EditedScene, nodes: Sequence[Node]) -> None:
    """Removes every override of the instances except their position and rotation."""
    instances = overridden_instances(nodes)
    with edited_scene.document.begin(undo_label("Revert", instances)) as transaction:
        for instance in instances:
            for name in instance.sources[0].props.keys() - {*_POSE_PROPS}:
                transaction.set(instance.key.handle, ("overrides", name), MISSING)
            transaction.set(instance.key.handle, (INNER_OVERRIDES,), MISSING)


def relink_prefab(edited_scene: EditedScene, instance: Node, file: Path) -> None:
    """Points this instance, and every other instance of the same prefab, at another file."""
    old, url = instance.sources[0].raw["instance"], edited_scene.document.file.url_of(file)
    instances = [
        it for it in edited_scene.tree.root.walk() if not it.key.inner and it.sources[0].raw.get("instance") == old
    ]
    with edited_scene.document.begin(f"Relink {file.name}") as transaction:
        for node in reversed(instances):
            require_within_limits(edited_scene, node.parent, {"instance": url})
            transaction.set(node.key.handle, ("instance",), url)


def _make_routes_relative(original: Node, root: Json) -> None:
    """Converts the routes that move a node, in the copy of its JSON that becomes a prefab and loses its position."""
    copies = dict(zip(map(id, raw_nodes(original.sources[0].raw)), raw_nodes(root), strict=True))
    for route in filter(None, map(route_of, route_holders(original))):
        script = copies.get(id(route.script_node.sources[0].raw), {}).get("script")
        if script and not route.relative and stored_waypoints(route):
            script["props"] = script.get("props", {}) | converted_props(route, relative=True)


def _make_tracks_offsets(original: Node, root: Json) -> None:
    """Turns the tracks that move a new prefab's root into offset tracks, in `root`, which is a copy of its JSON."""
    own_nodes = (it for it in original.walk() if not it.key.inner)
    for node, raw in zip(own_nodes, raw_nodes(root), strict=True):
        for found in absolute_tracks([node], [original], _POSE_PROPS) if "clips" in node.sources[0].props else ():
            for address, value in found.as_offset_track().items():
                set_at_address(raw, (props_key(raw), *address[1:]), value)


def _write_prefab(edited_scene: EditedScene, data: Json, path: Path) -> None:
    """Writes nodes of the scene as a prefab, with URLs that lead to the same files from there."""
    scene = edited_scene.document.file
    extracted = SceneFile(data, scene.path)
    uses = FileFinder(TreeBuilder(extracted, edited_scene.project).tree).in_scene()
    # The prefab's root stays a node of this scene, so a GameFlow on it still finds levels from this scene's folder.
    moving = [use for use in uses if not (use.node and use.node.parent is None)]
    SceneFile(with_new_urls(data, moving, url_after_move(extracted, path.parent)), path, scene.style).write()


def _replace(edited_scene: EditedScene, transaction: Transaction, node: Node, raw: Json) -> Node:
    """Replaces a node with one of the same name, so that paths to it stay valid."""
    parent, index = edited_scene.document.parent_and_index(node.key.handle)
    transaction.remove(node.key.handle)
    transaction.insert(parent, index, raw)
    return edited_scene.node(edited_scene.document.handle_of(raw))
