"""The inspector: the selected node's props, or with nothing selected the scene's settings."""

import inspect
import itertools
from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from editor import structure
from editor.access import Edit, Refused
from editor.rows import ADD_ITEM, REMOVE_ITEM, Row, rows_of
from editor.session import Session
from panels.inspector.line_edit import LineEdit
from panels.inspector.row_widget import RowWidget
from panels.theme import icon, node_icon, plain_menu_text
from panels.widgets import configured, text_button
from runtime.nodes.node import Node

_LIVE_REFRESH_MILLISECONDS = 200
_PLAIN = Qt.TextFormat.PlainText


class Inspector(QScrollArea):
    """Widgets stay for as long as their row does, so that focus and drags survive each change."""

    dismissed = Signal()  # the user is done typing here

    def __init__(self, session: Session) -> None:
        super().__init__()
        configured(self, objectName="panel", widgetResizable=True, minimumWidth=270)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.rows: dict[Row, RowWidget] = {}
        self._session = session
        self._scene = session.scene
        self._node: Node | None = None
        self._headings: dict[str, QToolButton] = {}
        self._folded: set[str] = set()
        self._build()
        self._soon = QTimer(self, singleShot=True)
        self._live = QTimer(self, interval=_LIVE_REFRESH_MILLISECONDS)
        for timer in (self._soon, self._live):
            timer.timeout.connect(self.refresh)
        session.edited.connect(self._soon.start)
        session.settling.connect(self.commit_typing)
        for signal in (session.selection_changed, session.play_changed):
            signal.connect(self._show_selection)
        self._show_selection()

    def offer(self, actions: Sequence[QAction]) -> None:
        """Each is a button under the header, for as long as it is enabled."""
        for action in actions:
            button = text_button()
            button.setDefaultAction(action)
            self._buttons.addWidget(button)
            button.setVisible(action.isEnabled())
            action.enabledChanged.connect(button.setVisible)

    def commit_typing(self) -> None:
        for field in self.findChildren(LineEdit):
            field.commit()

    def refresh(self) -> None:
        node, scene = self._node, self._scene
        if node and node not in scene.tree:  # freed by the game
            self._show_selection()
            return
        rows = rows_of(scene.tree, node, scene.physics)
        if rows != list(self.rows):
            self._arrange(rows)
        for row in rows:
            self.rows[row].show_row(row, scene.can_edit(node, row.address))
        self._show_header()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.dismissed.emit()
        else:
            super().keyPressEvent(event)

    def _build(self) -> None:
        content = configured(QWidget(), objectName="panel")
        self._icon = QLabel()
        self.name = LineEdit()
        self.name.setObjectName("name")
        self.name.typed.connect(self._rename)
        self._about = configured(QLabel(), objectName="dim", wordWrap=True, textFormat=_PLAIN)
        self._notice = configured(QLabel(), objectName="notice", wordWrap=True, textFormat=_PLAIN)
        header = configured(QGridLayout(), spacing=6)
        header.addWidget(self._icon, 0, 0)
        header.addWidget(self.name, 0, 1)
        header.setColumnStretch(1, 1)
        for line, label in enumerate((self._about, self._notice), start=1):
            label.setMinimumWidth(1)
            header.addWidget(label, line, 0, 1, 2)
        self._buttons = configured(QHBoxLayout(), spacing=4)
        self._list = configured(QVBoxLayout(), spacing=3)
        layout = QVBoxLayout(content)
        layout.setContentsMargins(8, 4, 8, 8)
        layout.addLayout(header)
        layout.addLayout(self._buttons)
        layout.addLayout(self._list)
        layout.addStretch()
        self.setWidget(content)

    def _show_selection(self) -> None:
        if self._node is None or self._node in self._scene.tree:
            self.commit_typing()
        self._scene = self._session.scene
        self._node = next(reversed(self._session.workspace.selection.nodes_in(self._scene.tree)), None)
        if self._session.play:
            self._live.start()
        else:
            self._live.stop()
        self.refresh()

    def _show_header(self) -> None:
        node, count = self._node, len(self._session.workspace.selection.keys)
        self._icon.setPixmap((node_icon(node) if node else icon("mdi6.cog-outline")).pixmap(22, 22))
        self.name.show_text(node.name if node else "Scene Settings")
        self.name.setEnabled(node is not None and self._scene.can_edit(node, ("name",)))
        about = f"A {self._scene.tree.dimension}D scene. Select a node to see its props."
        self._about.setText(f"{node.type_name}. {inspect.getdoc(type(node))}" if node else about)
        several = f"{count} nodes are selected. Changes here are to this one alone." if count > 1 else ""
        if count and not node:
            several = "The game has freed the selected node."
        self._notice.setText(f"{self._scene.notice(node)} {several}".strip())
        self._notice.setVisible(bool(self._notice.text()))

    def _arrange(self, rows: list[Row]) -> None:
        old, self.rows = self.rows, {}
        for row in rows:
            self.rows[row] = old.pop(row) if row in old else self._new_row(row)
        for widget in old.values():
            if (focused := self.focusWidget()) and focused.hasFocus() and widget.isAncestorOf(focused):
                self.dismissed.emit()  # or Qt would pass the keyboard to some other field
            widget.hide()
            widget.deleteLater()
        while self._list.takeAt(0):
            pass
        for section, members in itertools.groupby(rows, key=lambda row: row.section):
            self._list.addWidget(self._heading(section))
            for row in members:
                self._list.addWidget(self.rows[row])
        self._fold()
        inside = [widget for row in self.rows.values() for widget in row.findChildren(QWidget)]
        fields = [it for it in inside if it.focusPolicy() & Qt.FocusPolicy.TabFocus and it.window() is self.window()]
        for first, second in itertools.pairwise([self.name, *fields]):
            self.setTabOrder(first, second)

    def _new_row(self, row: Row) -> RowWidget:
        widget = RowWidget(row, self._begin, lambda: self._node)
        widget.editor.finished.connect(self.refresh)  # at once, since the next field starts from this value
        return widget

    def _heading(self, section: str) -> QToolButton:
        if section not in self._headings:
            button = self._headings[section] = configured(
                QToolButton(), objectName="section", focusPolicy=Qt.FocusPolicy.NoFocus
            )
            button.setText(plain_menu_text(section))
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.clicked.connect(lambda: self._fold(toggled=section))
        return self._headings[section]

    def _fold(self, toggled: str | None = None) -> None:
        self._folded ^= {toggled} if toggled else set()
        sections = {row.section for row in self.rows}
        for section, button in self._headings.items():
            button.setVisible(section in sections)
            button.setIcon(icon("mdi6.chevron-right" if section in self._folded else "mdi6.chevron-down", "dim"))
        for row, widget in self.rows.items():
            widget.setVisible(row.section not in self._folded)

    def _begin(self, row: Row) -> Edit:
        return self._scene.edit(
            self._node, row.address, row.label if row.declared in (ADD_ITEM, REMOVE_ITEM) else f"Change {row.label}"
        )

    def _rename(self, name: str) -> None:
        try:
            if self._node:
                structure.rename(self._session.workspace, self._node, name)
        except Refused as refusal:
            self._session.said.emit(str(refusal), True)
