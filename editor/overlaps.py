"""Bodies that start inside each other."""

from collections.abc import Iterable
from typing import NamedTuple

from editor.lengths import say_length
from runtime.geometry.rotations import Array
from runtime.nodes.bodies import Body, Kind
from runtime.physics.world import PhysicsWorld

_TOLERATED_METRES = 0.01


class Overlap(NamedTuple):
    """`body` can move, and would be clear `depth` along `normal`."""

    body: Body
    other: Body
    point: Array
    normal: Array
    depth: float

    @property
    def depth_text(self) -> str:
        return say_length(self.depth, self.body.tree.dimension)


def overlaps_of(physics: PhysicsWorld, bodies: Iterable[Body]) -> list[Overlap]:
    """Each pair once. Two static bodies are no pair, since levels are built that way."""
    found: dict[frozenset[Body], Overlap] = {}
    for body in bodies if any(physics.colliders.by_kind[kind] for kind in (Kind.DYNAMIC, Kind.CHARACTER)) else ():
        for other, point, normal, distance, _ in physics.penetrations(body):
            if -distance > _TOLERATED_METRES * body.metre:
                pair, way = ((body, other), normal) if body.moves else ((other, body), -normal)
                found.setdefault(frozenset(pair), Overlap(*pair, point, way, -distance))
    return list(found.values())
