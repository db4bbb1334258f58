"""The export dialog. It starts from where the level is going, and lists what that target would lose."""

import os
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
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
from diorama.panels.dialogs.progress import run_with_progress
from diorama.panels.export.choices import ExportChoice
from diorama.panels.theme import SEVERITY_ICONS, icon, plain_tooltip
from diorama.panels.widgets.common import CheckBox, configured, icon_button
from diorama.runtime.export.exporter import Exporter, ExportOptions
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.export.safety import refuse_if_unsafe
from diorama.runtime.nodes.core.errors import GameError
from diorama.runtime.scene.files import file_stamp
from diorama.runtime.scene.problems import Problem, SceneError
from diorama.runtime.scene.scene_file import scene_stem

_MAX_ROWS = 200
_TYPING_PAUSE_MILLISECONDS = 600


class ExportDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        edited_scene: EditedScene,
        exporters: Sequence[Exporter],
        first: ExportChoice,
        folder: Path,
    ) -> None:
        """`folder` is where to suggest putting the export."""
        super().__init__(parent)
        self.setWindowTitle("Export Level")
        self._edited_scene = edited_scene
        self._exporters = exporters
        self._paths = {first.options.format: str(first.options.path)}  # what was typed for each target
        self._suggested_folder = folder
        self.targets = configured(QListWidget(), objectName="targets", iconSize=QSize(20, 20))
        for exporter in exporters:
            item = QListWidgetItem(icon(f"mdi6.{exporter.icon}"), exporter.title, self.targets)
            item.setSizeHint(QSize(0, 36))
        self.path = QLineEdit()
        self.flatten = CheckBox("Flatten prefabs into plain nodes", first.options.flatten)
        self.bundle = CheckBox("Copy the files that it needs beside it", first.options.bundle)
        self.on_save = CheckBox("Export again whenever the scene is saved", first.on_save)
        self.summary = configured(QLabel(), objectName="heading", textFormat=Qt.TextFormat.PlainText)
        self.losses = configured(QListWidget(), selectionMode=QListWidget.SelectionMode.NoSelection, wordWrap=True)
        self._description, self._file_note = note_label(), note_label()
        self._buttons = confirm_buttons(self, "Export")
        self._losses_timer = QTimer(self, singleShot=True)
        self._lay_out()
        self._losses_timer.timeout.connect(self.update_losses)
        self.targets.currentRowChanged.connect(self._show_target)
        self.path.textChanged.connect(self._path_changed)
        self.path.textEdited.connect(lambda: self._losses_timer.start(_TYPING_PAUSE_MILLISECONDS))
        for option in (self.flatten, self.bundle):
            option.toggled.connect(lambda: self._losses_timer.start(0))
        self.choose_target(first.options.format)
        self.resize(820, 540)

    @property
    def exporter(self) -> Exporter:
        return self._exporters[self.targets.currentRow()]

    @property
    def choice(self) -> ExportChoice:
        exporter = self.exporter
        path = self._edited_scene.document.file.folder / os.path.expanduser(self.path.text().strip())  # noqa: PTH111
        if not exporter.fits(path):
            path = Path(f"{path}{exporter.suffixes[0]}")
        flatten = exporter.can_flatten and self.flatten.isChecked()
        bundle = exporter.can_bundle and self.bundle.isChecked()
        return ExportChoice(ExportOptions(exporter.id, path, flatten, bundle), self.on_save.isChecked())

    def choose_target(self, format: str) -> None:
        self.targets.setCurrentRow([exporter.id for exporter in self._exporters].index(format))

    def done(self, result: int) -> None:
        self._losses_timer.stop()
        super().done(result)

    def update_losses(self) -> None:
        """Lists what the target would lose, by planning the export without writing it."""
        self._losses_timer.stop()
        exporter, options, tree = self.exporter, self.choice.options, self._edited_scene.tree
        problems: list[Problem] = []

        def checked_plan() -> ExportPlan:
            plan = exporter.plan(tree, options)
            refuse_if_unsafe(tree, plan)
            return plan

        try:
            plan = run_with_progress(self, "Checking the level…", checked_plan)
        except SceneError as error:
            heading, problems = "It can't be exported until these are fixed", error.problems
            self._file_note.hide()
        except GameError as error:
            heading, problems = "A script has failed", [Problem("", "error", "", "script-failed", str(error))]
        else:
            problems = plan.warnings if plan else []
            heading = "What is left out or changed" if problems else "Nothing is left out"
            if not plan:
                heading = "The level was not checked"
        self.summary.setText(heading)
        self.losses.clear()
        for problem in problems[:_MAX_ROWS]:
            text = f"{problem.path.removeprefix('/root/')}: {problem.message}" if problem.path else problem.message
            is_error = problem.severity == "error"
            mark = icon(SEVERITY_ICONS["error"], "error") if is_error else icon("mdi6.information-outline", "warning")
            item = QListWidgetItem(mark, text, self.losses)
            item.setToolTip(plain_tooltip(text))
        if len(problems) > _MAX_ROWS:
            self.losses.addItem(f"There are {len(problems) - _MAX_ROWS:,} more.")

    def _lay_out(self) -> None:
        self.targets.setFixedWidth(190)
        self.losses.setIconSize(QSize(16, 16))
        self.losses.setSpacing(3)
        self.losses.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._description.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._description.setMinimumHeight(2 * self.fontMetrics().lineSpacing())  # so that the rest stays in place
        targets = QVBoxLayout()
        targets.addWidget(configured(QLabel("Where is it going?"), objectName="heading"))
        targets.addWidget(self.targets)
        file = QHBoxLayout()
        file.addWidget(self.path)
        file.addWidget(icon_button("folder-open-outline", "Choose a file", self._browse))
        self._title = configured(QLabel(), objectName="heading", textFormat=Qt.TextFormat.PlainText)
        details = QVBoxLayout()
        details.addWidget(self._title)
        details.addWidget(self._description)
        details.addLayout(file)
        for widget in (self._file_note, self.flatten, self.bundle, self.on_save):
            details.addWidget(widget)
        details.addSpacing(6)
        details.addWidget(self.summary)
        details.addWidget(self.losses, 1)
        columns = QHBoxLayout()
        columns.setSpacing(14)
        for column in (targets, details):
            column.setSpacing(6)
            columns.addLayout(column)
        footer = QHBoxLayout()
        footer.addWidget(note_label("To give the game to a player, use File > Build Game."), 1)
        footer.addWidget(self._buttons)
        layout = QVBoxLayout(self)
        layout.addLayout(columns)
        layout.addLayout(footer)

    def _show_target(self) -> None:
        exporter = self.exporter
        self._title.setText(exporter.title)
        self._description.setText(exporter.summary)
        self.flatten.setVisible(exporter.can_flatten)
        self.bundle.setVisible(exporter.can_bundle)
        suggested = suggested_path(self._edited_scene, exporter, self._suggested_folder)
        self.path.setText(self._paths.get(exporter.id, str(suggested)))
        self._path_changed()
        self.summary.setText("Checking the level…")
        self.losses.clear()
        self._losses_timer.start(0)

    def _path_changed(self) -> None:
        self._paths[self.exporter.id] = self.path.text()
        self._file_note.setText("That file will be replaced.")
        self._file_note.setVisible(bool(file_stamp(self.choice.options.path)))
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(bool(self.path.text().strip()))

    def _browse(self) -> None:
        exporter, path = self.exporter, self.choice.options.path
        folder = next(it for it in path.parents if file_stamp(it))
        patterns = " ".join(f"*{suffix}" for suffix in exporter.last_suffixes)
        filters = [f"Exported levels ({patterns})", "All files (*)"]
        if chosen := choose_file(self, "Export Level", folder, filters, path.name, asks_to_replace=False):
            self.path.setText(str(chosen))
            self._losses_timer.start(0)


def suggested_path(edited_scene: EditedScene, exporter: Exporter, folder: Path) -> Path:
    stem = scene_stem(edited_scene.document.name)
    return folder / exporter.subfolder / f"{stem}{exporter.suffixes[0]}"
