"""The thumbnails of a grid map's or a scatter's models and prefabs, from which the user chooses what to paint."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QIcon
from PySide6.QtWidgets import QLabel, QListWidget, QListWidgetItem, QMenu, QVBoxLayout, QWidget

from diorama.editor.assets.model_palettes import (
    add_to_palette,
    files_for_palette,
    palette_suffixes,
    remove_from_palette,
    replace_in_palette,
)
from diorama.editor.session import Session
from diorama.editor.tools.paint.palettes import ModelPalette, PaletteFile
from diorama.panels.commands.actions import EditorActions
from diorama.panels.dialogs.common import choose_asset, choose_assets, note_label
from diorama.panels.theme import icon, plain_tooltip
from diorama.panels.widgets.common import configured, dropped_files, hbox, icon_button
from diorama.runtime.assets.dependencies import MODEL_SUFFIXES
from diorama.runtime.nodes.scatter.model_copies import ModelCopies
from diorama.runtime.platforms.keyboard import with_native_key_names

_ICON_SIZE = QSize(81, 72)
_GRID_SIZE = QSize(92, 114)
_EMPTY_HINT = "Drag files or a folder here from Assets, or click the plus."


class ModelChooser(QWidget):
    def __init__(self, session: Session, actions: EditorActions) -> None:
        super().__init__()
        self._session = session
        self._actions = actions
        self._palette: ModelPalette | None = None
        self._node: ModelCopies | None = None
        self._listed: list[PaletteFile] = []
        self.icon_for: Callable[[Path], QIcon] = lambda file: QIcon()
        self.list = configured(QListWidget(), viewMode=QListWidget.ViewMode.IconMode, objectName="assets")
        configured(self.list, iconSize=_ICON_SIZE, gridSize=_GRID_SIZE, focusPolicy=Qt.FocusPolicy.NoFocus)
        configured(self.list, movement=QListWidget.Movement.Static, resizeMode=QListWidget.ResizeMode.Adjust)
        configured(self.list, contextMenuPolicy=Qt.ContextMenuPolicy.CustomContextMenu, wordWrap=True)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self._title = configured(QLabel(), objectName="headline", indent=2)
        self._hint = note_label()
        layout = configured(QVBoxLayout(self), spacing=3)
        layout.setContentsMargins(4, 2, 4, 4)
        layout.addLayout(hbox(self._title, icon_button("plus", "Add files to the palette…", self._browse)))
        layout.addWidget(self.list, 1)
        layout.addWidget(self._hint)
        self.setAcceptDrops(True)
        self.list.itemSelectionChanged.connect(self._choose)
        self.list.customContextMenuRequested.connect(self._show_context_menu)

    def show_palette(self, node: ModelCopies, palette: ModelPalette) -> None:
        self._node, self._palette = node, palette
        modes = QListWidget.SelectionMode
        self.list.blockSignals(True)
        self.list.setSelectionMode(modes.ExtendedSelection if palette.is_multiple else modes.SingleSelection)
        if list(palette.files) != self._listed:
            self._listed = list(palette.files)
            self.list.clear()
            for file in palette.files:
                item = QListWidgetItem(file.label, self.list)
                item.setToolTip(plain_tooltip(file.path.name if file.path else file.label))
                item.setSizeHint(_GRID_SIZE - QSize(4, 4))
            self.refresh_icons()
        for index in range(self.list.count()):
            self.list.item(index).setSelected(index in palette.chosen)
        self.list.blockSignals(False)
        self._title.setText("Models and prefabs" if palette.is_multiple else "Models")
        self._hint.setText(with_native_key_names(palette.hint) if palette.files else _EMPTY_HINT)

    def refresh_icons(self) -> None:
        for index, file in enumerate(self._listed):
            is_there = file.path is not None and file.path.is_file()
            missing = icon("mdi6.file-alert-outline", "warning")
            self.list.item(index).setIcon(self.icon_for(file.path) if file.path and is_there else missing)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(self._node and files_for_palette(type(self._node), dropped_files(event))))

    def dropEvent(self, event: QDropEvent) -> None:
        self._edit(add_to_palette, dropped_files(event))

    @property
    def _folder(self) -> Path:
        """The folder of the last file in the palette, or else the scene's."""
        folders = [it.path.parent for it in self._listed if it.path]
        return folders[-1] if folders else self._session.scenes.current.document.file.folder

    def _choose(self) -> None:
        if self._palette:
            self._palette.choose([index.row() for index in self.list.selectedIndexes()])
            self._session.toolbox.options_changed.emit()

    def _browse(self) -> None:
        suffixes = palette_suffixes(type(self._node)) if self._node else ()
        if files := choose_assets(self, "Add to the Palette", self._folder, suffixes):
            self._edit(add_to_palette, files)

    def _replace(self, index: int) -> None:
        if file := choose_asset(self, "Replace the Model", self._folder, MODEL_SUFFIXES):
            self._edit(replace_in_palette, index, file)

    def _edit(self, operation: Callable[..., None], *arguments: object) -> None:
        self._actions.run_command(partial(operation, self._session.scenes.current, self._node, *arguments))
        self._session.toolbox.options_changed.emit()  # a prefab joins or leaves the palette with no edit

    def _show_context_menu(self, point: QPoint) -> None:
        if not (index := self.list.indexAt(point)).isValid():
            return
        file, menu = self._listed[index.row()], QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if file.model_index is not None:
            menu.addAction("Replace with Another Model…", partial(self._replace, file.model_index))
        menu.addAction("Remove It and Its Copies", partial(self._edit, remove_from_palette, file))
        menu.popup(self.list.viewport().mapToGlobal(point))
