"""Places nodes on surfaces, which are found with ray casts and shape casts in the physics world."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from editor.access import Refused
from editor.placement import shift_by
from editor.structure import step_label
from editor.workspace import Workspace
from runtime.geometry.instances import instance_matrices
from runtime.geometry.meshes import corners_of
from runtime.geometry.rotations import Array
from runtime.geometry.view import Ray, View
from runtime.nodes.bodies import Body, Kind, body_of
from runtime.nodes.node import Node
from runtime.physics.queries import RayHit
from runtime.physics.sweeps import LONGEST_STRIDE_METRES, sweep

FARTHEST_METRES = 5000.0

_DEEPEST_SWEEP_METRES = 100
_SAME_METRES = 0.005
_MOST_FEET = 32
_CLING_PIXELS = 14


class Spot(NamedTuple):
    point: Array
    normal: Array


def surface_at(workspace: Workspace, ray: Ray, excluded: frozenset[Node] = frozenset()) -> Spot | None:
    """Returns the point where a ray hits a surface in a 3D scene, or None."""
    hit = workspace.physics.cast_ray(*ray, FARTHEST_METRES, excluded)
    return Spot(hit.point, hit.normal) if hit and hit.normal.any() else None


def open_ground(view: View, ray: Ray, through: Array) -> Spot:
    """Returns a point for a ray that hits nothing.

    It lies on the horizontal plane through `through`, or on a plane facing the camera if that one is seen edge-on.
    """
    up = np.array([0.0, 1, 0])
    point = ray.meet_plane(through, up)
    if point is not None and (view.is_parallel or np.linalg.norm(point - view.eye) < 30 * view.focus):
        return Spot(point, up)
    facing = ray.meet_plane(through, view.forward)
    return Spot(ray.at(view.focus) if facing is None else facing, up)


class Load:
    """Computes the offsets that put a group of nodes on a surface, from their poses when it was created."""

    def __init__(self, workspace: Workspace, roots: Sequence[Node]) -> None:
        self._workspace = workspace
        nodes = [node for root in roots for node in root.walk()]
        colliders = workspace.physics.colliders
        self._bodies = [node for node in nodes if isinstance(node, Body) and node in colliders.by_node]
        self.passed: frozenset[Node] = frozenset([*self._bodies, *filter(None, map(body_of, roots))])
        self._up = workspace.up
        matrices = workspace.tree.poses.matrices
        point_sets = [colliders.segments(body).reshape(-1, 3) for body in self._bodies]
        for key, rows in workspace.stage.draw_list.meshes.rows(it for it in nodes if it.has_real_size).items():
            corners = corners_of(key.mesh.bounds) if key.is_copied else key.mesh.corners
            placed = instance_matrices(rows, matrices)
            point_sets.append((corners @ placed[:, :3, :3].transpose(0, 2, 1) + placed[:, None, :3, 3]).reshape(-1, 3))
        self.points = np.concatenate(point_sets or [matrices[[root.slot for root in roots], :3, 3]])
        self.box = np.array([self.points.min(axis=0), self.points.max(axis=0)])

    def foot(self, normal: Array) -> Array:
        """Returns the point below the group's centre that would touch a surface with this normal."""
        centre = self.box.mean(axis=0)
        return centre + normal * ((self.points - centre) @ normal).min()

    def shift_onto(self, surface: Spot, snap: float, origin: Array) -> Array:
        """Returns the offset onto a surface. Along it, `origin` snaps to multiples of `snap`, or to centimetres."""
        offset = surface.point - self.foot(surface.normal)
        step = snap or 0.01
        normal_axis = np.abs(surface.normal).argmax()
        slide = np.round((origin + offset) / step) * step - origin - offset
        slide[normal_axis] = 0  # left out of the dot product below, which keeps the slide on the surface
        slide[normal_axis] = -(slide @ surface.normal) / surface.normal[normal_axis]
        return offset + slide

    def clinging(self, offset: Array, view: View) -> Array:
        """Returns a 2D offset, adjusted to stand on a floor that is within a few pixels."""
        snap_distance = _CLING_PIXELS * view.pixel_size(view.eye)
        gap = self._gap_by_rays(offset, snap_distance, snap_distance)
        return offset if gap is None else offset - self._up * gap

    def fall(self) -> Array | None:
        """Returns the offset that puts the group on the surface below, or None. A partly sunken group moves up."""
        metre = self._workspace.metre
        gap = self._gap_by_rays(np.zeros(3), float(np.ptp(self.points @ self._up)) / 2, FARTHEST_METRES * metre)
        if gap is None or gap > 0:
            for body in self._bodies:
                depth = min(np.inf if gap is None else gap, _DEEPEST_SWEEP_METRES * metre)
                swept = self._gap_by_sweep(body, depth)
                if swept is not None and (gap is None or swept < gap - _SAME_METRES * metre):
                    gap = swept
        return None if gap is None else -self._up * gap

    def _gap_by_rays(self, offset: Array, above: float, below: float) -> float | None:
        """Casts rays from the lowest points, moved slightly inward so that a wall is not taken for a floor."""
        points = np.unique(self.points, axis=0)
        base = self.foot(self._up)
        lowest = points[np.argsort(points @ self._up, kind="stable")[:_MOST_FEET]]
        inward = (base - lowest) * 0.01 * (1 - np.abs(self._up))
        above += _SAME_METRES * self._workspace.metre
        gaps = []
        for point in (*(lowest + inward), base):
            lift = above - (point - base) @ self._up
            start = point + offset + self._up * lift
            hit = self._workspace.physics.cast_ray(start, -self._up, above + below, self.passed)
            if hit and hit.normal.any():
                gaps.append(hit.distance - lift)
        return min(gaps, default=None)

    def _gap_by_sweep(self, body: Body, depth: float) -> float | None:
        """Casts the body's shape. This is exact for a ball on a slope or a plank across a post, which rays miss."""
        physics = self._workspace.physics
        collider = physics.colliders.by_node[body]
        if collider.placed.shape.is_hollow or body.kind is Kind.AREA:
            return None
        pose = physics.colliders.pose_of(collider)

        def near(position: Array, reach: float) -> list[RayHit]:
            moved = np.concatenate([position, pose[3:]])
            others = [it for it in physics.solids_around(body, moved, reach) if it not in self.passed]
            return physics.contacts_of(body, reach, moved, others)

        end, hit = sweep(near, pose[:3], -self._up * depth, 0, 1e-4 * body.metre, LONGEST_STRIDE_METRES * body.metre)
        return float((pose[:3] - end) @ self._up) if hit else None


def drop_to_floor(workspace: Workspace, nodes: Sequence[Node]) -> None:
    """Drops each node onto the surface below it, lowest first, so that a stack stays a stack."""
    roots = workspace.posable(nodes)
    if not roots:
        raise Refused("The selection is locked, or has no position.")
    unsupported = []
    with workspace.document.begin(step_label("Drop", roots)) as transaction:
        for root in sorted(roots, key=lambda it: float(workspace.up @ it.world_matrix[:3, 3])):
            transaction.checkpoint()
            if (offset := Load(workspace, [root]).fall()) is None:
                unsupported.append(root)
            else:
                shift_by(transaction, [root], offset)
    if unsupported:
        raise Refused(f"There is nothing solid under '{unsupported[0].name}'.")
