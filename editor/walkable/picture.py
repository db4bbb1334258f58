"""Works out what View > Walkable Surface draws."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from diorama.editor.edited_scene import EditedScene
from diorama.editor.walkable.colors import CUT_OFF_COLOR, REACHED_COLOR
from diorama.editor.walkable.subject import Subject
from diorama.runtime.behaviors.path_finding.places import cell_for, goal_for
from diorama.runtime.behaviors.path_finding.walker import Walker, feet_offset
from diorama.runtime.behaviors.world_transform import world_position
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.navigation.snapshot import Snapshot, is_static, take_snapshot
from diorama.runtime.navigation.surface import WalkableSurface
from diorama.runtime.render.debug_lines import polyline
from diorama.runtime.render.frame import PaintedCells
from diorama.runtime.render.painted_cells import paint_cells


@dataclass(frozen=True)
class Picture:
    walker: Walker
    surface: WalkableSurface
    region: int  # the one that the subject stands in, or −1
    cells: PaintedCells
    way: Array  # line segments toward the subject's target
    is_target_cut_off: bool


def picture_job(edited_scene: EditedScene, subject: Subject, previous: Picture | None) -> Callable[[], Picture]:
    """Copies what it needs of the scene, and returns the rest of the work, which any thread can do."""
    node, walker, target = subject
    physics, own = edited_scene.physics, set(node.walk())
    snapshot = take_snapshot(
        edited_scene.tree, physics, include=lambda it: is_static(it) and it not in own and walker.is_stopped_by(it)
    )
    ends = [world_position(it) + feet_offset(it, physics, walker.is_top_down) for it in (node, target) if it]
    return lambda: _picture(snapshot, walker, ends, previous)


def _picture(snapshot: Snapshot, walker: Walker, ends: list[Array], previous: Picture | None) -> Picture:
    if previous and previous.walker == walker:
        surface = previous.surface.updated(snapshot)
    else:
        surface = WalkableSurface.build(snapshot, walker.agent, top_down=walker.is_top_down)
    start = cell_for(surface, ends[0])
    region = int(surface.regions[start]) if start >= 0 else -1
    if previous and previous.surface is surface and previous.region == region:
        cells = previous.cells
    else:
        cells = paint_cells(surface, np.where((surface.regions == region)[:, None], REACHED_COLOR, CUT_OFF_COLOR))
    way, has_way = np.zeros((0, 2, 3)), True
    if start >= 0 and len(ends) > 1:
        end, has_way = goal_for(surface, start, ends[1])
        if (corners := surface.find_path(surface.points[start], surface.points[end])) is not None:
            way = polyline(corners)
    return Picture(walker, surface, region, cells, way, not has_way)
