"""A cache of shaders, geometry and textures, created on demand. Geometry and textures are freed once unused."""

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
        """Draws instances of a mesh or an outline.

        With `sampling`, a model's textures are bound, and `blends` selects its transparent submeshes (True), its opaque
        ones (False) or all (None).
        """
        if source not in self.geometry:
            self.geometry[source] = Geometry(source)
        self._drawn.add(source)
        geometry = self.geometry[source]
        geometry.place(matrices, paints)
        if sampling is None or not isinstance(source, Model):
            geometry.draw()
            return
        start = 0
        for submesh in source.patches:
            if blends in (None, submesh.blends):
                self._skin(submesh.picture or WHITE, sampling).bind(SKIN_UNIT)
                self._skin(submesh.glow or WHITE, sampling).bind(GLOW_UNIT)
                geometry.draw(start, submesh.triangles)
            start += submesh.triangles

    def end_frame(self) -> None:
        for source in [it for it in self.geometry if it not in self._drawn]:
            self.geometry.pop(source).release()
        for key in [it for it in self.skins if it not in self._drawn]:
            self.skins.pop(key).release()
        self._drawn = set()

    def release(self, keep_shaders: bool) -> None:
        self._drawn = set()
        self.end_frame()
        if not keep_shaders:
            for program in self._programs.values():
                program.release()
            self._programs.clear()

    def _skin(self, image: Picture, sampling: Sampling) -> Skin:
        key = (image, sampling)
        if key not in self.skins:
            self.skins[key] = Skin(image, sampling)
        self._drawn.add(key)
        return self.skins[key]
