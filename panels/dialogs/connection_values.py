"""The parts of the connection dialog that deal with the signal's values: testing them, and passing them on."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from diorama.editor.wiring.suggestions import passes_values_on
from diorama.editor.wiring.summaries import passed_text
from diorama.panels.dialogs.arguments.compound_values import AnyValue, discard
from diorama.panels.dialogs.arguments.editor import ArgumentsEditor
from diorama.panels.dialogs.arguments.single_values import CallContext, NumbersValue, TextValue, ValueEditor
from diorama.panels.widgets.combo_box import ComboBox
from diorama.panels.widgets.common import CheckBox, configured
from diorama.runtime.nodes.core.reflection import Handler
from diorama.runtime.scene.connection_fields import EQUALITY_TESTS
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.fields.numbers import is_number
from diorama.runtime.scene.json_text import Json
from diorama.runtime.tree.connections.signal_catalog import SignalInfo, ValueKind

_TEST_NAMES = {
    "equals": "is",
    "notEquals": "is not",
    "greater": "is above",
    "atLeast": "is at least",
    "less": "is below",
    "atMost": "is at most",
}
_UNKNOWN_VALUES = ("first value", "second value", "third value")
_TESTABLE = (ValueKind.NUMBER, ValueKind.TEXT)


class ConditionEditor(QWidget):
    """Picks one of the signal's numbers or texts, a test, and what to compare it with."""

    changed = Signal()

    def __init__(self, context: CallContext) -> None:
        super().__init__()
        self._context = context
        self._kinds: list[ValueKind] = []
        self.subject, self.test, self.compared = ComboBox(), ComboBox(), ValueEditor(0)
        self.subject.activated.connect(self._on_subject_chosen)
        self.test.activated.connect(self.changed)
        self._row = configured(QHBoxLayout(self), spacing=4)
        self._row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.subject, self.test, self.compared):
            self._row.addWidget(widget, 1)

    def show_condition(self, info: SignalInfo | None, condition: Values) -> None:
        """Offers the values of a signal. A `condition` that does not suit it is still shown, and so kept."""
        self._kinds = list(info.values.values()) if info else []
        names = dict(enumerate(_UNKNOWN_VALUES))
        if info:
            names = {index: name for index, name in enumerate(info.values) if info.values[name] in _TESTABLE}
        if condition:
            names.setdefault(int(condition["argument"]), f"value {condition['argument'] + 1:g}")
        self.subject.clear()
        self.subject.addItem("always", None)
        for index, name in names.items():
            self.subject.addItem(f"if {name}", index)
        self.subject.setEnabled(bool(names))
        self.subject.setToolTip(
            "Calls only if a value passes a test." if names else "This signal has no value to test."
        )
        self.subject.setCurrentIndex(self.subject.findData(int(condition["argument"])) if condition else 0)
        self._show_test(condition.get("test", "equals"), condition.get("value", 0))

    @property
    def condition(self) -> Values:
        if (index := self.subject.currentData()) is None:
            return {}
        return {"argument": index, "test": self.test.currentData(), "value": self.compared.value}

    @property
    def _kind(self) -> ValueKind | None:
        return dict(enumerate(self._kinds)).get(self.subject.currentData())

    def _on_subject_chosen(self) -> None:
        self._show_test("equals", "" if self._kind is ValueKind.TEXT else 0)
        self.changed.emit()

    def _show_test(self, test: str, value: Json) -> None:
        discard(self.compared)
        if self._kind is ValueKind.NUMBER and is_number(value):
            self.compared = NumbersValue(value)
        elif self._kind is ValueKind.TEXT and isinstance(value, str):
            self.compared = TextValue(value)
        else:
            self.compared = AnyValue(value, self._context, ("number", "text", "flag"))
        self.compared.changed.connect(self.changed)
        self._row.addWidget(self.compared, 1)
        self.test.clear()
        for name in EQUALITY_TESTS if isinstance(self.compared, TextValue) else _TEST_NAMES:
            self.test.addItem(_TEST_NAMES[name], name)
        self.test.setCurrentIndex(max(self.test.findData(test), 0))
        for widget in (self.test, self.compared):
            widget.setVisible(self.subject.currentData() is not None)


class PassedValuesEditor(QWidget):
    """Passes the signal's values on, or else arguments of the connection's own."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.passes_on = CheckBox("")
        self.passes_on.setToolTip("Untick this to give arguments of your own.")
        self.own = ArgumentsEditor()
        self.passes_on.toggled.connect(self.own.setHidden)
        self.passes_on.clicked.connect(self.changed)
        self.own.changed.connect(self.changed)
        layout = configured(QVBoxLayout(self), spacing=3)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.passes_on)
        layout.addWidget(self.own)

    def show_call(
        self, info: SignalInfo | None, handler: Handler | None, args: Sequence[Json] | None, context: CallContext
    ) -> None:
        """Shows a connection's `args`, or for None, what a new connection starts with."""
        passed = passed_text(info, handler)
        self.passes_on.setText(passed)
        self.passes_on.setVisible(bool(passed))
        self.passes_on.setChecked(bool(passed) and (passes_values_on(info, handler) if args is None else not args))
        # With no argument of its own, a connection passes the signal's, so the first one can't be left out.
        self.own.show_arguments(handler, args or (), context, at_least=1 if passed else 0)
        self.own.setHidden(self.passes_on.isChecked())

    def values(self) -> list[Json]:
        return [] if self.passes_on.isChecked() else self.own.values()
