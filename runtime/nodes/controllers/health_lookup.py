"""Finds a creature's Health behaviour from a node, which can't import behaviours."""

from typing import Protocol, runtime_checkable

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.node import Node


@runtime_checkable
class HealthLike(Protocol):
    is_dead: bool

    @property
    def creature(self) -> Node: ...
    def damage(self, amount: float = 1.0, source: Array | None = None) -> bool: ...
    def revive_full(self) -> None: ...


def health_of(creature: Node) -> HealthLike | None:
    behaviors: list[object] = [node.behavior for node in (creature, *creature.children)]
    return next((it for it in behaviors if isinstance(it, HealthLike) and it.creature is creature), None)
