"""Places an instance of a prefab."""

import re
from pathlib import Path

from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.extract_subtree import add_missing_actions
from diorama.editor.operations.hierarchy import insert_node
from diorama.editor.operations.names import ChildNames
from diorama.runtime.nodes.core.node import Node


def node_name_for(file: Path) -> str:
    return "".join(word[:1].upper() + word[1:] for word in re.split(r"[\W_]+", file.name.split(".")[0])) or "Thing"


def insert_instance(
    edited_scene: EditedScene, transaction: Transaction, file: Path, parent: Node, names: ChildNames | None = None
) -> Node:
    """Adds an instance, and the input actions that it needs. Raises EditError if the file can't be a prefab here."""
    raw = {"name": node_name_for(file), "instance": edited_scene.document.file.url_of(file), "uid": ""}
    node = insert_node(edited_scene, transaction, raw, parent, names=names)
    if not node.is_instance:
        raise EditError(node.sources[0].diagnostics.errors[0])
    add_missing_actions(transaction, edited_scene.tree, node.sources[1].scope.file.data.get("input"))
    return node
