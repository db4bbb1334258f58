"""Draws 3D surfaces with their materials: lit for the picture, and cut out for a shadow map."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple, get_args

import numpy as np

from diorama.runtime.assets.model import Model, Submesh
from diorama.runtime.assets.shading import NO_UV_TRANSFORM, AlphaMode, Shading, TextureMap, UvMapping
from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.instances import instance_matrices
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.waves import WaterMesh
from diorama.runtime.render import opengl as GL
from diorama.runtime.render.frame import Frame
from diorama.runtime.render.gl import ShaderProgram, set_capability
from diorama.runtime.render.gpu_cache import GpuCache
from diorama.runtime.render.lighting import Lighting
from diorama.runtime.render.submesh_order import back_to_front
from diorama.runtime.render.textures import MAP_UNITS, Sampling
from diorama.runtime.tree.drawing.draw_list import MeshKey

DrawRuns = Iterable[tuple[MeshKey, Array]]

_MAP_UNIFORMS = dict(
    zip(
        ("map_albedo", "map_emission", "map_normal", "map_roughness", "map_metalness", "map_occlusion"),
        MAP_UNITS,
        strict=True,
    )
)
_MAP_SAMPLINGS = (*[Sampling.COLOR_MAP] * 2, *[Sampling.DATA_MAP] * 4)
_MATTE_ROUGHNESS = 0.9  # where sky_light.glsl has faded reflections out
_PLAIN = Shading()
_WATER = Shading(is_double_sided=True)


class _ShaderVariant(NamedTuple):
    """The defines of surface.glsl that a submesh needs. The field names are the shader's."""

    ALBEDO_MAP: bool
    EMISSION_MAP: bool
    NORMAL_MAP: bool
    ROUGHNESS_MAP: bool
    METALNESS_MAP: bool
    OCCLUSION_MAP: bool
    UV_MAPPING: int
    UV_TRANSFORMS: bool
    ALPHA_MODE: int
    UNLIT: bool
    DOUBLE_SIDED: bool
    MODEL: bool
    VERTEX_MATERIAL: bool  # whether its colour, finish and emission are in its vertices
    RULED: bool  # whether it shows the metre grid
    WATER: bool
    GLOSSY: bool  # whether any of it is smooth enough to reflect the panorama


def submeshes_of(key: MeshKey) -> tuple[Submesh, ...]:
    if isinstance(key.mesh, Model) and key.shading is None:
        return key.mesh.submeshes
    shading = key.shading or (_WATER if isinstance(key.mesh, WaterMesh) else _PLAIN)
    return (Submesh(len(key.mesh.triangles), shading),)


def is_cut_out(key: MeshKey) -> bool:
    return any(it.shading.alpha_mode == "mask" for it in submeshes_of(key))


class SurfacePass:
    """Draws runs with the variants of one shader. Each variant is given the pass's uniforms once."""

    def __init__(
        self, gpu: GpuCache, frame: Frame, shader: str, defines: Mapping[str, int], uniforms: Mapping[str, Any]
    ) -> None:
        self._gpu = gpu
        self._frame = frame
        self._shader = shader
        self._defines = defines
        self._uniforms = {**uniforms, **_MAP_UNIFORMS}
        self._programs: dict[_ShaderVariant, ShaderProgram] = {}

    @classmethod
    def lit(cls, gpu: GpuCache, frame: Frame, light: Lighting) -> "SurfacePass":
        return cls(gpu, frame, "lit", light.defines, {"to_clip": frame.view.matrix, **light.uniforms})

    def draw(self, runs: DrawRuns, blended: bool | None = None, culls: bool = True) -> None:
        """`blended` selects the transparent submeshes (True), the opaque ones (False) or all (None)."""
        for key, rows in runs:
            matrices = instance_matrices(rows, self._frame.matrices)
            selected = None if key.is_transparent else blended
            for front_face, chosen in _by_winding(key, matrices):
                GL.glFrontFace(front_face)
                self._draw_instances(key, matrices[chosen], rows["paint"][chosen], selected, culls)
        GL.glFrontFace(GL.GL_CCW)
        GL.glDisable(GL.GL_CULL_FACE)

    def _draw_instances(self, key: MeshKey, matrices: Array, paints: Array, blended: bool | None, culls: bool) -> None:
        submeshes = submeshes_of(key)
        may_reflect = bool(self._defines.get("PANORAMA"))
        starts = [0, *accumulate(it.triangles for it in submeshes)]
        batches: list[tuple[slice, Sequence[int]]] = [(slice(None), range(len(submeshes)))]
        if blended is not False and isinstance(key.mesh, Model) and sum(it.is_transparent for it in submeshes) > 1:
            batches = back_to_front(key.mesh, matrices, self._frame.view.forward)
        for instances, order in batches:
            geometry = self._gpu.instances_of(key.mesh, matrices[instances], paints[instances])
            for index in order:
                submesh = submeshes[index]
                if blended in (None, submesh.is_transparent):
                    set_capability(GL.GL_CULL_FACE, culls and not submesh.shading.is_double_sided)
                    self._use_shading(key, submesh.shading, may_reflect and _is_glossy(key, submesh.shading, paints))
                    geometry.draw(starts[index], submesh.triangles)

    def _use_shading(self, key: MeshKey, shading: Shading, is_glossy: bool) -> None:
        variant = _shader_variant(self._frame, key, shading, is_glossy)
        if variant not in self._programs:
            self._programs[variant] = self._gpu.program(self._shader, **self._defines, **variant._asdict())
            self._programs[variant].use(**self._uniforms)
        uniforms: dict[str, Any] = dict(key.mesh.uniforms) if isinstance(key.mesh, WaterMesh) else {}
        if variant.NORMAL_MAP or variant.OCCLUSION_MAP or shading.alpha_mode == "mask":
            uniforms["strengths"] = (shading.normal_scale, shading.occlusion_strength, shading.alpha_cutoff)
        if variant.UV_TRANSFORMS:
            uniforms["uv_rows"], uniforms["uv_offsets"] = _uv_transforms(shading.maps)
        self._programs[variant].use(**uniforms)
        for texture_map, unit, sampling in zip(shading.maps, MAP_UNITS, _MAP_SAMPLINGS, strict=True):
            if texture_map:
                self._gpu.texture(texture_map.image, sampling).bind_with(texture_map.sampler, unit)


