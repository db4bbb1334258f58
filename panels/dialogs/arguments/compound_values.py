"""Chooses the editor for a field, and edits the values that hold others: lists, records and values of any type."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QVBoxLayout, QWidget

from diorama.editor.wiring.parameters import names_for
from diorama.panels.dialogs.arguments.single_values import (
    CallContext,
    ChoiceValue,
    ColorValue,
    FileValue,
    FlagValue,
    NodeValue,
    NumbersValue,
    TextValue,
    ValueEditor,
)
from diorama.panels.theme import icon, plain_menu_text
from diorama.panels.widgets.combo_box import ComboBox
from diorama.panels.widgets.common import CheckBox, configured, hbox, icon_button, text_button
from diorama.runtime.behaviors.behavior_fields import PointArgument
from diorama.runtime.scene.diagnostics import ReferenceKind
from diorama.runtime.scene.fields.containers import ListOf, NumberList, Record
from diorama.runtime.scene.fields.field import Field, Flag
from diorama.runtime.scene.fields.numbers import Number, Vector, is_number
from diorama.runtime.scene.fields.references import LinkedFile, ReferenceField
from diorama.runtime.scene.fields.text import Choice, Color, Text
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json

ANY_VALUE: Field[Json] = Field("", "")

_TOP = Qt.AlignmentFlag.AlignTop


def initial_value(declared: Field[Any], context: CallContext) -> Json:
    """Returns the value that a new argument starts with."""
    if names := names_for(declared, context.receiver):
        return names[0]
    if isinstance(declared, NumberList | PointArgument):
        return [0] * context.scene.tree.dimension
    if isinstance(declared, Record):
        return {}
    if isinstance(declared, Number):
        return as_json(float(declared.clamp(declared.default)))
    return "" if declared.default is None else as_json(declared.default)


def editor_for(declared: Field[Any], value: Json, context: CallContext) -> ValueEditor:
    """Returns the editor that suits a field. A value that does not fit the field gets one that can change its type."""
    if not declared.accepts(value):
        return AnyValue(value, context)
    if names := names_for(declared, context.receiver):
        return ChoiceValue(value, names)
    match declared:
        case Flag():
            return FlagValue(value)
        case Number():
            return NumbersValue(value, declared)
        case Vector() | NumberList() | PointArgument() if _is_vector(value):
            return NumbersValue(value, declared)
        case Choice():
            return ChoiceValue(value, declared.choices)
        case Color():
            return ColorValue(value)
        case LinkedFile():
            return FileValue(value, declared, context)
        case ReferenceField(kind=ReferenceKind.NODE | ReferenceKind.TEMPLATE):
            return NodeValue(value, context)
        case ReferenceField(kind=ReferenceKind.ACTION):
            return ChoiceValue(value, list(context.scene.tree.settings["input"]))
        case Text():
            return TextValue(value)
        case ListOf():
            return ListValue(value, declared.item, context)
        case Record():
            return RecordValue(value, declared, context)
    return AnyValue(value, context)


def _is_vector(value: Json) -> bool:
    return isinstance(value, list) and 2 <= len(value) <= 4 and all(map(is_number, value))


def discard(widget: QWidget) -> None:
    widget.hide()
    widget.deleteLater()


class ListValue(ValueEditor):
    """A line for each item, and a button that adds one."""

    def __init__(self, value: Sequence[Json], item: Field[Any], context: CallContext, noun: str = "Item") -> None:
        super().__init__(list(value))
        self._item, self._context = item, context
        self.items: list[ValueEditor] = []
        self.add_button = configured(text_button(), text=f"Add {noun}", icon=icon("mdi6.plus", "go"))
        self.add_button.clicked.connect(self._append)
        self._lines = configured(QVBoxLayout(), spacing=3)
        self._lines.addWidget(self.add_button)
        self._row.addLayout(self._lines)
        for entry in value:
            self._add_line(entry)

    def _add_line(self, value: Json) -> None:
        editor, line = editor_for(self._item, value, self._context), QWidget()
        row = hbox(editor)
        row.addWidget(icon_button("close", "Remove", partial(self._remove, editor, line)), 0, _TOP)
        row.setContentsMargins(0, 0, 0, 0)
        line.setLayout(row)
        editor.changed.connect(self._read_items)
        self._lines.insertWidget(len(self.items), line)
        self.items.append(editor)

    def _append(self) -> None:
        self._add_line(initial_value(self._item, self._context))
        self._read_items()

    def _remove(self, editor: ValueEditor, line: QWidget) -> None:
        self.items.remove(editor)
        discard(line)
        self._read_items()

    def _read_items(self) -> None:
        self._set([editor.value for editor in self.items])


class RecordValue(ValueEditor):
    """A line for each key, whose box is ticked while the key is given."""

    def __init__(self, value: dict[str, Json], declared: Record | None, context: CallContext) -> None:
        super().__init__(value)
        fields = dict.fromkeys(value, ANY_VALUE) | dict(declared.fields if declared else {})
        self.entries: dict[str, tuple[CheckBox, ValueEditor]] = {}
        grid = configured(QGridLayout(), spacing=3)
        grid.setColumnStretch(1, 1)
        self._row.addLayout(grid)
        for line, (key, field) in enumerate(fields.items()):
            box = CheckBox(plain_menu_text(key), key in value)
            editor = editor_for(field, value.get(key, initial_value(field, context)), context)
            box.clicked.connect(self._read_entries)
            editor.changed.connect(partial(box.setChecked, True))
            editor.changed.connect(self._read_entries)
            grid.addWidget(box, line, 0, _TOP)
            grid.addWidget(editor, line, 1)
            self.entries[key] = box, editor

    def _read_entries(self) -> None:
        self._set({key: editor.value for key, (box, editor) in self.entries.items() if box.isChecked()})


class AnyValue(ValueEditor):
    """A choice of type beside the editor for that type. An object or a null is offered only where it already is."""

    def __init__(self, value: Json, context: CallContext, types: Sequence[str] = ()) -> None:
        """`types` are the names of those that it offers, by default all."""
        super().__init__(value)
        self._context = context
        vector = [0] * context.scene.tree.dimension
        self._by_type: dict[str, Json] = {
            "text": "",
            "number": 0,
            "flag": True,
            "vector": vector,
            "colour": "#ffffff",
            "node path": "",
            "list": [],
        }
        self._by_type[_type_of(value)] = value
        self.type = ComboBox()
        self.type.addItems(list(dict.fromkeys([*(types or self._by_type), _type_of(value)])))
        self.type.setCurrentText(_type_of(value))
        self.type.currentTextChanged.connect(self._change_type)
        self._row.addWidget(self.type, 0, _TOP)
        self.editor = self._add_editor()

    def _add_editor(self) -> ValueEditor:
        name = self.type.currentText()
        editor = _editor_of_type(name, self._by_type[name], self._context)
        editor.changed.connect(self._read_editor)
        self._row.addWidget(editor, 1)
        return editor

    def _change_type(self) -> None:
        discard(self.editor)
        self.editor = self._add_editor()
        self._read_editor()

    def _read_editor(self) -> None:
        self._by_type[self.type.currentText()] = self.editor.value
        self._set(self.editor.value)


def _type_of(value: Json) -> str:
    match value:
        case bool():
            return "flag"
        case int() | float():
            return "number"
        case str():
            return "node path" if value.startswith("/root/") else "text"
        case list():
            return "vector" if _is_vector(value) else "list"
        case dict():
            return "object"
    return "null"


def _editor_of_type(name: str, value: Json, context: CallContext) -> ValueEditor:
    match name:
        case "text":
            return TextValue(value)
        case "number" | "vector":
            return NumbersValue(value)
        case "flag":
            return FlagValue(value)
        case "colour":
            return ColorValue(value)
        case "node path":
            return NodeValue(value, context)
        case "list":
            return ListValue(value, ANY_VALUE, context)
        case "object":
            return RecordValue(value, None, context)
    return ValueEditor(value)
