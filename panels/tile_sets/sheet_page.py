"""The tab with the settings of the whole tile set."""

from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QFormLayout

from diorama.editor.tile_sets.document import TileSetDocument
from diorama.editor.tile_sets.edits import with_image_tiles, with_setting, without_tiles
from diorama.panels.dialogs.common import choose_asset, choose_assets, note_label
from diorama.panels.inspector.custom_properties import CustomPropertiesEditor
from diorama.panels.tile_sets.page import NumberInput, Page, action_button
from diorama.panels.tile_sets.painting import COLLISION_LABELS
from diorama.panels.tile_sets.sheet_view import SheetView
from diorama.panels.widgets.combo_box import ComboBox
from diorama.panels.widgets.common import CheckBox, configured, hbox, icon_button
from diorama.panels.widgets.line_edit import LineEdit
from diorama.runtime.assets.dependencies import IMAGE_SUFFIXES
from diorama.runtime.assets.images import MAX_IMAGE_SIZE
from diorama.runtime.assets.sprite_sheet import SpriteSheet
from diorama.runtime.nodes.tiles.tile_set_file import MAX_TILE_SIDE, TILE_SET
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.fields.numbers import Integer, Number
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.urls import url_of

TILE_SIDE = Integer(16, "Of one tile in the sheet.", unit="px", minimum=1, maximum=MAX_TILE_SIDE, step=0.1)
MARGIN = Integer(0, "Around the sheet's tiles.", unit="px", minimum=0, maximum=MAX_IMAGE_SIZE, step=0.05)
SPACING = Integer(0, "Between the sheet's tiles.", unit="px", minimum=0, maximum=MAX_IMAGE_SIZE, step=0.05)

_OFFSET = Number(0.0, "Moves every tile from its usual place.", unit="px", step=0.1)
_RENUMBERING = "Tiles are numbered along the sheet's rows, so a change in the number of columns changes painted maps."


