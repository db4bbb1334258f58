"""The searchable pop-up of Add Behaviour."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from diorama.editor.document.scene_access import EditError
from diorama.editor.inspector.behavior_info import as_paragraph
from diorama.editor.operations.behaviors import add_behavior
from diorama.editor.session import Session
from diorama.panels.dialogs.command_palette import match_rank
from diorama.panels.dialogs.common import note_label
from diorama.panels.dialogs.new_script import NewScriptDialog
from diorama.panels.theme import COLORS
from diorama.panels.widgets.common import SearchField, configured
from diorama.runtime.nodes.core.node import Node

_HELP_LINES = 4


class _Entry(NamedTuple):
    name: str
    category: str
    help: str
    keywords: str = ""


_NEW_SCRIPT = _Entry("New Script…", "Scripts", "Starts a behaviour of your own, in Python.")


class BehaviorPicker(QDialog):
    """A click or Enter adds a behaviour to the nodes. The search also covers its help, signals and handlers."""

    def __init__(self, anchor: QWidget, session: Session, nodes: Sequence[Node]) -> None:
        """Opens under `anchor`, or at the top of it if that is the window."""
        super().__init__(anchor.window(), Qt.WindowType.Popup)
        configured(self, objectName="popup").setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._window, self._session, self._nodes = anchor.window(), session, list(nodes)
        self._entries = [*_behavior_entries(session), _NEW_SCRIPT]
        self.matches: list[_Entry] = []
        self.list = configured(
            QTreeWidget(), columnCount=2, headerHidden=True, rootIsDecorated=False, objectName="list"
        )
        self.list.setMouseTracking(True)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.search = SearchField("Type a name, or what it should do", self.list)
        self.help = configured(note_label(), alignment=Qt.AlignmentFlag.AlignTop)
        self.search.textChanged.connect(self._apply_filter)
        self.search.returnPressed.connect(self._add)
        self.list.itemClicked.connect(self._add)
        self.list.itemEntered.connect(self.list.setCurrentItem)
        self.list.currentItemChanged.connect(self._show_help)
        layout = QVBoxLayout(self)
        for widget in (self.search, self.list, self.help):
            layout.addWidget(widget)
        self._apply_filter("")
        self.resize(380, 500)
        self.move(self._corner(anchor))
        self.show()
        self.search.setFocus()

    def _corner(self, anchor: QWidget) -> QPoint:
        if anchor.isWindow():
            return anchor.mapToGlobal(QPoint((anchor.width() - self.width()) // 2, 70))
        corner, screen = anchor.mapToGlobal(anchor.rect().bottomRight()), anchor.screen().availableGeometry()
        return QPoint(max(corner.x() - self.width(), screen.left()), min(corner.y(), screen.bottom() - self.height()))

    @property
    def _current(self) -> _Entry | None:
        row = self.list.currentIndex().row()
        return self.matches[row] if 0 <= row < len(self.matches) else None

    def _apply_filter(self, query: str) -> None:
        words = query.casefold().split()
        found = [it for it in self._entries if all(word in " ".join(it).casefold() for word in words)]
        self.list.clear()
        self.matches = sorted(found, key=lambda it: match_rank(it.name.casefold(), "".join(words)))
        for entry in self.matches:
            QTreeWidgetItem(self.list, [entry.name, entry.category]).setForeground(1, QColor(COLORS["dim"]))
        self.list.setCurrentIndex(self.list.model().index(0, 0))
        self._show_help()

    def _show_help(self) -> None:
        """Keeps room for a few lines, so that the list does not jump under the pointer."""
        self.help.setMinimumHeight(self.help.fontMetrics().lineSpacing() * _HELP_LINES + 4)
        self.help.setText(entry.help if (entry := self._current) else "No behaviour has all of those words.")

    def _add(self) -> None:
        if not (entry := self._current):
            return
        self.close()
        if entry is _NEW_SCRIPT:
            NewScriptDialog(self._window, self._session, self._nodes).open()
            return
        self._session.scenes.commit_pending()
        try:
            add_behavior(self._session.scenes.current, self._nodes, entry.name)
        except EditError as refusal:
            self._session.messages.warned.emit(str(refusal))


def _behavior_entries(session: Session) -> list[_Entry]:
    """Returns the scene's behaviours, with each category's together."""
    dimension = session.scenes.current.tree.dimension
    entries = [
        _Entry(name, kind.category, as_paragraph(kind.props(dimension).help), " ".join([*kind.signals, *kind.handlers]))
        for name, kind in session.scenes.current.project.behaviors(dimension).items()
    ]
    categories = [it.category for it in entries]
    return sorted(entries, key=lambda it: categories.index(it.category))
