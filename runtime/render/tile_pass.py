"""Draws tile maps."""

from collections.abc import Iterable

from diorama.runtime.geometry.instances import instance_matrices
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.nodes.tiles.drawing import TileMesh
from diorama.runtime.render.frame import Frame
from diorama.runtime.render.gpu_cache import GpuCache
from diorama.runtime.render.textures import ALBEDO_UNIT, MAP_UNITS, Sampling
from diorama.runtime.tree.drawing.draw_list import MeshKey

_CELLS_UNIT, _TABLE_UNIT = 0, MAP_UNITS[1]
_DIMMED_OPACITY = 0.25


def draw_tiles(gpu: GpuCache, frame: Frame, runs: Iterable[tuple[MeshKey, Array]]) -> None:
    program = gpu.program("tiles", SILHOUETTE=False)
    program.use(to_clip=frame.view.matrix, map_skin=ALBEDO_UNIT, map_cells=_CELLS_UNIT, map_table=_TABLE_UNIT)
    for key, rows in runs:
        assert isinstance(key.mesh, TileMesh)
        atlas = key.mesh.atlas
        program.use(**atlas.uniforms)
        gpu.texture(atlas.image, Sampling.NEAREST if key.is_pixel_art else Sampling.LINEAR).bind(ALBEDO_UNIT)
        gpu.texture(atlas.table_at(frame.seconds), Sampling.DATA).bind(_TABLE_UNIT)
        if frame.undimmed_map:
            rows = rows.copy()
            rows["paint"][rows["slot"] != frame.undimmed_map.pose_slot, 3] *= _DIMMED_OPACITY
        _draw_cells(gpu, frame, key.mesh, rows)


def draw_tile_silhouettes(
    gpu: GpuCache, frame: Frame, runs: Iterable[tuple[MeshKey, Array]], tint: Vec, nudge: Array
) -> None:
    """Draws every painted cell in one colour, moved by `nudge` in clip space."""
    for key, rows in runs:
        if isinstance(key.mesh, TileMesh):
            program = gpu.program("tiles", SILHOUETTE=True)
            program.use(to_clip=frame.view.matrix, map_cells=_CELLS_UNIT, tint=tint, nudge=nudge)
            _draw_cells(gpu, frame, key.mesh, rows)


def _draw_cells(gpu: GpuCache, frame: Frame, mesh: TileMesh, rows: Array) -> None:
    gpu.texture(mesh.cells, Sampling.DATA).bind(_CELLS_UNIT)
    gpu.draw(mesh, instance_matrices(rows, frame.matrices), rows["paint"])
