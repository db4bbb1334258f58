"""The registry of field editors, and choosing the editor for a row of the inspector."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from diorama.editor.inspector import rows
from diorama.editor.inspector.behavior_info import READABLE
from diorama.editor.inspector.rows import InspectorRow
from diorama.editor.operations.camera_limits import LIMIT_PROPS
from diorama.editor.registry import Registry
from diorama.panels.inspector import art_editors, connection_editors, field_editors, link_editors
from diorama.panels.inspector.behavior_editor import BehaviorEditor
from diorama.panels.inspector.custom_properties.node_editor import NodePropertiesEditor
from diorama.panels.inspector.field_editors import FieldEditor, InspectorContext
from diorama.panels.inspector.layer_editor import LayerEditor
from diorama.panels.inspector.parts_editor import PartsEditor
from diorama.panels.inspector.prefab_connection_editor import PrefabConnectionEditor
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.collision_layers import LayerNames
from diorama.runtime.nodes.visual.model_parts import PartSettings
from diorama.runtime.nodes.visual.parallax import Parallax2D
from diorama.runtime.scene.fields.containers import ListOf, Variant
from diorama.runtime.scene.fields.custom_properties import CustomProperties
from diorama.runtime.scene.fields.field import Field, Flag
from diorama.runtime.scene.fields.geometry import ImageRegion, PointList
from diorama.runtime.scene.fields.numbers import Interval, Number, Vector
from diorama.runtime.scene.fields.references import FileReference, LinkedFile, ReferenceField
from diorama.runtime.scene.fields.text import Choice, Color, MultilineText, Text
from diorama.runtime.scene.scene_settings import Url

EditorFactory = Callable[[InspectorRow, InspectorContext], FieldEditor]


@dataclass(frozen=True)
class FieldEditorType:
    """Says which editor the inspector uses for a class of field, and for its subclasses.

    The entry for the nearest base class wins, and among several for one class, the one that was added last.
    """

    id: str
    field_class: type[Field[Any]]
    editor: EditorFactory
    accepts: Callable[[Any], bool] = lambda declared: True  # narrows it to some of that class's fields
    claims: Callable[[InspectorRow, Sequence[Node]], bool] | None = None  # picks rows instead, ahead of other entries


BUILT_IN_FIELD_EDITORS = (
    FieldEditorType("flag", Flag, field_editors.FlagEditor),
    FieldEditorType("number", Number, field_editors.NumberEditor),
    FieldEditorType("vector", Vector, field_editors.VectorEditor),
    FieldEditorType("text", Text, field_editors.TextEditor),
    FieldEditorType("multiline_text", MultilineText, field_editors.MultilineTextEditor),
    FieldEditorType("color", Color, field_editors.ColorEditor),
    FieldEditorType("choice", Choice, field_editors.ChoiceEditor),
    FieldEditorType("variant", Variant, field_editors.VariantEditor),
    FieldEditorType("string_list", ListOf, field_editors.StringListEditor),
    FieldEditorType("number_list", ListOf, field_editors.NumberListEditor, lambda it: isinstance(it.item, Number)),
    FieldEditorType("collision_layers", LayerNames, LayerEditor),
    FieldEditorType("custom_properties", CustomProperties, NodePropertiesEditor),
    FieldEditorType("model_parts", PartSettings, PartsEditor),
    FieldEditorType("region", ImageRegion, art_editors.RegionEditor),
    FieldEditorType("color_key", Color, art_editors.TransparentColorEditor, lambda it: it.name == "transparentColor"),
    FieldEditorType("points", PointList, art_editors.PointsEditor),
    FieldEditorType(
        "repeat_size", Vector, art_editors.RepeatSizeEditor, lambda it: it is Parallax2D.fields["repeatSize"]
    ),
    FieldEditorType("camera_limit", Interval, art_editors.CameraLimitEditor, lambda it: it.name in LIMIT_PROPS),
    FieldEditorType("reference", ReferenceField, link_editors.LinkEditor),
    FieldEditorType("file", FileReference, link_editors.FileEditor),
    FieldEditorType("linked_file", LinkedFile, link_editors.FileEditor),
    FieldEditorType("url", Url, link_editors.FileEditor),
)

# These rows belong to the inspector itself, and show no prop.
_OWN_ROW_EDITORS: dict[object, type[FieldEditor]] = {
    rows.READOUT: field_editors.ReadoutEditor,
    READABLE: field_editors.ReadoutEditor,
    rows.NOTE: field_editors.NoteEditor,
    rows.ADD_ITEM: field_editors.ButtonEditor,
    rows.REMOVE_ITEM: field_editors.ButtonEditor,
    rows.ADD_ENTRY: field_editors.NewEntryEditor,
    rows.GROUPS: link_editors.GroupsEditor,
    rows.BEHAVIOR: BehaviorEditor,
    rows.CONNECTION: connection_editors.ConnectionEditor,
    rows.ADD_CONNECTION: connection_editors.AddConnectionEditor,
    rows.PREFAB_CONNECTION: PrefabConnectionEditor,
}


def editor_for(row: InspectorRow, registry: Registry[FieldEditorType], nodes: Sequence[Node] = ()) -> EditorFactory:
    declared = row.definition
    if declared in _OWN_ROW_EDITORS:
        return _OWN_ROW_EDITORS[declared]
    if row.is_toggle:
        return field_editors.FlagEditor
    if row.can_only_remove:
        return field_editors.SummaryEditor
    latest_first = list(registry)[::-1]
    for entry in latest_first:
        if entry.claims and entry.claims(row, nodes):
            return entry.editor
    for field_class in type(declared).__mro__:
        for entry in latest_first:
            if entry.field_class is field_class and not entry.claims and entry.accepts(declared):
                return entry.editor
    return field_editors.SummaryEditor
