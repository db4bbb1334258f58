"""The `body` and `joint` of a resolved node. Shapes come from the records that feed the engine and the wireframe."""

import math
from collections.abc import Iterator

import numpy as np

from diorama.runtime.geometry import rotations, shapes
from diorama.runtime.geometry.heightfield import Heightfield
from diorama.runtime.geometry.poses import compose
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.shapes import PlacedShape, Shape
from diorama.runtime.geometry.tiles.pieces import RECT_CORNERS, ConvexPieces
from diorama.runtime.geometry.tiles.shape import TileGrid
from diorama.runtime.level.data import numbers, rotation_data
from diorama.runtime.level.tables import LevelTables
from diorama.runtime.nodes.physics.bodies import Body, PhysicsMaterialBody, RigidBody
from diorama.runtime.nodes.physics.joints import Joint
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.values import plain_data

_SURFACE_PROPS = ("friction", "restitution")
_MOTION_PROPS = (
    "mass",
    "gravityScale",
    "fixedRotation",
    "linearDamping",
    "angularDamping",
    "linearVelocity",
    "angularVelocity",
)


class BodyResolver:
    def __init__(self, tables: LevelTables, dimension: int) -> None:
        self._tables = tables
        self._dimension = dimension
        self._colliders: dict[tuple[PlacedShape | None, bool], Json] = {}  # a level has many equal ones

    def resolve(self, body: Body, pose: Json) -> Json:
        """`pose` is the body's world pose with every scale ignored."""
        names = _SURFACE_PROPS if isinstance(body, PhysicsMaterialBody) else ()
        motion = _MOTION_PROPS if isinstance(body, RigidBody) else ()
        key = (body.shape(), body.collider.get("oneWay", False))
        if (collider := self._colliders.get(key)) is None:
            collider = self._colliders[key] = self._collider(*key)
        return {
            "kind": body.kind.value,
            **pose,
            "enabled": body.enabled,
            "collisionLayer": list(body.collision_layer),
            "collisionMask": None if body.collision_mask is None else list(body.collision_mask),
            **{name: plain_data(body.get(name)) for name in (*names, *motion)},
            **collider,
        }

    def _collider(self, placed: PlacedShape | None, is_one_way: bool) -> Json:
        if placed is None:
            return {"centerOfMass": [0.0] * self._dimension, "shapes": []}
        found = list(self._shapes(placed.shape, np.array(placed.frame)))
        if self._dimension == 2:
            found = [shape | {"oneWay": shape.get("oneWay", is_one_way)} for shape in found]
        return {"centerOfMass": numbers(placed.frame[: self._dimension]), "shapes": found}

    def _shapes(self, shape: Shape, frame: Array) -> Iterator[Json]:
        if isinstance(shape, shapes.Compound):
            for part in shape.parts:
                yield from self._shapes(part.shape, compose(frame, np.array(part.frame)))
        elif isinstance(shape, TileGrid):
            yield from _tile_shapes(shape, frame)
        else:
            # The engine's capsules, cylinders and heightfields stand along z, and a level's along y.
            rotation = rotations.multiply(frame[3:], rotations.inverse(np.array(shape.base_rotation)))
            position = frame[:3]
            if isinstance(shape, Heightfield):
                position = position - rotations.rotate(rotation, np.array(shape.centre))
            yield {
                "type": shape.name,
                "position": numbers(position[: self._dimension]),
                "rotation": rotation_data(rotation, self._dimension),
                **self._dimensions_of(shape),
            }

    def _dimensions_of(self, shape: Shape) -> Json:
        match shape:
            case shapes.Box() | shapes.Rect():
                return {"size": numbers(shape.size)}
            case shapes.Sphere() | shapes.Circle():
                return {"radius": numbers(shape.radius)}
            case shapes.Capsule() | shapes.Capsule2D() | shapes.Cylinder():
                return {"radius": numbers(shape.radius), "height": numbers(shape.height)}
            case shapes.Polygon():
                return {"vertices": numbers(shape.points), "pieces": [numbers(piece) for piece in shape.pieces]}
            case shapes.Chain():
                return {"vertices": numbers(shape.points)}
            case shapes.Polyhedron():
                return {"mesh": self._tables.meshes.index_of(shape, lambda: _collision_mesh(shape))}
            case Heightfield():
                ground = shape.height_map
                return {"size": numbers(ground.size), "heights": numbers(ground.heights), "mirrored": shape.is_mirrored}
        raise NotImplementedError(f"A resolved level has no form for a {shape.name} shape.")


