"""The inspector's rows for a node's connections, which open the connection dialog."""

from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolButton, QVBoxLayout

from diorama.editor.wiring.summaries import ConnectionSummary
from diorama.panels.inspector.field_editors import FieldEditor
from diorama.panels.theme import icon, plain_tooltip
from diorama.panels.widgets.common import ElidedLabel, configured, hbox, text_button
from diorama.runtime.scene.fields.field import Field


class SummaryButton(QToolButton):
    """Shows a connection's two ends, and on a second line what it passes, tests and waits for."""

    def __init__(self, icon_name: str, color: str) -> None:
        super().__init__()
        configured(self, objectName="button", focusPolicy=Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.title, self.details = ElidedLabel(), configured(ElidedLabel(), objectName="dim")
        mark = QLabel()
        mark.setPixmap(icon(icon_name, color).pixmap(16, 16))
        lines = configured(QVBoxLayout(), spacing=0)
        for label in (self.title, self.details):
            label.setMinimumHeight(label.fontMetrics().height())
            lines.addWidget(label)
        self._row = hbox(mark, spacing=6)
        self._row.addLayout(lines, 1)
        self._row.setContentsMargins(6, 4, 6, 4)
        self.setLayout(self._row)

    def show_summary(self, summary: ConnectionSummary) -> None:
        self.title.setText(summary.title)
        self.details.setText(summary.details)
        self.details.setVisible(bool(summary.details))
        self.setToolTip(plain_tooltip(str(summary)))
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return self._row.sizeHint()


class AddConnectionEditor(FieldEditor):
    has_label = False
    is_full_width = True

    def build(self, declared: Field[Any]) -> None:
        button = configured(text_button(), text=self.row.label, icon=icon("mdi6.plus", "go"))
        button.clicked.connect(lambda: _open_dialog(self, None))
        self._layout.addWidget(button)

    def show_value(self, value: None) -> None:
        """Does nothing, since a button shows no value."""


class ConnectionEditor(FieldEditor):
    has_label = False
    is_full_width = True

    def build(self, declared: Field[Any]) -> None:
        self.button = SummaryButton("mdi6.connection", "accent")
        self.button.clicked.connect(lambda: _open_dialog(self, int(self.row.address[1])))
        self._layout.addWidget(self.button)

    def show_value(self, value: ConnectionSummary) -> None:
        self.button.show_summary(value)


def _open_dialog(editor: FieldEditor, number: int | None) -> None:
    from diorama.panels.dialogs.connection import ConnectionDialog

    scenes = editor.context.session.scenes
    scenes.commit_pending()
    ConnectionDialog(editor.window(), scenes.current, editor.context.node, number).open()
