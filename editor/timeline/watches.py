"""Watches: the numeric values of a node that can be plotted during play."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from runtime.nodes.node import SCRIPT_PREFIX, Node, NodeKey, plain
from runtime.tree.scene_tree import SceneTree


class Watch(NamedTuple):
    key: NodeKey
    owner: str  # the node's name when it was chosen
    name: str  # of a prop or a read-back; a behaviour's starts with SCRIPT_PREFIX
    part: int | None = None

    @property
    def reading(self) -> str:
        return self.name.removeprefix(SCRIPT_PREFIX) + ("" if self.part is None else f".{'xyz'[self.part]}")

    def __str__(self) -> str:
        return f"{self.owner} {self.reading}"

    def read(self, tree: SceneTree) -> float:
        """Returns the current value, or NaN while the node or the value does not exist."""
        try:
            value = _value(tree.nodes[self.key], self.name)
            return float(value if self.part is None else value[self.part])
        except Exception:  # a script's property may raise anything, and a plot must not stop the game
            return float("nan")


def watches_of(node: Node) -> Iterator[Watch]:
    behavior = node.behavior
    script_names = [*behavior.readbacks(), *behavior.fields] if behavior else []
    props = [name for name, field in node.fields.items() if not field.kept]
    for name in dict.fromkeys([*(SCRIPT_PREFIX + it for it in script_names), *node.readbacks(), *props]):
        value = plain(_value(node, name))
        if isinstance(value, int | float):
            yield Watch(node.key, node.name, name)
        elif isinstance(value, list) and len(value) in (2, 3) and all(isinstance(it, int | float) for it in value):
            yield from (Watch(node.key, node.name, name, part) for part in range(len(value)))


def _value(node: Node, name: str) -> Any:
    if name.startswith(SCRIPT_PREFIX) and node.behavior:
        return (node.script_values | node.behavior.readbacks())[name.removeprefix(SCRIPT_PREFIX)]
    return node.get(name) if name in node.fields else node.readbacks()[name]
