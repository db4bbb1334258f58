"""The export dialog, which chooses the file and the options, and reports what Incanto would not accept."""

import os
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from editor.workspace import Workspace
from panels.dialogs.common import choose_file, confirm_buttons, note_label
from panels.theme import SEVERITY_ICONS, icon, plain_tip
from panels.widgets import Check, configured, icon_button
from runtime.scene.files import stamp_of
from runtime.scene.problems import and_more
from runtime.scene.scene_file import SUFFIX
from runtime.scene.urls import INNER_OVERRIDES
from runtime.tree.validation import validate

_INCANTO_CODES = ("diorama-extension", "unknown-to-incanto")
_MOST_ROWS = 200


class ExportChoice(NamedTuple):
    path: Path
    flatten: bool = False
    bundle: bool = False


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, last: ExportChoice) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export Scene")
        self._home = workspace.document.file.folder
        self._findings = [
            it
            for it in validate(workspace.tree, True)
            if it.fault.severity == "error" or it.fault.code in _INCANTO_CODES
        ]
        self.path = QLineEdit(str(last.path))
        self.flatten, self.bundle = Check("Flatten prefabs", last.flatten), Check("Bundle assets", last.bundle)
        self.verdict, self._warning = note_label(), note_label()
        self._list = configured(QListWidget(), selectionMode=QListWidget.SelectionMode.NoSelection, wordWrap=True)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._buttons = confirm_buttons(self, "Export")
        line = QHBoxLayout()
        line.addWidget(self.path)
        line.addWidget(icon_button("folder-open-outline", "Choose a file", self._browse))
        layout = QVBoxLayout(self)
        layout.addWidget(configured(QLabel("File"), objectName="heading"))
        layout.addLayout(line)
        for widget in (
            self._warning,
            self.flatten,
            note_label("Each instance becomes plain nodes, with its overrides applied."),
            self.bundle,
            note_label("Copies models, their textures, images and prefabs into the file's folder."),
            configured(QLabel("Incanto check"), objectName="heading"),
            self.verdict,
        ):
            layout.addWidget(widget)
        layout.addWidget(self._list, 1)
        layout.addStretch()
        layout.addWidget(self._buttons)
        self.flatten.toggled.connect(self._show_check)
        self.path.textChanged.connect(self._show_path)
        self._show_check()
        self._show_path()
        self.resize(600, 440 if self._findings else self.sizeHint().height())

    @property
    def choice(self) -> ExportChoice:
        text = self.path.text().strip()
        path = self._home / os.path.expanduser(text if text.lower().endswith(".json") else text + SUFFIX)  # noqa: PTH111
        return ExportChoice(path, self.flatten.isChecked(), self.bundle.isChecked())

    def _browse(self) -> None:
        path = self.choice.path
        folder = next(it for it in path.parents if stamp_of(it))
        if chosen := choose_file(self, "Export Scene", folder, name_to_save=path.name):
            self.path.setText(str(chosen))

    def _show_path(self) -> None:
        self._warning.setText("That file will be replaced." if stamp_of(self.choice.path) else "")
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(bool(self.path.text().strip()))

    def _show_check(self) -> None:
        """Lists the export's problems. Flattening applies the overrides inside instances, so those no longer count."""
        findings = [
            it for it in self._findings if not self.flatten.isChecked() or it.fault.address != (INNER_OVERRIDES,)
        ]
        errors = [it for it in findings if it.fault.severity == "error"]
        if any(it.fault.code not in _INCANTO_CODES for it in errors):
            self.verdict.setText("The scene has errors, and can't be exported until they are fixed.")
        elif errors:
            self.verdict.setText("It uses Diorama's extensions. It will open here, and Incanto would refuse it.")
        elif findings:
            self.verdict.setText("It uses none of Diorama's extensions. These are not known either way:")
        else:
            self.verdict.setText("It uses none of Diorama's extensions.")
        self._list.clear()
        self._list.setVisible(bool(findings))
        paths_by_problem: dict[tuple[str, str], list[str]] = {}
        for problem in (it.problem for it in findings):
            paths_by_problem.setdefault((problem.severity, problem.message), []).append(problem.path or "Scene")
        for (severity, message), paths in sorted(paths_by_problem.items())[:_MOST_ROWS]:
            text = f"{paths[0]}{and_more(len(paths) - 1)}: {message}"
            item = QListWidgetItem(icon(SEVERITY_ICONS[severity], severity), text, self._list)
            item.setToolTip(plain_tip(text))
