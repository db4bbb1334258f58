"""Warnings about colliders that are not where, or what, their meshes suggest."""

from collections.abc import Iterator

import numpy as np

from runtime.geometry import rotations
from runtime.nodes.bodies import Body
from runtime.nodes.colliders import carried_meshes
from runtime.nodes.spatial import Spatial
from runtime.scene.notes import Fault
from runtime.tree.scene_tree import SceneTree

Faults = Iterator[tuple[Body, Fault]]

_ROUND_AXES = {"sphere": (0, 1, 2), "cylinder": (0, 2), "capsule": (0, 2)}


def scaled_bodies(tree: SceneTree, bodies: list[Body]) -> Faults:
    slots = [body.slot for body in bodies]
    rigid = tree.poses.rigid[slots]
    differences = tree.poses.matrices[slots] - rotations.transform(rigid[:, :3], rigid[:, 3:])
    for index in np.flatnonzero(np.abs(differences).max(axis=(1, 2), initial=0) > 1e-4):
        body = bodies[index]
        scaled = next(node for node in body.lineage() if isinstance(node, Spatial) and set(node.scale) != {1})
        whose = "its own scale" if scaled is body else f"the scale of {scaled.path}"
        message = f"Physics ignores {whose}, so the mesh and the collider differ. Resize the mesh instead."
        yield body, Fault("warning", "scaled-body", message)


def inexact_auto_colliders(tree: SceneTree, bodies: list[Body]) -> Faults:
    for body in bodies:
        meshes = list(carried_meshes(body)) if body.collider["shape"] == "auto" else []
        if any(meshes[0] not in other.lineage() for other in meshes):  # what hangs from the mesh is its trim
            message = f"An auto collider fits one mesh, '{meshes[0].name}', and the body has {len(meshes)}."
            yield body, Fault("warning", "several-meshes", message)
        if meshes and len({abs(meshes[0].scale[axis]) for axis in _ROUND_AXES.get(meshes[0].mesh, ())}) > 1:
            message = f"'{meshes[0].name}' is round and scaled unevenly, so the collider takes its widest radius."
            yield body, Fault("warning", "uneven-scale", message)


RULES = (scaled_bodies, inexact_auto_colliders)
