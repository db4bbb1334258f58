"""Reading and writing what a node's JSON says, through prefab overrides too."""

from __future__ import annotations

from typing import TYPE_CHECKING

from editor.changes import SCENE
from runtime.nodes.node import Node
from runtime.scene.addresses import MISSING, Address, value_at, with_value
from runtime.scene.jsontext import Json
from runtime.scene.urls import INNER_OVERRIDES
from runtime.tree.scene_tree import SceneTree
from runtime.tree.scope import props_key

if TYPE_CHECKING:  # `diorama check` loads no Qt
    from editor.transaction import Transaction


def own_node(node: Node) -> Node:
    """The node itself, or the instance in this scene that it is part of."""
    return next(above for above in node.lineage() if not above.key.inner)


def inner_path(node: Node) -> str:
    """From the instance that it is part of."""
    return "/".join(reversed([it.name for it in node.lineage() if it.key.inner]))


def written(tree: SceneTree, node: Node | None, address: Address) -> Json:
    """What this scene itself says at an address, or MISSING."""
    if node is None:
        return value_at(tree.scope.file.data, address)
    if address[0] == "props":
        return value_at(own_node(node).sources[0].raw, (*_props_address(node), *address[1:]))
    return value_at(node.sources[0].raw, address)


def in_effect(tree: SceneTree, node: Node | None, address: Address) -> Json:
    """The value as it was read, with defaults filled in, or MISSING."""
    if node is None:
        return value_at(tree.settings, address)
    if address[0] == "props":
        return value_at(node.get(str(address[1])), address[2:]) if address[1] in node.fields else MISSING
    return value_at({"groups": node.groups, "script": {"name": node.script, "props": node.script_values}}, address)


def inherited(node: Node, address: Address) -> Json:
    """What a node's prefab says at an address, or MISSING."""
    layers = [layer for layer in node.layers if layer.scope is not node.tree.scope]
    if address[0] == "props":
        wholes, inside = (layer.props.get(address[1], MISSING) for layer in layers), address[2:]
    else:
        wholes, inside = (layer.raw.get(address[0], MISSING) for layer in layers), address[1:]
    return value_at(next((whole for whole in wholes if whole is not MISSING), MISSING), inside)


def write(transaction: Transaction, node: Node | None, address: Address, value: Json) -> None:
    """An override replaces a whole prop or script, so it starts from what the prefab has."""
    if node is None or address[0] not in ("props", "script"):
        transaction.set(node.key.handle if node else SCENE, address, value)
        return
    at = address[: 2 if address[0] == "props" else 1]
    inside, own, from_prefab = address[len(at) :], written(node.tree, node, at), inherited(node, at)
    if inside and value is MISSING and isinstance(inside[-1], str):
        value = value_at(from_prefab, inside)
    whole = with_value(from_prefab if own is MISSING else own, inside, value)
    if whole == from_prefab or (whole == {} and from_prefab is MISSING):
        whole = MISSING
    holder = _props_address(node) if address[0] == "props" else ()
    transaction.set(node.key.handle, (*holder, at[-1]), whole)
    if node.key.inner and written(node.tree, node, ("props",)) == {}:
        transaction.set(node.key.handle, holder, MISSING)


def _props_address(node: Node) -> Address:
    """In the JSON of its own node."""
    if not node.key.inner:
        return (props_key(node.sources[0].raw),)
    return INNER_OVERRIDES, inner_path(node)
