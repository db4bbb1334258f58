"""The editor's window: where the panels, menus and toolbars go."""

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QCloseEvent, QCursor
from PySide6.QtWidgets import (
    QDockWidget,
    QLabel,
    QMainWindow,
    QMenu,
    QTabWidget,
    QToolBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from editor.session import Session
from editor.workspace import Workspace
from panels.actions import Actions
from panels.add_menu import AddMenu
from panels.files import FileCommands
from panels.inspector.panel import Inspector
from panels.log import LogPanel
from panels.player import Player
from panels.problems import ProblemsPanel
from panels.theme import COLORS, plain_menu_text
from panels.tree_panel import TreePanel
from panels.viewport.dock import StageDock
from panels.widgets import ElidedLabel, configured, panel_bar, stretch
from runtime.render.inspection import Layer

_Area = Qt.DockWidgetArea
_NAVIGATION = {
    3: "Orbit: middle drag  ·  Pan: Shift+middle  ·  Fly: right button + WASDQE",
    2: "Pan: middle or Space+drag  ·  Zoom: wheel",
}


class EditorWindow(QMainWindow):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        session = self.session = Session(workspace)
        self.stage = StageDock(session)
        self.viewport, self.game_view = self.stage.viewport, self.stage.game_view
        self.tree = TreePanel(session)
        self.inspector = Inspector(session)
        self.problems = ProblemsPanel(session)
        self.log = LogPanel()
        self.files = FileCommands(self, session)
        self.player = Player(session, self.game_view)
        self.commands = Actions(self)
        self.add_menu = AddMenu(session, self.commands.attempt, self)
        self._hint = ElidedLabel()
        self._navigation = QLabel()
        self._lay_out_docks()
        self._fill_menus()
        self._fill_bars()
        self._connect()
        self._refresh()
        self._default_layout = self.saveState()
        self.viewport.setFocus()

    def pop_up_add_menu(self) -> None:
        self.add_menu.popup(QCursor.pos())

    def rename_selected(self) -> None:
        self.docks["Scene"].show()
        self.tree.rename_selected()

    def reset_layout(self) -> None:
        self.restoreState(self._default_layout)
        self.stage.setFloating(False)
        self._size_docks()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.files.may_discard())
        if event.isAccepted():
            self.session.close()
            self.viewport.release()
            self.game_view.release()

    def _lay_out_docks(self) -> None:
        self.resize(QSize(1440, 900).boundedTo(self.screen().availableSize()))
        centre = QMainWindow(self)  # its own dock area, so that the viewport can float
        centre.setWindowFlags(Qt.WindowType.Widget)
        centre.addDockWidget(_Area.TopDockWidgetArea, self.stage)
        self.setCentralWidget(centre)
        self.setCorner(Qt.Corner.BottomLeftCorner, _Area.LeftDockWidgetArea)
        self.setCorner(Qt.Corner.BottomRightCorner, _Area.RightDockWidgetArea)
        self.setTabPosition(_Area.AllDockWidgetAreas, QTabWidget.TabPosition.South)
        self.docks: dict[str, QDockWidget] = {}
        for title, panel, area in (
            ("Scene", self._tree_with_bar(), _Area.LeftDockWidgetArea),
            ("Inspector", self.inspector, _Area.RightDockWidgetArea),
            ("Problems", self.problems, _Area.BottomDockWidgetArea),
            ("Log", self.log, _Area.BottomDockWidgetArea),
        ):
            dock = self.docks[title] = configured(QDockWidget(title, self), objectName=title)
            dock.setWidget(panel)
            self.addDockWidget(area, dock)
        self.tabifyDockWidget(self.docks["Problems"], self.docks["Log"])
        self.docks["Problems"].raise_()
        self._size_docks()

    def _size_docks(self) -> None:
        self.resizeDocks([self.docks["Scene"], self.docks["Inspector"]], [250, 340], Qt.Orientation.Horizontal)
        self.resizeDocks([self.docks["Problems"]], [120], Qt.Orientation.Vertical)

    def _tree_with_bar(self) -> QWidget:
        holder, bar = QWidget(), panel_bar()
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
        layout.addWidget(self.tree)
        return holder

    def _fill_menus(self) -> None:
        bar, fill = self.menuBar(), self.commands.fill
        file = bar.addMenu("&File")
        fill(file, "new_3d new_2d - open")
        self.files.fill_examples(file.addMenu("Open E&xample"))
        recent = file.addMenu("Open &Recent")
        recent.aboutToShow.connect(lambda: self.files.fill_recent(recent))
        fill(file, "- save save_as export - quit")
        fill(bar.addMenu("&Edit"), "undo redo - rename duplicate delete - settings")
        bar.addMenu(self.add_menu)
        view = bar.addMenu("&View")
        fill(view, "select move rotate - frame -")
        view.addActions([dock.toggleViewAction() for dock in self.docks.values()])
        fill(view, "- float reset_layout")
        physics = bar.addMenu("Ph&ysics")
        fill(physics, "collider join probe - fit make_solid - colliders xray colliders_only")
        fill(physics.addMenu("S&how"), " ".join(f"show_{layer.value}" for layer in Layer))
        fill(bar.addMenu("&Play"), "play pause step stop")

    def _fill_bars(self) -> None:
        bar = configured(QToolBar("Toolbar"), objectName="toolbar", movable=False, iconSize=QSize(20, 20))
        bar.toggleViewAction().setVisible(False)
        self.addToolBar(bar)
        self.commands.fill(bar, "open save export - undo redo")
        bar.addWidget(stretch())
        self.commands.fill(bar, "play pause step stop")
        bar.addWidget(stretch())
        bar.addWidget(QWidget(minimumWidth=240))  # weighs against the left end, to centre the play controls
        self.stage.fill_bar(self.commands)
        self.inspector.offer([self.commands["fit"], self.commands["make_solid"]])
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
            self.player.changed,
            self.stage.topLevelChanged,
        ):
            signal.connect(self._refresh)
        session.said.connect(self._say)
        self.player.changed.connect(self.stage.refresh)
        self.player.refused.connect(lambda: self._bring_up("Problems"))
        self.inspector.dismissed.connect(self.stage.take_focus)
        self.tree.edit_asked.connect(self.commands.attempt)
        self.tree.customContextMenuRequested.connect(self._pop_up_node_menu)

    def _refresh(self) -> None:
        session, document = self.session, self.session.workspace.document
        name, folder = (
            it.replace("[*]", "[*][*]") for it in (document.name, document.path.parent.name if document.path else "")
        )
        self.setWindowTitle(f"{name}[*]{f' ({folder})' if folder else ''} — Diorama")
        self.setWindowModified(document.is_modified)
        self.commands.refresh()
        self.commands["undo"].setText(f"&Undo {plain_menu_text(document.history.undoText())}".strip())
        self.commands["redo"].setText(f"&Redo {plain_menu_text(document.history.redoText())}".strip())
        self.add_menu.menuAction().setEnabled(session.play is None)
        self.docks["Problems"].setWindowTitle(f"Problems ({len(session.findings)})" if session.findings else "Problems")
        self._hint.setText("F7 pauses, F10 steps, and F8 stops." if session.play else session.toolbox.tool.hint)
        self._navigation.setText("" if session.play else _NAVIGATION[session.workspace.tree.dimension])

    def _say(self, text: str, is_error: bool) -> None:
        self.log.add(text, is_error)
        self.statusBar().setStyleSheet(f"QStatusBar {{ color: {COLORS['error' if is_error else 'dim']} }}")
        self.statusBar().showMessage(text.partition("\n")[0], 6000 if is_error else 2500)
        if is_error:
            self._bring_up("Log")

    def _bring_up(self, title: str) -> None:
        self.docks[title].show()
        self.docks[title].raise_()

    def _pop_up_node_menu(self, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addMenu(self.add_menu)
        self.commands.fill(menu, "- rename duplicate delete - fit make_solid - frame")
        menu.popup(self.tree.viewport().mapToGlobal(point))
