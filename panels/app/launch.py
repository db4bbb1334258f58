"""Starts the editor and opens its main window."""

import os
import sys
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStandardPaths, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from diorama import resources
from diorama.editor.edited_scene import EditedScene
from diorama.editor.importers.built_in import BUILT_IN_IMPORTERS
from diorama.editor.importers.importer import importer_for
from diorama.panels.app.crash_reporter import CrashReporter
from diorama.panels.app.main_window import MainWindow
from diorama.panels.dialogs.common import show_error
from diorama.panels.dialogs.progress import run_with_progress
from diorama.panels.theme import apply_theme
from diorama.runtime.assets.library import AssetLibrary
from diorama.runtime.host.application import start_application
from diorama.runtime.host.input.gamepad_event import gamepads
from diorama.runtime.nodes.core.watchdog import EDITOR_SECONDS, watchdog
from diorama.runtime.scene.files import is_file
from diorama.runtime.scene.game_file import MANIFEST_NAME
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.project_file import scene_to_open
from diorama.runtime.scene.scene_file import SceneFile

_WARM_UP_MILLISECONDS = 500


def edit(path: Path | None) -> int:
    """Runs the editor and returns its exit code. Raises SceneError if the file can't be read or there is no display."""
    if path is None:
        leave_app_folder()
    window = open_window(path)
    sys.excepthook = CrashReporter(window)
    QTimer.singleShot(0, window.files.offer_recovery)
    return QApplication.exec()


def leave_app_folder() -> None:
    """A double click starts the standalone app in its own folder, where a new scene would then be saved."""
    documents = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
    if is_file(Path(MANIFEST_NAME)):
        os.chdir(documents if documents.is_dir() else Path.home())


def open_window(path: Path | None) -> MainWindow:
    is_imported = path is not None and is_file(path) and importer_for(path, BUILT_IN_IMPORTERS) is not None
    file = SceneFile.read(scene_to_open(path.absolute())) if path and not is_imported else None
    try:
        application = start_application()
    except SceneError as error:
        if QApplication.instance():  # an editor started from the desktop has no terminal to print to
            show_error(None, error.cause)
        raise
    watchdog.script_seconds = EDITOR_SECONDS
    application.eventDispatcher().aboutToBlock.connect(watchdog.reset)
    apply_theme(application)
    application.setWindowIcon(QIcon(str(resources.ROOT / "diorama.png")))
    application.setDesktopFileName("diorama")
    assets = AssetLibrary()
    assets.enable_background_loading()
    opened = file and run_with_progress(
        None, "Opening the scene…", partial(EditedScene, file, True, assets), EditedScene.close
    )
    window = MainWindow(opened or EditedScene.new(3, assets))
    application.commitDataRequest.connect(window.files.autosaver.prepare_for_logout)
    window.show()
    if not opened:
        window.viewport_dock.show_welcome()
    if path and is_imported:
        QTimer.singleShot(0, window, partial(window.files.imports.import_file, path.absolute()))
    QTimer.singleShot(_WARM_UP_MILLISECONDS, window, partial(_warm_up, window))
    return window


def _warm_up(window: MainWindow) -> None:
    """Does slow one-time setup early, so that the first Play does not wait for it."""
    gamepads().subscribe(window)  # SDL loads the system's device libraries the first time
    gamepads().unsubscribe(window)
    EditedScene.new(window.session.scenes.current.tree.dimension).close()  # this leaves an idle physics client to reuse
