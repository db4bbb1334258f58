"""The dialog in which a sprite's region is picked on its image."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QLabel, QWidget

from diorama.editor.assets.image_regions import RegionGrid
from diorama.editor.settings.preferences import Preferences
from diorama.panels.dialogs.common import confirm_buttons, note_label
from diorama.panels.dialogs.region_canvas import RegionCanvas
from diorama.panels.widgets.common import CheckBox
from diorama.panels.widgets.number_edit import NumberField
from diorama.runtime.assets.image_parts import region_within
from diorama.runtime.assets.images import MAX_IMAGE_SIZE
from diorama.runtime.assets.model import ImageData
from diorama.runtime.geometry.rotations import Vec
from diorama.runtime.scene.fields.numbers import Integer

_OFFSET = Integer(0, "", unit="px", minimum=0, maximum=MAX_IMAGE_SIZE, step=0.25)
_LENGTH = Integer(1, "", unit="px", minimum=1, maximum=MAX_IMAGE_SIZE, step=0.25)
_GRID_FIELDS = {  # by the preference that remembers each
    "region_cell_width": ("w", _LENGTH),
    "region_cell_height": ("h", _LENGTH),
    "region_margin": ("margin", _OFFSET),
    "region_spacing": ("spacing", _OFFSET),
}
_HINT = (
    "Click {}, and Shift+click to add another. Drag a rectangle, or drag the region or its edges. "
    "The wheel zooms, and the middle button pans."
)


class RegionDialog(QDialog):
    region_changed = Signal()

    def __init__(self, parent: QWidget, image: ImageData, region: Vec, preferences: Preferences) -> None:
        super().__init__(parent)
        self.setWindowTitle("Pick a Region")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._preferences = preferences
        self._image = image
        self.canvas = RegionCanvas(image, region_within(image, region))
        self.snaps = CheckBox("Snap to grid", preferences.region_snaps)
        self.region_fields = [NumberField(_OFFSET if part in "xy" else _LENGTH, 1, part) for part in "xywh"]
        self.grid_fields = [
            NumberField(declared, declared.clamp(getattr(preferences, name)), label)
            for name, (label, declared) in _GRID_FIELDS.items()
        ]
        self._hint = note_label()
        buttons = confirm_buttons(self, "Use Region")
        self.whole_image = buttons.addButton("Whole Image", QDialogButtonBox.ButtonRole.ResetRole)

        layout = QGridLayout(self)
        layout.addWidget(self.canvas, 0, 0, 1, 5)
        layout.setRowStretch(0, 1)
        layout.addWidget(self._hint, 1, 0, 1, 5)
        for row, line in enumerate([(QLabel("Region"), *self.region_fields), (self.snaps, *self.grid_fields)], start=2):
            for column, widget in enumerate(line):
                layout.addWidget(widget, row, column)
        layout.addWidget(buttons, 4, 0, 1, 5)

        self.canvas.picked.connect(self._on_region_changed)
        self.canvas.double_clicked.connect(self.accept)
        self.whole_image.clicked.connect(lambda: self._set_region(()))
        self.snaps.toggled.connect(self._update_grid)
        for field in self.region_fields:
            field.changed.connect(lambda: self._set_region(tuple(it.value for it in self.region_fields)))
        for field in self.grid_fields:
            field.changed.connect(self._update_grid)
        self._update_grid()
        self._show_numbers()

    @property
    def region(self) -> list[int]:
        """The value for a sprite's prop, which is empty for the whole image."""
        region = self.canvas.region
        return [] if region[2:] == self._image.size else list(region)

    def accept(self) -> None:
        for field in self.region_fields + self.grid_fields:
            field.commit()
        super().accept()

    def _set_region(self, region: tuple[float, ...]) -> None:
        self.canvas.region = region_within(self._image, region)
        self.canvas.update()
        self._on_region_changed()

    def _on_region_changed(self) -> None:
        self._show_numbers()
        self.region_changed.emit()

    def _show_numbers(self) -> None:
        for field, number in zip(self.region_fields, self.canvas.region, strict=True):
            field.show_number(number)

    def _update_grid(self) -> None:
        snaps = self._preferences.region_snaps = self.snaps.isChecked()
        for name, field in zip(_GRID_FIELDS, self.grid_fields, strict=True):
            setattr(self._preferences, name, int(field.value))
            field.setEnabled(snaps)
        width, height, margin, spacing = (int(it.value) for it in self.grid_fields)
        self.canvas.grid = RegionGrid((width, height), margin, spacing) if snaps else None
        self.canvas.update()
        self._hint.setText(_HINT.format("a cell" if snaps else "a picture to select it"))
