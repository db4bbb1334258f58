"""Builds each shape of solid, before any cut."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from manifold3d import CrossSection, JoinType, Manifold

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.solids.specs import SolidSpec, opening_outline

_MITRE_LIMIT = 4.0


class UncutSolid(NamedTuple):
    manifold: Manifold
    corners: Array  # of its triangles, as (n, 3, 3)
    levels: list[Array]  # for each axis, the coordinates of its corners in order
    inside: CrossSection | None  # what its walls enclose, as x and z


@lru_cache(maxsize=64)
def uncut_solid(spec: SolidSpec) -> UncutSolid:
    width, height, depth = spec.size
    inside = None
    if spec.shape in ("wedge", "stairs"):
        manifold = _prism(CrossSection.non_zero(_side_outline(spec)), (2, 1, 0), -width / 2, width / 2)
    elif spec.shape == "arch":
        manifold = _prism(_arch_front(spec), (0, 1, 2), -depth / 2, depth / 2)
    elif not spec.is_closed:
        manifold = upright_prism(_thick_line(spec.footprint, spec.thickness), -height / 2, height / 2)
    else:
        footprint = CrossSection.non_zero(spec.footprint)
        manifold = upright_prism(footprint, -height / 2, height / 2)
        if spec.thickness:
            inside = footprint.offset(-spec.thickness, JoinType.Miter, _MITRE_LIMIT)
            low, high = spec.inner_levels
            manifold -= upright_prism(inside, low - (not spec.has_floor), high + (not spec.has_ceiling))
    points, triangles = arrays_of(manifold)
    return UncutSolid(manifold, points[triangles], [np.unique(it) for it in points.T], inside)


def arrays_of(manifold: Manifold) -> tuple[Array, Array]:
    """Returns a row for each vertex, which starts with its position, and the triangles."""
    mesh = manifold.to_mesh64()
    return np.array(mesh.vert_properties), np.array(mesh.tri_verts, dtype=int)


def upright_prism(footprint: CrossSection, bottom: float, top: float) -> Manifold:
    return _prism(footprint, (0, 2, 1), bottom, top)


def _prism(section: CrossSection, axes: tuple[int, int, int], start: float, end: float) -> Manifold:
    """Extrudes a section that lies along the first two axes, from `start` to `end` along the third."""
    placing = np.column_stack([np.eye(3)[:, axes], np.eye(3)[axes[2]] * start])
    return section.extrude(end - start).transform(placing)


def _side_outline(spec: SolidSpec) -> Array:
    """Returns the z and y of a wedge or of stairs. Both rise toward -z."""
    _, height, depth = spec.size
    if spec.shape == "wedge":
        top = [(spec.ridge, 1.0)]
    elif spec.steps:
        top = [(1 - (step + end) / spec.steps, (step + 1) / spec.steps) for step in range(spec.steps) for end in (0, 1)]
    else:
        top = [(spec.ramp_landing / depth, 1.0), (0.0, 1.0)]
    return (np.array([(0, 0), (1, 0), *top]) - 0.5) * (depth, height)


def _arch_front(spec: SolidSpec) -> CrossSection:
    width, height, _ = spec.size
    front = CrossSection.square((width, height), center=True)
    span, clearance = width - 2 * spec.thickness, height - spec.thickness
    if min(span, clearance) <= 0:
        return front
    opening = opening_outline("arch", span, clearance)
    opening[:, 1] -= spec.thickness / 2
    below = [(-span / 2, -height), (span / 2, -height)]
    return front - CrossSection.hull_points(np.vstack([opening, below]))


def _thick_line(points: Array, thickness: float) -> CrossSection:
    """Returns the footprint of walls along a line of points, with mitred corners and square ends."""
    spans = np.diff(points, axis=0)
    directions = spans / np.linalg.norm(spans, axis=1, keepdims=True)
    sideways = directions[:, ::-1] * (-thickness / 2, thickness / 2)
    before, after = np.vstack([sideways[:1], sideways]), np.vstack([sideways, sideways[-1:]])
    cosines = np.sum(before * after, axis=1, keepdims=True) / (thickness / 2) ** 2
    mitres = (before + after) / np.maximum(1 + cosines, 2 / _MITRE_LIMIT**2)
    return CrossSection.non_zero(np.vstack([points + mitres, (points - mitres)[::-1]]))
