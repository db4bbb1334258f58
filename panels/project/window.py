"""The Project Settings window, and opening it for the current scene."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QTabWidget, QWidget

from diorama.editor.document.scene_access import EditError
from diorama.editor.file_moves.plan import files_used_by
from diorama.editor.file_moves.project_folder import guess_project_folder
from diorama.editor.project.documents import ProjectDocument
from diorama.editor.project.make_autoload import make_autoload
from diorama.editor.session import Session
from diorama.panels.dialogs.asset_window import AssetWindow
from diorama.panels.dialogs.common import Button, ask_question, choose_folder
from diorama.panels.project.pages import AutoloadsPage, GamePage, InputPage, LayersPage, TileSetsPage
from diorama.panels.widgets.common import DeferredCall, spacer
from diorama.runtime.scene.project_file import PROJECT_FILE_NAME

OpenScene = Callable[[Path], None]


class ProjectWindow(AssetWindow):
    def __init__(self, parent: QWidget, project: ProjectDocument, session: Session, open_scene: OpenScene) -> None:
        super().__init__(parent, project, session.play_mode, "project")
        self.setWindowTitle("Project Settings")
        self.resize(640, 520)
        parts = (project, session.scenes, self.run_reporting_refusals)
        self.game, self.autoloads, self.input = GamePage(*parts), AutoloadsPage(*parts), InputPage(*parts)
        self.layers, self.tile_sets = LayersPage(*parts), TileSetsPage(*parts)
        self.autoloads.open_scene = open_scene
        self._pages = (self.game, self.autoloads, self.input, self.layers, self.tile_sets)
        self.tabs = QTabWidget(documentMode=True)
        for page in self._pages:
            self.tabs.addTab(page, page.title)
        # Deferred, since a refresh deletes the row that made the change.
        self._deferred_refresh = DeferredCall(self._refresh, self)
        session.play_mode.changed.connect(self._deferred_refresh.request)
        self.toolbar.addWidget(spacer())
        self.finish_building(self.tabs)
        self._refresh()

    def show_document(self) -> None:
        super().show_document()
        self._deferred_refresh.request()

    def _refresh(self) -> None:
        self.tabs.setEnabled(not self._document.error and not self._play_mode.run)
        for page in self._pages:
            page.refresh()


class ProjectWindows:
    """Keeps a window for each project that has been opened, with its undo history."""

    def __init__(self, window: QWidget, session: Session, open_scene: OpenScene) -> None:
        self._new_window = partial(ProjectWindow, window, session=session, open_scene=open_scene)
        self._window = window
        self._session = session
        self.by_path: dict[Path, ProjectWindow] = {}

    def open(self, path: Path) -> ProjectWindow:
        project = self._session.projects.document_for(path.parent.resolve() / path.name)
        if project.path not in self.by_path:
            self.by_path[project.path] = self._new_window(project)
        self.by_path[project.path].bring_forward()
        return self.by_path[project.path]

    def open_for_scene(self) -> None:
        """Offers to make a project for a scene that is in none. Raises EditError."""
        if project := self._session.projects.current or self._create():
            self.open(project.path)

    def make_selection_autoload(self) -> None:
        """Offers to make a project for a scene that is in none. Raises EditError."""
        edited_scene = self._session.scenes.current
        if (project := self._session.projects.current or self._create()) and (node := edited_scene.selection.primary):
            make_autoload(edited_scene, project, node)

    def close(self) -> None:
        for window in self.by_path.values():
            window.close()

    def _create(self) -> ProjectDocument | None:
        edited_scene = self._session.scenes.current
        if not (scene := edited_scene.document.path):
            raise EditError("Save the scene first. A project is a folder of scenes.")
        folder: Path | None = guess_project_folder(scene.parent, files_used_by(edited_scene), up_to_repository=False)
        text = (
            f"{scene.name} is in no project. A project names the game, and holds what its levels share, such as "
            f"input actions and a HUD.\n\nCreate {PROJECT_FILE_NAME} in {folder}?"
        )
        choices = {Button.Ok: "&Create", Button.Open: "Choose Another &Folder…", Button.Cancel: "Cancel"}
        answer = ask_question(self._window, text, choices)
        if answer == Button.Open:
            folder = choose_folder(self._window, "Choose the Project's Folder", scene.parent)
        return self._session.projects.create(folder) if folder and answer != Button.Cancel else None
