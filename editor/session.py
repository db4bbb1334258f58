"""The state of one editor window: its open scenes, the current scene, and whether that is being played."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from editor import memory
from editor.access import SceneAccess
from editor.checks import check_world, fixer_of
from editor.checks.placement import StartsInside
from editor.keeping import Keepsakes
from editor.overlaps import Overlap, overlaps_of
from editor.play import PlaySession
from editor.timeline.series import Series
from editor.tools.move import MoveTool
from editor.tools.tool import Tool
from editor.tools.toolbox import Toolbox, make_tools
from editor.twin import twin_builder
from editor.workspace import Workspace
from runtime.input.tape import Tape
from runtime.nodes.bodies import Body
from runtime.nodes.cameras import Camera
from runtime.render.inspection import Inspection, Layer, Wires
from runtime.tree.validation import Finding

_CHECK_DELAY_MILLISECONDS = 150
_MOST_BODIES_WATCHED = 200


class Session(QObject):
    """Forwards the signals of the open scenes, so that panels connect once and not for each scene."""

    settling = Signal()  # fields must now commit any text that is being typed
    workspace_changed = Signal()
    edited = Signal()
    selection_changed = Signal()
    history_changed = Signal()
    findings_changed = Signal()
    about_to_play = Signal()
    play_changed = Signal()  # play started or stopped, or the game loaded another tree
    scrubbed = Signal()
    locks_changed = Signal()
    assets_changed = Signal()
    warned = Signal(str)
    options_changed = Signal()
    said = Signal(str, bool)  # a line for the log, and whether it is an error
    _asset_loaded = Signal()  # from the loader's thread

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.play: PlaySession | None = None
        self.tape: Tape | None = None  # the tape and the monitors are of the latest run, and stay after Stop
        self.series = Series()
        self.workspaces: list[Workspace] = []
        self._keepsakes: dict[Workspace, Keepsakes] = {}
        self.looked_through: Camera | None = None
        self.inspection = Inspection()
        self.options = memory.recall_options()
        self.assets = workspace.project.assets
        self.assets.on_loaded = self._asset_loaded.emit
        self.assets.work_in_background()
        self.assets.deliver()
        self._asset_loaded.connect(self._take_assets, Qt.ConnectionType.QueuedConnection)
        self.tools = make_tools()
        self._overlaps: list[Overlap] | None = None
        self._check_timer = QTimer(self, singleShot=True, interval=_CHECK_DELAY_MILLISECONDS)
        self._check_timer.timeout.connect(self._check_if_idle)
        for signal in (self.edited, self.selection_changed):
            signal.connect(self._drop_overlaps)
        self.edited.connect(self._follow_edit)
        self.toolbox = Toolbox(workspace, self.tools[MoveTool], self.inspection)
        self._adopt(workspace, 0)
        self.workspace = workspace
        self.check()

    @property
    def scene(self) -> SceneAccess:
        return self.play or self.workspace

    @property
    def keepsakes(self) -> Keepsakes:
        return self._keepsakes[self.workspace]

    def tab_of(self, path: Path) -> Workspace | None:
        paths = {it.document.path.resolve(): it for it in self.workspaces if it.document.path}
        return paths.get(path.resolve())

    def open_tab(self, workspace: Workspace) -> None:
        """Opens a scene in a new tab. It replaces the current scene if that is new and has never been edited."""
        self.settle()
        document = self.workspace.document
        if document.path is None and not document.history.count() and not document.is_modified:
            self.show(workspace)
        else:
            self._adopt(workspace, self.workspaces.index(self.workspace) + 1)
            self.switch_to(workspace)

    def show(self, workspace: Workspace, in_place_of: Workspace | None = None) -> None:
        """Replaces a tab, by default the current one, without saving its scene."""
        old = in_place_of or self.workspace
        self._adopt(workspace, self.workspaces.index(old) + 1)
        self.close_tab(old)

    def close_tab(self, workspace: Workspace) -> None:
        """Closes a tab without saving it. There must be another tab."""
        index = self.workspaces.index(workspace)
        self.workspaces.remove(workspace)
        if workspace is self.workspace:
            self.switch_to(self.workspaces[min(index, len(self.workspaces) - 1)])
        self._release(workspace)
        del self._keepsakes[workspace]
        self.history_changed.emit()

    def switch_to(self, workspace: Workspace) -> None:
        if workspace is self.workspace:
            return
        self.stop()
        self.settle()
        self.toolbox.forget()
        self.toolbox.tool.close()
        self.workspace = workspace
        self.looked_through = None
        self.toolbox = Toolbox(workspace, self.toolbox.tool, self.inspection)
        self.findings = check_world(workspace.physics)
        self._overlaps = None
        for signal in (self.workspace_changed, self.selection_changed, self.findings_changed, self.history_changed):
            signal.emit()

    def close(self) -> None:
        self.stop()
        self.settle()
        self._check_timer.stop()
        self.toolbox.cancel()
        self.toolbox.tool.close()
        self.assets.close()
        memory.remember_options(self.options)
        for workspace in self.workspaces:
            self._release(workspace)

    def settle(self) -> None:
        self.settling.emit()
        self.workspace.document.finish_gesture()

    def check(self) -> None:
        self._check_timer.stop()
        self.findings = check_world(self.workspace.physics)
        self._overlaps = None
        self.findings_changed.emit()

    def fix(self, diagnostics: list[Finding]) -> None:
        """Applies the diagnostics' quick fixes as one undo step, skipping those that an edit has since resolved."""
        self.settle()
        physics = self.workspace.physics
        current = {(it.node, it.fault.code) for it in check_world(physics)}
        labels = [rule.fix_label for it in diagnostics if (rule := fixer_of(it, physics))]
        with self.workspace.document.begin(labels[0] if labels else "") as transaction:
            for diagnostic in diagnostics:
                if (diagnostic.node, diagnostic.fault.code) in current and (rule := fixer_of(diagnostic, physics)):
                    rule.fix(transaction, diagnostic.node)
        self.check()

    @property
    def overlaps(self) -> list[Overlap]:
        """The penetrations of the selection, which may be being dragged, and those that the last check found."""
        if self._overlaps is None:
            physics = self.workspace.physics
            found = (it.node for it in self.findings if it.fault.code == StartsInside.code)
            bodies = [*physics.scope(self.workspace.selection.nodes), *found][:_MOST_BODIES_WATCHED]
            self._overlaps = overlaps_of(physics, [body for body in bodies if isinstance(body, Body)])
        return self._overlaps

    def prepare(self, tape: Tape | None) -> Callable[[], PlaySession]:
        """Returns a function that does the slow part of starting a run.

        That function does not change the session, and raises SceneError or GameError.
        """
        self.settle()
        self.stop()
        self.about_to_play.emit()
        build = twin_builder(self.workspace, self.workspaces)
        return lambda: PlaySession(self.workspace, self.keepsakes, build(), tape)

    def go_on_with(self, play: PlaySession) -> None:
        """Makes `play` the current run, replacing any that is in progress."""
        self.settling.emit()
        old = self.play
        self.play = play
        self.tape = play.tape
        self.series = play.series
        play.game.after_load.append(self.play_changed.emit)
        self.play_changed.emit()
        if old:
            old.discard()

    def show_step(self, step: int) -> None:
        if self.play:
            self.settling.emit()
            self.play.show_step(step)
            self.scrubbed.emit()

    def stop(self) -> None:
        if play := self.play:
            self.settling.emit()
            self.play = None
            self.workspace.selection.set(self.workspace.selection.nodes)  # without what the game spawned
            self.play_changed.emit()
            play.close()

    def use_tool(self, tool: Tool) -> None:
        self.toolbox.cancel()
        self.toolbox.forget()
        self.toolbox.tool.close()
        self.toolbox.tool = tool
        self.options_changed.emit()

    def set_option(self, name: str, value: object) -> None:
        setattr(self.options, name, value)
        self.options_changed.emit()

    def look_through(self, camera: Camera | None) -> None:
        self.looked_through = camera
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
        """Turns wireframes on, since a user who changes how they are drawn wants to see them."""
        if self.inspection.wires is Wires.OFF:
            self.inspection.wires = Wires.ALL
        self.options_changed.emit()

    def _drop_overlaps(self) -> None:
        self._overlaps = None

    def _check_soon(self) -> None:
        self._check_timer.start()

    def _check_if_idle(self) -> None:
        """Postpones the check during a drag, since checking the whole scene would stall it."""
        if self.workspace.document.is_busy:
            self._check_soon()
        else:
            self.check()

    def _follow_edit(self) -> None:
        self.toolbox.forget()
        if self.looked_through and self.looked_through not in self.workspace.tree:
            self.look_through(None)

    def _take_assets(self) -> None:
        if self.assets.deliver():
            self.assets_changed.emit()
            self._check_soon()

    def _adopt(self, workspace: Workspace, index: int) -> None:
        self.workspaces.insert(index, workspace)
        self._keepsakes[workspace] = Keepsakes(workspace)
        workspace.options = self.options
        workspace.printed.connect(lambda line: self.said.emit(line, False))
        workspace.follow_scripts()
        if not workspace.is_framed:
            memory.recall(workspace)
        workspace.edited.connect(self.edited)
        workspace.locks_changed.connect(self.locks_changed)
        workspace.told.connect(self.warned)
        workspace.selection.changed.connect(self.selection_changed)
        history = workspace.document.history
        history.indexChanged.connect(self.history_changed)
        history.cleanChanged.connect(self.history_changed)
        history.indexChanged.connect(self._check_soon)
        workspace.rebuilt.connect(self.check)

    def _release(self, workspace: Workspace) -> None:
        memory.remember(workspace)
        workspace.document.history.blockSignals(True)  # QUndoStack emits signals while it is destroyed
        workspace.close()
