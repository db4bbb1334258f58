"""Finds the nodes and vertices under the cursor or inside a selection box."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import compress

import numpy as np

from diorama.editor.document.property_layers import editable_ancestor
from diorama.editor.viewport.cut_picking import cut_hits
from diorama.runtime.game.stage import Stage
from diorama.runtime.geometry.instances import instance_matrices
from diorama.runtime.geometry.meshes import Mesh, box_corners
from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.geometry.view import Ray, View
from diorama.runtime.geometry.wireframes import Wireframe
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body, BodyKind, body_of
from diorama.runtime.nodes.physics.collider_fitting import attached_nodes
from diorama.runtime.nodes.physics.joints import Joint
from diorama.runtime.nodes.solids.solid import Cut3D
from diorama.runtime.render.debug_draw_options import DebugDrawOptions, DebugLayer, WireframeMode
from diorama.runtime.tree.drawing.draw_list import MARKER_DEPTH_BIAS, marker_pixels
from diorama.runtime.tree.drawing.mesh_picking import Hits, mesh_hits, within_bounding_sphere
from diorama.runtime.tree.drawing.parallax import ParallaxPlacer

_WIREFRAME_PIXELS = 4
_ANCHOR_PIXELS = 7
_VERTEX_PIXELS = 14
_MAX_VERTEX_CANDIDATES = 8


def pick(stage: Stage, view: View, pixel: Array, inspection: DebugDrawOptions | None = None) -> Node | None:
    return next(iter(pick_all(stage, view, pixel, inspection)), None)


def pick_all(stage: Stage, view: View, pixel: Array, inspection: DebugDrawOptions | None = None) -> list[Node]:
    """Returns the nodes under a pixel, nearest first.

    It tests meshes, markers and cuts, and the joints and meshless bodies whose wireframes are shown.
    """
    inspection = inspection or DebugDrawOptions(WireframeMode.OFF)
    hits = [] if inspection.hides_meshes else list(mesh_hits(stage.draw_list, view, pixel))
    hits += _marker_hits(stage, view, pixel)
    hits += list(cut_hits(stage.tree, view.ray(pixel), min(hits, key=lambda hit: hit[0], default=None)))
    if inspection.wireframes is WireframeMode.ALL:
        nearest = min(hits, key=lambda hit: hit[0], default=(0, None))[1]
        hits += _collider_hits(stage, view, pixel, inspection, nearest)
        if inspection.shows(DebugLayer.JOINTS):
            hits += _joint_hits(stage, view, pixel)
    return list(dict.fromkeys(node for _, node in sorted(hits, key=lambda hit: hit[0])))


def pick_in_box(stage: Stage, view: View, box: Array, inspection: DebugDrawOptions) -> list[Node]:
    """Returns the nodes that a click would select, for everything drawn entirely inside a box of pixels."""
    is_inside: dict[Node, bool] = {}

    def test(owners: Sequence[Node], corners: Array, matrices: Array) -> None:
        pixels = view.project(corners @ matrices[:, :3, :3].transpose(0, 2, 1) + matrices[:, None, :3, 3])
        fitting = ((pixels >= box[0]) & (pixels <= box[1])).all(axis=(1, 2)).tolist()
        for owner, fits in dict.fromkeys(zip(owners, fitting, strict=True)):
            selectable = selection_cycle(owner)[0]
            is_inside[selectable] = is_inside.get(selectable, True) and fits

    parallax, colliders = ParallaxPlacer(stage.draw_list, view), stage.physics.colliders
    for key, batch in stage.draw_list.meshes.batches.items():
        matrices, sources = parallax.world_matrices(batch.rows, key.mesh.bounds)
        owners = batch.owners
        test([owners[index] for index in sources.tolist()], box_corners(key.mesh.bounds), matrices)
    for batch in stage.draw_list.markers.batches.values():
        is_own = [not node.key.inner or selection_cycle(node)[0] not in is_inside for node in batch.owners]
        matrices, sources = parallax.world_matrices(batch.rows[is_own])
        owners = list(compress(batch.owners, is_own))
        test([owners[index] for index in sources.tolist()], np.zeros((1, 3)), matrices)
    if inspection.wireframes is WireframeMode.ALL:
        for outline, wireframes in colliders.wireframes.batches.items():
            bodies = wireframes.owners
            untested = np.array(
                [inspection.shows_body(it) and selection_cycle(it)[0] not in is_inside for it in bodies]
            )
            placed = instance_matrices(wireframes.rows[untested], colliders.poses.matrices)
            test(list(compress(bodies, untested)), outline.extreme_points, placed)
    return [node for node in stage.tree.root.walk() if is_inside.get(node)]


def nearest_vertex(
    stage: Stage, view: View, pixel: Array, accepts: Callable[[Node], bool], reach: float = _VERTEX_PIXELS
) -> tuple[Node, Array] | None:
    """Returns the mesh vertex nearest to the pixel, among those that no accepted mesh hides."""
    found: list[tuple[float, Node, Array]] = []
    parallax = ParallaxPlacer(stage.draw_list, view)
    for key, batch in stage.draw_list.meshes.batches.items():
        matrices, sources = parallax.world_matrices(batch.rows, key.mesh.bounds)
        for index in within_bounding_sphere(key.mesh, matrices, view, view.ray(pixel), reach):
            if accepts(node := batch.owners[sources[index]]):
                points = transform_points(matrices[index], key.mesh.unique_vertices)
                distances = np.linalg.norm(view.project(points) - pixel, axis=1)
                found += [(distances[it], node, points[it]) for it in distances.argsort()[:4] if distances[it] <= reach]
    for _, node, point in sorted(found, key=lambda it: it[0])[:_MAX_VERTEX_CANDIDATES]:
        projected = view.project(point)
        depth = math.dist(point, view.ray(projected).origin) - 2 * view.pixel_size(point)
        if view.is_2d:
            return node, point
        hits = mesh_hits(stage.draw_list, view, projected)
        if not any(distance < depth and accepts(other) for distance, other in hits):
            return node, point
    return None


def selection_cycle(node: Node) -> list[Node]:
    """Returns what repeated clicks on a node select: first its prefab instance or body, and then the node itself."""
    own = editable_ancestor(node)
    body = body_of(own) or own
    skips_body = node.shows_viewport_icon or isinstance(node, Joint | Cut3D) or own is not node
    first = own if skips_body else body
    return [node] if first is node else [first, node]


def distance_to_segments(segments: Array, pixel: Array) -> Array:
    """Returns a pixel's distance to each of (n, 2, 2) segments. An off-screen segment is infinitely far."""
    start, span = segments[:, 0], segments[:, 1] - segments[:, 0]
    along = np.clip(np.sum((pixel - start) * span, axis=1) / np.maximum(np.sum(span * span, axis=1), 1e-9), 0, 1)
    return np.nan_to_num(np.linalg.norm(start + span * along[:, None] - pixel, axis=1), nan=math.inf)


