"""The inspector's editor widgets, one for each kind of field."""

import re
from collections.abc import Collection
from functools import partial
from typing import Any, Protocol

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QHBoxLayout, QSizePolicy, QToolButton, QWidget

from diorama.editor.document.property_layers import effective_value
from diorama.editor.document.scene_access import MIXED, PropertyEdit, SceneAccess
from diorama.editor.inspector.rows import ADD_ITEM, InspectorRow, toggled_value
from diorama.editor.session import Session
from diorama.panels.dialogs.common import note_label
from diorama.panels.theme import axis_color, icon, plain_tooltip
from diorama.panels.widgets.combo_box import ComboBox
from diorama.panels.widgets.common import CheckBox, ElidedLabel, configured, text_button
from diorama.panels.widgets.line_edit import LineEdit, MultilineEdit
from diorama.panels.widgets.number_edit import NumberEdit
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.fields.containers import ListOf, Variant
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.fields.numbers import MAX_NUMBER, Integer, Vector, is_number
from diorama.runtime.scene.json_address import as_json, with_value
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt


class InspectorContext(Protocol):
    """What the inspector shows. `node` is the last of `nodes`, or None while it shows the scene's settings."""

    session: Session

    @property
    def scene(self) -> SceneAccess: ...

    @property
    def nodes(self) -> list[Node]: ...

    @property
    def node(self) -> Node | None: ...

    def has_row(self, row: InspectorRow) -> bool: ...

    def begin_edit(self, row: InspectorRow) -> PropertyEdit: ...


class FieldEditor(QWidget):
    """Edits a row's value. Subclasses call `set` for a finished change, or `preview` and `end_edit` for a gesture."""

    finished = Signal()
    is_wide = False  # it needs a line of its own under the label
    is_full_width = False  # it has no label at all
    has_label = True
    is_read_only = False

    def __init__(self, row: InspectorRow, subject: InspectorContext) -> None:
        super().__init__()
        self.row = row
        self.context = subject
        self._edit: PropertyEdit | None = None
        self._layout = configured(QHBoxLayout(self), spacing=3)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self.build(row.definition)

    def build(self, declared: Any) -> None:
        raise NotImplementedError

    def show_value(self, value: Json) -> None:
        raise NotImplementedError

    def set(self, value: Json) -> None:
        self.preview(value)
        self.end_edit(keep=True)

    def preview(self, value: Json) -> None:
        if not self._edit and not self.context.has_row(self.row):  # the selection has changed since the input began
            return
        self._edit = self._edit or self.context.begin_edit(self.row)
        self._edit.update(value)

    def end_edit(self, keep: bool) -> None:
        edit, self._edit = self._edit, None
        if not edit:
            return
        if keep:
            edit.commit()
        else:
            edit.cancel()
        self.finished.emit()


class SummaryEditor(FieldEditor):
    """Shows a value that has no editor of its own."""

    is_wide = True

    def build(self, declared: Field[Any]) -> None:
        self._label = configured(ElidedLabel(), objectName="dim")
        self._layout.addWidget(self._label)

    def show_value(self, value: Json) -> None:
        if value is MIXED:
            text = "mixed"
        elif self.row.can_only_remove:
            text = value
        elif isinstance(value, Collection) and not isinstance(value, str):
            text = _describe_count(value)
        else:
            text = excerpt(value)
        self._label.setText(text)
        self._label.setToolTip(plain_tooltip(text))


def _describe_count(entries: Json) -> str:
    if len(entries) == 0:
        return "none"
    noun = "number" if is_number(next(iter(entries))) else "row"
    return f"1 {noun}" if len(entries) == 1 else f"{len(entries):,} {noun}s"


class ReadoutEditor(FieldEditor):
    is_read_only = True

    def build(self, declared: Field[Any]) -> None:
        self._label = ElidedLabel()
        self._layout.addWidget(self._label)

    def show_value(self, value: Json) -> None:
        self._label.setText(value)
        self._label.setToolTip(plain_tooltip(value))


