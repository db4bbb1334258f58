"""A cache of shaders, geometry and textures, created on demand. Geometry and textures are freed once unused."""

from typing import Any

from diorama.runtime.assets.model import ImageData, Model
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.wireframes import Wireframe
from diorama.runtime.render.geometry import GpuGeometry
from diorama.runtime.render.gl import ShaderProgram
from diorama.runtime.render.mesh_detail import MeshDetail
from diorama.runtime.render.shared_textures import shared_textures
from diorama.runtime.render.textures import ALBEDO_UNIT, WHITE, ImageTexture, Sampling

NO_TINT = (0.0, 0.0, 0.0, 0.0)


class GpuCache:
    def __init__(self) -> None:
        self.geometry: dict[Mesh | Wireframe, GpuGeometry] = {}
        self.textures: dict[tuple[ImageData, Sampling], ImageTexture] = {}
        self.detail: MeshDetail | None = None  # set for a frame that has too much to draw in full
        self.pixel_ratio = 1.0  # of the frame: device pixels for each pixel of its view
        self._programs: dict[tuple[object, ...], ShaderProgram] = {}
        self._used_this_frame: set[object] = set()

    def program(self, name: str, **defines: int) -> ShaderProgram:
        key = (name, *defines.values())
        if key not in self._programs:
            self._programs[key] = ShaderProgram(name, defines)
        return self._programs[key]

    def use_unlit_program(self, to_clip: Array, tint: Any = NO_TINT, nudge: Any = (0, 0), opacity: float = 1.0) -> None:
        self.program("plain").use(to_clip=to_clip, tint=tint, nudge=nudge, opacity=opacity)

    def instances_of(self, source: Mesh | Wireframe, matrices: Array, paints: Array) -> GpuGeometry:
        """Returns the geometry of a mesh or an outline, ready to draw these instances."""
        if (geometry := self.geometry.get(source)) is None:
            geometry = self.geometry[source] = GpuGeometry(source)
        self._used_this_frame.add(source)
        geometry.bind(matrices, paints, self.detail.coarse_version(source, matrices) if self.detail else None)
        return geometry

    def draw(self, source: Mesh | Wireframe, matrices: Array, paints: Array, sampling: Sampling | None = None) -> None:
        """Draws instances of a mesh or an outline. With `sampling`, a model's images are bound."""
        geometry = self.instances_of(source, matrices, paints)
        if sampling is None or not isinstance(source, Model):
            geometry.draw()
            return
        start = 0
        for submesh in source.submeshes:
            self.texture(submesh.albedo_texture or WHITE, sampling).bind(ALBEDO_UNIT)
            geometry.draw(start, submesh.triangles)
            start += submesh.triangles

    def end_frame(self) -> None:
        for source in [it for it in self.geometry if it not in self._used_this_frame]:
            self.geometry.pop(source).release()
        for key in [it for it in self.textures if it not in self._used_this_frame]:
            self.textures.pop(key).release()
        shared_textures.release_unused()
        self._used_this_frame = set()

    def release(self, keep_shaders: bool) -> None:
        self._used_this_frame = set()
        self.end_frame()
        if not keep_shaders:
            for program in self._programs.values():
                program.release()
            self._programs.clear()

    def texture(self, image: ImageData, sampling: Sampling) -> ImageTexture:
        if shared_textures.suits(image, sampling):
            return shared_textures.get(image, sampling)
        key = (image, sampling)
        if key not in self.textures:
            self.textures[key] = ImageTexture(image, sampling)
        self._used_this_frame.add(key)
        return self.textures[key]
