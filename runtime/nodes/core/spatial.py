"""Node2D and Node3D, the nodes that have a transform."""

import math
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.basic import MAX_NUMBER, Field, Flag, Number, Vector, is_number
from diorama.runtime.scene.json_text import Json

TRANSFORM_PROPS = frozenset({"position", "rotation", "scale"})

_POSE_PROPS = ("position", "rotation")


class GroundOffset(Field[Any]):
    """The field of `snapToGround`: false for off, or a height above the terrain. True means a height of 0."""

    expected = "false, true or a number"

    def __init__(self, help: str) -> None:
        super().__init__(False, help, unit="m", group="Transform", when=lambda node: node.tree.terrains)

    def accepts(self, value: Json) -> bool:
        return isinstance(value, bool) or (is_number(value) and abs(value) <= MAX_NUMBER)

    def constraints(self) -> dict[str, Json]:
        return {"type": ["boolean", "number"]}


class Spatial(Node):
    """The base of Node2D and Node3D. Poses are always 3D, and a 2D node lies in the xy plane."""

    scene_units_per_metre: ClassVar[float]  # the length of a metre in the scene's units
    up: ClassVar[tuple[float, float, float]]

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

    def get(self, name: str) -> Any:
        if name in _POSE_PROPS and (
            self.tree.poses.was_placed(self.pose_slot) or (self._is_snapped_to_ground and name == "position")
        ):
            pose = self.tree.poses.local(self.pose_slot)
            if name == "position":
                return tuple(pose[: self.dimension].tolist())
            return self.rotation_prop_from_matrix(rotations.to_matrix(pose[3:]))
        return Node.get(self, name)  # `super` is slow, and this is hot

    def apply(self, name: str) -> None:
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

    position = Vector((0.0, 0.0, 0.0), "Where it is, relative to its parent. +y is up.", unit="m", group="Transform")
    rotation = Vector((0.0, 0.0, 0.0), "Euler angles, in XYZ order.", unit="°", step=0.5, group="Transform")
    scale = Vector(
        (1.0, 1.0, 1.0),
        "Stretches what is drawn. Physics ignores the scale of a body and its ancestors.",
        group="Transform",
    )
    visible = Flag(True, "Whether it and its children are drawn. Hidden bodies still collide.", group="Transform")
    static = Flag(False, "Incanto's hint that the subtree never moves.", kept=True)
    snap_to_ground = GroundOffset("Stands it on the terrain, this far above, whatever its own height.")
    render_order = Number(0.0, "Its turn to be drawn.", kept=True)

    provides_terrain_heights: ClassVar[bool] = False  # it overrides `terrain_heights_at` with its own heights

    @property
    def is_anchored(self) -> bool:
        return self.values.get("snapToGround", False) is not False

    def anchor_dependencies(self) -> Sequence[Node]:
        return self.tree.terrains

    def terrain_heights_at(self, points: Array) -> Array:
        """Returns the height of the highest terrain at each world point, or NaN where there is none."""
        heights = (it.terrain_heights_at(points) for it in self.tree.terrains if self not in it.self_and_ancestors())
        return np.asarray(np.fmax.reduce([np.full(len(points), np.nan), *heights]))

    def update_anchor(self) -> None:
        self.apply("position")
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


class Node2D(Spatial):
    """A position, rotation and scale in 2D, which its children follow."""

    icon = "mdi6.axis"
    dimension = 2
    scene_units_per_metre = 100.0
    up = (0.0, -1.0, 0.0)

    position = Vector(
        (0.0, 0.0), "Where it is, relative to its parent. +y is down.", unit="px", step=1, group="Transform"
    )
    rotation = Number(0.0, "Clockwise.", unit="°", step=0.5, group="Transform")
    scale = Vector(
        (1.0, 1.0),
        "Stretches what is drawn. Physics ignores the scale of a body and its ancestors.",
        incanto=Incanto.UNKNOWN,
        group="Transform",
    )
    visible = Flag(True, "Whether it and its children are drawn. Hidden bodies still collide.", group="Transform")
    render_order = Number(
        0.0,
        "Higher is in front, and adds to its parent's. Among equals, later nodes cover earlier ones.",
        step=0.1,
        incanto=Incanto.UNKNOWN,
        group="Transform",
    )

    @staticmethod
    def rotation_prop_to_euler(rotation: Any) -> tuple[float, ...]:
        return (0.0, 0.0, rotation)

    @staticmethod
    def rotation_prop_from_matrix(matrix: Array, near: Any = None) -> Any:
        angle = math.degrees(math.atan2(matrix[1, 0], matrix[0, 0]))
        return angle if near is None else angle + 360 * round((near - angle) / 360)
