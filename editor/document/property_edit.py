"""An inspector edit of one value in the document, on any number of nodes."""

from collections.abc import Sequence

from diorama.editor.document.property_layers import cleared_value, effective_value, stored_value, write_value
from diorama.editor.document.scene_access import resolve_value
from diorama.editor.document.transaction import Transaction
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.json_address import MISSING, Address, as_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.values import same_value
from diorama.runtime.tree.scene_tree import SceneTree


class DocumentEdit:
    def __init__(self, transaction: Transaction, tree: SceneTree, nodes: Sequence[Node], address: Address) -> None:
        self._transaction = transaction
        self._tree = tree
        self._address = address
        targets: Sequence[Node | None] = nodes or [None]
        self._implicit_values = {
            node: as_json(effective_value(tree, node, address))
            if stored_value(tree, node, address) is MISSING
            else MISSING
            for node in targets
        }

    def update(self, value: Json) -> None:
        """Sets the value. Returning to a default that the file did not store leaves the file unchanged."""
        values = {node: resolve_value(self._tree, node, self._address, value) for node in self._implicit_values}
        changed = {
            node: new
            for node, new in values.items()
            if new is MISSING or not same_value(new, self._implicit_values[node])
        }
        with self._transaction.batch():
            if len(changed) < len(values):
                self._transaction.rollback()
            for node, new in changed.items():
                if node and self._address[0] == "props":
                    for prop in node.props_reset_by(str(self._address[1]), new):
                        write_value(self._transaction, node, ("props", prop), cleared_value(node, prop))
                write_value(self._transaction, node, self._address, new)

    def commit(self) -> None:
        self._transaction.commit()

    def cancel(self) -> None:
        self._transaction.cancel()
