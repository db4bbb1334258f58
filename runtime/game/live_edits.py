"""Prop edits and handler calls that reach a running game from outside, and are therefore recorded on its tape."""

from typing import Any

from diorama.runtime.input.events import CallHandlerEvent, SetPropEvent
from diorama.runtime.nodes.core.errors import error_context
from diorama.runtime.nodes.core.node import SCRIPT_PREFIX, Node
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import did_you_mean
from diorama.runtime.tree.node_paths import resolve
from diorama.runtime.tree.scene_tree import SceneTree


def apply_change(tree: SceneTree, change: SetPropEvent | CallHandlerEvent) -> None:
    """Sets a prop or calls a handler. Raises GameError."""
    attempt = f"set '{change.prop}'" if isinstance(change, SetPropEvent) else f"call '{change.handler}'"
    with error_context(None, f"Can't {attempt} on {change.node}"):
        node = resolve(change.node, tree.root, tree.root)
        if isinstance(change, CallHandlerEvent):
            node.call_handler(change.handler, change.args)
        elif change.prop.startswith(SCRIPT_PREFIX) and node.behavior:
            node.behavior.set(change.prop.removeprefix(SCRIPT_PREFIX), _read_value(node, change.prop, change.value))
        else:
            node.set(change.prop, _read_value(node, change.prop, change.value))


def editable_props(node: Node) -> dict[str, Field[Any]]:
    of_script = node.behavior.props(node.tree.dimension).fields if node.behavior else {}
    fields = {**node.fields, **{SCRIPT_PREFIX + name: field for name, field in of_script.items()}}
    return {name: field for name, field in fields.items() if not field.kept}


def _read_value(node: Node, prop: str, value: Json) -> Any:
    """Validates a prop's JSON value, where null means the default. It refuses what would keep a game from starting."""
    fields = editable_props(node)
    diagnostics = Diagnostics()
    if prop not in fields:
        raise ValueError(f"it has no such prop.{did_you_mean(prop, fields)}")
    read = fields[prop].default if value is None else fields[prop].read(value, (prop,), diagnostics)
    dangling = [
        it.text for it in diagnostics.references if it.if_dangling == "error" and not node.tree.find(it.text, node)
    ]
    if errors := diagnostics.errors + [f"'{path}' leads nowhere." for path in dangling]:
        raise ValueError(errors[0])
    return read
