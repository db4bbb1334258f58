"""Starts the editor and opens its main window."""

import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

import resources
from editor.workspace import Workspace
from panels.dialogs.common import tell_failure
from panels.dialogs.patience import patiently
from panels.faults import FaultReporter
from panels.theme import apply_theme
from panels.window import EditorWindow
from runtime.assets.library import Library
from runtime.host.application import start_application
from runtime.host.gamepad_event import gamepads
from runtime.scene.problems import SceneError
from runtime.scene.scene_file import SceneFile

_WARM_UP_MILLISECONDS = 500


def edit(path: Path | None) -> int:
    """Runs the editor and returns its exit code. Raises SceneError if the file can't be read or there is no display."""
    window = open_window(path)
    sys.excepthook = FaultReporter(window)
    QTimer.singleShot(0, window.files.offer_recovery)
    return QApplication.exec()


def open_window(path: Path | None) -> EditorWindow:
    file = SceneFile.read(path.absolute()) if path else None
    try:
        application = start_application()
    except SceneError as error:
        if QApplication.instance():  # an editor started from the desktop has no terminal to print to
            tell_failure(None, error.cause)
        raise
    apply_theme(application)
    application.setWindowIcon(QIcon(str(resources.ROOT / "diorama.png")))
    application.setDesktopFileName("diorama")
    assets = Library()
    assets.work_in_background()
    opened = file and patiently(None, "Opening the scene…", partial(Workspace, file, True, assets), Workspace.close)
    window = EditorWindow(opened or Workspace.new(3, assets))
    window.show()
    if not opened:
        window.stage.show_welcome()
    QTimer.singleShot(_WARM_UP_MILLISECONDS, window, partial(_warm_up, window))
    return window


def _warm_up(window: EditorWindow) -> None:
    """Does slow one-time setup early, so that the first Play does not wait for it."""
    gamepads().subscribe(window)  # SDL loads the system's device libraries the first time
    gamepads().unsubscribe(window)
    Workspace.new(window.session.workspace.tree.dimension).close()  # this leaves an idle physics client to reuse
