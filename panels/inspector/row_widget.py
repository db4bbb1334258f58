"""One line of the inspector: a label, a reset button and an editor."""

import html

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from editor import rows
from editor.rows import Row
from editor.script_notes import READABLE
from panels.inspector import editors, link_editors
from panels.inspector.editors import Editor, Subject
from panels.theme import icon
from panels.widgets import ElidedLabel, configured, restyle
from runtime.scene.addresses import MISSING, describe
from runtime.scene.containers import ListOf, Variant
from runtime.scene.fields import Choice, Color, Flag, Number, Prose, Text, Vector
from runtime.scene.links import FileLink, Link
from runtime.scene.notes import Incanto
from runtime.scene.settings import Url

_SUPPORT = {Incanto.NO: "Diorama's extension: Incanto lacks it.", Incanto.UNKNOWN: "Incanto may not have it."}
_SPECIAL: dict[object, type[Editor]] = {
    rows.READOUT: editors.ReadoutEditor,
    READABLE: editors.ReadoutEditor,
    rows.NOTE: editors.NoteEditor,
    rows.ADD_ITEM: editors.ButtonEditor,
    rows.REMOVE_ITEM: editors.ButtonEditor,
    rows.ADD_ENTRY: editors.NewEntryEditor,
    rows.GROUPS: link_editors.GroupsEditor,
    rows.SCRIPT: link_editors.ScriptEditor,
    rows.CONNECTION: link_editors.ConnectionEditor,
    rows.ADD_CONNECTION: link_editors.ConnectionEditor,
}
_BY_KIND: dict[type, type[Editor]] = {
    Flag: editors.FlagEditor,
    Number: editors.NumberEditor,
    Vector: editors.VectorEditor,
    Text: editors.TextEditor,
    Prose: editors.ProseEditor,
    Color: editors.ColorEditor,
    Choice: editors.ChoiceEditor,
    Variant: editors.VariantEditor,
    ListOf: editors.WordsEditor,
    Link: link_editors.LinkEditor,
    FileLink: link_editors.FileEditor,
    Url: link_editors.FileEditor,
}


def editor_for(row: Row) -> type[Editor]:
    if isinstance(row.declared, ListOf) and isinstance(row.declared.item, Number):
        return editors.NumbersEditor
    if row.declared in _SPECIAL:
        return _SPECIAL[row.declared]
    if row.is_switch:
        return editors.FlagEditor
    if row.can_only_remove:
        return editors.SummaryEditor
    found = (_BY_KIND[kind] for kind in type(row.declared).__mro__ if kind in _BY_KIND)
    return next(found, editors.SummaryEditor)


class RowWidget(QWidget):
    def __init__(self, row: Row, subject: Subject) -> None:
        super().__init__()
        self.editor = editor_for(row)(row, subject)
        self._shown: object = None
        self.label = ElidedLabel(row.label if self.editor.is_labelled else "")
        self.setToolTip(_help(row))
        self.reset = configured(
            QToolButton(), objectName="reset", iconSize=QSize(15, 15), focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self.reset.setIcon(icon("mdi6.close" if row.is_removed_by_reset else "mdi6.restore", "dim"))
        self.reset.clicked.connect(self._reset)
        grid = configured(QGridLayout(self), spacing=1)
        grid.setContentsMargins(6, 0, 0, 0)
        grid.setColumnStretch(0, 1)
        grid.addWidget(self.reset, 0, 1)
        self.editor.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        if self.editor.is_full_width:
            grid.addWidget(self.editor, 0, 0)
            return
        grid.setColumnMinimumWidth(1, 20)
        grid.addWidget(self.label, 0, 0)
        if self.editor.is_wide:
            grid.addWidget(self.editor, 1, 0, 1, 2)
        else:
            grid.setColumnStretch(2, 1)
            grid.addWidget(self.editor, 0, 2)

    def shows(self, row: Row) -> bool:
        return self._shown == (row.value, row.can_reset, row.is_override, row.starter)

    def show_row(self, row: Row, can_edit: bool) -> None:
        self._shown = (row.value, row.can_reset, row.is_override, row.starter)
        self.editor.row = row
        self.editor.show_value(row.value)
        self.editor.setEnabled(can_edit or self.editor.is_read_only)
        self.reset.setVisible(row.can_reset and can_edit)
        reset_tip = "Revert to the prefab's" if row.is_override else "Reset to default"
        self.reset.setToolTip("Remove from the file" if row.is_removed_by_reset else reset_tip)
        restyle(self.label, overridden=row.is_override)

    def _reset(self) -> None:
        if focused := self.window().focusWidget():
            focused.clearFocus()
        self.editor.set(MISSING)


def _help(row: Row) -> str:
    declared = row.declared
    if declared is rows.NOTE:
        return ""
    lines = [
        declared.help,
        "It is kept in the file, and not acted on." if row.section == rows.KEPT else "",
        _SUPPORT.get(declared.incanto),
    ]
    title = html.escape(row.label if declared is rows.READOUT else describe(row.address))
    return f"<b>{title}</b>" + "".join(f"<br>{html.escape(it)}" for it in lines if it)
