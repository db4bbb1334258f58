"""The tab that keeps a tile set's terrain sets, and marks their tiles."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QColorDialog, QFormLayout, QListWidget, QListWidgetItem, QMenu, QVBoxLayout, QWidget

from diorama.editor.tile_sets.document import TileSetDocument
from diorama.editor.tile_sets.terrains import edits
from diorama.editor.tile_sets.terrains.sample import describe_coverage
from diorama.editor.tile_sets.terrains.set_up import variant_marks, with_terrain_set_up
from diorama.editor.tile_sets.terrains.table import TerrainTable
from diorama.panels.dialogs.common import note_label
from diorama.panels.theme import swatch_icon
from diorama.panels.tile_sets.page import PROBABILITY, NumberInput, Page, action_button, shared_value
from diorama.panels.tile_sets.painting import MARK_ALPHA, bit_polygon, paint_marks
from diorama.panels.tile_sets.sheet_view import SheetTool, SheetView
from diorama.panels.tile_sets.terrain_dialog import TerrainSetUpDialog
from diorama.panels.tile_sets.terrain_painter import Marks, TerrainPainter
from diorama.panels.tile_sets.terrain_preview import TerrainPreview
from diorama.panels.widgets.combo_box import ComboBox
from diorama.panels.widgets.common import configured, hbox, icon_button, menu_button, text_button
from diorama.panels.widgets.line_edit import LineEdit
from diorama.panels.widgets.pictures import qt_color
from diorama.runtime.nodes.tiles.terrain_patterns import EMPTY, MODE_LABELS
from diorama.runtime.nodes.tiles.tile_set import TerrainSet
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.json_address import Address, with_value
from diorama.runtime.scene.json_text import Json

_NO_TERRAINS = (
    "A terrain is a group of tiles, such as ground with its rims and corners. The Terrain brush paints with it, and "
    "chooses the tiles that fit.\n\nSet Up a Terrain recognises the standard blocks of 16 and 47 tiles. If the block "
    "is not at the sheet's top left, select it first."
)
_ROWS_IN_VIEW = 5


class TerrainPage(Page):
    title = "Terrain"

    def __init__(self, document: TileSetDocument, sheet: SheetView) -> None:
        super().__init__(document, sheet)
        self._index = 0  # of the terrain set that is shown
        self._terrain = 1
        self._painter = TerrainPainter(self._set_marks)
        self._colors: list[QColor] = []
        tip = "Marks a block of tiles at once, from the selection or else from the whole sheet"
        self.set_up = action_button("Set Up a Terrain…", "auto-fix", tip, self._open_set_up)
        self.add_set = menu_button("plus", "Add a terrain set to mark by hand", self._list_modes, text_button())
        self.add_set.setText("Empty Terrain Set")
        self.column.addLayout(hbox(self.set_up, self.add_set, spacing=4))
        self._introduction = configured(note_label(_NO_TERRAINS), alignment=Qt.AlignmentFlag.AlignTop)
        self.column.addWidget(self._introduction, 1)
        self._details = QWidget()
        self.column.addWidget(self._details, 1)
        self.column = configured(QVBoxLayout(self._details), spacing=6)  # the rest is hidden until there is a set
        self.column.setContentsMargins(0, 0, 0, 0)
        self._build_set_rows()
        self._build_terrain_rows()
        self._build_tile_rows()

    @property
    def hint(self) -> str:
        if self.paint.isChecked():
            return "Drag over the parts of tiles that show the terrain. Right-drag erases, and Ctrl takes whole tiles."
        return super().hint

    @property
    def sheet_tool(self) -> SheetTool | None:
        return self._painter if self.paint.isChecked() else None

    def refresh(self) -> None:
        sets = self.tile_set.terrain_sets
        self._index = max(min(self._index, len(sets) - 1), 0)
        shown = self._terrain_set
        terrains = shown.terrains if shown else ()
        self._terrain = min(max(self._terrain, 1), len(terrains))
        self.sets.clear()
        self.sets.addItems([it.name for it in sets])
        self.sets.setCurrentIndex(self._index if shown else -1)
        self.name.show_text(shown.name if shown else "")
        self.mode.setCurrentIndex(list(MODE_LABELS).index(shown.mode) if shown else -1)
        self._list_terrains()
        self._colors = [qt_color(it.color, MARK_ALPHA) for it in terrains]
        self._painter.marks = edits.marks_of(self.document.data, self._index) if shown else {}
        self._painter.mode, self._painter.terrain = shown.mode if shown else "corners", self._terrain
        self._introduction.setVisible(not shown)
        self._details.setVisible(bool(shown))
        for button in (self.paint, self.color, self.remove_terrain):
            button.setEnabled(bool(terrains))
        marked = [it for it in self.selected_tiles if it.number in self._painter.marks]
        self.clear.setEnabled(bool(marked))
        self.add_variants.setEnabled(bool(self._own_tiles) and len(marked) < len(self.sheet.selection))
        self.probability.setEnabled(bool(marked))
        self.probability.show_value(shared_value((it.probability for it in marked), 1))
        self.set_up.setEnabled(bool(self.tile_set.numbers))
        if self.paint.isChecked() and not terrains:
            self.stop_tool()
            self.tool_changed.emit()
        self.coverage.setText(describe_coverage(self.tile_set, self._index, self._terrain) if terrains else "")
        self.preview.show_terrain(self.tile_set, self._index, self._terrain)
        self.sheet.update()

    def paint_overlay(self, painter: QPainter, number: int, area: QRectF) -> None:
        tool, hover = self._painter, self.sheet.hover
        if mark := tool.marks.get(number):
            paint_marks(painter, mark, tool.mode, self._colors, area)
        if self.paint.isChecked() and hover and hover.number == number and (bit := tool.bit_at(hover)) is not None:
            painter.setPen(QPen(QColor("white"), 2))
            painter.drawPolygon(bit_polygon(area, bit, tool.mode))

    def stop_tool(self) -> None:
        self.paint.setChecked(False)

    @property
    def _terrain_set(self) -> TerrainSet | None:
        return self.tile_set.terrain_sets[self._index] if self.tile_set.terrain_sets else None

    @property
    def _own_tiles(self) -> set[int]:
        """The tiles that show the chosen terrain."""
        marks = self._painter.marks.items() if self._terrain else ()
        return {it for it, (pattern, center) in marks if self._terrain in (*pattern, center)}

    def _build_set_rows(self) -> None:
        self.add_heading("Terrain set")
        self.sets = ComboBox()
        self.sets.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.sets.activated.connect(lambda index: self._choose(index, 1))
        self.remove_set = icon_button("delete-outline", "Remove this terrain set", self._remove_set)
        line = hbox(self.sets, self.remove_set)
        line.setStretch(0, 1)
        self.column.addLayout(line)
        self.name = LineEdit()
        self.name.committed.connect(partial(self._set, "Rename Terrain Set", ("name",)))
        self.mode = configured(ComboBox(), toolTip="Which parts of neighbouring tiles must match")
        self.mode.addItems(list(MODE_LABELS.values()))
        self.mode.activated.connect(lambda index: self._set("Change Mode", ("mode",), list(MODE_LABELS)[index]))
        form = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("Name", self.name)
        form.addRow("Matches", self.mode)
        self.column.addLayout(form)

    def _build_terrain_rows(self) -> None:
        heading = self.add_heading("Terrains")
        self.add_terrain = icon_button("plus", "Add a terrain to this set", self._add_terrain)
        self.color = icon_button("palette-outline", "Change the terrain's colour", self._pick_color)
        self.remove_terrain = icon_button("delete-outline", "Remove the terrain", self._remove_terrain)
        line = hbox(heading, self.add_terrain, self.color, self.remove_terrain)
        line.setStretch(0, 1)
        self.column.addLayout(line)
        self.terrains = configured(QListWidget(), objectName="targets", toolTip="Double-click a terrain to rename it")
        self.terrains.currentRowChanged.connect(lambda row: self._choose(self._index, row + 1))
        self.terrains.itemChanged.connect(
            lambda item: self._set("Rename Terrain", ("terrains", self.terrains.row(item), "name"), item.text())
        )
        self.column.addWidget(self.terrains)

    def _build_tile_rows(self) -> None:
        self.add_heading("Tiles")
        tip = "Paints the chosen terrain onto the tiles' corners and edges"
        self.paint = action_button("Paint on Tiles", "brush", tip, self.tool_changed.emit, checkable=True)
        tip = "Takes the selected tiles out of this terrain set"
        self.clear = action_button("Clear Selected", "eraser", tip, self._clear_selected)
        self.column.addLayout(hbox(self.paint, self.clear, spacing=4))
        tip = (
            "Marks each selected tile as the terrain's tile that it is most like. The brush then mixes them at random."
        )
        self.add_variants = action_button("Add as Variants", "dice-5", tip, self._add_variants)
        self.probability = NumberInput(PROBABILITY, "probability")
        self.probability.changed.connect(self.set_probability)
        line = hbox(spacing=4)
        for widget in (self.add_variants, self.probability):
            line.addWidget(widget, 1)
        self.column.addLayout(line)
        self.coverage = note_label()
        self.preview = TerrainPreview()
        self.column.addWidget(self.coverage)
        self.column.addWidget(self.preview, 1)

    def _list_terrains(self) -> None:
        """Keeps the list's items, since this may run while the list is handling a click on one."""
        terrains = self._terrain_set.terrains if self._terrain_set else ()
        self.terrains.blockSignals(True)
        while self.terrains.count() > len(terrains):
            self.terrains.takeItem(len(terrains))
        for row, terrain in enumerate(terrains):
            if row == self.terrains.count():
                self.terrains.addItem(QListWidgetItem())
            item = self.terrains.item(row)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            item.setText(terrain.name)
            item.setIcon(swatch_icon(parse_color(terrain.color)[:3], True))
        self.terrains.setCurrentRow(self._terrain - 1)
        self.terrains.blockSignals(False)
        row_height = max(self.terrains.sizeHintForRow(0), 0)
        self.terrains.setFixedHeight(row_height * min(len(terrains), _ROWS_IN_VIEW) + 2 * self.terrains.frameWidth())

    def _choose(self, index: int, terrain: int) -> None:
        self._index, self._terrain = index, terrain
        self.refresh()

    def _set(self, label: str, address: Address, value: Json) -> None:
        self.edit(label, lambda data: with_value(data, ("terrainSets", self._index, *address), value))

    def _set_marks(self, label: str, marks: Marks) -> None:
        self.edit(label, lambda data: edits.with_marks(data, self._index, marks))

    def _clear_selected(self) -> None:
        self._set_marks("Clear Terrain", dict.fromkeys(self.sheet.selection, (EMPTY, 0)))

    def _add_variants(self) -> None:
        if self._terrain_set:
            table = TerrainTable(self.tile_set, self._terrain_set)
            self._set_marks("Add Variants", variant_marks(table, self._terrain, self.sheet.selection))

    def _list_modes(self, menu: QMenu) -> None:
        for mode, label in MODE_LABELS.items():
            menu.addAction(f"Match {label.lower()}", partial(self._add_set, mode))

    def _add_set(self, mode: str) -> None:
        self.edit("Add Terrain Set", lambda data: edits.with_new_terrain_set(data, mode))
        self._choose(len(self.tile_set.terrain_sets) - 1, 1)

    def _remove_set(self) -> None:
        self.edit("Remove Terrain Set", lambda data: edits.without_terrain_set(data, self._index))

    def _add_terrain(self) -> None:
        self.edit("Add Terrain", lambda data: edits.with_new_terrain(data, self._index))
        self._choose(self._index, self.terrains.count())

    def _remove_terrain(self) -> None:
        self.edit("Remove Terrain", lambda data: edits.without_terrain(data, self._index, self._terrain))

    def _pick_color(self) -> None:
        dialog = QColorDialog(QColor(self._colors[self._terrain - 1].name()), self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        address = ("terrains", self._terrain - 1, "color")
        dialog.colorSelected.connect(lambda color: self._set("Change Terrain Colour", address, color.name()))
        dialog.open()

    def _open_set_up(self) -> None:
        selected = self.sheet.selection
        dialog = TerrainSetUpDialog(self, self.document, selected, self._suggested_name(selected))
        dialog.accepted.connect(lambda: self._apply_set_up(dialog))
        dialog.open()

    def _suggested_name(self, selected: list[int]) -> str:
        """Returns the chosen terrain's name, unless it has tiles and they are all elsewhere."""
        if self._terrain_set and self._terrain:
            own = self._own_tiles
            if not (own and selected) or own.intersection(selected):
                return self._terrain_set.terrains[self._terrain - 1].name
        names = [terrain.name for it in self.tile_set.terrain_sets for terrain in it.terrains]
        return edits.unused_name("Terrain", names) if names else "Ground"

    def _apply_set_up(self, dialog: TerrainSetUpDialog) -> None:
        _, index, terrain = with_terrain_set_up(self.document.data, *dialog.choice)
        self.edit("Set Up Terrain", lambda data: with_terrain_set_up(data, *dialog.choice)[0])
        self._choose(index, terrain)
