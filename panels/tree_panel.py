"""The scene tree panel. Its selection is the viewport's."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QHeaderView, QTreeView

from editor import structure
from editor.session import Session
from panels.tree_model import NAME, PROBLEM, VISIBLE, TreeModel
from runtime.nodes.node import Node
from runtime.scene.addresses import MISSING

_Select = QItemSelectionModel.SelectionFlag


class TreePanel(QTreeView):
    edit_asked = Signal(object)  # something to call, which may be refused

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._is_following = False
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIconSize(QSize(17, 17))
        self.setIndentation(15)
        self.setSelectionMode(QTreeView.SelectionMode.ExtendedSelection)
        self.setDragDropMode(QTreeView.DragDropMode.InternalMove)
        self.setEditTriggers(QTreeView.EditTrigger.DoubleClicked)
        self.setExpandsOnDoubleClick(False)
        self.setAutoExpandDelay(600)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        session.workspace_changed.connect(self._show_workspace)
        session.selection_changed.connect(self._follow_selection)
        session.findings_changed.connect(lambda: self.nodes.show_findings(session.findings))
        session.play_changed.connect(self._lock_in_play)
        session.settling.connect(self._finish_renaming)
        self.ensurePolished()  # before any row is measured
        self._show_workspace()

    def rename_selected(self) -> None:
        if node := self._session.workspace.selection.primary:
            self.scrollTo(self.nodes.index_of(node))
            self.edit(self.nodes.index_of(node))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        if index.column() == VISIBLE and index.data(Qt.ItemDataRole.DecorationRole) and not self.nodes.is_locked:
            self._toggle_visible(self.nodes.node(index))
            return
        if not index.isValid():
            self.clearSelection()
        super().mousePressEvent(event)

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._is_following:
            rows = sorted(self.selectionModel().selectedRows(), key=lambda row: row == self.currentIndex())
            self._while_following(partial(self._session.workspace.selection.set, map(self.nodes.node, rows)))

    def rowsAboutToBeRemoved(self, parent: QModelIndex, start: int, end: int) -> None:  # type: ignore[override]
        """Qt would select a neighbour."""
        self._while_following(partial(super().rowsAboutToBeRemoved, parent, start, end))

    def _show_workspace(self) -> None:
        workspace = self._session.workspace
        model = TreeModel(workspace)
        model.rename_asked.connect(lambda *what: self.edit_asked.emit(partial(structure.rename, workspace, *what)))
        model.move_asked.connect(self._move)
        self._while_following(partial(self.setModel, model))
        self.nodes = model
        model.show_findings(self._session.findings)
        header = self.header()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(20)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for column in (PROBLEM, VISIBLE):
            header.resizeSection(column, 24)
        self.expand(model.index_of(workspace.tree.root))

    def _move(self, nodes: list[Node], parent: Node, before: Node | None) -> None:
        self.edit_asked.emit(partial(structure.reparent, self._session.workspace, nodes, parent, before))
        self.expand(self.nodes.index_of(parent))

    def _follow_selection(self) -> None:
        if self._is_following:
            return
        indices = [self.nodes.index_of(node) for node in self._session.workspace.selection.nodes]
        rows = QItemSelection()
        for index in indices:
            rows.select(index, index)
        self._while_following(partial(self.selectionModel().select, rows, _Select.ClearAndSelect | _Select.Rows))
        if indices:
            self.selectionModel().setCurrentIndex(indices[-1], _Select.NoUpdate)
            self.scrollTo(indices[-1])

    def _while_following(self, change: Callable[[], object]) -> None:
        """So that one side's change is not echoed back to it."""
        was_following, self._is_following = self._is_following, True
        try:
            change()
        finally:
            self._is_following = was_following

    def _lock_in_play(self) -> None:
        self.nodes.is_locked = self._session.play is not None

    def _finish_renaming(self) -> None:
        if self.state() == QTreeView.State.EditingState:
            self.setFocus()

    def _toggle_visible(self, node: Node) -> None:
        shown = node.get("visible")
        edit = self._session.workspace.edit(node, ("props", "visible"), f"{'Hide' if shown else 'Show'} {node.name}")
        edit.update(False if shown else MISSING if len(node.sources) == 1 else True)
        edit.commit()
