"""A searchable list of the menus' commands, and the command palette that is made from it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QColor, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QHeaderView,
    QMainWindow,
    QMenu,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from diorama.panels.theme import COLORS, blank_icon
from diorama.panels.widgets.common import SearchField, configured


class MenuEntry(NamedTuple):
    text: str
    menu_path: str
    keys: str
    action: QAction | None = None


def menu_entries(widget: QWidget, menu_path: str = "") -> Iterator[MenuEntry]:
    menus = {menu.menuAction(): menu for menu in QApplication.topLevelWidgets() if isinstance(menu, QMenu)}
    for action in widget.actions():
        text = re.sub("&(.)", r"\1", action.text())
        if menu := menus.get(action):
            menu.aboutToShow.emit()
            if action.isEnabled():
                yield from menu_entries(menu, f"{menu_path} › {text}" if menu_path else text)
        elif text:
            yield MenuEntry(text, menu_path, shortcut_text(action), action)


def shortcut_text(action: QAction) -> str:
    return ", ".join(it.toString(QKeySequence.SequenceFormat.NativeText) for it in action.shortcuts())


class MenuSearchDialog(QDialog):
    def __init__(self, window: QMainWindow, entries: Sequence[MenuEntry], prompt: str, kind: Qt.WindowType) -> None:
        super().__init__(window, kind)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._entries = entries
        self.matches: list[MenuEntry] = []
        self.list = configured(
            QTreeWidget(), columnCount=3, headerHidden=True, rootIsDecorated=False, objectName="list"
        )
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.search = SearchField(prompt, self.list)
        self.search.textChanged.connect(self._apply_filter)
        self.column = QVBoxLayout(self)
        self.column.addWidget(self.search)
        self.column.addWidget(self.list)
        self._apply_filter("")

    def _apply_filter(self, query: str) -> None:
        words = query.casefold().split()
        found = [it for it in self._entries if all(word in " ".join(it[:3]).casefold() for word in words)]
        self.matches = sorted(found, key=lambda it: match_rank(it.text.casefold(), " ".join(words)))
        self.list.clear()
        for entry in self.matches:
            item = QTreeWidgetItem(self.list, [entry.text, f"{entry.menu_path}    ", entry.keys])
            item.setForeground(1, QColor(COLORS["dim"]))
            item.setForeground(2, QColor(COLORS["accent"]))
            item.setIcon(0, entry.action.icon() if entry.action and not entry.action.icon().isNull() else blank_icon())
        self.list.setCurrentIndex(self.list.model().index(0, 0))


def match_rank(text: str, query: str) -> int:
    """Ranks how well `text` matches the query. Lower is better."""
    if text == query:
        return 0
    if text.startswith(query):
        return 1
    return 2 if query in text else 3


class CommandPalette(MenuSearchDialog):
    def __init__(self, window: QMainWindow, menu: QMenu | None = None) -> None:
        """Lists the enabled commands of `menu`, or of the whole menu bar if no menu is given."""
        entries = [it for it in menu_entries(menu or window.menuBar()) if it.action and it.action.isEnabled()]
        super().__init__(window, entries, "Type what to add" if menu else "Type a command", Qt.WindowType.Popup)
        self.setObjectName("popup")
        self.search.returnPressed.connect(self._run)
        self.list.itemClicked.connect(self._run)
        self.resize(600, 400)
        self.move(window.mapToGlobal(QPoint((window.width() - self.width()) // 2, 70)))
        self.show()
        self.search.setFocus()

    def _run(self) -> None:
        if self.matches and (action := self.matches[self.list.currentIndex().row()].action):
            self.close()
            QTimer.singleShot(0, action, action.trigger)  # after the keyboard focus has returned
