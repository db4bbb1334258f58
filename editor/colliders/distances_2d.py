"""Measures how far a 2D level's drawings are from its colliders, and its colliders from what is drawn."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw

from diorama.editor.colliders.distances_3d import Checkpoint
from diorama.editor.colliders.silhouette import OPAQUE, Drawing, paint_alpha
from diorama.runtime.assets.images import SpriteQuad
from diorama.runtime.assets.model import ImageData, Model, default_vertex_attributes
from diorama.runtime.assets.polygon_mesh import PolygonMesh
from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.rotations import Array, Vec, transform_points
from diorama.runtime.geometry.view import View
from diorama.runtime.geometry.wireframes import Wireframe
from diorama.runtime.nodes.core.spatial import Node2D
from diorama.runtime.nodes.tiles.drawing import TileMesh
from diorama.runtime.render.distance_map import DRAWN_COLORS, STOP_METRES, UNDRAWN_COLORS, DistanceMap

_STOPS = np.multiply(STOP_METRES, Node2D.scene_units_per_metre)
_MAX_CELLS = 1_500_000
_MIN_CELL_SIZE = 0.25
_CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
_DRAWN_OPACITY = 0.85  # the art shows through a little
_LINE_CELLS = 5  # how wide a chain with nothing drawn on it shows


def measure_2d(
    attached: list[Drawing],
    loose: list[Drawing],
    colliders: list[tuple[Wireframe, Array]],
    view: View,
    checkpoint: Checkpoint,
) -> Iterator[DistanceMap]:
    """Paints both into images that cover the view, and colours each by the distance transform of the other.

    `attached` drawings belong to bodies. A `loose` one that overlaps the middle of one of those is scenery.
    """
    from scipy import ndimage  # slow to import

    extent = np.abs(2 / view.projection.diagonal()[:2]) + 2 * _STOPS[-1]
    cell = max(view.pixel_size(view.eye), np.sqrt(extent.prod() / _MAX_CELLS), _MIN_CELL_SIZE)
    corner = np.floor((view.eye[:2] - extent / 2) / cell) * cell
    width, height = np.ceil(extent / cell).astype(int).tolist()
    to_cells = np.diag([1 / cell, 1 / cell, 1, 1])
    to_cells[:2, 3] = -corner / cell

    def distances_to(mask: Array) -> Array:
        checkpoint()
        if not mask.any():
            return np.full(mask.shape, _STOPS[-1])
        return (ndimage.distance_transform_edt(~mask) - 1) * cell  # either painting may be a cell out

    def while_wanted() -> Iterator[Drawing]:
        middles = _middles(attached)
        for index, drawing in enumerate([*attached, *loose]):
            checkpoint()
            if index < len(attached) or not _covers_any(drawing, middles):
                yield drawing

    is_drawn = paint_alpha(while_wanted(), to_cells, (width, height)) >= OPAQUE
    margin = _STOPS[-1] / view.pixel_size(view.eye)
    widened_view = view.cropped((-margin, -margin), (view.size[0] + 2 * margin, view.size[1] + 2 * margin))
    collides, is_line = _paint_colliders(
        _collider_faces(colliders, widened_view), to_cells, (width, height), checkpoint
    )
    pixels = np.zeros((height, width, 4), np.uint8)
    to_drawn = distances_to(is_drawn)
    pixels[collides] = _colors(to_drawn[collides], UNDRAWN_COLORS)
    if is_line.any():
        widened = ndimage.maximum_filter(np.where(is_line, to_drawn, 0), _LINE_CELLS)
        pixels[widened > _STOPS[0]] = _colors(widened[widened > _STOPS[0]], UNDRAWN_COLORS)
    pixels[is_drawn] = _colors(distances_to(collides)[is_drawn], DRAWN_COLORS) * (1, 1, 1, _DRAWN_OPACITY)
    quad = meshes.quads(np.pad(corner + _CORNERS * (width, height) * cell, ((0, 0), (0, 1)))[None])
    attributes = default_vertex_attributes(4)
    attributes[:, 4:6] = _CORNERS
    yield DistanceMap(picture=Model.from_mesh(quad, attributes, ImageData(pixels, max_mip_level=2)))


def _middles(drawings: list[Drawing]) -> Array:
    """Returns the middle of each sprite, rectangle and tile, and of each triangle of a polygon."""
    found = [np.zeros((0, 3))]
    for mesh, matrix, _ in drawings:
        if isinstance(mesh, TileMesh):
            found.append(transform_points(matrix, mesh.tile_middles()))
            continue
        faces = mesh.vertices[mesh.triangles] if isinstance(mesh, PolygonMesh) else mesh.vertices.reshape(-1, 4, 3)
        found.append(transform_points(matrix, faces.mean(axis=1)))
    return np.vstack(found)


def _covers_any(drawing: Drawing, points: Array) -> bool:
    low, high = drawing.mesh.bounds[:, :2]
    local = transform_points(np.linalg.pinv(drawing.matrix), points)
    inside = local[((local[:, :2] > low) & (local[:, :2] < high)).all(axis=1)]
    return any(not (isinstance(drawing.mesh, SpriteQuad) and drawing.mesh.is_transparent_at(it)) for it in inside)


def _collider_faces(colliders: list[tuple[Wireframe, Array]], view: View) -> Iterator[tuple[Array, Array]]:
    """Yields the triangles of colliders, or the segments of chains, with the matrices that place them."""
    for wireframe, matrices in colliders:
        for fill in wireframe.fills_in_view(view, matrices):
            yield fill.vertices[fill.triangles] if len(fill.triangles) else wireframe.segments, matrices


def _paint_colliders(
    faces: Iterator[tuple[Array, Array]], to_cells: Array, size: tuple[int, int], checkpoint: Checkpoint
) -> tuple[Array, Array]:
    """Returns which cells any collider covers, and which a chain does."""
    filled, lines = Image.new("1", size), Image.new("1", size)
    for local, matrices in faces:
        is_chain = local.shape[1] == 2
        canvas = ImageDraw.Draw(lines if is_chain else filled)
        paint = canvas.line if is_chain else canvas.polygon
        for matrix in matrices:
            checkpoint()
            parts = transform_points(to_cells @ matrix, local)[..., :2]
            in_view = ((parts.max(axis=1) >= 0) & (parts.min(axis=1) <= size)).all(axis=1)
            for points in parts[in_view].reshape(-1, 2 * local.shape[1]).tolist():
                paint(points, fill=1)
    return np.asarray(filled) | np.asarray(lines), np.asarray(lines)


def _colors(distances: Array, colors: tuple[Vec, ...]) -> Array:
    return np.column_stack([np.interp(distances, _STOPS, channel) for channel in np.transpose(colors)]) * 255
