"""Setting things down. Where the surfaces are is asked of the physics world."""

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


def surface_at(workspace: Workspace, ray: Ray, passed: frozenset[Node] = frozenset()) -> Spot | None:
    """In 3D."""
    hit = workspace.physics.cast_ray(*ray, FARTHEST_METRES, passed)
    return Spot(hit.point, hit.normal) if hit and hit.normal.any() else None


def open_ground(view: View, ray: Ray, through: Array) -> Spot:
    """For a ray that meets nothing: the level plane through a point, or if that is edge on, one facing the eye."""
    up = np.array([0.0, 1, 0])
    point = ray.meet_plane(through, up)
    if point is not None and (view.is_parallel or np.linalg.norm(point - view.eye) < 30 * view.focus):
        return Spot(point, up)
    facing = ray.meet_plane(through, view.forward)
    return Spot(ray.at(view.focus) if facing is None else facing, up)


class Load:
    """Nodes that move together, as they lie now."""

    def __init__(self, workspace: Workspace, tops: Sequence[Node]) -> None:
        self._workspace = workspace
        nodes, colliders = [node for top in tops for node in top.walk()], workspace.physics.colliders
        self._bodies = [node for node in nodes if isinstance(node, Body) and node in colliders.by_node]
        self.passed: frozenset[Node] = frozenset([*self._bodies, *filter(None, map(body_of, tops))])
        self._up = workspace.up
        matrices = workspace.tree.poses.matrices
        clouds = [colliders.segments(body).reshape(-1, 3) for body in self._bodies]
        for key, rows in workspace.stage.draw_list.meshes.rows(it for it in nodes if it.has_real_size).items():
            corners = corners_of(key.mesh.bounds) if key.is_copied else key.mesh.corners
            placed = instance_matrices(rows, matrices)
            clouds.append((corners @ placed[:, :3, :3].transpose(0, 2, 1) + placed[:, None, :3, 3]).reshape(-1, 3))
        self.points = np.concatenate(clouds or [matrices[[top.slot for top in tops], :3, 3]])
        self.box = np.array([self.points.min(axis=0), self.points.max(axis=0)])

    def foot(self, normal: Array) -> Array:
        """The point under its middle that touches a surface with this normal."""
        middle = self.box.mean(axis=0)
        return middle + normal * ((self.points - middle) @ normal).min()

    def shift_onto(self, spot: Spot, snap: float, origin: Array) -> Array:
        """Along the surface, its `origin` keeps to multiples of `snap`, or else to centimetres."""
        shift, step, across = spot.point - self.foot(spot.normal), snap or 0.01, np.abs(spot.normal).argmax()
        slip = (np.round((origin + shift) / step) * step - origin - shift) * (np.arange(3) != across)
        slip[across] = -(slip @ spot.normal) / spot.normal[across]
        return shift + slip

    def clinging(self, shift: Array, view: View) -> Array:
        """In 2D: the shift, bent to stand on a floor that is a few pixels off."""
        reach = _CLING_PIXELS * view.pixel_size(view.eye)
        gap = self._gap_by_rays(shift, reach, reach)
        return shift if gap is None else shift - self._up * gap

    def fall(self) -> Array | None:
        """The shift that puts it on what is below. One that has partly sunk comes up."""
        metre = self._workspace.metre
        gap = self._gap_by_rays(np.zeros(3), float(np.ptp(self.points @ self._up)) / 2, FARTHEST_METRES * metre)
        for body in self._bodies if gap is None or gap > 0 else ():
            swept = self._gap_by_sweep(body, min(np.inf if gap is None else gap, _DEEPEST_SWEEP_METRES * metre))
            if swept is not None and (gap is None or swept < gap - _SAME_METRES * metre):
                gap = swept
        return None if gap is None else -self._up * gap

    def _gap_by_rays(self, shift: Array, above: float, below: float) -> float | None:
        """From its lowest points, drawn in a little so that a wall beside it is no floor."""
        points, middle = np.unique(self.points, axis=0), self.foot(self._up)
        lowest = points[np.argsort(points @ self._up, kind="stable")[:_MOST_FEET]]
        inward = (middle - lowest) * 0.01 * (1 - np.abs(self._up))
        above, gaps = above + _SAME_METRES * self._workspace.metre, []
        for foot in (*(lowest + inward), middle):
            start = foot + shift + self._up * (lift := above - (foot - middle) @ self._up)
            hit = self._workspace.physics.cast_ray(start, -self._up, above + below, self.passed)
            gaps += [hit.distance - lift] if hit and hit.normal.any() else []
        return min(gaps, default=None)

    def _gap_by_sweep(self, body: Body, depth: float) -> float | None:
        """Exact for a ball on a slope, or a plank across a post, which rays miss."""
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
    """The lowest goes first, so that a stack lands as a stack."""
    tops = workspace.posable(nodes)
    if not tops:
        raise Refused("The selection is locked, or has no position.")
    stranded = []
    with workspace.document.begin(step_label("Drop", tops)) as transaction:
        for top in sorted(tops, key=lambda it: float(workspace.up @ it.world_matrix[:3, 3])):
            transaction.checkpoint()
            if (shift := Load(workspace, [top]).fall()) is None:
                stranded.append(top)
            else:
                shift_by(transaction, [top], shift)
    if stranded:
        raise Refused(f"There is nothing solid under '{stranded[0].name}'.")
