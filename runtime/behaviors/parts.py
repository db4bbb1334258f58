"""What several behaviours ask about the nodes around them, and about time."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np

from runtime.behaviors.behavior import Behavior
from runtime.behaviors.space import ring
from runtime.geometry.rotations import Array
from runtime.nodes.bodies import Body
from runtime.nodes.node import Node
from runtime.scene.notes import Fault

B = TypeVar("B", bound=Behavior)


def every(kind: type[B], node: Node) -> list[B]:
    """All the enabled ones in a node's scene."""
    found = (it.behavior for it in node.tree.nodes.values() if isinstance(it.behavior, kind))
    return [it for it in found if it.enabled and not it.node.is_template]


def names_in(text: str) -> list[str]:
    return [name for part in text.split(",") if (name := part.strip())]


def counted_down(seconds: float, dt: float) -> float:
    """It reaches exactly 0 on time, however the steps round."""
    return seconds - dt if seconds - dt > 1e-9 else 0.0


def reach_guide(node: Node, centre: Array, radius: float) -> Array:
    """A circle, and in 3D the two more that make it read as a ball."""
    level = ring(node, np.zeros(3), radius)
    rings = [level, level[..., [1, 0, 2]], level[..., [0, 2, 1]]] if node.tree.dimension == 3 else [level]
    return np.concatenate(rings) + centre


def warning(code: str, message: str, *prop: str | int) -> Fault:
    """About the behaviour, or a place in its props."""
    return Fault("warning", code, message, ("script", "props", *prop) if prop else ("script",))


def missing_default_actions(behavior: Behavior, *props: str) -> Iterator[Fault]:
    """Any other name is checked as every link is."""
    for prop in props:
        action = behavior.get(prop)
        if action == behavior.fields[prop].default and action not in behavior.node.tree.settings["input"]:
            yield warning("missing-action", f"'{prop}' is the action '{action}', which the scene lacks.", prop)


def carrier_of(node: Node) -> Node:
    """What a behaviour acts for: its own node if that is a thing in itself, and otherwise the parent."""
    is_a_thing = isinstance(node, Body) or node.visuals() or not (node.parent and node.parent.parent)
    return node if is_a_thing or not node.parent else node.parent


def listen_on(carrier: Node, signals: str, listener: Callable[[], Any]) -> None:
    """To the carrier and to its children, which hold its other behaviours. The names have commas between."""
    for node in (carrier, *carrier.children):
        for signal in names_in(signals):
            node.connect(signal, lambda *_: listener())


def needs_an_area(behavior: Behavior) -> Iterator[Fault]:
    if not isinstance(behavior.node, Body):
        yield warning("needs-area", f"{type(behavior).__name__} works by touch, so it goes on an area.")
