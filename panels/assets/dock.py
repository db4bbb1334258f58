"""The asset dock, which lists the files in a folder so that they can be dragged into the scene."""

import re
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QDir, QModelIndex, QPersistentModelIndex, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QColor, QDrag, QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QFileSystemModel, QListView, QMenu, QVBoxLayout, QWidget

from diorama.editor.assets.instantiate import assign_asset, count_file_uses, file_links, is_scene, placeable_suffixes
from diorama.editor.assets.material_drop import is_material_drop
from diorama.editor.assets.panorama_drop import may_be_sky, use_as_sky
from diorama.editor.assets.replace_visual import bodies_with_replaceable_visual, replace_visuals
from diorama.editor.document.scene_access import EditError
from diorama.editor.importers.importer import Importer, importer_by_suffix
from diorama.editor.session import Session
from diorama.editor.settings.preferences import PlacementType
from diorama.editor.tile_sets.new_files import is_tile_set
from diorama.panels.assets.paint_actions import add_paint_actions
from diorama.panels.assets.thumbnails import Thumbnails
from diorama.panels.dialogs.common import choose_folder
from diorama.panels.dialogs.region import RegionDialog
from diorama.panels.theme import COLORS, icon, plain_tooltip
from diorama.panels.widgets.combo_box import ComboBox
from diorama.panels.widgets.common import ElidedLabel, SearchField, configured, hbox, icon_button
from diorama.runtime.assets.dependencies import IMAGE_SUFFIXES
from diorama.runtime.assets.images import read_image
from diorama.runtime.assets.library import fetch_asset
from diorama.runtime.assets.material_format import is_material
from diorama.runtime.assets.model import AssetError
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from diorama.runtime.nodes.visual.polygon import Polygon2D

_PLACEMENT_LABELS = {
    PlacementType.STATIC: "Place as static body",
    PlacementType.RIGID: "Place as rigid body",
    PlacementType.AREA: "Place as trigger area",
    PlacementType.DECORATION: "Place as decoration",
}
_Role = Qt.ItemDataRole


class _AssetModel(QFileSystemModel):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self.thumbnails = Thumbnails(session.play_mode, session.assets, self)
        self.use_counts: Counter[Path] = Counter()
        self.setFilter(QDir.Filter.AllDirs | QDir.Filter.Files | QDir.Filter.NoDotAndDotDot)
        self.setNameFilterDisables(False)
        self._importers = session.importers

    def importer_by_name(self, file: Path) -> Importer | None:
        return None if is_scene(file) else importer_by_suffix(file, self._importers)

    def data(self, index: QModelIndex | QPersistentModelIndex, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.DecorationRole, _Role.ToolTipRole) or not index.isValid():
            return super().data(index, role)
        file = Path(self.filePath(index))
        if self.isDir(index):
            return icon("mdi6.folder", "dim") if role == _Role.DecorationRole else super().data(index, role)
        if importer := self.importer_by_name(file):
            shown = {_Role.DecorationRole: icon("mdi6.import", "2d"), _Role.DisplayRole: file.name}
            return shown.get(_Role(role), plain_tooltip(f"{file.name}\n{importer.title}. Double-click to import it."))
        if role == _Role.DecorationRole:
            return self.thumbnails.icon_for(file)
        uses = self.use_counts[file.resolve()]
        if role == _Role.ToolTipRole:
            noun = "node" if uses == 1 else "nodes"
            return plain_tooltip(f"{file.name}\nUsed by {uses} {noun} in this scene")
        name = re.sub(r"\.tileset$", " tile set", re.sub(r"\.(scene|material)$", r" \1", file.stem))
        return f"{name} ×{uses}" if uses else name


class _AssetView(QListView):
    empty_text = ""

    def startDrag(self, actions: Qt.DropAction) -> None:
        """Starts a drag without a drag image, which would hide where the asset lands."""
        drag = QDrag(self)
        drag.setMimeData(self.model().mimeData(self.selectedIndexes()))
        drag.exec(Qt.DropAction.CopyAction)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.model().rowCount(self.rootIndex()):
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(COLORS["dim"]))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(12, 0, -12, 0), flags, self.empty_text)


