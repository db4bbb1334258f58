"""The tab that sets how tiles collide, and their shapes."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QGridLayout, QToolButton

from diorama.editor.tile_sets.document import TileSetDocument
from diorama.editor.tile_sets.edits import with_shapes, with_tile_values
from diorama.editor.tile_sets.shapes import PRESET_ROWS, ShapePreset, default_tolerance, trace_tile
from diorama.panels.dialogs.progress import run_with_progress
from diorama.panels.theme import COLORS
from diorama.panels.tile_sets.page import NumberInput, Page, action_button, describe_selection, shared_value
from diorama.panels.tile_sets.painting import COLLISION_LABELS, paint_collision, paint_shape, polygon_in
from diorama.panels.tile_sets.shape_editor import ShapeEditor
from diorama.panels.tile_sets.sheet_view import SheetView
from diorama.panels.widgets.common import configured, hbox
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.tiles.tile_set import NO_COLLISION, ONE_WAY, SOLID, Tile
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.progress import raise_if_cancelled

_TOLERANCE = Number(1.5, "How far a traced outline may stray from the picture.", unit="px", minimum=0, maximum=64)
_KIND_TIPS = {SOLID: "Blocks from every side", ONE_WAY: "Holds only from above", NO_COLLISION: "Does not collide"}
_ICON_PIXELS = 24


class CollisionPage(Page):
    title = "Collision"

    def __init__(self, document: TileSetDocument, sheet: SheetView) -> None:
        super().__init__(document, sheet)
        self._heading = self.add_heading("")
        self.kinds = {
            kind: action_button(label, "", _KIND_TIPS[kind], partial(self._set_kind, kind), checkable=True)
            for kind, label in COLLISION_LABELS.items()
        }
        self.column.addLayout(hbox(*self.kinds.values(), spacing=4))
        self.add_heading("Shape")
        self.presets: dict[str, QToolButton] = {}
        grid = configured(QGridLayout(), spacing=4)
        for row, presets in enumerate(PRESET_ROWS):
            for column, preset in enumerate(presets):
                self.presets[preset.name] = self._preset_button(preset)
                grid.addWidget(self.presets[preset.name], row, column)
        self.column.addLayout(grid)
        self.shape_editor = editor = ShapeEditor()
        self.draw = action_button("Draw", "vector-polygon", "Draws a new polygon", self._toggle_drawing, checkable=True)
        self.trace = action_button(
            "Trace", "auto-fix", "Outlines what each selected tile's picture covers", self._trace
        )
        self.tolerance = NumberInput(_TOLERANCE, "within")
        self.tolerance.show_value(default_tolerance(self.tile_set.tile_size))
        self.tolerance.changed.connect(self.tolerance.show_value)
        line = hbox(spacing=4)
        for widget in (self.draw, self.trace, self.tolerance):
            line.addWidget(widget, 1)
        self.tolerance.setMinimumWidth(110)
        self.column.addLayout(line)
        self.column.addWidget(editor, 1)
        editor.edited.connect(self._apply_drawn)
        editor.refused.connect(self.refused)
        editor.drawing_changed.connect(lambda: self.draw.setChecked(editor.is_drawing))
        editor.drawing_changed.connect(self.tool_changed)

    @property
    def hint(self) -> str:
        if self.shape_editor.is_drawing:
            return "Click each corner, and then the first one again. Right-click takes one back, and Esc cancels."
        if self.sheet.selection:
            return "Drag a shape or its points, and click an edge to add one. Right-click removes. Ctrl stops snapping."
        return super().hint

    def refresh(self) -> None:
        tiles = self.selected_tiles
        self._heading.setText(describe_selection(self.sheet.selection))
        kind = shared_value(it.collision for it in tiles)
        for it, button in self.kinds.items():
            button.setChecked(it == kind)
        for widget in self.findChildren(QToolButton):
            widget.setEnabled(bool(tiles))
        self.shape_editor.show_tile(self.tile_set, tiles[0] if tiles else None)

    def paint_overlay(self, painter: QPainter, number: int, area: QRectF) -> None:
        paint_collision(painter, self.tile_set[number], area)

    def stop_tool(self) -> None:
        self.shape_editor.set_drawing(False)

    def _preset_button(self, preset: ShapePreset) -> QToolButton:
        button = action_button(
            "", "", preset.name, lambda: self._set_shapes("Set Shape", lambda it: [preset.shape(it.size)])
        )
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        return configured(button, icon=_preset_icon(preset), iconSize=QSize(_ICON_PIXELS, _ICON_PIXELS))

    def _set_kind(self, kind: str) -> None:
        self.edit("Change Collision", lambda data: with_tile_values(data, self.sheet.selection, "collision", kind))

    def _toggle_drawing(self) -> None:
        self.shape_editor.set_drawing(not self.shape_editor.is_drawing)
        self.shape_editor.setFocus()

    def _apply_drawn(self, label: str, shapes: list[Array]) -> None:
        """Gives the shown tile's shapes to all the selected ones."""
        shown_size = self.selected_tiles[0].size
        self._set_shapes(label, lambda tile: [shape * tile.size / shown_size for shape in shapes])

    def _trace(self) -> None:
        self.tolerance.commit()
        tolerance = self.tolerance.value
        self._set_shapes("Trace Shapes", lambda it: trace_tile(self.tile_set.image_of(it.number).pixels, tolerance))

    def _set_shapes(self, label: str, shapes_of: Callable[[Tile], list[Array]]) -> None:
        tiles = self.selected_tiles

        def all_shapes() -> dict[int, list[Array]]:
            shapes = {}
            for tile in tiles:
                raise_if_cancelled()
                shapes[tile.number] = shapes_of(tile)
            return shapes

        if shapes := run_with_progress(self.window(), f"{label}…", all_shapes):
            self.edit(label, lambda data: with_shapes(data, shapes, lambda number: self.tile_set[number].size))


def _preset_icon(preset: ShapePreset) -> QIcon:
    pixmap = QPixmap(2 * _ICON_PIXELS, 2 * _ICON_PIXELS)
    pixmap.fill(QColor(0, 0, 0, 0))
    area = QRectF(pixmap.rect()).adjusted(3, 3, -3, -3)
    with QPainter(pixmap) as painter:
        painter.fillRect(area, QColor(COLORS["raised"]))
        paint_shape(painter, polygon_in(area, preset.points), COLORS["go"], 0.7)
    return QIcon(pixmap)
