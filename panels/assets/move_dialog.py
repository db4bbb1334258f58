"""The dialogs that ask for a file's name, and that show what a move will change."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from diorama.editor.document.scene_access import EditError
from diorama.editor.file_moves.plan import MovePlan
from diorama.panels.assets.kinds import kind_icon
from diorama.panels.dialogs.common import confirm_buttons, note_label
from diorama.panels.theme import COLORS, blank_icon, icon, plain_tooltip
from diorama.panels.widgets.common import ElidedLabel, configured, hbox, set_style_properties

ANOTHER_FOLDER = 2  # the result of a MoveDialog whose user wants to search another folder


class NameDialog(QDialog):
    def __init__(
        self, parent: QWidget, title: str, verb: str, name: tuple[str, str], check: Callable[[str], None]
    ) -> None:
        """`name` is a stem, which starts selected, and a suffix. `check` raises EditError for a name that won't do."""
        super().__init__(parent, windowTitle=title, minimumWidth=380)  # type: ignore[call-arg]
        self._check = check
        self.field = QLineEdit("".join(name))
        self.note = note_label()
        set_style_properties(self.note, error=True)
        self._buttons = confirm_buttons(self, verb)
        layout = QVBoxLayout(self)
        for widget in (QLabel("Name"), self.field, self.note, self._buttons):
            layout.addWidget(widget)
        self.field.setFocus()
        self.field.setSelection(0, len(name[0].encode("utf-16-le", "surrogatepass")) // 2)
        self.field.textChanged.connect(self._validate)
        self._validate()

    def _validate(self) -> None:
        try:
            self._check(self.field.text())
        except EditError as refusal:
            self.note.setText(str(refusal))
        else:
            self.note.clear()
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(not self.note.text())


class MoveDialog(QDialog):
    def __init__(self, parent: QWidget, plan: MovePlan) -> None:
        verb = "Rename" if plan.moves.is_rename else "Move"
        super().__init__(parent, windowTitle=verb)  # type: ignore[call-arg]
        self._plan = plan
        self.changes = configured(QListWidget(), wordWrap=True, resizeMode=QListWidget.ResizeMode.Adjust)
        self.changes.setIconSize(QSize(16, 16))
        self.changes.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.changes.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.changes.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for file, messages in plan.warnings.items():
            self._add_file(file, messages, is_warning=True)
        for file, urls in plan.new_urls.items():
            self._add_file(file, [f"{old}  →  {new}" for old, new in urls.items()], is_warning=False)
        searched = configured(ElidedLabel(f"Searched the open scenes and {plan.project_folder}"), objectName="dim")
        searched.setToolTip(plain_tooltip(str(plan.project_folder)))
        another = configured(QPushButton("Search Another Folder…"), autoDefault=False)
        another.clicked.connect(lambda: self.done(ANOTHER_FOLDER))
        buttons = confirm_buttons(self, f"{verb} Anyway" if plan.warnings else verb)
        headline = configured(note_label(self._headline()), objectName="cardTitle")
        layout = configured(QVBoxLayout(self), spacing=8)
        for widget in (headline, configured(note_label(self._consequences()), objectName=""), self.changes, searched):
            layout.addWidget(widget)
        layout.addLayout(hbox(another, buttons))
        has_rows = bool(plan.warnings or plan.new_urls)
        self.changes.setVisible(has_rows)
        self.resize(620, 380 if has_rows else 0)
        buttons.button(QDialogButtonBox.StandardButton.Ok).setFocus()

    def _headline(self) -> str:
        moves = self._plan.moves
        source, destination = next(iter(moves.destinations.items()))
        if moves.is_rename:
            return f"Rename {source.name} to {destination.name}"
        what = source.name if len(moves.destinations) == 1 else _files(len(moves.destinations))
        return f"Move {what} to {self._shown_path(destination.parent)}"

    def _consequences(self) -> str:
        updated, warned = len(self._plan.new_urls), len(self._plan.warnings)
        text = f"{_files(updated)} will be updated." if updated else "No file will be updated."
        return text + (f" {_files(warned)} may stop working." if warned else "")

    def _add_file(self, file: Path, lines: list[str], is_warning: bool) -> None:
        mark = icon("mdi6.alert", "warning") if is_warning else kind_icon(file)
        QListWidgetItem(mark, self._shown_path(file), self.changes)
        for line in lines:
            item = QListWidgetItem(blank_icon(), line, self.changes)
            item.setForeground(QColor(COLORS["warning" if is_warning else "dim"]))

    def _shown_path(self, path: Path) -> str:
        root = self._plan.project_folder
        return str(path.relative_to(root) if root in path.parents else path)


def _files(count: int) -> str:
    return f"{count:,} {'file' if count == 1 else 'files'}"