def _by_winding(key: MeshKey, matrices: Array) -> list[tuple[int, Array | slice]]:
    """Splits instances by which way their front faces are wound, which mirroring reverses.

    A primitive needs no split, since the vertex shader flips it back.
    """
    if not isinstance(key.mesh, Model) or not (is_mirrored := np.linalg.det(matrices[:, :3, :3]) < 0).any():
        return [(GL.GL_CCW, slice(None))]
    return [(face, chosen) for face, chosen in ((GL.GL_CCW, ~is_mirrored), (GL.GL_CW, is_mirrored)) if chosen.any()]


def _is_glossy(key: MeshKey, shading: Shading, paints: Array) -> bool:
    if isinstance(key.mesh, Model) and key.shading is None:
        roughness = key.mesh.min_roughness
    else:
        roughness = float(paints[:, 8].min(initial=1))
    return roughness < _MATTE_ROUGHNESS or shading.roughness_map is not None


def _shader_variant(frame: Frame, key: MeshKey, shading: Shading, is_glossy: bool) -> _ShaderVariant:
    is_model = isinstance(key.mesh, Model)
    suits_grid = not key.is_instanced if is_model else key.mesh in (meshes.box(), meshes.cylinder())
    return _ShaderVariant(
        ALBEDO_MAP=bool(shading.albedo_map),
        EMISSION_MAP=bool(shading.emission_map),
        NORMAL_MAP=bool(shading.normal_map),
        ROUGHNESS_MAP=bool(shading.roughness_map),
        METALNESS_MAP=bool(shading.metalness_map),
        OCCLUSION_MAP=bool(shading.occlusion_map),
        UV_MAPPING=get_args(UvMapping).index(shading.uv_mapping),
        UV_TRANSFORMS=any(it and (it.uv_set or it.transform != NO_UV_TRANSFORM) for it in shading.maps),
        ALPHA_MODE=get_args(AlphaMode).index(shading.alpha_mode),
        UNLIT=shading.is_unlit,
        DOUBLE_SIDED=shading.is_double_sided,
        MODEL=is_model,
        VERTEX_MATERIAL=is_model and key.shading is None,
        RULED=frame.metre_grid and suits_grid and not shading.albedo_map,
        WATER=isinstance(key.mesh, WaterMesh),
        GLOSSY=is_glossy,
    )


def _uv_transforms(maps: tuple[TextureMap | None, ...]) -> tuple[Array, Array]:
    """Returns, for each map, two rows that multiply both UV sets side by side, and an offset."""
    rows, offsets = np.zeros((len(maps), 2, 2, 2)), np.zeros((len(maps), 2))
    for index, texture_map in enumerate(maps):
        if texture_map:
            transform = np.array(texture_map.transform)
            rows[index, :, texture_map.uv_set], offsets[index] = transform[:, :2], transform[:, 2]
    return rows.reshape(-1, 4), offsets
