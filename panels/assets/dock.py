"""The asset dock, which lists the files in a folder so that they can be dragged into the scene."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from diorama.editor.assets.instantiate import count_file_uses, is_scene
from diorama.editor.file_moves.moves import Moves
from diorama.editor.session import Session
from diorama.editor.settings.preferences import PlacementType
from diorama.editor.tile_sets.new_files import is_tile_set
from diorama.panels.assets.context_menu import AssetMenu
from diorama.panels.assets.file_actions import FileActions
from diorama.panels.assets.kinds import is_sound
from diorama.panels.assets.model import MAX_MATCHES, AssetModel
from diorama.panels.assets.sound_preview import SoundPreview
from diorama.panels.assets.view import AssetView
from diorama.panels.dialogs.common import choose_folder
from diorama.panels.theme import plain_tooltip
from diorama.panels.widgets.combo_box import ComboBox
from diorama.panels.widgets.common import ElidedLabel, SearchField, configured, hbox, icon_button
from diorama.runtime.assets.material_format import is_material
from diorama.runtime.scene.files import is_file
from diorama.runtime.scene.project_file import PROJECT_FILE_NAME

_PLACEMENT_LABELS = {
    PlacementType.STATIC: "Place as static body",
    PlacementType.RIGID: "Place as rigid body",
    PlacementType.AREA: "Place as trigger area",
    PlacementType.DECORATION: "Place as decoration",
}


class AssetDock(QWidget):
    open_requested = Signal(object)  # the path of a scene, or of a file to import
    place_requested = Signal(list)
    region_requested = Signal(list, list)  # the image's path in a list, and the region of it to place
    background_requested = Signal(object)  # an image's path
    tile_set_open_requested = Signal(object)
    tile_set_requested = Signal(object)  # the image to make a new one from
    material_open_requested = Signal(object)
    project_open_requested = Signal(object)
    material_requested = Signal(object)  # the folder to make a new one in
    edit_requested = Signal(object)  # a callable that makes the edit, and may raise EditError

    def __init__(self, session: Session) -> None:
        super().__init__(objectName="panel")  # type: ignore[call-arg]
        self._session = session
        self._scene_folder: Path | None = None
        self._last_folders: dict[Path, Path] = {}
        self._to_select: list[Path] = []  # once they are listed
        self.folder = Path()
        self.files = AssetModel(session, self)
        self.file_actions = FileActions(self, session)
        self.up_button = icon_button("arrow-up", "The folder above", self._show_parent)
        self.view = AssetView(self.files, self.up_button)
        self.search = SearchField("Search with subfolders", self.view)
        self.status = configured(ElidedLabel(), objectName="dim")
        self.sound_preview = SoundPreview(session)
        self.undo_button = icon_button("undo", "", lambda: self.edit_requested.emit(session.file_mover.undo))
        self.role = configured(
            ComboBox(), toolTip="What a model or an image becomes", focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self.role.addItems(list(_PLACEMENT_LABELS.values()))
        self.role.setCurrentText(_PLACEMENT_LABELS[session.view_options.preferences.role])
        self._folder_label = configured(ElidedLabel(), objectName="dim")
        home = icon_button(
            "home-outline", "The scene's folder", lambda: self.show_folder(self._scene_folder or Path.cwd())
        )
        browse = icon_button("folder-open-outline", "Another folder…", self._browse)
        add_folder = icon_button(
            "folder-plus-outline", "New Folder…", lambda: self.edit_requested.emit(self.new_folder)
        )
        layout = configured(QVBoxLayout(self), spacing=3)
        layout.setContentsMargins(4, 0, 4, 4)
        layout.addLayout(hbox(self.up_button, home, self._folder_label, self.undo_button, add_folder, browse))
        for widget in (self.search, self.view, self.status, self.sound_preview, self.role):
            layout.addWidget(widget)
        self.search.textChanged.connect(lambda text: self.files.show_folder(self.folder, text))
        self.files.listed.connect(self._on_listed)
        self.view.opened.connect(self._activate)
        self.view.parent_requested.connect(self._show_parent)
        self.view.rename_requested.connect(self.rename_selected)
        # It is queued, so that the drag has ended before the dialog opens.
        self.view.move_requested.connect(self._move, Qt.ConnectionType.QueuedConnection)
        self.view.selectionModel().selectionChanged.connect(self._show_selected_sound)
        self.view.customContextMenuRequested.connect(self._show_context_menu)
        self.role.activated.connect(
            lambda index: session.view_options.set_preference("role", list(_PLACEMENT_LABELS)[index])
        )
        session.scenes.history_changed.connect(self._show_scene_folder)
        session.importers.on_change(self.view.viewport().update)
        session.file_mover.moved.connect(self._follow_moves)
        session.play_mode.changed.connect(self._show_undo_button)
        session.checks.changed.connect(self._count_uses)
        self._show_undo_button()
        self._show_scene_folder()

    def show_folder(self, folder: Path) -> None:
        self.folder = folder
        if self._scene_folder and folder.is_relative_to(self._scene_folder):
            self._last_folders[self._scene_folder] = folder
            label = str(folder.relative_to(self._scene_folder.parent))
        else:
            label = folder.name or str(folder)
        self._folder_label.setText(label)
        self._folder_label.setToolTip(plain_tooltip(str(folder)))
        self.search.clear()
        self.files.show_folder(folder, "")

    def reveal(self, path: Path) -> None:
        """Shows a file's folder, with the file selected."""
        self.show_folder(path.parent)
        self._select_when_listed([path])

    def rename_selected(self) -> None:
        if len(paths := self.view.selected_paths) == 1:
            self.edit_requested.emit(partial(self.file_actions.rename, paths[0]))

    def new_folder(self) -> None:
        if folder := self.file_actions.new_folder(self.folder):
            self.reveal(folder)

    def showEvent(self, event: QShowEvent) -> None:
        self._count_uses()

    def _show_scene_folder(self) -> None:
        """Shows the folder last visited in the current scene's folder, unless an outside folder is being shown."""
        path = self._session.scenes.current.document.path
        if self._scene_folder is None or (path and path.parent != self._scene_folder):
            is_outside = self._scene_folder is not None and not self.folder.is_relative_to(self._scene_folder)
            self._scene_folder = self._session.scenes.current.document.file.folder
            self.show_folder(
                self.folder if is_outside else self._last_folders.get(self._scene_folder, self._scene_folder)
            )

    def _show_parent(self) -> None:
        self.reveal(self.folder)

    def _select_when_listed(self, paths: list[Path]) -> None:
        self._to_select = paths
        self.files.refresh()

    def _on_listed(self) -> None:
        files = self.files
        if self._to_select and not files.is_listing:
            self.view.select(set(self._to_select))
            self._to_select = []
        if files.is_listing:
            self.status.setText("Searching…" if files.words else "Listing…")
        else:
            is_cut_short = files.words and len(files.entries) == MAX_MATCHES
            self.status.setText(f"Only the first {MAX_MATCHES:,} matches are shown." if is_cut_short else "")
        self.status.setVisible(bool(self.status.text()))
        self._show_selected_sound()

    def _show_selected_sound(self) -> None:
        paths = self.view.selected_paths
        is_one_sound = len(paths) == 1 and is_sound(paths[0]) and is_file(paths[0])
        self.sound_preview.show_sound(paths[0] if is_one_sound else None)

    def _show_undo_button(self) -> None:
        label = self._session.file_mover.undo_label
        self.undo_button.setVisible(bool(label) and not self._session.play_mode.run)
        self.undo_button.setToolTip(plain_tooltip(f"Undo {label}"))

    def _follow_moves(self, moves: Moves) -> None:
        self._last_folders = {moves.new_path(key): moves.new_path(it) for key, it in self._last_folders.items()}
        if path := self._session.scenes.current.document.path:
            self._scene_folder = path.parent  # so that the panel stays where it is, though the scene has moved
        if (folder := moves.new_path(self.folder)) != self.folder:
            self.show_folder(folder)
        self._select_when_listed(list(moves.destinations.values()))
        self._show_undo_button()

    def _move(self, paths: list[Path], folder: Path) -> None:
        self.edit_requested.emit(partial(self.file_actions.move, paths, folder))

    def _count_uses(self) -> None:
        if self.isVisible():
            self.files.use_counts = count_file_uses(self._session.scenes.current.tree)
            self.view.viewport().update()

    def _browse(self) -> None:
        if folder := choose_folder(self, "Show a Folder", self.folder):
            self.show_folder(folder)

    def _activate(self, index: QModelIndex) -> None:
        if not index.isValid():
            return
        file = self.files.entries[index.row()].path
        if not self.files.entries[index.row()].is_file:
            self.show_folder(file)
        elif is_sound(file):
            self.sound_preview.toggle()
        elif file.name == PROJECT_FILE_NAME:
            self.project_open_requested.emit(file)
        elif is_scene(file) or self.files.importer_by_name(file):
            self.open_requested.emit(file)
        elif is_tile_set(file):
            self.tile_set_open_requested.emit(file)
        elif is_material(file):
            self.material_open_requested.emit(file)
        else:
            self.place_requested.emit([file])

    def _show_context_menu(self, point: QPoint) -> None:
        index = self.view.indexAt(point)
        if index not in self.view.selectedIndexes():
            self.view.select([self.files.entries[index.row()].path] if index.isValid() else [])
        if not self._session.play_mode.run:
            AssetMenu(self, self._session).popup(self.view.viewport().mapToGlobal(point))
