"""Draws a frame's meshes: lit in 3D, and painted one over another in 2D."""

import itertools
from collections.abc import Callable, Iterable, Mapping
from functools import partial

import numpy as np
from OpenGL import GL

from runtime.assets.model import Model
from runtime.geometry import meshes
from runtime.geometry.instances import block_middles, instance_matrices
from runtime.geometry.rotations import Array
from runtime.render.frame import Frame
from runtime.render.gl import enable
from runtime.render.gpu import Gpu
from runtime.render.lighting import Lighting
from runtime.render.textures import GLOW_UNIT, SKIN_UNIT, Sampling
from runtime.tree.draw_list import MeshKey

Runs = Iterable[tuple[MeshKey, Array]]
Rank = tuple[Array, Array | int]  # for each row; the second breaks ties


def draw_plain(gpu: Gpu, frame: Frame, runs: Runs) -> None:
    """With whichever program is in use, and no textures."""
    for key, rows in runs:
        gpu.draw(key.mesh, instance_matrices(rows, frame.matrices), rows["paint"])


def draw_flat(gpu: Gpu, frame: Frame, pixel_size: float) -> None:
    order = frame.draw_list.paint_order
    runs = _in_order(frame.meshes(), lambda key, rows: (order[rows["slot"]], rows["part"] if key.is_copied else 0))
    for is_card, alike in itertools.groupby(runs, lambda run: isinstance(run[0].mesh, Model)):
        program = gpu.program("card" if is_card else "rect")
        program.use(to_clip=frame.view.matrix, pixel_size=pixel_size, map_skin=SKIN_UNIT)
        for key, rows in alike:
            sampling = Sampling.BLOCKY if key.is_pixel_art else Sampling.SMOOTH
            gpu.draw(key.mesh, instance_matrices(rows, frame.matrices), rows["paint"], sampling)


def draw_solid(gpu: Gpu, frame: Frame, light: Lighting, batches: Mapping[MeshKey, Array]) -> None:
    runs = sorted((it for it in batches.items() if not it[0].see_through), key=lambda run: _variant(frame, run[0]))
    _draw_lit(gpu, frame, light, runs, blended=False)


def draw_see_through(gpu: Gpu, frame: Frame, light: Lighting, batches: Mapping[MeshKey, Array]) -> None:
    chosen = {
        key: rows
        for key, rows in batches.items()
        if key.see_through or (isinstance(key.mesh, Model) and any(patch.blends for patch in key.mesh.patches))
    }
    _draw_lit(gpu, frame, light, _in_order(chosen, partial(_nearness, frame)), blended=True)


def _nearness(frame: Frame, key: MeshKey, rows: Array) -> Rank:
    """A block of copies stays together, since two clouds sorted into each other would take a draw for each copy."""
    back = -frame.view.forward
    if not key.is_copied:
        return frame.matrices[rows["slot"], :3, 3] @ back, 0
    return block_middles(rows, frame.matrices) @ back, instance_matrices(rows, frame.matrices)[:, :3, 3] @ back


def _draw_lit(gpu: Gpu, frame: Frame, light: Lighting, runs: Runs, blended: bool) -> None:
    for (is_model, glows, is_ruled), alike in itertools.groupby(runs, lambda run: _variant(frame, run[0])):
        enable(GL.GL_CULL_FACE, not is_model)
        kind = {"MODEL": is_model, "GLOW_MAP": glows, "RULED": is_ruled, "CUTOUT": is_model and not blended}
        program = gpu.program("lit", **light.defines, **kind)
        program.use(to_clip=frame.view.matrix, map_skin=SKIN_UNIT, map_glow=GLOW_UNIT, **light.uniforms)
        for key, rows in alike:
            matrices = instance_matrices(rows, frame.matrices)
            gpu.draw(key.mesh, matrices, rows["paint"], Sampling.SURFACE, None if key.see_through else blended)
    GL.glDisable(GL.GL_CULL_FACE)


def _variant(frame: Frame, key: MeshKey) -> tuple[bool, bool, bool]:
    """Whether it is a model, has a map of its glow, and shows the metre grid."""
    if isinstance(key.mesh, Model):
        patches = key.mesh.patches
        return True, any(it.glow for it in patches), frame.metre_grid and not any(it.picture for it in patches)
    return False, False, frame.metre_grid and key.mesh in (meshes.box(), meshes.cylinder())


def _in_order(batches: Mapping[MeshKey, Array], rank: Callable[[MeshKey, Array], Rank]) -> Runs:
    """Lowest first, in runs that share a batch."""
    if not batches:
        return []
    keys, sizes = list(batches), list(map(len, batches.values()))
    ranks, firsts = np.empty((2, sum(sizes))), np.cumsum([0, *sizes])
    for key, start, end in zip(keys, firsts, firsts[1:], strict=False):
        ranks[1, start:end], ranks[0, start:end] = rank(key, batches[key])
    order = np.lexsort(ranks)
    owners = np.repeat(range(len(keys)), sizes)[order]
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    runs = zip(owners[starts], np.split(order - firsts[owners], starts[1:]), strict=True)
    return [(keys[owner], batches[keys[owner]][indices]) for owner, indices in runs]
