"""Inserts, renames, deletes and reparents nodes.

Each command is one undo step, or raises EditError and does nothing.
"""

import copy
import secrets
import string
from collections.abc import Sequence

from editor.access import Refused
from editor.paths import connection_ends, describe_use, paths_kept, remove_connections
from editor.placement import poses_kept
from editor.routes import routes_kept
from editor.selection import outermost
from editor.transaction import Transaction
from editor.workspace import Workspace
from runtime.export.asset_table import numbered
from runtime.nodes.node import Node, depth_of
from runtime.scene.jsontext import Json
from runtime.scene.problems import SceneError, and_more
from runtime.scene.scene_file import SceneFile, raw_nodes
from runtime.tree.builder import inherited_children
from runtime.tree.project import MAX_DEPTH, MAX_NODES
from runtime.tree.reading import name_fault

_MOST_TOLD = 5


def insert(workspace: Workspace, transaction: Transaction, raw: Json, parent: Node, index: int | None = None) -> Node:
    """Adds a copy of `raw`, with a unique name and new uids."""
    _require_own(parent)
    raw = copy.deepcopy(raw)
    raw["name"] = free_name(str(raw.get("name", "Node")), parent)
    for inner in raw_nodes(raw):
        inner["uid"] = fresh_uid()
    require_room(workspace, parent, raw)
    own_children = len(parent.children) - inherited_children(parent)
    transaction.insert(parent.key.handle, own_children if index is None else index, raw)
    node = workspace.node(workspace.document.handle_of(raw))
    for inner_node in node.walk():
        for source in inner_node.sources:
            for diagnostic in source.notes.faults:
                if diagnostic.code == "prefab-cycle":
                    raise Refused(diagnostic.message)
    return node


def rename(workspace: Workspace, node: Node, name: str) -> None:
    _require_own(node)
    name = name.strip()
    if error := name_fault(name):
        raise Refused(error)
    if node.parent and any(it.name == name for it in node.parent.children if it is not node):
        raise Refused(f"A sibling is already named '{name}'.")
    with workspace.document.begin(f"Rename {node.name}") as transaction, paths_kept(workspace.tree, transaction):
        transaction.set(node.key.handle, ("name",), name)


def delete(workspace: Workspace, nodes: Sequence[Node], verb: str = "Delete") -> None:
    """Deletes the nodes and their outgoing connections, and warns about node paths that are left dangling."""
    tree = workspace.tree
    roots = movable(nodes, "deleted")
    deleted = {node for root in roots for node in root.walk()}
    links = tree.references.links()
    outgoing = {number for number, ends in connection_ends(tree, links).items() if ends.get("from") in deleted}
    dangling = [
        describe_use(use)
        for use, target in links
        if target in deleted and use.start not in deleted and (use.owner or use.reference.address[1] not in outgoing)
    ]
    workspace.selection.drop(roots)  # all at once, so that the panels do not refresh for each removal
    with workspace.document.begin(step_label(verb, roots)) as transaction:
        for node in roots:
            transaction.remove(node.key.handle)
        remove_connections(transaction, tree, outgoing)
    if dangling := list(dict.fromkeys(dangling)):
        more = and_more(len(dangling) - _MOST_TOLD)
        workspace.told.emit(f"That leaves nothing at the end of {', '.join(dangling[:_MOST_TOLD])}{more}.")


def reparent(workspace: Workspace, nodes: Sequence[Node], parent: Node, before: Node | None = None) -> None:
    """Moves nodes under `parent`, before one of its children or else last. They keep their world poses."""
    moving = movable(nodes, "moved")
    with workspace.document.begin(step_label("Move", moving)) as transaction, paths_kept(workspace.tree, transaction):
        move_under(transaction, moving, parent, before)


def move_under(transaction: Transaction, moving: Sequence[Node], parent: Node, before: Node | None = None) -> None:
    _require_own(parent)
    if any(ancestor in moving for ancestor in parent.lineage()):
        raise Refused("A node can't go inside itself.")
    _require_depth(parent, max(map(_height, moving)))
    following = parent.children[parent.children.index(before) :] if before else []
    anchor = next((node for node in following if node not in moving and not node.key.inner), None)
    for node in moving:
        siblings = [it for it in parent.children[inherited_children(parent) :] if it is not node]
        if node.parent is not parent:
            transaction.set(node.key.handle, ("name",), free_name(node.name, parent))
        reparented = [node] if node.parent is not parent else []
        with routes_kept(transaction, reparented), poses_kept(transaction, reparented):
            transaction.move(node.key.handle, parent.key.handle, siblings.index(anchor) if anchor else len(siblings))


def free_name(name: str, parent: Node) -> str:
    return numbered(name, {child.name for child in parent.children})


def fresh_uid() -> str:
    return "n_" + "".join(secrets.choice(string.ascii_lowercase + string.digits) for _ in range(16))


def movable(nodes: Sequence[Node], verb: str) -> list[Node]:
    roots = outermost(nodes)
    if not roots:
        raise Refused("Nothing is selected.")
    for node in roots:
        _require_own(node)
        if node.parent is None:
            raise Refused(f"The root can't be {verb}.")
    return roots


def _require_own(node: Node) -> None:
    if node.key.inner:
        prefab = node.sources[0].scope.file.path.name
        raise Refused(f"'{node.name}' is part of {prefab}. Open that scene, or make the instance local.")


def require_room(workspace: Workspace, parent: Node | None, raw: Json) -> None:
    """Raises EditError if a new node, with its prefabs expanded, would pass the scene's size or depth limit."""
    try:
        nodes, height = workspace.project.size_of(
            SceneFile({"root": raw, "dimension": f"{workspace.tree.dimension}d"}, workspace.document.file.path)
        )
    except SceneError as error:
        raise Refused(error.cause) from None
    if len(workspace.tree.nodes) + nodes > MAX_NODES:
        raise Refused(f"A scene can hold {MAX_NODES:,} nodes.")
    _require_depth(parent, height)


def _require_depth(parent: Node | None, height: int) -> None:
    if depth_of(parent) + height > MAX_DEPTH:
        raise Refused(f"Nodes can nest {MAX_DEPTH} deep.")


def _height(node: Node) -> int:
    return 1 + max(map(_height, node.children), default=0)


def step_label(verb: str, nodes: Sequence[Node]) -> str:
    return f"{verb} {nodes[0].name}" if len(nodes) == 1 else f"{verb} {len(nodes):,} Nodes"
