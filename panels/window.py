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

from editor.placing import is_scene
from editor.session import Session
from editor.workspace import Workspace
from panels.actions import Actions
from panels.add_menu import AddMenu
from panels.assets.dock import AssetDock
from panels.dock_layout import DockLayout
from panels.files import FileCommands
from panels.history import HistoryPanel
from panels.input.dock import InputDock
from panels.inspector.panel import Inspector
from panels.log import GameWarnings, LogPanel
from panels.menus import fill_menu_bar, pop_up_node_menu
from panels.player import Player
from panels.problems import ProblemsPanel
from panels.settler import Settler
from panels.theme import COLORS, plain_menu_text
from panels.timeline.dock import TimelineDock
from panels.tree_panel import TreePanel
from panels.viewport.dock import StageDock
from panels.welcome import Welcome
from panels.widgets import BeforePaint, ElidedLabel, configured, dropped_files, panel_bar, row_of, stretch
from runtime.nodes.node import Node

_PLAYING = "F7 pauses, F10 steps, F9 frees the camera, and F8 stops. F6 keeps what you change."
_SETTLING = "Settling until all is at rest. Shift+PageDown keeps the poses now, and Esc cancels."
_NAVIGATION = {
    3: "Orbit: middle drag  ·  Pan: Shift+middle  ·  Fly: right + WASD  ·  F1",
    2: "Pan: middle or Space+drag  ·  Zoom: wheel  ·  F1",
}


