"""The render passes for a frame's meshes: opaque and transparent in 3D, and back to front in 2D."""

import itertools
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np

from diorama.runtime.assets.model import Model
from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.instances import block_centres, instance_matrices
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.waves import WaterMesh
from diorama.runtime.nodes.tiles.drawing import TileMesh
from diorama.runtime.render.frame import Frame
from diorama.runtime.render.gl import additive_blending
from diorama.runtime.render.gpu_cache import GpuCache
from diorama.runtime.render.ground_cover_culling import cull_ground_cover
from diorama.runtime.render.lighting import Lighting
from diorama.runtime.render.surface_passes import DrawRuns, SurfacePass, is_cut_out, submeshes_of
from diorama.runtime.render.textures import ALBEDO_UNIT, Sampling
from diorama.runtime.render.tile_pass import draw_tiles
from diorama.runtime.tree.drawing.draw_list import MeshKey

_MAX_SORTED_INSTANCES = 500

SortKeys = tuple[Array, Array | int]  # two sort keys for each instance; the second breaks ties


def draw_untextured(gpu: GpuCache, frame: Frame, runs: DrawRuns) -> None:
    """Draws meshes with the current shader program, and without textures."""
    for key, rows in runs:
        if not key.blend and not isinstance(key.mesh, TileMesh):
            gpu.draw(key.mesh, instance_matrices(rows, frame.matrices), rows["paint"])


def draw_2d(gpu: GpuCache, frame: Frame, pixel_size: float) -> None:
    order = frame.draw_list.draw_order
    runs = _sorted_runs(
        frame.meshes(), lambda key, rows: (order[rows["slot"]], rows["part"] if key.is_instanced else 0)
    )
    for kind, group in itertools.groupby(runs, lambda run: _program_name_2d(run[0])):
        if kind == "spark":
            _draw_particles(gpu, frame, group)
            continue
        if kind == "tiles":
            draw_tiles(gpu, frame, group)
            continue
        gpu.program(kind).use(to_clip=frame.view.matrix, pixel_size=pixel_size, map_skin=ALBEDO_UNIT)
        for key, rows in group:
            sampling = Sampling.NEAREST if key.is_pixel_art else Sampling.LINEAR
            gpu.draw(key.mesh, instance_matrices(rows, frame.matrices), rows["paint"], sampling)


def _program_name_2d(key: MeshKey) -> str:
    if key.blend:
        return "spark"
    if isinstance(key.mesh, TileMesh):
        return "tiles"
    return "card" if isinstance(key.mesh, Model) else "rect"


def _draw_particles(gpu: GpuCache, frame: Frame, runs: DrawRuns) -> None:
    view = frame.view
    for key, rows in runs:
        program = gpu.program("spark", STREAK=key.mesh is meshes.axial_billboard())
        program.use(to_clip=view.matrix, eye=view.eye, camera_axes=view.camera[:3, :2].T)
        with additive_blending(key.blend == "add"):
            gpu.draw(key.mesh, instance_matrices(rows, frame.matrices), rows["paint"])


def draw_opaque(gpu: GpuCache, frame: Frame, light: Lighting, batches: Mapping[MeshKey, Array]) -> None:
    """Draws the opaque meshes. Boxes come last, largest at the end, since they are usually ground that others hide."""
    runs = [
        (key, _instances_to_draw(frame, key, rows))
        for key, rows in batches.items()
        if not (key.is_transparent or key.blend)
    ]
    runs.sort(key=lambda run: (run[0].mesh is meshes.box(), isinstance(run[0].mesh, Model), not run[0].casts_shadow))
    SurfacePass.lit(gpu, frame, light).draw(runs, blended=False)


def draw_shadow_casters(gpu: GpuCache, frame: Frame, to_clip: Array, batches: Mapping[MeshKey, Array]) -> None:
    casters = [run for run in batches.items() if run[0].casts_shadow]
    gpu.use_unlit_program(to_clip)
    draw_untextured(gpu, frame, [run for run in casters if not is_cut_out(run[0])])
    cut_outs = [run for run in casters if is_cut_out(run[0])]
    SurfacePass(gpu, frame, "cutout", {}, {"to_clip": to_clip}).draw(cut_outs, culls=False)


def _instances_to_draw(frame: Frame, key: MeshKey, rows: Array) -> Array:
    if key.is_cover:
        return cull_ground_cover(frame, rows)
    if key.is_instanced or len(rows) > _MAX_SORTED_INSTANCES:
        return rows
    return rows[np.argsort(rows["size"][:, 0] * rows["size"][:, 2], kind="stable")]


def draw_transparent(gpu: GpuCache, frame: Frame, light: Lighting, batches: Mapping[MeshKey, Array]) -> None:
    transparent = {
        key: rows
        for key, rows in batches.items()
        if key.is_transparent or key.blend or any(it.is_transparent for it in submeshes_of(key))
    }
    lit = SurfacePass.lit(gpu, frame, light)
    for is_particle, group in itertools.groupby(
        _sorted_runs(transparent, partial(_depth_sort_keys, frame)), lambda run: run[0].blend
    ):
        if is_particle:
            _draw_particles(gpu, frame, group)
        else:
            lit.draw(group, blended=True)


def _depth_sort_keys(frame: Frame, key: MeshKey, rows: Array) -> SortKeys:
    """Returns keys that sort instances from back to front.

    A node's instances stay together, since interleaving two particle clouds would take a draw call for each instance.
    """
    back = -frame.view.forward
    if isinstance(key.mesh, WaterMesh):  # water is drawn first, wherever its centre is
        return np.full(len(rows), -np.inf), 0
    if not key.is_instanced:
        return frame.matrices[rows["slot"], :3, 3] @ back, 0
    return block_centres(rows, frame.matrices) @ back, instance_matrices(rows, frame.matrices)[:, :3, 3] @ back


def _sorted_runs(batches: Mapping[MeshKey, Array], rank: Callable[[MeshKey, Array], SortKeys]) -> DrawRuns:
    """Returns the instances sorted by `rank`, lowest first, in runs that each come from one batch."""
    if not batches:
        return []
    keys = list(batches)
    sizes = list(map(len, batches.values()))
    ranks = np.empty((2, sum(sizes)))
    offsets = np.cumsum([0, *sizes])
    for key, start, end in zip(keys, offsets, offsets[1:], strict=False):
        ranks[1, start:end], ranks[0, start:end] = rank(key, batches[key])
    order = np.lexsort(ranks)
    owners = np.repeat(range(len(keys)), sizes)[order]
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    runs = zip(owners[starts], np.split(order - offsets[owners], starts[1:]), strict=True)
    return [(keys[owner], batches[keys[owner]][indices]) for owner, indices in runs]
