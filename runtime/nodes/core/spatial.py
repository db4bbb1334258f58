"""Node2D and Node3D, the nodes that have a transform."""

import math
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.prop_checks import checked_value
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.fields.field import Field, Flag
from diorama.runtime.scene.fields.numbers import MAX_NUMBER, Number, Vector, is_number
from diorama.runtime.scene.json_address import Address
from diorama.runtime.scene.json_text import Json

TRANSFORM_PROPS = frozenset({"position", "rotation", "scale"})

_POSE_PROPS = ("position", "rotation")


class GroundOffset(Field[Any]):
    """The field of `snapToGround`: false for off, or a height above the terrain. True means a height of 0."""

    expected = "false, true or a number"

    def __init__(self, help: str) -> None:
        super().__init__(
            False, help, unit="m", group="Transform", affects=Affects.POSE, when=lambda node: node.tree.of_type(Ground)
        )

    def coerce(self, value: Any, at: Address) -> Any:
        return False if value is None else super().coerce(value, at)

    def accepts(self, value: Json) -> bool:
        return isinstance(value, bool) or (is_number(value) and abs(value) <= MAX_NUMBER)

    def constraints(self) -> dict[str, Json]:
        return {"type": ["boolean", "number"]}


class Spatial(Node):
    """The base of Node2D and Node3D. Poses are always 3D, and a 2D node lies in the xy plane."""

    scene_units_per_metre: ClassVar[float]  # the length of a metre in the scene's units
    up: ClassVar[tuple[float, float, float]]
    ignores_parent_scale: ClassVar[bool] = False  # true of bodies, since physics ignores scale

    position: Vector
    scale: Vector
    visible: Flag

    _is_snapped_to_ground = False  # snapping has moved it from the position in its props

    @property
    def hides_subtree(self) -> bool:
        return not self.visible

    @property
    def rigid_pose(self) -> Array:
        """The world position and rotation as physics sees them, ignoring the scale of ancestors."""
        return self.tree.poses.rigid_of(self.pose_slot)

    @property
    def rigid_matrix(self) -> Array:
        pose = self.rigid_pose
        return rotations.transform(pose[:3], pose[3:])

    @property
    def world_position(self) -> Vec:
        """Where the node is in the world. On a built-in node, it can be assigned."""
        return tuple(self._world_point()[: self.dimension].tolist())

    @world_position.setter
    def world_position(self, point: Sequence[float]) -> None:
        self.set_world_position(point)

    @property
    def world_rotation(self) -> Any:
        """How the node is turned in the world, in the form of `rotation`. On a built-in node, it can be assigned."""
        return self.rotation_prop_from_matrix(rotations.to_matrix(self.rigid_pose[3:]))

    @world_rotation.setter
    def world_rotation(self, rotation: Any) -> None:
        self.set_world_rotation(rotation)

    def set_world_position(self, point: Sequence[float]) -> None:
        """Sets `position` so that the node is at this point in the world."""
        target = np.array(rotations.in_3d(checked_value(self, self.fields, "position", point, self)))
        self.set("position", tuple(rotations.transform_points(np.linalg.pinv(self._parent_matrix()), target)))

    def set_world_rotation(self, rotation: Any) -> None:
        """Sets `rotation` so that the node is turned like this in the world."""
        angles = self.rotation_prop_to_euler(checked_value(self, self.fields, "rotation", rotation, self))
        turn = np.array(rotations.from_euler(angles))
        if self.parent:
            turn = rotations.multiply(rotations.inverse(self.tree.poses.rigid_of(self.parent.pose_slot)[3:]), turn)
        self.set("rotation", self.rotation_prop_from_matrix(rotations.to_matrix(turn), self.get("rotation")))

    def world_direction(self, local: Sequence[float]) -> Vec:
        """Turns a direction from the node's own axes into the world's."""
        direction = rotations.rotate(self.rigid_pose[3:], np.array(rotations.in_3d(local), float))
        return tuple(direction[: self.dimension].tolist())

    def _world_point(self) -> Array:
        return self.rigid_pose[:3] if self.ignores_parent_scale else self.world_matrix[:3, 3]

    def _parent_matrix(self) -> Array:
        if not self.parent:
            return np.eye(4)
        if self.ignores_parent_scale:
            pose = self.tree.poses.rigid_of(self.parent.pose_slot)
            return rotations.transform(pose[:3], pose[3:])
        return self.parent.world_matrix

    def get(self, name: str) -> Any:
        if name in _POSE_PROPS and (
            self.tree.poses.was_placed(self.pose_slot) or (self._is_snapped_to_ground and name == "position")
        ):
            pose = self.tree.poses.local(self.pose_slot)
            if name == "position":
                return tuple(pose[: self.dimension].tolist())
            return self.rotation_prop_from_matrix(rotations.to_matrix(pose[3:]))
        return self.values[name] if name in self.values else self.fields[name].default  # too hot for `super`

    def sync_prop(self, name: str) -> None:
        if name in TRANSFORM_PROPS:
            value = super().get(name)
            poses = self.tree.poses
            if name == "position":
                poses.set_position(self.pose_slot, rotations.in_3d(value))
            elif name == "rotation":
                poses.set_rotation(self.pose_slot, rotations.from_euler(self.rotation_prop_to_euler(value)))
            else:
                poses.set_scale(self.pose_slot, rotations.in_3d(value, 1.0))

    @staticmethod
    def rotation_prop_to_euler(rotation: Any) -> tuple[float, ...]:
        """Converts a value of the `rotation` prop to XYZ Euler angles in degrees."""
        raise NotImplementedError

    @staticmethod
    def rotation_prop_from_matrix(matrix: Array, near: Any = None) -> Any:
        """Converts a rotation matrix to a value of the `rotation` prop, choosing the equivalent closest to `near`."""
        raise NotImplementedError


