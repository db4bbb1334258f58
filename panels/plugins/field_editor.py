"""The field editor that holds a plug-in's widget in the inspector."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from diorama.editor.document.scene_access import MIXED, EditError
from diorama.editor.inspector.rows import InspectorRow
from diorama.editor.plugins.api.inspector_field import InspectorField
from diorama.editor.plugins.plugin import Plugin
from diorama.editor.plugins.props import check_prop, prop_address, to_json
from diorama.panels.inspector.editor_types import FieldEditorType
from diorama.panels.inspector.field_editors import FieldEditor, InspectorContext
from diorama.panels.plugins.widgets import create_widget
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.fields.numbers import Vector
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.values import plain_data

WidgetFactory = Callable[[InspectorField], QWidget]


def field_editor_type(
    plugin: Plugin, id: str, prop: str, create: WidgetFactory, type_name: str, script: str
) -> FieldEditorType:
    address = prop_address(prop)

    def claims(row: InspectorRow, nodes: Sequence[Node]) -> bool:
        return row.address == address and all(
            type_name in ("", node.type_name) and script in ("", node.script) for node in nodes
        )

    return FieldEditorType(id, Field, partial(PluginFieldEditor, plugin, prop, create), claims=claims)


class PluginFieldEditor(FieldEditor):
    def __init__(
        self, plugin: Plugin, prop: str, create: WidgetFactory, row: InspectorRow, context: InspectorContext
    ) -> None:
        super().__init__(row, context)
        self._plugin = plugin
        self._prop = prop
        self._listeners: list[Callable[[Any], object]] = []
        self._is_showing = True  # a widget's signals fire while it is set up too, and that is no edit
        self.is_wide = isinstance(row.definition, Vector)
        self._field = InspectorField(self)  # a signal that is connected to its `set` does not keep it alive
        if widget := create_widget(plugin, create, self._field):
            self._layout.addWidget(widget)

    def build(self, declared: Any) -> None:
        """Does nothing, since the plug-in creates the widget."""

    def show_value(self, value: Json) -> None:
        self._is_showing = True
        for listener in self._listeners.copy():
            self._plugin.call(listener, self.read())
        self._is_showing = False

    def read(self) -> Any:
        value = self.row.value
        is_mixed = value is MIXED or (isinstance(value, list) and any(part is MIXED for part in value))
        return None if is_mixed else as_json(plain_data(value))

    def write(self, value: Any) -> None:
        if self._is_showing or not self._plugin.is_on or not self.context.has_row(self.row):
            return
        try:
            value = to_json(value, f"'{self._prop}'")
            for node in self.context.nodes:
                check_prop(node, self._prop, value)
        except EditError as refusal:
            self._plugin.warn(str(refusal))
            self.show_value(self.row.value)
        else:
            self.set(value)

    def listen(self, callback: Callable[[Any], object]) -> None:
        self._listeners.append(callback)