def _marker_hits(stage: Stage, view: View, pixel: Array) -> Hits:
    parallax = ParallaxPlacer(stage.draw_list, view)
    for batch in stage.draw_list.markers.batches.values():
        matrices, sources = parallax.world_matrices(batch.rows)
        points = matrices[:, :3, 3]
        distances = np.linalg.norm(view.project(points) - pixel, axis=1)
        for index in np.flatnonzero(distances <= marker_pixels(view, points) / 2):
            yield _overlay_depth(view, points[index]), batch.owners[sources[index]]


def _joint_hits(stage: Stage, view: View, pixel: Array) -> Hits:
    for joint in stage.tree.of_type(Joint):
        if joint.bodies and distance_to_segments(view.project(joint.world_anchors())[None], pixel)[0] <= _ANCHOR_PIXELS:
            yield -math.inf, joint


def _collider_hits(stage: Stage, view: View, pixel: Array, inspection: DebugDrawOptions, nearest: Node | None) -> Hits:
    """Hits a trigger or invisible wall on its wireframe, and on its surface without hiding what is inside it."""
    ray = view.ray(pixel)
    for outline, matrices, bodies in _wireframes_around(stage, view, pixel):
        for index in within_bounding_sphere(outline.fill, matrices, view, ray, _WIREFRAME_PIXELS):
            body = bodies[index]
            is_invisible = body.kind is BodyKind.AREA or not any(node.visuals() for node in attached_nodes(body))
            if not inspection.shows_body(body) or not (is_invisible or inspection.hides_meshes):
                continue
            segments = transform_points(matrices[index], outline.segments)
            distances = distance_to_segments(view.project(segments), pixel)
            if is_invisible and distances.min(initial=math.inf) <= _WIREFRAME_PIXELS:
                yield min(_overlay_depth(view, end) for end in segments[distances.argmin()]), body
            surface = outline.fill.transformed(matrices[index])
            if (entry := surface.intersect_ray(ray, view.is_2d)) == math.inf:
                continue
            if view.is_2d:
                yield _depth_by_area(stage, surface, nearest), body
            elif inspection.hides_meshes and body.kind is not BodyKind.AREA:
                yield entry, body
            else:
                depth = surface.intersect_ray(Ray(ray.at(entry + 1e-4), ray.direction), two_sided=True)
                yield entry + (0.98 * depth if depth < math.inf else 0), body


def _wireframes_around(stage: Stage, view: View, pixel: Array) -> Iterator[tuple[Wireframe, Array, list[Body]]]:
    colliders = stage.physics.colliders
    around = view.cropped((pixel[0] - _WIREFRAME_PIXELS, pixel[1] - _WIREFRAME_PIXELS), (2 * _WIREFRAME_PIXELS,) * 2)
    for outline, batch in colliders.wireframes.batches.items():
        matrices = instance_matrices(batch.rows, colliders.poses.matrices)
        yield from ((part, matrices, batch.owners) for part in outline.parts_in_view(around, matrices))


def _depth_by_area(stage: Stage, surface: Mesh, nearest: Node | None) -> float:
    """Returns a depth that picks the smaller node first in 2D: a coin in a zone, or a zone on a backdrop."""
    area = float(np.prod(np.ptp(surface.bounds, axis=0)[:2]))
    boxes = stage.draw_list.world_bounds([nearest] if nearest else [])
    if len(boxes) and np.prod(np.ptp(boxes[0], axis=0)[:2]) < area:
        return math.inf
    return area - 1e15


def _overlay_depth(view: View, point: Array) -> float:
    return -1e18 if view.is_orthographic else math.dist(point, view.eye) * (1 - MARKER_DEPTH_BIAS)
