"""The scene tree dock, which shares its selection with the viewport."""

import itertools
from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeView

from editor import structure
from editor.arranging import toggle_hidden
from editor.placing import Placement
from editor.prefabs import source_of
from editor.session import Session
from panels.tree_filter import TreeFilter
from panels.tree_model import NAME, PROBLEM, STATE, VISIBLE, TreeModel
from panels.widgets import configured, dropped_files, restyle
from runtime.nodes.node import Node

_Select = QItemSelectionModel.SelectionFlag


class TreePanel(QTreeView):
    edit_asked = Signal(object)  # a callable that makes the edit, and may raise Refused
    open_asked = Signal(object)  # a prefab's path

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
        session.workspace_changed.connect(self._show_other_workspace)
        session.selection_changed.connect(self._follow_selection)
        session.findings_changed.connect(lambda: self.nodes.show_findings(session.findings))
        session.play_changed.connect(self._swap_scenes)
        session.settling.connect(self._finish_renaming)
        self._target = configured(QFrame(self.viewport()), objectName="dropTarget", visible=False)
        self.filter = TreeFilter(self)
        self.filter.textChanged.connect(self._follow_filter)
        self.filter.returnPressed.connect(self._select_matches)
        session.history_changed.connect(lambda: self.filter.apply() if self.filter.text() else None)
        session.locks_changed.connect(self.viewport().update)
        self.expanded.connect(self._note_folding)
        self.collapsed.connect(self._note_folding)
        self.ensurePolished()  # before any row is measured
        self._show_scene()

    def rename_selected(self) -> None:
        if node := self._session.workspace.selection.primary:
            self.scrollTo(self.nodes.index_of(node))
            self.edit(self.nodes.index_of(node))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        has_badge = index.column() in (STATE, VISIBLE) and index.data(Qt.ItemDataRole.DecorationRole)
        if has_badge and event.button() == Qt.MouseButton.LeftButton and not self.nodes.is_read_only:
            self._click_badge(self.nodes.node(index), index.column())
            return
        if not index.isValid():
            self.clearSelection()
        super().mousePressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_files(event) and not self.nodes.is_read_only:
            event.acceptProposedAction()
        else:
            super().dragEnterEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        if dropped_files(event):
            self._aim_at(self.indexAt(event.position().toPoint()))
        else:
            super().dragMoveEvent(event)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._target.hide()
        super().dragLeaveEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        """Places dropped files as children of the node that they are dropped on."""
        if files := dropped_files(event):
            self._target.hide()
            index = self.indexAt(event.position().toPoint())
            parent = self.nodes.node(index) if index.isValid() else self.nodes.tree.root
            self.edit_asked.emit(lambda: Placement(self._session.workspace, files, parent).drop())
        else:
            super().dropEvent(event)

    def rowsInserted(self, parent: QModelIndex, start: int, end: int) -> None:  # type: ignore[override]
        super().rowsInserted(parent, start, end)
        self._unfold(self.nodes.node(parent).children[start].walk())

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._is_following:
            rows = sorted(self.selectionModel().selectedRows(), key=lambda row: row == self.currentIndex())
            self._while_following(partial(self._session.workspace.selection.set, map(self.nodes.node, rows)))

    def rowsAboutToBeRemoved(self, parent: QModelIndex, start: int, end: int) -> None:  # type: ignore[override]
        """Keeps the scene's selection as it is while Qt selects a neighbour of the removed row."""
        self._while_following(partial(super().rowsAboutToBeRemoved, parent, start, end))

    def _show_other_workspace(self) -> None:
        self._show_scene()
        self.filter.clear()

    def _swap_scenes(self) -> None:
        """Switches between the edited and the running scene. Their nodes share keys, so the view's state is kept."""
        scrolled = self.verticalScrollBar().value()
        self._show_scene()
        self.filter.apply()
        self._follow_selection()
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
        restyle(self, playing=self._session.play is not None)

    def _show_scene(self) -> None:
        workspace = self._session.workspace
        model = TreeModel(self._session.scene)
        model.is_read_only = self._session.play is not None
        model.has_lock = lambda node: node.key in workspace.locked
        model.count_selected = lambda: len(workspace.selection.keys)
        model.refilled.connect(self._restore_view)
        if isinstance(old := self.model(), TreeModel):
            old.close()
        model.rename_asked.connect(lambda *what: self.edit_asked.emit(partial(structure.rename, workspace, *what)))
        model.move_asked.connect(self._move)
        self._while_following(partial(self.setModel, model))
        self.nodes = model
        model.show_findings(self._session.findings)
        self._lay_out()

    def _lay_out(self) -> None:
        header, nodes = self.header(), self.nodes.tree.nodes
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(20)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for column in (PROBLEM, STATE, VISIBLE):
            header.resizeSection(column, 22)
        self._unfold(nodes[key] for key in self._session.workspace.unfolded if key in nodes)

    def _restore_view(self) -> None:
        """Restores the expanded, filtered and selected rows, which Qt forgets when the model is reset."""
        self._lay_out()
        self.filter.apply()
        self._follow_selection()

    def _move(self, nodes: list[Node], parent: Node, before: Node | None) -> None:
        self.edit_asked.emit(partial(structure.reparent, self._session.workspace, nodes, parent, before))
        self._session.workspace.unfolded.add(parent.key)
        self._unfold([parent])

    def _follow_selection(self) -> None:
        if self._is_following or self.nodes.is_blank:
            return
        indices = [self.nodes.index_of(node) for node in self._session.workspace.selection.nodes_in(self.nodes.tree)]
        rows = _in_runs(indices)
        self._while_following(partial(self.selectionModel().select, rows, _Select.ClearAndSelect | _Select.Rows))
        if indices:
            self.selectionModel().setCurrentIndex(indices[-1], _Select.NoUpdate)
            self.scrollTo(indices[-1])
        else:  # otherwise Qt moves the current index on as each row is removed, and lays the tree out every time
            self.selectionModel().clearCurrentIndex()

    def _while_following(self, change: Callable[[], object]) -> None:
        """Runs `change` without copying the selection between the view and the scene, so that it is not echoed."""
        was_following, self._is_following = self._is_following, True
        try:
            change()
        finally:
            self._is_following = was_following

    def _finish_renaming(self) -> None:
        if self.state() == QTreeView.State.EditingState:
            self.setFocus()

    def _aim_at(self, index: QModelIndex) -> None:
        row = self.visualRect(index)
        self._target.setGeometry(0, row.top(), self.viewport().width(), row.height())
        self._target.setVisible(index.isValid())

    def _click_badge(self, node: Node, column: int) -> None:
        workspace = self._session.workspace
        if column == VISIBLE:
            self.edit_asked.emit(partial(toggle_hidden, workspace, [node]))
        elif node.key in workspace.locked:
            workspace.toggle_lock([node])
        else:
            self.open_asked.emit(source_of(node))

    def _note_folding(self, index: QModelIndex) -> None:
        if not self.filter.text():
            unfolded, key = self._session.workspace.unfolded, self.nodes.node(index).key
            if self.isExpanded(index):
                unfolded.add(key)
            else:
                unfolded.discard(key)

    def _unfold(self, nodes: Iterable[Node]) -> None:
        for node in [it for it in nodes if it.key in self._session.workspace.unfolded]:
            self.expand(self.nodes.index_of(node))

    def _follow_filter(self, text: str) -> None:
        """Restores the rows that were expanded before, once the filter is cleared."""
        if not text:
            with QSignalBlocker(self):
                self.collapseAll()
            self._unfold(self.nodes.tree.root.walk())
            self._follow_selection()

    def _select_matches(self) -> None:
        self._session.workspace.selection.set(self.filter.matches)
        self.setFocus()


def _in_runs(indices: list[QModelIndex]) -> QItemSelection:
    """Merges adjacent rows into ranges, since Qt queries every range for each row that it paints or inserts."""

    def run_key(entry: tuple[int, QModelIndex]) -> tuple[Node | None, int]:
        position, index = entry
        return index.internalPointer().parent, index.row() - position  # the same for all adjacent siblings

    rows = QItemSelection()
    ordered = sorted(indices, key=lambda it: (id(it.internalPointer().parent), it.row()))
    for _, run in itertools.groupby(enumerate(ordered), run_key):
        members = [index for _, index in run]
        rows.select(members[0], members[-1])
    return rows
