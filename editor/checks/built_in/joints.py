"""Checks for joints that will not start or run as they appear in the editor."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from diorama.editor.checks.check import Check
from diorama.editor.document.property_layers import write_prop_or_default, write_value
from diorama.editor.inspector.units import format_length
from diorama.editor.transform.world_pose import keep_world_poses, round_for_file, set_transform_prop, to_rigid_local
from diorama.runtime.geometry import rotations
from diorama.runtime.nodes.physics.bodies import Body, BodyKind
from diorama.runtime.nodes.physics.joints import Joint, JointType
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.json_address import MISSING

if TYPE_CHECKING:
    from diorama.editor.document.transaction import Transaction

_TOLERANCE_METRES = 0.005
_TOLERANCE_DEGREES = 1.0
_STRENGTH_MARGIN = 20  # with this margin, the body rises at 95% of the motor's speed


def joints_on(body: Body) -> list[Joint]:
    """Returns the joints that hold a body. Resolving a path is slow, so it skips those that end in another name."""
    endings = (body.name, ".", "/", "/root")
    candidates = (it for it in body.tree.of_type(Joint) if it.parent is body or it.target.endswith(endings))
    return [joint for joint in candidates if body in (joint.bodies or ())]


class AnchorsApart(Check):
    id = "anchors-apart"
    node_type = Joint
    is_local = True
    order = 100
    fix_label = "Close the Gap"

    def warning(self, joint: Joint, physics: PhysicsWorld) -> str:
        gap = float(np.linalg.norm(joint.position_error)) if joint.bodies else 0
        if not joint.bodies or gap <= _TOLERANCE_METRES * joint.bodies[0].scene_units_per_metre:
            return ""
        size = format_length(gap, joint.tree.dimension, finer=True)
        what = f"The rope is {size} too short" if joint.is_distance_joint else f"The anchors are {size} apart"
        return f"{what}, so the bodies will snap together when Play starts."

    def fix(self, transaction: Transaction, joint: Joint, physics: PhysicsWorld) -> None:
        assert joint.bodies
        if joint.is_distance_joint:
            write_prop_or_default(transaction, joint, "length", MISSING)
        else:
            anchor = joint.world_anchors()[1] + joint.position_error
            write_value(transaction, joint, ("props", "targetAnchor"), to_rigid_local(joint.bodies[1], anchor))


class AxesDisagree(Check):
    id = "axes-disagree"
    node_type = Joint
    is_local = True
    order = 110
    fix_label = "Turn the Mesh Instead"

    def can_fix(self, joint: Joint) -> bool:
        """Requires a collider that rotating leaves unchanged, and no other joint on the body."""
        if joint.bodies is None:
            return False
        body = joint.bodies[0]
        is_round = body.collider.get("shape") in ("auto", "sphere", "circle") and not any(body.collider["offset"])
        is_alone = all(it is joint for it in joints_on(body))
        return is_round and is_alone and not any(child.key.inner for child in body.children)

    def fix(self, transaction: Transaction, joint: Joint, physics: PhysicsWorld) -> None:
        """Gives the body its target's rotation, so that both use the target's axis."""
        assert joint.bodies
        body, other = joint.bodies
        anchor = joint.world_anchors()[0]
        parent_rotation = (
            joint.tree.poses.rigid[body.parent.pose_slot, 3:] if body.parent else np.array(rotations.IDENTITY)
        )
        basis = rotations.to_matrix(rotations.multiply(rotations.inverse(parent_rotation), other.rigid_pose[3:]))
        with keep_world_poses(transaction, body.children):
            set_transform_prop(transaction, body, "rotation", round_for_file(body.rotation_prop_from_matrix(basis)))
        if any(joint.anchor):
            write_value(transaction, joint, ("props", "anchor"), to_rigid_local(body, anchor))


class OutsideLimits(Check):
    id = "outside-limits"
    node_type = Joint
    is_local = True
    order = 120
    fix_label = "Widen the Limits"

    def warning(self, joint: Joint, physics: PhysicsWorld) -> str:
        if not joint.bodies or not joint.has_free_axis or not joint.limits:
            return ""
        tolerance = _TOLERANCE_DEGREES if joint.is_hinge else _TOLERANCE_METRES * joint.bodies[0].scene_units_per_metre
        if joint.limits[0] - tolerance <= joint.position <= joint.limits[1] + tolerance:
            return ""
        return f"It starts at {joint.position:.4g}, outside its limits, so it will jerk inside them when Play starts."

    def fix(self, transaction: Transaction, joint: Joint, physics: PhysicsWorld) -> None:
        widened = [min(*joint.limits, joint.position), max(*joint.limits, joint.position)]
        write_value(transaction, joint, ("props", "limits"), round_for_file(widened))


class WeakMotor(Check):
    id = "weak-motor"
    node_type = Joint
    is_local = True
    order = 130
    fix_label = "Strengthen the Motor"

    def warning(self, joint: Joint, physics: PhysicsWorld) -> str:
        needed = self._required_strength(joint, physics)
        if not needed or joint.motor_strength > needed:
            return ""
        return f"The motor can't lift its own body. At this speed that takes a strength above {needed:.3g}."

    def fix(self, transaction: Transaction, joint: Joint, physics: PhysicsWorld) -> None:
        write_value(
            transaction,
            joint,
            ("props", "motorStrength"),
            round(_STRENGTH_MARGIN * self._required_strength(joint, physics)),
        )

    def _required_strength(self, joint: Joint, physics: PhysicsWorld) -> float:
        """Returns the strength needed to beat gravity on a prismatic joint with a non-dynamic target, or else 0."""
        if joint.type != JointType.PRISMATIC or not joint.motor_speed or not joint.bodies:
            return 0.0
        own, other = joint.bodies
        gravity_along_axis = float(physics.gravity @ joint.world_axes()[1]) * own.values.get("gravityScale", 1)
        if own.kind is BodyKind.DYNAMIC and other.kind is not BodyKind.DYNAMIC:
            return max(-gravity_along_axis / joint.motor_speed, 0.0)
        return 0.0
