"""A Tiled object's shape, as a collider."""

import itertools
import math

import numpy as np
from pytiled_parser import tiled_object as kinds

from editor.tiled.raw import raw_node, unless
from runtime.geometry import polygons
from runtime.geometry.rotations import Array
from runtime.nodes.shape_records import MAX_PARTS, MAX_POLYGON_CORNERS
from runtime.scene.jsontext import Json

_LINE_PIXELS = 4
_OVAL_CORNERS = 20
_SENSOR_WORDS = ("trigger", "sensor", "area")


def place_of(thing: kinds.TiledObject, inside: Array) -> dict[str, Json]:
    """The props of a node at a point in the object's own frame."""
    turned = complex(*inside) * np.exp(1j * math.radians(thing.rotation))
    return {
        "position": np.add(thing.coordinates, (turned.real, turned.imag)).tolist(),
        "rotation": unless(0, thing.rotation),
    }


def body_of(thing: kinds.TiledObject, name: str) -> Json | None:
    """None for a shape that physics can't take."""
    if not (collider := _collider(thing)):
        return None
    switches = {key.lower().replace("_", "") for key, value in (thing.properties or {}).items() if value is True}
    senses = not {thing.class_.lower(), *switches}.isdisjoint(_SENSOR_WORDS)
    collider |= {"oneWay": True} if "oneway" in switches and not senses else {}
    middle = np.zeros(2) if hasattr(thing, "points") else np.divide(thing.size, 2)
    return raw_node(name, "Area2D" if senses else "StaticBody2D", **place_of(thing, middle), collider=collider)


def _collider(thing: kinds.TiledObject) -> Json | None:
    if isinstance(thing, kinds.Polygon):
        return _polygon(np.array(thing.points, float))
    if isinstance(thing, kinds.Polyline):
        parts = [
            _beam(start, end)
            for start, end in itertools.pairwise(np.array(thing.points, float))
            if (start != end).any()
        ]
        return {"shape": "compound", "parts": parts} if 0 < len(parts) <= MAX_PARTS else None
    if min(thing.size) <= 0:
        return None
    if not isinstance(thing, kinds.Ellipse):
        return {"shape": "rect", "size": list(thing.size)}
    if thing.size.width == thing.size.height:
        return {"shape": "circle", "radius": thing.size.width / 2}
    angles = np.linspace(0, math.tau, _OVAL_CORNERS, endpoint=False)
    return _polygon(np.column_stack([np.cos(angles), np.sin(angles)]) * thing.size / 2)


def _polygon(points: Array) -> Json | None:
    is_sound = 3 <= len(points) <= MAX_POLYGON_CORNERS and polygons.is_simple(points)
    return {"shape": "polygon", "vertices": points.ravel().tolist()} if is_sound else None


def _beam(start: Array, end: Array) -> Json:
    x, y = (end - start).tolist()
    size, middle = [math.hypot(x, y), _LINE_PIXELS], ((start + end) / 2).tolist()
    return {"shape": "rect", "size": size, "offset": middle, "rotation": math.degrees(math.atan2(y, x))}
