"""Builds pybullet's collision shapes from those of a level's body, and works out the body's inertia."""

import json
from typing import Any

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.heightfield import Heightfield, HeightMap
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.shapes import Capsule, PlacedShape
from diorama.runtime.level.data import Level, matrix_of, quaternion_of
from diorama.runtime.loaders.bodies import Axes, LevelBody, pose_at
from diorama.runtime.physics.bullet.client import BoundClient
from diorama.runtime.physics.bullet.hull_compounds import create_compound
from diorama.runtime.physics.bullet.mesh_upload import create_heightfield, create_hull, create_triangle_mesh
from diorama.runtime.scene.json_text import Json


class ShapeBuilder:
    def __init__(self, client: BoundClient, level: Level, axes: Axes) -> None:
        self._client = client
        self._level = level
        self._axes = axes
        self._turn = rotations.from_matrix(axes.matrix)
        self._made: dict[str, int] = {}

    def shape_of(self, body: LevelBody) -> tuple[int, Array]:
        """Returns a shape's id, and the pose of the link that holds it."""
        parts = body.data["shapes"]
        if parts[0]["type"] == "heightfield":
            return self._heightfield(parts[0])
        key = json.dumps(parts)
        if key not in self._made:
            self._made[key] = self._new_shape(parts)
        return self._made[key], pose_at(np.zeros(3))

    def _new_shape(self, parts: list[Json]) -> int:
        if len(parts) > 1:
            primitives = [self._primitive(part) for part in parts if "mesh" not in part]
            return create_compound(self._client, primitives, [self._points(part) for part in parts if "mesh" in part])
        (part,) = parts
        return self._mesh(part) if "mesh" in part else self._client.createCollisionShape(**self._primitive(part))

    def _points(self, part: Json) -> Array:
        vertices = np.array(self._level["meshes"][part["mesh"]]["vertices"])
        return self._axes.vectors(rotations.transform_points(matrix_of(part), vertices))

    def _primitive(self, part: Json) -> dict[str, Any]:
        frame = self._axes.pose(part)
        if part["type"] in ("capsule", "cylinder"):  # pybullet's stand along z, and a level's along the scene's y
            frame[3:] = rotations.multiply(frame[3:], rotations.multiply(self._turn, np.array(Capsule.base_rotation)))
        return {
            "shapeType": getattr(self._client, f"GEOM_{part['type'].upper()}"),
            "halfExtents": (np.abs(self._axes.vectors(part.get("size", (1, 1, 1)))) / 2).tolist(),
            "radius": part.get("radius", 1),
            "height": part.get("height", 1),
            "collisionFramePosition": frame[:3].tolist(),
            "collisionFrameOrientation": np.round(frame[3:], 12).tolist(),
        }

    def _mesh(self, part: Json) -> int:
        mesh = self._level["meshes"][part["mesh"]]
        points = self._points(part)
        if part["type"] == "convex":
            return create_hull(self._client, points)
        return create_triangle_mesh(self._client, points, np.array(mesh["triangles"]))

    def _heightfield(self, part: Json) -> tuple[int, Array]:
        shape = Heightfield(HeightMap(np.array(part["heights"]), tuple(part["size"])), part["mirrored"])
        frame = np.array(PlacedShape.at(shape, part["position"], tuple(quaternion_of(part["rotation"]))).frame)
        turned = pose_at(self._axes.vectors(frame[:3]), rotations.multiply(self._turn, frame[3:]))
        return create_heightfield(self._client, *shape.rows), turned


def collider_link(body: LevelBody) -> int:
    """Returns the link that holds a body's shape. A heightfield can't be moved inside the base, so it has its own."""
    return 0 if body.data["shapes"][0]["type"] == "heightfield" else -1


def fixed_links(client: BoundClient, shape: int, pose: Array, count: int) -> dict[str, Any]:
    """Returns the arguments with which `createMultiBody` adds equal links that hold a shape."""
    link = {
        "linkMasses": 0,
        "linkCollisionShapeIndices": shape,
        "linkVisualShapeIndices": -1,
        "linkPositions": pose[:3].tolist(),
        "linkOrientations": pose[3:].tolist(),
        "linkInertialFramePositions": (0, 0, 0),
        "linkInertialFrameOrientations": rotations.IDENTITY,
        "linkParentIndices": 0,
        "linkJointTypes": client.JOINT_FIXED,
        "linkJointAxis": (0, 0, 1),
    }
    return {name: [value] * count for name, value in link.items()} if count else {}


def unit_moments(body: LevelBody, level: Level, axes: Axes) -> Array:
    """Returns a body's moments of inertia at 1 kg, as Bullet works them out in Diorama's own world.

    There, any shape but a sphere or a cylinder counts as the box around it.
    """
    parts = body.data["shapes"]
    part = parts[0]
    if len(parts) > 1:
        corners = [rotations.transform_points(matrix_of(it), _box_corners(it, level)) for it in parts]
        return axes.matrix**2 @ _box_moments(np.ptp(np.vstack(corners), axis=0))
    if part["type"] == "sphere":
        return np.full(3, 0.4 * part["radius"] ** 2)
    if part["type"] == "cylinder":
        across = part["height"] ** 2 / 12 + part["radius"] ** 2 / 4
        moments = np.array([across, part["radius"] ** 2 / 2, across])
    else:
        moments = _box_moments(np.ptp(_box_corners(part, level), axis=0))
    return (axes.matrix @ rotations.to_matrix(quaternion_of(part["rotation"]))) ** 2 @ moments


def _box_corners(part: Json, level: Level) -> Array:
    """Returns points that span the box around a shape, in the shape's own space."""
    if "mesh" in part:
        return np.array(level["meshes"][part["mesh"]]["vertices"])
    width = 2 * part.get("radius", 0)
    size = part.get("size", (width, part.get("height", 0) + (0 if part["type"] == "cylinder" else width), width))
    return (np.array(list(np.ndindex(2, 2, 2))) - 0.5) * size


def _box_moments(size: Array) -> Array:
    return (size @ size - size**2) / 12
