"""Edits to the shape of the tree. Each is one undo step, and raises Refused rather than do half."""

import copy
import re
import secrets
import string
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from editor.access import Refused
from editor.changes import SCENE
from editor.placement import poses_kept
from editor.selection import outermost
from editor.transaction import Transaction
from editor.workspace import Workspace
from runtime.nodes.node import Node
from runtime.scene.jsontext import Json
from runtime.scene.scene_file import raw_nodes
from runtime.tree.builder import inherited_children
from runtime.tree.paths import spell
from runtime.tree.project import MAX_DEPTH, MAX_NODES
from runtime.tree.reading import name_fault
from runtime.tree.references import Use


def insert(workspace: Workspace, transaction: Transaction, raw: Json, parent: Node, index: int | None = None) -> Node:
    """Adds a copy of `raw`, with a name of its own and fresh uids."""
    _require_own(parent)
    raw = copy.deepcopy(raw)
    raw["name"] = free_name(str(raw.get("name", "Node")), parent)
    for inner in raw_nodes(raw):
        inner["uid"] = "n_" + "".join(secrets.choice(string.ascii_lowercase + string.digits) for _ in range(16))
    _require_room(parent, height=_height(raw))
    own_children = len(parent.children) - inherited_children(parent)
    transaction.insert(parent.key.handle, own_children if index is None else index, raw)
    return workspace.node(workspace.document.handle_of(raw))


def rename(workspace: Workspace, node: Node, name: str) -> None:
    _require_own(node)
    name = name.strip()
    if fault := name_fault(name):
        raise Refused(fault)
    if node.parent and any(it.name == name for it in node.parent.children if it is not node):
        raise Refused(f"A sibling is already named '{name}'.")
    with workspace.document.begin(f"Rename {node.name}") as transaction, paths_kept(workspace, transaction):
        transaction.set(node.key.handle, ("name",), name)


def duplicate(workspace: Workspace, nodes: Sequence[Node]) -> None:
    """Paths among the copied nodes lead to the copies."""
    originals, copies = _movable(nodes, "duplicated"), []
    if len(workspace.tree.nodes) + sum(1 for top in originals for _ in top.walk()) > MAX_NODES:
        raise Refused(f"A scene can hold {MAX_NODES:,} nodes.")
    with workspace.document.begin(step_label("Duplicate", originals)) as transaction:
        links = workspace.tree.references.links()
        twins: dict[Node, Node] = {}
        for original in originals:
            assert original.parent is not None
            index = workspace.document.place_of(original.key.handle)[1]
            copies.append(insert(workspace, transaction, original.sources[0].raw, original.parent, index + 1))
            twins |= dict(zip(original.walk(), copies[-1].walk(), strict=False))
        twinned = [(use._replace(owner=twins[use.owner]), twins.get(it, it)) for use, it in links if use.owner in twins]
        _mend(workspace, transaction, links + twinned)
    workspace.selection.set(copies)


def delete(workspace: Workspace, nodes: Sequence[Node]) -> None:
    doomed = _movable(nodes, "deleted")
    workspace.selection.drop(doomed)  # at once, or the panels would follow it through every removal
    with workspace.document.begin(step_label("Delete", doomed)) as transaction:
        for node in doomed:
            transaction.remove(node.key.handle)


def reparent(workspace: Workspace, nodes: Sequence[Node], parent: Node, before: Node | None = None) -> None:
    """Puts nodes under `parent`, before one of its children or else last. They stay where they are in the world."""
    moving = _movable(nodes, "moved")
    _require_own(parent)
    if any(above in moving for above in parent.lineage()):
        raise Refused("A node can't go inside itself.")
    _require_room(parent, height=max(_height(node.sources[0].raw) for node in moving))
    following = parent.children[parent.children.index(before) :] if before else []
    anchor = next((node for node in following if node not in moving and not node.key.inner), None)
    with workspace.document.begin(step_label("Move", moving)) as transaction, paths_kept(workspace, transaction):
        for node in moving:
            staying = [it for it in parent.children if it is not node and not it.key.inner]
            if node.parent is not parent:
                transaction.set(node.key.handle, ("name",), free_name(node.name, parent))
            with poses_kept(transaction, [node] if node.parent is not parent else []):
                transaction.move(node.key.handle, parent.key.handle, staying.index(anchor) if anchor else len(staying))


def free_name(name: str, parent: Node) -> str:
    taken = {child.name for child in parent.children}
    match = re.fullmatch(r"(.*?)(\d{0,9})", name, re.DOTALL)
    assert match is not None
    stem, digits, number = match[1], len(match[2]), int(match[2] or 1)
    while name in taken:
        number += 1
        name = f"{stem}{number:0{digits}}"
    return name


@contextmanager
def paths_kept(workspace: Workspace, transaction: Transaction) -> Iterator[None]:
    links = workspace.tree.references.links()
    yield
    _mend(workspace, transaction, links)


def _mend(workspace: Workspace, transaction: Transaction, links: list[tuple[Use, Node]]) -> None:
    """Rewrites each of this scene's paths that no longer leads to its node."""
    for use, target in links:
        if use.scope is workspace.tree.scope and use.target() is not target:
            path = spell(target, use.start, use.root, like=use.reference.text)
            transaction.set(use.owner.key.handle if use.owner else SCENE, use.reference.address, path)


def _movable(nodes: Sequence[Node], verb: str) -> list[Node]:
    tops = outermost(nodes)
    if not tops:
        raise Refused("Nothing is selected.")
    for node in tops:
        _require_own(node)
        if node.parent is None:
            raise Refused(f"The root can't be {verb}.")
    return tops


def _require_own(node: Node) -> None:
    if node.key.inner:
        raise Refused(f"'{node.name}' is part of {node.sources[0].scope.file.path.name}. Open that scene to change it.")


def _require_room(parent: Node, height: int) -> None:
    if len(list(parent.lineage())) + height > MAX_DEPTH:
        raise Refused(f"Nodes can nest {MAX_DEPTH} deep.")


def _height(raw: Json) -> int:
    return 1 + max(map(_height, raw.get("children", ())), default=0)


def step_label(verb: str, nodes: Sequence[Node]) -> str:
    return f"{verb} {nodes[0].name}" if len(nodes) == 1 else f"{verb} {len(nodes)} Nodes"
