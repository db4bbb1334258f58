"""Thin wrappers of OpenGL programs and blend state. All calls need their context to be current."""

import ctypes
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from diorama import resources
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.render import opengl as GL

_MAX_LOG_BYTES = 8192
_VECTOR_SETTERS = {1: "glUniform1fv", 2: "glUniform2fv", 3: "glUniform3fv", 4: "glUniform4fv"}


def is_software() -> bool:
    name = ctypes.string_at(GL.glGetString(GL.GL_RENDERER)).lower()
    return any(word in name for word in (b"llvmpipe", b"softpipe", b"software", b"swiftshader"))


def raise_on_error() -> None:
    """Raises RuntimeError if any call has failed since the last check."""
    if code := GL.glGetError():
        raise RuntimeError(f"OpenGL reports error {code:#06x}.")


def new_name(generate: Callable[..., None]) -> int:
    """Returns the name of a new object, given a function such as `glGenBuffers`."""
    names = (ctypes.c_uint * 1)()
    generate(1, names)
    return names[0]


def delete_names(delete: Callable[..., None], *names: int) -> None:
    delete(len(names), (ctypes.c_uint * len(names))(*names))


def pointer_to(data: Array) -> ctypes.c_void_p:
    """Returns a pointer to an array's values in C order, which keeps them alive."""
    return np.ascontiguousarray(data).ctypes.data_as(ctypes.c_void_p)


def _failure(name: int, status: int, get_parameter: Callable[..., None], get_log: Callable[..., None]) -> str | None:
    """Returns the log of a shader or a program whose status is false."""
    value, log = (ctypes.c_int * 1)(), ctypes.create_string_buffer(_MAX_LOG_BYTES)
    get_parameter(name, status, value)
    if value[0]:
        return None
    get_log(name, len(log), None, log)
    return log.value.decode(errors="replace") or "The driver gives no reason."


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
            text = ctypes.cast(ctypes.create_string_buffer((header + source).encode()), ctypes.POINTER(ctypes.c_char))
            GL.glShaderSource(shader, 1, ctypes.pointer(text), None)
            GL.glCompileShader(shader)
            if log := _failure(shader, GL.GL_COMPILE_STATUS, GL.glGetShaderiv, GL.glGetShaderInfoLog):
                raise RuntimeError(f"The shader '{name}' does not compile: {log}")
            GL.glAttachShader(self._id, shader)
            GL.glDeleteShader(shader)
        GL.glLinkProgram(self._id)
        if log := _failure(self._id, GL.GL_LINK_STATUS, GL.glGetProgramiv, GL.glGetProgramInfoLog):
            raise RuntimeError(f"The shader '{name}' does not link: {log}")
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
                self._locations[name] = GL.glGetUniformLocation(self._id, name.encode())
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
