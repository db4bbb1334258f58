"""The render passes for a frame's meshes: opaque and transparent in 3D, and back to front in 2D."""

import itertools
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import NamedTuple

import numpy as np
from OpenGL import GL

from runtime.assets.model import Model
from runtime.geometry import meshes
from runtime.geometry.instances import block_middles, instance_matrices
from runtime.geometry.rotations import Array
from runtime.geometry.swell import Sea
from runtime.render.frame import Frame
from runtime.render.gl import adding, enable
from runtime.render.gpu import Gpu
from runtime.render.lighting import Lighting
from runtime.render.textures import GLOW_UNIT, SKIN_UNIT, Sampling
from runtime.render.thinning import thinned
from runtime.tree.draw_list import MeshKey

_MOST_SORTED = 500

Runs = Iterable[tuple[MeshKey, Array]]
Rank = tuple[Array, Array | int]  # two sort keys for each instance; the second breaks ties


def draw_plain(gpu: Gpu, frame: Frame, runs: Runs) -> None:
    """Draws meshes with the current shader program, and without textures."""
    for key, rows in runs:
        if not key.blend:
            gpu.draw(key.mesh, instance_matrices(rows, frame.matrices), rows["paint"])


def draw_flat(gpu: Gpu, frame: Frame, pixel_size: float) -> None:
    order = frame.draw_list.paint_order
    runs = _in_order(frame.meshes(), lambda key, rows: (order[rows["slot"]], rows["part"] if key.is_copied else 0))
    for kind, group in itertools.groupby(runs, lambda run: _flat_program(run[0])):
        if kind == "spark":
            _draw_sparks(gpu, frame, group)
            continue
        gpu.program(kind).use(to_clip=frame.view.matrix, pixel_size=pixel_size, map_skin=SKIN_UNIT)
        for key, rows in group:
            sampling = Sampling.BLOCKY if key.is_pixel_art else Sampling.SMOOTH
            gpu.draw(key.mesh, instance_matrices(rows, frame.matrices), rows["paint"], sampling)


def _flat_program(key: MeshKey) -> str:
    if key.blend:
        return "spark"
    return "card" if isinstance(key.mesh, Model) else "rect"


def _draw_sparks(gpu: Gpu, frame: Frame, runs: Runs) -> None:
    view = frame.view
    for key, rows in runs:
        program = gpu.program("spark", STREAK=key.mesh is meshes.streak())
        program.use(to_clip=view.matrix, eye=view.eye, camera_axes=view.camera[:3, :2].T)
        with adding(key.blend == "add"):
            gpu.draw(key.mesh, instance_matrices(rows, frame.matrices), rows["paint"])


def draw_solid(gpu: Gpu, frame: Frame, light: Lighting, batches: Mapping[MeshKey, Array]) -> None:
    """Draws the opaque meshes. Boxes come last, largest at the end, since they are usually ground that others hide."""
    runs = [
        (key, _worth_drawing(frame, key, rows)) for key, rows in batches.items() if not (key.see_through or key.blend)
    ]
    runs.sort(key=lambda run: (run[0].mesh is meshes.box(), _variant(frame, run[0]), not run[0].casts_shadow))
    _draw_lit(gpu, frame, light, runs, blended=False)


def _worth_drawing(frame: Frame, key: MeshKey, rows: Array) -> Array:
    if key.is_cover:
        return thinned(frame, rows)
    if key.is_copied or len(rows) > _MOST_SORTED:
        return rows
    return rows[np.argsort(rows["size"][:, 0] * rows["size"][:, 2], kind="stable")]


def draw_see_through(gpu: Gpu, frame: Frame, light: Lighting, batches: Mapping[MeshKey, Array]) -> None:
    transparent = {
        key: rows
        for key, rows in batches.items()
        if key.see_through or key.blend or (isinstance(key.mesh, Model) and any(it.blends for it in key.mesh.patches))
    }
    for is_particle, group in itertools.groupby(
        _in_order(transparent, partial(_nearness, frame)), lambda run: run[0].blend
    ):
        if is_particle:
            _draw_sparks(gpu, frame, group)
        else:
            _draw_lit(gpu, frame, light, group, blended=True)


def _nearness(frame: Frame, key: MeshKey, rows: Array) -> Rank:
    """Returns keys that sort instances from back to front.

    A node's instances stay together, since interleaving two particle clouds would take a draw call for each instance.
    """
    back = -frame.view.forward
    if isinstance(key.mesh, Sea):  # water is drawn first, wherever its centre is
        return np.full(len(rows), -np.inf), 0
    if not key.is_copied:
        return frame.matrices[rows["slot"], :3, 3] @ back, 0
    return block_middles(rows, frame.matrices) @ back, instance_matrices(rows, frame.matrices)[:, :3, 3] @ back


def _draw_lit(gpu: Gpu, frame: Frame, light: Lighting, runs: Runs, blended: bool) -> None:
    for variant, group in itertools.groupby(runs, lambda run: _variant(frame, run[0])):
        enable(GL.GL_CULL_FACE, not (variant.MODEL or variant.WATER))
        program = gpu.program("lit", **light.defines, **variant._asdict(), CUTOUT=variant.TEXTURED and not blended)
        program.use(to_clip=frame.view.matrix, map_skin=SKIN_UNIT, map_glow=GLOW_UNIT, **light.uniforms)
        for key, rows in group:
            if isinstance(key.mesh, Sea):
                program.use(**key.mesh.uniforms)
            matrices = instance_matrices(rows, frame.matrices)
            gpu.draw(key.mesh, matrices, rows["paint"], Sampling.SURFACE, None if key.see_through else blended)
    GL.glDisable(GL.GL_CULL_FACE)


class _Variant(NamedTuple):
    """The defines of the lit shader that a mesh needs. The field names are the shader's."""

    MODEL: bool = False
    TEXTURED: bool = False
    GLOW_MAP: bool = False
    RULED: bool = False  # whether it shows the metre grid
    WATER: bool = False


def _variant(frame: Frame, key: MeshKey) -> _Variant:
    if isinstance(key.mesh, Model):
        is_textured = any(it.picture for it in key.mesh.patches)
        is_ruled = frame.metre_grid and not (is_textured or key.is_copied)
        return _Variant(True, is_textured, any(it.glow for it in key.mesh.patches), is_ruled)
    is_plain = key.mesh in (meshes.box(), meshes.cylinder())
    return _Variant(RULED=frame.metre_grid and is_plain, WATER=isinstance(key.mesh, Sea))


def _in_order(batches: Mapping[MeshKey, Array], rank: Callable[[MeshKey, Array], Rank]) -> Runs:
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
