"""Paints the opacity of 2D drawings into an image, with no OpenGL."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from diorama.runtime.assets.images import sprite_quad
from diorama.runtime.assets.model import ImageData, Model
from diorama.runtime.assets.polygon_mesh import PolygonMesh
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.meshes import EMPTY_MESH, Mesh
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.collider_fitting import attached_nodes, relative_transform
from diorama.runtime.nodes.tiles.animated_sprite import AnimatedSprite2D
from diorama.runtime.nodes.tiles.drawing import TileMesh

OPAQUE = 128  # the least alpha that counts as solid

_MAX_SIDE = 2048
_RECT_SIDES = (16, 512)  # the fewest and most pixels along a plain rectangle
_TINY_PIXELS = 2


class Drawing(NamedTuple):
    """A polygon or a mesh of rectangles, such as a sprite or some tiles, and the 4×4 matrix that places it."""

    mesh: Mesh
    matrix: Array
    corner_radius: float = 0.0


class Silhouette(NamedTuple):
    alpha: Array  # rows of bytes
    to_body: Array  # the 4×4 matrix from its pixels to the body's space

    @property
    def pixel_size(self) -> float:
        return float(np.linalg.norm(self.to_body[:2, :2], axis=0).max())


def drawings_of(body: Node, all_frames: bool = False) -> Iterator[Drawing]:
    """Yields what a body draws, in its own space. With `all_frames`, an animated sprite yields each of its frames."""
    for node in attached_nodes(body):
        if not (node.has_real_size and (visual := node.visual())):
            continue
        position, rotation, scale = relative_transform(body, node)
        matrix = rotations.transform(position, rotation, scale * (*visual.size[:2], 1))
        if abs(np.linalg.det(matrix)) < 1e-12:
            continue
        yield Drawing(visual.mesh, matrix, visual.corner_radius * float(np.abs(scale[:2]).min()))
        if all_frames and isinstance(node, AnimatedSprite2D) and (sheet := node.sheet):
            for index in _played_frames(node, len(sheet)):
                yield Drawing(sprite_quad(sheet.frame(index), node.anchor, (node.flip_x, node.flip_y)), matrix)


def _played_frames(sprite: AnimatedSprite2D, count: int) -> list[int]:
    """Returns the frames of a sprite's animations, or of its whole sheet if it has none."""
    return sorted({frame for clip in sprite.clips.values() for frame in clip.frames_within(count)} or range(count))


def silhouette_of(drawings: list[Drawing]) -> Silhouette:
    """Returns one or more drawings painted on the pixel grid of the first, so that a lone sprite is copied exactly."""
    first = drawings[0]
    density = np.ones(2) if isinstance(first.mesh, Model) else _rect_size(first).round().clip(*_RECT_SIDES)
    to_body = first.matrix @ _placement(first.mesh.bounds[0, :2], 1 / density)
    to_grid = np.linalg.inv(to_body)
    points = np.vstack([rotations.transform_points(to_grid @ it.matrix, it.mesh.vertices) for it in drawings])
    points = points[:, :2].round(6)
    low, high = np.floor(points.min(axis=0)), np.ceil(points.max(axis=0))
    step = np.ceil((high - low).max() / _MAX_SIDE)
    to_body = to_body @ _placement(low, np.full(2, step))
    width, height = np.ceil((high - low) / step).astype(int).tolist()
    return Silhouette(paint_alpha(drawings, np.linalg.inv(to_body), (width, height)), to_body)


def opaque_extremes(body: Node) -> Mesh | None:
    """Returns points that span the opaque part of what a body draws: the corners at the ends of each row of pixels."""
    if not (drawings := list(drawings_of(body))):
        return None
    alpha, to_body = silhouette_of(drawings)
    solid = alpha >= OPAQUE
    rows = np.flatnonzero(solid.any(axis=1))
    ends = (solid[rows].argmax(axis=1), solid.shape[1] - solid[rows, ::-1].argmax(axis=1))
    pixels = np.vstack([np.column_stack([x, y, 0 * y]) for x in ends for y in (rows, rows + 1)])
    points = rotations.transform_points(to_body, pixels)
    return Mesh(points, points, EMPTY_MESH.triangles) if len(rows) else None


