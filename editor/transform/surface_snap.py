"""Places nodes on surfaces, which are found with ray casts and shape casts in the physics world."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from diorama.editor.edited_scene import EditedScene
from diorama.runtime.geometry.instances import instance_matrices
from diorama.runtime.geometry.meshes import box_corners
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.view import Ray, View
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body, BodyKind, body_of
from diorama.runtime.nodes.physics.results import RayHit
from diorama.runtime.nodes.visual.parallax import layers_of
from diorama.runtime.physics.simulation.shape_cast import MAX_STRIDE_METRES, sweep

MAX_RAY_METRES = 5000.0

_MAX_SHAPE_CAST_METRES = 100
_TOLERANCE_METRES = 0.005
_MAX_FLOOR_RAYS = 32
_FLOOR_SNAP_PIXELS = 14


class SurfacePoint(NamedTuple):
    point: Array
    normal: Array


def surface_at(
    edited_scene: EditedScene, ray: Ray, excluded: frozenset[Node] = frozenset(), for_body: Body | None = None
) -> SurfacePoint | None:
    """Returns the point where a ray hits a surface in a 3D scene, or None."""
    hit = edited_scene.physics.cast_ray(*ray, MAX_RAY_METRES, excluded, for_body=for_body)
    return SurfacePoint(hit.point, hit.normal) if hit and hit.normal.any() else None


def ground_plane_point(view: View, ray: Ray, through: Array) -> SurfacePoint:
    """Returns a point for a ray that hits nothing.

    It lies on the horizontal plane through `through`, or on a plane facing the camera if that one is seen edge-on.
    """
    up = np.array([0.0, 1, 0])
    point = ray.intersect_plane(through, up)
    if point is not None and (view.is_orthographic or np.linalg.norm(point - view.eye) < 30 * view.focus):
        return SurfacePoint(point, up)
    facing = ray.intersect_plane(through, view.forward)
    return SurfacePoint(ray.at(view.focus) if facing is None else facing, up)


class SurfaceSnapper:
    """Computes the offsets that put a group of nodes on a surface, from their poses when it was created."""

    def __init__(self, edited_scene: EditedScene, roots: Sequence[Node]) -> None:
        self._edited_scene = edited_scene
        nodes = [node for root in roots for node in root.walk()]
        colliders = edited_scene.physics.colliders
        self._bodies = [node for node in nodes if isinstance(node, Body) and node in colliders.by_node]
        self.excluded: frozenset[Node] = frozenset([*self._bodies, *filter(None, map(body_of, roots))])
        solids = [it for it in self._bodies if it.kind is not BodyKind.AREA]
        # A body that moves is dropped onto what would hold it in Play. A static one is placed on anything.
        self._falling_body = solids[0] if len(solids) == 1 and solids[0].is_movable_body else None
        self._up = edited_scene.up
        self._scrolls = edited_scene.tree.dimension == 2 and any(map(layers_of, roots))
        matrices = edited_scene.tree.poses.matrices
        point_sets = [colliders.extreme_points(body) for body in self._bodies]
        for key, rows in edited_scene.stage.draw_list.meshes.rows(it for it in nodes if it.has_real_size).items():
            corners = box_corners(key.mesh.bounds) if key.is_instanced else key.mesh.unique_vertices
            placed = instance_matrices(rows, matrices)
            point_sets.append((corners @ placed[:, :3, :3].transpose(0, 2, 1) + placed[:, None, :3, 3]).reshape(-1, 3))
        self.points = np.concatenate(point_sets or [matrices[[root.pose_slot for root in roots], :3, 3]])
        self.box = np.array([self.points.min(axis=0), self.points.max(axis=0)])

    def base_point(self, normal: Array) -> Array:
        """Returns the point below the group's centre that would touch a surface with this normal."""
        centre = self.box.mean(axis=0)
        return centre + normal * ((self.points - centre) @ normal).min()

    def offset_onto(self, surface: SurfacePoint, snap: float, origin: Array) -> Array:
        """Returns the offset onto a surface. Along it, `origin` snaps to multiples of `snap`, or to centimetres."""
        offset = surface.point - self.base_point(surface.normal)
        step = snap or 0.01
        normal_axis = np.abs(surface.normal).argmax()
        slide = np.round((origin + offset) / step) * step - origin - offset
        slide[normal_axis] = 0  # left out of the dot product below, which keeps the slide on the surface
        slide[normal_axis] = -(slide @ surface.normal) / surface.normal[normal_axis]
        return offset + slide

    def snap_to_floor_2d(self, offset: Array, view: View) -> Array:
        """Returns a 2D offset, adjusted to stand on a floor that is within a few pixels."""
        if self._scrolls:  # a parallax layer slides past the floors
            return offset
        snap_distance = _FLOOR_SNAP_PIXELS * view.pixel_size(view.eye)
        gap = self._gap_by_rays(offset, snap_distance, snap_distance)
        return offset if gap is None else offset - self._up * gap

    def offset_to_floor(self) -> Array | None:
        """Returns the offset that puts the group on the surface below, or None. A partly sunken group moves up."""
        metre = self._edited_scene.metre
        gap = self._gap_by_rays(np.zeros(3), float(np.ptp(self.points @ self._up)) / 2, MAX_RAY_METRES * metre)
        if gap is None or gap > 0:
            for body in self._bodies:
                depth = min(np.inf if gap is None else gap, _MAX_SHAPE_CAST_METRES * metre)
                swept = self._gap_by_shape_cast(body, depth)
                if swept is not None and (gap is None or swept < gap - _TOLERANCE_METRES * metre):
                    gap = swept
        return None if gap is None else -self._up * gap

    def _gap_by_rays(self, offset: Array, above: float, below: float) -> float | None:
        """Casts rays from the lowest points, moved slightly inward so that a wall is not taken for a floor."""
        points = np.unique(self.points, axis=0)
        base = self.base_point(self._up)
        lowest = points[np.argsort(points @ self._up, kind="stable")[:_MAX_FLOOR_RAYS]]
        inward = (base - lowest) * 0.01 * (1 - np.abs(self._up))
        above += _TOLERANCE_METRES * self._edited_scene.metre
        gaps = []
        for point in (*(lowest + inward), base):
            lift = above - (point - base) @ self._up
            start = point + offset + self._up * lift
            hit = self._edited_scene.physics.cast_ray(
                start, -self._up, above + below, self.excluded, for_body=self._falling_body
            )
            if hit and hit.normal.any():
                gaps.append(hit.distance - lift)
        return min(gaps, default=None)

    def _gap_by_shape_cast(self, body: Body, depth: float) -> float | None:
        """Casts the body's shape. This is exact for a ball on a slope or a plank across a post, which rays miss."""
        physics = self._edited_scene.physics
        collider = physics.colliders.by_node[body]
        if collider.placed.shape.is_concave or body.kind is BodyKind.AREA:
            return None
        pose = physics.colliders.pose_of(collider)

        def near(position: Array, reach: float) -> list[RayHit]:
            moved = np.concatenate([position, pose[3:]])
            others = [it for it in physics.solids_around(body, moved, reach) if it not in self.excluded]
            return physics.contacts_of(body, reach, moved, others)

        end, hit = sweep(
            near,
            pose[:3],
            -self._up * depth,
            0,
            1e-4 * body.scene_units_per_metre,
            MAX_STRIDE_METRES * body.scene_units_per_metre,
        )
        return float((pose[:3] - end) @ self._up) if hit else None
