"""A level's bodies, with their poses in the axes of the world that they are built in."""

from dataclasses import dataclass

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.poses import compose
from diorama.runtime.geometry.rotations import IDENTITY, Array
from diorama.runtime.level.data import Level, LevelNode, quaternion_of
from diorama.runtime.level.layers import body_filter
from diorama.runtime.nodes.physics.bodies import DEFAULT_FRICTION
from diorama.runtime.nodes.physics.collision_layers import CollisionFilter
from diorama.runtime.scene.json_text import Json


class Axes:
    """Turns the scene's axes into the world's. Local frames turn too, so a node with no rotation still has none."""

    def __init__(self, matrix: Array) -> None:
        self.matrix = matrix

    def vectors(self, values: Json) -> Array:
        """Converts one vector, or a list of 3D ones."""
        array = np.array(values, float)
        return (np.append(array, [0.0]) if array.shape == (2,) else array) @ self.matrix.T

    def pose(self, data: Json) -> Array:
        """Converts anything that has a `position` and a `rotation`."""
        rotation = quaternion_of(data["rotation"])
        return np.concatenate([self.vectors(data["position"]), self.matrix @ rotation[:3], rotation[3:]])


SCENE_AXES = Axes(np.eye(3))
Z_UP_AXES = Axes(np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]]))


@dataclass(eq=False)
class LevelBody:
    node: LevelNode
    pose: Array  # of the node's origin
    centre: Array  # the centre of mass of a dynamic body, from its origin; zero for any other
    parent: "LevelBody | None"  # the nearest body above it that has a shape

    @property
    def path(self) -> str:
        return self.node["path"]

    @property
    def data(self) -> Json:
        return self.node["body"]

    @property
    def custom_properties(self) -> Json:
        return self.node.get("customProperties", {})  # which a level from an earlier release lacks

    @property
    def is_dynamic(self) -> bool:
        return self.data["kind"] == "dynamic"

    @property
    def is_solid(self) -> bool:
        return self.data["enabled"] and self.data["kind"] != "area"

    @property
    def collision_filter(self) -> CollisionFilter:
        return body_filter(self.data)

    @property
    def is_carried(self) -> bool:
        """Whether it is not dynamic, and lies under a body that is expected to move."""
        if self.is_dynamic or not self.parent:
            return False
        return self.parent.data["kind"] in ("dynamic", "character") or self.parent.is_carried

    @property
    def friction(self) -> float:
        return self.data.get("friction", DEFAULT_FRICTION)

    @property
    def restitution(self) -> float:
        return self.data.get("restitution", 0.0)

    @property
    def centre_pose(self) -> Array:
        return compose(self.pose, pose_at(self.centre)) if self.centre.any() else self.pose


def pose_at(position: Array, rotation: Array | rotations.Vec = IDENTITY) -> Array:
    return np.concatenate([position, rotation])


def read_bodies(level: Level, axes: Axes) -> tuple[dict[str, LevelBody], dict[str, LevelBody | None]]:
    """Returns the bodies to build, parents first, and for every node the nearest of them at or above it.

    As in Diorama's own world, templates and bodies with no shape are not built.
    """
    bodies: dict[str, LevelBody] = {}
    owners: dict[str, LevelBody | None] = {}
    for node in level["nodes"]:
        path, data, owner = node["path"], node.get("body"), owners.get(node["parent"])
        if data and data["shapes"] and not node["isTemplate"]:
            centre = axes.vectors(data["centerOfMass"]) if data["kind"] == "dynamic" else np.zeros(3)
            owner = bodies[path] = LevelBody(node, axes.pose(data), centre, owner)
        owners[path] = owner
    return bodies, owners
