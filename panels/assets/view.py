"""The Assets panel's grid of files, which can be dragged into the scene or onto a folder."""

from collections.abc import Callable, Collection
from pathlib import Path

from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QMimeData,
    QModelIndex,
    QObject,
    Qt,
    QUrl,
    Signal,
)
from PySide6.QtGui import QColor, QDrag, QDropEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QListView

from diorama.panels.assets.model import AssetModel
from diorama.panels.assets.tile_delegate import TileDelegate
from diorama.panels.theme import COLORS
from diorama.panels.widgets.common import configured, dropped_files

_Type = QEvent.Type


class AssetView(QListView):
    move_requested = Signal(list, object)  # the files, and the folder that they were dropped on
    rename_requested = Signal()
    parent_requested = Signal()
    opened = Signal(QModelIndex)  # by a double click or by Enter

    def __init__(self, files: AssetModel, up_button: QAbstractButton) -> None:
        """Files that are dropped on `up_button` move to the folder above."""
        super().__init__()
        self._files = files
        self._up_button = up_button
        self._delegate = TileDelegate(files, self)
        self._selected_before_reset: set[Path] = set()
        self._scroll_before_reset = 0
        configured(self, objectName="assets", viewMode=QListView.ViewMode.IconMode, uniformItemSizes=True)
        configured(self, resizeMode=QListView.ResizeMode.Adjust, movement=QListView.Movement.Static)
        self.setModel(files)
        self.setItemDelegate(self._delegate)
        self.setDragDropMode(QListView.DragDropMode.DragOnly)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        for target in (self.viewport(), up_button):
            target.setAcceptDrops(True)
            target.installEventFilter(self)
        self.doubleClicked.connect(self.opened)
        files.modelAboutToBeReset.connect(self._remember_selection)
        files.modelReset.connect(self._restore_selection)
        files.listed.connect(self.viewport().update)
        files.thumbnails.thumbnail_ready.connect(self.viewport().update)

    @property
    def selected_paths(self) -> list[Path]:
        return [self._files.entries[row].path for row in sorted(it.row() for it in self.selectedIndexes())]

    def select(self, paths: Collection[Path]) -> None:
        """Selects those of the files that are listed."""
        indexes = [self._files.index(row) for row, it in enumerate(self._files.entries) if it.path in paths]
        selection = QItemSelection()
        for index in indexes:
            selection.select(index, index)
        if indexes:
            self.selectionModel().setCurrentIndex(indexes[0], QItemSelectionModel.SelectionFlag.NoUpdate)
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def startDrag(self, actions: Qt.DropAction) -> None:
        """Starts a drag without a drag image, which would hide where the asset lands."""
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(it)) for it in self.selected_paths])
        drag = QDrag(self)
        drag.setMimeData(data)
        drag.exec(Qt.DropAction.CopyAction)  # a file manager must not move them, since it would update no scene

    def event(self, event: QEvent) -> bool:
        """Takes the keys that would otherwise rename or select the scene's nodes."""
        if isinstance(event, QKeyEvent) and event.type() in (_Type.ShortcutOverride, _Type.KeyPress):
            actions: dict[str, Callable[[], object]] = {
                "F2": self.rename_requested.emit,
                "Backspace": self.parent_requested.emit,
                "Ctrl+A": self.selectAll,
                "Return": lambda: self.opened.emit(self.currentIndex()),
            }
            if run := actions.get(QKeySequence(event.keyCombination()).toString()):
                event.accept()
                if event.type() == _Type.KeyPress:
                    run()
                return True
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == _Type.DragLeave:
            self._mark_target(QModelIndex(), is_up=False)
        if not isinstance(event, QDropEvent):  # entering and moving are of this class too
            return super().eventFilter(watched, event)
        if event.source() is not self:
            event.ignore()
            return True
        files, is_up = dropped_files(event), watched is self._up_button
        index = QModelIndex() if is_up else self.indexAt(event.position().toPoint())
        entry = self._files.entries[index.row()] if index.isValid() else None
        folder = entry.path if entry and not entry.is_file and entry.path not in files else None
        folder = self._files.folder.parent if is_up else folder
        is_over = event.type() != _Type.Drop
        self._mark_target(index if folder and is_over else QModelIndex(), is_up and is_over)
        event.setAccepted(folder is not None or event.type() == _Type.DragEnter)
        if folder and not is_over:
            self.move_requested.emit(files, folder)
        return True

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._files.entries and not self._files.is_listing:
            text = "Nothing in this folder or below it matches." if self._files.words else "This folder is empty."
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(COLORS["dim"]))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(12, 0, -12, 0), flags, text)

    def _mark_target(self, index: QModelIndex, is_up: bool) -> None:
        self._delegate.drop_target = index
        self._up_button.setDown(is_up)
        self.viewport().update()

    def _remember_selection(self) -> None:
        self._selected_before_reset = set(self.selected_paths)
        self._scroll_before_reset = self.verticalScrollBar().value()

    def _restore_selection(self) -> None:
        self.select(self._selected_before_reset)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(self._scroll_before_reset)
