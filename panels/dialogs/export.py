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

from diorama.editor.edited_scene import EditedScene
from diorama.panels.dialogs.common import choose_file, confirm_buttons, note_label
from diorama.panels.theme import SEVERITY_ICONS, icon, plain_tooltip
from diorama.panels.widgets.common import CheckBox, configured, icon_button
from diorama.runtime.scene.files import file_stamp
from diorama.runtime.scene.problems import and_more
from diorama.runtime.scene.scene_file import SUFFIX
from diorama.runtime.scene.urls import INNER_OVERRIDES
from diorama.runtime.tree.validation import validate

_INCANTO_CODES = ("diorama-extension", "unknown-to-incanto")
_MAX_ROWS = 200


class ExportOptions(NamedTuple):
    path: Path
    flatten: bool = False
    bundle: bool = False


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, edited_scene: EditedScene, last: ExportOptions) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export Scene")
        self._scene_folder = edited_scene.document.file.folder
        self._diagnostics = [
            it
            for it in validate(edited_scene.tree, True)
            if it.diagnostic.severity == "error" or it.diagnostic.code in _INCANTO_CODES
        ]
        self.path = QLineEdit(str(last.path))
        self.flatten, self.bundle = CheckBox("Flatten prefabs", last.flatten), CheckBox("Bundle assets", last.bundle)
        self.summary, self._warning = note_label(), note_label()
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
            self.summary,
        ):
            layout.addWidget(widget)
        layout.addWidget(self._list, 1)
        layout.addStretch()
        layout.addWidget(self._buttons)
        self.flatten.toggled.connect(self._update_incanto_check)
        self.path.textChanged.connect(self._update_overwrite_warning)
        self._update_incanto_check()
        self._update_overwrite_warning()
        self.resize(600, 440 if self._diagnostics else self.sizeHint().height())

    @property
    def options(self) -> ExportOptions:
        text = self.path.text().strip()
        path = self._scene_folder / os.path.expanduser(text if text.lower().endswith(".json") else text + SUFFIX)  # noqa: PTH111
        return ExportOptions(path, self.flatten.isChecked(), self.bundle.isChecked())

    def _browse(self) -> None:
        path = self.options.path
        folder = next(it for it in path.parents if file_stamp(it))
        if chosen := choose_file(self, "Export Scene", folder, name_to_save=path.name):
            self.path.setText(str(chosen))

    def _update_overwrite_warning(self) -> None:
        self._warning.setText("That file will be replaced." if file_stamp(self.options.path) else "")
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(bool(self.path.text().strip()))

    def _update_incanto_check(self) -> None:
        """Lists the export's problems. Flattening applies the overrides inside instances, so those no longer count."""
        diagnostics = [
            it
            for it in self._diagnostics
            if not self.flatten.isChecked() or it.diagnostic.address != (INNER_OVERRIDES,)
        ]
        errors = [it for it in diagnostics if it.diagnostic.severity == "error"]
        if any(it.diagnostic.code not in _INCANTO_CODES for it in errors):
            self.summary.setText("The scene has errors, and can't be exported until they are fixed.")
        elif errors:
            self.summary.setText("It uses Diorama's extensions. It will open here, and Incanto would refuse it.")
        elif diagnostics:
            self.summary.setText("It uses none of Diorama's extensions. These are not known either way:")
        else:
            self.summary.setText("It uses none of Diorama's extensions.")
        self._list.clear()
        self._list.setVisible(bool(diagnostics))
        paths_by_problem: dict[tuple[str, str], list[str]] = {}
        for problem in (it.problem for it in diagnostics):
            paths_by_problem.setdefault((problem.severity, problem.message), []).append(problem.path or "Scene")
        for (severity, message), paths in sorted(paths_by_problem.items())[:_MAX_ROWS]:
            text = f"{paths[0]}{and_more(len(paths) - 1)}: {message}"
            item = QListWidgetItem(icon(SEVERITY_ICONS[severity], severity), text, self._list)
            item.setToolTip(plain_tooltip(text))
