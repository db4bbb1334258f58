"""Joints whose two ends disagree."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from editor.checks.rule import Rule
from editor.placement import first_spatials, keep_world_pose, point_in, put, tidy
from editor.values import write
from runtime.geometry import rotations
from runtime.nodes.joints import Joint
from runtime.scene.addresses import MISSING

if TYPE_CHECKING:
    from editor.transaction import Transaction

_TOLERATED_METRES = 0.005


class AnchorsApart(Rule):
    code = "anchors-apart"
    subject = Joint
    fix_label = "Close the Gap"

    def warning(self, joint: Joint) -> str:
        gap = float(np.linalg.norm(joint.misfit)) if joint.bodies else 0
        if not joint.bodies or gap <= _TOLERATED_METRES * joint.bodies[0].metre:
            return ""
        size = f"{gap:.3f} m" if joint.dimension == 3 else f"{gap:.1f} px"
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
        below = {it: it.world_matrix for child in body.children for it in first_spatials(child)}
        parent = joint.tree.poses.rigid[body.parent.slot, 3:] if body.parent else np.array(rotations.IDENTITY)
        turn = rotations.to_matrix(rotations.multiply(rotations.inverse(parent), other.rigid_pose[3:]))
        put(transaction, body, "rotation", tidy(body.rotation_value(turn)))
        for child, matrix in below.items():
            keep_world_pose(transaction, child, matrix)
        if any(joint.anchor):
            write(transaction, joint, ("props", "anchor"), point_in(body, anchor))
