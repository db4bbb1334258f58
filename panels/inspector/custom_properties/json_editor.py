"""Edits custom properties that are plain JSON, for a panel that holds them outside any node."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QVBoxLayout, QWidget

from diorama.editor.document.custom_overrides import entries_to_store, readable_entries
from diorama.editor.document.scene_access import MIXED, PropertyEdit
from diorama.editor.inspector.custom_entries import renamed
from diorama.editor.inspector.shown_properties import shown_properties
from diorama.panels.inspector.custom_properties.property_list import PropertyList
from diorama.panels.widgets.line_edit import LineEdit, MultilineEdit
from diorama.runtime.scene.json_address import MISSING, Address, as_json, value_at
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.values import same_value


class CustomPropertiesEditor(QWidget):
    """Shows the value of a `customProperties` key, and reports each finished change. It offers no type for nodes.

    `on_change` takes the whole new value, which is {} for none, and a name for the undo step. A drag reports once.
    """

    node_actions = None
    can_reorder = True

    def __init__(self, on_change: Callable[[Json, str], None]) -> None:
        super().__init__()
        self.folder = Path()
        self._value: Json = {}
        self._on_change = on_change
        self.list = PropertyList(self)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.list)

    def show_value(self, value: Json, folder: Path) -> None:
        """Shows JSON as the file has it. The paths of files start from `folder`."""
        self._value, self.folder = value, folder
        self.list.show_properties(shown_properties([readable_entries(value)]))

    def commit_typing(self) -> None:
        """Reports what is being typed. Call it before the editor is given another holder's value."""
        for field in self.findChildren(LineEdit):
            field.commit()
        for text in self.findChildren(MultilineEdit):
            text.commit()

    def begin_edit(self, address: Address, label: str) -> PropertyEdit:
        return _JsonEdit(self, self._value, address, partial(self._report, label))

    def change(self, address: Address, label: str, changed: Callable[[Json], Json]) -> None:
        edit = self.begin_edit(address, label)
        edit.update(changed(_value_in(self._value, address)))
        edit.commit()

    def rename(self, old: str, new: str) -> None:
        self.change((), f"Rename {old}", partial(renamed, old=old, new=new))

    def _report(self, label: str) -> None:
        self._on_change(self._value, label)


class _JsonEdit:
    def __init__(self, editor: CustomPropertiesEditor, before: Json, at: Address, report: Callable[[], None]) -> None:
        self._editor = editor
        self._before = self._after = before
        self._address = at
        self._report = report

    def update(self, value: Json) -> None:
        if isinstance(value, list) and any(part is MIXED for part in value):
            current = _value_in(self._before, self._address)
            value = [old if part is MIXED else part for part, old in zip(value, current, strict=True)]
        stored = entries_to_store(self._before, MISSING, self._address, value)
        self._after = {} if stored is MISSING else stored
        self._editor.show_value(self._after, self._editor.folder)

    def commit(self) -> None:
        if not same_value(self._after, self._before) or list(self._after) != list(self._before):
            self._report()

    def cancel(self) -> None:
        self._editor.show_value(self._before, self._editor.folder)


def _value_in(properties: Json, address: Address) -> Json:
    return as_json(value_at(readable_entries(properties), address))
