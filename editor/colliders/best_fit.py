"""Fits each kind of shape to what a body draws, turned to suit, and measures how far off it is."""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from diorama.editor.colliders.silhouette import drawings_of, silhouette_of
from diorama.editor.colliders.tracing import TraceOptions, polygons_collider, trace
from diorama.editor.colliders.triangle_set import TriangleSet
from diorama.editor.document.scene_access import EditError
from diorama.editor.transform.world_pose import round_for_file
from diorama.runtime.geometry import mesh_colliders, meshes, polygons, rotations, shapes
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.physics.collider_fitting import (
    GIRTHS,
    attached_nodes,
    combined_visual_mesh,
    relative_transform,
)
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.progress import raise_if_cancelled

_PRIMITIVES = {3: ("box", "sphere", "capsule", "cylinder"), 2: ("rect", "circle", "capsule")}
_ROUGH_SAMPLES = 150  # for comparing the ways to turn a shape
_FINE_SAMPLES = 2000
_BOX_BASES = 48  # how many of a hull's largest faces a box is tried on
_TURN_HANDICAP = 1.15  # how much better a shape must be to be turned at all
_TILT_HANDICAP = 1.5  # how much better a shape must be to stand askew to both the body and its meshes
_POLYGON_TOLERANCE = 0.01  # of the drawing's size
_STUB = 0.05  # of the drawing's size: a capsule that is no longer than this between its caps is just a sphere
_GOOD_ENOUGH = 0.05  # of the drawing's size: a plain shape that is only this much worse than the closest is suggested


class Fit(NamedTuple):
    shape: str
    collider: Json
    gap: float  # how far the collider reaches beyond what is drawn
    overhang: float  # how far what is drawn sticks out of the collider
    mean_gap: float

    @property
    def error(self) -> float:
        return max(self.gap, self.overhang)

    @property
    def score(self) -> float:
        """What fits are ranked by, lowest first. The error alone is the same for any shape that fills a hollow."""
        return self.error + min(self.gap, self.overhang) / 2 + 2 * self.mean_gap


