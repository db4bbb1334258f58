"""Duplicates nodes within one scene, with their node paths and connections."""

from collections.abc import Sequence

from diorama.editor.document.node_path_updates import (
    add_connections,
    connection_ends,
    raw_connections,
    update_node_paths,
)
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.hierarchy import insert_node, require_movable, undo_label
from diorama.editor.operations.names import ChildNames
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.json_address import with_value
from diorama.runtime.tree.node_paths import path_to


def duplicate(edited_scene: EditedScene, nodes: Sequence[Node]) -> None:
    originals = require_movable(nodes, "duplicated")
    with edited_scene.document.begin(undo_label("Duplicate", originals)) as transaction:
        copies = insert_copies(edited_scene, transaction, originals)
        edited_scene.selection.set(copies)


def insert_copies(
    edited_scene: EditedScene,
    transaction: Transaction,
    originals: Sequence[Node],
    after: Sequence[Node] = (),
    names: ChildNames | None = None,
) -> list[Node]:
    """Inserts copies of the nodes and returns them.

    The copies go behind the last of their siblings in `after`, or else in `originals`, and continue their names.
    Node paths between the originals lead to the copies, and each copy gets its original's outgoing connections.
    """
    tree = edited_scene.tree
    names = names or ChildNames()
    copy_of: dict[Node, Node] = {}
    links = tree.references.links()
    previous_of = dict(zip(originals, after or originals, strict=True))
    indices = {it: edited_scene.document.parent_and_index(previous_of[it].key.handle)[1] for it in originals}
    in_order = sorted(originals, key=indices.__getitem__)
    last_index = {original.parent: indices[original] for original in in_order}
    for original in in_order:
        assert original.parent is not None
        last_index[original.parent] += 1
        raw = original.sources[0].raw | {"name": previous_of[original].name}
        copy = insert_node(edited_scene, transaction, raw, original.parent, last_index[original.parent], names)
        copy_of.update(zip(original.walk(), copy.walk(), strict=False))
    copied_links = [
        (use._replace(owner=copy_of[use.owner]), copy_of.get(target, target))
        for use, target in links
        if use.owner in copy_of
    ]
    update_node_paths(transaction, links + copied_links)
    numbers = [number for number, ends in connection_ends(tree, links).items() if ends.get("from") in copy_of]
    added = {number: raw_connections(tree)[number] for number in numbers}
    for use, target in links:
        address = use.reference.address
        if use.scope is tree.scope and not use.owner and address[1] in added and target in copy_of:
            path = path_to(copy_of[target], tree.root, tree.root, like=use.reference.text)
            added[int(address[1])] = with_value(added[int(address[1])], address[2:], path)
    add_connections(transaction, tree, list(added.values()))
    return [copy_of[original] for original in originals]
