"""The list of a sprite's animations, in which they are added, renamed and removed."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtWidgets import QLabel, QListWidget, QListWidgetItem, QMenu, QVBoxLayout, QWidget

from diorama.editor.operations.sprite_animations import USUAL_NAMES, AnimationEdits
from diorama.panels.theme import icon
from diorama.panels.widgets.common import configured, hbox, icon_button, menu_button, spacer

_NAME = Qt.ItemDataRole.UserRole
_NEW_NAME = "animation"


class AnimationList(QWidget):
    current_changed = Signal()

    def __init__(self, edits: AnimationEdits, attempt: Callable[[Callable[[], object]], None]) -> None:
        """`attempt` runs an edit, and tells the user if it is refused."""
        super().__init__()
        self._edits = edits
        self._attempt = attempt
        self._shown: list[tuple[str, bool, bool]] = []
        self.list = configured(QListWidget(), objectName="animations", iconSize=QSize(16, 16))
        self.add_button = menu_button("plus", "Add an animation", self._list_names)
        self.duplicate_button = icon_button("content-copy", "Duplicate it", self._duplicate)
        self.rename_button = icon_button("pencil-outline", "Rename it", self.start_renaming)
        self.remove_button = icon_button("delete-outline", "Remove it", lambda: edits.remove(self.current or ""))
        buttons = self.add_button, self.duplicate_button, self.rename_button, self.remove_button
        layout = configured(QVBoxLayout(self), spacing=4)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(hbox(configured(QLabel("Animations"), objectName="headline"), spacer(), *buttons))
        layout.addWidget(self.list)
        self.list.currentRowChanged.connect(self.current_changed)
        # Queued, since a rename replaces the item that Qt is still changing.
        self.list.itemDelegate().closeEditor.connect(self._rename, Qt.ConnectionType.QueuedConnection)

    @property
    def current(self) -> str | None:
        return item.data(_NAME) if (item := self.list.currentItem()) else None

    def refresh(self) -> None:
        sprite = self._edits.sprite
        entries = [(name, name in sprite.tag_clips, self._edits.is_own(name)) for name in sprite.clips]
        if entries != self._shown:
            self._fill(entries)
        name = self.current
        is_tag, is_own = name in sprite.tag_clips, name is not None and self._edits.is_own(name)
        self.duplicate_button.setEnabled(name is not None)
        self.rename_button.setEnabled(is_own and not is_tag)
        self.remove_button.setEnabled(is_own)
        self.remove_button.setIcon(icon("mdi6.restore" if is_tag and is_own else "mdi6.delete-outline"))
        self.remove_button.setToolTip("Go back to the file's tag" if is_tag and is_own else "Remove it")

    def select(self, name: str) -> None:
        self.refresh()
        self.list.setCurrentRow(next((row for row, entry in enumerate(self._shown) if entry[0] == name), 0))

    def add(self, name: str = _NEW_NAME) -> None:
        self.select(self._edits.add(name))

    def start_renaming(self) -> None:
        self.list.editItem(self.list.currentItem())

    def _fill(self, entries: list[tuple[str, bool, bool]]) -> None:
        names, old, row = [entry[0] for entry in entries], self.current, self.list.currentRow()
        self._shown = entries
        with QSignalBlocker(self.list):
            self.list.clear()
            for name, is_tag, is_own in entries:
                picture = "mdi6.tag-edit-outline" if is_own else "mdi6.tag-outline"
                item = QListWidgetItem(icon(picture if is_tag else "mdi6.filmstrip", "dim"), name, self.list)
                item.setData(_NAME, name)
                if not is_tag:
                    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            self.list.setCurrentRow(names.index(old) if old in names else min(max(row, 0), len(names) - 1))

    def _list_names(self, menu: QMenu) -> None:
        for name in USUAL_NAMES:
            if not self._edits.sprite.has_animation(name):
                menu.addAction(name, partial(self.add, name))
        menu.addSeparator()
        menu.addAction("Another Name…", self._add_and_rename)

    def _add_and_rename(self) -> None:
        self.add()
        self.start_renaming()

    def _duplicate(self) -> None:
        if (name := self.current) is not None:
            self.select(self._edits.add(name, copy_of=name))

    def _rename(self) -> None:
        for item in map(self.list.item, range(self.list.count())):
            if (new := item.text()) != (old := item.data(_NAME)):
                item.setText(old)
                self._attempt(partial(self._edits.rename, old, new.strip()))
                return
