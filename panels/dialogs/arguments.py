"""The fields for a connection's arguments, built from its handler's declared parameters."""

import json
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from panels.inspector.number_edit import NumberField
from panels.theme import axis_color
from runtime.scene.addresses import as_json
from runtime.scene.containers import Numbers
from runtime.scene.fields import Field, Number
from runtime.scene.jsontext import Json, parse

_PART = Number(0.0, "", step=0.05)


class ArgumentsEditor(QWidget):
    """Edits a number or a vector in number fields, and anything else as JSON. Empty passes the signal's own."""

    changed = Signal()

    def __init__(self, dimension: int) -> None:
        super().__init__()
        self._dimension = dimension
        self.numbers: list[NumberField] = []
        self._is_vector = False
        self.line = QLineEdit()
        self.line.textChanged.connect(self.changed)
        self._box = QHBoxLayout(self)
        self._box.setContentsMargins(0, 0, 0, 0)
        self._box.addWidget(self.line)

    def show_for(self, parameters: Sequence[Field[Any]] | None, values: list[Json]) -> None:
        """Shows `values` in fields that suit `parameters`, which is None for a handler that Diorama does not know."""
        for field in self.numbers:
            field.hide()
            field.deleteLater()
        only = parameters[0] if parameters and len(parameters) == 1 else None
        self._is_vector = isinstance(only, Numbers)
        self.numbers = []
        if only and isinstance(only, Number | Numbers):
            value: Json
            if len(values) == 1:
                value = values[0]
            elif self._is_vector:
                value = [0] * self._dimension
            else:
                value = only.default
            if len(values) < 2 and only.accepts(value) and (not self._is_vector or len(value) == self._dimension):
                self.numbers = self._fields(only, value)
        for field in self.numbers:
            field.setMinimumWidth(60)
            self._box.addWidget(field)
        takes_none = parameters is not None and not parameters and not values
        self.line.setVisible(not self.numbers)
        self.line.setEnabled(not takes_none)
        self.line.setPlaceholderText("no arguments" if takes_none else "the signal's own arguments")
        self.line.setText(json.dumps(values, ensure_ascii=False)[1:-1])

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

    def _fields(self, parameter: Field[Any], value: Json) -> list[NumberField]:
        if isinstance(parameter, Number):
            return [NumberField(parameter, value)]
        fields = [NumberField(_PART, part, "xyz"[axis], axis_color(axis)) for axis, part in enumerate(value)]
        for field in fields:
            field.setToolTip(parameter.help)
        return fields
