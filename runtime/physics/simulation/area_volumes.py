"""Finds what is wholly inside an area that is a triangle mesh. To Bullet, such an area is only a shell."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

import numpy as np

from diorama.runtime.geometry import rotations, shapes
from diorama.runtime.geometry.mesh_volume import MeshVolume
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.physics.collision_object import CollisionObject
from diorama.runtime.physics.sync.body_registry import BodyRegistry

_MAX_SAMPLES = 16

_volumes: WeakKeyDictionary[shapes.TriangleMesh, MeshVolume] = WeakKeyDictionary()
_samples: WeakKeyDictionary[shapes.Shape, Array] = WeakKeyDictionary()


def enclosed_by(
    colliders: BodyRegistry, area: CollisionObject, among: Iterable[CollisionObject] | None = None
) -> list[CollisionObject]:
    """Returns at least the bodies that are wholly inside a mesh area, and none that is wholly outside."""
    mesh = area.placed.shape
    assert isinstance(mesh, shapes.TriangleMesh)
    others = [
        it
        for it in (_around(colliders, area) if among is None else among)
        if it is not area and _may_fit(it.placed.shape, mesh)
    ]
    if not others:
        return []
    if mesh not in _volumes:
        _volumes[mesh] = MeshVolume(mesh.points, mesh.triangles)
    samples = [_sample_points(it.placed.shape) for it in others]
    owners = np.repeat(np.arange(len(others)), [len(it) for it in samples])
    poses = colliders.poses.local(np.array([it.slot for it in others])[owners])
    points = poses[:, :3] + rotations.rotate(poses[:, 3:], np.concatenate(samples))
    area_pose = colliders.pose_of(area)
    inside = _volumes[mesh].contains(rotations.rotate(rotations.inverse(area_pose[3:]), points - area_pose[:3]))
    return [others[row] for row in dict.fromkeys(owners[inside].tolist())]


def enclosing_areas(
    colliders: BodyRegistry, collider: CollisionObject, among: Iterable[CollisionObject] | None = None
) -> list[CollisionObject]:
    """Returns the mesh areas that enclose a body and meet it."""
    node = collider.node
    if not (colliders.mesh_area_count and node.enabled):
        return []
    areas = [it for it in (_around(colliders, collider) if among is None else among) if it.is_mesh_area]
    return [it for it in areas if node.meets(it.node) and enclosed_by(colliders, it, [collider])]


def _may_fit(shape: shapes.Shape, mesh: shapes.TriangleMesh) -> bool:
    """Rules out the floors and walls around a small area. A body in several parts may have just one of them inside."""
    if isinstance(shape, shapes.Compound):
        return True
    size = np.ptp(_sample_points(shape), axis=0).max() if shape.is_concave else shape.bounding_radius
    return bool(size <= 2 * mesh.bounding_radius)


def _around(colliders: BodyRegistry, collider: CollisionObject) -> list[CollisionObject]:
    backend = colliders.backend
    return [colliders.by_body[body] for body in backend.query_aabb(*backend.bounds(collider.body).tolist())]


def _sample_points(shape: shapes.Shape) -> Array:
    """Returns some points of a shape: one in each convex part, or several of a surface."""
    if shape not in _samples:
        if isinstance(shape, shapes.Compound):
            _samples[shape] = np.array([part.frame[:3] for part in shape.parts])
        elif shape.is_concave:
            wireframe, scale = shape.wireframe()
            points = wireframe.segments.reshape(-1, 3)
            _samples[shape] = points[np.linspace(0, len(points) - 1, _MAX_SAMPLES).astype(int)] * scale
        else:
            _samples[shape] = np.zeros((1, 3))
    return _samples[shape]
