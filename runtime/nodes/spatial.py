"""Nodes with a transform."""

import math
from typing import Any, ClassVar

from runtime.geometry import rotations
from runtime.geometry.rotations import Array
from runtime.nodes.node import Node
from runtime.scene.fields import Field, Flag, Number, Vector
from runtime.scene.notes import Incanto

TRANSFORM_PROPS = frozenset({"position", "rotation", "scale"})


class Spatial(Node):
    """What 2D and 3D share. Poses are always 3D; a 2D node lies in the xy plane."""

    metre: ClassVar[float]  # in the scene's units
    up: ClassVar[tuple[float, float, float]]

    position: Vector
    scale: Vector
    visible: Flag

    @property
    def hides_subtree(self) -> bool:
        return not self.visible

    @property
    def rigid_pose(self) -> Array:
        """World position and rotation as physics has them, with no ancestor's scale."""
        return self.tree.poses.rigid_of(self.slot)

    @property
    def rigid_matrix(self) -> Array:
        pose = self.rigid_pose
        return rotations.transform(pose[:3], pose[3:])

    def get(self, name: str) -> Any:
        if name in ("position", "rotation") and self.tree.poses.was_placed(self.slot):
            pose = self.tree.poses.local(self.slot)
            if name == "position":
                return tuple(pose[: self.dimension].tolist())
            return self.rotation_value(rotations.to_matrix(pose[3:]))
        return Node.get(self, name)  # `super` is slow, and this is hot

    def apply(self, name: str) -> None:
        if name in TRANSFORM_PROPS:
            value, poses = super().get(name), self.tree.poses
            if name == "position":
                poses.set_position(self.slot, rotations.in_3d(value))
            elif name == "rotation":
                poses.set_rotation(self.slot, rotations.from_euler(self.euler(value)))
            else:
                poses.set_scale(self.slot, rotations.in_3d(value, 1.0))

    @staticmethod
    def euler(rotation: Any) -> tuple[float, ...]:
        """The `rotation` prop as XYZ degrees."""
        raise NotImplementedError

    @staticmethod
    def rotation_value(matrix: Array, near: Any = None) -> Any:
        """A rotation matrix as the `rotation` prop. Of equivalent values, `near` picks the closest."""
        raise NotImplementedError


class Node3D(Spatial):
    """A position, rotation and scale in 3D, which its children follow."""

    icon = "mdi6.axis-arrow"
    dimension = 3
    metre = 1.0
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
    snap_to_ground = Field[Any](False, "How far above the terrain it sits.", kept=True)
    render_order = Number(0.0, "Its turn to be drawn.", kept=True)

    @staticmethod
    def euler(rotation: Any) -> tuple[float, ...]:
        return tuple(rotation)

    @staticmethod
    def rotation_value(matrix: Array, near: Any = None) -> Any:
        return rotations.to_euler(matrix, near)


class Node2D(Spatial):
    """A position, rotation and scale in 2D, which its children follow."""

    icon = "mdi6.axis"
    dimension = 2
    metre = 100.0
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
    def euler(rotation: Any) -> tuple[float, ...]:
        return (0.0, 0.0, rotation)

    @staticmethod
    def rotation_value(matrix: Array, near: Any = None) -> Any:
        angle = math.degrees(math.atan2(matrix[1, 0], matrix[0, 0]))
        return angle if near is None else angle + 360 * round((near - angle) / 360)