class ButtonEditor(FieldEditor):
    """A button that writes its row's value when it is clicked."""

    has_label = False

    def build(self, declared: Field[Any]) -> None:
        button = text_button()
        button.setText(self.row.label)
        button.setIcon(icon("mdi6.plus", "go") if declared is ADD_ITEM else icon("mdi6.minus", "dim"))
        button.clicked.connect(lambda: self.set(self.row.value))
        self._layout.addWidget(button)

    def show_value(self, value: Json) -> None:
        """Does nothing, since a button shows no value."""


class NoteEditor(FieldEditor):
    is_read_only = is_full_width = True

    def build(self, declared: Field[Any]) -> None:
        self._label = note_label()
        self._layout.addWidget(self._label)

    def show_value(self, value: Json) -> None:
        self._label.setText(value.strip())


class FlagEditor(FieldEditor):
    def build(self, declared: Field[Any]) -> None:
        self._check_box = CheckBox("On")
        self._check_box.clicked.connect(self._on_toggled)
        self._layout.addWidget(self._check_box)

    def show_value(self, value: Json) -> None:
        self._check_box.show_state(None if value in (MIXED, None) else bool(value))
        if value is MIXED:
            self._check_box.setText("mixed")
        elif value is None:
            self._check_box.setText("automatic")
        else:
            self._check_box.setText("On")

    def _on_toggled(self, on: bool) -> None:
        if self.row.is_toggle:
            self.set(partial(toggled_value, self.context.scene.tree, self.row, on))
        else:
            self.set(on)


class NumberEditor(FieldEditor):
    def build(self, declared: Any) -> None:
        self._fields: list[NumberEdit] = []
        self._add_field(NumberEdit(declared, unit=declared.unit))

    def show_value(self, value: Json) -> None:
        self._fields[0].show_number(value)

    def _add_field(self, field: NumberEdit) -> None:
        whole = partial(self._value_with_component, len(self._fields))
        field.entered.connect(lambda number: self.set(whole(number)))
        field.scrubbed.connect(lambda number: self.preview(whole(number)))
        field.scrub_ended.connect(self.end_edit)
        self._fields.append(field)
        self._layout.addWidget(field)

    def _value_with_component(self, index: int, number: float) -> Json:
        return number


class VectorEditor(NumberEditor):
    is_wide = True

    def build(self, declared: Vector) -> None:
        self._fields = []
        for axis, part in enumerate(self.row.parts):
            self._add_field(NumberEdit(declared, part, axis_color(axis) if len(part) == 1 else None, declared.unit))

    def show_value(self, value: Json) -> None:
        for field, number in zip(self._fields, value, strict=False):
            field.show_number(number)

    def _value_with_component(self, index: int, number: float) -> Json:
        return [number if axis == index else MIXED for axis in range(len(self.row.value))]


class TextEditor(FieldEditor):
    def build(self, declared: Field[Any]) -> None:
        self._line_edit = LineEdit()
        self._line_edit.committed.connect(self._on_text_committed)
        self._layout.addWidget(self._line_edit)

    def show_value(self, value: Json) -> None:
        self._line_edit.show_text(value)

    def _on_text_committed(self, text: str) -> None:
        self.set(text)


class MultilineTextEditor(FieldEditor):
    is_wide = True

    def build(self, declared: Field[Any]) -> None:
        self._text = MultilineEdit()
        self._text.setObjectName("prose")
        self._text.committed.connect(self.set)
        self._layout.addWidget(self._text)

    def show_value(self, value: Json) -> None:
        self._text.show_text(value)


class StringListEditor(TextEditor):
    def build(self, declared: Field[Any]) -> None:
        super().build(declared)
        self._line_edit.empty_text = "none"

    def show_value(self, value: Json) -> None:
        self._line_edit.show_text(value if value is MIXED else ", ".join(value))

    def _on_text_committed(self, text: str) -> None:
        self.set([word.strip() for word in text.split(",") if word.strip()])


