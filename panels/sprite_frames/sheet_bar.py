"""The row above the sheet, which chooses its image and how that is cut into frames."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QWidget

from diorama.editor.assets.instantiate import assign_asset
from diorama.editor.assets.replace_visual import collider_bounds_around, fit_to_collider
from diorama.editor.operations.sprite_animations import AnimationEdits
from diorama.panels.dialogs.common import choose_asset
from diorama.panels.theme import icon
from diorama.panels.widgets.common import configured, spacer, text_button
from diorama.panels.widgets.number_edit import NumberField
from diorama.runtime.assets.images import MAX_IMAGE_SIZE
from diorama.runtime.nodes.visual.sprites import Sprite2D
from diorama.runtime.scene.fields.numbers import Integer

_COUNT = Integer(1, "", minimum=1, maximum=MAX_IMAGE_SIZE, step=0.05)
_LENGTH = Integer(1, "", unit="px", minimum=1, maximum=MAX_IMAGE_SIZE, step=0.25)


class SheetBar(QWidget):
    def __init__(self, edits: AnimationEdits) -> None:
        super().__init__()
        self._edits = edits
        self.choose_button = configured(text_button(), text="Choose Sheet…", icon=icon("mdi6.folder-open-outline"))
        self.fit_button = configured(text_button(), text="Fit to Collider", icon=icon("mdi6.arrow-expand-vertical"))
        self.fit_button.setToolTip("Makes the sprite as tall as its body's collider.")
        self.counts = [NumberField(_COUNT, 1, label) for label in ("columns", "rows")]
        self.sides = [NumberField(_LENGTH, 1, label) for label in "wh"]
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self.choose_button, self.fit_button, spacer(), *self.counts, QLabel("Frame size"), *self.sides):
            layout.addWidget(widget)
        for field in self.counts + self.sides:
            field.setFixedWidth(100)
        for button in (self.choose_button, self.fit_button):
            button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.choose_button.clicked.connect(self._choose)
        self.fit_button.clicked.connect(lambda: fit_to_collider(edits.edited_scene, edits.sprite))
        for axis in range(2):
            self.counts[axis].changed.connect(partial(self._cut_by_count, axis))
            self.sides[axis].changed.connect(self._cut_by_size)

    def refresh(self, has_grid: bool) -> None:
        """The frames of an Aseprite file have no grid."""
        for field in self.counts:
            field.setVisible(has_grid)
        edited_scene, sprite = self._edits.edited_scene, self._edits.sprite
        self.fit_button.setVisible(sprite.has_real_size and collider_bounds_around(edited_scene, sprite) is not None)
        self._show_numbers()

    def _show_numbers(self) -> None:
        sheet = self._edits.sprite.sheet
        numbers = (*sheet.columns_and_rows, *sheet.cell) if sheet else (1, 1, 1, 1)
        for field, number in zip(self.counts + self.sides, numbers, strict=True):
            field.setEnabled(sheet is not None)
            field.show_number(number)

    def _choose(self) -> None:
        edited_scene, link = self._edits.edited_scene, Sprite2D.texture
        if file := choose_asset(self, "Choose a Sprite Sheet", edited_scene.document.file.folder, link.suffixes):
            assign_asset(edited_scene, [self._edits.sprite], link, file)

    def _cut_by_count(self, axis: int) -> None:
        if sheet := self._edits.sprite.sheet:
            self.sides[axis].show_number(max(sheet.image.size[axis] // int(self.counts[axis].value), 1))
            self._cut_by_size()

    def _cut_by_size(self) -> None:
        self._edits.set_frame_size(*(int(field.value) for field in self.sides))
        self._show_numbers()
