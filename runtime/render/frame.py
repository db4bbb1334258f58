"""Everything that the renderer needs to draw one frame."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from diorama.runtime.game.stage import Stage
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.geometry.view import Size, View
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.render.debug_draw_options import DebugDrawOptions, WireframeMode
from diorama.runtime.render.distance_map import DistanceMap
from diorama.runtime.render.quality import HIGH_QUALITY, RenderSettings
from diorama.runtime.render.tile_culling import cull_tiles
from diorama.runtime.tree.drawing.draw_list import DrawList, MeshKey
from diorama.runtime.tree.drawing.parallax import ParallaxPlacer


class HelperLines(NamedTuple):
    """Line segments drawn over the scene, such as a camera's frustum in the editor."""

    segments: Array
    color: Vec
    is_bold: bool = False


class PaintedCells(NamedTuple):
    """Made by `paint_cells`. The meshes are in world space, and their normals hold their colours."""

    fill: Mesh
    border: Mesh
    cell_size: float
    fill_opacity: float


@dataclass
class Frame:
    draw_list: DrawList
    physics: PhysicsWorld | None  # without one, no collider is drawn
    view: View
    matrices: Array  # the world matrix of each of the tree's pose slots
    interpolation_fraction: float = 1.0  # how far through the current step
    debug_draw: DebugDrawOptions = field(default_factory=lambda: DebugDrawOptions(WireframeMode.OFF))
    selected: Sequence[Node] = ()
    outlines: bool = False  # whether the selection is outlined
    grid: bool = False
    cell_grid: Array | None = None  # from a tile map's cells to the world; the grid then shows them, over the scene
    undimmed_map: Node | None = None  # if it is set, every other tile map is drawn faintly
    overlapping: Sequence[Body] = ()  # these glow red
    helper_lines: Sequence[HelperLines] = ()
    metre_grid: bool = False
    fog: bool = True
    distance_map: DistanceMap | None = None
    painted_cells: Sequence[PaintedCells] = ()
    render_settings: RenderSettings = HIGH_QUALITY
    seconds: float = 0.0  # the game's time, by which tiles are animated

    @property
    def hides_meshes(self) -> bool:
        return self.debug_draw.hides_meshes or (self.distance_map is not None and not self.view.is_2d)

    @cached_property
    def parallax(self) -> ParallaxPlacer:
        return ParallaxPlacer(self.draw_list, self.view, self.matrices, self.interpolation_fraction)

    def meshes(self, nodes: Iterable[Node] | None = None) -> dict[MeshKey, Array]:
        batches = {} if self.hides_meshes else self.draw_list.meshes.rows(nodes)
        if self.parallax.has_layers:
            placed = {key: self.parallax.place(rows, key.mesh.bounds).rows for key, rows in batches.items()}
            batches = {key: rows for key, rows in placed.items() if len(rows)}
        return cull_tiles(batches, self.matrices, self.view) if self.view.is_2d else batches


def game_frame(stage: Stage, size: Size, blend: float = 1.0, seconds: float = 0.0) -> Frame:
    matrices = stage.tree.poses.interpolated(blend)
    return Frame(stage.draw_list, stage.physics, stage.view(size, matrices), matrices, blend, seconds=seconds)
