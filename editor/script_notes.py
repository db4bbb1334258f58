"""The inspector's description of a node's behaviour, and the behaviour's readable values during play."""

from collections.abc import Iterator
from typing import Any

from runtime.nodes.failure import in_words, script_line
from runtime.nodes.node import Node, plain
from runtime.scene.fields import Field, camel_case
from runtime.scene.problems import excerpt
from runtime.tree.reading import why_not_run

READABLE = Field(None, "Its value in the running game.")

_MOST_ITEMS = 20
_LONGEST_TEXT = 300


def script_note(node: Node) -> str:
    """Returns what the node's script does, or why it does not run."""
    if node.behavior:
        return node.behavior.props(node.tree.dimension).help
    return why_not_run(node.script, node.tree.builder.project, node.tree.dimension)


def readable_values(node: Node) -> Iterator[tuple[str, str]]:
    """Yields the JSON name and text of each readable attribute, while the game runs."""
    if not node.behavior or not node.tree.physics or node.is_template:
        return
    for attribute in node.behavior.readable:
        try:
            text = _in_short(getattr(node.behavior, attribute))[:_LONGEST_TEXT]
        except Exception as error:  # a property in a user's script may raise anything
            text = ": ".join(map(str, filter(None, (script_line(error), in_words(error)))))
        yield camel_case(attribute), text


def _in_short(value: Any) -> str:
    if isinstance(value, Node):
        return value.name
    match value if isinstance(value, list | tuple) else plain(value):
        case bool(flag):
            return "yes" if flag else "no"
        case None | "" | []:
            return str(value) if isinstance(value, float) else "none"  # infinity and NaN are null in JSON
        case str(text):
            return text
        case float(number):
            return f"{round(number, 2) + 0.0:.12g}"
        case [*items]:
            ellipsis = ", …" if len(items) > _MOST_ITEMS else ""
            return ", ".join(map(_in_short, items[:_MOST_ITEMS])) + ellipsis
        case other:
            return excerpt(other, _LONGEST_TEXT)
