"""Values that the nodes show for a while in place of the document's, such as a moment of an animation."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Protocol

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.json_address import Address
from diorama.runtime.scene.json_text import Json

if TYPE_CHECKING:
    from diorama.editor.document.transaction import Transaction


class Preview(Protocol):
    """The document hides its preview around each change, and during any transaction that is not direct."""

    def show(self) -> None:
        """Gives the nodes the previewed values."""

    def hide(self) -> None:
        """Gives the nodes back the document's values."""

    def intercept(self, transaction: Transaction, address: Address, values: Mapping[Node, Json]) -> Mapping[Node, Json]:
        """Takes a direct edit's values, and may store some in its own way. Returns those to write as usual."""
