"""The inspector's editor widgets, one for each kind of field."""

import re
from functools import partial
from typing import Any, Protocol

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QColorDialog, QHBoxLayout, QSizePolicy, QToolButton, QWidget

from editor.access import MIXED, Edit, SceneAccess
from editor.rows import ADD_ITEM, Row
from editor.session import Session
from editor.values import in_effect
from panels.dialogs.common import note_label
from panels.dropdown import Dropdown
from panels.inspector.line_edit import LineEdit, ProseEdit
from panels.inspector.number_edit import NumberEdit
from panels.theme import axis_color, icon, plain_tip
from panels.widgets import Check, ElidedLabel, configured, text_button
from runtime.nodes.node import Node
from runtime.scene.addresses import MISSING, as_json, with_value
from runtime.scene.colors import parse_color
from runtime.scene.containers import ListOf, Variant
from runtime.scene.fields import LARGEST_NUMBER, Field, Integer, Vector, is_number
from runtime.scene.jsontext import Json


class Subject(Protocol):
    """What the inspector shows. `node` is the last of `nodes`, or None while it shows the scene's settings."""

    session: Session
    scene: SceneAccess
    nodes: list[Node]

    @property
    def node(self) -> Node | None: ...

    def shows(self, row: Row) -> bool: ...

    def begin(self, row: Row) -> Edit: ...


class Editor(QWidget):
    """Edits a row's value. Subclasses call `set` for a finished change, or `preview` and `end_edit` for a gesture."""

    finished = Signal()
    is_wide = False  # it needs a line of its own under the label
    is_full_width = False  # it has no label at all
    is_labelled = True
    is_read_only = False

    def __init__(self, row: Row, subject: Subject) -> None:
        super().__init__()
        self.row = row
        self.subject = subject
        self._edit: Edit | None = None
        self._box = configured(QHBoxLayout(self), spacing=3)
        self._box.setContentsMargins(0, 0, 0, 0)
        self.build(row.declared)

    def build(self, declared: Any) -> None:
        raise NotImplementedError

    def show_value(self, value: Json) -> None:
        raise NotImplementedError

    def set(self, value: Json) -> None:
        self.preview(value)
        self.end(keep=True)

    def preview(self, value: Json) -> None:
        if not self._edit and not self.subject.shows(self.row):  # the selection has changed since the input began
            return
        self._edit = self._edit or self.subject.begin(self.row)
        self._edit.update(value)

    def end(self, keep: bool) -> None:
        edit, self._edit = self._edit, None
        if not edit:
            return
        if keep:
            edit.commit()
        else:
            edit.cancel()
        self.finished.emit()


class SummaryEditor(Editor):
    is_wide = True

    def build(self, declared: Field[Any]) -> None:
        self._label = configured(ElidedLabel(), objectName="dim")
        self._box.addWidget(self._label)

    def show_value(self, value: Json) -> None:
        if value is MIXED:
            text = "mixed"
        elif self.row.can_only_remove:
            text = value
        else:
            text = _counted(value)
        self._label.setText(text)
        self._label.setToolTip(plain_tip(text))


def _counted(entries: Json) -> str:
    if len(entries) == 0:
        return "none"
    noun = "number" if is_number(next(iter(entries))) else "row"
    return f"1 {noun}" if len(entries) == 1 else f"{len(entries):,} {noun}s"


class ReadoutEditor(Editor):
    is_read_only = True

    def build(self, declared: Field[Any]) -> None:
        self._label = ElidedLabel()
        self._box.addWidget(self._label)

    def show_value(self, value: Json) -> None:
        self._label.setText(value)
        self._label.setToolTip(plain_tip(value))


class ButtonEditor(Editor):
    """A button that writes its row's value when it is clicked."""

    is_labelled = False

    def build(self, declared: Field[Any]) -> None:
        button = text_button()
        button.setText(self.row.label)
        button.setIcon(icon("mdi6.plus", "go") if declared is ADD_ITEM else icon("mdi6.minus", "dim"))
        button.clicked.connect(lambda: self.set(self.row.value))
        self._box.addWidget(button)

    def show_value(self, value: Json) -> None:
        """Does nothing, since a button shows no value."""


