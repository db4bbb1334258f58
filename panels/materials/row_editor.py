"""The inspector's editor for `materialFile`: the file, what can be done with it, and the prototype grids."""

from functools import cache, partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QRect, QSize
from PySide6.QtGui import QAction, QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QVBoxLayout

from diorama.editor.document.scene_access import EditError
from diorama.editor.inspector.rows import InspectorRow
from diorama.editor.materials.applying import SURFACE_SUFFIXES, material_for
from diorama.panels.commands.actions import EditorActions
from diorama.panels.inspector.editor_types import FieldEditorType
from diorama.panels.inspector.field_editors import InspectorContext
from diorama.panels.inspector.link_editors import FileEditor
from diorama.panels.widgets.common import configured, hbox, icon_button, text_button
from diorama.runtime.assets.prototype_grids import GRID_MATERIALS, grid_title
from diorama.runtime.nodes.visual.shared_material import MaterialReference
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.json_text import Json

_SWATCH_PIXELS = 22
_BUTTONS = {"edit_material": "Edit", "make_material_unique": "Unique", "new_material": "New"}  # by command


@cache
def grid_icon(url: str) -> QIcon:
    side, color = 4 * _SWATCH_PIXELS, QColor(GRID_MATERIALS[url]["color"])
    picture = QPixmap(side, side)
    picture.fill(color)
    with QPainter(picture) as painter:
        for column, row in ((0, 0), (0, 1), (1, 0), (1, 1)):
            square = QRect(column * side // 2, row * side // 2, side // 2, side // 2).adjusted(3, 3, -3, -3)
            painter.fillRect(square, color.darker(135 if column == row else 120))
    return QIcon(picture)


class MaterialRowEditor(FileEditor):
    """Takes a dropped material or image. Each of `actions` has a button while it is enabled."""

    is_wide = True

    def __init__(self, actions: list[QAction], row: InspectorRow, subject: InspectorContext) -> None:
        self._actions = actions
        super().__init__(row, subject)

    def build(self, declared: Field[Any]) -> None:
        outer, self._layout = self._layout, hbox(spacing=3)
        super().build(declared)
        self._suffixes = SURFACE_SUFFIXES
        self._line_edit.empty_text = "none: drop a material or an image"
        self.swatches = {
            url: configured(icon_button("grid", grid_title(url), partial(self.set, url)), checkable=True)
            for url in GRID_MATERIALS
        }
        for url, swatch in self.swatches.items():
            configured(swatch, objectName="gridSwatch", icon=grid_icon(url), iconSize=QSize(*[_SWATCH_PIXELS] * 2))
        grids, buttons = hbox(*self.swatches.values(), spacing=1), hbox(spacing=4)
        grids.addStretch()
        for action in self._actions:
            buttons.addWidget(button := text_button())
            button.setDefaultAction(action)
            if not action.isEnabled():
                button.hide()  # showing a button that has no parent yet would open it as a window
            action.enabledChanged.connect(button.setVisible)
        column = configured(QVBoxLayout(), spacing=3)
        for line in (self._layout, grids, buttons):
            column.addLayout(line)
        outer.addLayout(column)
        self.finished.connect(lambda: self.show_value(self.row.value))  # a click on the checked swatch unchecks it

    def show_value(self, value: Json) -> None:
        super().show_value("(a material without a file)" if str(value).startswith("data:") else value)
        for url, swatch in self.swatches.items():
            swatch.setChecked(url == value)

    def _assign_file(self, file: Path) -> None:
        try:
            self.set(self._scene_file.url_of(material_for(file)))
        except EditError as refusal:
            self.context.session.messages.warned.emit(str(refusal))


def material_editor_type(commands: EditorActions) -> FieldEditorType:
    for name, text in _BUTTONS.items():
        commands[name].setIconText(text)
    return FieldEditorType("material", MaterialReference, partial(MaterialRowEditor, [commands[it] for it in _BUTTONS]))
