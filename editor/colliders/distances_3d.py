"""Measures how far a 3D level's drawn surfaces are from its colliders, and its colliders from what is drawn."""

from collections.abc import Callable, Iterator

import numpy as np

from diorama.editor.colliders.triangle_set import TriangleSet, distances_to_triangles
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.render.distance_map import STOP_METRES, DistanceMap, Instances

Checkpoint = Callable[[], None]  # raises Cancelled if the result is no longer wanted

MAX_TRIANGLES = 2_500_000  # a level with more is measured only around the view

_NEAR, _FAR = STOP_METRES[0], STOP_METRES[-1]
_MIN_REGION_METRES = 10.0
_FINEST_RADIUS = 0.04
_EVEN_RADIUS = 0.25  # a triangle this small, whose distance from its nearest changes evenly, is not halved again
_SPLIT_BUDGETS = (3_000, 80_000)
_AT_ONCE = 16_384


def measure_3d(
    drawn: Instances, unmeasured: Instances, colliders: Instances, centre: Array, checkpoint: Checkpoint
) -> Iterator[DistanceMap]:
    """Yields a rough map soon, and then a fine one."""
    radius = _affordable_radius([*drawn, *colliders], centre)
    drawn_set, collider_set = (TriangleSet(_triangles_within(it, centre, radius + _FAR)) for it in (drawn, colliders))
    sides = [_Refinement(drawn_set, collider_set, checkpoint), _Refinement(collider_set, drawn_set, checkpoint)]
    for budget in _SPLIT_BUDGETS:
        drawn_parts, undrawn_parts = (side.parts_away(budget) for side in sides)
        yield DistanceMap(False, drawn, unmeasured, drawn_parts, undrawn_parts, (*centre.tolist(), radius))
        if all(side.is_finished for side in sides):
            return


class _Refinement:
    """Halves one set's triangles, from the largest, until each is all near another set, all far from it, or small."""

    def __init__(self, own: TriangleSet, other: TriangleSet, checkpoint: Checkpoint) -> None:
        self._other = other
        self._checkpoint = checkpoint
        self._far = self._settled = self._unsure = own.triangles[:0]
        self._splits = 0
        if len(other.triangles):
            twins = other.centre_tree.query(own.triangles.mean(axis=1), distance_upper_bound=1e-4)[1]
            self._sort(own.triangles[~_are_same(own.triangles, other.triangles, twins)])
        else:
            self._far = own.triangles

    @property
    def is_finished(self) -> bool:
        return not len(self._unsure)

    def parts_away(self, budget: int) -> Mesh:
        """Returns the parts that are not near the other set, with each corner's distance as its normal's x."""
        while not self.is_finished:
            radii = radii_of(self._unsure)
            is_large = radii > radii.max() / 1.5
            if self._splits + is_large.sum() > budget:
                break
            self._splits += int(is_large.sum())
            halves, self._unsure = halved(self._unsure[is_large]), self._unsure[~is_large]
            self._sort(halves)
        graded = np.vstack([self._unsure, self._settled])
        distances = [_corner_distances(graded, self._other, self._checkpoint), np.full((len(self._far), 3), _FAR)]
        return _mesh(np.vstack([graded, self._far]), np.vstack(distances))

    def _sort(self, triangles: Array) -> None:
        verdicts = [np.zeros((3, 0), bool)]
        for start in range(0, len(triangles), _AT_ONCE):
            self._checkpoint()
            verdicts.append(np.array(_classify(triangles[start : start + _AT_ONCE], self._other)))
        is_near, is_far, is_settled = np.hstack(verdicts)
        self._far = np.vstack([self._far, triangles[is_far]])
        self._settled = np.vstack([self._settled, triangles[is_settled & ~is_near & ~is_far]])
        self._unsure = np.vstack([self._unsure, triangles[~(is_near | is_far | is_settled)]])


def _are_same(triangles: Array, others: Array, twins: Array) -> Array:
    """Returns which triangles have the same bounds as their twin. An index past the end means that there is none."""
    found = others[twins.clip(max=len(others) - 1)]
    differences = np.abs(triangles.min(axis=1) - found.min(axis=1)) + np.abs(triangles.max(axis=1) - found.max(axis=1))
    return (twins < len(others)) & (differences.max(axis=1) < 1e-3)


