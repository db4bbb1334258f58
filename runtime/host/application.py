"""Starts Qt with OpenGL, or reports in one line why it can't start."""

import os
import signal
import sys

from PySide6.QtCore import QMessageLogContext, Qt, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QOpenGLContext, QSurfaceFormat
from PySide6.QtWidgets import QApplication

from diorama.runtime.platforms.display import has_display, prefer_x11
from diorama.runtime.scene.problems import SceneError

_NO_DISPLAY = "This command needs a display, and none answers. Over SSH or in CI, put xvfb-run before it."


def prepare_opengl() -> None:
    """Sets the default OpenGL format. Call it before the QApplication is created."""
    surface = QSurfaceFormat()
    surface.setVersion(3, 3)
    surface.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    surface.setDepthBufferSize(24)
    surface.setStencilBufferSize(8)
    QSurfaceFormat.setDefaultFormat(surface)
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    # Otherwise Qt on Windows may fall back to its own software library, while PyOpenGL calls the system's.
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_UseDesktopOpenGL)


def start_application() -> QApplication:
    """Creates the QApplication. Raises SceneError when there is no display or no OpenGL 3.3."""
    if not has_display():
        raise SceneError.in_file("diorama", "no-display", _NO_DISPLAY)
    prefer_x11()
    prepare_opengl()
    qInstallMessageHandler(_exit_on_fatal_message)
    application = QApplication(["diorama"])
    context = QOpenGLContext()
    has_opengl = context.create() and (context.format().majorVersion(), context.format().minorVersion()) >= (3, 3)
    qInstallMessageHandler(None)
    if not has_opengl:
        raise SceneError.in_file(
            "diorama",
            "no-opengl",
            "Diorama needs OpenGL 3.3, which this display lacks. A newer graphics driver may have it.",
        )
    application.setApplicationName("Diorama")
    application.setOrganizationName("Diorama")
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler would not run while Qt waits
    return application


def _exit_on_fatal_message(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
    if kind == QtMsgType.QtFatalMsg:
        print(f"diorama: error: {_NO_DISPLAY} If there is one, run make setup for Qt's libraries.", file=sys.stderr)
        os._exit(1)
