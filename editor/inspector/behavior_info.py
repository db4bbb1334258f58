"""The inspector's description of a node's behaviour, and the behaviour's readable values during play."""

import math
from collections.abc import Iterator
from typing import Any

from diorama.runtime.nodes.core.behavior import readable_value
from diorama.runtime.nodes.core.errors import describe_error, script_location
from diorama.runtime.nodes.core.node import Node, to_json_value
from diorama.runtime.scene.fields.field import Field, camel_case
from diorama.runtime.scene.problems import excerpt
from diorama.runtime.tree.loading.node_reader import missing_script_message
from diorama.runtime.tree.scene_tree import tree_of

READABLE = Field(None, "Its value in the running game.")

_IN_RADIANS = {("ChaseCamera", "heading")}
_MAX_ITEMS = 20
_MAX_TEXT_LENGTH = 300


def as_paragraph(docstring: str) -> str:
    """Joins a docstring's lines, so that a label can wrap them to its own width."""
    return " ".join(docstring.split())


def script_description(node: Node) -> str:
    """Returns what the node's script does, or why it does not run."""
    if node.behavior:
        return as_paragraph(node.behavior.props(node.tree.dimension).help)
    return missing_script_message(node.script, tree_of(node).builder.project, node.tree.dimension)


def readable_values(node: Node) -> Iterator[tuple[str, str]]:
    """Yields the JSON name and text of each readable attribute, while the game runs."""
    if not node.behavior or not node.tree.physics or node.is_template:
        return
    for attribute in node.behavior.readable:
        try:
            value = readable_value(node.behavior, attribute)
            is_angle = (node.script, attribute) in _IN_RADIANS
            text = f"{_format_value(math.degrees(value))}°" if is_angle else _format_value(value)[:_MAX_TEXT_LENGTH]
        except Exception as error:  # a property in a user's script may raise anything
            text = ": ".join(map(str, filter(None, (script_location(error), describe_error(error)))))
        yield camel_case(attribute), text


def _format_value(value: Any) -> str:
    if isinstance(value, Node):
        return value.name
    match value if isinstance(value, list | tuple) else to_json_value(value):
        case bool(flag):
            return "yes" if flag else "no"
        case None | "" | []:
            return str(value) if isinstance(value, float) else "none"  # infinity and NaN are null in JSON
        case str(text):
            return text
        case float(number):
            return f"{round(number, 2) + 0.0:.12g}"
        case [*items]:
            ellipsis = ", …" if len(items) > _MAX_ITEMS else ""
            return ", ".join(map(_format_value, items[:_MAX_ITEMS])) + ellipsis
        case other:
            return excerpt(other, _MAX_TEXT_LENGTH)
