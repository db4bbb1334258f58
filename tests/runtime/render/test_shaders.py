"""Compiling and linking shaders, with real OpenGL."""

import pytest
from PySide6.QtGui import QOffscreenSurface, QOpenGLContext

from diorama import resources
from diorama.runtime.render import opengl as GL
from diorama.runtime.render.gl import ShaderProgram, raise_on_error


def test_shaders_that_compile_but_do_not_link_are_reported_by_name(qapp, monkeypatch):
    sources = {
        "shaders/odd.vert": "out vec2 tint; void main() { tint = vec2(1); gl_Position = vec4(0); }",
        "shaders/odd.frag": "in vec4 tint; out vec4 color; void main() { color = tint; }",
    }
    monkeypatch.setattr(resources, "text", lambda name: sources.get(name, ""))
    surface, context = QOffscreenSurface(), QOpenGLContext()
    surface.create()
    assert context.create() and context.makeCurrent(surface)
    with pytest.raises(RuntimeError, match=r"'odd' does not link.*tint"):
        ShaderProgram("odd", {})
    context.doneCurrent()


def test_shaders_are_ascii_even_in_comments_as_some_drivers_need():
    shaders = list((resources.ROOT / "shaders").iterdir())
    assert shaders and [it.name for it in shaders if not it.read_bytes().isascii()] == []


def test_a_failed_call_is_reported_by_the_next_check_and_only_once(qapp):
    surface, context = QOffscreenSurface(), QOpenGLContext()
    surface.create()
    assert context.create() and context.makeCurrent(surface)
    GL.glEnable(GL.GL_TRIANGLES)
    with pytest.raises(RuntimeError, match="0x0500"):
        raise_on_error()
    raise_on_error()
    context.doneCurrent()
