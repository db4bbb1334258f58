"""A searchable list of names with a line of help each, which also takes a name that it does not list."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from diorama.panels.theme import COLORS, plain_tooltip
from diorama.panels.widgets.common import SearchField, configured


class NameList(QWidget):
    changed = Signal()
    picked = Signal()  # the user, and not the program, has changed it

    def __init__(self, prompt: str, unlisted_help: str) -> None:
        """`unlisted_help` stands beside a name that was typed or chosen, and is not one of those offered."""
        super().__init__()
        self.name = ""
        self.offered: dict[str, str] = {}
        self._unlisted_help = unlisted_help
        self.view = configured(
            QTreeWidget(), objectName="list", columnCount=2, headerHidden=True, rootIsDecorated=False, minimumHeight=72
        )
        self.view.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.view.currentItemChanged.connect(self._on_current_changed)
        self.view.itemClicked.connect(self.picked)
        self.search = SearchField(prompt, self.view)
        self.search.textEdited.connect(self._on_search)
        self.search.textChanged.connect(self._fill)
        layout = configured(QVBoxLayout(self), spacing=4)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.search)
        layout.addWidget(self.view)

    def offer(self, helps: Mapping[str, str], name: str) -> None:
        """Lists names with their help, and selects `name`. With an empty one, nothing is selected."""
        self.offered = dict(helps)
        self.name = name
        self.search.clear()
        self._fill()
        self.changed.emit()

    def _matches(self) -> dict[str, str]:
        """Returns the names that hold what was typed, then those whose help does, and then the typed name itself."""
        typed = self.search.text().strip()
        words = typed.casefold()
        by_name = sorted((it for it in self.offered if words in it.casefold()), key=lambda it: it.casefold() != words)
        by_help = [name for name, help in self.offered.items() if words in help.casefold()]
        names = filter(None, (*by_name, *by_help, typed or self.name))
        return {name: self.offered.get(name, self._unlisted_help) for name in names}

    def _fill(self) -> None:
        self.view.blockSignals(True)
        self.view.clear()
        for name, help in self._matches().items():
            item = QTreeWidgetItem(self.view, [name, f"  {help}"])
            item.setForeground(1, QColor(COLORS["dim"]))
            item.setToolTip(1, plain_tooltip(help))
            if name == self.name:
                self.view.setCurrentItem(item)
        self.view.blockSignals(False)

    def _on_search(self, text: str) -> None:
        if text.strip():
            self._pick(next(iter(self._matches())))

    def _on_current_changed(self) -> None:
        if item := self.view.currentItem():
            self._pick(item.text(0))

    def _pick(self, name: str) -> None:
        self.name = name
        self.picked.emit()
        self.changed.emit()
