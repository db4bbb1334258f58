"""The project files that a window edits, and showing their changes in its open scenes."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from diorama.editor.document.asset_document import AssetDocument, write_new_asset
from diorama.editor.document.scene_access import EditError
from diorama.editor.file_moves.moves import Moves
from diorama.editor.play.play_mode import PlayMode
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.project_file import PROJECT, PROJECT_FILE_NAME, PROJECT_FORMAT, ProjectFile
from diorama.runtime.scene.urls import url_of

ProjectDocument = AssetDocument[ProjectFile]


class ProjectDocuments(QObject):
    """A running game keeps the project that it started with, so the scenes get an edit only once it stops."""

    def __init__(self, scenes: OpenScenes, play_mode: PlayMode) -> None:
        super().__init__()
        self._scenes = scenes
        self._play_mode = play_mode
        self._by_path: dict[Path, ProjectDocument] = {}
        play_mode.changed.connect(self._update_scenes)

    @property
    def current(self) -> ProjectDocument | None:
        """The project of the current scene, as it is on disk."""
        project = self._scenes.current.tree.scope.project_file
        return self.document_for(project.path) if project else None

    def document_for(self, path: Path) -> ProjectDocument:
        if path not in self._by_path:
            self._by_path[path] = AssetDocument(path, _project_from_json, ProjectFile(path, {}, PROJECT.default))
            self._by_path[path].written.connect(self._update_scenes)
        self._by_path[path].check_files()
        return self._by_path[path]

    def create(self, folder: Path) -> ProjectDocument:
        """Makes a project that starts in the current scene, which must be saved in its folder. Raises EditError."""
        folder, scene = folder.resolve(), self._scenes.current.document.path
        if not scene or not scene.resolve().is_relative_to(folder):
            raise EditError("Choose a folder that holds this scene. A project is the scenes in and under its folder.")
        data: Values = {"format": PROJECT_FORMAT, "type": "project", "name": folder.name}
        data["firstScene"] = url_of(scene.resolve(), folder)
        write_new_asset(folder / PROJECT_FILE_NAME, data, _project_from_json)
        self._update_scenes()
        return self.document_for(folder / PROJECT_FILE_NAME)

    def follow_moved_files(self, moves: Moves) -> None:
        for path, document in self._by_path.items():
            document.follow_moved_files(partial(moves.with_new_asset_urls, path))

    def _update_scenes(self) -> None:
        if not self._play_mode.run:
            for edited_scene in self._scenes.all:
                edited_scene.reload_project()


def _project_from_json(data: Json, folder: Path) -> ProjectFile:
    return ProjectFile.from_json(data, folder / PROJECT_FILE_NAME)
