"""The inspector's own field editors, put to use on a clip and its keys."""

from collections.abc import Callable
from typing import Any

from diorama.editor.animation.clip_editor import ClipEditor, ClipGesture
from diorama.editor.animation.draft import ClipDraft
from diorama.editor.document.scene_access import PropertyEdit, SceneAccess
from diorama.editor.inspector.rows import InspectorRow
from diorama.editor.registry import Registry
from diorama.editor.session import Session
from diorama.panels.inspector.editor_types import BUILT_IN_FIELD_EDITORS, editor_for
from diorama.panels.inspector.field_editors import FieldEditor
from diorama.panels.theme import plain_tooltip
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.fields.numbers import Vector
from diorama.runtime.scene.fields.text import Color
from diorama.runtime.scene.json_text import Json

# The editors of particular props need their nodes, so only those of the plain kinds of value are used.
_EDITORS = Registry(
    "field editor", [it for it in BUILT_IN_FIELD_EDITORS if it.id in ("flag", "number", "vector", "color")]
)


class ClipField:
    """The context of one field editor, whose edits are made by `change`."""

    node: Node | None = None

    def __init__(self, session: Session, editor: ClipEditor, change: Callable[[ClipDraft, Json], None]) -> None:
        self.session = session
        self.nodes: list[Node] = []
        self._editor, self._change = editor, change

    @property
    def scene(self) -> SceneAccess:
        return self._editor.scene

    def has_row(self, row: InspectorRow) -> bool:
        return self._editor.clip is not None

    def begin_edit(self, row: InspectorRow) -> PropertyEdit:
        return ClipGesture(self._editor, f"Change {row.label}", self._change)

    def widget(self, label: str, field: Field[Any], value: Json) -> FieldEditor:
        parts = tuple("xyzw"[: len(value)]) if isinstance(field, Vector) else ()
        row = InspectorRow("", label, (label,), field, parts, value=value)
        widget = editor_for(row, _EDITORS)(row, self)
        widget.setToolTip(plain_tooltip(field.help))
        widget.setMaximumWidth(140 if isinstance(field, Color) else 84 * max(len(parts), 1))
        widget.show_value(value)
        return widget
