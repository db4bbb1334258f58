"""The editor's main window, which creates the panels, menus and toolbars and connects their signals."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QEvent, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import (
    QLabel,
    QMainWindow,
    QMenu,
    QToolBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from diorama.editor.assets.instantiate import is_scene
from diorama.editor.edited_scene import EditedScene
from diorama.editor.plugins.plugin import Plugin
from diorama.editor.registry import Registry
from diorama.editor.session import Session
from diorama.editor.tools.tool import Tool
from diorama.panels.animation.dock import AnimationDock
from diorama.panels.app.commands.animation import AnimationCommands
from diorama.panels.app.commands.arrange import ArrangeCommands
from diorama.panels.app.commands.art import ArtCommands
from diorama.panels.app.commands.colliders import ColliderCommands
from diorama.panels.app.commands.context_menu import NodeContextMenu
from diorama.panels.app.commands.edit import EditCommands
from diorama.panels.app.commands.explore import ExploreCommands
from diorama.panels.app.commands.grid_maps import GridMapCommands
from diorama.panels.app.commands.materials import MaterialCommands
from diorama.panels.app.commands.painting import PaintingCommands
from diorama.panels.app.commands.panes import PaneCommands
from diorama.panels.app.commands.play import PlayCommands
from diorama.panels.app.commands.prefabs import PrefabCommands
from diorama.panels.app.commands.project import ProjectCommands
from diorama.panels.app.commands.scenes import SceneCommands
from diorama.panels.app.commands.scripts import ScriptCommands
from diorama.panels.app.commands.tile_areas import TileAreaCommands
from diorama.panels.app.commands.tile_sets import TileSetCommands
from diorama.panels.app.commands.view import ViewCommands
from diorama.panels.app.dock_layout import DockLayout
from diorama.panels.app.file_controller import FileController
from diorama.panels.app.viewport_dock import ViewportDock
from diorama.panels.app.welcome import WelcomePage
from diorama.panels.assets.dock import AssetDock
from diorama.panels.commands.actions import EditorActions
from diorama.panels.commands.add_menu import AddMenu
from diorama.panels.commands.command import Command
from diorama.panels.commands.menu_bar import MenuBar
from diorama.panels.commands.tool_commands import register_tool_commands
from diorama.panels.docks.dock import Dock
from diorama.panels.docks.log import GameLogHandler, LogPanel
from diorama.panels.docks.problems import ProblemsPanel
from diorama.panels.docks.undo_history import UndoHistoryPanel
from diorama.panels.explore.dock import ExploreDock
from diorama.panels.explore.finding_actions import FindingActions
from diorama.panels.explore.legend import ExploreLegend
from diorama.panels.explore.markers import FindingMarkers
from diorama.panels.importing.drops import ImportDrops
from diorama.panels.input.dock import InputDock
from diorama.panels.inspector.dock import Inspector
from diorama.panels.inspector.editor_types import FieldEditorType
from diorama.panels.layers.dock import LayersDock
from diorama.panels.materials.row_editor import material_editor_type
from diorama.panels.materials.windows import MaterialWindows
from diorama.panels.play.play_controller import PlayController
from diorama.panels.play.settle_controller import SettleController
from diorama.panels.project.window import ProjectWindows
from diorama.panels.replay.dock import ReplayDock
from diorama.panels.scene_tree.dock import SceneTreeDock
from diorama.panels.theme import COLORS
from diorama.panels.tile_sets.windows import TileSetWindows
from diorama.panels.viewport.viewport import Viewport
from diorama.panels.widgets.common import (
    DeferredCall,
    ElidedLabel,
    configured,
    dropped_files,
    finish_layouts,
    hbox,
    panel_toolbar,
    spacer,
)
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.platforms.keyboard import with_native_key_names

if TYPE_CHECKING:
    from diorama.panels.plugins.editor import Editor

_STATUS_BAR_MARGINS = 40
# The editor keeps the keys of these commands even if the game binds them.
_COMMANDS_DURING_PLAY = "colliders colliders_only xray play pause step stop keep free_camera"
_PLAY_HINT = "F7 pauses, F10 steps, F9 frees the camera, and F8 stops. F6 keeps what you change."
_SETTLE_HINT = "Settling until all is at rest. Shift+PageDown keeps the poses now, and Esc cancels."
_NAVIGATION_HINTS = {
    3: "Orbit: middle drag  ·  Pan: Shift+middle  ·  Fly: right + WASD  ·  F1",
    2: "Pan: middle or Space+drag  ·  Zoom: wheel  ·  F1",
}


class Registries(NamedTuple):
    """What can be added to a window, and removed again, while it is open. The built-ins are in these too."""

    tools: Registry[Tool]
    commands: Registry[Command]
    docks: Registry[Dock]
    field_editors: Registry[FieldEditorType]


class MainWindow(QMainWindow):
    def __init__(self, edited_scene: EditedScene) -> None:
        super().__init__()
        session = self.session = Session(edited_scene)
        scenes, play_mode = session.scenes, session.play_mode
        self.files = FileController(self, session)
        self.viewport_dock = ViewportDock(session, WelcomePage(self.files))
        self.panes, self.game_view = self.viewport_dock.panes, self.viewport_dock.game_view
        self.tree = SceneTreeDock(scenes, play_mode, session.checks)
        self.inspector = Inspector(session)
        self.problems = ProblemsPanel(scenes, play_mode, session.checks, session.explore)
        self.log = LogPanel()
        self._game_log_handler = GameLogHandler(session.messages.warned.emit)
        self.assets = AssetDock(session)
        self.history = UndoHistoryPanel(scenes, play_mode)
        self.play_controller = PlayController(session, self.game_view)
        self.replay = ReplayDock(scenes, play_mode, self.play_controller)
        self.input = InputDock(scenes, play_mode, self.play_controller, session.projects)
        self.layers = LayersDock(session)
        self.tile_sets = TileSetWindows(self, session)
        self.materials = MaterialWindows(self, session)
        self.projects = ProjectWindows(self, session, lambda path: self.files.open_path(path))
        self.settle_controller = SettleController(scenes, self)
        self.commands = EditorActions(self, scenes, session.messages)
        self.animation = AnimationDock(session, self.inspector, self.panes, self.commands.run_command)
        self.add_menu = AddMenu(scenes, session.checks, self.commands.run_command, lambda: self.viewport.view, self)
        self.dock_layout = DockLayout(self, self.viewport_dock)
        self.docks = self.dock_layout.docks
        self.registries = Registries(
            session.toolbox.registry, self.commands.registry, self.dock_layout.registry, self.inspector.field_editors
        )
        self._hint = ElidedLabel()
        self._navigation_hint = QLabel()
        self.setAcceptDrops(True)
        import_drops = ImportDrops(self.files.imports, self, *self.panes.viewports, self.tree.viewport())
        self.panes.viewport_added.connect(lambda viewport: viewport.installEventFilter(import_drops))
        self._register_commands()
        self._build_explore()
        self._scene_panel = self._build_scene_panel()
        self._register_docks()
        self._build_menus()
        self._build_toolbars()
        self._connect_signals()
        self._refresh()
        self.dock_layout.restore()
        self.viewport.setFocus()
        self._plugin_start = DeferredCall(partial(session.plugins.start, self._editor_for), self)

    @property
    def viewport(self) -> Viewport:
        """The pane that was used last."""
        return self.panes.active

    def close_tab(self, edited_scene: EditedScene) -> None:
        was_last = len(self.session.scenes.all) == 1
        if self.files.close_tab(edited_scene) and was_last:
            self.viewport_dock.show_welcome()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.UpdateRequest:
            finish_layouts()  # or a panel whose text has grown would be drawn squashed into its old size
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Starts the plug-ins after the first paint, so that a slow one does not keep the window from showing."""
        if not self.session.plugins.has_started:
            self._plugin_start.request()
        super().paintEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """Accepts scene files, which open when they are dropped anywhere but on the viewport or the tree."""
        files = dropped_files(event)
        event.setAccepted(bool(files) and all(map(is_scene, files)))

    def dropEvent(self, event: QDropEvent) -> None:
        for file in dropped_files(event):
            QTimer.singleShot(0, self, partial(self.files.open_path, file))  # after the drag has ended

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.confirm_quit())
        if event.isAccepted():
            self.dock_layout.save()
            self.tile_sets.close()
            self.materials.close()
            self.assets.files.close()
            self.assets.sound_preview.stop()
            self.settle_controller.close()
            for viewport in self.panes.viewports:
                viewport.distances.close()
            self._game_log_handler.close()
            self.input.set_in_view(False)
            self.replay.set_in_view(False)
            self.animation.set_in_view(False)
            self.layers.set_in_view(False)
            self.projects.close()
            self.session.close()
            self.files.file_watcher.close()
            self.files.autosaver.close()
            for waiting in self.findChildren(DeferredCall):  # they would query a physics world that is closed
                waiting.cancel()
            self.panes.release()
            self.game_view.release()

    def _editor_for(self, plugin: Plugin) -> "Editor":
        from diorama.panels.plugins.editor import Editor
        from diorama.panels.plugins.registrar import Registrar

        return Editor(plugin, Registrar(plugin, self.session, self.commands, self.registries.docks, self.inspector))

    def _register_commands(self) -> None:
        session, files, viewport_dock, layout = self.session, self.files, self.viewport_dock, self.dock_layout
        register_tool_commands(session, self.registries.commands)
        for group in (
            SceneCommands(self, session, files, viewport_dock, self.close_tab, self.commands),
            PlayCommands(self, session, viewport_dock, layout, self.play_controller),
            ExploreCommands(self, session, self.panes, layout),
            EditCommands(self, session, viewport_dock, layout, self.tree, self.assets, self.add_menu),
            ArrangeCommands(self, session, viewport_dock, self.settle_controller),
            ColliderCommands(self, session, self.panes),
            PaintingCommands(self, session),
            GridMapCommands(self, session),
            ArtCommands(self, session, self.panes),
            AnimationCommands(self, session, layout, self.animation),
            TileAreaCommands(self, session),
            TileSetCommands(self, session, self.tile_sets),
            MaterialCommands(self, session, self.materials, self.assets),
            PrefabCommands(self, session, files),
            ProjectCommands(self, session, self.projects),
            ScriptCommands(self, session),
            PaneCommands(self, session, self.panes),
            ViewCommands(self, session, viewport_dock, layout),
        ):
            for command in group.commands():
                self.registries.commands.add(command)

    def _build_explore(self) -> None:
        actions = FindingActions(self, self.session, self.panes, self.play_controller)
        self.explore = ExploreDock(self.session.explore, self.commands, actions)
        self.explore_legend = ExploreLegend(self.session, self.panes)
        self.problems.finding_clicked.connect(actions.reveal)
        for viewport in self.panes.viewports:
            FindingMarkers(viewport, self.session, actions)
        self.panes.viewport_added.connect(lambda viewport: FindingMarkers(viewport, self.session, actions))

    def _register_docks(self) -> None:
        """Users' saved layouts hold these ids, so they must not change."""
        left, bottom = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.BottomDockWidgetArea
        for dock in (
            Dock("Scene", "Scene", self._scene_panel, area=left, width=266, height=420),
            Dock("Assets", "Assets", self.assets, area=left, height=380),
            Dock("Inspector", "Inspector", self.inspector, width=340),
            Dock("Input", "Input", self.input, tabbed_with="Inspector", set_in_view=self.input.set_in_view),
            Dock("Explore", "Explore", self.explore, tabbed_with="Inspector"),
            Dock("Problems", "Problems", self.problems, area=bottom, height=120),
            Dock("Log", "Log", self.log, tabbed_with="Problems"),
            Dock("History", "History", self.history, tabbed_with="Problems"),
            Dock(
                "Animation",
                "Animation",
                self.animation,
                tabbed_with="Problems",
                height_in_view=310,
                set_in_view=self.animation.set_in_view,
            ),
            Dock(
                "Timeline",
                "Replay",
                self.replay,
                tabbed_with="Problems",
                height_in_view=270,
                set_in_view=self.replay.set_in_view,
            ),
            Dock(
                "Layers",
                "Layers",
                self.layers,
                tabbed_with="Problems",
                height_in_view=270,
                set_in_view=self.layers.set_in_view,
            ),
        ):
            self.registries.docks.add(dock)

    def _build_menus(self) -> None:
        examples, recent = QMenu("Open E&xample", self), QMenu("Open &Recent", self)
        self.files.fill_examples(examples)
        recent.aboutToShow.connect(lambda: self.files.fill_recent(recent))
        extra_menus = [
            ("File", 210, examples),
            ("File", 220, recent),
            ("", 30, self.add_menu),
            ("View", 500, self.dock_layout.panels_menu),
        ]
        menu_bar = MenuBar(self.commands, extra_menus)
        self.setMenuBar(menu_bar)
        self._context_menu = NodeContextMenu(self.commands, menu_bar, self.add_menu)

    def _build_scene_panel(self) -> QWidget:
        holder, bar = configured(QWidget(), objectName="panel"), panel_toolbar()
        add = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        add.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        add.setDefaultAction(self.commands["add"])
        add.setMenu(self.add_menu)
        bar.addWidget(add)
        bar.addWidget(spacer())
        self.commands.add_to(bar, "duplicate delete settings")
        layout = configured(QVBoxLayout(holder), spacing=0)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(bar)
        line = hbox(self.tree.filter)
        line.setContentsMargins(4, 0, 4, 3)
        layout.addLayout(line)
        layout.addWidget(self.tree)
        return holder

    def _build_toolbars(self) -> None:
        bar = configured(QToolBar("Toolbar"), objectName="toolbar", movable=False, iconSize=QSize(20, 20))
        bar.toggleViewAction().setVisible(False)
        self.addToolBar(bar)
        self.commands.add_to(bar, "open save export - undo redo")
        bar.addWidget(spacer())
        self.commands.add_to(bar, "play pause step restart stop - explore")
        bar.addWidget(spacer())
        bar.addWidget(QWidget(minimumWidth=240))  # balances the buttons on the left, to centre Play
        self.viewport_dock.build_toolbars(self.commands, self.play_controller)
        for names in (
            "edit_animations animate_sprite edit_clips",
            "open_prefab make_local",
            "fit make_solid",
            "best_fit split_collider trace_outline",
        ):
            self.inspector.summary.add_action_buttons([self.commands[name] for name in names.split()])
        tile_set_commands = ("edit_tile_set", "convert_to_tile_set", "new_map_tile_set")
        self.inspector.summary.add_action_buttons([self.commands[name] for name in tile_set_commands])
        self.registries.field_editors.add(material_editor_type(self.commands))
        shortcuts = [self.commands[id].shortcut() for id in _COMMANDS_DURING_PLAY.split()]
        self.game_view.host_keys = {shortcut[0].key() for shortcut in shortcuts}  # type: ignore[index]
        self.statusBar().setContentsMargins(6, 0, 0, 0)
        self.statusBar().addWidget(self._hint, 1)
        self.statusBar().addPermanentWidget(self._navigation_hint)
        self.statusBar().messageChanged.connect(self._make_room_for_message)

    def _connect_signals(self) -> None:
        session = self.session
        for signal in (
            session.scenes.history_changed,
            session.scenes.selection_changed,
            session.view_options.changed,
            session.toolbox.changed,
            session.toolbox.options_changed,
            session.checks.changed,
            session.plugins.changed,
            session.explore.changed,
            session.scenes.locks_changed,
            self.panes.changed,
            self.play_controller.changed,
            self.settle_controller.changed,
            self.game_view.pointer_lock_changed,
            self.viewport_dock.topLevelChanged,
        ):
            signal.connect(self._refresh)
        session.messages.logged.connect(
            lambda text, is_error: self._show_message(text, "error" if is_error else "text")
        )
        session.messages.warned.connect(lambda text: self._show_message(text, "warning"))
        self.play_controller.changed.connect(self.viewport_dock.refresh)
        self.play_controller.start_failed.connect(lambda: self.dock_layout.raise_dock("Problems"))
        self.inspector.dismissed.connect(self.viewport_dock.take_focus)
        for requester in (self.tree, self.assets, self.problems, self.input, self.layers, self.tile_sets):
            requester.edit_requested.connect(self.commands.run_command)
        for panel in (self.tree, self.assets):
            panel.open_requested.connect(self.files.open_path)
        self.add_menu.added.connect(lambda: self.viewport.camera.reveal_selection())
        self.files.imports.shown.connect(lambda: self.viewport.camera.frame_selection())
        thumbnails, models = self.assets.files.thumbnails, self.viewport_dock.palette_panel.models
        models.icon_for = thumbnails.icon_for
        thumbnails.thumbnail_ready.connect(models.refresh_icons)
        self.assets.place_requested.connect(self._place_files)
        self.assets.region_requested.connect(self._place_files)
        self.assets.background_requested.connect(self.add_menu.add_background)
        self.tile_sets.place_requested.connect(self._place_files)
        self.assets.material_open_requested.connect(self.materials.open)
        self.assets.project_open_requested.connect(self.projects.open)
        self.assets.material_requested.connect(
            lambda folder: self.commands.run_command(partial(self.materials.new_in_folder, folder))
        )
        self.assets.tile_set_open_requested.connect(self.tile_sets.open)
        self.assets.tile_set_requested.connect(
            lambda image: self.commands.run_command(partial(self.tile_sets.new_from_image, image))
        )
        self.viewport_dock.tabs.close_requested.connect(self.close_tab)
        self.panes.context_menu_requested.connect(self._show_viewport_menu)
        self.tree.customContextMenuRequested.connect(
            lambda point: self._context_menu.show(session.scenes.current, [], self.tree.viewport().mapToGlobal(point))
        )

    def _refresh(self) -> None:
        session, document = self.session, self.session.scenes.current.document
        folder = document.path.parent.name if document.path else ""
        suffix = f" ({_escape_title(folder)})" if folder else ""
        self.setWindowTitle(f"{_escape_title(document.name)}[*]{suffix} — Diorama")
        self.setWindowModified(document.is_modified)
        self.commands.refresh()
        self.add_menu.menuAction().setEnabled(session.play_mode.run is None)
        if problems := self.docks.get("Problems"):
            count = len(session.checks.diagnostics) + len(session.explore.results.problems)
            problems.setWindowTitle(f"Problems ({count})" if count else "Problems")
        self._hint.setText(with_native_key_names(self._status_hint()))
        can_navigate = not session.play_mode.run or self.game_view.is_inspected
        dimension = session.play_mode.shown_scene.tree.dimension
        self._navigation_hint.setText(_NAVIGATION_HINTS[dimension] if can_navigate else "")

    def _status_hint(self) -> str:
        if self.session.play_mode.run:
            return _PLAY_HINT
        if self.settle_controller.simulation:
            return _SETTLE_HINT
        hint = self.session.toolbox.current.hint
        return (
            hint.replace("Ctrl snaps", "Ctrl stops snapping") if self.session.view_options.preferences.snaps else hint
        )

    def _show_message(self, text: str, color: str) -> None:
        self.log.add(text, color)
        self.statusBar().setStyleSheet(f"QStatusBar {{ color: {COLORS['dim' if color == 'text' else color]} }}")
        self.statusBar().showMessage(text.partition("\n")[0], 2500 if color == "text" else 7000)
        if color == "error":
            self.dock_layout.raise_dock("Log")

    def _make_room_for_message(self, text: str) -> None:
        room = self.statusBar().width() - self._navigation_hint.sizeHint().width() - _STATUS_BAR_MARGINS
        self._navigation_hint.setVisible(self.statusBar().fontMetrics().horizontalAdvance(text) <= room)

    def _place_files(self, files: list[Path], region: Sequence[int] = ()) -> None:
        if not self.session.play_mode.run:
            self.commands.run_command(partial(self.viewport.place, files, region))

    def _show_viewport_menu(self, under_cursor: list[Node], position: QPoint) -> None:
        """Shows the context menu for the selection if it is under the cursor, or else for what a click selects."""
        edited_scene = self.session.scenes.current
        unlocked = [node for node in under_cursor if not edited_scene.is_locked(node)]
        selected = set(edited_scene.selection.nodes)
        if unlocked and not any(selected.intersection(node.self_and_ancestors()) for node in unlocked):
            edited_scene.selection.set(unlocked[:1])
        self._context_menu.show(edited_scene, under_cursor, position)


def _escape_title(text: str) -> str:
    """Escapes Qt's placeholder for the mark of a modified window."""
    return text.replace("[*]", "[*][*]")
