"""The bloom effect: a halo around emissive surfaces that are brighter than the scene's threshold."""

import math
from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from diorama.runtime.assets.model import Model
from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.instances import instance_transforms
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.render import opengl as GL
from diorama.runtime.render.frame import Frame
from diorama.runtime.render.gl import additive_blending
from diorama.runtime.render.gpu_cache import GpuCache
from diorama.runtime.render.mesh_passes import draw_untextured
from diorama.runtime.render.surface_passes import SurfacePass
from diorama.runtime.render.textures import ALBEDO_UNIT, RenderTarget
from diorama.runtime.tree.drawing.draw_list import MeshKey

_BUFFER_HEIGHT = 120  # the height of the bloom buffers; it is fixed, so a halo covers the same fraction of any window
_BLUR_RADIUS = 4
_GAIN = 2.5
_BLACK = (0.0, 0.0, 0.0, 1.0)
_TILE_SIZE = 8  # in pixels of the bloom buffers; less than the width of a halo


class Bloom:
    def __init__(self) -> None:
        self.targets: list[RenderTarget] = []

    def release(self) -> None:
        while self.targets:
            self.targets.pop().release()

    def render_glow(
        self, gpu: GpuCache, frame: Frame, batches: Mapping[MeshKey, Array], pixels: tuple[int, int]
    ) -> bool:
        """Renders and blurs the emissive surfaces. Returns whether any is bright enough to bloom.

        It runs before the scene is drawn, so that `composite` need not wait for that drawing to finish.
        """
        environment = frame.draw_list.tree.settings["environment"]
        bloom, exposure = environment["bloom"], environment["exposure"]
        if not bloom or not bloom["strength"]:
            return False
        bright = [key for key, rows in batches.items() if _peak_emission(key, rows) * exposure > bloom["threshold"]]
        if not bright:
            return False
        size = (max(round(_BUFFER_HEIGHT * pixels[0] / pixels[1]), 1), _BUFFER_HEIGHT)
        if not self.targets or self.targets[0].size != size:
            self.release()
            self.targets = [RenderTarget(size), RenderTarget(size)]
        sharp, blurred = self.targets
        sharp.begin()
        gpu.use_unlit_program(frame.view.matrix, _BLACK)
        occluding = (key for key in batches if not (key in bright or key.is_instanced or key.is_transparent))
        draw_untextured(gpu, frame, [(key, batches[key]) for key in occluding])
        uniforms = {"to_clip": frame.view.matrix, "brightness": (exposure, bloom["threshold"])}
        SurfacePass(gpu, frame, "halo", {}, uniforms).draw([(key, batches[key]) for key in bright if not key.blend])
        for source, target, stride in ((sharp, blurred, (1.5, 0)), (blurred, sharp, (0, 1.5))):
            target.begin()
            _draw_blurred(gpu, source, _BLUR_RADIUS, _tile_matrices(1, 1), stride=np.divide(stride, size), gain=1.0)
        GL.glFlush()
        return True

    def composite(self, gpu: GpuCache, frame: Frame) -> None:
        halo = self.targets[0]
        strength = frame.draw_list.tree.settings["environment"]["bloom"]["strength"]
        columns, rows = (math.ceil(side / _TILE_SIZE) for side in halo.size)
        GL.glDisable(GL.GL_DEPTH_TEST)
        with additive_blending():
            _draw_blurred(gpu, halo, 0, _tile_matrices(columns, rows), stride=(0, 0), gain=strength * _GAIN)


def _peak_emission(key: MeshKey, rows: Array) -> float:
    """Returns the most that a batch may emit, before any emission map dims it."""
    own = key.mesh.peak_emission if isinstance(key.mesh, Model) and key.shading is None else 0.0
    return float(rows["paint"][:, 4:7].max()) + own


def _draw_blurred(gpu: GpuCache, source: RenderTarget, radius: int, tiles: Array, **uniforms: object) -> None:
    source.bind(ALBEDO_UNIT)
    gpu.program("blur", REACH=radius).use(map_source=ALBEDO_UNIT, **uniforms)
    gpu.draw(meshes.square(), tiles, np.zeros((len(tiles), 12)))


@lru_cache(maxsize=4)
def _tile_matrices(columns: int, rows: int) -> Array:
    """Returns the matrices of a grid of squares that fills the image, from 0 to 1 on each axis."""
    size = 1 / np.array([columns, rows, 1])
    return instance_transforms((np.indices((columns, rows, 1)).reshape(3, -1).T + 0.5) * size, size[None])
