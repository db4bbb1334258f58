"""An inspector edit of one value in the document, on any number of nodes."""

from collections.abc import Sequence

from editor.access import value_for
from editor.transaction import Transaction
from editor.values import in_effect, write, written
from runtime.nodes.node import Node
from runtime.scene.addresses import MISSING, Address, as_json
from runtime.scene.jsontext import Json
from runtime.tree.scene_tree import SceneTree


class DocumentEdit:
    def __init__(self, transaction: Transaction, tree: SceneTree, nodes: Sequence[Node], address: Address) -> None:
        self._transaction = transaction
        self._tree = tree
        self._address = address
        targets: Sequence[Node | None] = nodes or [None]
        self._unwritten = {
            node: as_json(in_effect(tree, node, address)) if written(tree, node, address) is MISSING else MISSING
            for node in targets
        }

    def update(self, value: Json) -> None:
        """Sets the value. Returning to a default that the file did not store leaves the file unchanged."""
        values = {node: value_for(self._tree, node, self._address, value) for node in self._unwritten}
        changed = {node: new for node, new in values.items() if new is MISSING or new != self._unwritten[node]}
        if len(changed) < len(values):
            self._transaction.rewind()
        for node, new in changed.items():
            if node and self._address[0] == "props":
                for prop in node.outdated_by(str(self._address[-1]), new):
                    write(self._transaction, node, ("props", prop), MISSING)
            write(self._transaction, node, self._address, new)

    def commit(self) -> None:
        self._transaction.commit()

    def cancel(self) -> None:
        self._transaction.cancel()
