"""Plays and cross-fades a model's animation clips."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path

import numpy as np

from diorama.runtime.assets.library import Asset
from diorama.runtime.assets.model import AssetContent, Model
from diorama.runtime.assets.skinning import RiggedModel
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.skeleton import AnimationClip, Skeleton, blend_poses
from diorama.runtime.nodes.core.asset_ref import asset_location
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.problems import did_you_mean, excerpt

_WAIST_BONE_NAMES = ("Spine", "Spine01", "Chest", "Torso", "UpperBody")


def _read_clip(content: AssetContent) -> AnimationClip:
    from diorama.runtime.assets.gltf.animation import read_clip  # only a scene with models pays for the import

    return read_clip(content)


class _AnimationLayer:
    """Plays one clip at a time, fading in from the pose in which the previous clip stopped."""

    def __init__(self) -> None:
        self.clip: AnimationClip | None = None
        self.seconds = 0.0
        self.fade_from: Array | None = None

    def pose(self, skeleton: Skeleton, fallback: Array, loops: bool, fade: float) -> Array:
        pose = self.clip.pose(skeleton, self.seconds, loops) if self.clip else fallback
        return (
            blend_poses(self.fade_from, pose, self.seconds / fade)
            if self.fade_from is not None and self.seconds < fade
            else pose
        )


class Animator:
    """Animates the model of a node that has the props `animation`, `animationUpper`, `loop` and `fadeSeconds`."""

    def __init__(self, node: Node, model: RiggedModel) -> None:
        self.model = model
        self.bone_rotations: dict[Node, tuple[int, Array]] = {}  # a bone, and a 3×3 rotation about it in model space
        self._node = node
        self._layers = {"animation": _AnimationLayer(), "animationUpper": _AnimationLayer()}
        self._files: dict[tuple[str, Path], Asset[AnimationClip]] = {}  # cached, so that switching clips reads no file
        self._loops = bool(node.get("loop"))
        for prop, layer in self._layers.items():
            layer.clip = self.clip_named(node.get(prop), prop)

    @property
    def is_at_rest(self) -> bool:
        return not self.bone_rotations and all(it.clip is None and it.fade_from is None for it in self._layers.values())

    @property
    def bone_matrices(self) -> Array:
        """The bones' matrices, in model space."""
        return self._matrices_of(self._poses()["animationUpper"])

    def posed_model(self) -> Model:
        pose = self._poses()["animationUpper"]
        return self.model.posed(pose, self._matrices_of(pose))

    def clip_named(self, name: str, prop: str = "animation") -> AnimationClip | None:
        if not name.startswith("$"):
            clips = self.model.clips
            return clips.get(name) or next((clip for own, clip in clips.items() if own.lower() == name.lower()), None)
        clip = file.value if (file := self._clip_asset(name, prop)) else None
        return clip if clip and clip.is_compatible(self.model.skeleton) else None

    def clip_warning(self, prop: str) -> str:
        if not (name := self._node.get(prop)) or self._layers[prop].clip:
            return ""
        if not name.startswith("$"):
            return f"The model has no clip {excerpt(name)}.{did_you_mean(name, self.model.clips)}"
        file = self._clip_asset(name, prop)
        if not file:
            return ""
        return f"{excerpt(name)} is not played. {file.error or 'No bone of it is named as in the model.'}"

    def switch_clip(self, prop: str, fades: bool) -> None:
        """Switches a layer to the clip that its prop now names."""
        layer = self._layers[prop]
        clip = self.clip_named(self._node.get(prop), prop)
        layer.fade_from = self._poses()[prop] if fades else None
        layer.clip = clip
        layer.seconds = 0.0

    def advance(self, seconds: float) -> bool:
        """Advances the clips, and returns whether a non-looping clip has just ended."""
        main = self._layers["animation"]
        self._loops = self._node.get("loop")
        ends = main.clip is not None and not self._loops and main.seconds <= main.clip.seconds < main.seconds + seconds
        for layer in self._layers.values():
            layer.seconds += seconds
            if layer.seconds >= self._node.get("fadeSeconds"):
                layer.fade_from = None
        return ends

    @cached_property
    def _upper_body_mask(self) -> Array:
        """A mask of the bones from the waist up. If no bone has a waist's name, it includes every bone."""
        skeleton = self.model.skeleton
        waist = next((bone for name in _WAIST_BONE_NAMES if (bone := skeleton.find(name)) is not None), None)
        return np.ones(len(skeleton.names), bool) if waist is None else skeleton.subtree_mask(waist)

    def _matrices_of(self, pose: Array) -> Array:
        skeleton = self.model.skeleton
        matrices = skeleton.matrices(pose)
        for bone, rotation in self.bone_rotations.values():
            about_bone = np.eye(4)
            about_bone[:3, :3] = rotation
            about_bone[:3, 3] = matrices[bone, :3, 3] - rotation @ matrices[bone, :3, 3]
            branch = skeleton.subtree_mask(bone)
            matrices[branch] = about_bone @ matrices[branch]
        return matrices

    def _poses(self) -> dict[str, Array]:
        skeleton = self.model.skeleton
        fade = self._node.get("fadeSeconds")
        whole = self._layers["animation"].pose(skeleton, skeleton.rest, self._loops, fade)
        upper = self._layers["animationUpper"].pose(skeleton, whole, True, fade)
        return {"animation": whole, "animationUpper": np.where(self._upper_body_mask[:, None], upper, whole)}

    def _clip_asset(self, name: str, prop: str) -> Asset[AnimationClip] | None:
        if not (location := asset_location(self._node, prop, name)):
            return None
        if location not in self._files:
            assets = self._node.tree.assets
            self._files[location] = assets.get(_read_clip, *location)
            assets.load_now(self._files[location])  # otherwise a run would depend on loading time
        return self._files[location]
