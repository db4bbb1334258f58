"""The inspector, which edits the selected nodes' props, or the scene's settings when nothing is selected."""

import itertools
from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from diorama.editor.document.scene_access import EditError, PropertyEdit, SceneAccess
from diorama.editor.edited_scene import EditedScene
from diorama.editor.inspector.behavior_rows import shared_extras, with_extra_rows
from diorama.editor.inspector.multi_edit import shared_rows
from diorama.editor.inspector.rows import (
    ADD_ITEM,
    BEHAVIOR,
    CONNECTION,
    REMOVE_ITEM,
    TRANSFORM_SECTION,
    InspectorRow,
    rows_of,
)
from diorama.editor.inspector.visual_rows import visuals_of_blocks, with_visual_rows
from diorama.editor.operations import hierarchy
from diorama.editor.operations.block_edits import begin_block_edit
from diorama.editor.registry import Registry
from diorama.editor.session import Session
from diorama.panels.inspector.editor_types import BUILT_IN_FIELD_EDITORS, EditorFactory, editor_for
from diorama.panels.inspector.header import Header, Summary
from diorama.panels.inspector.row_widget import RowWidget
from diorama.panels.theme import icon, plain_menu_text
from diorama.panels.widgets.common import DeferredCall, configured, finish_layouts
from diorama.panels.widgets.line_edit import LineEdit, MultilineEdit
from diorama.runtime.nodes.core.node import Node

_LIVE_REFRESH_MILLISECONDS = 200


class _ChildContext:
    """What the row of a block's mesh or of an extra behaviour edits: those children, in place of the selection."""

    def __init__(self, inspector: "Inspector", row: InspectorRow) -> None:
        self._inspector = inspector
        self._row = row
        self.session = inspector.session
        self.has_row = inspector.has_row
        self.begin_edit = inspector.begin_edit

    @property
    def scene(self) -> SceneAccess:
        return self._inspector.scene

    @property
    def nodes(self) -> list[Node]:
        return self._inspector.nodes_of(self._row)

    @property
    def node(self) -> Node | None:
        return self.nodes[-1] if self.nodes else None


