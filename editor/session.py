"""What one editor window is doing: which scene it has open, and whether that is being played."""

from PySide6.QtCore import QObject, QTimer, Signal

from editor.access import SceneAccess
from editor.checks import check_tree
from editor.play import PlaySession
from editor.tools.tool import Tool
from editor.tools.toolbox import DEFAULT_TOOL, Toolbox
from editor.workspace import Workspace
from runtime.render.frame import Wires

_CHECK_DELAY_MILLISECONDS = 150


class Session(QObject):
    """Panels connect here once, and need not reconnect for each scene."""

    settling = Signal()  # whatever is half typed must be committed now
    workspace_changed = Signal()
    edited = Signal()
    selection_changed = Signal()
    history_changed = Signal()
    findings_changed = Signal()
    play_changed = Signal()
    options_changed = Signal()
    said = Signal(str, bool)  # a line for the log, and whether it is an error

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.play: PlaySession | None = None
        self.wires = Wires.ALL
        self._check_timer = QTimer(self, singleShot=True, interval=_CHECK_DELAY_MILLISECONDS)
        self._check_timer.timeout.connect(self.check)
        self._adopt(workspace, DEFAULT_TOOL)

    @property
    def scene(self) -> SceneAccess:
        return self.play or self.workspace

    def show(self, workspace: Workspace) -> None:
        """Drops the open scene, saved or not."""
        self.close()
        self._adopt(workspace, self.toolbox.tool)
        for signal in (self.workspace_changed, self.selection_changed, self.history_changed):
            signal.emit()

    def close(self) -> None:
        self.stop()
        self.settle()
        self._check_timer.stop()
        self.workspace.document.history.blockSignals(True)  # it signals as it is destroyed
        self.workspace.close()

    def settle(self) -> None:
        self.settling.emit()
        self.workspace.document.finish_gesture()

    def check(self) -> None:
        self._check_timer.stop()
        self.findings = check_tree(self.workspace.tree)
        self.findings_changed.emit()

    def start(self) -> None:
        """Raises SceneError or GameError, and then nothing plays."""
        self.settle()
        self.stop()
        self.play = PlaySession(self.workspace)
        self.play_changed.emit()

    def stop(self) -> None:
        if play := self.play:
            self.settling.emit()
            self.play = None
            self.play_changed.emit()
            play.close()

    def use_tool(self, tool: Tool) -> None:
        self.toolbox.cancel()
        self.toolbox.tool = tool
        self.options_changed.emit()

    def cycle_wires(self) -> None:
        modes = list(Wires)
        self.wires = modes[(modes.index(self.wires) + 1) % len(modes)]
        self.toolbox.wires_show = self.wires is Wires.ALL
        self.options_changed.emit()

    def _check_soon(self) -> None:
        self._check_timer.start()

    def _adopt(self, workspace: Workspace, tool: Tool) -> None:
        self.workspace = workspace
        self.toolbox = Toolbox(workspace, tool, wires_show=self.wires is Wires.ALL)
        workspace.edited.connect(self.edited)
        workspace.selection.changed.connect(self.selection_changed)
        history = workspace.document.history
        history.indexChanged.connect(self.history_changed)
        history.cleanChanged.connect(self.history_changed)
        # Checks look at the whole scene, so they wait for a gesture to end.
        history.indexChanged.connect(self._check_soon)
        self.check()
