"""The base of the tile set editor's tabs, and the small widgets that they share."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from diorama.editor.document.asset_document import AssetChange
from diorama.editor.document.scene_access import MIXED, EditError
from diorama.editor.tile_sets.document import TileSetDocument
from diorama.editor.tile_sets.edits import with_tile_values
from diorama.panels.theme import icon
from diorama.panels.tile_sets.sheet_view import SheetTool, SheetView
from diorama.panels.widgets.common import configured, text_button
from diorama.panels.widgets.number_edit import NumberEdit
from diorama.runtime.nodes.tiles.tile_set import Tile, TileSet
from diorama.runtime.scene.fields.numbers import Number, Numeric
from diorama.runtime.scene.json_text import Json

SELECTING_HINT = "Drag to select tiles, and hold Ctrl to add more. The wheel zooms, and the middle button pans."
PROBABILITY = Number(
    1.0, "How often a brush chooses it among tiles that fit. At 0 it is a last resort.", minimum=0, step=0.01
)


class Page(QWidget):
    """Only the tab in view is refreshed."""

    title = ""
    refused = Signal(str)  # says why an edit was not made
    tool_changed = Signal()

    def __init__(self, document: TileSetDocument, sheet: SheetView) -> None:
        super().__init__()
        self.document = document
        self.sheet = sheet
        self.column = configured(QVBoxLayout(self), spacing=6)
        self.column.setContentsMargins(10, 8, 10, 8)
        self.setObjectName("panel")

    @property
    def tile_set(self) -> TileSet:
        return self.document.tile_set

    @property
    def selected_tiles(self) -> list[Tile]:
        return [self.tile_set[it] for it in self.sheet.selection]

    @property
    def hint(self) -> str:
        return SELECTING_HINT

    @property
    def sheet_tool(self) -> SheetTool | None:
        return None

    def refresh(self) -> None:
        raise NotImplementedError

    def paint_overlay(self, painter: QPainter, number: int, area: QRectF) -> None:
        """Draws over a tile of the sheet."""

    def stop_tool(self) -> None:
        """Goes back to selecting tiles."""

    def edit(self, label: str, change: AssetChange) -> None:
        try:
            self.document.edit(label, change)
        except EditError as refusal:
            self.refused.emit(str(refusal))
        self.refresh()

    def set_probability(self, value: float) -> None:
        self.edit("Change Probability", lambda data: with_tile_values(data, self.sheet.selection, "probability", value))

    def add_heading(self, text: str) -> QLabel:
        heading = configured(QLabel(text), objectName="heading", textFormat=Qt.TextFormat.PlainText)
        self.column.addWidget(heading)
        return heading


class NumberInput(NumberEdit):
    """A number field that reports a value when it is typed, or when scrubbing ends."""

    changed = Signal(object)

    def __init__(self, declared: Numeric[Any], prefix: str = "") -> None:
        super().__init__(declared, prefix, unit=declared.unit)
        self.setMinimumWidth(64)
        self.setToolTip(declared.help)
        self._stored: Json = 0
        self.entered.connect(self.changed)
        self.scrubbed.connect(self.show_number)
        self.scrub_ended.connect(lambda keep: self.changed.emit(self.value) if keep else self.show_number(self._stored))

    def show_value(self, value: Json) -> None:
        self._stored = value
        self.show_number(value)


def action_button(
    text: str, icon_name: str, tip: str, run: Callable[[], object], checkable: bool = False
) -> QToolButton:
    button = configured(text_button(), text=text, toolTip=tip, checkable=checkable)
    if icon_name:
        button.setIcon(icon(f"mdi6.{icon_name}"))
    else:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
    button.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    button.clicked.connect(lambda: run())
    return button


def shared_value(values: Iterable[Json], if_none: Json = MIXED) -> Json:
    distinct = set(values)
    return distinct.pop() if len(distinct) == 1 else MIXED if distinct else if_none


def describe_selection(numbers: list[int]) -> str:
    if not numbers:
        return "Select tiles on the sheet"
    return f"Tile {numbers[0]}" if len(numbers) == 1 else f"{len(numbers):,} tiles"
