"""A level's joints, each arranged so that its first body is dynamic."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.poses import compose
from diorama.runtime.geometry.rotations import IDENTITY, Array
from diorama.runtime.level.data import Level
from diorama.runtime.loaders.bodies import Axes, LevelBody, pose_at
from diorama.runtime.nodes.physics.joints import JointType
from diorama.runtime.scene.json_text import Json

_MIN_LENGTH = 1e-3


@dataclass(eq=False)
class LevelJoint:
    """`frames` are on the two bodies, from their origins. If `second` is None, its frame is in the world.

    The frames coincide where the joint's position is 0. `axis` is given in them.
    """

    path: str
    data: Json
    first: LevelBody
    second: LevelBody | None
    frames: tuple[Array, Array]
    axis: Array

    @property
    def type(self) -> JointType:
        return JointType(self.data["type"])

    @property
    def length(self) -> float:
        return max(self.data.get("length", 0.0), _MIN_LENGTH)

    @property
    def limits(self) -> tuple[float, ...]:
        return tuple(sorted(self.data.get("limits") or ()))

    def world_frames(self) -> tuple[Array, Array]:
        other = compose(self.second.pose, self.frames[1]) if self.second else self.frames[1]
        return compose(self.first.pose, self.frames[0]), other

    def position_error(self) -> Array:
        """Returns the vector to the first anchor from the nearest place that the joint allows."""
        own, other = self.world_frames()
        span = own[:3] - other[:3]
        if self.type is JointType.SPRING:
            return np.zeros(3)
        if self.type is JointType.ROPE:
            return rotations.normalized(span) * max(float(np.linalg.norm(span)) - self.length, 0)
        if self.type is JointType.PRISMATIC:
            axis = rotations.rotate(other[3:], self.axis)
            return span - axis * (span @ axis)
        return span


def read_joints(level: Level, bodies: dict[str, LevelBody], axes: Axes) -> list[LevelJoint]:
    """Returns the joints that hold something. It moves loose bodies onto their anchors, as Diorama does."""
    nodes = {node["path"]: node for node in level["nodes"]}
    joints = []
    for path, node in nodes.items():
        if "joint" not in node or node["isTemplate"]:
            continue
        data = node["joint"]
        ends = [(nodes[data["body"]], data["anchor"]), (nodes[data["target"]], data["targetAnchor"])]
        axis = axes.vectors(data.get("axis", (0, 0, 1)))
        if ends[0][0]["body"]["kind"] != "dynamic":
            ends, axis = ends[::-1], -axis
        (own, anchor), (other, other_anchor) = ends
        first, second = bodies.get(own["path"]), bodies.get(other["path"])
        is_other_missing = not second and (other["isTemplate"] or other["body"]["kind"] == "dynamic")
        if not first or not first.is_dynamic or is_other_missing:
            continue
        other_pose = axes.pose(other["body"])
        rest = rotations.multiply(rotations.inverse(other_pose[3:]), first.pose[3:])
        frame = pose_at(axes.vectors(other_anchor), IDENTITY if data["type"] == JointType.REVOLUTE else rest)
        frames = (pose_at(axes.vectors(anchor)), frame if second else compose(other_pose, frame))
        joints.append(LevelJoint(path, data, first, second, frames, axis))
    _snap_to_anchors(joints)
    return joints


def _snap_to_anchors(joints: list[LevelJoint]) -> None:
    """The solver would otherwise fling a body to its anchor. A body that an earlier joint holds stays in place."""
    held: Counter[LevelBody | None] = Counter()
    for joint in joints:
        held.update((joint.first, joint.second))
        if held[joint.first] == 1:
            joint.first.pose[:3] -= joint.position_error()
        elif joint.second and joint.second.is_dynamic and held[joint.second] == 1:
            joint.second.pose[:3] += joint.position_error()
