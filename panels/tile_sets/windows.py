"""Opens the tile set editor's windows, and makes new tile sets."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from diorama.editor.assets.tile_set_maps import convert_to_tile_set, use_tile_set
from diorama.editor.document.scene_access import EditError
from diorama.editor.session import Session
from diorama.editor.tile_sets.document import TileSetDocument
from diorama.editor.tile_sets.new_files import suggested_path
from diorama.editor.tools.paint.tiles.terrain_brush import TerrainTileBrush
from diorama.panels.dialogs.asset_window import SceneUpdater, follow_moves
from diorama.panels.dialogs.common import choose_asset
from diorama.runtime.assets.dependencies import IMAGE_SUFFIXES
from diorama.runtime.assets.images import read_image
from diorama.runtime.assets.library import fetch_asset
from diorama.runtime.assets.model import AssetError
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from diorama.runtime.nodes.tiles.tile_set_file import TILE_SET_SUFFIX

if TYPE_CHECKING:
    from diorama.panels.tile_sets.window import TileSetWindow


class TileSetWindows(QObject):
    edit_requested = Signal(object)  # a callable that edits the scene, and may raise EditError
    place_requested = Signal(list)

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self.by_path: dict[Path, TileSetWindow] = {}
        session.file_mover.moved.connect(lambda moves: follow_moves(self.by_path, self.open, moves))
        self._updater = SceneUpdater(self, session)

    @property
    def selected_map(self) -> TileMap2D | None:
        node = self._session.scenes.current.selection.primary
        return node if isinstance(node, TileMap2D) else None

    def open(self, path: Path) -> "TileSetWindow":
        path = path.resolve()
        if path not in self.by_path:
            document = TileSetDocument(path)
            self._updater.follow(document)
            from diorama.panels.tile_sets.window import TileSetWindow

            self.by_path[path] = TileSetWindow(self._window, document, self._session.play_mode)
        window = self.by_path[path]
        window.bring_forward()
        window.sheet.setFocus()
        return window

    def choose_and_open(self) -> None:
        if path := choose_asset(self._window, "Open Tile Set", self._folder, [TILE_SET_SUFFIX]):
            self.open(path)

    def open_for_selection(self) -> None:
        if (tile_map := self.selected_map) and tile_map.tile_set_path:
            window = self.open(tile_map.tile_set_path)
            if isinstance(self._session.toolbox.current, TerrainTileBrush):
                window.show_page(window.terrain)

    def convert_selection(self) -> None:
        """Raises EditError."""
        if tile_map := self.selected_map:
            path = convert_to_tile_set(self._session.scenes.current, tile_map)
            self._session.messages.logged.emit(f"Made {path}", False)
            self.open(path)

    def choose_image(self) -> None:
        """Raises EditError."""
        if image := choose_asset(self._window, "Choose the Tile Set's Image", self._folder, IMAGE_SUFFIXES):
            self.new_from_image(image)

    def new_from_image(self, file: Path) -> None:
        """Raises EditError."""
        from diorama.panels.tile_sets.new_dialog import NewTileSetDialog

        file, edited_scene = file.resolve(), self._session.scenes.current
        try:
            image = read_image(fetch_asset(file))
        except AssetError as error:
            raise EditError(f"{file.name} can't be used. {error}") from None
        tile_map = self.selected_map
        use_label = f"Use it in {tile_map.name}" if tile_map else "Add a tile map that uses it"
        if edited_scene.tree.dimension != 2 or self._session.play_mode.run:
            use_label = ""
        path = suggested_path(file, edited_scene.document.path)
        dialog = NewTileSetDialog(self._window, file, image, path, use_label)
        if tile_map and tile_map.tile_set:
            dialog.use.show_state(False)  # its painted cells would show other tiles
        dialog.created.connect(partial(self._on_created, tile_map))
        dialog.open()

    def close(self) -> None:
        for window in self.by_path.values():
            window.close()

    @property
    def _folder(self) -> Path:
        return self._session.scenes.current.document.file.folder

    def _on_created(self, tile_map: TileMap2D | None, path: Path, is_used: bool) -> None:
        edited_scene = self._session.scenes.current
        if is_used and tile_map and tile_map in edited_scene.tree:
            self.edit_requested.emit(partial(use_tile_set, edited_scene, [tile_map], path, keeps_cell_size=False))
        elif is_used:
            self.place_requested.emit([path])
        self.open(path)
