"""The bloom effect: a halo around emissive surfaces that are brighter than the scene's threshold."""

import math
from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from OpenGL import GL

from runtime.geometry import meshes
from runtime.geometry.instances import placements
from runtime.geometry.rotations import Array
from runtime.render.frame import Frame
from runtime.render.gl import adding
from runtime.render.gpu import Gpu
from runtime.render.surfaces import draw_plain
from runtime.render.textures import SKIN_UNIT, Target
from runtime.tree.draw_list import MeshKey

_ROWS = 120  # the height of the bloom buffers; it is fixed, so a halo covers the same fraction of any window
_REACH = 4
_GAIN = 2.5
_TILE = 8  # in pixels of the bloom buffers; less than the width of a halo


class Bloom:
    def __init__(self) -> None:
        self.targets: list[Target] = []

    def release(self) -> None:
        while self.targets:
            self.targets.pop().release()

    def gather(self, gpu: Gpu, frame: Frame, batches: Mapping[MeshKey, Array], pixels: tuple[int, int]) -> bool:
        """Renders and blurs the emissive surfaces. Returns whether any is bright enough to bloom.

        It runs before the scene is drawn, so that `composite` need not wait for that drawing to finish.
        """
        environment = frame.draw_list.tree.settings["environment"]
        bloom, exposure = environment["bloom"], environment["exposure"]
        if not bloom or not bloom["strength"]:
            return False
        bright = [key for key, rows in batches.items() if rows["paint"][:, 4:7].max() * exposure > bloom["threshold"]]
        if not bright:
            return False
        size = (max(round(_ROWS * pixels[0] / pixels[1]), 1), _ROWS)
        if not self.targets or self.targets[0].size != size:
            self.release()
            self.targets = [Target(size), Target(size)]
        sharp, blurred = self.targets
        sharp.begin()
        gpu.program("halo").use(to_clip=frame.view.matrix, brightness=(exposure, bloom["threshold"]))
        bright_or_occluding = (
            (key, rows) for key, rows in batches.items() if key in bright or not (key.is_copied or key.see_through)
        )
        draw_plain(gpu, frame, bright_or_occluding)
        for source, target, stride in ((sharp, blurred, (1.5, 0)), (blurred, sharp, (0, 1.5))):
            target.begin()
            _copy(gpu, source, _REACH, _tiles(1, 1), stride=np.divide(stride, size), gain=1.0)
        GL.glFlush()
        return True

    def add(self, gpu: Gpu, frame: Frame) -> None:
        halo = self.targets[0]
        strength = frame.draw_list.tree.settings["environment"]["bloom"]["strength"]
        columns, rows = (math.ceil(side / _TILE) for side in halo.size)
        GL.glDisable(GL.GL_DEPTH_TEST)
        with adding():
            _copy(gpu, halo, 0, _tiles(columns, rows), stride=(0, 0), gain=strength * _GAIN)


def _copy(gpu: Gpu, source: Target, radius: int, tiles: Array, **uniforms: object) -> None:
    source.bind(SKIN_UNIT)
    gpu.program("blur", REACH=radius).use(map_source=SKIN_UNIT, **uniforms)
    gpu.draw(meshes.square(), tiles, np.zeros((len(tiles), 12)))


@lru_cache(maxsize=4)
def _tiles(columns: int, rows: int) -> Array:
    """Returns the matrices of a grid of squares that fills the image, from 0 to 1 on each axis."""
    size = 1 / np.array([columns, rows, 1])
    return placements((np.indices((columns, rows, 1)).reshape(3, -1).T + 0.5) * size, size[None])