class AssetDock(QWidget):
    open_requested = Signal(object)  # the path of a scene, or of a file to import
    place_requested = Signal(list)
    region_requested = Signal(list, list)  # the image's path in a list, and the region of it to place
    background_requested = Signal(object)  # an image's path
    tile_set_open_requested = Signal(object)
    tile_set_requested = Signal(object)  # the image to make a new one from
    material_open_requested = Signal(object)
    material_requested = Signal(object)  # the folder to make a new one in
    edit_requested = Signal(object)  # a callable that makes the edit, and may raise EditError

    def __init__(self, session: Session) -> None:
        super().__init__(objectName="panel")  # type: ignore[call-arg]
        self._session = session
        self._scene_folder: Path | None = None
        self._last_folders: dict[Path, Path] = {}
        self.folder = Path()
        self.files = _AssetModel(session, self)
        self.view = configured(
            _AssetView(), viewMode=QListView.ViewMode.IconMode, iconSize=QSize(72, 64), wordWrap=True
        )
        configured(self.view, gridSize=QSize(80, 100), resizeMode=QListView.ResizeMode.Adjust, objectName="assets")
        self.view.setModel(self.files)
        self.view.setMovement(QListView.Movement.Static)
        self.view.setDragDropMode(QListView.DragDropMode.DragOnly)
        self.view.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.view.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.search = SearchField("Filter this folder", self.view)
        self.role = configured(
            ComboBox(), toolTip="What a model or an image becomes", focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self.role.addItems(list(_PLACEMENT_LABELS.values()))
        self.role.setCurrentText(_PLACEMENT_LABELS[session.view_options.preferences.role])
        self._folder_label = configured(ElidedLabel(), objectName="dim")
        up = icon_button("arrow-up", "The folder above", lambda: self.show_folder(self.folder.parent))
        home = icon_button(
            "home-outline", "The scene's folder", lambda: self.show_folder(self._scene_folder or Path.cwd())
        )
        browse = icon_button("folder-open-outline", "Another folder…", self._browse)
        layout = configured(QVBoxLayout(self), spacing=3)
        layout.setContentsMargins(4, 0, 4, 4)
        layout.addLayout(hbox(up, home, self._folder_label, browse))
        for widget in (self.search, self.view, self.role):
            layout.addWidget(widget)
        self.files.thumbnails.thumbnail_ready.connect(self.view.viewport().update)
        self.search.textChanged.connect(self._apply_filter)
        self.view.doubleClicked.connect(self._activate)
        self.view.customContextMenuRequested.connect(self._show_context_menu)
        self.role.activated.connect(
            lambda index: session.view_options.set_preference("role", list(_PLACEMENT_LABELS)[index])
        )
        session.scenes.history_changed.connect(self._show_scene_folder)
        session.scenes.switched.connect(self._apply_filter)
        session.importers.on_change(self._apply_filter)
        session.checks.changed.connect(self._count_uses)
        self._apply_filter()
        self._show_scene_folder()

    def show_folder(self, folder: Path) -> None:
        self.folder = folder
        if self._scene_folder and folder.is_relative_to(self._scene_folder):
            self._last_folders[self._scene_folder] = folder
            label = str(folder.relative_to(self._scene_folder.parent))
        else:
            label = folder.name or str(folder)
        self.view.setRootIndex(self.files.setRootPath(str(folder)))
        self._folder_label.setText(label)
        self._folder_label.setToolTip(plain_tooltip(str(folder)))
        self.search.clear()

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

    def _apply_filter(self) -> None:
        wanted = re.sub(r"[*?\[\] ]", "*", self.search.text())
        dimension = self._session.scenes.current.tree.dimension
        kinds = "Models, materials, images" if dimension == 3 else "Images, tile sets"
        suffixes = [*placeable_suffixes(dimension), *(it for kind in self._session.importers for it in kind.suffixes)]
        self.view.empty_text = f"{kinds} and scenes in this folder show here. Drag one into the viewport."
        self.files.setNameFilters([f"*{wanted}*{suffix}" for suffix in suffixes])

    def _count_uses(self) -> None:
        if self.isVisible():
            self.files.use_counts = count_file_uses(self._session.scenes.current.tree)
            self.view.doItemsLayout()

    def _browse(self) -> None:
        if folder := choose_folder(self, "Show a Folder", self.folder):
            self.show_folder(folder)

    def _activate(self, index: QModelIndex) -> None:
        file = Path(self.files.filePath(index))
        if self.files.isDir(index):
            self.show_folder(file)
        elif is_scene(file) or self.files.importer_by_name(file):
            self.open_requested.emit(file)
        elif is_tile_set(file):
            self.tile_set_open_requested.emit(file)
        elif is_material(file):
            self.material_open_requested.emit(file)
        else:
            self.place_requested.emit([file])

    def _pick_region(self, file: Path) -> None:
        """Raises EditError if the image can't be read."""
        try:
            image = read_image(fetch_asset(file))
        except AssetError as error:
            raise EditError(f"{file.name} can't be shown. {error}") from None
        dialog = RegionDialog(self, image, (), self._session.view_options.preferences)
        dialog.accepted.connect(lambda: self.region_requested.emit([file], dialog.region))
        dialog.open()

    def _show_context_menu(self, point: QPoint) -> None:
        index, edited_scene = self.view.indexAt(point), self._session.scenes.current
        if self._session.play_mode.run:
            return
        file, menu = Path(self.files.filePath(index)), QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        chosen = [Path(self.files.filePath(it)) for it in self.view.selectedIndexes()] if index.isValid() else []
        add_paint_actions(menu, self._session, chosen or [self.folder], self.edit_requested.emit)
        if may_be_sky(edited_scene, file):
            menu.addAction("Use as the Sky", partial(self.edit_requested.emit, partial(use_as_sky, edited_scene, file)))
        if not index.isValid() or self.files.isDir(index) or is_material_drop(edited_scene, [file]):
            if index.isValid() and not self.files.isDir(index):
                menu.addAction("Apply to the Selection", partial(self.place_requested.emit, [file]))
            if is_material(file):
                menu.addAction("Edit Material", partial(self.material_open_requested.emit, file))
            menu.addAction("New Material…", partial(self.material_requested.emit, self.folder))
            menu.popup(self.view.viewport().mapToGlobal(point))
            return
        if self.files.importer_by_name(file):
            menu.addAction("Import…", partial(self.open_requested.emit, file))
            menu.popup(self.view.viewport().mapToGlobal(point))
            return
        menu.addAction("Place in the Scene", partial(self.place_requested.emit, [file]))
        if is_scene(file):
            menu.addAction("Open", partial(self.open_requested.emit, file))
        elif is_tile_set(file):
            menu.addAction("Edit Tile Set", partial(self.tile_set_open_requested.emit, file))
            if maps := [it for it in edited_scene.selection.nodes if isinstance(it, TileMap2D)]:
                use = partial(assign_asset, edited_scene, maps, TileMap2D.tile_set, file)
                menu.addAction("Use in the Selected Tile Map", partial(self.edit_requested.emit, use))
        else:
            if edited_scene.tree.dimension == 2:
                pick = partial(self._pick_region, file)
                menu.addAction("Place a Region of It…", partial(self.edit_requested.emit, pick))
                menu.addAction("Add as a Parallax Background", partial(self.background_requested.emit, file))
            if file.suffix.lower() in IMAGE_SUFFIXES:
                menu.addAction("New Tile Set…", partial(self.tile_set_requested.emit, file))
            nodes = edited_scene.selection.nodes
            if users := file_links(nodes, file):
                swap = partial(assign_asset, edited_scene, list(users), next(iter(users.values())), file)
                is_fill = all(isinstance(it, Polygon2D) for it in users)
                text = "Fill the Selected Polygon with This" if is_fill else "Replace the Selection's File with This"
                menu.addAction(text, partial(self.edit_requested.emit, swap))
            replace_visual_action = menu.addAction(
                "Use as the Selected Body's Visual",
                partial(self.edit_requested.emit, partial(replace_visuals, edited_scene, nodes, file)),
            )
            replace_visual_action.setEnabled(bool(bodies_with_replaceable_visual(edited_scene, nodes)))
        menu.popup(self.view.viewport().mapToGlobal(point))
