"""Inserts, renames, deletes and reparents nodes.

Each command is one undo step, or raises EditError and does nothing.
"""

import random
import string
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from diorama.editor.document.node_path_updates import connection_ends, describe_use, keep_node_paths, remove_connections
from diorama.editor.document.scene_access import EditError
from diorama.editor.document.selection import top_level_nodes
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.names import ChildNames
from diorama.editor.transform.keyframes import keep_keyframes
from diorama.editor.transform.waypoints import keep_world_waypoints
from diorama.editor.transform.world_pose import keep_world_poses
from diorama.runtime.nodes.core.node import Node, depth_of
from diorama.runtime.scene.json_text import Json, deep_copy
from diorama.runtime.scene.problems import SceneError, and_more
from diorama.runtime.scene.scene_file import MAX_NODES, SceneFile, raw_nodes
from diorama.runtime.tree.loading.builder import inherited_child_count
from diorama.runtime.tree.loading.node_reader import name_error
from diorama.runtime.tree.loading.project import MAX_DEPTH
from diorama.runtime.tree.scene_tree import tree_of

_MAX_LISTED_PATHS = 5
_UID_CHARACTERS = string.ascii_lowercase + string.digits
_uid_random = random.Random()  # of its own, since a script may seed the shared one


def insert_node(
    edited_scene: EditedScene,
    transaction: Transaction,
    raw: Json,
    parent: Node,
    index: int | None = None,
    names: ChildNames | None = None,
) -> Node:
    """Adds a copy of `raw`, with a unique name and new uids. The insertions of one edit should share `names`."""
    _require_outside_instance(parent)
    raw = deep_copy(raw)
    raw["name"] = (names or ChildNames()).take(str(raw.get("name", "Node")), parent)
    for inner in raw_nodes(raw):
        inner["uid"] = new_uid()
    require_within_limits(edited_scene, parent, raw)
    own_children = len(parent.children) - inherited_child_count(parent)
    transaction.insert(parent.key.handle, own_children if index is None else index, raw)
    node = edited_scene.node(edited_scene.document.handle_of(raw))
    for inner_node in node.walk():
        for source in inner_node.sources:
            for diagnostic in source.diagnostics.entries:
                if diagnostic.code == "prefab-cycle":
                    raise EditError(diagnostic.message)
    return node


def rename(edited_scene: EditedScene, node: Node, name: str) -> None:
    _require_outside_instance(node)
    name = name.strip()
    if error := name_error(name):
        raise EditError(error)
    if node.parent and any(it.name == name for it in node.parent.children if it is not node):
        raise EditError(f"A sibling is already named '{name}'.")
    with (
        edited_scene.document.begin(f"Rename {node.name}") as transaction,
        keep_node_paths(edited_scene.tree, transaction),
    ):
        transaction.set(node.key.handle, ("name",), name)


def delete(edited_scene: EditedScene, nodes: Sequence[Node], verb: str = "Delete") -> None:
    """Deletes the nodes and their outgoing connections, and warns about node paths that are left dangling."""
    roots = require_movable(nodes, "deleted")
    with edited_scene.document.begin(undo_label(verb, roots)) as transaction:
        warning = remove_nodes(edited_scene, transaction, roots)
    if warning:
        edited_scene.warned.emit(warning)


def remove_nodes(edited_scene: EditedScene, transaction: Transaction, roots: Sequence[Node]) -> str:
    """Removes subtrees and their outgoing connections. Returns a warning if that leaves node paths dangling."""
    tree = edited_scene.tree
    deleted = {node for root in roots for node in root.walk()}
    links = tree.references.links()
    outgoing = {number for number, ends in connection_ends(tree, links).items() if ends.get("from") in deleted}
    dangling = [
        describe_use(use)
        for use, target in links
        if target in deleted and use.start not in deleted and (use.owner or use.reference.address[1] not in outgoing)
    ]
    for node in roots:
        transaction.remove(node.key.handle)
    remove_connections(transaction, tree, outgoing)
    dangling = list(dict.fromkeys(dangling))
    listed = ", ".join(dangling[:_MAX_LISTED_PATHS]) + and_more(len(dangling) - _MAX_LISTED_PATHS)
    return f"That leaves nothing at the end of {listed}." if dangling else ""


