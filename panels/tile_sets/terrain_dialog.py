"""The dialog that marks a block of tiles as a terrain, by a layout or from their pictures."""

import dataclasses
from pathlib import Path

from PySide6.QtCore import QPoint, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from diorama.editor.tile_sets.document import TileSetDocument
from diorama.editor.tile_sets.terrains.edits import marks_of
from diorama.editor.tile_sets.terrains.layouts import Layout, pattern_of_mask
from diorama.editor.tile_sets.terrains.sample import describe_coverage
from diorama.editor.tile_sets.terrains.set_up import Proposal, proposals_for, with_terrain_set_up
from diorama.panels.dialogs.common import confirm_buttons, note_label
from diorama.panels.theme import COLORS, icon
from diorama.panels.tile_sets.painting import MARK_ALPHA, paint_marks
from diorama.panels.tile_sets.sheet_view import SheetView
from diorama.panels.tile_sets.terrain_painter import Marks
from diorama.panels.tile_sets.terrain_preview import TerrainPreview
from diorama.panels.widgets.common import configured
from diorama.panels.widgets.pictures import blank_pixmap, qt_color
from diorama.runtime.nodes.tiles.tile_set_file import tile_set_from_json

_PICTURE_SIZE = QSize(144, 72)


class TerrainSetUpDialog(QDialog):
    def __init__(self, parent: QWidget, document: TileSetDocument, selected: list[int], name: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Set Up a Terrain")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(940, 640)
        self._data, self._tile_set = document.data, document.tile_set
        self._proposals = proposals_for(self._tile_set, selected)
        self._marks: Marks = {}
        self._colors: list[QColor] = []
        self.layouts = configured(QListWidget(), objectName="targets", iconSize=_PICTURE_SIZE, spacing=2)
        self.layouts.setFixedWidth(380)
        for proposal in self._proposals:
            self.layouts.addItem(_item_for(proposal))
        self._sheet = SheetView(is_selectable=False)
        self._sheet.show_tile_set(self._tile_set)
        self._sheet.select(selected)
        self._sheet.overlays = [self._paint_marks]
        self.preview = TerrainPreview()
        self._coverage = note_label()
        self.name = QLineEdit(name)
        self.around = QLineEdit(placeholderText="nothing")
        self.around.setToolTip("If the tiles show it on top of another terrain, as grass on dirt, that terrain's name")
        form = QFormLayout()
        form.addRow("Name", self.name)
        form.addRow("Drawn on", self.around)
        buttons = confirm_buttons(self, "Set Up")
        self._confirm = buttons.button(QDialogButtonBox.StandardButton.Ok)
        right = QVBoxLayout()
        right.addWidget(self._sheet, 3)
        right.addWidget(self.preview, 2)
        right.addWidget(self._coverage)
        right.addLayout(form)
        right.addWidget(buttons)
        layout = QHBoxLayout(self)
        layout.addWidget(self.layouts)
        layout.addLayout(right, 1)
        self.layouts.setCurrentRow(0)
        for signal in (self.layouts.currentRowChanged, self.name.textChanged, self.around.textChanged):
            signal.connect(self._show_choice)
        self._show_choice()

    @property
    def choice(self) -> tuple[Proposal, str, str]:
        """The proposal, the terrain's name, and the name of the terrain that it is drawn on."""
        return self._proposals[self.layouts.currentRow()], self.name.text().strip(), self.around.text().strip()

    def _show_choice(self) -> None:
        proposal, name, around = self.choice
        self._confirm.setEnabled(bool(proposal.masks and name and name != around))
        if not proposal.masks:
            self._coverage.setText("No layout fits the selection. Select the whole block of the terrain's tiles.")
        elif not self._confirm.isEnabled():
            self._coverage.setText("Give the terrain a name of its own.")
        else:
            data, index, terrain = with_terrain_set_up(self._data, proposal, name, around)
            without_images = {key: data[key] for key in ("type", "tileSize", "terrainSets")}
            terrain_sets = tile_set_from_json(without_images, Path()).terrain_sets
            tile_set = dataclasses.replace(self._tile_set, terrain_sets=terrain_sets)
            self._marks = {number: mark for number, mark in marks_of(data, index).items() if number in proposal.masks}
            self._colors = [qt_color(it.color, MARK_ALPHA) for it in tile_set.terrain_sets[index].terrains]
            self.preview.show_terrain(tile_set, index, terrain)
            self._coverage.setText(describe_coverage(tile_set, index, terrain))
            self._sheet.update()

    def _paint_marks(self, painter: QPainter, number: int, area: QRectF) -> None:
        if mark := self._marks.get(number):
            paint_marks(painter, mark, self.choice[0].mode, self._colors, area)


def _item_for(proposal: Proposal) -> QListWidgetItem:
    if layout := proposal.layout:
        size = "{} × {} tiles".format(*layout.size)
        detail = f"{size}, {proposal.agreement:.0%} like the art" if proposal.masks else f"Needs {size}"
        item = QListWidgetItem(_layout_picture(layout), f"{proposal.name}\n{detail}")
    else:
        detail = "Tiles in any order" if proposal.masks else "Select the terrain's tiles"
        item = QListWidgetItem(_centered(icon("mdi6.auto-fix", "accent")), f"{proposal.name}\n{detail}")
    if not proposal.masks:
        item.setFlags(Qt.ItemFlag.NoItemFlags)
    return item


def _centered(small: QIcon) -> QIcon:
    pixmap = blank_pixmap(_PICTURE_SIZE)
    with QPainter(pixmap) as painter:
        small.paint(painter, QRect(QPoint(), _PICTURE_SIZE).adjusted(0, 18, 0, -18))
    return _unshaded(pixmap)


def _layout_picture(layout: Layout) -> QIcon:
    pixmap = blank_pixmap(_PICTURE_SIZE)
    columns, rows = layout.size
    side = min(_PICTURE_SIZE.width() // columns, _PICTURE_SIZE.height() // rows, 18) // 3 * 3
    left, top = (_PICTURE_SIZE.width() - side * columns) // 2, (_PICTURE_SIZE.height() - side * rows) // 2
    with QPainter(pixmap) as painter:
        for column, row, mask in layout.cells():
            area = QRectF(left + column * side, top + row * side, side, side)
            painter.fillRect(area, QColor(COLORS["line" if (column + row) % 2 else "raised"]))
            paint_marks(painter, (pattern_of_mask(mask, layout.mode), 1), layout.mode, [QColor(COLORS["go"])], area)
    return _unshaded(pixmap)


def _unshaded(pixmap: QPixmap) -> QIcon:
    """Returns an icon that keeps its colours while its item is selected."""
    result = QIcon(pixmap)
    result.addPixmap(pixmap, QIcon.Mode.Selected)
    return result
