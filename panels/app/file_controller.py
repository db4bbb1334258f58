"""Opens and saves scenes, and asks the user before unsaved changes are lost."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from diorama.editor.edited_scene import EditedScene
from diorama.editor.importers.tiled.placing import MAP_SUFFIXES, place_map
from diorama.editor.persistence.autosave import Autosaver
from diorama.editor.persistence.examples import EXAMPLES, user_copy_of
from diorama.editor.persistence.file_watcher import SceneFileWatcher
from diorama.editor.persistence.reloading import read_new_version, reload_scene
from diorama.editor.prefabs.operations import save_as_prefab
from diorama.editor.session import Session
from diorama.panels.app.recent_files import add_recent_file, follow_moved_files, recent_files
from diorama.panels.dialogs.common import (
    SCENE_FILTERS,
    Button,
    ask_question,
    choose_asset,
    choose_file,
    show_error,
    show_info,
)
from diorama.panels.dialogs.progress import reloading_progress, run_with_progress
from diorama.panels.export.controller import ExportController
from diorama.panels.importing.controller import ImportController
from diorama.panels.theme import plain_menu_text
from diorama.runtime.platforms.process import trim_memory
from diorama.runtime.scene.files import avoid_device_name
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.project_file import scene_to_open
from diorama.runtime.scene.scene_file import SUFFIX

_MAX_PROBLEMS_SHOWN = 6


class FileController:
    def __init__(self, window: QWidget, session: Session) -> None:
        self._window = window
        self._session = session
        self.exports = ExportController(window, session, self._default_folder)
        self.imports = ImportController(window, session, self._default_folder)
        self.imports.written.connect(self._open_imported)
        self.file_watcher = SceneFileWatcher(
            session.scenes, session.play_mode, session.checks, session.assets, session.messages
        )
        self.autosaver = Autosaver(session.scenes, session.play_mode, session.messages)
        self.file_watcher.around_reloading = partial(reloading_progress, window, "Reloading prefabs…")
        self.file_watcher.scene_changed.connect(self._on_changed_on_disk)
        session.assets.large_load_finished.connect(trim_memory)
        session.scenes.open_requested.connect(self.open_path)
        session.file_mover.moved.connect(follow_moved_files)
        add_recent_file(session.scenes.current.document.path)

    def new(self, dimension: int) -> None:
        self._open(partial(EditedScene.new, dimension, self._session.assets.library))

    def open(self) -> None:
        maps = " ".join(f"*{suffix}" for importer in self._session.importers for suffix in importer.suffixes)
        filters = [f"Scenes and maps (*.json {maps})", *SCENE_FILTERS]
        if path := choose_file(self._window, "Open Scene", self._default_folder(), filters):
            self.open_path(path)

    def open_path(self, path: Path) -> None:
        with suppress(SceneError):  # opening it then reports the fault
            path = scene_to_open(path)
        if tab := self._session.scenes.tab_of(path):
            self._session.scenes.switch_to(tab)
        elif self.imports.can_import(path):
            self.imports.import_file(path)
        else:
            self._open(partial(EditedScene.open, path, self._session.assets.library))

    def open_example(self, name: str) -> None:
        def open_copy() -> None:
            if path := user_copy_of(name):
                self.open_path(path)
            else:
                self._open(
                    partial(
                        EditedScene.from_resource,
                        f"examples/{name}{SUFFIX}",
                        name + SUFFIX,
                        self._session.assets.library,
                    )
                )

        self._run_reporting_errors("The example was not opened.", open_copy)

    def save(self) -> bool:
        document = self._session.scenes.current.document
        if document.differs_from_disk:
            text = f"{document.name} has been changed by another program. Save over it?"
            if ask_question(self._window, text, {Button.Cancel: "Cancel", Button.Save: "&Save Over It"}) != Button.Save:
                return False
        return self._save_to(document.path) if document.path else self.save_as()

    def save_as(self) -> bool:
        name = self._session.scenes.current.document.name
        path = choose_file(self._window, "Save Scene As", self._default_folder(), name_to_save=name)
        return path is not None and self._check_not_open_elsewhere(path) and self._save_to(path)

    def save_prefab(self) -> None:
        edited_scene = self._session.scenes.current
        node, folder = edited_scene.selection.primary, self._default_folder()
        assert node is not None
        name = avoid_device_name(re.sub(r"[^\w-]+", "_", node.name).lower()) + SUFFIX
        if path := choose_file(self._window, "Save Branch as Prefab", folder, name_to_save=name):
            self._run_reporting_errors("The prefab was not saved.", partial(save_as_prefab, edited_scene, node, path))

    def import_tiled(self) -> None:
        edited_scene = self._session.scenes.current
        if not (path := choose_asset(self._window, "Import Tiled Map", self._default_folder(), MAP_SUFFIXES)):
            return
        notes = place_map(edited_scene, path)
        self._session.messages.logged.emit("\n  ".join([f"Imported {path}", *notes]), False)
        if notes:
            show_info(self._window, "\n• ".join([f"{path.name} is imported.\n", *notes]))

    def close_tab(self, edited_scene: EditedScene) -> bool:
        """Closes a scene's tab and returns whether it did. The last tab is replaced by a new scene."""
        if not self._confirm_discard(edited_scene):
            return False
        if len(self._session.scenes.all) == 1:
            self._session.scenes.replace_tab(EditedScene.new(3, self._session.assets.library))
        else:
            self._session.scenes.close_tab(edited_scene)
        return True

    def confirm_quit(self) -> bool:
        return all(map(self._confirm_discard, self._session.scenes.all.copy()))

    def offer_recovery(self) -> None:
        def warn(file: Path) -> None:
            message = f"A recovery copy is damaged, or from a newer Diorama. It has been left at {file}."
            self._session.messages.warned.emit(message)

        if not (copies := list(self.autosaver.recovery.abandoned_copies(warn))):
            return
        listed = [
            f"{it.origin.name}, from {datetime.fromtimestamp(it.file.stat().st_mtime):%d %b, %H:%M}" for it in copies
        ]
        text = "Diorama did not close properly. Recover the unsaved changes to these?\n\n" + "\n".join(listed)
        answer = ask_question(
            self._window, text, {Button.Open: "&Recover", Button.Discard: "&Discard", Button.Cancel: "&Later"}
        )
        for copy in copies:
            if answer == Button.Open and self._open(partial(copy.open, self._session.assets.library)):
                self._close_unmodified_duplicates()
                if self.autosaver.save_now():
                    copy.discard()
            elif answer == Button.Discard:
                copy.discard()

    def fill_examples(self, menu: QMenu) -> None:
        for name, title in EXAMPLES.items():
            menu.addAction(title, partial(self.open_example, name))

    def fill_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in recent_files():
            menu.addAction(plain_menu_text(str(path)), partial(self.open_path, path))
        if menu.isEmpty():
            menu.addAction("No recent files").setEnabled(False)

    def _open(self, load: Callable[[], EditedScene]) -> bool:
        def open_tab() -> None:
            if edited_scene := run_with_progress(
                self._window, "Opening the scene…", load, EditedScene.close, is_loading=True
            ):
                self._session.scenes.open_tab(edited_scene)
                add_recent_file(edited_scene.document.path)
                self._session.messages.logged.emit(
                    f"Opened {edited_scene.document.path or edited_scene.document.name}", False
                )

        before = self._session.scenes.current
        with self._session.assets.library.paused():
            self._run_reporting_errors("The scene was not opened.", open_tab)
        return self._session.scenes.current is not before

    def _open_imported(self, path: Path) -> None:
        self.file_watcher.check_files()  # an earlier import of it may be open
        self.open_path(path)

    def _close_unmodified_duplicates(self) -> None:
        path = self._session.scenes.current.document.path
        for duplicate in [it for it in self._session.scenes.all if path and it.document.path == path]:
            if not duplicate.document.is_modified:
                self._session.scenes.close_tab(duplicate)

    def _confirm_discard(self, edited_scene: EditedScene) -> bool:
        """Offers to save any unsaved changes, and returns whether the scene may now be closed."""
        self._session.scenes.commit_pending()
        if not edited_scene.document.is_modified:
            return True
        self._session.scenes.switch_to(edited_scene)
        choices = {Button.Save: "&Save", Button.Discard: "&Don't Save", Button.Cancel: "Cancel"}
        answer = ask_question(self._window, f"Save the changes to {edited_scene.document.name}?", choices)
        return self.save() if answer == Button.Save else answer == Button.Discard

    def _check_not_open_elsewhere(self, path: Path) -> bool:
        if self._session.scenes.tab_of(path) in (None, self._session.scenes.current):
            return True
        show_error(self._window, f"The scene was not saved.\n\n{path.name} is open in another tab. Close that first.")
        return False

    def _save_to(self, path: Path) -> bool:
        self._session.scenes.commit_pending()
        saved = self._run_reporting_errors("The scene was not saved.", partial(self._session.scenes.current.save, path))
        if saved:
            add_recent_file(path)
            self._session.scenes.history_changed.emit()
            self.autosaver.save_now()  # which deletes the scene's recovery copy
            self._session.messages.logged.emit(f"Saved {path}", False)
            self.file_watcher.reload_prefabs()
            self.exports.export_after_saving(self._session.scenes.current)
        return saved

    def _on_changed_on_disk(self, edited_scene: EditedScene) -> None:
        session, document = self._session, edited_scene.document
        session.scenes.commit_pending()
        if document.is_modified:
            text = f"{document.name} has changed on disk, and you have unsaved changes to it."
            text += " If you reload it, Undo brings them back."
            if (
                ask_question(self._window, text, {Button.Cancel: "&Keep Mine", Button.Discard: "&Reload"})
                != Button.Discard
            ):
                document.ignore_disk_changes()
                return
        try:
            read = partial(read_new_version, edited_scene)
            if not (new := run_with_progress(self._window, f"Reloading {document.name}…", read, lambda _: None)):
                return
            reload_scene(session.scenes, edited_scene, new)
        except SceneError as error:
            session.messages.logged.emit(f"{document.name} has changed on disk, and was not reloaded.\n{error}", True)
            return
        session.messages.logged.emit(f"Reloaded {document.file.path}, which had changed on disk", False)

    def _run_reporting_errors(self, failure: str, work: Callable[[], object]) -> bool:
        try:
            work()
        except SceneError as error:
            self._session.messages.logged.emit(f"{failure}\n{error}", True)
            show_error(self._window, f"{failure}\n\n" + "\n".join(map(str, error.problems[:_MAX_PROBLEMS_SHOWN])))
            return False
        return True

    def _default_folder(self) -> Path:
        nearby = self._session.scenes.current.document.path or next(iter(recent_files()), None)
        return nearby.parent if nearby else Path.cwd()
