"""Editors for one number, flag, text, choice, vector, colour, node or file."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QHBoxLayout, QSizePolicy, QToolButton, QWidget

from diorama.editor.document.scene_access import SceneAccess
from diorama.panels.dialogs.common import choose_asset
from diorama.panels.dialogs.node_picker import NodePickerPopup
from diorama.panels.theme import COLORS, axis_color
from diorama.panels.widgets.combo_box import ComboBox
from diorama.panels.widgets.common import CheckBox, configured, icon_button
from diorama.panels.widgets.line_edit import LineEdit
from diorama.panels.widgets.number_edit import NumberField
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.fields.numbers import Number, Numeric
from diorama.runtime.scene.fields.references import LinkedFile
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.tree.node_paths import path_to

_ANY_NUMBER = Number(0.0, "", step=0.05)


class CallContext(NamedTuple):
    """Where a call is made. The receiver supplies the names of its clips, and the folder that some paths start from."""

    scene: SceneAccess
    receiver: Node | None
    is_broadcast: bool = False  # the receiver is only an example of the nodes that are called


class ValueEditor(QWidget):
    """Holds one JSON value, which stays exactly as it was given until the user edits it."""

    changed = Signal()  # once for each finished edit

    def __init__(self, value: Json) -> None:
        super().__init__()
        self.value = value
        self._row = configured(QHBoxLayout(self), spacing=3)
        self._row.setContentsMargins(0, 0, 0, 0)

    def _set(self, value: Json) -> None:
        self.value = value
        self.changed.emit()


class FlagValue(ValueEditor):
    def __init__(self, value: bool) -> None:
        super().__init__(value)
        self.box = CheckBox("On", value)
        self.box.toggled.connect(self._set)
        self._row.addWidget(self.box)


class NumbersValue(ValueEditor):
    """Edits a number, or a list of them as a vector."""

    def __init__(self, value: Json, declared: object = None) -> None:
        super().__init__(value)
        limits: Numeric[Any] = declared if isinstance(declared, Numeric) else _ANY_NUMBER
        if isinstance(value, list):
            self.fields = [NumberField(limits, it, "xyzw"[axis], axis_color(axis % 3)) for axis, it in enumerate(value)]
        else:
            self.fields = [NumberField(limits, value)]
        for field in self.fields:
            field.setMinimumWidth(48)
            field.entered.connect(self._read_fields)
            field.scrub_ended.connect(self._on_scrub_ended)
            self._row.addWidget(field)

    def _read_fields(self) -> None:
        numbers = as_json([float(field.value) for field in self.fields])
        self._set(numbers if isinstance(self.value, list) else numbers[0])

    def _on_scrub_ended(self, keep: bool) -> None:
        if keep:
            self._read_fields()
            return
        for field, number in zip(
            self.fields, self.value if isinstance(self.value, list) else [self.value], strict=True
        ):
            field.show_number(number)


class TextValue(ValueEditor):
    def __init__(self, value: str, empty_text: str = "") -> None:
        super().__init__(value)
        self.line = LineEdit()
        self.line.empty_text = empty_text
        self.line.show_text(value)
        self.line.committed.connect(self._set)
        self._row.addWidget(self.line, 1)

    def _set(self, value: Json) -> None:
        self.line.show_text(value)
        super()._set(value)


class ChoiceValue(ValueEditor):
    """Offers a list of names. A value that is not among them is offered too, so that it is not lost."""

    def __init__(self, value: str, choices: Sequence[str]) -> None:
        super().__init__(value)
        self.box = ComboBox()
        self.box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for choice in choices if value in choices else (value, *choices):
            self.box.addItem(choice or "(default)", choice)
        self.box.setCurrentIndex(self.box.findData(value))
        self.box.activated.connect(lambda: self._set(self.box.currentData()))
        self._row.addWidget(self.box)


class ColorValue(TextValue):
    def __init__(self, value: str) -> None:
        super().__init__(value, "default")
        self.swatch = configured(
            QToolButton(), objectName="swatch", toolTip="Pick a colour", focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self.swatch.setFixedSize(44, 23)
        self.swatch.clicked.connect(self._pick)
        self._row.insertWidget(0, self.swatch)
        self._paint_swatch()

    def _set(self, value: Json) -> None:
        if value and not _as_color(value):
            self.line.show_error("That is not a colour. Try #ff8800 or orange.")
            return
        super()._set(value)
        self._paint_swatch()

    def _paint_swatch(self) -> None:
        color = _as_color(self.value) or QColor(COLORS["field"])
        self.swatch.setStyleSheet(f"#swatch {{ background: {color.name()}; border: 1px solid {COLORS['line']} }}")

    def _pick(self) -> None:
        dialog = QColorDialog(_as_color(self.value) or QColor("white"), self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.colorSelected.connect(lambda color: self._set(color.name()))
        dialog.open()


def _as_color(text: str) -> QColor | None:
    try:
        return QColor.fromRgbF(*parse_color(text))
    except ValueError:
        return None


class NodeValue(TextValue):
    """Edits a node's path. A picked node gets an absolute path, since in an argument only those follow a rename."""

    def __init__(self, value: str, context: CallContext) -> None:
        super().__init__(value, "none")
        self._context = context
        self.button = icon_button("target", "Pick a node", self._pick)
        self._row.addWidget(self.button)

    def _pick(self) -> None:
        scene, root = self._context.scene, self._context.scene.tree.root
        current = scene.tree.find(self.value, self._context.receiver)
        NodePickerPopup(self, scene, current, lambda node: self._set(path_to(node, root, root, like="/root")))


class FileValue(TextValue):
    def __init__(self, value: str, declared: LinkedFile, context: CallContext) -> None:
        super().__init__(value, "none")
        self._suffixes = declared.suffixes
        origin = context.receiver if declared.starts_from_node and not context.is_broadcast else None
        self._scene_file = (origin.sources[0].scope if origin else context.scene.tree.scope).file
        self.button = icon_button("folder-open-outline", "Choose a file", self._browse)
        self._row.addWidget(self.button)

    def _browse(self) -> None:
        if file := choose_asset(self, "Choose a File", self._scene_file.folder, self._suffixes):
            self._set(self._scene_file.url_of(file))
