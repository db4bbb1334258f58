"""What one editor window is doing: which scene it has open, and whether that is being played."""

from PySide6.QtCore import QObject, QTimer, Signal

from editor.access import SceneAccess
from editor.checks import check_world, fixer_of
from editor.checks.placement import StartsInside
from editor.overlaps import Overlap, overlaps_of
from editor.play import PlaySession
from editor.tools.move import MoveTool
from editor.tools.tool import Tool
from editor.tools.toolbox import TOOLS, Toolbox
from editor.workspace import Workspace
from runtime.nodes.bodies import Body
from runtime.render.inspection import Inspection, Layer, Wires
from runtime.tree.validation import Finding

_CHECK_DELAY_MILLISECONDS = 150
_MOST_BODIES_WATCHED = 200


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
        self.inspection = Inspection()
        self.tools = {tool: tool() for tool in TOOLS}
        self._overlaps: list[Overlap] | None = None
        self._check_timer = QTimer(self, singleShot=True, interval=_CHECK_DELAY_MILLISECONDS)
        self._check_timer.timeout.connect(self.check)
        for signal in (self.edited, self.selection_changed):
            signal.connect(self._drop_overlaps)
        self.edited.connect(lambda: self.toolbox.forget())
        self._adopt(workspace, self.tools[MoveTool])

    @property
    def scene(self) -> SceneAccess:
        return self.play or self.workspace

    def show(self, workspace: Workspace) -> None:
        """Drops the open scene, saved or not."""
        self.close()
        self.toolbox.forget()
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
        self.findings = check_world(self.workspace.physics)
        self._overlaps = None
        self.findings_changed.emit()

    def fix(self, findings: list[Finding]) -> None:
        """Applies their quick fixes as one undo step. Those that an edit has since mended are passed over."""
        self.settle()
        physics = self.workspace.physics
        current = {(it.node, it.fault.code) for it in check_world(physics)}
        labels = [rule.fix_label for it in findings if (rule := fixer_of(it, physics))]
        with self.workspace.document.begin(labels[0] if labels else "") as transaction:
            for finding in findings:
                if (finding.node, finding.fault.code) in current and (rule := fixer_of(finding, physics)):
                    rule.fix(transaction, finding.node)
        self.check()

    @property
    def overlaps(self) -> list[Overlap]:
        """Those of the selection, which may be in mid-drag, and those that the last check found."""
        if self._overlaps is None:
            physics = self.workspace.physics
            found = (it.node for it in self.findings if it.fault.code == StartsInside.code)
            bodies = [*physics.scope(self.workspace.selection.nodes), *found][:_MOST_BODIES_WATCHED]
            self._overlaps = overlaps_of(physics, [body for body in bodies if isinstance(body, Body)])
        return self._overlaps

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
        self.toolbox.forget()
        self.toolbox.tool = tool
        self.options_changed.emit()

    def cycle_wires(self) -> None:
        modes = list(Wires)
        self.inspection.wires = modes[(modes.index(self.inspection.wires) + 1) % len(modes)]
        self.options_changed.emit()

    def toggle_layer(self, layer: Layer) -> None:
        shown = self.inspection
        shown.layers = shown.layers - {layer} if shown.shows(layer) else shown.layers | {layer}
        self._show_wires()

    def toggle_xray(self) -> None:
        self.inspection.xray = not self.inspection.xray
        self._show_wires()

    def toggle_colliders_only(self) -> None:
        self.inspection.colliders_only = not self.inspection.hides_meshes
        self._show_wires()

    def _show_wires(self) -> None:
        """To change how they are drawn while they are off is to want them on."""
        if self.inspection.wires is Wires.OFF:
            self.inspection.wires = Wires.ALL
        self.options_changed.emit()

    def _drop_overlaps(self) -> None:
        self._overlaps = None

    def _check_soon(self) -> None:
        self._check_timer.start()

    def _adopt(self, workspace: Workspace, tool: Tool) -> None:
        self.workspace = workspace
        self.toolbox = Toolbox(workspace, tool, self.inspection)
        workspace.edited.connect(self.edited)
        workspace.selection.changed.connect(self.selection_changed)
        history = workspace.document.history
        history.indexChanged.connect(self.history_changed)
        history.cleanChanged.connect(self.history_changed)
        # Checks look at the whole scene, so they wait for a gesture to end.
        history.indexChanged.connect(self._check_soon)
        self.check()