def paint_alpha(drawings: Iterable[Drawing], to_pixels: Array, size: tuple[int, int]) -> Array:
    """Returns rows of bytes that hold the greatest opacity of any drawing at each pixel."""
    canvas = np.zeros(size[::-1], np.uint8)
    sources: dict[tuple[ImageData, tuple[int, ...]], Image.Image] = {}
    for drawing in drawings:
        mesh = drawing.mesh
        if isinstance(mesh, PolygonMesh):
            _paint_polygon(canvas, rotations.transform_points(to_pixels @ drawing.matrix, mesh.vertices)[:, :2])
            continue
        quads = rotations.transform_points(to_pixels @ drawing.matrix, mesh.vertices)[:, :2].reshape(-1, 4, 2)
        boxes = np.hstack([np.floor(quads.min(axis=1)).clip(0), np.ceil(quads.max(axis=1)).clip(None, size)])
        in_view = np.flatnonzero((boxes[:, 2:] > boxes[:, :2]).all(axis=1))
        if not len(in_view):
            continue
        if isinstance(mesh, TileMesh):
            for index, (left, top, right, bottom) in zip(in_view, boxes[in_view].astype(int).tolist(), strict=True):
                _paint_tiles(canvas[top:bottom, left:right], quads[index] - (left, top), mesh, int(index))
            continue
        image, texels = _texture_of(drawing)
        for index, (left, top, right, bottom) in zip(in_view, boxes[in_view].astype(int).tolist(), strict=True):
            target = canvas[top:bottom, left:right]
            origin, end = texels[index].min(axis=0).round(), texels[index].max(axis=0).round()
            x0, y0, x1, y1 = area = tuple(int(it) for it in (*origin, *end))
            if (image, area) not in sources:
                sources[image, area] = Image.fromarray(np.ascontiguousarray(image.pixels[y0:y1, x0:x1, 3]))
            _paint_quad(target, quads[index] - (left, top), sources[image, area], texels[index] - origin)
    return canvas


def _paint_polygon(canvas: Array, corners: Array) -> None:
    """Paints all of a polygon as opaque, whatever its texture."""
    low = np.floor(corners.min(axis=0)).clip(0).astype(int)
    high = np.ceil(corners.max(axis=0)).clip(0).astype(int)
    target = canvas[low[1] : high[1], low[0] : high[0]]
    painted = Image.new("L", (target.shape[1], target.shape[0]))
    ImageDraw.Draw(painted).polygon((corners - low).ravel().tolist(), fill=255)
    np.maximum(target, np.asarray(painted), out=target)


def _paint_tiles(target: Array, corners: Array, mesh: TileMesh, index: int) -> None:
    if max(target.shape) <= _TINY_PIXELS:  # a tile seen from afar
        target[:] = 255
        return
    pixels = np.indices(target.shape)[::-1].transpose(1, 2, 0) + 0.5
    fractions = (pixels - corners[0]) @ np.linalg.pinv(corners[[1, 3]] - corners[0])
    is_inside = ((fractions >= 0) & (fractions < 1)).all(axis=2)
    target[is_inside] = np.maximum(target[is_inside], mesh.alpha_in_quad(index, fractions[is_inside]))


def _paint_quad(target: Array, corners: Array, source: Image.Image, texels: Array) -> None:
    affine = np.linalg.lstsq(np.column_stack([corners, np.ones(4)]), texels)[0].T.ravel().tolist()
    painted = source.transform((target.shape[1], target.shape[0]), Image.Transform.AFFINE, affine)
    np.maximum(target, np.asarray(painted), out=target)


def _texture_of(drawing: Drawing) -> tuple[ImageData, Array]:
    """Returns a drawing's image, and the (n, 4, 2) points of it that lie at the corners of its rectangles."""
    mesh = drawing.mesh
    if isinstance(mesh, Model) and (image := mesh.submeshes[0].albedo_texture):
        return image, mesh.vertex_attributes[:, 4:6].reshape(-1, 4, 2) * image.size
    size = _rect_size(drawing)
    scale = _RECT_SIDES[1] / max(float(size.max()), 1e-9) if drawing.corner_radius else 0.0
    width, height = (size * scale).round().clip(1).astype(int).tolist()
    image = _rounded_rect(width, height, round(drawing.corner_radius * scale))
    return image, np.tile([[0, 0], [width, 0], [width, height], [0, height]], (len(mesh.vertices) // 4, 1, 1))


@lru_cache(maxsize=32)
def _rounded_rect(width: int, height: int, radius: int) -> ImageData:
    image = Image.new("RGBA", (width, height), 0 if radius else "white")
    ImageDraw.Draw(image).rounded_rectangle((0, 0, width - 1, height - 1), min(radius, width / 2, height / 2), "white")
    return ImageData(np.asarray(image))


def _rect_size(drawing: Drawing) -> Array:
    return np.linalg.norm(drawing.matrix[:2, :2], axis=0)


def _placement(origin: Array, scale: Array) -> Array:
    matrix = np.diag([*scale, 1.0, 1.0])
    matrix[:2, 3] = origin
    return matrix
