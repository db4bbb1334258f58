"""Reading and writing what a node's JSON says, through prefab overrides too."""

from __future__ import annotations

from typing import TYPE_CHECKING

from editor.changes import SCENE
from runtime.nodes.node import Node
from runtime.scene.addresses import MISSING, Address, value_at, with_value
from runtime.scene.jsontext import Json
from runtime.tree.scene_tree import SceneTree
from runtime.tree.scope import Source

if TYPE_CHECKING:  # `diorama check` loads no Qt
    from editor.transaction import Transaction


def props_key(raw: Json) -> str:
    return "overrides" if raw.get("instance") else "props"


def written(tree: SceneTree, node: Node | None, address: Address) -> Json:
    """What this scene itself says at an address, or MISSING."""
    if node is None:
        return value_at(tree.scope.file.data, address)
    raw = node.sources[0].raw
    return value_at(raw, (props_key(raw), *address[1:]) if address[0] == "props" else address)


def write(transaction: Transaction, node: Node | None, address: Address, value: Json) -> None:
    if node is None or address[0] != "props":
        transaction.set(node.key.handle if node else SCENE, address, value)
        return
    # An override replaces a whole prop, so it starts from what the prefab has.
    prop, inside = str(address[1]), address[2:]
    from_prefab = _prop_of(node.sources[1:], prop)
    if inside and value is MISSING and isinstance(inside[-1], str):
        value = value_at(from_prefab, inside)
    whole = with_value(_prop_of(node.sources, prop), inside, value)
    if whole == from_prefab or (whole == {} and from_prefab is MISSING):
        whole = MISSING
    transaction.set(node.key.handle, (props_key(node.sources[0].raw), prop), whole)


def inherited(node: Node, address: Address) -> Json:
    """What a node's prefab says at an address under "props", or MISSING."""
    return value_at(_prop_of(node.sources[1:], str(address[1])), address[2:])


def _prop_of(sources: list[Source], prop: str) -> Json:
    values = (value_at(source.raw, (props_key(source.raw), prop)) for source in sources)
    return next((value for value in values if value is not MISSING), MISSING)