class SheetPage(Page):
    title = "Sheet"

    def __init__(self, document: TileSetDocument, sheet: SheetView) -> None:
        super().__init__(document, sheet)
        self.image = LineEdit()
        self.image.empty_text = "none"
        self.image.committed.connect(partial(self._set, "Image", "texture"))
        self.tile_size = [NumberInput(TILE_SIDE, prefix) for prefix in "WH"]
        self.offset = [NumberInput(_OFFSET, prefix) for prefix in "XY"]
        for label, key, fields in (("Tile Size", "tileSize", self.tile_size), ("Offset", "offset", self.offset)):
            for axis, field in enumerate(fields):
                field.changed.connect(partial(self._set_axis, label, key, axis))
        self.margin, self.spacing = NumberInput(MARGIN), NumberInput(SPACING)
        self.margin.changed.connect(partial(self._set, "Margin", "margin"))
        self.spacing.changed.connect(partial(self._set, "Spacing", "spacing"))
        self.transparent_color = configured(LineEdit(), toolTip="A colour that is not drawn, such as #ff00ff")
        self.transparent_color.empty_text = "none"
        self.transparent_color.committed.connect(self._set_transparent_color)
        self.fit_to_cell = CheckBox("Stretch tiles to the map's cells")
        self.fit_to_cell.clicked.connect(partial(self._set, "Stretching", "fitToCell"))
        self.collision = configured(ComboBox(), toolTip="How tiles collide until they are given their own setting")
        self.collision.addItems(list(COLLISION_LABELS.values()))
        self.collision.activated.connect(lambda it: self._set("Collision", "collision", list(COLLISION_LABELS)[it]))
        self.summary = note_label()
        form = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("Image", hbox(self.image, icon_button("folder-open-outline", "Choose an image", self._browse)))
        form.addRow("Tile size", hbox(*self.tile_size, spacing=4))
        form.addRow("Margin", self.margin)
        form.addRow("Spacing", self.spacing)
        form.addRow(self.summary)
        form.addRow("Transparent", self.transparent_color)
        form.addRow("Offset", hbox(*self.offset, spacing=4))
        form.addRow("Collision", self.collision)
        form.addRow(self.fit_to_cell)
        self.column.addLayout(form)
        self.add_heading("Tiles with their own images")
        self.add_images = action_button("Add Images…", "image-plus", "Adds a tile for each image", self._add_images)
        tip = "Removes the selected tiles that are not part of the sheet"
        self.remove_tiles = action_button("Remove Selected", "delete-outline", tip, self._remove_tiles)
        self.column.addLayout(hbox(self.add_images, self.remove_tiles, spacing=4))
        self.add_heading("Custom properties of the tile set")
        self.properties = CustomPropertiesEditor(self._change_properties)
        self.column.addWidget(self.properties)
        self.column.addStretch()

    def refresh(self) -> None:
        self.image.show_text(self._setting("texture"))
        self.transparent_color.show_text(self._setting("transparentColor"))
        for key, fields in (("tileSize", self.tile_size), ("offset", self.offset)):
            for field, value in zip(fields, self._setting(key), strict=True):
                field.show_value(value)
        self.margin.show_value(self._setting("margin"))
        self.spacing.show_value(self._setting("spacing"))
        self.fit_to_cell.show_state(self.tile_set.fit_to_cell)
        self.collision.setCurrentText(COLLISION_LABELS[self.tile_set.collision])
        sheet = self.tile_set.sheet
        self.summary.setText(f"{describe_sheet(sheet)} {_RENUMBERING}" if sheet else "It has no sheet.")
        self.remove_tiles.setEnabled(bool(self._removable_tiles))
        self.properties.show_value(self.document.data.get("customProperties", {}), self.document.path.parent)

    @property
    def _removable_tiles(self) -> list[int]:
        return [it for it in self.sheet.selection if it >= self.tile_set.sheet_count]

    def _setting(self, key: str) -> Json:
        return self.document.data.get(key, TILE_SET.fields[key].default)

    def _set(self, label: str, key: str, value: Json) -> None:
        self.edit(f"Change {label}", lambda data: with_setting(data, key, value))

    def _change_properties(self, properties: Json, label: str) -> None:
        self.edit(label, lambda data: with_setting(data, "customProperties", properties))

    def _set_axis(self, label: str, key: str, axis: int, value: float) -> None:
        vector = as_json(self._setting(key))
        vector[axis] = value
        self._set(label, key, vector)

    def _set_transparent_color(self, text: str) -> None:
        try:
            parse_color(text.strip() or "black")
        except ValueError:
            self.transparent_color.show_error("That is not a colour. Try #ff00ff or magenta.")
        else:
            self._set("Transparent Colour", "transparentColor", text.strip())

    def _url_of(self, image: Path) -> str:
        return url_of(image.resolve(), self.document.path.parent)

    def _browse(self) -> None:
        if image := choose_asset(self, "Choose the Sheet", self.document.path.parent, IMAGE_SUFFIXES):
            self._set("Image", "texture", self._url_of(image))

    def _add_images(self) -> None:
        if images := choose_assets(self, "Add Images", self.document.path.parent, IMAGE_SUFFIXES):
            first = max([self.tile_set.sheet_count - 1, *self.tile_set.described]) + 1
            self.edit("Add Images", lambda data: with_image_tiles(data, first, [self._url_of(it) for it in images]))

    def _remove_tiles(self) -> None:
        numbers = self._removable_tiles
        self.edit("Remove Tiles", lambda data: without_tiles(data, numbers))


def describe_sheet(sheet: SpriteSheet) -> str:
    columns, rows = sheet.columns_and_rows
    left, top, width, height = sheet.region(len(sheet) - 1)
    spare = np.subtract(sheet.image.size, (left + width, top + height))
    text = "{} × {} pixels make {:,} tiles, in {} columns and {} rows.".format(
        *sheet.image.size, len(sheet), columns, rows
    )
    if spare.max() > max(sheet.margin, sheet.spacing):
        text += " {} pixels are left over at the right, and {} at the bottom.".format(*spare)
    return text