def reparent(edited_scene: EditedScene, nodes: Sequence[Node], parent: Node, before: Node | None = None) -> None:
    """Moves nodes under `parent`, before one of its children or else last. They keep their world poses."""
    moving = require_movable(nodes, "moved")
    with (
        edited_scene.document.begin(undo_label("Move", moving)) as transaction,
        keep_node_paths(edited_scene.tree, transaction),
    ):
        move_under(transaction, moving, parent, before)


def move_under(transaction: Transaction, moving: Sequence[Node], parent: Node, before: Node | None = None) -> None:
    with keep_world_placement(transaction, [node for node in moving if node.parent is not parent]):
        relink(transaction, moving, parent, before, ChildNames())


@contextmanager
def keep_world_placement(transaction: Transaction, nodes: Sequence[Node]) -> Iterator[None]:
    """Keeps the nodes, their waypoints and their keys where they are in the world while the block reparents them."""
    with (
        keep_keyframes(transaction, nodes),
        keep_world_waypoints(transaction, nodes),
        keep_world_poses(transaction, nodes),
    ):
        yield


def relink(
    transaction: Transaction, moving: Sequence[Node], parent: Node, before: Node | None, names: ChildNames
) -> None:
    """Moves nodes in the tree and makes their names unique there. Their props stay as they are."""
    _require_outside_instance(parent)
    if not set(moving).isdisjoint(parent.self_and_ancestors()):
        raise EditError("A node can't go inside itself.")
    _require_depth(parent, max(map(_subtree_height, moving)))
    tree, inherited = tree_of(parent), inherited_child_count(parent)
    index = max(tree.index_of(before), inherited) if before else len(parent.children)
    for node in moving:
        if node.parent is not parent:
            if (name := names.take(node.name, parent)) != node.name:
                transaction.set(node.key.handle, ("name",), name)
        elif tree.index_of(node) < index:
            index -= 1
        transaction.move(node.key.handle, parent.key.handle, index - inherited)
        index += 1


def new_uid() -> str:
    return "n_" + "".join(_uid_random.choices(_UID_CHARACTERS, k=16))


def require_movable(nodes: Sequence[Node], verb: str) -> list[Node]:
    roots = top_level_nodes(nodes)
    if not roots:
        raise EditError("Nothing is selected.")
    for node in roots:
        _require_outside_instance(node)
        if node.parent is None:
            raise EditError(f"The root can't be {verb}.")
    return roots


def _require_outside_instance(node: Node) -> None:
    if node.key.inner:
        prefab = node.sources[0].scope.file.path.name
        raise EditError(f"'{node.name}' is part of {prefab}. Open that scene, or make the instance local.")


def require_within_limits(edited_scene: EditedScene, parent: Node | None, raw: Json) -> None:
    """Raises EditError if a new node, with its prefabs expanded, would pass the scene's size or depth limit."""
    try:
        nodes, height = edited_scene.project.size_of(
            SceneFile({"root": raw, "dimension": f"{edited_scene.tree.dimension}d"}, edited_scene.document.file.path)
        )
    except SceneError as error:
        raise EditError(error.cause) from None
    if len(edited_scene.tree.nodes) + nodes > MAX_NODES:
        raise EditError(f"A scene can hold {MAX_NODES:,} nodes.")
    _require_depth(parent, height)


def _require_depth(parent: Node | None, height: int) -> None:
    if depth_of(parent) + height > MAX_DEPTH:
        raise EditError(f"Nodes can nest {MAX_DEPTH} deep.")


def _subtree_height(node: Node) -> int:
    return 1 + max(map(_subtree_height, node.children), default=0)


def undo_label(verb: str, nodes: Sequence[Node]) -> str:
    return f"{verb} {nodes[0].name}" if len(nodes) == 1 else f"{verb} {len(nodes):,} Nodes"