def _classify(triangles: Array, other: TriangleSet) -> tuple[Array, Array, Array]:
    """Returns which triangles are all near, which are all far, and which need no more halving."""
    radii = radii_of(triangles)
    at_centre, nearest = other.nearest(triangles.mean(axis=1), _FAR + radii, enough=_NEAR / 20)
    # The distance to one triangle is a convex function, so it is greatest at a corner.
    at_corners = distances_to_triangles(triangles.reshape(-1, 3), other.triangles[nearest.repeat(3)]).reshape(-1, 3)
    is_near = (at_corners.max(axis=1) <= _NEAR) | (at_centre + radii <= _NEAR)
    is_even = (radii < _EVEN_RADIUS) & (at_corners.mean(axis=1) - at_centre < _NEAR / 10)
    return is_near, at_centre - radii >= _FAR, is_even | (radii < _FINEST_RADIUS)


def _corner_distances(triangles: Array, other: TriangleSet, checkpoint: Checkpoint) -> Array:
    points = triangles.reshape(-1, 3)
    # Sorting whole rows would hold Python's lock for long enough to stall the window, so each point is one number.
    _, firsts, shared = np.unique(points @ (1, np.e, np.pi), return_index=True, return_inverse=True)
    corners = points[firsts]
    distances = np.zeros(len(corners))
    limit = _FAR + 2 * _EVEN_RADIUS  # a ramp runs true across a triangle only if no corner's distance is cut short
    for start in range(0, len(corners), _AT_ONCE):
        checkpoint()
        distances[start : start + _AT_ONCE] = other.nearest(corners[start : start + _AT_ONCE], limit, _NEAR)[0]
    return distances.clip(max=limit)[shared].reshape(-1, 3)


def radii_of(triangles: Array) -> Array:
    return np.linalg.norm(triangles - triangles.mean(axis=1, keepdims=True), axis=2).max(axis=1, initial=0)


def halved(triangles: Array) -> Array:
    """Cuts each triangle in two, at the middle of its longest edge."""
    longest = np.linalg.norm(triangles[:, [1, 2, 0]] - triangles, axis=2).argmax(axis=1)
    start, end, apex = (triangles[np.arange(len(triangles)), (longest + step) % 3] for step in range(3))
    middle = (start + end) / 2
    return np.vstack([np.stack([start, middle, apex], axis=1), np.stack([middle, end, apex], axis=1)])


def _mesh(triangles: Array, distances: Array) -> Mesh:
    normals = np.pad(distances.reshape(-1, 1), ((0, 0), (0, 2)))
    return Mesh(triangles.reshape(-1, 3), normals, np.arange(distances.size).reshape(-1, 3))


def _distances_to_instances(mesh: Mesh, matrices: Array, point: Array) -> Array:
    centres = matrices[:, :3, :3] @ mesh.bounds.mean(axis=0) + matrices[:, :3, 3]
    half_extents = np.abs(matrices[:, :3, :3]) @ np.ptp(mesh.bounds, axis=0) / 2
    return np.linalg.norm((np.abs(point - centres) - half_extents).clip(0), axis=1)


def _affordable_radius(instances: Instances, centre: Array) -> float:
    counts = [np.full(len(matrices), len(mesh.triangles)) for mesh, matrices in instances]
    if sum(it.sum() for it in counts) <= MAX_TRIANGLES:
        return np.inf
    distances = np.concatenate([_distances_to_instances(*it, centre) for it in instances])
    order = distances.argsort()
    first_beyond = order[np.concatenate(counts)[order].cumsum().searchsorted(MAX_TRIANGLES, side="right")]
    return max(float(distances[first_beyond]) - 2 * _FAR, _MIN_REGION_METRES)


def _triangles_within(instances: Instances, centre: Array, radius: float) -> Array:
    """Returns the world triangles of the instances that reach into a ball."""
    found = [np.zeros((0, 3, 3))]
    for mesh, matrices in instances:
        near = matrices[_distances_to_instances(mesh, matrices, centre) <= radius]
        points = mesh.vertices @ near[:, :3, :3].transpose(0, 2, 1) + near[:, None, :3, 3]
        found.append(points[:, mesh.triangles].reshape(-1, 3, 3))
    return np.vstack(found)
