"""Nodes that follow a model's bone, or rotate one."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import normalized, transform_points
from diorama.runtime.nodes.animation.animator import Animator
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Node3D
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.nodes.visual.models import ModelInstance3D
from diorama.runtime.scene.diagnostics import Diagnostic, ReferenceKind
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.references import ReferenceField
from diorama.runtime.scene.fields.text import Text, as_choice
from diorama.runtime.scene.problems import did_you_mean, excerpt

_TURN_RATE = 8.0


class _BoneNode(Node3D):
    category = "Animation"

    target = ReferenceField(ReferenceKind.NODE, "..", "The model.")
    bone = Text("", "The bone's name. Case, punctuation and a prefix such as mixamorig: do not matter.")

    @property
    def model(self) -> ModelInstance3D | None:
        found = self.tree.find(self.target, self)
        return found if isinstance(found, ModelInstance3D) and self not in found.self_and_ancestors() else None

    def inspector_field_for(self, field: Field[Any]) -> Field[Any]:
        names = self._bone_names() if field.name == "bone" else ()
        return as_choice(field, self.bone, names) if names else field

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if not (model := self.model):
            yield Diagnostic("warning", "no-model", "Its target must be a ModelInstance3D.", ("props", "target"))
        elif model.loaded and not self._find_bone():
            message = f"The model has no bone {excerpt(self.bone)}.{did_you_mean(self.bone, self._bone_names())}"
            yield Diagnostic("warning", "unknown-bone", message, ("props", "bone"))

    def _bone_names(self) -> Sequence[str]:
        return model.animator.model.skeleton.names if (model := self.model) and model.animator else ()

    def _find_bone(self) -> tuple[ModelInstance3D, Animator, int] | None:
        if not (model := self.model) or not (animator := model.animator):
            return None
        bone = animator.model.skeleton.find(self.bone)
        return None if bone is None else (model, animator, bone)


class BoneAttachment3D(_BoneNode):
    """Carries its children on a bone, as a hand holds a sword. Its own pose is used only if the bone is missing."""

    icon = "mdi6.bone"
    shows_viewport_icon = True

    @property
    def is_anchored(self) -> bool:
        return True

    def anchor_dependencies(self) -> Sequence[Node]:
        return [model] if (model := self.model) else ()

    def update_anchor(self) -> None:
        self.sync_prop("position")
        self.sync_prop("rotation")
        self._follow_bone()

    def update(self, game: GameContext) -> None:
        self._follow_bone()

    def _follow_bone(self) -> None:
        if self.parent and (found := self._find_bone()):
            model, animator, bone = found
            local = np.linalg.pinv(self.parent.world_matrix) @ model.model_to_world @ animator.bone_matrices[bone]
            self.tree.poses.set_position(self.pose_slot, local[:3, 3].tolist())
            self.tree.poses.set_rotation(
                self.pose_slot, rotations.from_matrix(rotations.nearest_rotation(local[:3, :3])).tolist()
            )


class BoneLookAt3D(_BoneNode):
    """Turns a bone, such as the head, toward a node, on top of the clip. The model is taken to face +z."""

    icon = "mdi6.eye-arrow-right"

    look_at = ReferenceField(ReferenceKind.NODE, "", "The node to look at.")
    max_angle_deg = Number(60.0, "How far it turns from straight ahead.", unit="°", minimum=0, maximum=180, step=0.5)

    _bone_rotation = np.array(rotations.IDENTITY)

    def fixed_update(self, game: GameContext) -> None:
        if not (found := self._find_bone()):
            return
        model, animator, bone = found
        wanted = np.array(rotations.IDENTITY)
        if isinstance(target_node := self.tree.find(self.look_at, self), Node3D):
            point = transform_points(np.linalg.pinv(model.model_to_world), target_node.world_matrix[:3, 3])
            x, y, z = (point - animator.bone_matrices[bone, :3, 3]).tolist()
            angle = min(math.atan2(math.hypot(x, y), z), math.radians(self.max_angle_deg))
            wanted = rotations.about_axis(normalized(np.array([-y, x + 1e-9, 0])), angle)
        self._bone_rotation = rotations.slerp(self._bone_rotation, wanted, 1 - math.exp(-_TURN_RATE * game.dt))
        animator.bone_rotations = {
            node: override for node, override in animator.bone_rotations.items() if node in self.tree
        }
        animator.bone_rotations[self] = (bone, rotations.to_matrix(self._bone_rotation))
