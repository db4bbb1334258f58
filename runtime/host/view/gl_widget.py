"""The base class of the OpenGL widgets that the renderer draws in."""

import math
import time

from PySide6.QtCore import QRect, QSize, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtOpenGL import QOpenGLFramebufferObject, QOpenGLFramebufferObjectFormat
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QWidget

from diorama.runtime.geometry.view import Size
from diorama.runtime.render.frame import Frame
from diorama.runtime.render.gl import is_software
from diorama.runtime.render.quality import Quality
from diorama.runtime.render.renderer import IconSource, Renderer

_SAMPLES = 4
_IDLE_SECONDS = 0.2
_GL_COLOR_BUFFER_BIT, _GL_LINEAR = 0x4000, 0x2601  # GL_COLOR_BUFFER_BIT and GL_LINEAR


def multisampled_framebuffer(size: QSize, samples: int = _SAMPLES) -> QOpenGLFramebufferObject:
    layout = QOpenGLFramebufferObjectFormat()
    layout.setAttachment(QOpenGLFramebufferObject.Attachment.CombinedDepthStencil)
    layout.setSamples(samples)
    return QOpenGLFramebufferObject(size, layout)


class GLWidget(QOpenGLWidget):
    def __init__(self, icons: IconSource | None = None, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.renderer = Renderer(icons)
        self._framebuffer: QOpenGLFramebufferObject | None = None
        self.quality = Quality.AUTO
        self.quality_override: Quality | None = None  # the player's setting, which overrides `quality`
        self.render_scale = 1.0
        self._is_software = False
        self._is_resizing = False
        self._last_paint = math.inf  # not idle yet, so the first frame is a quick one, and is then refined
        self._refine_timer = QTimer(self, singleShot=True, interval=round(_IDLE_SECONDS * 1250))
        self._refine_timer.timeout.connect(self.update)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(200, 150)

    @property
    def view_size(self) -> Size:
        return self.width(), self.height()

    @property
    def is_idle(self) -> bool:
        return time.perf_counter() - self._last_paint >= _IDLE_SECONDS

    @property
    def _may_refine(self) -> bool:
        """Refining a scene that is heavy enough to be simplified would stall the window after every pause."""
        return not self.renderer.is_simplifying

    def frame(self) -> Frame | None:
        raise NotImplementedError

    def initializeGL(self) -> None:
        """Qt calls this again if moving the widget to another window replaces the context."""
        self._is_software = is_software()
        self.context().aboutToBeDestroyed.connect(self.release, Qt.ConnectionType.DirectConnection)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Skips the frame that Qt draws during a resize. Nobody sees it, since another paint follows at once."""
        self._is_resizing = True
        super().resizeEvent(event)
        self._is_resizing = False
        self.update()

    def paintGL(self) -> None:
        if self._is_resizing or not (frame := self.frame()):
            return
        size = self.size() * self.devicePixelRatioF()
        quality = self.quality_override or self.quality
        destination = QRect(0, 0, size.width(), size.height())
        frame.render_settings = quality.render_settings(self._is_software, self.is_idle and self._may_refine)
        if not frame.render_settings.antialiased and self.render_scale == 1:
            self.renderer.draw(frame, self.defaultFramebufferObject(), (size.width(), size.height()))
        else:
            size = size * self.render_scale
            samples = _SAMPLES if self.render_scale == 1 else 0  # a blit can't scale a multisampled framebuffer
            if self._framebuffer is None or self._framebuffer.size() != size:
                self._framebuffer = multisampled_framebuffer(size, samples)
            self.renderer.draw(frame, self._framebuffer.handle(), (size.width(), size.height()))
            source = QRect(0, 0, size.width(), size.height())
            QOpenGLFramebufferObject.blitFramebuffer(
                None, destination, self._framebuffer, source, _GL_COLOR_BUFFER_BIT, _GL_LINEAR
            )  # type: ignore[call-overload]
        if frame.render_settings == quality.render_settings(self._is_software, is_still=self._may_refine):
            self._refine_timer.stop()
        else:
            self._refine_timer.start()
        self._last_paint = time.perf_counter()

    def release(self, keep_shaders: bool = False) -> None:
        """Frees the widget's GPU resources. The next frame recreates those that it needs."""
        self._refine_timer.stop()
        if self.isValid():
            self.makeCurrent()
            self.renderer.release(keep_shaders)
            self._framebuffer = None
            self.doneCurrent()
