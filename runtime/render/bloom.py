"""The halo around what glows brighter than the scene's threshold."""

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

_ROWS = 120  # of its own small pictures, so a halo is the same share of any window
_REACH = 4
_GAIN = 2.5
_TILE = 8  # pixels of those pictures: less than a halo is wide


class Bloom:
    def __init__(self) -> None:
        self.targets: list[Target] = []

    def release(self) -> None:
        while self.targets:
            self.targets.pop().release()

    def gather(self, gpu: Gpu, frame: Frame, batches: Mapping[MeshKey, Array], pixels: tuple[int, int]) -> bool:
        """Whether anything glows. It comes before the scene, so that `add` need not wait for all that to be drawn."""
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
        covering = (it for it in batches.items() if it[0] in bright or not (it[0].is_copied or it[0].see_through))
        draw_plain(gpu, frame, covering)
        for source, target, stride in ((sharp, blurred, (1.5, 0)), (blurred, sharp, (0, 1.5))):
            target.begin()
            _copy(gpu, source, _REACH, _tiles(1, 1), stride=np.divide(stride, size), gain=1.0)
        GL.glFlush()
        return True

    def add(self, gpu: Gpu, frame: Frame) -> None:
        halo, strength = self.targets[0], frame.draw_list.tree.settings["environment"]["bloom"]["strength"]
        GL.glDisable(GL.GL_DEPTH_TEST)
        with adding():
            _copy(
                gpu, halo, 0, _tiles(*(-(-side // _TILE) for side in halo.size)), stride=(0, 0), gain=strength * _GAIN
            )


def _copy(gpu: Gpu, source: Target, reach: int, tiles: Array, **uniforms: object) -> None:
    source.bind(SKIN_UNIT)
    gpu.program("blur", REACH=reach).use(map_source=SKIN_UNIT, **uniforms)
    gpu.draw(meshes.square(), tiles, np.zeros((len(tiles), 12)))


@lru_cache(maxsize=4)
def _tiles(columns: int, rows: int) -> Array:
    """Matrices of squares that fill the picture, from 0 to 1 each way."""
    size = 1 / np.array([columns, rows, 1])
    return placements((np.indices((columns, rows, 1)).reshape(3, -1).T + 0.5) * size, size[None])
