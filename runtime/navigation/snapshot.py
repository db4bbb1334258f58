"""The solid colliders of a physics world at one moment, as plain data for another thread or process."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

from diorama.runtime.geometry.rotations import Vec
from diorama.runtime.navigation.faces import Faces, faces_of
from diorama.runtime.nodes.physics.bodies import Body, BodyKind
from diorama.runtime.nodes.protocols import NodeTree, Physics


class Solid(NamedTuple):
    """A body's shape, or one part of a large one. It compares by value, also after pickling."""

    path: str
    faces: Faces
    pose: Vec  # a position and a quaternion
    is_one_way: bool = False


@dataclass(frozen=True)
class Snapshot:
    dimension: int
    solids: tuple[Solid, ...]

    def without(self, paths: Collection[str]) -> Snapshot:
        """Leaves out the bodies that have these paths."""
        return Snapshot(self.dimension, tuple(it for it in self.solids if it.path not in paths))


def is_static(body: Body) -> bool:
    return body.kind is BodyKind.STATIC


def take_snapshot(
    tree: NodeTree, physics: Physics, for_body: Body | None = None, include: Callable[[Body], bool] = is_static
) -> Snapshot:
    """Reads the shapes and poses that a tree's physics world holds, for the bodies that `include` accepts.

    Areas, disabled bodies and templates are always left out. So are `for_body`, the bodies under it, and those that
    its collision layers do not meet.
    """
    physics.sync()
    own = set(for_body.walk()) if for_body else set()
    solids = []
    for body in tree.of_type(Body):
        if body.kind is BodyKind.AREA or body in own or body.is_template or not physics.has_body(body):
            continue
        if body.enabled and include(body) and (for_body is None or for_body.meets(body)):
            path, pose = body.path, tuple(physics.shape_pose_of(body).tolist())
            is_one_way = body.collider.get("oneWay", False)
            solids += [Solid(path, faces, pose, is_one_way) for faces in faces_of(physics.shape_of(body).shape)]
    return Snapshot(tree.dimension, tuple(solids))
