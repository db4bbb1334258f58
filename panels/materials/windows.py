"""Opens the material editor's windows, and makes new materials."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from diorama.editor.document.asset_document import unused_path
from diorama.editor.materials.applying import apply_material, each_surface_of, surfaces_of
from diorama.editor.materials.document import MaterialDocument
from diorama.editor.materials.new_files import json_of_look, write_new_material
from diorama.editor.session import Session
from diorama.panels.dialogs.asset_window import SceneUpdater, follow_moves
from diorama.panels.dialogs.common import choose_asset, choose_file
from diorama.panels.materials.window import MaterialWindow
from diorama.runtime.assets.material_file import material_name
from diorama.runtime.assets.material_format import MATERIAL_HEADER, MATERIAL_SUFFIX, is_material
from diorama.runtime.nodes.visual.shared_material import SharedMaterialNode


class MaterialWindows(QObject):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._updater = SceneUpdater(self, session)
        self.by_path: dict[Path, MaterialWindow] = {}
        session.file_mover.moved.connect(lambda moves: follow_moves(self.by_path, self.open, moves))

    @property
    def selected_surfaces(self) -> list[SharedMaterialNode]:
        return surfaces_of(self._session.scenes.current.selection.nodes)

    @property
    def selected_path(self) -> Path | None:
        """The material file of the selected surfaces, if they all have the same one."""
        surfaces = each_surface_of(self._session.scenes.current.selection.nodes)
        if not ((first := next(surfaces, None)) and (path := first.material_path)):
            return None
        return path if all(it.material_path == path for it in surfaces) else None

    def open(self, path: Path) -> MaterialWindow:
        path = path.resolve()
        if path not in self.by_path:
            document = MaterialDocument(path)
            self._updater.follow(document)
            self.by_path[path] = MaterialWindow(self._window, document, self._session.play_mode)
        self.by_path[path].bring_forward()
        return self.by_path[path]

    def open_for_selection(self) -> None:
        if path := self.selected_path:
            self.open(path)

    def choose_and_open(self, folder: Path) -> None:
        if path := choose_asset(self._window, "Open Material", folder, [MATERIAL_SUFFIX]):
            self.open(path)

    def new_for_selection(self, folder: Path) -> None:
        """Asks for a file's name, and gives the selected surfaces that new material. Raises EditError."""
        if path := self._ask_for_path(folder):
            self._make(path, self.selected_surfaces)

    def new_in_folder(self, folder: Path) -> None:
        """Raises EditError."""
        if path := self._ask_for_path(folder):
            self._make(path, [])

    def make_unique(self) -> None:
        """Gives the selected surfaces a copy of their material, beside it. Raises EditError."""
        if path := self.selected_path:
            self._make(unused_path(path.parent, material_name(path), MATERIAL_SUFFIX), self.selected_surfaces)

    def close(self) -> None:
        for window in self.by_path.values():
            window.close()
            window.preview.dispose()

    def _ask_for_path(self, folder: Path) -> Path | None:
        name, filters = unused_path(folder, "new", MATERIAL_SUFFIX).name, [f"Materials (*{MATERIAL_SUFFIX})"]
        path = choose_file(self._window, "New Material", folder, filters, name, asks_to_replace=False)
        if not path or is_material(path):
            return path
        return path.with_name(path.name.removesuffix(".json").removesuffix(".material") + MATERIAL_SUFFIX)

    def _make(self, path: Path, surfaces: list[SharedMaterialNode]) -> None:
        """The new material starts as the last of the surfaces looks."""
        write_new_material(path, json_of_look(surfaces[-1], path.parent) if surfaces else MATERIAL_HEADER)
        if surfaces:
            apply_material(self._session.scenes.current, surfaces, path)
        self._session.messages.logged.emit(f"Made {path}", False)
        self.open(path)
