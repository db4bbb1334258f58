"""Runs the editor's exports, and asks before one replaces a file that no export wrote."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from diorama.editor.edited_scene import EditedScene
from diorama.editor.session import Session
from diorama.panels.dialogs.common import Button, ask_question, show_error
from diorama.panels.dialogs.progress import run_with_progress
from diorama.panels.export.choices import ExportChoice, ExportChoices
from diorama.runtime.export.exporter import ExportOptions
from diorama.runtime.export.plan import ExportPlan
from diorama.runtime.export.safety import ExportReview, review_export, write_export
from diorama.runtime.nodes.core.errors import GameError
from diorama.runtime.scene.problems import SceneError, and_more

_MAX_LINES_SHOWN = 8


class ExportController:
    def __init__(self, window: QWidget, session: Session, default_folder: Callable[[], Path]) -> None:
        self._window = window
        self._session = session
        self._default_folder = default_folder
        self._choices = ExportChoices()
        self._logged_notes: dict[Path, set[str]] = {}  # by output, so that each save does not repeat them

    @property
    def has_exported(self) -> bool:
        return self._choices.of(self._session.scenes.current) is not None

    @property
    def exports_on_save(self) -> bool:
        choice = self._choices.of(self._session.scenes.current)
        return bool(choice and choice.on_save)

    def export(self) -> None:
        """Opens the dialog, and exports what the user chooses there."""
        from diorama.panels.export.dialog import ExportDialog

        self._session.scenes.commit_pending()
        edited_scene, folder = self._session.scenes.current, self._default_folder() / "export"
        exporters = list(self._session.exporters)
        dialog = ExportDialog(self._window, edited_scene, exporters, self._first_choice(folder), folder)
        choice = dialog.choice if dialog.exec() else None
        dialog.deleteLater()
        if choice and self._export(edited_scene, choice.options):
            self._choices.remember(edited_scene, choice)

    def export_again(self) -> None:
        self._session.scenes.commit_pending()
        if choice := self._choices.of(self._session.scenes.current):
            self._export(self._session.scenes.current, choice.options)

    def set_exports_on_save(self, is_on: bool) -> None:
        if choice := self._choices.of(self._session.scenes.current):
            self._choices.remember(self._session.scenes.current, choice._replace(on_save=is_on))

    def export_after_saving(self, saved: EditedScene) -> None:
        """Exports the saved scene, and each open one that holds it as a prefab and has no unsaved changes."""
        assert saved.document.path
        file = saved.document.path.resolve()
        for edited_scene in self._session.scenes.all:
            holds_it = file in edited_scene.project.files and not edited_scene.document.is_modified
            choice = self._choices.of(edited_scene)
            if choice and choice.on_save and (edited_scene is saved or holds_it):
                self._export(edited_scene, choice.options, is_automatic=True)

    def _first_choice(self, folder: Path) -> ExportChoice:
        from diorama.panels.export.dialog import suggested_path

        edited_scene, exporters = self._session.scenes.current, self._session.exporters
        if (choice := self._choices.of(edited_scene)) and choice.options.format in exporters:
            return choice
        last = self._choices.last_format
        exporter = exporters[last] if last in exporters else next(iter(exporters))
        return ExportChoice(ExportOptions(exporter.id, suggested_path(edited_scene, exporter, folder)))

    def _export(self, edited_scene: EditedScene, options: ExportOptions, is_automatic: bool = False) -> bool:
        """Returns whether it was exported. An automatic export that fails opens no message box."""
        messages = self._session.messages
        try:
            with edited_scene.document.at_rest():
                plan = self._plan_and_write(edited_scene, options)
        except (SceneError, GameError) as error:
            failure = f"{edited_scene.document.name} was not exported."
            messages.logged.emit(f"{failure}\n{error}", True)
            if not is_automatic:
                show_error(self._window, "\n".join([f"{failure}\n", *str(error).split("\n")[:_MAX_LINES_SHOWN]]))
            return False
        if not plan:
            messages.warned.emit("The export was cancelled.")
            return False
        notes = [f"{it.path}: {it.message}" if it.path else it.message for it in plan.warnings]
        logged_before = self._logged_notes.get(options.path, ()) if is_automatic else ()
        self._logged_notes[options.path] = set(notes)
        new_notes = [note for note in notes if note not in logged_before]
        messages.logged.emit("\n  ".join([f"Exported {options.path}", *new_notes]), False)
        return True

    def _plan_and_write(self, edited_scene: EditedScene, options: ExportOptions) -> ExportPlan | None:
        """Returns the plan that was written, or None if the user cancelled."""
        if options.format not in self._session.exporters:
            message = "The plug-in that exported it is not loaded. Choose another target in File > Export."
            raise SceneError.in_file(options.path, "no-exporter", message)
        exporter, tree = self._session.exporters[options.format], edited_scene.tree
        with_progress = partial(run_with_progress, self._window, "Exporting…")

        def plan_and_review() -> tuple[ExportPlan, ExportReview]:
            plan = exporter.plan(tree, options)
            return plan, review_export(tree, plan)

        def write(plan: ExportPlan) -> ExportPlan:
            write_export(plan)
            return plan

        if not (planned := with_progress(plan_and_review)):
            return None
        plan, review = planned
        return with_progress(partial(write, plan)) if self._may_replace(review.foreign) else None

    def _may_replace(self, files: list[Path]) -> bool:
        if not files:
            return True
        listed = "\n".join(map(str, files[:_MAX_LINES_SHOWN])) + and_more(len(files) - _MAX_LINES_SHOWN)
        text = f"No export wrote these files, or they have been changed since. Replace them?\n\n{listed}"
        return ask_question(self._window, text, {Button.Cancel: "Cancel", Button.Yes: "&Replace"}) == Button.Yes