class Node3D(Spatial):
    """A position, rotation and scale in 3D, which its children follow."""

    icon = "mdi6.axis-arrow"
    dimension = 3
    scene_units_per_metre = 1.0
    up = (0.0, 1.0, 0.0)

    position = Vector(
        (0.0, 0.0, 0.0),
        "Where it is, relative to its parent. +y is up.",
        unit="m",
        group="Transform",
        affects=Affects.POSE,
    )
    rotation = Vector(
        (0.0, 0.0, 0.0), "Euler angles, in XYZ order.", unit="°", step=0.5, group="Transform", affects=Affects.POSE
    )
    scale = Vector(
        (1.0, 1.0, 1.0),
        "Stretches what is drawn. Physics ignores the scale of a body and its ancestors.",
        group="Transform",
        affects=Affects.POSE,
    )
    visible = Flag(
        True,
        "Whether it and its children are drawn. Hidden bodies still collide.",
        group="Transform",
        affects=Affects.VISIBILITY,
    )
    static = Flag(False, "Incanto's hint that the subtree never moves.", kept=True)
    snap_to_ground = GroundOffset("Stands it on the terrain, this far above, whatever its own height.")
    render_order = Number(0.0, "Its turn to be drawn.", kept=True)

    @property
    def is_anchored(self) -> bool:
        return self.values.get("snapToGround", False) is not False

    def anchor_dependencies(self) -> Sequence[Node]:
        return self.tree.of_type(Ground)

    def terrain_heights_at(self, points: Array) -> Array:
        """Returns the height of the highest terrain at each world point, or NaN where there is none."""
        grounds = (it for it in self.tree.of_type(Ground) if self not in it.self_and_ancestors())
        heights = (it.terrain_heights_at(points) for it in grounds)
        return np.asarray(np.fmax.reduce([np.full(len(points), np.nan), *heights]))

    def update_anchor(self) -> None:
        self.sync_prop("position")
        self._is_snapped_to_ground = False
        if self.snap_to_ground is not False and self.parent:
            point = self.world_matrix[:3, 3]
            offset = 0 if self.snap_to_ground is True else self.snap_to_ground
            point[1] = self.terrain_heights_at(point[None])[0] + offset
            if np.isfinite(point[1]):
                local = rotations.transform_points(np.linalg.pinv(self.parent.world_matrix), point)
                self._is_snapped_to_ground = True
                self.tree.poses.set_position(self.pose_slot, local.tolist())

    @staticmethod
    def rotation_prop_to_euler(rotation: Any) -> tuple[float, ...]:
        return tuple(rotation)

    @staticmethod
    def rotation_prop_from_matrix(matrix: Array, near: Any = None) -> Any:
        return rotations.to_euler(matrix, near)


class Ground(Node3D):
    """A terrain, on which `snapToGround` stands other nodes."""

    def terrain_heights_at(self, points: Array) -> Array:
        """Returns its world height at each world point, or NaN for a point that is not over it."""
        raise NotImplementedError


class Node2D(Spatial):
    """A position, rotation and scale in 2D, which its children follow."""

    icon = "mdi6.axis"
    dimension = 2
    scene_units_per_metre = 100.0
    up = (0.0, -1.0, 0.0)

    position = Vector(
        (0.0, 0.0),
        "Where it is, relative to its parent. +y is down.",
        unit="px",
        step=1,
        group="Transform",
        affects=Affects.POSE,
    )
    rotation = Number(0.0, "Clockwise.", unit="°", step=0.5, group="Transform", affects=Affects.POSE)
    scale = Vector(
        (1.0, 1.0),
        "Stretches what is drawn. Physics ignores the scale of a body and its ancestors.",
        incanto=Incanto.UNKNOWN,
        group="Transform",
        affects=Affects.POSE,
    )
    visible = Flag(
        True,
        "Whether it and its children are drawn. Hidden bodies still collide.",
        group="Transform",
        affects=Affects.VISIBILITY,
    )
    render_order = Number(
        0.0,
        "Higher is in front, and adds to its parent's. Among equals, later nodes cover earlier ones.",
        step=0.1,
        incanto=Incanto.UNKNOWN,
        group="Transform",
        affects=Affects.DRAW_ORDER,
    )

    @staticmethod
    def rotation_prop_to_euler(rotation: Any) -> tuple[float, ...]:
        return (0.0, 0.0, rotation)

    @staticmethod
    def rotation_prop_from_matrix(matrix: Array, near: Any = None) -> Any:
        angle = math.degrees(math.atan2(matrix[1, 0], matrix[0, 0]))
        return angle if near is None else angle + 360 * round((near - angle) / 360)
