"""The files that the Assets panel lists: those in one folder, or those below it that match a search."""

import os
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractListModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    QTimer,
    Signal,
)

from diorama.editor.assets.folder_listing import folder_entries
from diorama.editor.assets.instantiate import is_scene
from diorama.editor.importers.importer import Importer, importer_by_suffix
from diorama.editor.path_watcher import PathWatcher
from diorama.editor.session import Session
from diorama.editor.time_slicer import TimeSlicer
from diorama.panels.assets.thumbnails import Thumbnails
from diorama.panels.theme import icon, plain_tooltip

MAX_MATCHES = 1000

_PROGRESS_SECONDS = 0.3  # between updates of the list while a search goes on
_DEBOUNCE_MILLISECONDS = 100

_Role = Qt.ItemDataRole
_Index = QModelIndex | QPersistentModelIndex
_NO_INDEX = QModelIndex()


class Entry(NamedTuple):
    """Entries sort as they are shown: folders first, and then by name."""

    is_file: bool
    sort_name: str
    path: Path


class AssetModel(QAbstractListModel):
    listed = Signal()  # the listing has started, got further or ended

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.thumbnails = Thumbnails(session.play_mode, session.assets, self)
        self.use_counts: Counter[Path] = Counter()
        self.entries: list[Entry] = []
        self.folder = Path()
        self.words: list[str] = []  # of the search
        self.is_listing = False
        self._importers = session.importers
        self._slicer = TimeSlicer(self)
        self._watcher = PathWatcher(self)
        self._debounce_timer = QTimer(self, singleShot=True, interval=_DEBOUNCE_MILLISECONDS)
        self._debounce_timer.timeout.connect(self.refresh)
        self._watcher.directoryChanged.connect(lambda: self._debounce_timer.start())

    def show_folder(self, folder: Path, search: str) -> None:
        self.folder, self.words = folder, search.casefold().split()
        self._set_entries([])
        self.refresh()

    def refresh(self) -> None:
        if watched := self._watcher.directories():
            self._watcher.removePaths(watched)
        self._watcher.addPath(str(self.folder))
        self.is_listing = True
        self._slicer.start(self._list())
        self.listed.emit()

    def close(self) -> None:
        self._watcher.blockSignals(True)
        self._debounce_timer.stop()
        self._slicer.stop()
        self.thumbnails.close()

    def index_of(self, path: Path) -> QModelIndex:
        return next((self.index(row) for row, it in enumerate(self.entries) if it.path == path), QModelIndex())

    def uses_of(self, file: Path) -> int:
        return self.use_counts[Path(os.path.realpath(file))]

    def importer_by_name(self, file: Path) -> Importer | None:
        return None if is_scene(file) else importer_by_suffix(file, self._importers)

    def rowCount(self, parent: _Index = _NO_INDEX) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def flags(self, index: _Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsDragEnabled

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        is_file, _, path = self.entries[index.row()]
        if role == _Role.DecorationRole:
            if not is_file:
                return icon("mdi6.folder", "dim")
            return icon("mdi6.import", "2d") if self.importer_by_name(path) else self.thumbnails.icon_for(path)
        if role == _Role.ToolTipRole:
            lines = [path.relative_to(self.folder).as_posix()]
            if is_file and (importer := self.importer_by_name(path)):
                lines.append(f"{importer.title}. Double-click to import it.")
            elif uses := self.uses_of(path):
                lines.append(f"Used by {uses} {'node' if uses == 1 else 'nodes'} in this scene")
            return plain_tooltip("\n".join(lines))
        return path.name if role == _Role.DisplayRole else None

    def _list(self) -> Iterator[None]:
        found: list[Entry] = []
        due = time.perf_counter() + _PROGRESS_SECONDS
        for entry in folder_entries(self.folder, recursive=bool(self.words)):
            if self._matches(entry):
                is_folder = os.path.isdir(entry)  # noqa: PTH112, as is_dir can raise
                found.append(Entry(not is_folder, _sort_name(entry.name), Path(entry.path)))
            if self.words and len(found) == MAX_MATCHES:
                break
            if self.words and time.perf_counter() >= due and len(found) > len(self.entries):
                self._set_entries(sorted(found))
                due = time.perf_counter() + _PROGRESS_SECONDS
            yield
        self.is_listing = False
        self._set_entries(sorted(found))

    def _matches(self, entry: os.DirEntry[str]) -> bool:
        """Each word must be in the path below the folder, and one of them in the name itself."""
        name, path = entry.name.casefold(), entry.path[len(str(self.folder)) :].casefold()
        return not self.words or (any(it in name for it in self.words) and all(it in path for it in self.words))

    def _set_entries(self, entries: list[Entry]) -> None:
        if entries != self.entries:
            self.beginResetModel()
            self.entries = entries
            self.endResetModel()
        self.listed.emit()


def _sort_name(name: str) -> str:
    """Puts level2 before level10, and wall.glb before wall-corner.glb."""
    return re.sub(r"\d+", lambda number: number[0].zfill(12), name.casefold()).replace(".", " ")
