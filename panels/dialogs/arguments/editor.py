"""The widget that edits all the arguments of one call."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QLabel, QVBoxLayout, QWidget

from diorama.editor.wiring.parameters import parameter_label
from diorama.panels.dialogs.arguments.compound_values import ANY_VALUE, ListValue, discard, editor_for, initial_value
from diorama.panels.dialogs.arguments.single_values import CallContext, ValueEditor
from diorama.panels.dialogs.common import note_label
from diorama.panels.theme import plain_menu_text, plain_tooltip
from diorama.panels.widgets.common import CheckBox, configured
from diorama.panels.widgets.line_edit import LineEdit
from diorama.runtime.nodes.core.reflection import Handler
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.json_text import Json


class ArgumentsEditor(QWidget):
    """Shows an editor for each parameter of a handler. An optional one has a box, which is ticked while it is given."""

    changed = Signal()  # once for each finished edit, so each can be one undo step

    def __init__(self) -> None:
        super().__init__()
        self.editors: list[ValueEditor] = []
        self.boxes: dict[int, CheckBox] = {}  # by the index of an optional parameter
        self.undeclared: ListValue | None = None  # the arguments of an unknown handler, or those beyond the parameters
        self._form = QWidget()
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.addWidget(self._form)

    def show_arguments(
        self, handler: Handler | None, values: Sequence[Json], context: CallContext, at_least: int = 0
    ) -> None:
        """Shows `values`, and initial values for the required parameters that they lack. It does not emit `changed`.

        `handler` is None for one that Diorama does not know. The first `at_least` parameters count as required.
        """
        values, parameters = as_json(list(values)), handler.parameters if handler else ()
        required = max(len(parameters) - handler.optional, at_least) if handler else 0
        grid = self._new_form()
        for index, parameter in enumerate(parameters):
            value = values[index] if index < len(values) else initial_value(parameter, context)
            editor, name = editor_for(parameter, value, context), parameter_label(parameter)
            label: QWidget = configured(QLabel(name), textFormat=Qt.TextFormat.PlainText, minimumHeight=24)
            if index >= required:
                label = self.boxes[index] = CheckBox(plain_menu_text(name), index < len(values))
                self.boxes[index].clicked.connect(lambda is_on, index=index: self._set_given(index, is_on))
            label.setToolTip(plain_tooltip(parameter.help))
            editor.changed.connect(partial(self._set_given, index, True))
            grid.addWidget(label, index, 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(editor, index, 1)
            self.editors.append(editor)
        surplus = values[len(parameters) :]
        if handler and (surplus or not parameters):
            note = "The handler ignores these:" if surplus else "It takes no arguments."
            grid.addWidget(configured(note_label(note), minimumHeight=24), len(parameters), 0, 1, 2)
        if surplus or not handler:
            self.undeclared = ListValue(surplus, ANY_VALUE, context, "Argument")
            self.undeclared.add_button.setVisible(not handler)
            self.undeclared.changed.connect(self.changed)
            grid.addWidget(self.undeclared, len(parameters) + 1, 0, 1, 2)

    def commit(self) -> None:
        """Takes in text that is still being typed."""
        for line in self._form.findChildren(LineEdit):
            line.commit()

    def values(self) -> list[Json]:
        given = [
            it.value
            for index, it in enumerate(self.editors)
            if index not in self.boxes or self.boxes[index].isChecked()
        ]
        return given + self.undeclared.value if self.undeclared and len(given) == len(self.editors) else given

    def _new_form(self) -> QGridLayout:
        for editor in (*self.editors, *filter(None, [self.undeclared])):
            editor.blockSignals(True)  # hiding a field commits what was typed in it, which was for the last handler
        discard(self._form)
        self.editors, self.boxes, self.undeclared, self._form = [], {}, None, QWidget()
        self._layout.addWidget(self._form)
        grid = configured(QGridLayout(self._form), spacing=4)
        grid.setHorizontalSpacing(8)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setColumnStretch(1, 1)
        return grid

    def _set_given(self, index: int, is_given: bool) -> None:
        """Arguments go by position, so one can be given only with all those before it."""
        for other, box in self.boxes.items():
            if (other <= index) if is_given else (other >= index):
                box.setChecked(is_given)
        self.changed.emit()
