"""One line of the inspector: a label, a reset button and an editor."""

import html

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from diorama.editor.inspector import rows
from diorama.editor.inspector.rows import InspectorRow
from diorama.panels.inspector.field_editors import FieldEditor
from diorama.panels.theme import icon
from diorama.panels.widgets.common import ElidedLabel, configured, set_style_properties
from diorama.panels.widgets.number_edit import is_in_radians
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.json_address import MISSING, format_address
from diorama.runtime.scene.values import same_value

_INCANTO_SUPPORT_TEXT = {
    Incanto.NO: "Diorama's extension: Incanto lacks it.",
    Incanto.UNKNOWN: "Incanto may not have it.",
}


class RowWidget(QWidget):
    def __init__(self, row: InspectorRow, editor: FieldEditor) -> None:
        super().__init__()
        self.editor = editor
        self._shown: object = None
        self.label = ElidedLabel(row.label if self.editor.has_label else "")
        self.setToolTip(_tooltip(row))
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

    def is_up_to_date(self, row: InspectorRow) -> bool:
        return same_value(self._shown, (row.value, row.can_reset, row.is_override, row.initial_value))

    def show_row(self, row: InspectorRow, can_edit: bool) -> None:
        self._shown = (row.value, row.can_reset, row.is_override, row.initial_value)
        self.editor.row = row
        self.editor.show_value(row.value)
        self.editor.setEnabled(can_edit or self.editor.is_read_only)
        self.reset.setVisible(row.can_reset and can_edit)
        reset_tip = "Revert to the prefab's" if row.is_override else "Reset to default"
        self.reset.setToolTip("Remove from the file" if row.is_removed_by_reset else reset_tip)
        set_style_properties(self.label, overridden=row.is_override)

    def _reset(self) -> None:
        if focused := self.window().focusWidget():
            focused.clearFocus()
        self.editor.set(MISSING)


def _tooltip(row: InspectorRow) -> str:
    declared = row.definition
    if declared in (rows.NOTE, rows.BEHAVIOR):
        return ""
    lines = [
        declared.help,
        "The file holds it in radians." if is_in_radians(declared) else "",
        "It is kept in the file, and not acted on." if row.section == rows.UNUSED_SECTION else "",
        _INCANTO_SUPPORT_TEXT.get(declared.incanto),
    ]
    address = "" if declared is rows.READOUT else html.escape(format_address(row.address))
    return f"<b>{html.escape(row.label)}</b> {address}" + "".join(f"<br>{html.escape(it)}" for it in lines if it)