class Inspector(QScrollArea):
    """Keeps each row's widget for as long as the row exists, so that focus and drags survive a change."""

    refreshed = Signal()
    dismissed = Signal()  # the user has finished typing, so the focus can return to the viewport

    def __init__(self, session: Session) -> None:
        super().__init__()
        configured(self, objectName="panel", widgetResizable=True, minimumWidth=276)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.rows: dict[InspectorRow, RowWidget] = {}
        self.session = session
        self.scene = session.play_mode.shown_scene
        self.nodes: list[Node] = []
        self.visuals: list[Node] = []  # the meshes of the selected blocks
        self._extras: dict[str, list[Node]] = {}
        self.field_editors = Registry("field editor", BUILT_IN_FIELD_EDITORS)
        self.field_editors.on_change(self._replace_editors)
        self._editor_factories: dict[InspectorRow, EditorFactory] = {}
        self._headings: dict[str, QToolButton] = {}
        self._collapsed_sections: set[str] = set()
        self._build()
        self._deferred_refresh = DeferredCall(self._refresh_changed_rows, self)
        self._live_timer = QTimer(self, interval=_LIVE_REFRESH_MILLISECONDS)
        self._live_timer.timeout.connect(self._refresh_changed_rows)
        for signal in (session.scenes.edited, session.assets.loaded):  # a file gives choices, such as its animations
            signal.connect(self._deferred_refresh.request)
        session.scenes.previewed.connect(self._deferred_refresh.request)
        session.scenes.commit_requested.connect(self.commit_typing)
        for signal in (session.scenes.selection_changed, session.play_mode.changed, session.play_mode.scrubbed):
            signal.connect(self._show_selection)
        self._show_selection()

    @property
    def node(self) -> Node | None:
        return self.nodes[-1] if self.nodes else None

    def commit_typing(self) -> None:
        for field in self.findChildren(LineEdit):
            field.commit()
        for text in self.findChildren(MultilineEdit):
            text.commit()

    def refresh(self, only_changes: bool = False) -> None:
        node, scene = self.node, self.scene
        if not all(it in scene.tree for it in self.nodes):  # freed by the game
            self._show_selection()
            return
        rows = shared_rows(self.nodes) if len(self.nodes) > 1 else rows_of(scene.tree, node, scene.physics)
        self.visuals = visuals_of_blocks(self.nodes)
        self._extras = shared_extras(self.nodes)
        rows = with_visual_rows(with_extra_rows(rows, self._extras), self.visuals)
        added = [row for row in rows if row.definition is BEHAVIOR and row not in self.rows] if only_changes else []
        if rows != list(self.rows) or not (only_changes or all(map(self._has_right_editor, rows))):
            self._rebuild_rows(rows)
        one_of_each = {(row.is_of_visual, row.extra): row for row in rows}
        samples = {key: _samples_of(self.nodes_of(row)) for key, row in one_of_each.items()}
        for row in rows:
            if not (only_changes and self.rows[row].is_up_to_date(row)):
                can_edit = all(scene.can_edit(it, row.address) for it in samples[row.is_of_visual, row.extra])
                self.rows[row].show_row(row, can_edit)
        self.verdict.show_for(scene.physics, self.nodes)
        if only_changes and len(self.nodes) == 1:
            self.name.show_text(self.nodes[0].name)
        else:
            self.header.show_for(scene, self.nodes)
            self._place_header()
            self.summary.show_for(self.session, scene, self.nodes)
        if added:
            self._scroll_to_section(added[-1].section)
        self.refreshed.emit()

    def nodes_of(self, row: InspectorRow) -> list[Node]:
        """Returns the nodes that a row edits, which may be children of the selected ones."""
        if row.extra:
            return self._extras.get(row.extra, [])
        return self.visuals if row.is_of_visual else self.nodes

    def has_row(self, row: InspectorRow) -> bool:
        return row in self.rows

    def begin_edit(self, row: InspectorRow) -> PropertyEdit:
        if row.definition is CONNECTION:
            return self.scene.edit([], row.address, "Disconnect")
        label = row.label if row.definition in (ADD_ITEM, REMOVE_ITEM) else f"Change {row.label}"
        if isinstance(self.scene, EditedScene):
            explain = self.session.messages.warned.emit
            return begin_block_edit(self.scene, self.nodes_of(row), row.address, label, row.is_of_visual, explain)
        return self.scene.edit(self.nodes_of(row), row.address, label)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.dismissed.emit()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_header()

    def _place_header(self) -> None:
        """Keeps the header above the rows, where it does not scroll."""
        height = self.header.sizeHint().height()
        self.header.resize(self.viewport().width(), height)
        if self.viewportMargins().top() != height:
            self.setViewportMargins(0, height, 0, 0)

    def _build(self) -> None:
        content = configured(QWidget(), objectName="panel")
        self.header = Header(self.session)
        self.header.setParent(self)
        self.name = self.header.name
        self.name.committed.connect(self._rename)
        self.summary = Summary()
        self.verdict = self.summary.verdict
        self._list = configured(QVBoxLayout(), spacing=3)
        self._list.addWidget(self.summary)
        layout = configured(QVBoxLayout(content), spacing=3)
        layout.setContentsMargins(8, 0, 8, 8)
        layout.addLayout(self._list)
        layout.addStretch()
        self.setWidget(content)

    def _scroll_to_section(self, section: str) -> None:
        """Shows as much of a section as fits, from its heading down."""
        finish_layouts()
        last = [widget for row, widget in self.rows.items() if row.section == section][-1]
        for widget in (last, self._heading(section)):
            self.ensureWidgetVisible(widget, 0, 8)

    def _replace_editors(self) -> None:
        self.commit_typing()
        self.refresh()

    def _refresh_changed_rows(self) -> None:
        self.refresh(only_changes=True)

    def _show_selection(self) -> None:
        if all(node in self.scene.tree for node in self.nodes):
            self.commit_typing()
        old_keys, old_rows = [it.key for it in self.nodes], list(self.rows)
        self.scene = self.session.play_mode.shown_scene
        self.nodes = self.session.scenes.current.selection.nodes_in(self.scene.tree)
        if self.session.play_mode.run:
            self._live_timer.start()
        else:
            self._live_timer.stop()
        self.refresh()
        if old_keys != [it.key for it in self.nodes] and old_rows != list(self.rows):
            self.verticalScrollBar().setValue(0)  # among nodes with the same rows, the place is worth keeping

    def _rebuild_rows(self, rows: list[InspectorRow]) -> None:
        for listed in (self.summary, *self._headings.values(), *self.rows.values()):
            self._list.removeWidget(listed)  # `takeAt` would leave stale heights for wrapped text
        old, self.rows = self.rows, {}
        for row in rows:
            self.rows[row] = old.pop(row) if row in old and self._has_right_editor(row) else self._new_row(row)
        self._editor_factories = {row: self._editor_factories[row] for row in rows}
        for widget in old.values():
            if (focused := self.focusWidget()) and focused.hasFocus() and widget.isAncestorOf(focused):
                self.dismissed.emit()  # otherwise Qt would move the focus to another field
            widget.hide()
            widget.deleteLater()
        for section, members in itertools.groupby(rows, key=lambda row: row.section):
            self._list.addWidget(self._heading(section))
            for row in members:
                self._list.addWidget(self.rows[row])
        transform_rows = sum(row.section == TRANSFORM_SECTION for row in rows)
        self._list.insertWidget(transform_rows + 1 if transform_rows else 0, self.summary)
        self._update_sections()
        inside = [widget for row in self.rows.values() for widget in row.findChildren(QWidget)]
        fields = [it for it in inside if it.focusPolicy() & Qt.FocusPolicy.TabFocus and it.window() is self.window()]
        for first, second in itertools.pairwise([self.name, *fields]):
            self.setTabOrder(first, second)

    def _has_right_editor(self, row: InspectorRow) -> bool:
        """Returns whether a row can keep its widget, which may be meant for another type of node."""
        return self._editor_factories[row] is editor_for(row, self.field_editors, self.nodes_of(row))

    def _new_row(self, row: InspectorRow) -> RowWidget:
        self._editor_factories[row] = editor_for(row, self.field_editors, self.nodes_of(row))
        context = _ChildContext(self, row) if row.is_of_visual or row.extra else self
        widget = RowWidget(row, self._editor_factories[row](row, context))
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
            button.clicked.connect(lambda: self._update_sections(toggled=section))
        return self._headings[section]

    def _update_sections(self, toggled: str | None = None) -> None:
        if toggled:
            self._collapsed_sections ^= {toggled}
        sections = {row.section for row in self.rows}
        for section, button in self._headings.items():
            button.setVisible(section in sections)
            button.setIcon(
                icon("mdi6.chevron-right" if section in self._collapsed_sections else "mdi6.chevron-down", "dim")
            )
        for row, widget in self.rows.items():
            widget.setVisible(row.section not in self._collapsed_sections)

    def _rename(self, name: str) -> None:
        try:
            if self.node:
                hierarchy.rename(self.session.scenes.current, self.node, name)
        except EditError as refusal:
            self.session.messages.warned.emit(str(refusal))


def _samples_of(nodes: Sequence[Node]) -> Sequence[Node | None]:
    """One node from inside an instance and one from outside stand for them all. None stands for the scene."""
    return list({bool(it.key.inner): it for it in nodes}.values()) or [None]
