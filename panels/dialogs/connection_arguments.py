"""The fields for a connection's arguments, built from its handler's declared parameters."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QToolButton, QWidget

from diorama.panels.dialogs.common import choose_asset
from diorama.panels.theme import axis_color, plain_tooltip
from diorama.panels.widgets.common import icon_button
from diorama.panels.widgets.number_edit import NumberField
from diorama.runtime.scene.fields.containers import NumberList
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.references import LinkedFile
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json, parse
from diorama.runtime.scene.scene_file import SceneFile

_VECTOR_COMPONENT = Number(0.0, "", step=0.05)


class ArgumentsEditor(QWidget):
    """Edits a number or a vector in number fields, and anything else as JSON. Empty passes the signal's own.

    Each parameter that is a file has a button for choosing it.
    """

    changed = Signal()

    def __init__(self, dimension: int, scene_for: Callable[[LinkedFile], SceneFile]) -> None:
        """`scene_for` returns the scene from whose folder a parameter's path starts."""
        super().__init__()
        self._scene_for = scene_for
        self._dimension = dimension
        self.numbers: list[NumberField] = []
        self.file_buttons: list[QToolButton] = []
        self._is_vector = False
        self.line = QLineEdit()
        self.line.textChanged.connect(self.changed)
        self._layout = QHBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.addWidget(self.line)

    def show_arguments(self, parameters: Sequence[Field[Any]] | None, values: list[Json]) -> None:
        """Shows `values` in fields that suit `parameters`, which is None for a handler that Diorama does not know."""
        for widget in (*self.numbers, *self.file_buttons):
            widget.hide()
            widget.deleteLater()
        self.file_buttons = []
        for index, parameter in enumerate(parameters or ()):
            if parameters and isinstance(parameter, LinkedFile):
                choose = partial(self._choose_file, parameters[:index], parameter)
                self.file_buttons.append(
                    icon_button("folder-open-outline", plain_tooltip(f"Choose a file: {parameter.help}"), choose)
                )
                self._layout.addWidget(self.file_buttons[-1])
        only = parameters[0] if parameters and len(parameters) == 1 else None
        self._is_vector = isinstance(only, NumberList)
        self.numbers = []
        if only and isinstance(only, Number | NumberList):
            value: Json
            if len(values) == 1:
                value = values[0]
            elif self._is_vector:
                value = [0] * self._dimension
            else:
                value = only.default
            if len(values) < 2 and only.accepts(value) and (not self._is_vector or len(value) == self._dimension):
                self.numbers = self._create_fields(only, value)
        for field in self.numbers:
            field.setMinimumWidth(60)
            self._layout.addWidget(field)
        takes_none = parameters is not None and not parameters and not values
        self.line.setVisible(not self.numbers)
        self.line.setEnabled(not takes_none)
        self.line.setPlaceholderText("no arguments" if takes_none else "the signal's own arguments")
        self._show_as_text(values)

    def values(self) -> list[Json] | None:
        """Returns the arguments, or None if the text is not valid JSON."""
        for field in self.numbers:
            field.commit()
        if numbers := as_json([float(field.value) for field in self.numbers]):
            return [numbers] if self._is_vector else numbers
        try:
            return list(parse(f"[{self.line.text()}]".encode())[0])
        except ValueError:
            return None

    def _choose_file(self, earlier: Sequence[Field[Any]], parameter: LinkedFile) -> None:
        scene = self._scene_for(parameter)
        if file := choose_asset(self, "Choose a File", scene.folder, parameter.suffixes):
            values = self.values() or []
            values += [as_json(it.default) for it in earlier[len(values) :]]
            values[len(earlier) : len(earlier) + 1] = [scene.url_of(file)]
            self._show_as_text(values)

    def _show_as_text(self, values: list[Json]) -> None:
        self.line.setText(json.dumps(values, ensure_ascii=False)[1:-1])

    def _create_fields(self, parameter: Field[Any], value: Json) -> list[NumberField]:
        if isinstance(parameter, Number):
            return [NumberField(parameter, value)]
        fields = [
            NumberField(_VECTOR_COMPONENT, part, "xyz"[axis], axis_color(axis)) for axis, part in enumerate(value)
        ]
        for field in fields:
            field.setToolTip(parameter.help)
        return fields
