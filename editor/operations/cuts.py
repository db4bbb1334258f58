"""Adds cuts to solids and to ordinary blocks, through every wall that lies flush behind the first."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from diorama.editor.document.property_layers import write_value
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.hierarchy import insert_node
from diorama.editor.transform.colliders import COLLIDER_ADDRESS
from diorama.editor.transform.world_pose import pose_props, relative_matrix, round_for_file
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.geometry.view import Ray
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import StaticBody, body_of
from diorama.runtime.nodes.physics.collider_fitting import attached_geometry
from diorama.runtime.nodes.solids.solid import MAX_CUTS, Cut3D, Solid3D
from diorama.runtime.nodes.visual.meshes import MeshInstance3D
from diorama.runtime.scene.json_address import MISSING, as_json

Block = Solid3D | MeshInstance3D

FLUSH_METRES = 0.05  # walls with no more between them are cut as one

_THICKEST_NEIGHBOUR = 1.0
_COVERED_POINTS = np.array([(-0.4, -0.4, 0), (0.4, -0.4, 0), (0.4, 0.4, 0), (-0.4, 0.4, 0)])


class Opening(NamedTuple):
    """A cut that is still to be made. `pose` is its centre on a face, in world space, with z pointing out."""

    name: str
    shape: str
    pose: Array
    size: Array


def as_block(node: Node | None) -> Block | None:
    """Returns the node if it is of a kind that can be cut."""
    if isinstance(node, MeshInstance3D):
        return node if node.mesh in ("box", "cylinder") else None
    return node if isinstance(node, Solid3D) else None


def why_not_cuttable(edited_scene: EditedScene, block: Block) -> str:
    if block.key.inner or (block.is_instance and not isinstance(block, Solid3D)):
        return "It is part of a prefab. Open the prefab to cut it."
    if edited_scene.is_locked(block):
        return "It is locked."
    if isinstance(block, Solid3D) and len(block.cuts) >= MAX_CUTS:
        return f"A solid may have {MAX_CUTS} cuts."
    return ""


def world_mesh(node: Node) -> Mesh | None:
    visual = node.visual()
    return visual.mesh.transformed(node.world_matrix * (*visual.size, 1)) if visual else None


def blocks_near(edited_scene: EditedScene, point: Array, reach: float) -> list[Block]:
    """Returns the blocks of the static bodies around a point."""
    colliders = edited_scene.physics.colliders
    found = colliders.backend.query_aabb((point - reach).tolist(), (point + reach).tolist())
    bodies = [body for it in sorted(found) if isinstance(body := colliders.by_body[it].node, StaticBody)]
    return [block for body in bodies for it in attached_geometry(body) if (block := as_block(it))]


def crossing(mesh: Mesh | None, ray: Ray) -> tuple[float, float]:
    """Returns the distances at which a ray first enters a mesh and leaves it again. A miss gives infinities."""
    if not mesh or (entry := mesh.intersect_ray(ray)) == math.inf:
        return math.inf, math.inf
    return entry, entry + 1e-5 + mesh.intersect_ray(Ray(ray.at(entry + 1e-5), ray.direction), two_sided=True)


def flush_walls(edited_scene: EditedScene, first: Block, opening: Opening) -> Iterator[tuple[Block, float, float]]:
    """Yields a block and those that cover the opening right behind it, with how deep each one starts and ends."""
    inward = -opening.pose[:3, 2]
    starts = transform_points(opening.pose, _COVERED_POINTS * (*opening.size, 0)) - inward * FLUSH_METRES

    def depths(block: Block) -> Array:
        mesh = world_mesh(block)
        return np.array([crossing(mesh, Ray(it, inward)) for it in starts]) - FLUSH_METRES

    end = min(depths(first)[:, 1].min(), 1e4)
    yield first, 0.0, end
    near = blocks_near(edited_scene, opening.pose[:3, 3] + inward * end, _THICKEST_NEIGHBOUR)
    others = [it for it in near if it is not first and it.values.get("shape") not in ("stairs", "wedge")]
    spans = [(it, depths(it).max(axis=0)) for it in others if not why_not_cuttable(edited_scene, it)]
    for block, (start, stop) in sorted(spans, key=lambda it: it[1][0]):
        if start <= end + FLUSH_METRES and stop - start <= _THICKEST_NEIGHBOUR:
            end = max(end, stop)
            yield block, start, stop


def cut_opening(edited_scene: EditedScene, transaction: Transaction, first: Block, opening: Opening) -> list[Cut3D]:
    """Adds a cut to a block and to each of its `flush_walls`, and returns the cuts. Raises EditError."""
    cuts = []
    for block, depth, _ in list(flush_walls(edited_scene, first, opening)):
        solid = _made_solid(edited_scene, transaction, block.key.handle)
        pose = opening.pose.copy()
        pose[:3, 3] -= pose[:3, 2] * depth
        props = pose_props(Cut3D, relative_matrix(solid.world_matrix, pose))
        props |= {"shape": opening.shape, "size": round_for_file(opening.size)}
        props = {name: it for name, it in props.items() if it != as_json(Cut3D.fields[name].default)}
        raw = {"name": opening.name, "type": Cut3D.__name__, "uid": "", "props": props}
        cut = insert_node(edited_scene, transaction, raw, solid)
        assert isinstance(cut, Cut3D)
        cuts.append(cut)
    return cuts


def cuts_in_line(edited_scene: EditedScene, cut: Cut3D) -> Sequence[Cut3D]:
    """Returns the cuts of other solids that make one opening with this one."""
    pose = cut.world_matrix

    def is_in_line(other: Cut3D) -> bool:
        relative = relative_matrix(pose, other.world_matrix)
        is_aligned = np.allclose(np.abs(relative[:3, :3]), np.eye(3), atol=1e-3)
        return is_aligned and bool((np.abs(relative[:3, 3]) < (1e-3, 1e-3, 2 * _THICKEST_NEIGHBOUR)).all())

    alike = (it for it in edited_scene.tree.of_type(Cut3D) if (it.size, it.shape) == (cut.size, cut.shape))
    free = (it for it in alike if it.solid is not cut.solid and not (it.depth or edited_scene.is_locked(it)))
    return [it for it in free if is_in_line(it)]


def _made_solid(edited_scene: EditedScene, transaction: Transaction, handle: int) -> Node:
    """Turns a mesh into the Solid3D that looks the same, and has its body's collider follow it."""
    block = edited_scene.node(handle)
    if (body := body_of(block)) and list(attached_geometry(body)) == [block] and body.collider.get("shape") != "auto":
        write_value(transaction, body, COLLIDER_ADDRESS, {"shape": "auto"})
    if isinstance(block, MeshInstance3D):
        if block.mesh == "cylinder":
            radius, height, _ = block.size
            transaction.set(handle, ("props", "shape"), "cylinder")
            transaction.set(handle, ("props", "size"), round_for_file((2 * radius, height, 2 * radius)))
        transaction.set(handle, ("props", "mesh"), MISSING)
        transaction.set(handle, ("type",), Solid3D.__name__)
    return edited_scene.node(handle)
