"""Works out how far a cut goes, and builds the volume that it removes."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from manifold3d import Manifold

from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.geometry.solids.specs import CutSpec, SolidSpec, opening_outline
from diorama.runtime.geometry.solids.uncut import UncutSolid, uncut_solid, upright_prism

_OVERSHOOT = 0.001  # past both faces of a wall, so that rounding leaves no skin
_WELD = 0.0005  # a cut's edge this near to a face of the solid is on it, since files keep only four decimals
_LONGEST_CROSSING = 4  # in wall thicknesses. A ray that stays inside for longer runs along a wall or a floor.
_UPRIGHT_COSINE = 0.7
# Where rays sample an opening. They are off centre, since a ray through an edge would meet two triangles.
_SAMPLES = np.array([(x, y) for x in (0.0013, -0.497, 0.498) for y in (0.0021, -0.496, 0.495)])


class Cutter(NamedTuple):
    volume: Manifold
    span: tuple[float, float]  # where it starts and ends along the cut's own z


@lru_cache(maxsize=1024)
def cutter_for(spec: SolidSpec, cut: CutSpec) -> Cutter | None:
    """Returns None for a cut that misses. One in a wall spares the floor and ceiling, and one in those the walls."""
    solid, matrix = uncut_solid(spec), np.array(cut.matrix)
    if not len(solid.corners) or abs(np.linalg.det(matrix)) < 1e-9:
        return None
    if not (span := (-cut.depth, 0.0) if cut.depth else _span_of_nearest_wall(spec, solid, cut)):
        return None
    outline = opening_outline(cut.shape, *cut.size)
    ends = (span[0] - (0 if cut.depth else _OVERSHOOT), span[1] + _OVERSHOOT)
    points = transform_points(matrix, np.vstack([np.insert(outline, 2, end, axis=1) for end in ends]))
    volume = Manifold.hull_points(_welded(points, solid))
    if solid.inside and abs(matrix[1, 2]) < _UPRIGHT_COSINE * np.linalg.norm(matrix[:3, 2]):
        low, high = spec.inner_levels
        volume = volume.trim_by_plane((0, 1, 0), low) if spec.has_floor else volume
        volume = volume.trim_by_plane((0, -1, 0), -high) if spec.has_ceiling else volume
    elif solid.inside and not solid.inside.is_empty():
        volume ^= upright_prism(solid.inside, -spec.size[1], spec.size[1])
    return None if volume.is_empty() else Cutter(volume, span)


def _welded(points: Array, solid: UncutSolid) -> Array:
    """Moves coordinates that nearly lie on a face of the solid onto it, or past it if it is an outer face."""
    for axis in range(3):
        levels = np.unique(solid.corners[..., axis])
        targets = levels.copy()
        targets[[0, -1]] += (-_OVERSHOOT, _OVERSHOOT)
        nearest = np.abs(points[:, axis, None] - levels).argmin(axis=1)
        is_near = np.abs(points[:, axis] - levels[nearest]) < _WELD
        points[is_near, axis] = targets[nearest[is_near]]
    return points


def _span_of_nearest_wall(spec: SolidSpec, solid: UncutSolid, cut: CutSpec) -> tuple[float, float] | None:
    corners = transform_points(np.linalg.inv(np.array(cut.matrix)), solid.corners)
    has_one_wall = spec.is_convex or spec.steps
    crossings = [] if has_one_wall else [it for it in _crossings(corners, _SAMPLES * cut.size) if len(it)]
    if not crossings:
        low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
        overlaps = (low[:2] < np.divide(cut.size, 2)) & (high[:2] > np.divide(cut.size, -2))
        return (float(low[2]), float(high[2])) if overlaps.all() else None
    spans = np.array([min(it, key=_distance) for it in crossings])
    if (is_across := np.ptp(spans, axis=1) < _LONGEST_CROSSING * spec.thickness).any():
        spans = spans[is_across]
    middle = np.mean(min(spans, key=_distance))
    spans = spans[[_distance(it - middle) <= max(cut.size) / 2 for it in spans]]  # a wall may curve away by that much
    return float(spans.min()), float(spans.max())


def _distance(span: Array) -> float:
    """Returns how far a span is from 0."""
    return max(span[0], -span[1], 0.0)


def _crossings(corners: Array, samples: Array) -> list[Array]:
    """Returns for each point in xy the stretches of z that are inside a closed surface, as an (n, 2) array."""
    offsets = corners[None, :, :, :2] - samples[:, None, None]
    following, last = np.roll(offsets, -1, axis=2), np.roll(offsets, -2, axis=2)
    weights = following[..., 0] * last[..., 1] - following[..., 1] * last[..., 0]
    are_hit = (weights > 0).all(axis=2) | (weights < 0).all(axis=2)
    found = []
    for ray_weights, is_hit in zip(weights, are_hit, strict=True):
        depths = np.sort(np.sum(ray_weights[is_hit] * corners[is_hit, :, 2], axis=1) / ray_weights[is_hit].sum(axis=1))
        found.append(depths[: len(depths) // 2 * 2].reshape(-1, 2))
    return found
