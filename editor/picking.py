"""What is under the cursor."""

import math
from collections.abc import Iterator

import numpy as np

from runtime.geometry.instances import instance_matrices
from runtime.geometry.meshes import Mesh
from runtime.geometry.rotations import Array, transform_points
from runtime.geometry.view import Ray, View
from runtime.nodes.bodies import Body, Kind
from runtime.nodes.node import Node
from runtime.render.draw_list import MARKER_PULL, marker_pixels
from runtime.render.frame import Stage

_WIRE_PIXELS = 4

Hits = Iterator[tuple[float, Node]]


def pick(stage: Stage, view: View, pixel: Array, wires_show: bool) -> Node | None:
    """The nearest mesh or marker, or the wireframe of a body that may have no mesh to click."""
    hits = [*_mesh_hits(stage, view, pixel), *_marker_hits(stage, view, pixel)]
    hits += _wire_hits(stage, view, pixel) if wires_show else ()
    return min(hits, key=lambda hit: hit[0], default=(0, None))[1]


def click_order(node: Node) -> list[Node]:
    """What repeated clicks on a node select: its prefab instance or its body first, and then the node itself."""
    own = next(above for above in node.lineage() if not above.key.inner)
    body = next((above for above in own.lineage() if isinstance(above, Body)), own)
    return list(dict.fromkeys([own if node.marked or own is not node else body, node]))


def distance_to_segments(segments: Array, pixel: Array) -> Array:
    """`segments` is (n, 2, 2), in pixels. One that is off screen is infinitely far."""
    start, span = segments[:, 0], segments[:, 1] - segments[:, 0]
    along = np.clip(np.sum((pixel - start) * span, axis=1) / np.maximum(np.sum(span * span, axis=1), 1e-9), 0, 1)
    return np.nan_to_num(np.linalg.norm(start + span * along[:, None] - pixel, axis=1), nan=math.inf)


def _mesh_hits(stage: Stage, view: View, pixel: Array) -> Hits:
    ray = view.ray(pixel)
    for key, batch in stage.draw_list.meshes.batches.items():
        matrices = instance_matrices(batch.rows, stage.tree.poses.matrices)
        for index in _within_bounding_ball(key.mesh, matrices, ray):
            node, distance = batch.owners[index], _meet_mesh(key.mesh, matrices[index], ray, view.is_flat)
            if distance < math.inf:
                yield (-float(stage.draw_list.paint_order[node.slot]) if view.is_flat else distance), node


def _within_bounding_ball(mesh: Mesh, matrices: Array, ray: Ray) -> Array:
    reach = np.linalg.norm(np.abs(matrices[:, :3, :3]) @ np.abs(mesh.bounds).max(axis=0), axis=1)
    return np.flatnonzero(np.linalg.norm(np.cross(matrices[:, :3, 3] - ray.origin, ray.direction), axis=1) <= reach)


def _meet_mesh(mesh: Mesh, matrix: Array, ray: Ray, two_sided: bool) -> float:
    """Möller and Trumbore's test, on every triangle at once."""
    corners = transform_points(matrix, mesh.vertices)[mesh.triangles]
    first, second, offset = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0], ray.origin - corners[:, 0]
    across, along = np.cross(ray.direction, second), np.cross(offset, first)
    facing = np.sum(first * across, axis=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        u, v = np.sum(offset * across, axis=1) / facing, along @ ray.direction / facing
        distance = np.sum(second * along, axis=1) / facing
        inside = (u >= -1e-9) & (v >= -1e-9) & (u + v <= 1 + 1e-9) & (distance > 0)
    is_drawn = two_sided | (facing * np.linalg.det(matrix[:3, :3]) > 0)
    return float(distance[inside & is_drawn].min(initial=math.inf))


def _marker_hits(stage: Stage, view: View, pixel: Array) -> Hits:
    for batch in stage.draw_list.markers.batches.values():
        points = stage.tree.poses.matrices[batch.rows["slot"], :3, 3]
        for index in np.flatnonzero(
            np.linalg.norm(view.project(points) - pixel, axis=1) <= marker_pixels(view, points) / 2
        ):
            yield _on_top(view, points[index]), batch.owners[index]


def _wire_hits(stage: Stage, view: View, pixel: Array) -> Hits:
    colliders = stage.physics.colliders
    for node in colliders.by_node:
        if node.kind is Kind.AREA or not node.children:
            segments = colliders.segments(node)
            distances = distance_to_segments(view.project(segments), pixel)
            if distances.min() <= _WIRE_PIXELS:
                yield min(_on_top(view, end) for end in segments[distances.argmin()]), node


def _on_top(view: View, point: Array) -> float:
    return -math.inf if view.is_flat else math.dist(point, view.eye) * (1 - MARKER_PULL)
