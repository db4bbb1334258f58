"""The Qt item model of a scene tree."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QMimeData, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor

from diorama.editor.document.scene_access import SceneAccess
from diorama.panels.theme import COLORS, SEVERITY_ICONS, icon, node_icon, plain_tooltip
from diorama.panels.widgets.common import DeferredCall
from diorama.runtime.nodes.core.node import TEMPLATE_CHANGE, Node
from diorama.runtime.tree.observer import TreeObserver
from diorama.runtime.tree.validation import SceneDiagnostic

ModelIndex = QModelIndex | QPersistentModelIndex

NAME, PROBLEM, STATE, VISIBLE = range(4)

_MIME_TYPE = "application/x-diorama-nodes"
_MAX_INCREMENTAL_ROWS = 12
_ROOT_INDEX = QModelIndex()
_Role = Qt.ItemDataRole
_Flag = Qt.ItemFlag
_READ_ONLY_FLAGS = _Flag.ItemIsEnabled | _Flag.ItemIsSelectable
_MOVABLE_FLAGS = _READ_ONLY_FLAGS | _Flag.ItemIsDropEnabled | _Flag.ItemIsDragEnabled
_RENAMABLE_FLAGS = _MOVABLE_FLAGS | _Flag.ItemIsEditable


class SceneTreeModel(QAbstractItemModel, TreeObserver):
    """Mirrors a scene tree. It never edits the tree itself, and requests edits through signals.

    For each row that is added, removed or moved, Qt queries every selected row. So during a large edit the model is
    suspended: it reports no rows, and is filled again before the next paint.
    """

    resumed = Signal()
    rename_requested = Signal(object, str)
    move_requested = Signal(list, object, object)  # the nodes, their new parent, and the child to insert them before

    def __init__(self, scene: SceneAccess) -> None:
        super().__init__()
        self.tree = scene.tree
        self.is_read_only = False
        self.has_lock: Callable[[Node], bool] = lambda _: False
        self.count_selected: Callable[[], int] = lambda: 0
        self.is_suspended = False
        self._row_change_count = 0
        self._deferred_update = DeferredCall(self._catch_up, self)
        self._scene = scene
        self._rows: dict[Node, int] = {}
        self._stale_rows: set[Node] = set()
        self._diagnostics: dict[Node, list[SceneDiagnostic]] = {}
        self._dragged: list[Node] = []
        self.tree.observers.append(self)

    def close(self) -> None:
        self._deferred_update.cancel()
        if self in self.tree.observers:
            self.tree.observers.remove(self)

    @property
    def _top_level_nodes(self) -> list[Node]:
        return [] if self.is_suspended else [self.tree.root]

    def node(self, index: ModelIndex) -> Node:
        return index.internalPointer()

    def index_of(self, node: Node | None, column: int = NAME) -> QModelIndex:
        if node is None or self.is_suspended:
            return _ROOT_INDEX
        siblings = node.parent.children if node.parent else [node]
        row = self._rows.get(node, 0)
        if row >= len(siblings) or siblings[row] is not node:
            self._rows.update((sibling, number) for number, sibling in enumerate(siblings))
            row = self._rows[node]
        return self.createIndex(row, column, node)

    def show_diagnostics(self, by_node: dict[Node, list[SceneDiagnostic]]) -> None:
        """The view must then repaint itself, since announcing thousands of changed rows would stall it."""
        self._diagnostics = by_node

    def index(self, row: int, column: int, parent: ModelIndex = _ROOT_INDEX) -> QModelIndex:
        siblings = parent.internalPointer().children if parent.isValid() else self._top_level_nodes
        if 0 <= row < len(siblings) and 0 <= column <= VISIBLE:
            return self.createIndex(row, column, siblings[row])
        return _ROOT_INDEX

    def parent(self, index: ModelIndex) -> QModelIndex:  # type: ignore[override]
        return self.index_of(self.node(index).parent) if index.isValid() else _ROOT_INDEX

    def rowCount(self, parent: ModelIndex = _ROOT_INDEX) -> int:
        if parent.column() > 0:
            return 0
        return len(parent.internalPointer().children if parent.isValid() else self._top_level_nodes)

    def columnCount(self, parent: ModelIndex = _ROOT_INDEX) -> int:
        return VISIBLE + 1

    def flags(self, index: ModelIndex) -> Qt.ItemFlag:
        if not index.isValid():
            return _Flag.NoItemFlags
        if self.is_read_only or not self._scene.can_edit(self.node(index), ("name",)):
            return _READ_ONLY_FLAGS
        return _RENAMABLE_FLAGS if index.column() == NAME else _MOVABLE_FLAGS

    def data(self, index: ModelIndex, role: int = _Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        columns = (self._name_data, self._problem_data, self._state_data, self._visible_data)
        return columns[index.column()](self.node(index), role)

    def _name_data(self, node: Node, role: int) -> Any:
        if role in (_Role.DisplayRole, _Role.EditRole):
            return node.name
        if role == _Role.DecorationRole:
            return node_icon(node)
        if role == _Role.ForegroundRole and (node.belongs_to_prefab_instance or node.is_template):
            is_overridden = any(patch.scope is self.tree.scope for patch in node.override_sources)
            return QColor(COLORS["dim" if (node.key.inner and not is_overridden) or node.is_template else "accent"])
        if role == _Role.ToolTipRole:
            return plain_tooltip(f"{node.type_name}\n{self._scene.edit_notice(node)}".strip())
        return None

    def _problem_data(self, node: Node, role: int) -> Any:
        diagnostics = self._diagnostics.get(node)
        if diagnostics and role == _Role.DecorationRole:
            return icon(SEVERITY_ICONS[diagnostics[0].diagnostic.severity], diagnostics[0].diagnostic.severity)
        if diagnostics and role == _Role.ToolTipRole:
            return plain_tooltip("\n".join(it.diagnostic.message for it in diagnostics))
        return None

    def _state_data(self, node: Node, role: int) -> Any:
        if role not in (_Role.DecorationRole, _Role.ToolTipRole):
            return None
        if self.has_lock(node):
            return icon("mdi6.lock", "warning") if role == _Role.DecorationRole else "Locked. Click to unlock."
        if node.is_instance:
            return icon("mdi6.movie-open-outline", "accent") if role == _Role.DecorationRole else "Open its prefab"
        return None

    def _visible_data(self, node: Node, role: int) -> Any:
        if role == _Role.DecorationRole and "visible" in node.fields:
            return icon("mdi6.eye-outline" if node.get("visible") else "mdi6.eye-closed", "dim")
        return None

    def setData(self, index: ModelIndex, value: Any, role: int = _Role.EditRole) -> bool:
        self.rename_requested.emit(self.node(index), value)
        return True

    def supportedDropActions(self) -> Qt.DropAction:
        return Qt.DropAction.MoveAction

    def mimeTypes(self) -> list[str]:
        return [_MIME_TYPE]

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        chosen = set(map(self.node, indexes))
        self._dragged = [node for node in self.tree.root.walk() if node in chosen]
        data = QMimeData()
        data.setData(_MIME_TYPE, b"")
        return data

    def dropMimeData(self, data: QMimeData, action: Qt.DropAction, row: int, column: int, parent: ModelIndex) -> bool:
        target = self.node(parent) if parent.isValid() else self.tree.root
        before = target.children[row] if parent.isValid() and 0 <= row < len(target.children) else None
        self.move_requested.emit(self._dragged, target, before)
        return True

    def about_to_add(self, parent: Node, index: int) -> None:
        if self._begin_row_change():
            self.beginInsertRows(self.index_of(parent), index, index)

    def added(self, top: Node) -> None:
        if not self.is_suspended:
            self.endInsertRows()

    def about_to_remove(self, top: Node) -> None:
        if self._begin_row_change():
            row = self.index_of(top).row()
            self.beginRemoveRows(self.index_of(top.parent), row, row)

    def removed(self, top: Node) -> None:
        if not self.is_suspended:
            self.endRemoveRows()
        for node in top.walk():
            self._rows.pop(node, None)

    def about_to_move(self, top: Node, parent: Node, index: int) -> None:
        if self._begin_row_change():
            row = self.index_of(top).row()
            moves_down = parent is top.parent and index > row
            destination = index + 1 if moves_down else index  # Qt counts the rows as they are before the move
            self.beginMoveRows(self.index_of(top.parent), row, row, self.index_of(parent), destination)

    def moved(self, top: Node, old_parent: Node) -> None:
        if not self.is_suspended:
            self.endMoveRows()

    def changed(self, node: Node, prop: str) -> None:
        if prop in ("visible", TEMPLATE_CHANGE):
            self._repaint(node)

    def json_changed(self, node: Node) -> None:
        self._repaint(node)

    def batch_finished(self) -> None:
        if self._row_change_count or self._stale_rows:
            self._deferred_update.request()

    def _repaint(self, node: Node) -> None:
        self._stale_rows.add(node)
        self._deferred_update.request()

    def _begin_row_change(self) -> bool:
        """Counts a row change, and returns whether to announce it to Qt. Too many changes suspend the model.

        A running game's model is never suspended, or a steady stream of clones would reset the view in each frame.
        """
        self._row_change_count += 1
        self._deferred_update.request()
        if (
            not (self.is_suspended or self.is_read_only)
            and max(self._row_change_count, self.count_selected()) > _MAX_INCREMENTAL_ROWS
        ):
            self._set_suspended(True)
        return not self.is_suspended

    def _catch_up(self) -> None:
        if self.tree.is_in_batch:  # a progress dialog is processing events
            return
        stale, self._stale_rows = self._stale_rows, set()
        self._row_change_count = 0
        if self.is_suspended:
            self._set_suspended(False)
            self.resumed.emit()
        else:
            self._emit_data_changed([node for node in stale if node in self.tree])

    def _emit_data_changed(self, nodes: list[Node]) -> None:
        """Announces one range of rows for each parent."""
        rows: dict[Node | None, list[int]] = {}
        for node in nodes:
            rows.setdefault(node.parent, []).append(self.index_of(node).row())
        for parent, numbers in rows.items():
            above = self.index_of(parent)
            self.dataChanged.emit(self.index(min(numbers), NAME, above), self.index(max(numbers), VISIBLE, above))

    def _set_suspended(self, is_blank: bool) -> None:
        self.beginResetModel()
        self.is_suspended = is_blank
        self.endResetModel()
