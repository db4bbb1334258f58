"""Makes the animations of a stored model: from its own file, and from separate files of clips."""

import numpy as np

from diorama.runtime.export.gltf.document import GltfDocument
from diorama.runtime.export.gltf.models.source_file import SourceFile
from diorama.runtime.export.gltf.models.stored_model import StoredModel
from diorama.runtime.geometry.rotations import normalized
from diorama.runtime.geometry.skeleton import POSITION, ROTATION, SCALE, AnimationClip
from diorama.runtime.scene.json_text import Json

_PATHS = {"translation": POSITION, "rotation": ROTATION, "scale": SCALE}
_KEYS_PER_SECOND = 30
_MAX_KEYS = 3600


def copy_clips(document: GltfDocument, source: SourceFile, nodes: dict[int, Json]) -> list[Json]:
    animations = []
    for index, animation in enumerate(source.header.get("animations", ())):
        samplers = {}
        for channel in animation["channels"]:
            node, path = channel["target"].get("node"), channel["target"]["path"]
            if node in nodes and (path in _PATHS or (path == "weights" and "mesh" in nodes[node])):
                samplers[node, path] = _copy_sampler(document, source, animation["samplers"][channel["sampler"]], path)
        if samplers:
            animations.append(_animation(str(animation.get("name") or f"clip{index}"), samplers))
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
        if bone is not None and bone in model.nodes:
            path = next(path for path, columns in _PATHS.items() if columns == track.channel)
            samplers[bone, path] = {
                "input": document.add_floats(times[:, None], has_bounds=True),
                "output": document.add_floats(poses[:, bone, track.channel]),
                **({"interpolation": "STEP"} if track.is_stepped else {}),
            }
    return _animation(name, samplers) if samplers else None


def _copy_sampler(document: GltfDocument, source: SourceFile, sampler: Json, path: str) -> Json:
    values, interpolation = source.accessor(sampler["output"]), sampler.get("interpolation", "LINEAR")
    if path == "rotation" and interpolation != "CUBICSPLINE":  # a spline's tangents have any length
        values = normalized(values.astype(float))
    return {
        "input": document.add_floats(source.accessor(sampler["input"]), has_bounds=True),
        "output": document.add_floats(values),
        **({} if interpolation == "LINEAR" else {"interpolation": interpolation}),
    }


def _animation(name: str, samplers: dict[tuple[int, str], Json]) -> Json:
    channels = [{"sampler": index, "target": {"node": it[0], "path": it[1]}} for index, it in enumerate(samplers)]
    return {"name": name, "channels": channels, "samplers": list(samplers.values())}
