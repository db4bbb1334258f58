"""Collision shapes made from meshes and clouds of points."""

from collections.abc import Sequence

import numpy as np

from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array, Vec, normalized
from diorama.runtime.geometry.shapes import ConvexHullShape, Shape, TriangleMesh
from diorama.runtime.geometry.view import Ray

MAX_HULL_CORNERS = 128
MAX_HULL_POINTS = 131_072  # that a convex collider may list
MAX_TRIANGLES = 2_000_000  # memory sets this limit, and not the engine

_WELD_DECIMALS = 4
_SHEET_THICKNESS = 0.002
_FACES_PROBED = 32
_COPLANAR_COSINE = 0.9999
_LARGE_FACE = 0.02  # of the largest one's area
_SHEET_RATIO = 0.01  # a hull that is thinner than this for its size is a sheet


def has_volume(points: Array) -> bool:
    """Returns whether the points span all three dimensions."""
    return len(points) > 3 and np.linalg.matrix_rank(points - points[0], rtol=1e-6) == 3


def convex_hull(points: Array) -> ConvexHullShape:
    """Returns the convex hull of the points.

    Coplanar points get a little thickness. Beyond `MAX_HULL_CORNERS`, the corners that stand out least are dropped.
    """
    from scipy.spatial import ConvexHull  # slow to import, and few scenes need it

    if not has_volume(points):
        points = (points[:, None] + np.vstack([np.eye(3), -np.eye(3)]) * _SHEET_THICKNESS / 2).reshape(-1, 3)
    corners = points[ConvexHull(points).vertices]
    if len(corners) > MAX_HULL_CORNERS:
        kept = _extreme_points(corners).tolist()
        while len(kept) < MAX_HULL_CORNERS:
            planes = ConvexHull(corners[kept], qhull_options="QJ").equations
            kept.append(int((corners @ planes[:, :3].T + planes[:, 3]).max(axis=1).argmax()))
        corners = corners[kept]
    return centred_hull(corners, ConvexHull(corners).simplices)


def centred_hull(corners: Array, triangles: Array) -> ConvexHullShape:
    """Returns a hull centred on its centre of mass, from the faces of a convex solid wound either way."""
    inside = corners.mean(axis=0)
    faces = corners[triangles] - inside
    volumes = np.linalg.det(faces)
    triangles = np.where(volumes[:, None] < 0, triangles[:, ::-1], triangles)
    centre = inside + np.average(faces.sum(axis=1) / 4, axis=0, weights=np.abs(volumes))
    return ConvexHullShape(corners - centre, triangles, tuple(centre.tolist()))


def _extreme_points(points: Array) -> Array:
    """Returns the outermost points along the axes and diagonals, which keep a simplified hull at full size."""
    directions = np.array(np.meshgrid(*[(-1, 0, 1)] * 3)).reshape(3, -1)
    return np.unique((points / np.ptp(points, axis=0) @ directions).argmax(axis=0))


def shape_from_mesh(mesh: Mesh, scale: Vec, convex: bool) -> Shape | None:
    """Returns a mesh's convex hull or triangle shape, or None if it has too many triangles for the latter."""
    if not convex and len(mesh.triangles) > MAX_TRIANGLES:
        return None
    points, merged = _weld(mesh.vertices)
    if convex:
        return convex_hull(points * scale)
    return TriangleMesh(points * scale, merged[mesh.triangles])


def shape_from_copies(copies: Sequence[tuple[Mesh, Array]], scale: Vec) -> TriangleMesh:
    """Returns one triangle shape for meshes that each have an array of matrices. Corners that meet are joined."""
    points, triangles, count = [], [], 0
    for mesh, matrices in copies:
        corners, merged = _weld(mesh.vertices)
        points.append((corners @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3]).reshape(-1, 3))
        starts = count + len(corners) * np.arange(len(matrices))
        triangles.append((merged[mesh.triangles] + starts[:, None, None]).ravel())
        count += len(points[-1])
    corners, merged = _weld((np.vstack(points) * scale).round(_WELD_DECIMALS))
    return TriangleMesh(corners, merged[np.concatenate(triangles)])


def _weld(vertices: Array) -> tuple[Array, Array]:
    """Returns the distinct vertices, and each vertex's index among them. `np.unique` is far slower on rows."""
    order = np.lexsort(vertices.T[::-1])
    ordered = vertices[order]
    is_new = np.diff(ordered, axis=0, prepend=np.nan).any(axis=1)
    indices = np.empty(len(vertices), int)
    indices[order] = is_new.cumsum() - 1
    return ordered[is_new], indices


def too_many_triangles(count: int) -> str:
    """Returns the sentence that refuses a collider of this many triangles, or "" if it may have them."""
    if count <= MAX_TRIANGLES:
        return ""
    return f"The collider would have {count:,} triangles, and the limit is {MAX_TRIANGLES:,}. Split or simplify it."


def concavity(mesh: Mesh) -> float:
    """Returns the deepest gap between a large face of a mesh's hull and the mesh, as a fraction of the depth there."""
    if not has_volume(mesh.vertices):  # a sheet has no hollow, and rays along it would miss it
        return 0.0
    hull = convex_hull(mesh.vertices)
    centres, normals, areas = _triangles_and_flat_faces(hull)
    deepest = 0.0
    for index in areas.argsort()[-_FACES_PROBED:]:
        normal = normals[index]
        depth = float(np.ptp(hull.points @ normal))
        gap = mesh.intersect_ray(Ray(centres[index] + normal * depth, -normal), two_sided=True) - depth
        if depth > _SHEET_RATIO * hull.bounding_radius and areas[index] > _LARGE_FACE * areas.max():
            deepest = max(deepest, min(gap / depth, 1.0))
    return deepest


def _triangles_and_flat_faces(hull: ConvexHullShape) -> tuple[Array, Array, Array]:
    """Returns the centres, normals and areas of a hull's triangles, and of each face that several of them make.

    The mouth of a round cup is a large face, although each of its triangles is small.
    """
    corners = hull.points[hull.triangles] + hull.centre
    crossed = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    centres, normals, areas = corners.mean(axis=1), normalized(crossed), np.linalg.norm(crossed, axis=1)
    is_coplanar = normals @ normals.T > _COPLANAR_COSINE
    faces = np.unique(is_coplanar[is_coplanar.sum(axis=1) > 1], axis=0) * areas
    face_areas = faces.sum(axis=1)
    return (
        np.vstack([centres, faces @ centres / face_areas[:, None]]),
        np.vstack([normals, normalized(faces @ normals)]),
        np.concatenate([areas, face_areas]),
    )
