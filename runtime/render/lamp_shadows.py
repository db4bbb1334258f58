"""The shadow maps of omni and spot lights. A map is drawn again only when its lamp, or a mesh in its view, changes."""

from collections.abc import Mapping

import numpy as np

from diorama.runtime.geometry.instances import instance_matrices
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.render import opengl as GL
from diorama.runtime.render.frame import Frame
from diorama.runtime.render.gpu_cache import GpuCache
from diorama.runtime.render.lamps import Lamp
from diorama.runtime.render.mesh_passes import draw_shadow_casters
from diorama.runtime.render.surface_passes import is_cut_out
from diorama.runtime.render.textures import ShadowMapArray
from diorama.runtime.tree.drawing.draw_list import MeshKey

_MAX_BULB_SIZE = 1.0  # a mesh around a lamp that is smaller than this is its bulb, and lets the light out
_SIDE_PLANES = np.array([[1, 0, 0, 1], [-1, 0, 0, 1], [0, 1, 0, 1], [0, -1, 0, 1]])  # of a view, in clip space


class LampShadows:
    def __init__(self) -> None:
        self.maps: ShadowMapArray | None = None
        self._contents: dict[int, object] = {}  # what each layer was drawn from

    def release(self) -> None:
        if self.maps:
            self.maps.release()
        self.maps, self._contents = None, {}

    def update(self, gpu: GpuCache, frame: Frame, lamps: list[Lamp], batches: Mapping[MeshKey, Array]) -> None:
        """Brings the maps up to date, with one layer for each view of each lamp, and binds them."""
        views = [(lamp, lamp.to_clip(view)) for lamp in lamps for view in lamp.shadow_views]
        side = frame.render_settings.lamp_shadow_size
        if self.maps and (not views or self.maps.side != side or self.maps.layers < len(views)):
            self.release()
        if not views:
            return
        self.maps = self.maps or ShadowMapArray(side, len(views))
        casters = _Casters(frame, batches)
        GL.glDisable(GL.GL_CULL_FACE)
        for layer, (lamp, to_clip) in enumerate(views):
            chosen = casters.in_view(lamp, to_clip)
            contents = (to_clip.tobytes(), casters.contents(chosen))
            if self._contents.get(layer) != contents:
                self._contents[layer] = contents
                self.maps.begin(layer)
                draw_shadow_casters(gpu, frame, to_clip, casters.batches(chosen))
        self.maps.bind()


class _Casters:
    """Every instance that casts shadows, with its bounds in the world. A choice of them is an array of indices."""

    def __init__(self, frame: Frame, batches: Mapping[MeshKey, Array]) -> None:
        self._runs = [run for run in batches.items() if run[0].casts_shadow]
        counts = [len(rows) for _, rows in self._runs]
        self._starts = np.cumsum([0, *counts])
        self._run_of = np.repeat(np.arange(len(counts)), counts)
        self._matrices = np.concatenate(
            [np.zeros((0, 4, 4)), *(instance_matrices(rows, frame.matrices) for _, rows in self._runs)]
        )
        bounds = np.reshape([key.mesh.bounds for key, _ in self._runs], (-1, 2, 3))[self._run_of]
        bases = self._matrices[:, :3, :3]
        self._centres = np.einsum("nij,nj->ni", bases, bounds.mean(axis=1)) + self._matrices[:, :3, 3]
        self._half_sizes = np.einsum("nij,nj->ni", np.abs(bases), np.ptp(bounds, axis=1)) / 2
        is_solid = np.array([not is_cut_out(key) for key, _ in self._runs], bool)[self._run_of]
        self._may_be_bulb = is_solid & (self._half_sizes.max(axis=1) * 2 < _MAX_BULB_SIZE)

    def in_view(self, lamp: Lamp, to_clip: Array) -> Array:
        gaps = np.linalg.norm(np.maximum(np.abs(self._centres - lamp.position) - self._half_sizes, 0), axis=1)
        near = np.flatnonzero((gaps < lamp.shadow_far) & ~(self._may_be_bulb & (gaps == 0)))
        planes = (_SIDE_PLANES @ to_clip).T
        inside = self._centres[near] @ planes[:3] + planes[3] + self._half_sizes[near] @ np.abs(planes[:3])
        return near[(inside >= 0).all(axis=1)]

    def contents(self, chosen: Array) -> object:
        """Returns a value that is equal for as long as these instances cast the same shadows."""
        runs, counts = np.unique(self._run_of[chosen], return_counts=True)
        return [self._runs[it][0] for it in runs], counts.tolist(), self._matrices[chosen].tobytes()

    def batches(self, chosen: Array) -> dict[MeshKey, Array]:
        runs = self._run_of[chosen]
        return {self._runs[it][0]: self._runs[it][1][chosen[runs == it] - self._starts[it]] for it in np.unique(runs)}
