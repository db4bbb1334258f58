"""The state of one editor window: its open scenes, the current scene, and whether that is being played."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from diorama.editor.checks import check_world, quick_fix_for
from diorama.editor.checks.penetrations import BodyPenetration, find_penetrations
from diorama.editor.checks.placement import StartsInside
from diorama.editor.document.scene_access import SceneAccess
from diorama.editor.edited_scene import EditedScene
from diorama.editor.persistence import view_state
from diorama.editor.play.play_changes import PlayModeChanges
from diorama.editor.play.play_session import PlaySession
from diorama.editor.play.replay.monitors import Monitors
from diorama.editor.play.scene_snapshot import snapshot_builder
from diorama.editor.tools.tool import Tool
from diorama.editor.tools.toolbox import Toolbox, make_tools
from diorama.editor.tools.transform.move import MoveTool
from diorama.runtime.input.tape import Tape
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.visual.cameras import Camera
from diorama.runtime.render.debug_draw_options import DebugDrawOptions, DebugLayer, WireframeMode
from diorama.runtime.tree.validation import SceneDiagnostic

_CHECK_DELAY_MILLISECONDS = 150
_MAX_PENETRATION_BODIES = 200


class Session(QObject):
    """Forwards the signals of the open scenes, so that panels connect once and not for each scene."""

    commit_requested = Signal()  # fields must now commit any text that is being typed
    edited_scene_changed = Signal()
    edited = Signal()
    selection_changed = Signal()
    history_changed = Signal()
    diagnostics_changed = Signal()
    about_to_play = Signal()
    play_changed = Signal()  # play started or stopped, or the game loaded another tree
    scrubbed = Signal()
    locks_changed = Signal()
    assets_changed = Signal()
    warned = Signal(str)
    options_changed = Signal()
    logged = Signal(str, bool)  # a line for the log, and whether it is an error
    _asset_loaded = Signal()  # from the loader's thread

    def __init__(self, edited_scene: EditedScene) -> None:
        super().__init__()
        self.play: PlaySession | None = None
        self.tape: Tape | None = None  # the tape and the monitors are of the latest run, and stay after Stop
        self.monitors = Monitors()
        self.edited_scenes: list[EditedScene] = []
        self._play_changes: dict[EditedScene, PlayModeChanges] = {}
        self.preview_camera: Camera | None = None
        self.debug_draw = DebugDrawOptions()
        self.options = view_state.load_preferences()
        self.assets = edited_scene.project.assets
        self.assets.on_loaded = self._asset_loaded.emit
        self.assets.enable_background_loading()
        self.assets.deliver_loaded()
        self._asset_loaded.connect(self._on_asset_loaded, Qt.ConnectionType.QueuedConnection)
        self.tools = make_tools()
        self._penetrations: list[BodyPenetration] | None = None
        self._check_timer = QTimer(self, singleShot=True, interval=_CHECK_DELAY_MILLISECONDS)
        self._check_timer.timeout.connect(self._check_if_idle)
        for signal in (self.edited, self.selection_changed):
            signal.connect(self._invalidate_penetrations)
        self.edited.connect(self._on_edited)
        self.toolbox = Toolbox(edited_scene, self.tools[MoveTool], self.debug_draw)
        self._add_tab(edited_scene, 0)
        self.edited_scene = edited_scene
        self.check()

    @property
    def scene(self) -> SceneAccess:
        return self.play or self.edited_scene

    @property
    def play_changes(self) -> PlayModeChanges:
        return self._play_changes[self.edited_scene]

    def tab_of(self, path: Path) -> EditedScene | None:
        paths = {it.document.path.resolve(): it for it in self.edited_scenes if it.document.path}
        return paths.get(path.resolve())

    def open_tab(self, edited_scene: EditedScene) -> None:
        """Opens a scene in a new tab. It replaces the current scene if that is new and has never been edited."""
        self.commit_pending()
        document = self.edited_scene.document
        if document.path is None and not document.history.count() and not document.is_modified:
            self.replace_tab(edited_scene)
        else:
            self._add_tab(edited_scene, self.edited_scenes.index(self.edited_scene) + 1)
            self.switch_to(edited_scene)

    def replace_tab(self, edited_scene: EditedScene, in_place_of: EditedScene | None = None) -> None:
        """Replaces a tab, by default the current one, without saving its scene."""
        old = in_place_of or self.edited_scene
        self._add_tab(edited_scene, self.edited_scenes.index(old) + 1)
        self.close_tab(old)

    def close_tab(self, edited_scene: EditedScene) -> None:
        """Closes a tab without saving it. There must be another tab."""
        index = self.edited_scenes.index(edited_scene)
        self.edited_scenes.remove(edited_scene)
        if edited_scene is self.edited_scene:
            self.switch_to(self.edited_scenes[min(index, len(self.edited_scenes) - 1)])
        self._release(edited_scene)
        del self._play_changes[edited_scene]
        self.history_changed.emit()

    def switch_to(self, edited_scene: EditedScene) -> None:
        if edited_scene is self.edited_scene:
            return
        self.stop()
        self.commit_pending()
        self.toolbox.reset_tool()
        self.toolbox.tool.deactivate()
        self.edited_scene = edited_scene
        self.preview_camera = None
        self.toolbox = Toolbox(edited_scene, self.toolbox.tool, self.debug_draw)
        self.diagnostics = check_world(edited_scene.physics)
        self._penetrations = None
        for signal in (
            self.edited_scene_changed,
            self.selection_changed,
            self.diagnostics_changed,
            self.history_changed,
        ):
            signal.emit()

    def close(self) -> None:
        self.stop()
        self.commit_pending()
        self._check_timer.stop()
        self.toolbox.cancel()
        self.toolbox.tool.deactivate()
        self.assets.close()
        view_state.save_preferences(self.options)
        for edited_scene in self.edited_scenes:
            self._release(edited_scene)

    def commit_pending(self) -> None:
        self.commit_requested.emit()
        self.edited_scene.document.commit_transaction()

    def check(self) -> None:
        self._check_timer.stop()
        self.diagnostics = check_world(self.edited_scene.physics)
        self._penetrations = None
        self.diagnostics_changed.emit()

    def apply_quick_fixes(self, diagnostics: list[SceneDiagnostic]) -> None:
        """Applies the diagnostics' quick fixes as one undo step, skipping those that an edit has since resolved."""
        self.commit_pending()
        physics = self.edited_scene.physics
        current = {(it.node, it.diagnostic.code) for it in check_world(physics)}
        labels = [rule.fix_label for it in diagnostics if (rule := quick_fix_for(it, physics))]
        with self.edited_scene.document.begin(labels[0] if labels else "") as transaction:
            for diagnostic in diagnostics:
                if (diagnostic.node, diagnostic.diagnostic.code) in current and (
                    rule := quick_fix_for(diagnostic, physics)
                ):
                    rule.fix(transaction, diagnostic.node)
        self.check()

    @property
    def penetrations(self) -> list[BodyPenetration]:
        """The penetrations of the selection, which may be being dragged, and those that the last check found."""
        if self._penetrations is None:
            physics = self.edited_scene.physics
            found = (it.node for it in self.diagnostics if it.diagnostic.code == StartsInside.code)
            bodies = [*physics.bodies_for_selection(self.edited_scene.selection.nodes), *found][
                :_MAX_PENETRATION_BODIES
            ]
            self._penetrations = find_penetrations(physics, [body for body in bodies if isinstance(body, Body)])
        return self._penetrations

    def prepare_play(self, tape: Tape | None) -> Callable[[], PlaySession]:
        """Returns a function that does the slow part of starting a run.

        That function does not change the session, and raises SceneError or GameError.
        """
        self.commit_pending()
        self.stop()
        self.about_to_play.emit()
        build = snapshot_builder(self.edited_scene, self.edited_scenes)
        return lambda: PlaySession(self.edited_scene, self.play_changes, build(), tape)

    def set_play_session(self, play: PlaySession) -> None:
        """Makes `play` the current run, replacing any that is in progress."""
        self.commit_requested.emit()
        old = self.play
        self.play = play
        self.tape = play.tape
        self.monitors = play.monitors
        play.game.after_load.append(self.play_changed.emit)
        self.play_changed.emit()
        if old:
            old.discard()

    def show_step(self, step: int) -> None:
        if self.play:
            self.commit_requested.emit()
            self.play.show_step(step)
            self.scrubbed.emit()

    def stop(self) -> None:
        if play := self.play:
            self.commit_requested.emit()
            self.play = None
            self.edited_scene.selection.set(self.edited_scene.selection.nodes)  # without what the game spawned
            self.play_changed.emit()
            play.close()

    def set_tool(self, tool: Tool) -> None:
        self.toolbox.cancel()
        self.toolbox.reset_tool()
        self.toolbox.tool.deactivate()
        self.toolbox.tool = tool
        self.options_changed.emit()

    def set_option(self, name: str, value: object) -> None:
        setattr(self.options, name, value)
        self.options_changed.emit()

    def set_preview_camera(self, camera: Camera | None) -> None:
        self.preview_camera = camera
        self.options_changed.emit()

    def cycle_wireframe_mode(self) -> None:
        modes = list(WireframeMode)
        self.debug_draw.wireframes = modes[(modes.index(self.debug_draw.wireframes) + 1) % len(modes)]
        self.options_changed.emit()

    def toggle_layer(self, layer: DebugLayer) -> None:
        shown = self.debug_draw
        shown.layers = shown.layers - {layer} if shown.shows(layer) else shown.layers | {layer}
        self._enable_wireframes()

    def toggle_xray(self) -> None:
        self.debug_draw.xray = not self.debug_draw.xray
        self._enable_wireframes()

    def toggle_colliders_only(self) -> None:
        self.debug_draw.colliders_only = not self.debug_draw.hides_meshes
        self._enable_wireframes()

    def _enable_wireframes(self) -> None:
        """Turns wireframes on, since a user who changes how they are drawn wants to see them."""
        if self.debug_draw.wireframes is WireframeMode.OFF:
            self.debug_draw.wireframes = WireframeMode.ALL
        self.options_changed.emit()

    def _invalidate_penetrations(self) -> None:
        self._penetrations = None

    def _schedule_check(self) -> None:
        self._check_timer.start()

    def _check_if_idle(self) -> None:
        """Postpones the check during a drag, since checking the whole scene would stall it."""
        if self.edited_scene.document.has_open_transaction:
            self._schedule_check()
        else:
            self.check()

    def _on_edited(self) -> None:
        self.toolbox.reset_tool()
        if self.preview_camera and self.preview_camera not in self.edited_scene.tree:
            self.set_preview_camera(None)

    def _on_asset_loaded(self) -> None:
        if self.assets.deliver_loaded():
            self.assets_changed.emit()
            self._schedule_check()

    def _add_tab(self, edited_scene: EditedScene, index: int) -> None:
        self.edited_scenes.insert(index, edited_scene)
        self._play_changes[edited_scene] = PlayModeChanges(edited_scene)
        edited_scene.options = self.options
        edited_scene.printed.connect(lambda line: self.logged.emit(line, False))
        edited_scene.reload_scripts()
        if not edited_scene.is_framed:
            view_state.load_view_state(edited_scene)
        edited_scene.edited.connect(self.edited)
        edited_scene.locks_changed.connect(self.locks_changed)
        edited_scene.warned.connect(self.warned)
        edited_scene.selection.changed.connect(self.selection_changed)
        history = edited_scene.document.history
        history.indexChanged.connect(self.history_changed)
        history.cleanChanged.connect(self.history_changed)
        history.indexChanged.connect(self._schedule_check)
        edited_scene.rebuilt.connect(self.check)

    def _release(self, edited_scene: EditedScene) -> None:
        view_state.save_view_state(edited_scene)
        edited_scene.document.history.blockSignals(True)  # QUndoStack emits signals while it is destroyed
        edited_scene.close()
