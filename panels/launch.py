"""Starting the editor."""

import sys
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer

from editor.workspace import Workspace
from panels.theme import apply_theme
from panels.window import EditorWindow
from runtime.assets.library import Library
from runtime.host.application import start_application


def edit(path: Path | None) -> int:
    """Raises SceneError if the file can't be read, or there is no display."""
    assets = Library()
    assets.work_in_background()
    workspace = Workspace.open(path, assets) if path else Workspace.new(3, assets)
    application = start_application()
    apply_theme(application)
    window = EditorWindow(workspace)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, trace)
        window.session.said.emit("Diorama hit a fault of its own.\n" + "".join(traceback.format_exception(error)), True)
        window.files.disk.autosave()

    sys.excepthook = report
    window.show()
    if path is None:
        window.stage.show_welcome()
    QTimer.singleShot(0, window.files.offer_recovery)
    return application.exec()
