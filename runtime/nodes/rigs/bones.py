"""Nodes that follow a model's bone, or rotate one."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from runtime.geometry import rotations
from runtime.geometry.rotations import normalized, transform_points
from runtime.nodes.models import ModelInstance3D
from runtime.nodes.node import Node
from runtime.nodes.rigs.animator import Animator
from runtime.nodes.spatial import Node3D
from runtime.scene.fields import Field, Number, Text, offering
from runtime.scene.links import Link
from runtime.scene.notes import Fault, Refers
from runtime.scene.problems import did_you_mean, excerpt

if TYPE_CHECKING:
    from runtime.game import Game


_TURN_RATE = 8.0


class _OnBone(Node3D):
    category = "Animation"

    target = Link(Refers.NODE, "..", "The model.")
    bone = Text("", "The bone's name. Case, punctuation and a prefix such as mixamorig: do not matter.")

    @property
    def model(self) -> ModelInstance3D | None:
        found = self.tree.find(self.target, self)
        return found if isinstance(found, ModelInstance3D) and self not in found.lineage() else None

    def field_as_shown(self, field: Field[Any]) -> Field[Any]:
        names = self._bone_names() if field.name == "bone" else ()
        return offering(field, self.bone, names) if names else field

    def check(self) -> Iterator[Fault]:
        if not (model := self.model):
            yield Fault("warning", "no-model", "Its target must be a ModelInstance3D.", ("props", "target"))
        elif model.loaded and not self._found():
            message = f"The model has no bone {excerpt(self.bone)}.{did_you_mean(self.bone, self._bone_names())}"
            yield Fault("warning", "unknown-bone", message, ("props", "bone"))

    def _bone_names(self) -> Sequence[str]:
        return model.animator.model.skeleton.names if (model := self.model) and model.animator else ()

    def _found(self) -> tuple[ModelInstance3D, Animator, int] | None:
        if not (model := self.model) or not (animator := model.animator):
            return None
        bone = animator.model.skeleton.find(self.bone)
        return None if bone is None else (model, animator, bone)


class BoneAttachment3D(_OnBone):
    """Carries its children on a bone, as a hand holds a sword. Its own pose is used only if the bone is missing."""

    icon = "mdi6.bone"
    marked = True

    @property
    def is_anchored(self) -> bool:
        return True

    def anchors(self) -> Sequence[Node]:
        return [model] if (model := self.model) else ()

    def settle(self) -> None:
        self.apply("position")
        self.apply("rotation")
        self._follow()

    def update(self, game: Game) -> None:
        self._follow()

    def _follow(self) -> None:
        if self.parent and (found := self._found()):
            model, animator, bone = found
            local = np.linalg.pinv(self.parent.world_matrix) @ model.model_to_world @ animator.matrices[bone]
            self.tree.poses.set_position(self.slot, local[:3, 3].tolist())
            self.tree.poses.set_rotation(
                self.slot, rotations.from_matrix(rotations.nearest_rotation(local[:3, :3])).tolist()
            )


class BoneLookAt3D(_OnBone):
    """Turns a bone, such as the head, toward a node, on top of the clip. The model is taken to face +z."""

    icon = "mdi6.eye-arrow-right"

    look_at = Link(Refers.NODE, "", "The node to look at.")
    max_angle_deg = Number(60.0, "How far it turns from straight ahead.", unit="°", minimum=0, maximum=180, step=0.5)

    _turn = np.array(rotations.IDENTITY)

    def fixed_update(self, game: Game) -> None:
        if not (found := self._found()):
            return
        model, animator, bone = found
        wanted = np.array(rotations.IDENTITY)
        if isinstance(target_node := self.tree.find(self.look_at, self), Node3D):
            point = transform_points(np.linalg.pinv(model.model_to_world), target_node.world_matrix[:3, 3])
            x, y, z = (point - animator.matrices[bone, :3, 3]).tolist()
            angle = min(math.atan2(math.hypot(x, y), z), math.radians(self.max_angle_deg))
            wanted = rotations.about_axis(normalized(np.array([-y, x + 1e-9, 0])), angle)
        self._turn = rotations.slerp(self._turn, wanted, 1 - math.exp(-_TURN_RATE * game.dt))
        animator.turns = {node: override for node, override in animator.turns.items() if node in self.tree}
        animator.turns[self] = (bone, rotations.to_matrix(self._turn))
