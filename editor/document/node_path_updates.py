"""Keeps a scene's node paths and connections pointing at the right nodes when the tree changes."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from diorama.editor.document.changes import SCENE_HANDLE
from diorama.editor.document.property_layers import write_value
from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.json_address import MISSING, format_address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.urls import INNER_OVERRIDES
from diorama.runtime.tree.node_paths import path_to
from diorama.runtime.tree.references import ReferenceUse
from diorama.runtime.tree.scene_tree import SceneTree

NodeLinks = list[tuple[ReferenceUse, Node]]


@contextmanager
def keep_node_paths(tree: SceneTree, transaction: Transaction) -> Iterator[None]:
    links = tree.references.links()
    yield
    update_node_paths(transaction, [(use, target) for use, target in links if use.start in tree and target in tree])


def update_node_paths(transaction: Transaction, links: NodeLinks) -> None:
    """Rewrites each path that no longer leads to its node. A path inside a prefab is overridden where possible."""
    for use, target in links:
        if use.target() is target:
            continue
        path = path_to(target, use.start, use.root, like=use.reference.text)
        key, *rest = use.reference.address
        if use.owner and key in ("props", "overrides", INNER_OVERRIDES):
            if key == INNER_OVERRIDES:
                rest = rest[1:]  # skips the path of the overridden node
            write_value(transaction, use.owner, ("props", *rest), path)
        elif use.owner and not use.owner.key.inner:
            write_value(transaction, use.owner, use.reference.address, path)
        elif use.scope is target.tree.scope:
            transaction.set(SCENE_HANDLE, use.reference.address, path)


def raw_connections(tree: SceneTree) -> list[Json]:
    connections = tree.scope.file.data.get("connections", [])
    if not isinstance(connections, list):
        raise EditError("The scene's 'connections' is not a list. Fix that first.")
    return connections


def add_connections(transaction: Transaction, tree: SceneTree, added: list[Json]) -> None:
    if added:
        transaction.set(SCENE_HANDLE, ("connections",), [*raw_connections(tree), *added])


def remove_connections(transaction: Transaction, tree: SceneTree, numbers: Iterable[int]) -> None:
    if removed := set(numbers):
        kept = [it for number, it in enumerate(raw_connections(tree)) if number not in removed]
        transaction.set(SCENE_HANDLE, ("connections",), kept or MISSING)


def connection_ends(tree: SceneTree, links: NodeLinks) -> dict[int, dict[str, Node]]:
    """Returns the nodes that `from` and `to` resolve to, for each of the scene's own connections by index."""
    ends: dict[int, dict[str, Node]] = {}
    for use, target in links:
        match use.reference.address:
            case ("connections", int(number), "from" | "to" as end) if use.scope is tree.scope and not use.owner:
                ends.setdefault(number, {})[end] = target
    return ends


def describe_use(use: ReferenceUse) -> str:
    if use.owner:
        return f"{use.owner.name}'s {format_address(use.reference.address)}"
    connection = use.scope.settings["connections"][use.reference.address[1]]
    return f"the connection from {connection['from']} ({connection['signal']} → {connection['handler']})"
