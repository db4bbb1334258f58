"""Draws the sky, which is a gradient or a panorama, and keeps the panorama on the GPU."""

import numpy as np

from diorama.runtime.assets.panorama import Panorama
from diorama.runtime.geometry import meshes
from diorama.runtime.render.frame import Frame
from diorama.runtime.render.gpu_cache import GpuCache
from diorama.runtime.render.lighting import Lighting
from diorama.runtime.render.textures import PANORAMA_UNIT, REFLECTION_UNIT, PanoramaTexture
from diorama.runtime.tree.drawing.environment import has_sky


class SkyPass:
    def __init__(self) -> None:
        self.textures: dict[int, PanoramaTexture] = {}  # by texture unit
        self._panorama: Panorama | None = None

    def release(self) -> None:
        for texture in self.textures.values():
            texture.release()
        self.textures, self._panorama = {}, None

    def bind(self, panorama: Panorama | None) -> None:
        """Binds a panorama and its reflections, for the surfaces and the sky that follow."""
        if panorama is not self._panorama:
            self.release()
            self._panorama = panorama
            if panorama:
                self.textures[PANORAMA_UNIT] = PanoramaTexture([panorama.pixels])
                self.textures[REFLECTION_UNIT] = PanoramaTexture(panorama.reflections)
        for unit, texture in self.textures.items():
            texture.bind(unit)

    def draw(self, gpu: GpuCache, frame: Frame, light: Lighting) -> None:
        if not has_sky(frame.draw_list.tree) or frame.hides_meshes or frame.view.is_orthographic:
            return
        unproject = np.diag([*1 / frame.view.projection.diagonal()[:2], 1, 0])
        unproject[:2, 2] = frame.view.lens_shift * unproject.diagonal()[:2]
        defines = {"GRADED": light.defines["GRADED"]}
        if light.panorama:
            defines |= {"FILMIC": light.defines["FILMIC"], "HDR": light.panorama.is_hdr}
        program = gpu.program("panorama_sky" if light.panorama else "sky", **defines)
        program.use(to_direction=frame.view.camera @ unproject, **light.sky)
        gpu.draw(meshes.square(), np.eye(4)[None], np.zeros((1, 12)))
