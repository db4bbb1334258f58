"""Thin wrappers of OpenGL programs, buffers and blend state. All calls need their context to be current."""

import ctypes
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
from OpenGL import GL
from OpenGL.raw.GL.VERSION.GL_1_5 import glBufferData
from OpenGL.raw.GL.VERSION.GL_2_0 import glVertexAttribPointer  # the wrapped one needs to know GLX from EGL
from OpenGL.raw.GL.VERSION.GL_3_1 import glDrawElementsInstanced

from diorama import resources
from diorama.runtime.assets.model import Model
from diorama.runtime.geometry.meshes import Mesh
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.wireframes import Wireframe

_INSTANCE_ATTRIBUTES = range(2, 8)
_MODEL_ATTRIBUTES = range(8, 11)
_SECOND_UV_ATTRIBUTE = range(11, 12)
_VECTOR_SETTERS = {1: "glUniform1fv", 2: "glUniform2fv", 3: "glUniform3fv", 4: "glUniform4fv"}


def is_software() -> bool:
    name = GL.glGetString(GL.GL_RENDERER).lower()
    return any(word in name for word in (b"llvmpipe", b"softpipe", b"software", b"swiftshader"))


def _source(name: str) -> str:
    """Returns a shader's text, with the files that its `#include` lines name."""
    return re.sub(r'#include "(.+)"', lambda match: _source(match[1]), resources.text(f"shaders/{name}"))


class ShaderProgram:
    def __init__(self, name: str, defines: Mapping[str, int]) -> None:
        header = "#version 330 core\n" + "".join(f"#define {key} {value:d}\n" for key, value in defines.items())
        sources = {
            GL.GL_VERTEX_SHADER: _source("instance.glsl") + _source(f"{name}.vert"),
            GL.GL_FRAGMENT_SHADER: _source("grade.glsl") + _source(f"{name}.frag"),
        }
        self._id = GL.glCreateProgram()
        for stage, source in sources.items():
            shader = GL.glCreateShader(stage)
            GL.glShaderSource(shader, header + source)
            GL.glCompileShader(shader)
            if not GL.glGetShaderiv(shader, GL.GL_COMPILE_STATUS):
                raise RuntimeError(f"The shader '{name}' does not compile: {GL.glGetShaderInfoLog(shader)}")
            GL.glAttachShader(self._id, shader)
            GL.glDeleteShader(shader)
        GL.glLinkProgram(self._id)
        if not GL.glGetProgramiv(self._id, GL.GL_LINK_STATUS):
            raise RuntimeError(f"The shader '{name}' does not link: {GL.glGetProgramInfoLog(self._id)}")
        self._locations: dict[str, int] = {}
        self._values: dict[str, bytes] = {}  # a program keeps its uniforms, and setting one is slow in Python

    def use(self, **uniforms: Any) -> None:
        """Makes this the current program, and sets its uniforms.

        Names that start with `to_` are 4×4 matrices, and those that start with `map_` are texture units. The rest are
        floats, vectors, or arrays of vectors.
        """
        GL.glUseProgram(self._id)
        for name, value in uniforms.items():
            if name not in self._locations:
                self._locations[name] = GL.glGetUniformLocation(self._id, name)
            if self._locations[name] < 0:  # this variant does not use it
                continue
            numbers = np.ascontiguousarray(value, dtype=np.float32)
            if self._values.get(name) == (value_bytes := numbers.tobytes()):
                continue
            self._values[name] = value_bytes
            if name.startswith("to_"):
                GL.glUniformMatrix4fv(self._locations[name], 1, True, numbers)
            elif name.startswith("map_"):
                GL.glUniform1i(self._locations[name], value)
            else:
                width = numbers.shape[-1]
                getattr(GL, _VECTOR_SETTERS[width])(self._locations[name], numbers.size // width, numbers)

    def release(self) -> None:
        GL.glDeleteProgram(self._id)


class GpuGeometry:
    """A mesh or an outline on the GPU, drawn many times in one call."""

    def __init__(self, source: Mesh | Wireframe) -> None:
        if isinstance(source, Mesh):
            vertices, indices = np.hstack([source.vertices, source.normals]), source.triangles
        else:
            points, indices = np.unique(source.segments.reshape(-1, 3), axis=0, return_inverse=True)
            vertices = np.hstack([points, points])
        self._mode = GL.GL_TRIANGLES if isinstance(source, Mesh) else GL.GL_LINES
        self._index_count = indices.size
        self._instance_count = 0
        self._vertex_array = GL.glGenVertexArrays(1)
        self._buffers = GL.glGenBuffers(5)
        GL.glBindVertexArray(self._vertex_array)
        _upload_buffer(GL.GL_ELEMENT_ARRAY_BUFFER, self._buffers[0], indices.astype(np.uint32), GL.GL_STATIC_DRAW)
        _upload_buffer(GL.GL_ARRAY_BUFFER, self._buffers[1], vertices.astype(np.float32), GL.GL_STATIC_DRAW)
        _set_vertex_attributes(range(2), width=3, divisor=0)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffers[2])
        _set_vertex_attributes(_INSTANCE_ATTRIBUTES, width=4, divisor=1)
        if isinstance(source, Model):
            _upload_buffer(
                GL.GL_ARRAY_BUFFER, self._buffers[3], source.vertex_attributes.astype(np.float32), GL.GL_STATIC_DRAW
            )
            _set_vertex_attributes(_MODEL_ATTRIBUTES, width=4, divisor=0)
        if isinstance(source, Model) and source.second_uvs is not None:
            _upload_buffer(
                GL.GL_ARRAY_BUFFER, self._buffers[4], source.second_uvs.astype(np.float32), GL.GL_STATIC_DRAW
            )
            _set_vertex_attributes(_SECOND_UV_ATTRIBUTE, width=2, divisor=0)

    def set_instances(self, matrices: Array, paints: Array) -> None:
        """Uploads the matrix and the material values of each instance, for the draws that follow."""
        instances = np.concatenate([matrices[:, :3].reshape(-1, 12), paints], axis=1, dtype=np.float32)
        GL.glBindVertexArray(self._vertex_array)
        _upload_buffer(GL.GL_ARRAY_BUFFER, self._buffers[2], instances, GL.GL_STREAM_DRAW)
        self._instance_count = len(instances)

    def draw(self, first_triangle: int = 0, triangles: int | None = None) -> None:
        count = self._index_count if triangles is None else 3 * triangles
        start = ctypes.c_void_p(12 * first_triangle)
        glDrawElementsInstanced(self._mode, count, GL.GL_UNSIGNED_INT, start, self._instance_count)

    def release(self) -> None:
        GL.glDeleteVertexArrays(1, [self._vertex_array])
        GL.glDeleteBuffers(len(self._buffers), self._buffers)


