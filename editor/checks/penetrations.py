"""Finds bodies that start inside each other."""

from collections.abc import Iterable
from typing import NamedTuple

from diorama.editor.inspector.units import format_length
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.bodies import Body, BodyKind
from diorama.runtime.physics.world import PhysicsWorld

_TOLERANCE_METRES = 0.01


class BodyPenetration(NamedTuple):
    """Two penetrating bodies. `body` is movable, and moving it by `depth` along `normal` would separate them."""

    body: Body
    other: Body
    point: Array
    normal: Array
    depth: float

    @property
    def depth_text(self) -> str:
        return format_length(self.depth, self.body.tree.dimension)


def find_penetrations(
    physics: PhysicsWorld, bodies: Iterable[Body], among: list[Body] | None = None
) -> list[BodyPenetration]:
    """Returns each penetrating pair once. Pairs of static bodies are ignored, since levels are built that way."""
    if not any(physics.colliders.by_kind[kind] for kind in (BodyKind.DYNAMIC, BodyKind.CHARACTER)):
        return []
    found: dict[frozenset[Body], BodyPenetration] = {}
    for body in bodies:
        for other, point, normal, distance, _ in physics.penetrations(body, among):
            if -distance > _TOLERANCE_METRES * body.scene_units_per_metre:
                if body.is_movable_body:
                    penetration = BodyPenetration(body, other, point, normal, -distance)
                else:
                    penetration = BodyPenetration(other, body, point, -normal, -distance)
                found.setdefault(frozenset((body, other)), penetration)
    return list(found.values())