class EditorWindow(QMainWindow):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        session = self.session = Session(workspace)
        self.files = FileCommands(self, session)
        self.stage = StageDock(session, Welcome(self.files))
        self.viewport, self.game_view = self.stage.viewport, self.stage.game_view
        self.tree = TreePanel(session)
        self.inspector = Inspector(session)
        self.problems = ProblemsPanel(session)
        self.log = LogPanel()
        self._game_warnings = GameWarnings(session.warned.emit)
        self.assets = AssetDock(session)
        self.history = HistoryPanel(session)
        self.player = Player(session, self.game_view)
        self.timeline = TimelineDock(session, self.player)
        self.input = InputDock(session, self.player)
        self.settler = Settler(session, self)
        self.commands = Actions(self)
        self.add_menu = AddMenu(session, self.commands.attempt, self)
        self._hint = ElidedLabel()
        self._navigation = QLabel()
        self.setAcceptDrops(True)
        panels = {
            "Scene": self._tree_with_bar(),
            "Assets": self.assets,
            "Inspector": self.inspector,
            "Input": self.input,
            "Problems": self.problems,
            "Log": self.log,
            "History": self.history,
            "Timeline": self.timeline,
        }
        self._layout = DockLayout(self, self.stage, panels)
        self.docks = self._layout.docks
        fill_menu_bar(self)
        self._fill_bars()
        self._connect()
        self._refresh()
        self._layout.recall()
        self.viewport.setFocus()

    def bring_up(self, title: str) -> None:
        self.docks[title].show()
        self.docks[title].raise_()

    def rename_selected(self) -> None:
        self.docks["Scene"].show()
        self.tree.rename_selected()

    def find_in_tree(self) -> None:
        self.bring_up("Scene")
        self.tree.filter.setFocus()
        self.tree.filter.selectAll()

    def close_tab(self, workspace: Workspace) -> None:
        was_last = len(self.session.workspaces) == 1
        if self.files.close_tab(workspace) and was_last:
            self.stage.show_welcome()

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
        event.setAccepted(self.files.may_quit())
        if event.isAccepted():
            self._layout.remember()
            self.assets.files.thumbnails.close()
            self.settler.close()
            self._game_warnings.close()
            self.input.set_in_view(False)
            self.timeline.set_in_view(False)
            self.session.close()
            self.files.disk.close()
            for waiting in self.findChildren(BeforePaint):  # they would query a physics world that is closed
                waiting.cancel()
            self.viewport.release()
            self.game_view.release()

    def _tree_with_bar(self) -> QWidget:
        holder, bar = configured(QWidget(), objectName="panel"), panel_bar()
        add = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        add.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        add.setDefaultAction(self.commands["add"])
        add.setMenu(self.add_menu)
        bar.addWidget(add)
        bar.addWidget(stretch())
        self.commands.fill(bar, "duplicate delete settings")
        layout = configured(QVBoxLayout(holder), spacing=0)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(bar)
        line = row_of(self.tree.filter)
        line.setContentsMargins(4, 0, 4, 3)
        layout.addLayout(line)
        layout.addWidget(self.tree)
        return holder

    def _fill_bars(self) -> None:
        bar = configured(QToolBar("Toolbar"), objectName="toolbar", movable=False, iconSize=QSize(20, 20))
        bar.toggleViewAction().setVisible(False)
        self.addToolBar(bar)
        self.commands.fill(bar, "open save export - undo redo")
        bar.addWidget(stretch())
        self.commands.fill(bar, "play pause step restart stop")
        bar.addWidget(stretch())
        bar.addWidget(QWidget(minimumWidth=240))  # balances the buttons on the left, to centre Play
        self.stage.fill_bar(self.commands, self.player)
        for names in ("open_prefab make_local", "fit make_solid"):
            self.inspector.offer([self.commands[name] for name in names.split()])
        self.game_view.host_keys = self.commands.function_keys
        self.statusBar().setContentsMargins(6, 0, 0, 0)
        self.statusBar().addWidget(self._hint, 1)
        self.statusBar().addPermanentWidget(self._navigation)

    def _connect(self) -> None:
        session = self.session
        for signal in (
            session.history_changed,
            session.selection_changed,
            session.options_changed,
            session.findings_changed,
            session.locks_changed,
            self.viewport.lookout.moved,
            self.player.changed,
            self.settler.changed,
            self.game_view.pointer_changed,
            self.stage.topLevelChanged,
        ):
            signal.connect(self._refresh)
        session.said.connect(lambda text, is_error: self._say(text, "error" if is_error else "text"))
        session.warned.connect(lambda text: self._say(text, "warning"))
        self.player.changed.connect(self.stage.refresh)
        self.player.refused.connect(lambda: self.bring_up("Problems"))
        self.inspector.dismissed.connect(self.stage.take_focus)
        for requester in (self.tree, self.assets, self.problems, self.input):
            requester.edit_asked.connect(self.commands.attempt)
        for panel in (self.tree, self.assets):
            panel.open_asked.connect(self.files.open_path)
        self.docks["Timeline"].visibilityChanged.connect(self.timeline.set_in_view)
        self.docks["Input"].visibilityChanged.connect(self.input.set_in_view)
        self.assets.place_asked.connect(self._place)
        self.stage.tabs.close_asked.connect(self.close_tab)
        self.viewport.menu_asked.connect(self._pop_up_viewport_menu)
        self.tree.customContextMenuRequested.connect(
            lambda point: pop_up_node_menu(self, [], self.tree.viewport().mapToGlobal(point))
        )

    def _refresh(self) -> None:
        session, document = self.session, self.session.workspace.document
        folder = document.path.parent.name if document.path else ""
        suffix = f" ({_escape_title(folder)})" if folder else ""
        self.setWindowTitle(f"{_escape_title(document.name)}[*]{suffix} — Diorama")
        self.setWindowModified(document.is_modified)
        self.commands.refresh()
        self.commands["undo"].setText(f"&Undo {plain_menu_text(document.history.undoText())}".strip())
        self.commands["redo"].setText(f"&Redo {plain_menu_text(document.history.redoText())}".strip())
        self.add_menu.menuAction().setEnabled(session.play is None)
        self.docks["Problems"].setWindowTitle(f"Problems ({len(session.findings)})" if session.findings else "Problems")
        self._hint.setText(self._status_hint())
        can_navigate = not session.play or self.game_view.is_inspected
        self._navigation.setText(_NAVIGATION[session.scene.tree.dimension] if can_navigate else "")

    def _status_hint(self) -> str:
        if self.session.play:
            return _PLAYING
        if self.settler.settling:
            return _SETTLING
        hint = self.session.toolbox.tool.hint
        return hint.replace("Ctrl snaps", "Ctrl stops snapping") if self.session.options.snaps else hint

    def _say(self, text: str, color: str) -> None:
        self.log.add(text, color)
        self.statusBar().setStyleSheet(f"QStatusBar {{ color: {COLORS['dim' if color == 'text' else color]} }}")
        self.statusBar().showMessage(text.partition("\n")[0], 2500 if color == "text" else 7000)
        if color == "error":
            self.bring_up("Log")

    def _place(self, files: list[Path]) -> None:
        if not self.session.play:
            self.commands.attempt(partial(self.viewport.place, files))

    def _pop_up_viewport_menu(self, under_cursor: list[Node], position: QPoint) -> None:
        """Shows the context menu for the selection if it is under the cursor, or else for what a click selects."""
        workspace = self.session.workspace
        unlocked = [node for node in under_cursor if not workspace.is_locked(node)]
        selected = set(workspace.selection.nodes)
        if unlocked and not any(selected.intersection(node.lineage()) for node in unlocked):
            workspace.selection.set(unlocked[:1])
        pop_up_node_menu(self, under_cursor, position)


def _escape_title(text: str) -> str:
    """Escapes Qt's placeholder for the mark of a modified window."""
    return text.replace("[*]", "[*][*]")
