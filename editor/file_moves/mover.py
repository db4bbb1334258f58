"""Moves files, brings the open scenes up to date, and keeps the moves so that they can be undone."""

import weakref
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from diorama.editor.assets.loader import AssetLoader
from diorama.editor.document.disk_version import DiskVersion
from diorama.editor.document.document import Document
from diorama.editor.document.scene_access import EditError
from diorama.editor.file_moves.disk import write_plan
from diorama.editor.file_moves.moves import Moves
from diorama.editor.file_moves.plan import MovePlan, Rewrite, files_used_by, plan_moves
from diorama.editor.file_moves.project_folder import guess_project_folder
from diorama.editor.messages import Messages
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.editor.tools.paint.models.palette_items import follow_moved_prefabs
from diorama.runtime.scene.files import read_file
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.progress import Cancelled, cancellable


@dataclass
class _Step:
    label: str
    plan: MovePlan  # what was last carried out. Undo and redo both reverse it.
    document: weakref.ref[Document]  # the scene that was current, in whose history this step has its place
    history_index: int


class FileMover(QObject):
    """A move is in no scene's history, since it changes many. Undo takes it in its turn among the current scene's."""

    moved = Signal(object)  # the Moves, also when a move is undone or redone

    def __init__(self, scenes: OpenScenes, assets: AssetLoader, messages: Messages) -> None:
        super().__init__()
        self._scenes = scenes
        self._assets = assets
        self._messages = messages
        self._done: list[_Step] = []
        self._undone: list[_Step] = []

    @property
    def undo_label(self) -> str:
        return self._done[-1].label if self._done else ""

    @property
    def redo_label(self) -> str:
        return self._undone[-1].label if self._undone else ""

    @property
    def is_next_to_undo(self) -> bool:
        return self._is_next(self._done)

    @property
    def is_next_to_redo(self) -> bool:
        return self._is_next(self._undone)

    def project_folder_for(self, moves: Moves) -> Path:
        edited_scene, sources = self._scenes.current, list(moves.destinations)
        if project := edited_scene.tree.scope.project_file:
            return project.folder
        start = (edited_scene.document.path or sources[0]).parent
        return guess_project_folder(start, {*sources, *moves.destinations.values(), *files_used_by(edited_scene)})

    def plan(self, moves: Moves, project_folder: Path) -> MovePlan:
        """Raises EditError, also if the user cancels it."""
        self._scenes.commit_pending()
        progress = self._scenes.current.document.edit_progress(f"Searching {project_folder.name}")
        try:
            with progress as is_cancelled, cancellable(is_cancelled or (lambda: False)):
                return plan_moves(moves, project_folder, self._scenes)
        except Cancelled:
            raise EditError(f"{moves.label} was cancelled.") from None

    def move(self, plan: MovePlan) -> None:
        """Raises EditError, and then changes nothing. So do `undo` and `redo`."""
        self._carry_out(plan)
        self._undone.clear()
        self._record(plan, plan.moves.label, self._done)

    def undo(self) -> None:
        self._reverse(self._done, self._undone)

    def redo(self) -> None:
        self._reverse(self._undone, self._done)

    def _is_next(self, steps: list[_Step]) -> bool:
        document = self._scenes.current.document
        if not steps or document.has_open_transaction:
            return False
        return steps[-1].document() is document and steps[-1].history_index == document.history.index()

    def _reverse(self, source: list[_Step], target: list[_Step]) -> None:
        """Plans the way back anew, since scenes may have been edited. An unedited file gets its old bytes back."""
        step = source[-1]
        plan = self.plan(step.plan.moves.reversed(), step.plan.moves.new_path(step.plan.project_folder))
        for old_path, (before, after) in step.plan.rewrites.items():
            file = step.plan.moves.new_path(old_path)
            with suppress(SceneError):  # it may have been deleted
                if read_file(file) == after:
                    plan.rewrites[file] = Rewrite(after, before)
        self._carry_out(plan)
        self._record(plan, source.pop().label, target)

    def _carry_out(self, plan: MovePlan) -> None:
        moves, scenes = plan.moves, self._scenes.all
        in_step_with_disk = [it.document for it in scenes if it.document.path and not it.document.differs_from_disk]
        try:
            write_plan(plan)
            for edited_scene in scenes:
                document = edited_scene.document
                path = moves.new_path(document.path) if document.path else document.file.path
                follow_moved_prefabs(edited_scene.tree, moves.new_path)
                edited_scene.follow_moved_files(path, moves.url_for)
        finally:  # a file that was put back has been written too
            for document in in_step_with_disk:
                document.on_disk = DiskVersion.read(document.file.path)
        self._assets.library.reload_changed()

    def _record(self, plan: MovePlan, label: str, steps: list[_Step]) -> None:
        document = self._scenes.current.document
        steps.append(_Step(label, plan, weakref.ref(document), document.history.index()))
        self._messages.logged.emit(_summary(plan), False)
        self.moved.emit(plan.moves)
        self._scenes.history_changed.emit()


def _summary(plan: MovePlan) -> str:
    moves = plan.moves
    source, destination = next(iter(moves.destinations.items()))
    what = source.name if len(moves.destinations) == 1 else f"{len(moves.destinations):,} files"
    headline = f"Renamed {what} to {destination.name}" if moves.is_rename else f"Moved {what} to {destination.parent}"
    updated = [f"Updated {moves.new_path(file)}" for file in plan.new_urls]
    warnings = [f"{moves.new_path(file)}: {it}" for file, messages in plan.warnings.items() for it in messages]
    return "\n  ".join([headline, *updated, *warnings])
