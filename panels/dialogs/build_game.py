"""The Build Game dialog, which takes the options, shows the build's progress, and offers to play the result."""

import os
from functools import partial
from pathlib import Path

from PySide6.QtCore import QProcess, QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QIcon, QPixmap
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from diorama.editor.build_game.build_job import BuildJob
from diorama.editor.build_game.first_level import first_level, first_level_file
from diorama.editor.build_game.game_build import BuildOptions, GameBuild, default_title
from diorama.editor.build_game.icon import icon_png
from diorama.editor.build_game.output_folder import check_output_folder
from diorama.editor.build_game.remembered_options import remember_options, remembered_options
from diorama.editor.session import Session
from diorama.panels.dialogs.common import choose_asset, choose_folder, note_label
from diorama.panels.dialogs.progress import run_with_progress
from diorama.panels.theme import icon
from diorama.panels.widgets.common import CheckBox, configured, hbox, icon_button, set_style_properties
from diorama.runtime.assets.dependencies import IMAGE_SUFFIXES
from diorama.runtime.scene.files import file_stamp
from diorama.runtime.scene.problems import Problem, SceneError
from diorama.runtime.scene.progress import Cancelled

_ICON_SIDE = 88
_Role = QDialogButtonBox.ButtonRole


class BuildGameDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        configured(self, windowTitle="Build Game", minimumWidth=620)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session = session
        self._project = session.scenes.current.tree.scope.project_file
        self._scene = first_level_file(session.scenes.current)
        self._job: BuildJob | None = None
        self._launcher: Path | None = None
        last = remembered_options(self._scene, self._project)
        self.title = QLineEdit(last.title, placeholderText=default_title(self._scene, self._project))
        self.icon = QLineEdit(str(last.icon or ""), placeholderText=self._default_icon_name())
        self.folder = QLineEdit(str(last.folder))
        self.fullscreen = CheckBox("Start in fullscreen", last.fullscreen)
        self.status = note_label()
        self.progress = configured(QProgressBar(), textVisible=False, visible=False)
        self.problems = configured(QPlainTextEdit(), objectName="prose", readOnly=True, minimumHeight=110)
        self._preview = configured(QToolButton(), objectName="button", iconSize=QSize(_ICON_SIDE, _ICON_SIDE))
        self._form = self._build_form()
        self.build_button, self.close_button = QPushButton("&Build"), QPushButton("Close")
        self.play_button = QPushButton(icon("mdi6.play", "go"), "&Play")
        self.show_button = QPushButton("&Show Folder")
        self._lay_out()
        for field in (self.title, self.icon, self.folder):
            field.textChanged.connect(self._on_edited)
        self.fullscreen.toggled.connect(self._on_edited)
        self._on_edited()

    @property
    def options(self) -> BuildOptions:
        icon = self._path_in(self.icon) if self.icon.text().strip() else None
        return BuildOptions(self._path_in(self.folder), self.title.text().strip(), icon, self.fullscreen.isChecked())

    def reject(self) -> None:
        """Cancels the build if there is one, and otherwise closes the dialog."""
        if self._job:
            self._job.requestInterruption()
        else:
            super().reject()

    def _default_icon_name(self) -> str:
        return f"The project's, {file.name}" if self._project and (file := self._project.icon) else "Diorama's icon"

    def _build_form(self) -> QWidget:
        configured(self._preview, toolTip="Choose an icon", focusPolicy=Qt.FocusPolicy.NoFocus)
        self._preview.clicked.connect(self._choose_icon)
        rows = configured(QFormLayout(), spacing=8)
        rows.addRow("Title", self.title)
        rows.addRow("Icon", hbox(self.icon, icon_button("image-outline", "Choose an icon", self._choose_icon)))
        rows.addRow(
            "Folder", hbox(self.folder, icon_button("folder-open-outline", "Choose a folder", self._choose_folder))
        )
        rows.addRow("", self.fullscreen)
        form = QWidget()
        layout = configured(QHBoxLayout(form), spacing=16)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._preview, alignment=Qt.AlignmentFlag.AlignTop)
        layout.addLayout(rows)
        return form

    def _lay_out(self) -> None:
        buttons = QDialogButtonBox()
        for button, role, action in (
            (self.play_button, _Role.ResetRole, self._play),  # this role puts a button at the far side
            (self.show_button, _Role.ResetRole, self._show_folder),
            (self.build_button, _Role.AcceptRole, self._build),
            (self.close_button, _Role.RejectRole, self.reject),
        ):
            buttons.addButton(button, role)
            button.clicked.connect(action)
        introduction = note_label(
            "Makes a folder that plays with nothing installed, on computers like this one. The game starts in "
            f"{self._scene.path.name}, and holds the levels that it leads to."
        )
        layout = configured(QVBoxLayout(self), spacing=12)
        layout.setContentsMargins(16, 16, 16, 16)
        for widget in (introduction, self._form, self.status, self.progress):
            layout.addWidget(widget)
        layout.addWidget(self.problems, 100)
        layout.addStretch(1)
        layout.addWidget(buttons)
        self.build_button.setDefault(True)

    def _path_in(self, field: QLineEdit) -> Path:
        return self._scene.folder / os.path.expanduser(field.text().strip())  # noqa: PTH111 (Path's raises for ~typo)

    def _choose_icon(self) -> None:
        if path := choose_asset(self, "Choose an Icon", self._scene.folder, IMAGE_SUFFIXES):
            self.icon.setText(str(path))

    def _choose_folder(self) -> None:
        folder = self.options.folder
        nearest = next(it for it in (folder, *folder.parents) if file_stamp(it))
        if path := choose_folder(self, "Choose a Folder", nearest):
            self.folder.setText(str(path))

    def _on_edited(self) -> None:
        options, preview = self.options, QPixmap()
        self._launcher = None
        self.problems.hide()
        try:
            preview.loadFromData(icon_png(options.icon or (self._project.icon if self._project else None)))
            if not self.folder.text().strip():
                raise SceneError.in_file("", "unwritable", "Choose a folder for the game.")
            check_output_folder(options.folder)
        except SceneError as error:
            self._show_state(f"Icon: {error.cause}" if preview.isNull() else error.cause, is_error=True)
            self.build_button.setEnabled(False)
        else:
            is_rebuild = options.folder.is_dir() and any(options.folder.iterdir())
            self._show_state("This replaces the earlier build in that folder." if is_rebuild else "")
        self._preview.setIcon(icon("mdi6.image-off-outline", "dim") if preview.isNull() else QIcon(preview))

    def _show_state(self, status: str, is_error: bool = False) -> None:
        is_building = self._job is not None
        self.status.setText(status)
        set_style_properties(self.status, error=is_error, success=self._launcher is not None)
        self._form.setEnabled(not is_building)
        self.build_button.setEnabled(not is_building)
        self.close_button.setText("Cancel" if is_building else "Close")
        self.progress.setVisible(is_building)
        for button in (self.play_button, self.show_button):
            button.setVisible(self._launcher is not None)

    def _build(self) -> None:
        remember_options(self._scene, self.options)
        self._launcher = None
        self.problems.hide()
        self._session.scenes.commit_pending()
        try:
            with first_level(self._session.scenes) as tree:
                build = run_with_progress(self, "Gathering the game's files…", partial(GameBuild, tree, self.options))
        except SceneError as error:
            self._show_failure(error)
            return
        if build:
            self._job = BuildJob(build, self)
            self._job.progressed.connect(self._on_progress)
            self._job.finished.connect(self._on_finished)
            self._job.start()
            self.progress.setValue(0)
            self._show_state("Finding the libraries…")
            self.close_button.setFocus()

    def _on_progress(self, percent: int, step: str) -> None:
        self.progress.setValue(percent)
        self.status.setText(step)

    def _on_finished(self) -> None:
        job, self._job = self._job, None
        assert job
        job.wait()
        job.deleteLater()
        if isinstance(job.error, Cancelled):
            self._show_state("The build was cancelled, and the folder is as it was.")
        elif isinstance(job.error, SceneError):
            self._show_failure(job.error)
        elif job.error:
            self._show_state("The game was not built.", is_error=True)
            raise job.error
        else:
            self._launcher = job.build.launcher
            self._session.messages.logged.emit(f"Built {self._launcher}", False)
            self._show_state(f"The game is built. Send players the whole folder; they open “{self._launcher.name}”.")
            self._show_problems(job.build.warnings)
            self.play_button.setFocus()

    def _show_failure(self, error: SceneError) -> None:
        self._session.messages.logged.emit(f"The game was not built.\n{error}", True)
        self._show_state("The game was not built.", is_error=True)
        self._show_problems(error.problems)

    def _show_problems(self, problems: list[Problem]) -> None:
        lines = (": ".join(filter(None, (Path(it.file).name, it.path, it.message))) for it in problems)
        self.problems.setPlainText("\n\n".join(lines))
        self.problems.setVisible(bool(problems))

    def _play(self) -> None:
        if not QProcess.startDetached(str(self._launcher), [])[0]:
            self.status.setText(f"{self._launcher} could not be started.")

    def _show_folder(self) -> None:
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(str(self.options.folder))):
            self.status.setText(f"No program here opens folders. The game is in {self.options.folder}.")
