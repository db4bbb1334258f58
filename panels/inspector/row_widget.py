"""One line of the inspector: a label, a reset button and an editor."""

import html
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QToolButton, QWidget

from editor.access import Edit
from editor.rows import KEPT, READOUT, Row
from panels.inspector.editors import editor_for
from panels.theme import icon
from panels.widgets import ElidedLabel, configured
from runtime.nodes.node import Node
from runtime.scene.addresses import MISSING, describe
from runtime.scene.notes import Incanto

_SUPPORT = {Incanto.NO: "Diorama's extension: Incanto lacks it.", Incanto.UNKNOWN: "Incanto may not have it."}


class RowWidget(QWidget):
    def __init__(self, row: Row, begin: Callable[[Row], Edit], node: Callable[[], Node | None]) -> None:
        super().__init__()
        self.editor = editor_for(row)(row, lambda: begin(row), node)
        label = ElidedLabel(row.label * self.editor.is_labelled)
        self.setToolTip(_help(row))
        self.reset = configured(
            QToolButton(), objectName="reset", iconSize=QSize(15, 15), focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self.reset.setIcon(icon("mdi6.close" if row.can_only_remove else "mdi6.restore", "dim"))
        self.reset.setToolTip("Remove from the file" if row.can_only_remove else "Reset to default")
        self.reset.clicked.connect(self._reset)
        grid = configured(QGridLayout(self), spacing=1)
        grid.setContentsMargins(6, 0, 0, 0)
        grid.setColumnStretch(0, 1)
        grid.setColumnMinimumWidth(1, 20)
        grid.addWidget(label, 0, 0)
        grid.addWidget(self.reset, 0, 1)
        if self.editor.is_wide:
            grid.addWidget(self.editor, 1, 0, 1, 2)
        else:
            self.editor.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            grid.setColumnStretch(2, 1)
            grid.addWidget(self.editor, 0, 2)

    def show_row(self, row: Row, can_edit: bool) -> None:
        self.editor.row = row
        self.editor.show_value(row.value)
        self.editor.setEnabled(can_edit or self.editor.is_read_only)
        self.reset.setVisible(row.can_reset and can_edit)

    def _reset(self) -> None:
        if typing_in := self.window().focusWidget():
            typing_in.clearFocus()
        self.editor.set(MISSING)


def _help(row: Row) -> str:
    declared = row.declared
    lines = [
        declared.help,
        "It is kept in the file, and not acted on." * (row.section == KEPT),
        _SUPPORT.get(declared.incanto),
    ]
    return f"<b>{html.escape(row.label if declared is READOUT else describe(row.address))}</b>" + "".join(
        f"<br>{html.escape(it)}" for it in lines if it
    )
