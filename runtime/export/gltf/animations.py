"""Writes the clips of AnimationPlayer nodes as glTF animations, which move, turn and scale nodes."""

from collections.abc import Mapping

import numpy as np

from diorama.runtime.export.gltf.approximations import Approximations
from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.models.clips import animation_of
from diorama.runtime.export.gltf.transforms import in_metres
from diorama.runtime.export.keyframes import POSE_PROPERTIES, PoseTracks, baked, quaternions_of, track_of
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.level.data import LevelNode
from diorama.runtime.nodes.keyframes.clips import Track
from diorama.runtime.scene.json_text import Json

_PATHS = {"position": "translation", "rotation": "rotation", "scale": "scale"}


class AnimationWriter:
    def __init__(
        self, document: GltfDocument, poses: PoseTracks, indices: Mapping[str, int], approximations: Approximations
    ) -> None:
        """`indices` has the glTF node for each path whose transform a channel can replace."""
        self._document = document
        self._poses = poses
        self._indices = indices
        self._note = approximations.note

    def write(self, players: list[LevelNode]) -> None:
        for player in players:
            prefix = player["path"].removeprefix("/root/").replace("/", "_") + "_" if len(players) > 1 else ""
            for name, clip in player["clips"].items():
                self._write_clip(player, prefix + name, clip)

    def _write_clip(self, player: LevelNode, name: str, clip: Json) -> None:
        samplers = {}
        for track in clip["tracks"]:
            if cause := self._why_left_out(track):
                self._note(player, f"In AnimationPlayer's 'clips', {cause}.")
            else:
                index = self._indices[track["target"]]
                samplers[index, _PATHS[track["property"]]] = self._sampler(track, clip["length"])
        if clip["calls"]:
            self._note(player, "In AnimationPlayer's 'clips', call tracks are left out.")
        if not samplers:
            self._note(player, "In AnimationPlayer's 'clips', a clip that moves no node is left out.")
            return
        if clip["loop"] != "none":
            self._note(player, "glTF does not say that a clip loops, so 'loop' is kept in the animation's extras.")
        extras = {"player": player["path"], "loop": clip["loop"]}
        self._document.add("animations", animation_of(name, samplers) | {"extras": extras})

    def _why_left_out(self, track: Json) -> str:
        if (name := track["property"]) not in POSE_PROPERTIES:
            return f"tracks of '{name}' are left out, since glTF animates only position, rotation and scale"
        if track["target"] not in self._indices:
            return "the motion of a node that is on a bone, or is sheared, is left out"
        return self._poses.why_left_out(track["target"], name)

    def _sampler(self, resolved: Json, length: float) -> Json:
        track = baked(self._poses.placed(track_of(resolved, length)))
        times = np.array([[key.time] for key in track.keys])
        return {
            "input": self._document.add_floats(times, has_bounds=True),
            "output": self._document.add_floats(_values(track, resolved)),
        }


def _values(track: Track, resolved: Json) -> Array:
    values = [key.value for key in track.keys]
    if track.property == "position":
        return np.array([in_metres(it) for it in values])
    if track.property == "scale":
        return np.array([rotations.in_3d(it, 1.0) for it in values])
    if isinstance(values[0], tuple):
        return quaternions_of(track, resolved)
    return np.array([rotations.from_euler((0.0, 0.0, -it)) for it in values])
