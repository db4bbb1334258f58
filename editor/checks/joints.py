"""Checks for joints that will not start or run as they appear in the editor."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from editor.checks.rule import Rule
from editor.lengths import say_length
from editor.placement import point_in, poses_kept, put, tidy
from editor.values import write
from runtime.geometry import rotations
from runtime.nodes.bodies import Kind
from runtime.nodes.joints import Joint, JointType
from runtime.scene.addresses import MISSING

if TYPE_CHECKING:
    from editor.transaction import Transaction

_TOLERATED_METRES = 0.005
_TOLERATED_DEGREES = 1.0
_STRENGTH_TO_SPARE = 20  # with this margin, the body rises at 95% of the motor's speed


class AnchorsApart(Rule):
    code = "anchors-apart"
    subject = Joint
    fix_label = "Close the Gap"

    def warning(self, joint: Joint) -> str:
        gap = float(np.linalg.norm(joint.misfit)) if joint.bodies else 0
        if not joint.bodies or gap <= _TOLERATED_METRES * joint.bodies[0].metre:
            return ""
        size = say_length(gap, joint.tree.dimension, finer=True)
        what = f"The rope is {size} too short" if joint.is_tether else f"The anchors are {size} apart"
        return f"{what}, so the bodies will snap together when Play starts."

    def fix(self, transaction: Transaction, joint: Joint) -> None:
        assert joint.bodies
        if joint.is_tether:
            write(transaction, joint, ("props", "length"), MISSING)
        else:
            anchor = joint.world_anchors()[1] + joint.misfit
            write(transaction, joint, ("props", "targetAnchor"), point_in(joint.bodies[1], anchor))


class AxesDisagree(Rule):
    code = "axes-disagree"
    subject = Joint
    fix_label = "Turn the Mesh Instead"

    def can_fix(self, joint: Joint) -> bool:
        """Requires a collider that rotating leaves unchanged, and no other joint on the body."""
        if joint.bodies is None:
            return False
        body = joint.bodies[0]
        is_round = body.collider.get("shape") in ("auto", "sphere", "circle") and not any(body.collider["offset"])
        is_alone = not any(body in (it.bodies or ()) for it in joint.tree.of_type(Joint) if it is not joint)
        return is_round and is_alone and not any(child.key.inner for child in body.children)

    def fix(self, transaction: Transaction, joint: Joint) -> None:
        """Gives the body its target's rotation, so that both use the target's axis."""
        assert joint.bodies
        body, other = joint.bodies
        anchor = joint.world_anchors()[0]
        parent_rotation = joint.tree.poses.rigid[body.parent.slot, 3:] if body.parent else np.array(rotations.IDENTITY)
        basis = rotations.to_matrix(rotations.multiply(rotations.inverse(parent_rotation), other.rigid_pose[3:]))
        with poses_kept(transaction, body.children):
            put(transaction, body, "rotation", tidy(body.rotation_value(basis)))
        if any(joint.anchor):
            write(transaction, joint, ("props", "anchor"), point_in(body, anchor))


class OutsideLimits(Rule):
    code = "outside-limits"
    subject = Joint
    fix_label = "Widen the Limits"

    def warning(self, joint: Joint) -> str:
        if not joint.bodies or not joint.has_freedom or not joint.limits:
            return ""
        tolerance = _TOLERATED_DEGREES if joint.is_hinge else _TOLERATED_METRES * joint.bodies[0].metre
        if joint.limits[0] - tolerance <= joint.position <= joint.limits[1] + tolerance:
            return ""
        return f"It starts at {joint.position:.4g}, outside its limits, so it will jerk inside them when Play starts."

    def fix(self, transaction: Transaction, joint: Joint) -> None:
        widened = [min(*joint.limits, joint.position), max(*joint.limits, joint.position)]
        write(transaction, joint, ("props", "limits"), tidy(widened))


class WeakMotor(Rule):
    code = "weak-motor"
    subject = Joint
    fix_label = "Strengthen It"

    def warning(self, joint: Joint) -> str:
        needed = self._needed(joint)
        if not needed or joint.motor_strength > needed:
            return ""
        return f"The motor can't lift its own body. At this speed that takes a strength above {needed:.3g}."

    def fix(self, transaction: Transaction, joint: Joint) -> None:
        write(transaction, joint, ("props", "motorStrength"), round(_STRENGTH_TO_SPARE * self._needed(joint)))

    def _needed(self, joint: Joint) -> float:
        """Returns the strength needed to beat gravity on a prismatic joint with a non-dynamic target, or else 0."""
        if joint.type != JointType.PRISMATIC or not joint.motor_speed or not joint.bodies:
            return 0.0
        own, other = joint.bodies
        gravity_along_axis = float(self.physics.gravity @ joint.world_axes()[1]) * own.values.get("gravityScale", 1)
        if own.kind is Kind.DYNAMIC and other.kind is not Kind.DYNAMIC:
            return max(-gravity_along_axis / joint.motor_speed, 0.0)
        return 0.0
