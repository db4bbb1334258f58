"""Shaders and geometry on the GPU, made as frames need them. Geometry goes once a frame no longer draws it."""

from typing import Any

from runtime.geometry.meshes import Mesh
from runtime.geometry.outlines import Outline
from runtime.geometry.rotations import Array
from runtime.render.gl import Geometry, Program

NO_TINT = (0.0, 0.0, 0.0, 0.0)


class Gpu:
    def __init__(self) -> None:
        self.geometry: dict[Mesh | Outline, Geometry] = {}
        self._programs: dict[tuple[object, ...], Program] = {}
        self._drawn: set[Mesh | Outline] = set()

    def program(self, name: str, **defines: int) -> Program:
        key = (name, *defines.values())
        if key not in self._programs:
            self._programs[key] = Program(name, defines)
        return self._programs[key]

    def plain(self, to_clip: Array, tint: Any = NO_TINT, nudge: Any = (0, 0), opacity: float = 1.0) -> None:
        self.program("plain").use(to_clip=to_clip, tint=tint, nudge=nudge, opacity=opacity)

    def draw(self, source: Mesh | Outline, matrices: Array, paints: Array) -> None:
        if source not in self.geometry:
            self.geometry[source] = Geometry(source)
        self._drawn.add(source)
        self.geometry[source].draw(matrices, paints)

    def end_frame(self) -> None:
        for source in self.geometry.keys() - self._drawn:
            self.geometry.pop(source).release()
        self._drawn = set()

    def release(self, keep_shaders: bool) -> None:
        self._drawn = set()
        self.end_frame()
        while self._programs and not keep_shaders:
            self._programs.popitem()[1].release()
