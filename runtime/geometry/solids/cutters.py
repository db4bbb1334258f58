"""Works out how far a cut goes, and builds the volume that it removes."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from manifold3d import Manifold

from diorama.runtime.geometry.polygons import cross
from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.geometry.solids.specs import CutSpec, SolidSpec, opening_outline
from diorama.runtime.geometry.solids.uncut import UncutSolid, uncut_solid, upright_prism

Span = tuple[float, float]

_OVERSHOOT = 0.001  # past both faces of a wall, so that rounding leaves no skin
_WELD = 0.0005  # a cut's edge this near to a face of the solid is on it, since files keep only four decimals
_LONGEST_CROSSING = 4  # in wall thicknesses. A ray that stays inside for longer runs along a wall or a floor.
_UPRIGHT_COSINE = 0.7
# Where rays sample an opening. They are off centre, since a ray through an edge would meet two triangles.
_SAMPLES = np.array([(x, y) for x in (0.0013, -0.497, 0.498) for y in (0.0021, -0.496, 0.495)])


class Cutter(NamedTuple):
    volume: Manifold
    span: Span  # where it starts and ends along the cut's own z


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
    _snap_to_faces(points, solid)
    volume = Manifold.hull_points(points)
    if solid.inside and abs(matrix[1, 2]) < _UPRIGHT_COSINE * np.linalg.norm(matrix[:3, 2]):
        low, high = spec.inner_levels
        volume = volume.trim_by_plane((0, 1, 0), low) if spec.has_floor and points[:, 1].min() < low else volume
        volume = volume.trim_by_plane((0, -1, 0), -high) if spec.has_ceiling and points[:, 1].max() > high else volume
    elif solid.inside and not solid.inside.is_empty():
        volume ^= upright_prism(solid.inside, -spec.size[1], spec.size[1])
    return None if volume.is_empty() else Cutter(volume, span)


def _snap_to_faces(points: Array, solid: UncutSolid) -> None:
    """Moves coordinates that nearly lie on a face of the solid onto it, or past it if it is an outer face."""
    for axis, levels in enumerate(solid.levels):
        for point, level in np.argwhere(np.abs(points[:, axis, None] - levels) < _WELD).tolist():
            outward = (level == len(levels) - 1) - (level == 0)
            points[point, axis] = levels[level] + outward * _OVERSHOOT


def _span_of_nearest_wall(spec: SolidSpec, solid: UncutSolid, cut: CutSpec) -> Span | None:
    corners = transform_points(np.linalg.inv(np.array(cut.matrix)), solid.corners)
    has_one_wall = spec.is_convex or spec.steps
    crossings = [] if has_one_wall else [it for it in _crossings(corners, _SAMPLES * cut.size) if len(it)]
    if not crossings:
        low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
        overlaps = (low[:2] < np.divide(cut.size, 2)) & (high[:2] > np.divide(cut.size, -2))
        return (float(low[2]), float(high[2])) if overlaps.all() else None
    spans = [min(it, key=_distance) for it in crossings]
    spans = [it for it in spans if it[1] - it[0] < _LONGEST_CROSSING * spec.thickness] or spans
    middle = sum(min(spans, key=_distance)) / 2
    reach = max(cut.size) / 2  # a wall may curve away by that much
    starts, ends = zip(*(it for it in spans if it[0] - reach <= middle <= it[1] + reach), strict=True)
    return min(starts), max(ends)


def _distance(span: Span) -> float:
    """Returns how far a span is from 0."""
    return max(span[0], -span[1], 0.0)


def _crossings(corners: Array, samples: Array) -> list[list[Span]]:
    """Returns for each point in xy the stretches of z that are inside a closed surface."""
    offsets = corners[None, :, :, :2] - samples[:, None, None]
    weights = cross(offsets[:, :, (1, 2, 0)], offsets[:, :, (2, 0, 1)])
    rays, triangles = np.nonzero((weights > 0).all(axis=2) | (weights < 0).all(axis=2))
    weights = weights[rays, triangles]
    depths = np.sum(weights * corners[triangles, :, 2], axis=1) / weights.sum(axis=1)
    by_ray = [sorted(depths[rays == ray].tolist()) for ray in range(len(samples))]
    return [list(zip(it[::2], it[1::2], strict=False)) for it in by_ray]
