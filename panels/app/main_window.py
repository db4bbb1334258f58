"""The editor's main window, which creates the panels, menus and toolbars and connects their signals."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import (
    QLabel,
    QMainWindow,
    QToolBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from diorama.editor.assets.instantiate import is_scene
from diorama.editor.edited_scene import EditedScene
from diorama.editor.session import Session
from diorama.panels.app.dock_layout import DockLayout
from diorama.panels.app.file_controller import FileController
from diorama.panels.app.theme import COLORS, plain_menu_text
from diorama.panels.app.welcome import WelcomePage
from diorama.panels.assets.dock import AssetDock
from diorama.panels.commands.actions import EditorActions
from diorama.panels.commands.add_menu import AddMenu
from diorama.panels.commands.menus import fill_menu_bar, show_node_context_menu
from diorama.panels.docks.log import GameLogHandler, LogPanel
from diorama.panels.docks.problems import ProblemsPanel
from diorama.panels.docks.undo_history import UndoHistoryPanel
from diorama.panels.input.dock import InputDock
from diorama.panels.inspector.dock import Inspector
from diorama.panels.play.play_controller import PlayController
from diorama.panels.play.settle_controller import SettleController
from diorama.panels.scene_tree.dock import SceneTreeDock
from diorama.panels.timeline.dock import TimelineDock
from diorama.panels.viewport.dock import ViewportDock
from diorama.panels.widgets.common import (
    DeferredCall,
    ElidedLabel,
    configured,
    dropped_files,
    hbox,
    panel_toolbar,
    spacer,
)
from diorama.runtime.nodes.core.node import Node

_PLAY_HINT = "F7 pauses, F10 steps, F9 frees the camera, and F8 stops. F6 keeps what you change."
_SETTLE_HINT = "Settling until all is at rest. Shift+PageDown keeps the poses now, and Esc cancels."
_NAVIGATION_HINTS = {
    3: "Orbit: middle drag  ·  Pan: Shift+middle  ·  Fly: right + WASD  ·  F1",
    2: "Pan: middle or Space+drag  ·  Zoom: wheel  ·  F1",
}


class MainWindow(QMainWindow):
    def __init__(self, edited_scene: EditedScene) -> None:
        super().__init__()
        session = self.session = Session(edited_scene)
        self.files = FileController(self, session)
        self.viewport_dock = ViewportDock(session, WelcomePage(self.files))
        self.viewport, self.game_view = self.viewport_dock.viewport, self.viewport_dock.game_view
        self.tree = SceneTreeDock(session)
        self.inspector = Inspector(session)
        self.problems = ProblemsPanel(session)
        self.log = LogPanel()
        self._game_log_handler = GameLogHandler(session.warned.emit)
        self.assets = AssetDock(session)
        self.history = UndoHistoryPanel(session)
        self.play_controller = PlayController(session, self.game_view)
        self.timeline = TimelineDock(session, self.play_controller)
        self.input = InputDock(session, self.play_controller)
        self.settle_controller = SettleController(session, self)
        self.commands = EditorActions(self)
        self.add_menu = AddMenu(session, self.commands.run_command, self)
        self._hint = ElidedLabel()
        self._navigation_hint = QLabel()
        self.setAcceptDrops(True)
        panels = {
            "Scene": self._build_scene_panel(),
            "Assets": self.assets,
            "Inspector": self.inspector,
            "Input": self.input,
            "Problems": self.problems,
            "Log": self.log,
            "History": self.history,
            "Timeline": self.timeline,
        }
        self._layout = DockLayout(self, self.viewport_dock, panels)
        self.docks = self._layout.docks
        fill_menu_bar(self)
        self._build_toolbars()
        self._connect_signals()
        self._refresh()
        self._layout.restore()
        self.viewport.setFocus()

    def raise_dock(self, title: str) -> None:
        self.docks[title].show()
        self.docks[title].raise_()

    def rename_selected(self) -> None:
        self.docks["Scene"].show()
        self.tree.rename_selected()

    def find_in_tree(self) -> None:
        self.raise_dock("Scene")
        self.tree.filter.setFocus()
        self.tree.filter.selectAll()

    def close_tab(self, edited_scene: EditedScene) -> None:
        was_last = len(self.session.edited_scenes) == 1
        if self.files.close_tab(edited_scene) and was_last:
            self.viewport_dock.show_welcome()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        """Accepts scene files, which open when they are dropped anywhere but on the viewport or the tree."""
        files = dropped_files(event)
        event.setAccepted(bool(files) and all(map(is_scene, files)))

    def dropEvent(self, event: QDropEvent) -> None:
        for file in dropped_files(event):
            QTimer.singleShot(0, self, partial(self.files.open_path, file))  # after the drag has ended

    def reset_layout(self) -> None:
        self._layout.reset()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.confirm_quit())
        if event.isAccepted():
            self._layout.save()
            self.assets.files.thumbnails.close()
            self.settle_controller.close()
            self._game_log_handler.close()
            self.input.set_in_view(False)
            self.timeline.set_in_view(False)
            self.session.close()
            self.files.file_watcher.close()
            for waiting in self.findChildren(DeferredCall):  # they would query a physics world that is closed
                waiting.cancel()
            self.viewport.release()
            self.game_view.release()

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
        self.commands.add_to(bar, "play pause step restart stop")
        bar.addWidget(spacer())
        bar.addWidget(QWidget(minimumWidth=240))  # balances the buttons on the left, to centre Play
        self.viewport_dock.build_toolbars(self.commands, self.play_controller)
        for names in ("open_prefab make_local", "fit make_solid"):
            self.inspector.add_action_buttons([self.commands[name] for name in names.split()])
        self.game_view.host_keys = self.commands.function_keys
        self.statusBar().setContentsMargins(6, 0, 0, 0)
        self.statusBar().addWidget(self._hint, 1)
        self.statusBar().addPermanentWidget(self._navigation_hint)

    def _connect_signals(self) -> None:
        session = self.session
        for signal in (
            session.history_changed,
            session.selection_changed,
            session.options_changed,
            session.diagnostics_changed,
            session.locks_changed,
            self.viewport.camera.moved,
            self.play_controller.changed,
            self.settle_controller.changed,
            self.game_view.pointer_lock_changed,
            self.viewport_dock.topLevelChanged,
        ):
            signal.connect(self._refresh)
        session.logged.connect(lambda text, is_error: self._show_message(text, "error" if is_error else "text"))
        session.warned.connect(lambda text: self._show_message(text, "warning"))
        self.play_controller.changed.connect(self.viewport_dock.refresh)
        self.play_controller.start_failed.connect(lambda: self.raise_dock("Problems"))
        self.inspector.dismissed.connect(self.viewport_dock.take_focus)
        for requester in (self.tree, self.assets, self.problems, self.input):
            requester.edit_requested.connect(self.commands.run_command)
        for panel in (self.tree, self.assets):
            panel.open_requested.connect(self.files.open_path)
        self.docks["Timeline"].visibilityChanged.connect(self.timeline.set_in_view)
        self.docks["Input"].visibilityChanged.connect(self.input.set_in_view)
        self.assets.place_requested.connect(self._place_files)
        self.viewport_dock.tabs.close_requested.connect(self.close_tab)
        self.viewport.context_menu_requested.connect(self._show_viewport_menu)
        self.tree.customContextMenuRequested.connect(
            lambda point: show_node_context_menu(self, [], self.tree.viewport().mapToGlobal(point))
        )

    def _refresh(self) -> None:
        session, document = self.session, self.session.edited_scene.document
        folder = document.path.parent.name if document.path else ""
        suffix = f" ({_escape_title(folder)})" if folder else ""
        self.setWindowTitle(f"{_escape_title(document.name)}[*]{suffix} — Diorama")
        self.setWindowModified(document.is_modified)
        self.commands.refresh()
        self.commands["undo"].setText(f"&Undo {plain_menu_text(document.history.undoText())}".strip())
        self.commands["redo"].setText(f"&Redo {plain_menu_text(document.history.redoText())}".strip())
        self.add_menu.menuAction().setEnabled(session.play is None)
        self.docks["Problems"].setWindowTitle(
            f"Problems ({len(session.diagnostics)})" if session.diagnostics else "Problems"
        )
        self._hint.setText(self._status_hint())
        can_navigate = not session.play or self.game_view.is_inspected
        self._navigation_hint.setText(_NAVIGATION_HINTS[session.scene.tree.dimension] if can_navigate else "")

    def _status_hint(self) -> str:
        if self.session.play:
            return _PLAY_HINT
        if self.settle_controller.simulation:
            return _SETTLE_HINT
        hint = self.session.toolbox.tool.hint
        return hint.replace("Ctrl snaps", "Ctrl stops snapping") if self.session.options.snaps else hint

    def _show_message(self, text: str, color: str) -> None:
        self.log.add(text, color)
        self.statusBar().setStyleSheet(f"QStatusBar {{ color: {COLORS['dim' if color == 'text' else color]} }}")
        self.statusBar().showMessage(text.partition("\n")[0], 2500 if color == "text" else 7000)
        if color == "error":
            self.raise_dock("Log")

    def _place_files(self, files: list[Path]) -> None:
        if not self.session.play:
            self.commands.run_command(partial(self.viewport.place, files))

    def _show_viewport_menu(self, under_cursor: list[Node], position: QPoint) -> None:
        """Shows the context menu for the selection if it is under the cursor, or else for what a click selects."""
        edited_scene = self.session.edited_scene
        unlocked = [node for node in under_cursor if not edited_scene.is_locked(node)]
        selected = set(edited_scene.selection.nodes)
        if unlocked and not any(selected.intersection(node.self_and_ancestors()) for node in unlocked):
            edited_scene.selection.set(unlocked[:1])
        show_node_context_menu(self, under_cursor, position)


def _escape_title(text: str) -> str:
    """Escapes Qt's placeholder for the mark of a modified window."""
    return text.replace("[*]", "[*][*]")
