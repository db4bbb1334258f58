"""Reads the skeleton, skins and animation clips of a glTF file."""

import numpy as np

from diorama.runtime.assets.gltf.file import GltfFile
from diorama.runtime.assets.gltf.header import damaged
from diorama.runtime.assets.gltf.limits import Limit
from diorama.runtime.assets.model import AssetContent, AssetError, unique_names
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.skeleton import (
    MORPH_WEIGHTS,
    POSITION,
    ROTATION,
    SCALE,
    AnimationClip,
    AnimationTrack,
    Skeleton,
)
from diorama.runtime.scene.json_text import Json

CHANNEL_PATHS = {"translation": POSITION, "rotation": ROTATION, "scale": SCALE}


def read_clip(content: AssetContent) -> AnimationClip:
    """Returns the longest animation clip of a file, which need not have a mesh."""
    file = GltfFile(content)
    if not (clips := read_clips(file, read_skeleton(file))):
        raise AssetError("It has no animation.")
    return max(clips.values(), key=lambda clip: clip.seconds)


def read_skeleton(file: GltfFile) -> Skeleton:
    """Returns the skeleton in which every node is a bone."""
    counts = [file.morph_target_count(node) for node in range(len(file.nodes))]
    file.budget.spend(Limit.NUMBERS, 16 * len(counts) * max(counts, default=0))  # playing makes several such poses
    weights = np.zeros((len(counts), max(counts, default=0)))
    for node in np.flatnonzero(counts).tolist():
        weights[node, : counts[node]] = default_weights(file, node)
    return Skeleton(tuple(it.get("name", "") for it in file.nodes), file.parents, np.hstack([file.rest_poses, weights]))


def default_weights(file: GltfFile, node: int) -> Array:
    """Returns the weight of each morph target of a node's mesh, when no clip is playing."""
    weights, entry = np.zeros(file.morph_target_count(node)), file.nodes[node]
    given = (entry.get("weights") or file.header["meshes"][entry["mesh"]].get("weights", []))[: len(weights)]
    weights[: len(given)] = given
    return weights


def read_skin(file: GltfFile, index: int) -> tuple[Array, Array]:
    """Returns a skin's bones, and their inverse bind matrices."""
    skin = file.header["skins"][index]
    bones = np.array(skin["joints"], int)
    file.budget.spend(Limit.NUMBERS, 100 * len(bones))
    if "inverseBindMatrices" not in skin:
        return bones, np.tile(np.eye(4), (len(bones), 1, 1))
    matrices = file.accessor(skin["inverseBindMatrices"], [16])
    if len(matrices) < len(bones):
        raise damaged(f"skins[{index}] has fewer inverse bind matrices than joints")
    return bones, matrices[: len(bones)].astype(float).reshape(-1, 4, 4).transpose(0, 2, 1)


def clip_names(file: GltfFile) -> list[str]:
    """Returns a unique name for each animation. Of those that share a name, the last keeps it."""
    names = [it.get("name") or f"clip{index}" for index, it in enumerate(file.header.get("animations", ()))]
    return unique_names(names[::-1])[::-1]


def read_clips(file: GltfFile, skeleton: Skeleton) -> dict[str, AnimationClip]:
    return {name: AnimationClip(skeleton, read_tracks(file, index)) for index, name in enumerate(clip_names(file))}


def read_tracks(file: GltfFile, index: int) -> tuple[AnimationTrack, ...]:
    """Returns the tracks of an animation. A channel that moves no node, or no morph target, is skipped."""
    animation, tracks = file.header["animations"][index], []
    for number, channel in enumerate(animation["channels"]):
        node, path = channel["target"].get("node"), channel["target"]["path"]
        if node is None or node >= len(file.nodes):
            continue
        columns = CHANNEL_PATHS.get(path)
        if path == "weights" and (count := file.morph_target_count(node)):
            columns = slice(MORPH_WEIGHTS.start, MORPH_WEIGHTS.start + count)
        if columns:
            label = f"animations[{index}].channels[{number}]"
            if channel["sampler"] >= len(animation["samplers"]):
                raise damaged(f"{label} names a sampler that the animation does not have")
            tracks.append(_read_track(file, node, columns, animation["samplers"][channel["sampler"]], label))
    return tuple(tracks)


def _read_track(file: GltfFile, node: int, columns: slice, sampler: Json, label: str) -> AnimationTrack:
    times, output = file.accessor(sampler["input"], [1])[:, 0], file.accessor(sampler["output"])
    interpolation, width = sampler.get("interpolation"), columns.stop - columns.start
    is_cubic = interpolation == "CUBICSPLINE"
    file.budget.spend(Limit.NUMBERS, 2 * (len(times) + output.size))  # each track has its own copy, in doubles
    if not len(times) or times.min() < 0:
        raise damaged(f"{label} has no keys, or has one before time 0")
    if output.size != len(times) * width * (3 if is_cubic else 1):
        raise damaged(f"the times and values of {label} do not match")
    keys = output.astype(float).reshape(len(times), -1, width)
    if is_cubic:  # each value lies between its two tangents
        return AnimationTrack(node, columns, times.astype(float), keys[:, 1], False, keys[:, ::2])
    return AnimationTrack(node, columns, times.astype(float), keys[:, 0], interpolation == "STEP")
