"""A plug-in's changes to the scene, each checked before it is made."""

from collections.abc import Mapping, Sequence
from typing import Any

from diorama.editor.document.custom_overrides import CUSTOM_ADDRESS
from diorama.editor.document.property_layers import write_value
from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.operations.duplicate import insert_copies
from diorama.editor.operations.hierarchy import insert_node, remove_nodes, require_movable
from diorama.editor.operations.names import ChildNames
from diorama.editor.plugins.api.scene_node import SceneNode, node_of
from diorama.editor.plugins.api.sealed import Sealed
from diorama.editor.plugins.api.vectors import to_array
from diorama.editor.plugins.plugin import Plugin
from diorama.editor.plugins.props import check_prop, prop_address, read_prop, to_json, without_outcome
from diorama.editor.transform.world_pose import keep_unchanged_digits, local_position, to_rigid_local
from diorama.runtime.nodes.core.custom_values import entry_holding
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.placeholder import INCANTO_ICONS
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.scene.fields.custom_properties import CUSTOM_PROPERTIES
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.values import same_value
from diorama.runtime.tree.node_paths import path_to


class Edit(Sealed):
    """The changes of one undo step, which `Scene.edit` starts. Each change shows in the scene at once.

    A change that can't be made raises `EditError`, and changes nothing.
    """

    __slots__ = ("_plugin", "_transaction")

    def __init__(self, plugin: Plugin, transaction: Transaction) -> None:
        self._plugin = plugin
        self._transaction: Transaction | None = transaction

    def set(self, node: SceneNode, prop: str, value: Any) -> None:
        """Sets a prop, named as for `SceneNode.get`, to JSON data that fits its declaration.

        Tuples and NumPy values work too. In a prefab instance this writes an override, and leaves the prefab alone.
        """
        transaction, target = self._open_transaction(), node_of(node)
        value = to_json(value, f"{target.path}: '{prop}'")
        if same_value(value, read_prop(target, prop)):
            return
        check_prop(target, prop, value)
        for other in target.props_reset_by(prop, value):
            write_value(transaction, target, ("props", other), MISSING)
        write_value(transaction, target, prop_address(prop), value)

    def set_custom_property(self, node: SceneNode, name: str, value: Any) -> None:
        """Sets a [custom property](custom-properties.md). It keeps its type, and a new one takes that of its value."""
        transaction, target = self._open_transaction(), node_of(node)
        try:
            entry = entry_holding(target, name, _with_nodes(value), lambda it: path_to(it, target, it.tree.root, "."))
        except ValueError as error:
            raise EditError(str(error)) from None
        entry = to_json(entry, f"{target.path}: '{name}'")
        check_prop(target, CUSTOM_PROPERTIES, to_json({name: entry}, f"{target.path}: The name"))
        write_value(transaction, target, (*CUSTOM_ADDRESS, name), entry)

    def remove_custom_property(self, node: SceneNode, name: str) -> None:
        """Removes a custom property if the node has it. One that comes from a prefab returns to the prefab's value."""
        write_value(self._open_transaction(), node_of(node), (*CUSTOM_ADDRESS, name), MISSING)

    def set_world_position(self, node: SceneNode, point: Sequence[float]) -> None:
        """Sets a node's `position` so that it is at this point in the world."""
        target = node_of(node)
        dimension = target.tree.dimension
        if not isinstance(target, Spatial):
            raise EditError(f"{target.path} has no prop 'position'.")
        try:
            world = to_array(point, dimension)
        except ValueError as error:
            raise EditError(f"{target.path}: 'position' can't be set. {error}") from None
        to_local = to_rigid_local if target.ignores_parent_scale else local_position
        local = to_local(target.parent, world, dimension)
        self.set(node, "position", keep_unchanged_digits(local, target.position, dimension))

    def add(self, json: Mapping[str, Any], parent: SceneNode | None = None) -> SceneNode:
        """Adds a node, written as in a scene file, as the last child of `parent` or else of the root.

        It may have children, or be an `instance` of a prefab. A name that is taken gets a number.
        """
        transaction, edited_scene = self._open_transaction(), self._plugin.scenes.current
        holder = edited_scene.tree.root if parent is None else node_of(parent)
        raw = to_json(json, "A new node")
        _require_node_objects(raw)
        count = len(holder.children)
        try:
            node = insert_node(edited_scene, transaction, raw, holder, names=self._plugin.child_names)
            _require_no_diagnostics(node)
        except EditError:
            for inserted in holder.children[count:]:
                transaction.remove(inserted.key.handle)
            self._plugin.child_names = ChildNames()
            raise
        return SceneNode(self._plugin.scenes, node)

    def duplicate(self, node: SceneNode) -> SceneNode:
        """Adds a copy of a node, with its descendants and its outgoing connections, as the Duplicate command does."""
        transaction, edited_scene = self._open_transaction(), self._plugin.scenes.current
        originals = require_movable([node_of(node)], "duplicated")
        (copy,) = insert_copies(edited_scene, transaction, originals, names=self._plugin.child_names)
        return SceneNode(self._plugin.scenes, copy)

    def remove(self, node: SceneNode) -> None:
        """Removes a node, with its descendants and its outgoing connections, as the Delete command does."""
        transaction, edited_scene = self._open_transaction(), self._plugin.scenes.current
        remove_nodes(edited_scene, transaction, require_movable([node_of(node)], "deleted"))
        self._plugin.child_names = ChildNames()  # its name is free again

    def _open_transaction(self) -> Transaction:
        self._plugin.require_on()
        if not (self._transaction and self._transaction.is_open):
            raise EditError("This edit has ended. Start another with scene.edit().")
        return self._transaction


def end_edit(edit: Edit) -> None:
    edit._transaction = None
    edit._plugin.child_names = ChildNames()


def _with_nodes(value: Any) -> Any:
    if type(value) in (list, tuple):
        return type(value)(map(_with_nodes, value))
    return node_of(value) if isinstance(value, SceneNode) else value


def _require_node_objects(raw: Json) -> None:
    if not isinstance(raw, dict) or not isinstance(children := raw.get("children", []), list):
        raise EditError("A new node must be a dict, and its 'children' a list of such dicts.")
    for child in children:
        _require_node_objects(child)


def _require_no_diagnostics(top: Node) -> None:
    """Refuses what reading the new JSON reported. A script or one of Incanto's types may be unknown, as in a file."""
    for node in (it for it in top.walk() if not it.key.inner):
        for diagnostic in node.sources[0].diagnostics.entries:
            is_incanto_type = diagnostic.code == "unknown-node-type" and node.type_name in INCANTO_ICONS
            if diagnostic.code != "unknown-script" and not is_incanto_type:
                raise EditError(f"{node.path}: {without_outcome(diagnostic.message)}")
        names = [it.name for it in node.children]
        if len(set(names)) < len(names):
            raise EditError(f"{node.path}: Two of its children have the same name.")
