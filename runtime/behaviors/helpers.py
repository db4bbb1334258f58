"""Helpers shared by behaviours: node lookups, timers, guides and common checks."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import numpy as np

from diorama.runtime.behaviors.world_transform import circle_guide
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.scene.diagnostics import Diagnostic

B = TypeVar("B", bound=Behavior)


def enabled_behaviors(kind: type[B], node: Node) -> list[B]:
    """Returns all enabled behaviours of a class in the node's scene, leaving out templates."""
    return [it for it in node.tree.behaviors_of_type(kind) if it.enabled]


def split_names(text: str) -> list[str]:
    return [name for part in text.split(",") if (name := part.strip())]


def count_down(seconds: float, dt: float) -> float:
    """Returns the time left after one step. It reaches exactly 0 on time, despite rounding errors."""
    return seconds - dt if seconds - dt > 1e-9 else 0.0


def sphere_guide(node: Node, centre: Array, radius: float) -> Array:
    """Returns the line segments of a circle in 2D, or of three circles that outline a sphere in 3D."""
    circle = circle_guide(node, np.zeros(3), radius)
    rings = [circle, circle[..., [1, 0, 2]], circle[..., [0, 2, 1]]] if node.tree.dimension == 3 else [circle]
    return np.concatenate(rings) + centre


def behavior_warning(code: str, message: str, *prop: str | int) -> Diagnostic:
    """Returns a warning about the behaviour, or about the prop whose address is `prop`."""
    return Diagnostic("warning", code, message, ("script", "props", *prop) if prop else ("script",))


def check_default_actions(behavior: Behavior, *props: str) -> Iterator[Diagnostic]:
    """Warns of props left at a default action that the scene lacks. Validation checks all other action names."""
    for prop in props:
        action = behavior.get(prop)
        if action == behavior.fields[prop].default and action not in behavior.node.tree.settings["input"]:
            yield behavior_warning("missing-action", f"'{prop}' is the action '{action}', which the scene lacks.", prop)


def owner_of(behavior: Behavior) -> Node:
    """Returns what Blast and Shatter act on: the behaviour's node, or its parent if that node only holds it."""
    node = behavior.node
    if behavior.script_node is not node or isinstance(node, Body) or node.visuals():
        return node
    return node.parent if node.parent and node.parent.parent else node


def connect_signals(owner: Node, signals: str, listener: Callable[[], Any]) -> None:
    """Connects comma-separated signals on a node and on its children, which hold its other behaviours."""
    for node in (owner, *(it for it in owner.children if not it.lends_behavior)):
        for signal in split_names(signals):
            node.connect(signal, lambda *_: listener())


def check_on_area(behavior: Behavior) -> Iterator[Diagnostic]:
    if not isinstance(behavior.node, Body):
        yield behavior_warning("needs-area", f"{type(behavior).__name__} works by touch, so it goes on an area.")
