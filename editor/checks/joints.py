"""Joints that won't start or run as they are drawn."""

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
_STRENGTH_TO_SPARE = 20  # it then rises at 95% of its speed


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
            place = joint.world_anchors()[1] + joint.misfit
            write(transaction, joint, ("props", "targetAnchor"), point_in(joint.bodies[1], place))


class AxesDisagree(Rule):
    code = "axes-disagree"
    subject = Joint
    fix_label = "Turn the Mesh Instead"

    def can_fix(self, joint: Joint) -> bool:
        """The collider must stay as it is when the body turns, and no other joint may hang on that."""
        if joint.bodies is None:
            return False
        body = joint.bodies[0]
        is_round = body.collider.get("shape") in ("auto", "sphere", "circle") and not any(body.collider["offset"])
        is_alone = not any(body in (it.bodies or ()) for it in joint.tree.of_type(Joint) if it is not joint)
        return is_round and is_alone and not any(child.key.inner for child in body.children)

    def fix(self, transaction: Transaction, joint: Joint) -> None:
        """The body takes its target's rotation, so the axis is the one that the target read."""
        assert joint.bodies
        (body, other), anchor = joint.bodies, joint.world_anchors()[0]
        parent = joint.tree.poses.rigid[body.parent.slot, 3:] if body.parent else np.array(rotations.IDENTITY)
        turn = rotations.to_matrix(rotations.multiply(rotations.inverse(parent), other.rigid_pose[3:]))
        with poses_kept(transaction, body.children):
            put(transaction, body, "rotation", tidy(body.rotation_value(turn)))
        if any(joint.anchor):
            write(transaction, joint, ("props", "anchor"), point_in(body, anchor))


class OutsideLimits(Rule):
    code = "outside-limits"
    subject = Joint
    fix_label = "Widen the Limits"

    def warning(self, joint: Joint) -> str:
        if not joint.bodies or not joint.has_freedom or not joint.limits:
            return ""
        tolerated = _TOLERATED_DEGREES if joint.is_hinge else _TOLERATED_METRES * joint.bodies[0].metre
        if joint.limits[0] - tolerated <= joint.position <= joint.limits[1] + tolerated:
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
        """For a slide on a body that stays put."""
        if joint.type != JointType.PRISMATIC or not joint.motor_speed or not joint.bodies:
            return 0.0
        own, other = joint.bodies
        pull = float(self.physics.gravity @ joint.world_axes()[1]) * own.values.get("gravityScale", 1)
        return (
            max(-pull / joint.motor_speed, 0.0) if own.kind is Kind.DYNAMIC and other.kind is not Kind.DYNAMIC else 0.0
        )