class NoteEditor(Editor):
    is_read_only = is_full_width = True

    def build(self, declared: Field[Any]) -> None:
        self._label = note_label()
        self._box.addWidget(self._label)

    def show_value(self, value: Json) -> None:
        self._label.setText(value.strip())


class FlagEditor(Editor):
    def build(self, declared: Field[Any]) -> None:
        self._check = Check("On")
        self._check.clicked.connect(self._toggled)
        self._box.addWidget(self._check)

    def show_value(self, value: Json) -> None:
        self._check.show_state(None if value in (MIXED, None) else bool(value))
        if value is MIXED:
            self._check.setText("mixed")
        elif value is None:
            self._check.setText("automatic")
        else:
            self._check.setText("On")

    def _toggled(self, on: bool) -> None:
        if self.row.is_switch:
            self.set(self.row.starter if on else MISSING)
        else:
            self.set(on)


class NumberEditor(Editor):
    def build(self, declared: Any) -> None:
        self._fields: list[NumberEdit] = []
        self._add(NumberEdit(declared, unit=declared.unit))

    def show_value(self, value: Json) -> None:
        self._fields[0].show_number(value)

    def _add(self, field: NumberEdit) -> None:
        whole = partial(self._whole, len(self._fields))
        field.entered.connect(lambda number: self.set(whole(number)))
        field.scrubbed.connect(lambda number: self.preview(whole(number)))
        field.scrub_ended.connect(self.end)
        self._fields.append(field)
        self._box.addWidget(field)

    def _whole(self, index: int, number: float) -> Json:
        return number


class VectorEditor(NumberEditor):
    is_wide = True

    def build(self, declared: Vector) -> None:
        self._fields = []
        for axis, part in enumerate(self.row.parts):
            self._add(NumberEdit(declared, part, axis_color(axis) if len(part) == 1 else None, declared.unit))

    def show_value(self, value: Json) -> None:
        for field, number in zip(self._fields, value, strict=False):
            field.show_number(number)

    def _whole(self, index: int, number: float) -> Json:
        return [number if axis == index else MIXED for axis in range(len(self.row.value))]


class TextEditor(Editor):
    def build(self, declared: Field[Any]) -> None:
        self._line = LineEdit()
        self._line.typed.connect(self._typed)
        self._box.addWidget(self._line)

    def show_value(self, value: Json) -> None:
        self._line.show_text(value)

    def _typed(self, text: str) -> None:
        self.set(text)


class ProseEditor(Editor):
    is_wide = True

    def build(self, declared: Field[Any]) -> None:
        self._text = ProseEdit()
        self._text.setObjectName("prose")
        self._text.typed.connect(self.set)
        self._box.addWidget(self._text)

    def show_value(self, value: Json) -> None:
        self._text.show_text(value)


class WordsEditor(TextEditor):
    def build(self, declared: Field[Any]) -> None:
        super().build(declared)
        self._line.when_empty = "none"

    def show_value(self, value: Json) -> None:
        self._line.show_text(value if value is MIXED else ", ".join(value))

    def _typed(self, text: str) -> None:
        self.set([word.strip() for word in text.split(",") if word.strip()])


class NumbersEditor(WordsEditor):
    def build(self, declared: Field[Any]) -> None:
        super().build(declared)
        self._are_whole = isinstance(declared, ListOf) and isinstance(declared.item, Integer)

    def show_value(self, value: Json) -> None:
        super().show_value(value if value is MIXED else [str(as_json(it)) for it in value])

    def _typed(self, text: str) -> None:
        """Parses a list of numbers. Where fractions are allowed, a comma with no space after it is a decimal comma."""
        words = text.replace("," if self._are_whole else ", ", " ").replace(",", ".").split()
        pattern = r"\d+" if self._are_whole else r"-?\d*\.?\d+"
        if all(re.fullmatch(pattern, word) and abs(float(word)) < LARGEST_NUMBER for word in words):
            self.set(as_json(list(map(float, words))))
        elif self._are_whole:
            self._line.refuse("Type whole numbers, such as 0, 4, 5.")
        else:
            self._line.refuse("Type numbers with spaces between, such as 0.66, 0.33.")


