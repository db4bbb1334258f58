"""The dialog that makes a tile set from an image."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QVBoxLayout, QWidget

from diorama.editor.document.scene_access import EditError
from diorama.editor.tile_sets.grid_guess import Grid, guess_grid
from diorama.editor.tile_sets.new_files import is_tile_set, sheet_json, write_new_tile_set
from diorama.panels.dialogs.common import choose_folder, confirm_buttons, note_label
from diorama.panels.tile_sets.sheet_page import MARGIN, SPACING, TILE_SIDE, describe_sheet
from diorama.panels.tile_sets.sheet_view import SheetView
from diorama.panels.widgets.common import CheckBox, hbox, icon_button, set_style_properties
from diorama.panels.widgets.number_edit import NumberField
from diorama.runtime.assets.model import ImageData
from diorama.runtime.assets.sprite_sheet import SpriteSheet
from diorama.runtime.nodes.tiles.tile_set import TileSet
from diorama.runtime.nodes.tiles.tile_set_file import TILE_SET_SUFFIX


class NewTileSetDialog(QDialog):
    created = Signal(object, bool)  # the new file's path, and whether the scene should use it

    def __init__(self, parent: QWidget, image_file: Path, image: ImageData, path: Path, use_label: str) -> None:
        """`use_label` says what the scene would do with the tile set, and is empty if it can do nothing."""
        super().__init__(parent)
        self.setWindowTitle("New Tile Set")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(760, 640)
        self._image_file, self._image, self._folder = image_file, image, path.parent
        guess = guess_grid(image.pixels, image_file.name)
        self.sheet = SheetView(is_selectable=False)
        self.sheet.grid_color = QColor(255, 90, 200, 220)
        self.tile_width = NumberField(TILE_SIDE, guess.tile_size[0], "width")
        self.tile_height = NumberField(TILE_SIDE, guess.tile_size[1], "height")
        self.margin = NumberField(MARGIN, guess.margin, "margin")
        self.spacing = NumberField(SPACING, guess.spacing, "spacing")
        self._was_square = guess.tile_size[0] == guess.tile_size[1]
        self.path = QLineEdit(str(path))
        self.use = CheckBox(use_label.replace("&", "&&"), bool(use_label))
        self.summary = note_label()
        form = QFormLayout()
        form.addRow("Tile size", hbox(self.tile_width, self.tile_height, spacing=4))
        form.addRow("Gaps", hbox(self.margin, self.spacing, spacing=4))
        form.addRow("File", hbox(self.path, icon_button("folder-open-outline", "Choose a folder", self._browse)))
        layout = QVBoxLayout(self)
        layout.addWidget(self.sheet, 1)
        layout.addWidget(self.summary)
        layout.addLayout(form)
        layout.addWidget(self.use)
        layout.addWidget(confirm_buttons(self, "Create"))
        self.use.setVisible(bool(use_label))
        self.tile_width.changed.connect(self._follow_width)
        for field in (self.tile_width, self.tile_height, self.margin, self.spacing):
            field.changed.connect(self._show_grid)
        self._show_grid()

    @property
    def grid(self) -> Grid:
        size = round(self.tile_width.value), round(self.tile_height.value)
        return Grid(size, round(self.margin.value), round(self.spacing.value))

    def accept(self) -> None:
        for field in self.findChildren(NumberField):
            field.commit()
        try:
            path = self._chosen_path()
            write_new_tile_set(path, sheet_json(self._image_file, self.grid, path.parent))
        except EditError as refusal:
            self.summary.setText(str(refusal))
            set_style_properties(self.summary, error=True)
        else:
            super().accept()
            self.created.emit(path, self.use.isChecked())

    def _chosen_path(self) -> Path:
        text = self.path.text().strip()
        if not text or "\0" in text:
            raise EditError("Give the file a name.")
        path = self._folder / text
        return path if is_tile_set(path) else path.parent / (path.name.removesuffix(".json") + TILE_SET_SUFFIX)

    def _follow_width(self) -> None:
        if self._was_square:
            self.tile_height.show_number(self.tile_width.value)

    def _show_grid(self) -> None:
        grid = self.grid
        self._was_square = grid.tile_size[0] == grid.tile_size[1]
        sheet = SpriteSheet.from_image(self._image, grid.tile_size, grid.margin, grid.spacing)
        self.sheet.show_tile_set(TileSet(grid.tile_size, sheet))
        self.summary.setText(describe_sheet(sheet))
        set_style_properties(self.summary, error=False)

    def _browse(self) -> None:
        if folder := choose_folder(self, "Choose a Folder", self._folder):
            self._folder = folder
            self.path.setText(str(folder / Path(self.path.text()).name))
