"""Fits new stairs to the storey or the ledge that they lead to, and opens the floor above them."""

import math

import numpy as np

from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.cuts import (
    Block,
    Opening,
    blocks_near,
    crossing,
    cut_opening,
    flush_walls,
    why_not_cuttable,
    world_mesh,
)
from diorama.editor.tools.blockout.work_plane import UP, facing_axes
from diorama.runtime.geometry.rotations import Array, normalized, transform_points
from diorama.runtime.geometry.view import Ray
from diorama.runtime.nodes.solids.solid import USUAL_RISER, Solid3D

_HIGHEST_STOREY = 6.0
_LEDGE_REACH = 0.3
_USUAL_SLOPE = 2 / 3
_STEEPEST_DEGREES = 48.0
_HIGHEST_RISER = 0.35  # the characters' default `stepHeight`
_INSET = 0.05


def rise_for(edited_scene: EditedScene, stairs: Solid3D, end: Array, run: Array, ground: Solid3D | None) -> float:
    """Returns a height for stairs. `run` goes along the ground from their foot to `end`, which is under their top."""
    heading, length = normalized(run), float(np.linalg.norm(run))
    start = end + (UP - heading) * _INSET
    if above := _floor_above(edited_scene, stairs, start, _HIGHEST_STOREY):
        block, point = above
        pose = np.eye(4)
        pose[:3, :3], pose[:3, 3] = facing_axes(-UP, heading), point
        slabs = flush_walls(edited_scene, block, Opening("", "", pose, np.full(2, _INSET)))
        top = point[1] + max(stop for _, _, stop in slabs)
    else:
        ledge = edited_scene.physics.cast_ray(start, heading, _LEDGE_REACH, stairs.parent, static_only=True)
        nodes = ledge.node.walk() if ledge else [ground] if ground and ground.is_room else []
        top = edited_scene.stage.draw_list.world_bounds(nodes)[:, 1, 1].max(initial=end[1])
    if _INSET < top - end[1] <= _HIGHEST_STOREY:
        return float(top - end[1])
    return max(round(length * _USUAL_SLOPE / USUAL_RISER), 1) * USUAL_RISER


def describe_stairs(stairs: Solid3D) -> str:
    _, height, length = stairs.size
    degrees, riser = math.degrees(math.atan2(height, length)), height / stairs.step_count
    is_too_steep = riser > _HIGHEST_RISER or (degrees > _STEEPEST_DEGREES and height > _HIGHEST_RISER)
    text = f"{stairs.step_count} × {riser * 100:.0f} cm steps, {degrees:.0f}°"
    return f"{text}, too steep to walk up" if is_too_steep else text


def open_stairwells(edited_scene: EditedScene, transaction: Transaction, new: Solid3D) -> None:
    """Cuts the floor over new stairs, or a new floor over the stairs that reach it."""
    near = [new] if new.shape == "stairs" else blocks_near(edited_scene, new.world_matrix[:3, 3], max(new.size))
    for stairs in near:
        if not (isinstance(stairs, Solid3D) and stairs.shape == "stairs"):
            continue
        matrix, (width, height, length) = stairs.world_matrix, stairs.size
        start = transform_points(matrix, np.array([0, 0, _INSET - length / 2]))
        above = _floor_above(edited_scene, stairs, start, height / 2 + _INSET)
        if above and new in (stairs, above[0]) and not why_not_cuttable(edited_scene, above[0]):
            pose = matrix.copy()
            pose[:3, :3], pose[1, 3] = facing_axes(-UP, matrix[:3, 0]), above[1][1]
            size = np.linalg.norm(matrix[:3, :3], axis=0)[::2] * (width, length)
            cut_opening(edited_scene, transaction, above[0], Opening("Stairwell", "rectangle", pose, size))


def _floor_above(edited_scene: EditedScene, stairs: Solid3D, start: Array, reach: float) -> tuple[Block, Array] | None:
    """Returns the first floor or ceiling over a point, and the point on its underside."""
    ray = Ray(start, UP)
    near = blocks_near(edited_scene, ray.at(reach / 2), reach / 2)
    floors = [it for it in near if it is not stairs and it.values.get("shape") not in ("stairs", "wedge", "arch")]
    hits = [(crossing(world_mesh(it), ray)[0], it) for it in floors]
    distance, block = min(hits, key=lambda it: it[0], default=(math.inf, None))
    return (block, ray.at(distance)) if block and distance <= reach else None
