"""Opens, saves and exports scenes, and asks the user before unsaved changes are lost."""

import re
from collections.abc import Callable
from datetime import datetime
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtWidgets import QMenu, QWidget

from editor import memory, tiled
from editor.disk import Disk
from editor.examples import EXAMPLES, users_copy
from editor.prefabs import save_as_prefab
from editor.session import Session
from editor.workspace import Workspace
from panels.dialogs.common import Button, ask, choose_asset, choose_file, tell, tell_failure
from panels.dialogs.export import ExportChoice, ExportDialog
from panels.dialogs.patience import patiently
from panels.recent import note_recent, recent_files
from panels.theme import plain_menu_text
from runtime.scene.problems import SceneError
from runtime.scene.scene_file import SUFFIX

_MOST_PROBLEMS_SHOWN = 6


class FileCommands:
    def __init__(self, window: QWidget, session: Session) -> None:
        self._window = window
        self._session = session
        self._exports: WeakKeyDictionary[Workspace, ExportChoice] = WeakKeyDictionary()
        self.disk = Disk(session)
        self.disk.scene_changed.connect(self._follow_disk)
        note_recent(session.workspace.document.path)

    @property
    def has_exported(self) -> bool:
        return self._session.workspace in self._exports

    def new(self, dimension: int) -> None:
        self._open(partial(Workspace.new, dimension, self._session.assets))

    def open(self) -> None:
        if path := choose_file(self._window, "Open Scene", self._nearby_folder()):
            self.open_path(path)

    def open_path(self, path: Path) -> None:
        if tab := self._session.tab_of(path):
            self._session.switch_to(tab)
        else:
            self._open(partial(Workspace.open, path, self._session.assets))

    def open_example(self, name: str) -> None:
        def open_copy() -> None:
            if path := users_copy(name):
                self.open_path(path)
            else:
                self._open(
                    partial(Workspace.from_resource, f"examples/{name}{SUFFIX}", name + SUFFIX, self._session.assets)
                )

        self._try("The example was not opened.", open_copy)

    def save(self) -> bool:
        document = self._session.workspace.document
        if document.differs_from_disk:
            text = f"{document.name} has been changed by another program. Save over it?"
            if ask(self._window, text, {Button.Cancel: "Cancel", Button.Save: "&Save Over It"}) != Button.Save:
                return False
        return self._save_to(document.path) if document.path else self.save_as()

    def save_as(self) -> bool:
        name = self._session.workspace.document.name
        path = choose_file(self._window, "Save Scene As", self._nearby_folder(), name_to_save=name)
        return path is not None and self._is_free(path) and self._save_to(path)

    def save_prefab(self) -> None:
        workspace = self._session.workspace
        node, folder = workspace.selection.primary, self._nearby_folder()
        assert node is not None
        name = re.sub(r"[^\w-]+", "_", node.name).lower() + SUFFIX
        if path := choose_file(self._window, "Save Branch as Prefab", folder, name_to_save=name):
            self._try("The prefab was not saved.", partial(save_as_prefab, workspace, node, path))

    def import_tiled(self) -> None:
        workspace = self._session.workspace
        if not (path := choose_asset(self._window, "Import Tiled Map", self._nearby_folder(), tiled.SUFFIXES)):
            return
        left_out = tiled.import_map(workspace, path)
        self._session.said.emit("\n  Left out: ".join([f"Imported {path}", *left_out]), False)
        if left_out:
            tell(self._window, "\n• ".join([f"{path.name} is imported, without these:\n", *left_out]))

    def export(self) -> None:
        workspace = self._session.workspace
        first = ExportChoice(self._nearby_folder() / "export" / workspace.document.name)
        dialog = ExportDialog(self._window, workspace, self._exports.get(workspace, first))
        if dialog.exec():
            self._export(dialog.choice)
        dialog.deleteLater()

    def export_again(self) -> None:
        self._export(self._exports[self._session.workspace])

    def close_tab(self, workspace: Workspace) -> bool:
        """Closes a scene's tab and returns whether it did. The last tab is replaced by a new scene."""
        if not self._may_discard(workspace):
            return False
        if len(self._session.workspaces) == 1:
            self._session.show(Workspace.new(3, self._session.assets))
        else:
            self._session.close_tab(workspace)
        return True

    def may_quit(self) -> bool:
        return all(map(self._may_discard, self._session.workspaces.copy()))

    def offer_recovery(self) -> None:
        if not (copies := list(self.disk.recovery.abandoned())):
            return
        listed = [
            f"{it.origin.name}, from {datetime.fromtimestamp(it.file.stat().st_mtime):%d %b, %H:%M}" for it in copies
        ]
        text = "Diorama did not close properly. Recover the unsaved changes to these?\n\n" + "\n".join(listed)
        answer = ask(self._window, text, {Button.Open: "&Recover", Button.Discard: "&Discard", Button.Cancel: "&Later"})
        for copy in copies:
            if answer == Button.Open and self._open(partial(copy.open, self._session.assets)):
                self._drop_clean_twin()
                self.disk.autosave()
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

    def _open(self, load: Callable[[], Workspace]) -> bool:
        def open_tab() -> None:
            if workspace := patiently(self._window, "Opening the scene…", load, Workspace.close):
                self._session.open_tab(workspace)
                note_recent(workspace.document.path)
                self._session.said.emit(f"Opened {workspace.document.path or workspace.document.name}", False)

        before = self._session.workspace
        self._try("The scene was not opened.", open_tab)
        return self._session.workspace is not before

    def _drop_clean_twin(self) -> None:
        path = self._session.workspace.document.path
        for duplicate in [it for it in self._session.workspaces if path and it.document.path == path]:
            if not duplicate.document.is_modified:
                self._session.close_tab(duplicate)

    def _may_discard(self, workspace: Workspace) -> bool:
        """Offers to save any unsaved changes, and returns whether the scene may now be closed."""
        self._session.settle()
        if not workspace.document.is_modified:
            return True
        self._session.switch_to(workspace)
        choices = {Button.Save: "&Save", Button.Discard: "&Don't Save", Button.Cancel: "Cancel"}
        answer = ask(self._window, f"Save the changes to {workspace.document.name}?", choices)
        return self.save() if answer == Button.Save else answer == Button.Discard

    def _is_free(self, path: Path) -> bool:
        if self._session.tab_of(path) in (None, self._session.workspace):
            return True
        tell_failure(self._window, f"The scene was not saved.\n\n{path.name} is open in another tab. Close that first.")
        return False

    def _save_to(self, path: Path) -> bool:
        self._session.settle()
        saved = self._try("The scene was not saved.", partial(self._session.workspace.save, path))
        if saved:
            note_recent(path)
            self._session.history_changed.emit()
            self._session.said.emit(f"Saved {path}", False)
            self.disk.follow_prefabs()
        return saved

    def _export(self, choice: ExportChoice) -> None:
        def export() -> None:
            if (notes := patiently(self._window, "Exporting…", partial(workspace.export, *choice))) is None:
                self._session.warned.emit("The export was cancelled.")
                return
            for note in notes:
                self._session.warned.emit(note.message)
            self._exports[workspace] = choice
            self._session.said.emit(f"Exported {choice.path}", False)

        workspace = self._session.workspace
        self._try("The scene was not exported.", export)

    def _follow_disk(self, workspace: Workspace) -> None:
        session, document = self._session, workspace.document
        session.settle()
        if document.is_modified:
            text = f"{document.name} has changed on disk, and you have unsaved changes to it."
            if ask(self._window, text, {Button.Cancel: "&Keep Mine", Button.Discard: "&Reload"}) != Button.Discard:
                document.ignore_disk()
                return
        try:
            load = partial(Workspace.open, document.file.path, session.assets)
            if not (reloaded := patiently(self._window, f"Reloading {document.name}…", load, Workspace.close)):
                return
        except SceneError as error:
            session.said.emit(f"{document.name} has changed on disk, and was not reloaded.\n{error}", True)
            return
        memory.restore_view(reloaded, memory.view_of(workspace))
        session.show(reloaded, in_place_of=workspace)
        session.said.emit(f"Reloaded {document.path}, which had changed on disk", False)

    def _try(self, failure: str, work: Callable[[], object]) -> bool:
        try:
            work()
        except SceneError as error:
            self._session.said.emit(f"{failure}\n{error}", True)
            tell_failure(self._window, f"{failure}\n\n" + "\n".join(map(str, error.problems[:_MOST_PROBLEMS_SHOWN])))
            return False
        return True

    def _nearby_folder(self) -> Path:
        nearby = self._session.workspace.document.path or next(iter(recent_files()), None)
        return nearby.parent if nearby else Path.cwd()
