"""Finds bodies that start inside each other."""

from collections.abc import Iterable
from typing import NamedTuple

from editor.lengths import say_length
from runtime.geometry.rotations import Array
from runtime.nodes.bodies import Body, Kind
from runtime.physics.world import PhysicsWorld

_TOLERATED_METRES = 0.01


class Overlap(NamedTuple):
    """Two penetrating bodies. `body` is movable, and moving it by `depth` along `normal` would separate them."""

    body: Body
    other: Body
    point: Array
    normal: Array
    depth: float

    @property
    def depth_text(self) -> str:
        return say_length(self.depth, self.body.tree.dimension)


def overlaps_of(physics: PhysicsWorld, bodies: Iterable[Body]) -> list[Overlap]:
    """Returns each penetrating pair once. Pairs of static bodies are ignored, since levels are built that way."""
    if not any(physics.colliders.by_kind[kind] for kind in (Kind.DYNAMIC, Kind.CHARACTER)):
        return []
    found: dict[frozenset[Body], Overlap] = {}
    for body in bodies:
        for other, point, normal, distance, _ in physics.penetrations(body):
            if -distance > _TOLERATED_METRES * body.metre:
                if body.moves:
                    penetration = Overlap(body, other, point, normal, -distance)
                else:
                    penetration = Overlap(other, body, point, -normal, -distance)
                found.setdefault(frozenset((body, other)), penetration)
    return list(found.values())
