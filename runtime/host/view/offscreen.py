"""Renders frames to images, without a window."""

from contextlib import closing

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QOffscreenSurface, QOpenGLContext

from diorama.runtime.host.view.gl_widget import multisampled_framebuffer
from diorama.runtime.render.frame import Frame
from diorama.runtime.render.renderer import Renderer


class OffscreenRenderer:
    """Renders frames in an OpenGL context of its own. Shaders stay compiled from one frame to the next."""

    def __init__(self) -> None:
        self._surface = QOffscreenSurface()
        self._context = QOpenGLContext()
        self._renderer = Renderer()
        self._surface.create()
        self._context.setShareContext(QOpenGLContext.globalShareContext())
        self._context.create()

    def draw(self, frame: Frame) -> QImage:
        self._context.makeCurrent(self._surface)
        width, height = map(int, frame.view.size)
        target = multisampled_framebuffer(QSize(width, height))
        self._renderer.draw(frame, target.handle(), (width, height))
        image = target.toImage().convertToFormat(QImage.Format.Format_RGB32)
        self._renderer.release(keep_shaders=True)
        del target  # while its context is current
        self._context.doneCurrent()
        return image

    def close(self) -> None:
        self._context.makeCurrent(self._surface)
        self._renderer.release()
        self._context.doneCurrent()


def draw_offscreen(frame: Frame) -> QImage:
    with closing(OffscreenRenderer()) as offscreen:
        return offscreen.draw(frame)
