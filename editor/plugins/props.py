"""Props as plug-ins name them, such as `mass`, `material.color` or `script.speed`, and the check of a new value."""

import json
from typing import Any

from diorama.editor.document.custom_overrides import is_custom_address
from diorama.editor.document.property_layers import effective_value, inherited_value, stored_value
from diorama.editor.document.scene_access import EditError
from diorama.runtime.nodes.core.node import SCRIPT_PREFIX, Node
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.field import Field, Fields
from diorama.runtime.scene.json_address import MISSING, Address, as_json, with_value
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import did_you_mean
from diorama.runtime.scene.values import plain_data
from diorama.runtime.tree.scene_tree import tree_of


def prop_address(prop: str) -> Address:
    if prop.startswith(SCRIPT_PREFIX):
        return ("script", "props", *prop.removeprefix(SCRIPT_PREFIX).split("."))
    return ("props", *prop.split("."))


def read_prop(node: Node, prop: str) -> Json:
    """Returns a copy of a prop's value as JSON, with its defaults filled in, or MISSING."""
    return as_json(plain_data(effective_value(tree_of(node), node, prop_address(prop))))


def to_json(value: object, subject: str) -> Json:
    """Returns a copy of a plug-in's value that a scene file can hold. Raises EditError, which starts with `subject`."""
    try:
        text = json.dumps(plain_data(value), allow_nan=False, ensure_ascii=False)
        return as_json(json.loads(text.encode()))
    except (TypeError, ValueError, RecursionError) as error:
        raise EditError(f"{subject} must be JSON data with finite numbers. {error}.") from None


def check_prop(node: Node, prop: str, value: Json) -> None:
    """Raises EditError if the value would give the node an error or a warning that it does not have yet."""
    address = prop_address(prop)
    depth = address.index("props") + 2
    top, inside = address[:depth], address[depth:]
    name, fields = str(top[-1]), _declared_fields(node, address)
    if name not in fields:
        raise EditError(f"{node.path} has no prop '{prop}'.{did_you_mean(name, fields)}")
    if inside and not isinstance(effective_value(tree_of(node), node, address[:-1]), dict):
        raise EditError(f"{node.path} has no prop '{prop}'.")
    old = stored_value(tree_of(node), node, top)
    if is_custom_address(node, address):  # an override holds only some of them
        old = read_prop(node, name)
    elif old is MISSING:
        old = inherited_value(node, top)
    known = _read(fields[name], old, top)[1] if old is not MISSING else []
    converted, messages = _read(fields[name], with_value(old, inside, value), top)
    if new_messages := [it for it in messages if it not in known or not inside]:
        raise EditError(f"{node.path}: {without_outcome(new_messages[0])}")
    if address[0] == "props":
        try:
            node.check_value(name, converted)
        except ValueError as error:
            raise EditError(f"{node.path}: {error}") from None


def without_outcome(message: str) -> str:
    """Removes from a file's warning what becomes of the value, since a plug-in's value is refused instead."""
    return message.replace(" It is kept, and not used.", "").replace(" It is kept, and not acted on.", "")


def _declared_fields(node: Node, address: Address) -> Fields:
    if address[0] == "props":
        return node.fields
    if node.key.inner:
        raise EditError(f"{node.path} is part of a prefab, so its script's props can be changed only there.")
    return node.behavior.props(node.tree.dimension).fields if node.behavior else {}


def _read(field: Field[Any], value: Json, at: Address) -> tuple[object, list[str]]:
    diagnostics = Diagnostics()
    return field.read(value, at, diagnostics), [it.message for it in diagnostics.entries]
