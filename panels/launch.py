"""Starting the editor."""

import sys
import traceback
from pathlib import Path
from types import TracebackType

from editor.workspace import Workspace
from panels.theme import apply_theme
from panels.window import EditorWindow
from runtime.host.application import start_application


def edit(path: Path | None) -> int:
    """Raises SceneError if the file can't be read, or there is no display."""
    workspace = Workspace.open(path) if path else Workspace.new(3)
    application = start_application()
    apply_theme(application)
    window = EditorWindow(workspace)

    def report(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, trace)
        window.session.said.emit("Diorama hit a fault of its own.\n" + "".join(traceback.format_exception(error)), True)

    sys.excepthook = report
    window.show()
    return application.exec()