def _collision_mesh(shape: shapes.Polyhedron) -> Json:
    return {"vertices": numbers(shape.points), "triangles": shape.triangles.tolist()}


def _tile_shapes(tiles: TileGrid, frame: Array) -> Iterator[Json]:
    """Yields a rect or a convex polygon for each piece, placed at the middle of its bounding box."""
    pieces = tiles.all_pieces()
    middles = (pieces.boxes[:, :2] + pieces.boxes[:, 2:]) / 2
    positions = numbers((frame[:3] + rotations.rotate(frame[3:], np.pad(middles, ((0, 0), (0, 1)))))[:, :2])
    sizes, rotation = numbers(pieces.boxes[:, 2:] - pieces.boxes[:, :2]), rotation_data(frame[3:], 2)
    first_four = pieces.corners.take(pieces.starts[:, None] + np.arange(4), axis=0, mode="clip")
    are_rects = (pieces.counts == 4) & (first_four == pieces.boxes[:, RECT_CORNERS]).all(axis=(1, 2))
    for index, ((corners, is_one_way), is_rect) in enumerate(zip(pieces, are_rects.tolist(), strict=True)):
        place = {"position": positions[index], "rotation": rotation}
        if is_rect:
            yield {"type": "rect", **place, "size": sizes[index], "oneWay": is_one_way}
        else:
            vertices = numbers(corners - middles[index])
            yield {"type": "polygon", **place, "vertices": vertices, "pieces": [vertices], "oneWay": is_one_way}


def tile_pieces(shapes: list[Json]) -> ConvexPieces:
    """Reads the shapes of a resolved tile map back, in their order."""
    counts = np.array([len(it["vertices"]) if "vertices" in it else 4 for it in shapes], int)
    is_of_rect = np.array(["size" in it for it in shapes], bool).repeat(counts)
    halves = np.reshape([it["size"] for it in shapes if "size" in it], (-1, 2)) / 2
    corners = np.reshape([it["position"] for it in shapes], (-1, 2)).repeat(counts, axis=0)
    corners[is_of_rect] += np.hstack([-halves, halves])[:, RECT_CORNERS].reshape(-1, 2)
    corners[~is_of_rect] += np.reshape([point for it in shapes for point in it.get("vertices", ())], (-1, 2))
    return ConvexPieces(corners, counts, np.array([it["oneWay"] for it in shapes], bool))


def resolve_joint(joint: Joint) -> Json:
    """Returns a joint's data, or None if it lacks a body, as a prefab's may until it is placed in a level."""
    if not (bodies := joint.bodies):
        return None
    dimension = joint.tree.dimension
    own_anchor, target_anchor = numbers(joint.world_anchors()[:, :dimension])
    data = {
        "type": joint.type,
        "body": bodies[0].path,
        "target": bodies[1].path,
        "anchor": numbers(joint.anchor),
        "targetAnchor": numbers(joint.target_anchor),
        "worldAnchor": own_anchor,
        "worldTargetAnchor": target_anchor,
        "collide": joint.collide,
    }
    if joint.is_distance_joint:
        length = joint.length or joint.anchor_distance
        data |= {"length": numbers(length), "stiffness": joint.stiffness, "damping": joint.damping}
    if joint.uses_axis:
        data |= {"axis": numbers(joint.local_axis[:dimension]), "worldAxis": numbers(joint.world_axes()[1, :dimension])}
    if joint.has_free_axis:
        unit = math.radians(1) if joint.is_hinge else 1.0
        data |= {
            "position": numbers(joint.position * unit),
            "limits": numbers(np.multiply(joint.limits, unit)) or None,
            "motorSpeed": numbers(joint.motor_speed * unit),
            "motorStrength": joint.motor_strength,
        }
    return data
