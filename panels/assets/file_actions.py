"""Renames and moves files, and makes folders, with the questions that go with that. Each raises EditError."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget

from diorama.editor.document.scene_access import EditError
from diorama.editor.file_moves.moves import Moves, check_name
from diorama.editor.session import Session
from diorama.panels.assets.kinds import split_name
from diorama.panels.assets.move_dialog import ANOTHER_FOLDER, MoveDialog, NameDialog
from diorama.panels.dialogs.common import choose_folder, show_error
from diorama.runtime.scene.files import is_file


class FileActions:
    def __init__(self, parent: QWidget, session: Session) -> None:
        self._parent = parent
        self._session = session
        self._chosen_project_folders: dict[Path, Path] = {}  # by the folder that was guessed

    def rename(self, path: Path) -> None:
        self._require_editing()
        old_name = split_name(path) if is_file(path) else (path.name, "")
        if name := self._ask_for_name("Rename", "Continue", old_name, lambda it: Moves.renaming(path, it).check()):
            self._confirm_and_move(Moves.renaming(path, name))

    def choose_folder_and_move(self, paths: Sequence[Path]) -> None:
        if folder := choose_folder(self._parent, "Move To", paths[0].parent):
            self.move(paths, folder)

    def move(self, paths: Sequence[Path], folder: Path) -> None:
        self._require_editing()
        self._confirm_and_move(Moves.into(folder, paths))

    def new_folder(self, parent: Path) -> Path | None:
        def check(name: str) -> None:
            check_name(name)
            if os.path.lexists(parent / name):
                raise EditError(f"There is already a {name} here.")

        if not (name := self._ask_for_name("New Folder", "Create", ("new_folder", ""), check)):
            return None
        try:
            (parent / name).mkdir()
        except OSError as error:
            raise EditError(f"The folder {name} can't be made: {error.strerror}.") from None
        return parent / name

    def _require_editing(self) -> None:
        if self._session.play_mode.run:
            raise EditError("Files can't be renamed or moved during Play.")

    def _ask_for_name(self, title: str, verb: str, name: tuple[str, str], check: Callable[[str], None]) -> str:
        dialog = NameDialog(self._parent, title, verb, name, check)
        answer = dialog.field.text() if dialog.exec() else ""
        dialog.deleteLater()
        return answer

    def _confirm_and_move(self, moves: Moves) -> None:
        if not moves.destinations:
            return
        mover = self._session.file_mover
        guess = mover.project_folder_for(moves)
        while True:
            plan = mover.plan(moves, self._chosen_project_folders.get(guess, guess))
            dialog = MoveDialog(self._parent, plan)
            answer = dialog.exec()
            dialog.deleteLater()
            if answer != ANOTHER_FOLDER:
                break
            if folder := choose_folder(self._parent, "Choose the Project's Folder", plan.project_folder):
                self._chosen_project_folders[guess] = folder.resolve()
        if answer == QDialog.DialogCode.Accepted:
            try:
                mover.move(plan)
            except EditError as error:
                show_error(self._parent, f"{moves.label} failed.\n\n{error}")