class NewEntryEditor(TextEditor):
    """Adds an entry with the typed name to an object. The row's value is that whole object."""

    def show_value(self, value: Json) -> None:
        self._line.when_empty = "type its name"
        self._line.show_text("")

    def _typed(self, text: str) -> None:
        if (name := text.strip()) in self.row.value:
            self._line.refuse("That name is taken.")
        elif name:
            self.set(with_value(self.row.value, (name,), {}))


class ColorEditor(TextEditor):
    def build(self, declared: Field[Any]) -> None:
        self._swatch = configured(
            QToolButton(), objectName="swatch", toolTip="Pick a colour", focusPolicy=Qt.FocusPolicy.NoFocus
        )
        self._swatch.setFixedSize(44, 23)
        self._swatch.clicked.connect(self._pick)
        self._box.addWidget(self._swatch)
        super().build(declared)
        self._line.when_empty = "" if declared.default else "its own"

    def show_value(self, value: Json) -> None:
        super().show_value(value)
        self._color = QColor.fromRgbF(*parse_color("#555c6b" if value is MIXED or not value else value))
        self._swatch.setStyleSheet(f"#swatch {{ background: {self._color.name()}; border: 1px solid #555c6b }}")

    def _typed(self, text: str) -> None:
        for candidate in (text.strip(), "#" + text.strip()):
            try:
                parse_color(candidate)
            except ValueError:
                continue
            self.set(candidate)
            return
        self._line.refuse("That is not a colour. Try #ff8800 or orange.")

    def _pick(self) -> None:
        """Opens a colour dialog, and previews each colour in the scene."""
        dialog, alpha = QColorDialog(self._color, self), self._color.alpha()
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.currentColorChanged.connect(lambda it: self.preview(it.name() + (f"{alpha:02x}" if alpha < 255 else "")))
        dialog.finished.connect(lambda accepted: self.end(bool(accepted)))
        dialog.open()


class ChoiceEditor(Editor):
    def build(self, declared: Any) -> None:
        self._dropdown = configured(Dropdown(), focusPolicy=Qt.FocusPolicy.StrongFocus)
        self._dropdown.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._dropdown.addItems(self._choices(declared))
        self._dropdown.textActivated.connect(self._chosen)
        self._box.addWidget(self._dropdown)

    def show_value(self, value: Json) -> None:
        self._shown = value
        self._dropdown.setPlaceholderText("mixed" if value is MIXED else value)
        self._dropdown.setCurrentIndex(-1 if value is MIXED else self._dropdown.findText(value))

    def _choices(self, declared: Any) -> list[str]:
        return list(declared.choices)

    def _chosen(self, choice: str) -> None:
        self.set(choice)


class VariantEditor(ChoiceEditor):
    _NONE = "none"

    def show_value(self, value: Json) -> None:
        super().show_value(value if value is MIXED else value.get(self._declared.tag, self._NONE))
        for name in self._declared.cases.keys() & self._choices(self._declared):
            item = self._dropdown.model().item(self._dropdown.findText(name))  # type: ignore[attr-defined]
            item.setEnabled(all(self._declared.allows(name, node) for node in self.subject.nodes))

    def _choices(self, declared: Variant) -> list[str]:
        self._declared = declared
        names = [name for name, case in declared.cases.items() if not case.kept]
        return names if declared.required else [self._NONE, *names]

    def _chosen(self, choice: str) -> None:
        if choice == self._NONE:
            self.set({})
        elif choice != self._shown:
            tree, address = self.subject.scene.tree, self.row.address
            self.set(lambda node: self._declared.switched(in_effect(tree, node, address), choice, node))