def set_capability(capability: int, on: bool) -> None:
    if on:
        GL.glEnable(capability)
    else:
        GL.glDisable(capability)


def use_alpha_blending() -> None:
    GL.glBlendFuncSeparate(GL.GL_SRC_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA, GL.GL_ZERO, GL.GL_ONE)


@contextmanager
def additive_blending(on: bool = True) -> Iterator[None]:
    """Uses additive blending inside the block, if `on`, and alpha blending after it."""
    if on:
        GL.glBlendFuncSeparate(GL.GL_SRC_ALPHA, GL.GL_ONE, GL.GL_ZERO, GL.GL_ONE)
    yield
    use_alpha_blending()


def _upload_buffer(target: int, buffer: int, data: Array, usage: int) -> None:
    GL.glBindBuffer(target, buffer)
    contiguous = np.ascontiguousarray(data)
    glBufferData(target, contiguous.nbytes, ctypes.c_void_p(contiguous.ctypes.data), usage)


def _set_vertex_attributes(locations: range, width: int, divisor: int) -> None:
    """Points the attributes at `locations` to interleaved float vectors in the bound buffer."""
    for index, location in enumerate(locations):
        GL.glEnableVertexAttribArray(location)
        offset = ctypes.c_void_p(4 * width * index)
        glVertexAttribPointer(location, width, GL.GL_FLOAT, False, 4 * width * len(locations), offset)
        GL.glVertexAttribDivisor(location, divisor)
