"""Runs the editor's imports, and asks before one replaces a file that has been edited."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from diorama.editor.importers.importer import importer_for, require_importer
from diorama.editor.importers.plan import ImportPlan
from diorama.editor.importers.writing import edited_files, write_import
from diorama.editor.session import Session
from diorama.panels.dialogs.common import Button, ask_question, choose_file, show_error
from diorama.panels.dialogs.progress import run_with_progress
from diorama.panels.importing.report import ImportReport
from diorama.runtime.scene.problems import SceneError, and_more
from diorama.runtime.scene.scene_file import SUFFIX

_MAX_FILES_SHOWN = 8


class ImportController(QObject):
    written = Signal(object)  # the path of the scene, which should now be opened
    shown = Signal()  # that scene is the current one

    def __init__(self, window: QWidget, session: Session, default_folder: Callable[[], Path]) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._default_folder = default_folder
        self._last_destinations: dict[Path, Path] = {}

    def can_import(self, file: Path) -> bool:
        return importer_for(file, self._session.importers) is not None

    def needs_import(self, file: Path) -> bool:
        importer = importer_for(file, self._session.importers)
        return importer is not None and not importer.reads_assets

    def choose_and_import(self) -> None:
        patterns = {it.title: " ".join(f"*{suffix}" for suffix in it.suffixes) for it in self._session.importers}
        filters = [f"{title} ({listed})" for title, listed in patterns.items()]
        filters = [f"Maps and levels ({' '.join(patterns.values())} *.json)", *filters, "All files (*)"]
        if source := choose_file(self._window, "Import", self._default_folder(), filters):
            self.import_file(source)

    def import_file(self, source: Path) -> None:
        """Asks where the scene goes, imports the file, and shows the scene and what was left out."""
        messages = self._session.messages
        try:
            plan = self._plan_and_write(source)
        except SceneError as error:
            messages.logged.emit(f"{source.name} was not imported.\n{error}", True)
            faulty = Path(error.problems[0].file)
            cause = error.cause if faulty == source else f"{faulty.name}: {error.cause}"
            show_error(self._window, f"{source.name} was not imported.\n\n{cause}")
            return
        if not plan:
            messages.warned.emit("The import was cancelled.")
            return
        self._last_destinations[source] = plan.destination
        self.written.emit(plan.destination)
        if self._session.scenes.tab_of(plan.destination) is self._session.scenes.current:
            self._session.scenes.current.selection.set([])
            for node in self._session.scenes.current.tree.root.walk():
                node.finish_loading()  # the view frames the map, which has no size until its images are there
            self.shown.emit()
        notes = [it.message for it in plan.warnings]
        messages.logged.emit("\n  ".join([f"Imported {source} as {plan.destination}", *notes]), False)
        if notes or len(plan.files) > 1:
            ImportReport(self._window, plan).open()

    def _plan_and_write(self, source: Path) -> ImportPlan | None:
        """Returns the plan that was written, or None if the user cancelled."""
        importer = require_importer(source, self._session.importers)
        if not (destination := self._choose_destination(source)):
            return None
        self._session.play_mode.stop()
        self._session.scenes.commit_pending()
        with_progress = partial(run_with_progress, self._window, f"Importing {source.name}…")
        if not (plan := with_progress(partial(importer.plan, source, destination), lambda _: None)):
            return None
        if (answer := self._ask_about_edits(plan)) == Button.Cancel:
            return None

        def write() -> ImportPlan:
            write_import(plan, replace=answer == Button.Yes)
            return plan

        return with_progress(write)

    def _choose_destination(self, source: Path) -> Path | None:
        folder = source.parent if os.access(source.parent, os.W_OK) else self._default_folder()
        suggested = self._last_destinations.get(source, folder / (source.stem + SUFFIX))
        title = f"Save {source.name} as a Scene"
        return choose_file(self._window, title, suggested.parent, name_to_save=suggested.name, asks_to_replace=False)

    def _ask_about_edits(self, plan: ImportPlan) -> Button:
        """Returns Yes to replace the edited files, No to keep them, or Cancel."""
        if not (edited := edited_files(plan)):
            return Button.No
        listed = "\n".join(it.name for it in edited[:_MAX_FILES_SHOWN]) + and_more(len(edited) - _MAX_FILES_SHOWN)
        text = f"These files were edited, or came from elsewhere. Replacing them loses that work.\n\n{listed}"
        keep = {} if plan.destination in edited else {Button.No: "&Keep Them"}
        return ask_question(self._window, text, keep | {Button.Cancel: "Cancel", Button.Yes: "&Replace"})
