"""The Assets panel's context menu."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from diorama.editor.assets.instantiate import assign_asset, file_links, is_scene, placeable_suffixes
from diorama.editor.assets.material_drop import is_material_drop
from diorama.editor.assets.panorama_drop import may_be_sky, use_as_sky
from diorama.editor.assets.replace_visual import bodies_with_replaceable_visual, replace_visuals
from diorama.editor.document.scene_access import EditError
from diorama.editor.session import Session
from diorama.editor.tile_sets.new_files import is_tile_set
from diorama.panels.assets.kinds import is_sound
from diorama.panels.assets.paint_actions import add_paint_actions
from diorama.runtime.assets.dependencies import IMAGE_SUFFIXES
from diorama.runtime.assets.images import read_image
from diorama.runtime.assets.library import fetch_asset
from diorama.runtime.assets.material_format import is_material
from diorama.runtime.assets.model import AssetError
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from diorama.runtime.nodes.visual.polygon import Polygon2D
from diorama.runtime.scene.files import is_file

if TYPE_CHECKING:
    from diorama.panels.assets.dock import AssetDock


class AssetMenu(QMenu):
    """Offers what can be done with the panel's selected files, or in its folder if none is selected."""

    def __init__(self, dock: AssetDock, session: Session) -> None:
        super().__init__(dock)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._dock = dock
        self._edited_scene = session.scenes.current
        paths = dock.view.selected_paths
        if len(paths) == 1 and is_file(paths[0]):
            self._add_uses(paths[0], session)
        add_paint_actions(self, session, paths or [dock.folder], dock.edit_requested.emit)
        self.addSeparator()
        if len(paths) == 1:
            self.addAction("Rename…\tF2", dock.rename_selected)
            if paths[0].parent != dock.folder:
                self.addAction("Show in Its Folder", partial(dock.reveal, paths[0]))
        if paths:
            self._add_edit("Move To…", partial(dock.file_actions.choose_folder_and_move, paths))
        self.addSeparator()
        self._add_edit("New Folder…", dock.new_folder)
        self.addAction("New Material…", partial(dock.material_requested.emit, dock.folder))

    def _add_edit(self, text: str, edit: Callable[[], object]) -> QAction:
        return self.addAction(text, partial(self._dock.edit_requested.emit, edit))

    def _add_uses(self, file: Path, session: Session) -> None:
        dock, edited_scene = self._dock, self._edited_scene
        nodes, dimension = edited_scene.selection.nodes, edited_scene.tree.dimension
        if dock.files.importer_by_name(file):
            self.addAction("Import…", partial(dock.open_requested.emit, file))
            return
        if may_be_sky(edited_scene, file):
            self._add_edit("Use as the Sky", partial(use_as_sky, edited_scene, file))
        is_for_surfaces = is_material_drop(edited_scene, [file])
        is_placeable = not is_for_surfaces and file.name.lower().endswith(placeable_suffixes(dimension))
        if is_for_surfaces or is_placeable:
            text = "Place in the Scene" if is_placeable else "Apply to the Selection"
            self.addAction(text, partial(dock.place_requested.emit, [file]))
        if any(it.reads_assets and file.name.lower().endswith(it.suffixes) for it in session.importers):
            self.addAction("Import as a Level…", partial(dock.open_requested.emit, file))
        if is_material(file):
            self.addAction("Edit Material", partial(dock.material_open_requested.emit, file))
        elif is_scene(file):
            self.addAction("Open", partial(dock.open_requested.emit, file))
        elif is_tile_set(file):
            self.addAction("Edit Tile Set", partial(dock.tile_set_open_requested.emit, file))
            if maps := [it for it in nodes if isinstance(it, TileMap2D)]:
                use = partial(assign_asset, edited_scene, maps, TileMap2D.tile_set, file)
                self._add_edit("Use in the Selected Tile Map", use)
        else:
            if is_sound(file):
                self.addAction("Stop" if dock.sound_preview.is_playing else "Play", dock.sound_preview.toggle)
            if file.suffix.lower() in IMAGE_SUFFIXES and dimension == 2:
                self._add_edit("Place a Region of It…", partial(_pick_region, dock, session, file))
                self.addAction("Add as a Parallax Background", partial(dock.background_requested.emit, file))
                self.addAction("New Tile Set…", partial(dock.tile_set_requested.emit, file))
            if not is_for_surfaces:
                self._add_replacements(file, is_placeable)

    def _add_replacements(self, file: Path, is_placeable: bool) -> None:
        edited_scene = self._edited_scene
        nodes = edited_scene.selection.nodes
        if users := file_links(nodes, file):
            is_fill = all(isinstance(it, Polygon2D) for it in users)
            text = "Fill the Selected Polygon with This" if is_fill else "Replace the Selection's File with This"
            self._add_edit(text, partial(assign_asset, edited_scene, list(users), next(iter(users.values())), file))
        if is_placeable:
            replace = partial(replace_visuals, edited_scene, nodes, file)
            action = self._add_edit("Use as the Selected Body's Visual", replace)
            action.setEnabled(bool(bodies_with_replaceable_visual(edited_scene, nodes)))


def _pick_region(dock: AssetDock, session: Session, file: Path) -> None:
    """Raises EditError if the image can't be read."""
    from diorama.panels.dialogs.region import RegionDialog

    try:
        image = read_image(fetch_asset(file))
    except AssetError as error:
        raise EditError(f"{file.name} can't be shown. {error}") from None
    dialog = RegionDialog(dock, image, (), session.view_options.preferences)
    dialog.accepted.connect(lambda: dock.region_requested.emit([file], dialog.region))
    dialog.open()
