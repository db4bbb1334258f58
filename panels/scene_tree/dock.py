"""The scene tree dock, which shares its selection with the viewport."""

import itertools
from collections.abc import Callable, Iterable
from functools import partial

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDragLeaveEvent, QDragMoveEvent, QDropEvent, QMouseEvent
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeView

from diorama.editor.assets.instantiate import AssetDrop
from diorama.editor.assets.material_drop import drop_on_node, is_material_drop
from diorama.editor.checks.runner import CheckRunner
from diorama.editor.operations import hierarchy
from diorama.editor.operations.arrange import toggle_hidden
from diorama.editor.play.play_mode import PlayMode
from diorama.editor.prefabs.operations import prefab_path_of
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.panels.scene_tree.filter import SceneTreeFilter
from diorama.panels.scene_tree.model import NAME, PROBLEM, STATE, VISIBLE, SceneTreeModel
from diorama.panels.widgets.common import configured, dropped_files, set_style_properties
from diorama.runtime.nodes.core.node import Node

_Select = QItemSelectionModel.SelectionFlag


class SceneTreeDock(QTreeView):
    edit_requested = Signal(object)  # a callable that makes the edit, and may raise EditError
    open_requested = Signal(object)  # a prefab's path

    def __init__(self, scenes: OpenScenes, play_mode: PlayMode, checks: CheckRunner) -> None:
        super().__init__()
        self._scenes = scenes
        self._play_mode = play_mode
        self._checks = checks
        self._is_syncing = False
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
        scenes.switched.connect(self._on_scene_switched)
        scenes.selection_changed.connect(self._sync_selection)
        checks.diagnostics_changed.connect(self._show_diagnostics)
        play_mode.changed.connect(self._on_play_changed)
        scenes.commit_requested.connect(self._finish_renaming)
        self._drop_indicator = configured(QFrame(self.viewport()), objectName="dropTarget", visible=False)
        self.filter = SceneTreeFilter(self)
        self.filter.textChanged.connect(self._on_filter_changed)
        self.filter.returnPressed.connect(self._select_matches)
        scenes.history_changed.connect(lambda: self.filter.apply() if self.filter.text() else None)
        scenes.locks_changed.connect(self.viewport().update)
        self.expanded.connect(self._save_expanded_state)
        self.collapsed.connect(self._save_expanded_state)
        self.ensurePolished()  # before any row is measured
        self._show_scene()

    def rename_selected(self) -> None:
        if node := self._scenes.current.selection.primary:
            self.scrollTo(self.tree_model.index_of(node))
            self.edit(self.tree_model.index_of(node))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        has_badge = index.column() in (STATE, VISIBLE) and index.data(Qt.ItemDataRole.DecorationRole)
        if has_badge and event.button() == Qt.MouseButton.LeftButton and not self.tree_model.is_read_only:
            self._click_badge(self.tree_model.node(index), index.column())
            return
        if not index.isValid():
            self.clearSelection()
        super().mousePressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_files(event) and not self.tree_model.is_read_only:
            event.acceptProposedAction()
        else:
            super().dragEnterEvent(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        if dropped_files(event):
            self._move_drop_indicator(self.indexAt(event.position().toPoint()))
        else:
            super().dragMoveEvent(event)

    def dragLeaveEvent(self, event: QDragLeaveEvent) -> None:
        self._drop_indicator.hide()
        super().dragLeaveEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        """Places dropped files as children of the node that they are dropped on. A material goes on its surfaces."""
        if files := dropped_files(event):
            self._drop_indicator.hide()
            index = self.indexAt(event.position().toPoint())
            parent = self.tree_model.node(index) if index.isValid() else self.tree_model.tree.root
            if is_material_drop(self._scenes.current, files):
                self.edit_requested.emit(partial(drop_on_node, self._scenes.current, files, parent))
            else:
                self.edit_requested.emit(lambda: AssetDrop(self._scenes.current, files, parent).drop())
        else:
            super().dropEvent(event)

    def rowsInserted(self, parent: QModelIndex, start: int, end: int) -> None:  # type: ignore[override]
        super().rowsInserted(parent, start, end)
        self._restore_expanded(self.tree_model.node(parent).children[start].walk())

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._is_syncing:
            rows = sorted(self.selectionModel().selectedRows(), key=lambda row: row == self.currentIndex())
            self._run_without_sync(partial(self._scenes.current.selection.set, map(self.tree_model.node, rows)))

    def rowsAboutToBeRemoved(self, parent: QModelIndex, start: int, end: int) -> None:  # type: ignore[override]
        """Keeps the scene's selection as it is while Qt selects a neighbour of the removed row."""
        self._run_without_sync(partial(super().rowsAboutToBeRemoved, parent, start, end))

    def _on_scene_switched(self) -> None:
        self.scrollToTop()
        self._show_scene()
        self.filter.clear()

    def _on_play_changed(self) -> None:
        """Switches between the edited and the running scene. Their nodes share keys, so the view's state is kept."""
        scrolled = self.verticalScrollBar().value()
        self._show_scene()
        self.filter.apply()
        self._sync_selection()
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
        set_style_properties(self, playing=self._play_mode.run is not None)

    def _show_scene(self) -> None:
        edited_scene = self._scenes.current
        model = SceneTreeModel(self._play_mode.shown_scene)
        model.is_read_only = self._play_mode.run is not None
        model.has_lock = lambda node: node.key in edited_scene.locked
        model.count_selected = lambda: len(edited_scene.selection.keys)
        model.resumed.connect(self._restore_view)
        if isinstance(old := self.model(), SceneTreeModel):
            old.close()
        model.rename_requested.connect(
            lambda *what: self.edit_requested.emit(partial(hierarchy.rename, edited_scene, *what))
        )
        model.move_requested.connect(self._move)
        self._run_without_sync(partial(self.setModel, model))
        self.tree_model = model
        model.show_diagnostics(self._checks.diagnostics_by_node)
        self._set_up_view()

    def _show_diagnostics(self) -> None:
        self.tree_model.show_diagnostics(self._checks.diagnostics_by_node)
        self.viewport().update(self.columnViewportPosition(PROBLEM), 0, self.columnWidth(PROBLEM), self.height())

    def _set_up_view(self) -> None:
        header, nodes = self.header(), self.tree_model.tree.nodes
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(20)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        for column in (PROBLEM, STATE, VISIBLE):
            header.resizeSection(column, 22)
        self._restore_expanded(nodes[key] for key in self._scenes.current.expanded if key in nodes)

    def _restore_view(self) -> None:
        """Restores the expanded, filtered and selected rows, which Qt forgets when the model is reset."""
        self._set_up_view()
        self.filter.apply()
        self._sync_selection()

    def _move(self, nodes: list[Node], parent: Node, before: Node | None) -> None:
        self.edit_requested.emit(partial(hierarchy.reparent, self._scenes.current, nodes, parent, before))
        self._scenes.current.expanded.add(parent.key)
        self._restore_expanded([parent])

    def _sync_selection(self) -> None:
        if self._is_syncing or self.tree_model.is_suspended:
            return
        indices = [
            self.tree_model.index_of(node) for node in self._scenes.current.selection.nodes_in(self.tree_model.tree)
        ]
        rows = _contiguous_ranges(indices)
        self._run_without_sync(partial(self.selectionModel().select, rows, _Select.ClearAndSelect | _Select.Rows))
        if indices:
            self.selectionModel().setCurrentIndex(indices[-1], _Select.NoUpdate)
            self.scrollTo(indices[-1])
        else:  # otherwise Qt moves the current index on as each row is removed, and lays the tree out every time
            self.selectionModel().clearCurrentIndex()

    def _run_without_sync(self, change: Callable[[], object]) -> None:
        """Runs `change` without copying the selection between the view and the scene, so that it is not echoed."""
        was_following, self._is_syncing = self._is_syncing, True
        try:
            change()
        finally:
            self._is_syncing = was_following

    def _finish_renaming(self) -> None:
        if self.state() == QTreeView.State.EditingState:
            self.setFocus()

    def _move_drop_indicator(self, index: QModelIndex) -> None:
        row = self.visualRect(index)
        self._drop_indicator.setGeometry(0, row.top(), self.viewport().width(), row.height())
        self._drop_indicator.setVisible(index.isValid())

    def _click_badge(self, node: Node, column: int) -> None:
        edited_scene = self._scenes.current
        if column == VISIBLE:
            self.edit_requested.emit(partial(toggle_hidden, edited_scene, [node]))
        elif node.key in edited_scene.locked:
            edited_scene.toggle_lock([node])
        else:
            self.open_requested.emit(prefab_path_of(node))

    def _save_expanded_state(self, index: QModelIndex) -> None:
        if not self.filter.text():
            unfolded, key = self._scenes.current.expanded, self.tree_model.node(index).key
            if self.isExpanded(index):
                unfolded.add(key)
            else:
                unfolded.discard(key)

    def _restore_expanded(self, nodes: Iterable[Node]) -> None:
        for node in [it for it in nodes if it.key in self._scenes.current.expanded]:
            self.expand(self.tree_model.index_of(node))

    def _on_filter_changed(self, text: str) -> None:
        """Restores the rows that were expanded before, once the filter is cleared."""
        if not text:
            with QSignalBlocker(self):
                self.collapseAll()
            self._restore_expanded(self.tree_model.tree.root.walk())
            self._sync_selection()

    def _select_matches(self) -> None:
        self._scenes.current.selection.set(self.filter.matches)
        self.setFocus()


def _contiguous_ranges(indices: list[QModelIndex]) -> QItemSelection:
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