class NumberListEditor(StringListEditor):
    def build(self, declared: Field[Any]) -> None:
        super().build(declared)
        self._integers_only = isinstance(declared, ListOf) and isinstance(declared.item, Integer)

    def show_value(self, value: Json) -> None:
        super().show_value(value if value is MIXED else [str(as_json(it)) for it in value])

    def _on_text_committed(self, text: str) -> None:
        """Parses a list of numbers. Where fractions are allowed, a comma with no space after it is a decimal comma."""
        words = text.replace("," if self._integers_only else ", ", " ").replace(",", ".").split()
        pattern = r"\d+" if self._integers_only else r"-?\d*\.?\d+"
        if all(re.fullmatch(pattern, word) and abs(float(word)) < MAX_NUMBER for word in words):
            self.set(as_json(list(map(float, words))))
        elif self._integers_only:
            self._line_edit.show_error("Type whole numbers, such as 0, 4, 5.")
        else:
            self._line_edit.show_error("Type numbers with spaces between, such as 0.66, 0.33.")


class NewEntryEditor(TextEditor):
    """Adds an entry with the typed name to an object. The row's value is that whole object."""

    def show_value(self, value: Json) -> None:
        self._line_edit.empty_text = "type its name"
        self._line_edit.show_text("")

    def _on_text_committed(self, text: str) -> None:
        if (name := text.strip()) in self.row.value:
            self._line_edit.show_error("That name is taken.")
        elif name:
            self.set(with_value(self.row.value, (name,), {}))


class ColorEditor(TextEditor):
    def build(self, declared: Field[Any]) -> None:
        self._swatch = configured(
            QToolButton(), objectName="swatch", toolTip="Pick a colour", focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self._swatch.setFixedSize(44, 23)
        self._swatch.clicked.connect(self._pick)
        self._layout.addWidget(self._swatch)
        super().build(declared)
        self._line_edit.empty_text = "" if declared.default else "its own"

    def show_value(self, value: Json) -> None:
        super().show_value(value)
        self._color = QColor.fromRgbF(*parse_color("#555c6b" if value is MIXED or not value else value))
        self._swatch.setStyleSheet(f"#swatch {{ background: {self._color.name()}; border: 1px solid #555c6b }}")

    def _on_text_committed(self, text: str) -> None:
        for candidate in (text.strip(), "#" + text.strip()):
            try:
                parse_color(candidate)
            except ValueError:
                continue
            self.set(candidate)
            return
        self._line_edit.show_error("That is not a colour. Try #ff8800 or orange.")

    def _pick(self) -> None:
        """Opens a colour dialog, and previews each colour in the scene."""
        dialog, alpha = QColorDialog(self._color, self), self._color.alpha()
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.currentColorChanged.connect(lambda it: self.preview(it.name() + (f"{alpha:02x}" if alpha < 255 else "")))
        dialog.finished.connect(lambda accepted: self.end_edit(bool(accepted)))
        dialog.open()


class ChoiceEditor(FieldEditor):
    def build(self, declared: Any) -> None:
        self._combo_box = configured(ComboBox(), focusPolicy=Qt.FocusPolicy.StrongFocus)
        self._combo_box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._combo_box.addItems(self._choices(declared))
        self._combo_box.textActivated.connect(self._on_chosen)
        self._layout.addWidget(self._combo_box)

    def show_value(self, value: Json) -> None:
        self._shown = value
        self._combo_box.setPlaceholderText("mixed" if value is MIXED else value)
        self._combo_box.setCurrentIndex(-1 if value is MIXED else self._combo_box.findText(value))

    def _choices(self, declared: Any) -> list[str]:
        return list(declared.choices)

    def _on_chosen(self, choice: str) -> None:
        self.set(choice)


class VariantEditor(ChoiceEditor):
    _NONE = "none"

    def show_value(self, value: Json) -> None:
        super().show_value(value if value is MIXED else value.get(self._declared.tag, self._NONE))
        for name in self._declared.cases.keys() & self._choices(self._declared):
            item = self._combo_box.model().item(self._combo_box.findText(name))  # type: ignore[attr-defined]
            item.setEnabled(all(self._declared.allows(name, node) for node in self.context.nodes))

    def _choices(self, declared: Variant) -> list[str]:
        self._declared = declared
        names = [name for name, case in declared.cases.items() if not case.kept]
        return names if declared.required else [self._NONE, *names]

    def _on_chosen(self, choice: str) -> None:
        if choice == self._NONE:
            self.set({})
        elif choice != self._shown:
            tree, address = self.context.scene.tree, self.row.address
            self.set(lambda node: self._declared.switch_case(effective_value(tree, node, address), choice, node))
