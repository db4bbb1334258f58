"""Duplicates nodes within one scene, once or in a grid."""

import itertools
from collections.abc import Sequence

import numpy as np

from editor.access import Refused
from editor.paths import add_connections, connection_ends, mend, raw_connections
from editor.placement import shift_by
from editor.structure import insert, movable, step_label
from editor.transaction import Transaction
from editor.workspace import Workspace
from runtime.geometry.rotations import Array
from runtime.nodes.node import Node
from runtime.scene.addresses import with_value
from runtime.tree.paths import spell

MOST_REPEATS = 2000


def duplicate(workspace: Workspace, nodes: Sequence[Node]) -> None:
    originals = movable(nodes, "duplicated")
    with workspace.document.begin(step_label("Duplicate", originals)) as transaction:
        copies = copies_of(workspace, transaction, originals)
    workspace.selection.set(copies)


def copies_of(
    workspace: Workspace, transaction: Transaction, originals: Sequence[Node], after: Sequence[Node] = ()
) -> list[Node]:
    """Inserts copies of the nodes and returns them.

    Node paths between the originals lead to the copies, and each copy gets its original's outgoing connections.
    """
    tree = workspace.tree
    copies = []
    copy_of: dict[Node, Node] = {}
    links = tree.references.links()
    for original, previous in zip(originals, after or originals, strict=True):
        assert original.parent is not None
        index = workspace.document.place_of(previous.key.handle)[1]
        raw = original.sources[0].raw | {"name": previous.name}
        copies.append(insert(workspace, transaction, raw, original.parent, index + 1))
        copy_of |= dict(zip(original.walk(), copies[-1].walk(), strict=False))
    copied_links = [
        (use._replace(owner=copy_of[use.owner]), copy_of.get(target, target))
        for use, target in links
        if use.owner in copy_of
    ]
    mend(transaction, links + copied_links)
    numbers = [number for number, ends in connection_ends(tree, links).items() if ends.get("from") in copy_of]
    added = {number: raw_connections(tree)[number] for number in numbers}
    for use, target in links:
        address = use.reference.address
        if use.scope is tree.scope and not use.owner and address[1] in added and target in copy_of:
            path = spell(copy_of[target], tree.root, tree.root, like=use.reference.text)
            added[int(address[1])] = with_value(added[int(address[1])], address[2:], path)
    add_connections(transaction, tree, list(added.values()))
    return copies


def repeat(
    workspace: Workspace, transaction: Transaction, nodes: Sequence[Node], counts: Sequence[int], spacing: Array
) -> list[Node]:
    """Makes a row or grid along the world's axes, with the originals in its first cell. Returns the copies."""
    originals = latest = movable(nodes, "repeated")
    if np.prod(counts, dtype=float) * len(originals) > MOST_REPEATS:
        raise Refused(f"That is more than {MOST_REPEATS:,} at once.")
    copies = []
    cells = itertools.product(*map(range, reversed(counts)))  # reversed, so that x varies fastest
    for cell in itertools.islice(cells, 1, None):
        latest = copies_of(workspace, transaction, originals, after=latest)
        shift_by(transaction, latest, np.multiply(cell[::-1], spacing))
        copies += latest
    return copies
