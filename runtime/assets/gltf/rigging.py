"""Binds the vertices of an animated glTF model to its bones and morph targets."""

from itertools import count, takewhile

import numpy as np

from diorama.runtime.assets.gltf.animation import read_skin
from diorama.runtime.assets.gltf.file import GltfFile
from diorama.runtime.assets.gltf.header import damaged
from diorama.runtime.assets.gltf.limits import Limit
from diorama.runtime.assets.gltf.surfaces import Surface
from diorama.runtime.assets.skinning import MorphTargets, SkinBinding
from diorama.runtime.geometry.rotations import Array


def joint_sets(file: GltfFile, surface: Surface) -> list[int]:
    """Returns the numbers of a surface's sets of four joints. One that has none moves with its node."""
    attributes = surface.primitive.attributes if "skin" in file.nodes[surface.node] else {}
    return list(takewhile(lambda it: f"JOINTS_{it}" in attributes and f"WEIGHTS_{it}" in attributes, count()))


def bind_to_bones(file: GltfFile, surfaces: list[Surface], spans: list[slice]) -> SkinBinding:
    """`spans` holds the vertices of each surface."""
    width = max(4 * len(joint_sets(file, it)) for it in surfaces) or 1
    file.budget.spend(Limit.JOINT_WEIGHTS, spans[-1].stop * width)
    joints, weights = np.zeros((spans[-1].stop, width), int), np.zeros((spans[-1].stop, width))
    palettes: list[tuple[Array, Array]] = []
    first_joints: dict[tuple[str, int], int] = {}  # where each skin's or node's joints start in the whole palette
    size = 0
    for surface, span in zip(surfaces, spans, strict=True):
        sets, copies = joint_sets(file, surface), len(surface.instances)
        key = ("skin", file.nodes[surface.node]["skin"]) if sets else ("node", surface.node)
        if key not in first_joints:
            palettes.append(read_skin(file, key[1]) if sets else (np.full(copies, surface.node), surface.instances))
            first_joints[key], size = size, size + len(palettes[-1][0])
        if sets:
            own_joints, own_weights = (np.tile(it, (copies, 1)) for it in _skin_weights(file, surface, sets))
        else:
            own_joints = np.arange(copies).repeat(surface.vertex_count // copies)[:, None]
            own_weights = np.ones(own_joints.shape)
        joints[span, : own_joints.shape[1]] = own_joints + first_joints[key]
        weights[span, : own_joints.shape[1]] = own_weights
    return SkinBinding(joints, weights, *map(np.concatenate, zip(*palettes, strict=True)))


def morph_targets(file: GltfFile, surface: Surface, span: slice) -> MorphTargets | None:
    attributes, targets = surface.primitive.attributes, surface.primitive.targets
    if not targets:
        return None
    still = np.zeros(attributes["POSITION"].shape, np.float32)
    file.budget.spend(Limit.NUMBERS, 2 * len(targets) * still.size)
    positions = np.array([it.get("POSITION", still) for it in targets], np.float32)
    normals = np.array([it.get("NORMAL", still) for it in targets], np.float32) if "NORMAL" in attributes else None
    return MorphTargets(surface.node, span, positions, normals)


def _skin_weights(file: GltfFile, surface: Surface, sets: list[int]) -> tuple[Array, Array]:
    attributes, skin = surface.primitive.attributes, file.nodes[surface.node]["skin"]
    weights = np.hstack([attributes[f"WEIGHTS_{it}"] for it in sets]).astype(float).clip(0)
    weights[~weights.any(axis=1), 0] = 1  # it would fall to the origin otherwise
    joints = np.where(weights > 0, np.hstack([attributes[f"JOINTS_{it}"] for it in sets]), 0)
    if not 0 <= joints.min() <= joints.max() < len(file.header["skins"][skin]["joints"]):
        raise damaged(f"the mesh of nodes[{surface.node}] names a joint that skins[{skin}] does not have")
    return joints.astype(int), weights / weights.sum(axis=1, keepdims=True)
