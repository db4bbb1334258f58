"""Splits a solid into convex pieces along its own faces, so that a body that moves keeps its openings."""

from collections import deque

import numpy as np
from manifold3d import Manifold

from diorama.runtime.geometry import mesh_colliders, rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.shapes import ORIGIN, Compound, ConvexHullShape, PlacedShape, Shape
from diorama.runtime.geometry.solids.uncut import arrays_of

MAX_PIECES = 256

_SHALLOW = 0.02  # a hollow that is no deeper than this is filled
_CLEARANCE = 1e-5  # a split is this far off its face, which would otherwise stay on both halves
_THINNEST = 2e-4


def convex_shape(solid: Manifold) -> Shape | None:
    """Returns a hull, or a compound of them. Past `MAX_PIECES`, the hollows that are left are filled."""
    pieces: list[Manifold] = []
    pending = deque(_solid_parts(solid))
    while pending:
        piece = pending.popleft()
        plane = _splitting_plane(piece)
        parts = [it for half in piece.split_by_plane(*plane) for it in _solid_parts(half)] if plane else []
        if 1 < len(parts) <= MAX_PIECES - len(pieces) - len(pending):
            pending += parts
        else:
            pieces.append(piece)
    hulls = [_hull(it) for it in (pieces if len(pieces) <= MAX_PIECES else [solid])]
    if len(hulls) < 2:
        return hulls[0] if hulls else None
    return Compound.from_parts([PlacedShape.at(it, ORIGIN, rotations.IDENTITY) for it in hulls])


def _solid_parts(solid: Manifold) -> list[Manifold]:
    """Returns the connected parts without slivers. A closed room stays whole: its inside would be a part of its own."""
    parts = solid.decompose()
    if any(it.volume() < -1e-9 for it in parts):
        return [solid]
    return [it for it in parts if it.volume() > _THINNEST * it.surface_area() / 2]


def _splitting_plane(piece: Manifold) -> tuple[Array, float] | None:
    """Returns the normal and offset of the largest triangle that has some of the piece in front of it."""
    points, triangles = arrays_of(piece)
    corners = points[triangles]
    crossed = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    areas = np.linalg.norm(crossed, axis=1)
    normals = crossed / np.maximum(areas, 1e-12)[:, None]
    offsets = np.sum(normals * corners[:, 0], axis=1)
    for face in areas.argsort()[::-1]:
        if areas[face] > _SHALLOW**2 and (points @ normals[face]).max() > offsets[face] + _SHALLOW:
            return normals[face], float(offsets[face]) + _CLEARANCE
    return None


def _hull(piece: Manifold) -> ConvexHullShape:
    points, triangles = arrays_of(piece.hull())
    if not 0 < len(points) <= mesh_colliders.MAX_HULL_CORNERS:  # it is flat for its size, or must be simplified
        return mesh_colliders.convex_hull(arrays_of(piece)[0])
    return mesh_colliders.centred_hull(points, triangles)
