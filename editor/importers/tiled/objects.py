"""Converts a Tiled object's shape to a body with a collider."""

import itertools
import math

import numpy as np
from pytiled_parser import tiled_object as kinds

from diorama.editor.importers.tiled.node_json import omit_default, raw_node
from diorama.runtime.geometry import polygons
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.shape_fields import MAX_PARTS
from diorama.runtime.scene.json_text import Json

_LINE_PIXELS = 4
_ELLIPSE_VERTICES = 20
_SENSOR_NAMES = ("trigger", "sensor", "area")


def object_transform_props(obj: kinds.TiledObject, local_point: Array) -> dict[str, Json]:
    """Returns the position and rotation props of a node at a point in the object's local space."""
    rotated = complex(*local_point) * np.exp(1j * math.radians(obj.rotation))
    return {
        "position": np.add(obj.coordinates, (rotated.real, rotated.imag)).tolist(),
        "rotation": omit_default(0, obj.rotation),
    }


def object_body(obj: kinds.TiledObject, name: str) -> Json | None:
    """Returns the JSON of a body with the object's shape, or None for a shape that physics does not support."""
    if not (collider := _collider(obj)):
        return None
    flags = {key.lower().replace("_", "") for key, value in (obj.properties or {}).items() if value is True}
    is_sensor = not {obj.class_.lower(), *flags}.isdisjoint(_SENSOR_NAMES)
    if "oneway" in flags and not is_sensor:
        collider["oneWay"] = True
    centre = np.zeros(2) if hasattr(obj, "points") else np.divide(obj.size, 2)
    return raw_node(
        name, "Area2D" if is_sensor else "StaticBody2D", **object_transform_props(obj, centre), collider=collider
    )


def _collider(obj: kinds.TiledObject) -> Json | None:
    if isinstance(obj, kinds.Polygon):
        return _polygon(np.array(obj.points, float))
    if isinstance(obj, kinds.Polyline):
        parts = [
            _segment_rect(start, end)
            for start, end in itertools.pairwise(np.array(obj.points, float))
            if (start != end).any()
        ]
        if len(parts) > MAX_PARTS:
            points = [point for point, _ in itertools.groupby(obj.points)]
            return {"shape": "chain", "vertices": np.ravel(points).tolist()}
        return {"shape": "compound", "parts": parts} if parts else None
    if min(obj.size) <= 0:
        return None
    if not isinstance(obj, kinds.Ellipse):
        return {"shape": "rect", "size": list(obj.size)}
    if obj.size.width == obj.size.height:
        return {"shape": "circle", "radius": obj.size.width / 2}
    angles = np.linspace(0, math.tau, _ELLIPSE_VERTICES, endpoint=False)
    return _polygon(np.column_stack([np.cos(angles), np.sin(angles)]) * obj.size / 2)


def _polygon(points: Array) -> Json | None:
    is_valid = len(points) >= 3 and polygons.is_simple(points)
    return {"shape": "polygon", "vertices": points.ravel().tolist()} if is_valid else None


def _segment_rect(start: Array, end: Array) -> Json:
    x, y = (end - start).tolist()
    size, centre = [math.hypot(x, y), _LINE_PIXELS], ((start + end) / 2).tolist()
    return {"shape": "rect", "size": size, "offset": centre, "rotation": math.degrees(math.atan2(y, x))}
