"""Turns the shapes of objects into colliders and polygons."""

import itertools
import math

import numpy as np

from diorama.editor.importers.tiled.reading.model import MapObject, Point
from diorama.runtime.geometry import polygons
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.json_text import Json

_ELLIPSE_VERTICES = 20
_LINE_THICKNESS = 1.0  # of a polyline in a tile, where only polygons collide
_DECIMALS = 3
_MIN_SIDE = 0.01


def point_in_layer(obj: MapObject, local_point: Point) -> list[float]:
    turned = complex(*local_point) * complex(math.cos(math.radians(obj.rotation)), math.sin(math.radians(obj.rotation)))
    return [obj.position[0] + turned.real, obj.position[1] + turned.imag]


def centre_of(obj: MapObject) -> Point:
    """Returns the point of the object at which its body stands."""
    return (0, 0) if obj.shape in ("polygon", "polyline", "point") else (obj.size[0] / 2, obj.size[1] / 2)


def collider_of(obj: MapObject) -> Json | None:
    """Returns the collider of a body at `centre_of`, or None for a point. A shape with no inside becomes a chain."""
    width, height = abs(obj.size[0]), abs(obj.size[1])
    if obj.shape == "point":
        return None
    if obj.shape == "polyline":
        return _chain(_distinct(np.reshape(obj.points, (-1, 2))))
    if obj.shape == "polygon":
        corners = _open_ring(np.reshape(obj.points, (-1, 2)))
        return polygon_collider(corners) if _is_polygon(corners) else _chain(np.vstack([corners, corners[:1]]), 3)
    if min(width, height) < _MIN_SIDE:
        return _chain(_distinct(np.array([[-width, -height], [width, height]]) / 2))
    if obj.shape == "rectangle":
        return {"shape": "rect", "size": [width, height]}
    if width == height:
        return {"shape": "circle", "radius": width / 2}
    if obj.shape == "capsule":
        capsule = {"shape": "capsule", "radius": min(width, height) / 2, "height": abs(width - height)}
        return capsule | ({"rotation": 90} if width > height else {})
    return polygon_collider(_local_outline(obj) - centre_of(obj))


def polygon_collider(corners: Array) -> Json:
    return {"shape": "polygon", "vertices": corners.ravel().tolist()}


def rect_collider(corners: Array) -> Json:
    low, high = corners.min(axis=0), corners.max(axis=0)
    return {"shape": "rect", "size": (high - low).tolist(), "offset": ((low + high) / 2).tolist()}


def polygons_of(obj: MapObject) -> list[Array]:
    """Returns simple polygons in the space of the object's tile, or none if it has no shape that can collide."""
    if obj.shape == "point" or obj.text or obj.tile:
        return []
    points = _local_outline(obj)
    is_open = obj.shape == "polyline" and not (len(points) > 3 and (points[0] == points[-1]).all())
    outlines = [_strip(*ends) for ends in itertools.pairwise(_distinct(points))] if is_open else [points]
    angle = math.radians(obj.rotation)
    turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
    return simple_polygons([it @ turn + obj.position for it in outlines])


def simple_polygons(outlines: list[Array]) -> list[Array]:
    """Returns the outlines that are still simple polygons after they are rounded."""
    return [corners for it in outlines if _is_polygon(corners := _open_ring(it))]


def _local_outline(obj: MapObject) -> Array:
    size = np.array(obj.size, float)
    if obj.shape == "rectangle":
        return np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * size
    if obj.shape in ("polygon", "polyline"):
        return np.array(obj.points, float).reshape(-1, 2)
    angles = np.linspace(0, math.tau, _ELLIPSE_VERTICES, endpoint=False)
    if obj.shape == "ellipse":
        return (np.column_stack([np.cos(angles), np.sin(angles)]) + 1) * size / 2
    angles += math.pi / _ELLIPSE_VERTICES  # so that each point belongs to one of the capsule's ends
    circle, radius = np.column_stack([np.cos(angles), np.sin(angles)]), size.min() / 2
    return circle * radius + np.sign(circle) * (size / 2 - radius) + size / 2


def _strip(start: Array, end: Array) -> Array:
    along = (end - start) / np.hypot(*(end - start))
    across = np.array([-along[1], along[0]]) * _LINE_THICKNESS / 2
    return np.array([start - across, end - across, end + across, start + across])


def _distinct(points: Array) -> Array:
    """Rounds the points, and drops each that repeats the one before it."""
    points = points.round(_DECIMALS)
    return points[np.diff(points, axis=0, prepend=np.nan).any(axis=1)]


def _open_ring(points: Array) -> Array:
    points = _distinct(points.astype(float))
    return points[:-1] if len(points) > 1 and (points[0] == points[-1]).all() else points


def _is_polygon(corners: Array) -> bool:
    return len(corners) >= 3 and polygons.is_simple(corners)


def _chain(points: Array, fewest: int = 2) -> Json | None:
    return {"shape": "chain", "vertices": points.ravel().tolist()} if len(points) >= fewest else None
