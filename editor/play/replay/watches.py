"""Watches: the numeric values of a node that can be plotted during play."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from diorama.runtime.nodes.core.node import SCRIPT_PREFIX, Node, NodeKey, to_json_value
from diorama.runtime.tree.scene_tree import SceneTree


class Watch(NamedTuple):
    key: NodeKey
    node_name: str  # the node's name when it was chosen
    name: str  # of a prop or a read-back; a behaviour's starts with SCRIPT_PREFIX
    component: int | None = None

    @property
    def label(self) -> str:
        return self.name.removeprefix(SCRIPT_PREFIX) + ("" if self.component is None else f".{'xyz'[self.component]}")

    def __str__(self) -> str:
        return f"{self.node_name} {self.label}"

    def read(self, tree: SceneTree) -> float:
        """Returns the current value, or NaN while the node or the value does not exist."""
        try:
            value = _read_value(tree.nodes[self.key], self.name)
            return float(value if self.component is None else value[self.component])
        except Exception:  # a script's property may raise anything, and a plot must not stop the game
            return float("nan")


def watches_of(node: Node) -> Iterator[Watch]:
    behavior = node.behavior
    script_names = [*behavior.readonly_props(), *behavior.fields] if behavior else []
    props = [name for name, field in node.fields.items() if not field.kept]
    for name in dict.fromkeys([*(SCRIPT_PREFIX + it for it in script_names), *node.readonly_props(), *props]):
        value = to_json_value(_read_value(node, name))
        if isinstance(value, int | float):
            yield Watch(node.key, node.name, name)
        elif isinstance(value, list) and len(value) in (2, 3) and all(isinstance(it, int | float) for it in value):
            yield from (Watch(node.key, node.name, name, part) for part in range(len(value)))


def _read_value(node: Node, name: str) -> Any:
    if name.startswith(SCRIPT_PREFIX) and node.behavior:
        return (node.script_values | node.behavior.readonly_props())[name.removeprefix(SCRIPT_PREFIX)]
    return node.get(name) if name in node.fields else node.readonly_props()[name]