class BestFits:
    """The best fit of each kind for one body. Raises EditError if the body draws nothing solid."""

    def __init__(self, body: Body) -> None:
        self._body = body
        outlines: list[Array] = []
        if body.tree.dimension == 2:
            self._surface, outlines = _traced_surface(body)
        else:
            self._surface = combined_visual_mesh(body) or meshes.EMPTY_MESH
        if not len(self._surface.triangles):
            raise EditError(f"'{body.name}' draws nothing solid to fit a collider to.")
        self.size = float(np.ptp(self._surface.bounds, axis=0).max())
        self._triangles = TriangleSet(self._surface.vertices[self._surface.triangles])
        # Only the corners of the drawing's hull can stick out farthest, or set the size of a shape.
        corners = _hull_corners(self._surface.vertices, body.tree.dimension)
        self._extremes = Mesh(corners, corners, meshes.EMPTY_MESH.triangles)
        drawn = next(it for it in attached_nodes(body) if it.has_real_size and it.visual())
        self._own_frames = [np.eye(3), rotations.to_matrix(relative_transform(body, drawn)[1])]
        frames = self._frames()
        self.fits = [self._best_primitive(name, frames) for name in _PRIMITIVES[body.tree.dimension]]
        if body.tree.dimension == 2:
            self.fits.append(self._measured("polygon", polygons_collider(outlines), self._surface.unique_vertices))
        else:
            hull = type(body).collider.fitted_to("convex", self._extremes, body)
            self.fits.append(self._measured("convex", as_json(hull, 4), corners))

    @property
    def suggested(self) -> Fit:
        """The closest plain shape if it is nearly as close as the hull or polygon, since it is quicker and smoother."""
        *plain, detailed = self.fits
        plain = [it for it in plain if it.shape != "capsule" or it.collider["height"] > _STUB * self.size]
        best = min(plain, key=lambda fit: fit.score)
        return best if best.score <= detailed.score + _GOOD_ENOUGH * self.size else detailed

    def _best_primitive(self, name: str, frames: list[Array]) -> Fit:
        body, corners = self._body, self._extremes.vertices
        field = type(body).collider
        scored: list[tuple[float, int, Json]] = []
        ways = enumerate(_ways_to_turn(name, frames, body.tree.dimension))
        for (index, axes), girth in itertools.product(ways, GIRTHS):
            raise_if_cancelled()
            rotation = round_for_file(body.rotation_prop_from_matrix(axes), 2) if index else None
            collider = as_json(
                field.fitted_to(name, self._extremes, body, rotation, girth), 4 if body.tree.dimension == 3 else 2
            )
            if any(collider == tried for _, _, tried in scored):
                continue
            fit = self._measured(name, collider, corners[:: len(corners) // _FINE_SAMPLES + 1], _ROUGH_SAMPLES)
            is_square = any(np.allclose(np.abs(it.T @ axes).max(axis=0), 1) for it in self._own_frames)
            handicap = (_TURN_HANDICAP if is_square else _TILT_HANDICAP) if index else 1.0
            score = fit.score * handicap + 1e-4 * self.size * len(scored)
            scored.append((score, len(scored), collider))
        return self._measured(name, min(scored)[2], corners)

    def _measured(self, name: str, collider: Json, drawn_points: Array, count: int = _FINE_SAMPLES) -> Fit:
        field = type(self._body).collider
        placed = field.placed_shape(field.read(collider, (), Diagnostics()), self._body)
        if placed is None:
            raise EditError(f"What '{self._body.name}' draws is too small to fit a collider to.")
        wireframe = placed.wireframe()
        faces = wireframe.fill.vertices[wireframe.fill.triangles]
        samples = _sample_triangles(faces, count)
        on_edges = np.vstack([wireframe.segments[:, 0], wireframe.segments.mean(axis=1)])
        gaps = self._triangles.nearest(np.vstack([samples, on_edges[:: len(on_edges) // count + 1]]))[0]
        if self._body.tree.dimension == 3:
            drawn_points = _outside_convex(drawn_points, faces)
        overhang = TriangleSet(faces).nearest(drawn_points)[0].max() if len(drawn_points) else 0.0
        return Fit(name, collider, float(gaps.max()), float(overhang), float(gaps[:count].mean()))

    def _frames(self) -> list[Array]:
        """Returns the axes to try: the body's, its first mesh's, the smallest box's and the principal ones."""
        dimension = self._body.tree.dimension
        points = self._extremes.vertices[:, :dimension]
        frames = [np.eye(3)]
        own = self._own_frames[1][:dimension, :dimension]
        for found in (own, _smallest_box_axes(points), _principal_axes(self._triangles.triangles[..., :dimension])):
            axes = _nearest_to_upright(found)
            if not any(np.allclose(axes, it, atol=1e-3) for it in frames):
                frames.append(axes)
        return frames


def _traced_surface(body: Body) -> tuple[Mesh, list[Array]]:
    """Returns the opaque part of what a 2D body draws as a mesh, and as the simpler polygons that a collider wants."""
    if not (drawings := list(drawings_of(body))):
        return meshes.EMPTY_MESH, []
    silhouette = silhouette_of(drawings)
    pixel = silhouette.pixel_size
    close = trace(silhouette, TraceOptions(0.75 * pixel))
    loose = trace(silhouette, TraceOptions(max(_POLYGON_TOLERANCE * max(silhouette.alpha.shape), 1.0) * pixel))
    fills = [shapes.Polygon(tuple(it.ravel().tolist())).wireframe()[0].fill for it in close]
    return meshes.merge_meshes(fills) if fills and loose else meshes.EMPTY_MESH, loose


def _hull_corners(points: Array, dimension: int) -> Array:
    from scipy.spatial import ConvexHull  # slow to import

    if dimension == 3 and not mesh_colliders.has_volume(points):
        return np.unique(points, axis=0)
    return points[ConvexHull(points[:, :dimension]).vertices]


def _ways_to_turn(name: str, frames: list[Array], dimension: int) -> Iterator[Array]:
    """Yields rotation matrices, starting with none. A long shape's y axis may lie along any axis of a frame."""
    quarter_turns = [(0, 0, 0), (0, 0, 90), (90, 0, 0)][: dimension if name in ("capsule", "cylinder") else 1]
    for axes in frames[:1] if name in ("sphere", "circle") else frames:
        yield from (axes @ rotations.to_matrix(np.array(rotations.from_euler(it))) for it in quarter_turns)


def _smallest_box_axes(points: Array) -> Array:
    """Returns the axes, as columns, of the smallest box around the points that lies flat on a side of their hull."""
    if points.shape[1] == 2:
        outline = _hull_corners(points, 2)
        along = rotations.normalized(np.roll(outline, -1, axis=0) - outline)
        areas = np.ptp(along @ outline.T, axis=1) * np.ptp(polygons.cross(along[:, None], outline), axis=1)
        x, y = along[areas.argmin()]
        return np.array([[x, -y], [y, x]])
    hull = mesh_colliders.convex_hull(points)
    faces = hull.points[hull.triangles]
    frames = []
    for face in faces[_areas(faces).argsort()[-_BOX_BASES:]]:
        axes = np.linalg.qr((face[1:] - face[0]).T, mode="complete")[0]  # the last is the face's normal
        axes[:, :2] = axes[:, :2] @ _smallest_box_axes(hull.points @ axes[:, :2])
        frames.append(axes)
    return min(frames, key=lambda axes: float(np.ptp(hull.points @ axes, axis=0).prod()))


def _principal_axes(triangles: Array) -> Array:
    """Returns the eigenvectors of the surface's covariance, as columns. One is the axis of anything round."""
    areas = _areas(np.pad(triangles, ((0, 0), (0, 0), (0, 3 - triangles.shape[2])))) + 1e-30
    midpoints = (triangles + np.roll(triangles, 1, axis=1)) / 2  # they integrate a quadratic exactly
    return np.linalg.eigh(np.cov(midpoints.reshape(-1, triangles.shape[2]).T, aweights=areas.repeat(3), ddof=0))[1]


def _nearest_to_upright(found: Array) -> Array:
    """Returns a 3×3 rotation with the same axes, ordered and pointed so that it turns as little as possible."""
    orders = (found[:, list(it)] for it in itertools.permutations(range(len(found))))
    ordered = max(orders, key=lambda it: float(np.abs(it.diagonal()).sum()))
    axes = np.eye(3)
    axes[: len(found), : len(found)] = ordered * np.where(ordered.diagonal() < 0, -1, 1)
    axes[:, 0] *= np.sign(np.linalg.det(axes))
    return axes


def _areas(triangles: Array) -> Array:
    return np.linalg.norm(np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]), axis=1) / 2


def _sample_triangles(triangles: Array, count: int) -> Array:
    """Returns points that are spread evenly over the triangles, the same ones each time."""
    totals = _areas(triangles).cumsum()
    chosen = totals.searchsorted((np.arange(count) + 0.5) / count * totals[-1])
    return np.einsum("nk,nki->ni", np.random.default_rng(0).dirichlet((1, 1, 1), count), triangles[chosen])


def _outside_convex(points: Array, faces: Array) -> Array:
    normals = np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0])
    return points[(points @ normals.T > np.sum(normals * faces[:, 0], axis=1)).any(axis=1)]
