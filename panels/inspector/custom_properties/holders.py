"""What the list of custom properties needs from whatever holds them, such as the selected nodes or a tile."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from PySide6.QtWidgets import QWidget

from diorama.editor.document.scene_access import PropertyEdit
from diorama.runtime.scene.json_address import Address
from diorama.runtime.scene.json_text import Json


class NodeActions(Protocol):
    def pick_node(self, under: QWidget, address: Address, label: str) -> None:
        """Lets the user choose a node, and stores the path to it from each holder."""

    def add_to_all(self, name: str) -> None:
        """Copies a property to the selected nodes that lack it."""

    def revert(self, name: str) -> None:
        """Returns a property to the prefab's value, on the selected nodes that have it from a prefab."""


class PropertyHolders(Protocol):
    """An address starts inside the custom properties, as in ("speed", "value"). Each edit is one undo step."""

    @property
    def folder(self) -> Path:
        """The folder that the paths of files start from."""

    @property
    def node_actions(self) -> NodeActions | None:
        """None where the holders are not nodes. The type Node is then not offered."""

    @property
    def can_reorder(self) -> bool: ...

    def begin_edit(self, address: Address, label: str) -> PropertyEdit:
        """Begins to give every holder one value. A MIXED part of a vector stays as each holder has it."""

    def change(self, address: Address, label: str, changed: Callable[[Json], Json]) -> None:
        """Replaces each holder's value by a function of it. MISSING stands for none, on both sides."""

    def rename(self, old: str, new: str) -> None: ...
