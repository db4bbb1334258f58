"""Shaders, geometry and textures, made as frames need them. The last two go once a frame no longer draws them."""

from typing import Any

from runtime.assets.model import Model, Picture
from runtime.geometry.meshes import Mesh
from runtime.geometry.outlines import Outline
from runtime.geometry.rotations import Array
from runtime.render.gl import Geometry, Program
from runtime.render.textures import GLOW_UNIT, SKIN_UNIT, WHITE, Sampling, Skin

NO_TINT = (0.0, 0.0, 0.0, 0.0)


class Gpu:
    def __init__(self) -> None:
        self.geometry: dict[Mesh | Outline, Geometry] = {}
        self.skins: dict[tuple[Picture, Sampling], Skin] = {}
        self._programs: dict[tuple[object, ...], Program] = {}
        self._drawn: set[object] = set()

    def program(self, name: str, **defines: int) -> Program:
        key = (name, *defines.values())
        if key not in self._programs:
            self._programs[key] = Program(name, defines)
        return self._programs[key]

    def plain(self, to_clip: Array, tint: Any = NO_TINT, nudge: Any = (0, 0), opacity: float = 1.0) -> None:
        self.program("plain").use(to_clip=to_clip, tint=tint, nudge=nudge, opacity=opacity)

    def draw(
        self,
        source: Mesh | Outline,
        matrices: Array,
        paints: Array,
        sampling: Sampling | None = None,
        blends: bool | None = None,
    ) -> None:
        """With a `sampling`, a model gets its textures, and `blends` picks the patches that do or that don't."""
        if source not in self.geometry:
            self.geometry[source] = Geometry(source)
        self._drawn.add(source)
        geometry, start = self.geometry[source], 0
        geometry.place(matrices, paints)
        if sampling is None or not isinstance(source, Model):
            geometry.draw()
            return
        for patch in source.patches:
            if blends in (None, patch.blends):
                self._skin(patch.picture or WHITE, sampling).bind(SKIN_UNIT)
                self._skin(patch.glow or WHITE, sampling).bind(GLOW_UNIT)
                geometry.draw(start, patch.triangles)
            start += patch.triangles

    def end_frame(self) -> None:
        for source in [it for it in self.geometry if it not in self._drawn]:
            self.geometry.pop(source).release()
        for key in [it for it in self.skins if it not in self._drawn]:
            self.skins.pop(key).release()
        self._drawn = set()

    def release(self, keep_shaders: bool) -> None:
        self._drawn = set()
        self.end_frame()
        while self._programs and not keep_shaders:
            self._programs.popitem()[1].release()

    def _skin(self, picture: Picture, sampling: Sampling) -> Skin:
        if (key := (picture, sampling)) not in self.skins:
            self.skins[key] = Skin(*key)
        self._drawn.add(key)
        return self.skins[key]
