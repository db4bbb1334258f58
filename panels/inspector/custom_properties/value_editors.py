"""The editor for one value of a custom property. All but those for nodes and files are the inspector's usual ones."""

from functools import partial
from pathlib import Path
from typing import Any, cast

from diorama.editor.document.scene_access import MIXED, PropertyEdit
from diorama.editor.inspector.rows import InspectorRow
from diorama.editor.inspector.shown_properties import ShownProperty
from diorama.panels.dialogs.common import choose_asset
from diorama.panels.inspector import field_editors
from diorama.panels.inspector.custom_properties.holders import PropertyHolders
from diorama.panels.inspector.field_editors import FieldEditor, InspectorContext, TextEditor
from diorama.panels.inspector.link_editors import FileEditor
from diorama.panels.widgets.common import icon_button
from diorama.runtime.scene.fields.custom_properties import VALUE_FIELDS
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.fields.text import Choice
from diorama.runtime.scene.json_address import Address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.urls import url_of


class _Context:
    """The part of an `InspectorContext` that these editors use."""

    def __init__(self, holders: PropertyHolders) -> None:
        self.holders = holders

    def has_row(self, row: InspectorRow) -> bool:
        return True  # an editor is deleted with its row

    def begin_edit(self, row: InspectorRow) -> PropertyEdit:
        return self.holders.begin_edit(row.address, f"Change {row.label}")


def _holders_of(editor: FieldEditor) -> PropertyHolders:
    return cast(_Context, editor.context).holders


class _NodeEditor(TextEditor):
    def build(self, declared: Field[Any]) -> None:
        super().build(declared)
        self._line_edit.empty_text = "none"
        if actions := _holders_of(self).node_actions:
            pick = partial(actions.pick_node, self, self.row.address, f"Change {self.row.label}")
            self._layout.addWidget(icon_button("target", "Pick a node", pick))


class _FileEditor(FileEditor):
    def build(self, declared: Field[Any]) -> None:
        super().build(declared)
        self._line_edit.empty_text = "none"

    def _browse(self) -> None:
        if file := choose_asset(self, "Choose a File", _holders_of(self).folder, ()):
            self._assign_file(file)

    def _assign_file(self, file: Path) -> None:
        self.set(url_of(file.resolve(), _holders_of(self).folder))


class _ChoiceEditor(field_editors.ChoiceEditor):
    def show_value(self, value: Json) -> None:
        super().show_value(value or "none")
        if not value:  # even where one of the choices is that word
            self._combo_box.setCurrentIndex(-1)


_EDITORS: dict[str, type[FieldEditor]] = {
    "number": field_editors.NumberEditor,
    "text": TextEditor,
    "flag": field_editors.FlagEditor,
    "color": field_editors.ColorEditor,
    "choice": _ChoiceEditor,
    "vector": field_editors.VectorEditor,
    "node": _NodeEditor,
    "file": _FileEditor,
}


def value_editor(
    holders: PropertyHolders, shown: ShownProperty, address: Address, value: Json, is_multiline: bool
) -> FieldEditor:
    """Returns the editor of a property's value, or of one item of its list."""
    type_name = shown.entry["type"]
    if type_name == "vector" and value is MIXED:  # an item that has two numbers on some holders, and three on others
        return field_editors.SummaryEditor(InspectorRow("", "", address, VALUE_FIELDS[type_name]), cast(Any, None))
    field = Choice("", shown.entry.get("choices", ()), "") if type_name == "choice" else VALUE_FIELDS[type_name]
    parts = tuple("xyz"[: len(value)]) if type_name == "vector" else ()
    row = InspectorRow("", shown.name, address, field, parts, value=value)
    editor_type = field_editors.MultilineTextEditor if is_multiline else _EDITORS[type_name]
    return editor_type(row, cast(InspectorContext, _Context(holders)))
