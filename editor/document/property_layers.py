"""Reads and writes a node's values across their layers: defaults, the prefab, and this scene's overrides."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from diorama.editor.document.changes import SCENE_HANDLE
from diorama.editor.document.custom_overrides import entries_to_store, inherited_entries, is_custom_address
from diorama.editor.document.edit_log import Draft
from diorama.runtime.nodes.core.linked_files import has_linked_files
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.source import NodeSource, props_key
from diorama.runtime.scene.json_address import MISSING, Address, as_json, value_at, with_value
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.urls import INNER_OVERRIDES
from diorama.runtime.scene.values import same_value
from diorama.runtime.tree.files.finder import FileFinder
from diorama.runtime.tree.files.rewriting import url_after_move, with_new_urls
from diorama.runtime.tree.scene_tree import SceneTree, tree_of

if TYPE_CHECKING:  # `diorama check` loads no Qt
    from diorama.editor.document.transaction import Transaction


def editable_ancestor(node: Node) -> Node:
    """Returns the node itself, or the prefab instance in this scene that it is part of."""
    while node.key.inner and node.parent:
        node = node.parent
    return node


def path_in_instance(node: Node) -> str:
    """Returns a node's path from the prefab instance that it is part of."""
    return "/".join(reversed([it.name for it in node.self_and_ancestors() if it.key.inner]))


def stored_value(tree: SceneTree, node: Node | None, address: Address) -> Json:
    """Returns the value that this scene's own file stores at an address, or MISSING."""
    if node is None:
        return value_at(tree.scope.file.data, address)
    if address[0] == "props":
        return value_at(stored_props_of(node), address[1:])
    return value_at(node.sources[0].raw, address)


def stored_props_of(node: Node) -> Json:
    """Returns the props or overrides that this scene's own file stores for a node, or MISSING."""
    if node.key.inner:
        return value_at(editable_ancestor(node).sources[0].raw, _props_address(node))
    raw = node.sources[0].raw
    return raw.get(props_key(raw), MISSING)


def effective_value(tree: SceneTree, node: Node | None, address: Address) -> Json:
    """Returns the loaded value at an address, with defaults filled in, or MISSING."""
    if node is None:
        return value_at(tree.settings, address)
    if address[0] == "props":
        return value_at(node.get(str(address[1])), address[2:]) if address[1] in node.fields else MISSING
    return value_at({"groups": node.groups, "script": {"name": node.script, "props": node.script_values}}, address)


def inherited_value(node: Node, address: Address) -> Json:
    """Returns the value that a node's prefab has at an address, or MISSING."""
    if is_custom_address(node, address):
        return value_at(inherited_entries(node), address[2:])
    layers = [layer for layer in node.prop_layers if layer.scope is not node.tree.scope]
    if address[0] == "props":
        candidates = (layer.props.get(address[1], MISSING) for layer in layers)
        inside = address[2:]
    else:
        candidates = (_as_written_in_scene(node, layer).get(address[0], MISSING) for layer in layers)
        inside = address[1:]
    nearest = next((value for value in candidates if value is not MISSING), MISSING)
    return value_at(nearest, inside)


def _as_written_in_scene(node: Node, layer: NodeSource) -> Json:
    """Returns a prefab's root with the paths in its script starting from this scene, which an override copies."""
    if node.key.inner or not has_linked_files(node):
        return layer.raw
    raw = {"script": layer.raw["script"]} if "script" in layer.raw else {}
    finder = FileFinder(tree_of(node), layer.scope)
    uses = [use._replace(holder=raw) for use in finder.in_node(layer.raw) if use.address[0] == "script"]
    return layer.raw | with_new_urls(raw, uses, url_after_move(layer.scope.file, node.tree.scope.file.folder))


def cleared_value(node: Node, prop: str) -> Json:
    """Returns what to write to give a prop its default. Removing it would bring back a prefab's value."""
    return MISSING if inherited_value(node, ("props", prop)) is MISSING else as_json(node.fields[prop].default)


def write_value(transaction: Transaction, node: Node | None, address: Address, value: Json) -> None:
    """Writes a value. An override replaces a whole prop, script or custom property, so it starts from the prefab's."""
    if node is None or address[0] not in ("props", "script"):
        transaction.set(node.key.handle if node else SCENE_HANDLE, address, value)
        return
    if not transaction.without_intercepted(address, {node: value}):
        return
    override_address = address[:2] if address[0] == "props" else address[:1]
    inside = address[len(override_address) :]
    stored = stored_value(tree_of(node), node, override_address)
    from_prefab = inherited_value(node, override_address)
    to_store = entries_to_store if is_custom_address(node, address) else _whole_to_store
    whole = to_store(stored, from_prefab, inside, value)
    container = _props_address(node) if address[0] == "props" else ()
    transaction.set(node.key.handle, (*container, override_address[-1]), whole)
    if node.key.inner and stored_value(tree_of(node), node, ("props",)) == {}:
        transaction.set(node.key.handle, container, MISSING)


def _whole_to_store(stored: Json, from_prefab: Json, inside: Address, value: Json) -> Json:
    if inside and value is MISSING and isinstance(inside[-1], str):
        value = value_at(from_prefab, inside)
    whole = with_value(from_prefab if stored is MISSING else stored, inside, value)
    return MISSING if same_value(whole, from_prefab) or (whole == {} and from_prefab is MISSING) else whole


def write_prop_or_default(transaction: Transaction, node: Node, name: str, value: Json) -> None:
    """Writes a prop, where MISSING stands for its default and never for the value that a prefab gives it."""
    write_value(transaction, node, ("props", name), cleared_value(node, name) if value is MISSING else value)


def draft_of(node: Node, props: Mapping[str, Json]) -> Draft:
    """Returns what the node's JSON would hold with these props, without writing them. MISSING is the default."""
    raw = editable_ancestor(node).sources[0].raw
    key, *inside = _props_address(node)
    value = raw.get(key, {})
    for name, prop in props.items():
        value = with_value(value, (*inside, name), cleared_value(node, name) if prop is MISSING else prop)
    return Draft(raw, str(key), value)


def write_props(transaction: Transaction, name: str, values: Mapping[Node, Json]) -> None:
    """Writes one prop of many nodes, like `write_value`. No value may be an object."""
    entries = []
    for node, value in transaction.without_intercepted(("props", name), values).items():
        if node.key.inner:  # its overrides share a key with those of the instance's other nodes
            write_value(transaction, node, ("props", name), value)
        else:
            is_inherited = node.is_instance and same_value(value, inherited_value(node, ("props", name)))
            address = (props_key(node.sources[0].raw), name)
            entries.append((node.key.handle, address, MISSING if is_inherited else value))
    transaction.set_each(entries)


def _props_address(node: Node) -> Address:
    """Returns the address of a node's props in the JSON of its `editable_ancestor`."""
    if not node.key.inner:
        return (props_key(node.sources[0].raw),)
    return INNER_OVERRIDES, path_in_instance(node)
