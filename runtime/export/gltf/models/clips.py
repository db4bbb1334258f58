"""Makes the animations of a stored model: from its own file, and from separate files of clips."""

import numpy as np

from diorama.runtime.assets.gltf.animation import CHANNEL_PATHS, clip_names, read_tracks
from diorama.runtime.assets.gltf.file import GltfFile
from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.models.stored_model import StoredModel
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.geometry.skeleton import ROTATION, AnimationClip, AnimationTrack
from diorama.runtime.scene.json_text import Json

_KEYS_PER_SECOND = 30
_MAX_KEYS = 3600


def copy_clips(document: GltfDocument, source: GltfFile, nodes: dict[int, Json]) -> list[Json]:
    animations = []
    for index, name in enumerate(clip_names(source)):
        samplers: dict[tuple[int, str], Json] = {}
        for track in read_tracks(source, index):
            if track.bone not in nodes:
                continue
            path, node = _path_of(track), nodes[track.bone]
            targets = [track.bone]
            if path == "weights" and "mesh" not in node:  # its mesh has moved to a child for each instance
                targets = [child for child in node.get("children", ()) if child >= len(source.nodes)]
            samplers |= dict.fromkeys(((it, path) for it in targets), _copy_sampler(document, track))
        if samplers:
            animations.append(animation_of(name, samplers))
    return animations


def retarget_clip(document: GltfDocument, model: StoredModel, name: str, clip: AnimationClip) -> Json:
    """Returns another file's clip as Diorama plays it on a model, or None if they have no bone in common."""
    if not (skeleton := model.skeleton):
        return None
    times = np.linspace(0, clip.seconds, min(round(clip.seconds * _KEYS_PER_SECOND), _MAX_KEYS) + 1)
    poses = np.array([clip.pose(skeleton, seconds, loops=False) for seconds in times])
    samplers = {}
    for track in clip.tracks:
        bone = skeleton.find(clip.skeleton.names[track.bone])
        if bone is None or bone not in model.nodes:
            continue
        path = _path_of(track)
        if path != "weights" or _morph_target_count(model, bone) == track.values.shape[1]:
            samplers[bone, path] = {
                "input": document.add_floats(times[:, None], has_bounds=True),
                "output": _add_output(document, track, poses[:, bone, track.channel]),
                **({"interpolation": "STEP"} if track.is_stepped else {}),
            }
    return animation_of(name, samplers) if samplers else None


def _path_of(track: AnimationTrack) -> str:
    return next((path for path, columns in CHANNEL_PATHS.items() if columns == track.channel), "weights")


def _morph_target_count(model: StoredModel, node: int) -> int:
    mesh = model.nodes[node].get("mesh")
    return 0 if mesh is None else len(model.meshes[mesh]["primitives"][0].get("targets", ()))


def _copy_sampler(document: GltfDocument, track: AnimationTrack) -> Json:
    keys = normalized(track.values) if track.channel == ROTATION else track.values
    sampler: Json = {"interpolation": "STEP"} if track.is_stepped else {}
    if track.tangents is not None:
        keys = np.stack([track.tangents[:, 0], keys, track.tangents[:, 1]], axis=1)
        sampler["interpolation"] = "CUBICSPLINE"
    times = document.add_floats(track.times[:, None], has_bounds=True)
    return {"input": times, "output": _add_output(document, track, keys)} | sampler


def _add_output(document: GltfDocument, track: AnimationTrack, keys: Array) -> int:
    return document.add_floats(keys.reshape(-1, 1 if _path_of(track) == "weights" else keys.shape[-1]))


def animation_of(name: str, samplers: dict[tuple[int, str], Json]) -> Json:
    channels = [{"sampler": index, "target": {"node": it[0], "path": it[1]}} for index, it in enumerate(samplers)]
    return {"name": name, "channels": channels, "samplers": list(samplers.values())}
