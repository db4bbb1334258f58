"""The widgets that edit a tool's options, on a tool bar."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from diorama.editor.inspector.rows import label_of
from diorama.editor.tools.tool import ToolOption
from diorama.editor.tools.toolbox import Toolbox
from diorama.panels.theme import plain_menu_text, plain_tooltip
from diorama.panels.widgets.combo_box import ComboBox
from diorama.panels.widgets.common import CheckBox, configured
from diorama.panels.widgets.number_edit import NumberField
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.text import Choice

_NUMBER_PIXELS = 58


def option_editors(options: list[ToolOption], toolbox: Toolbox) -> dict[str, QWidget]:
    """Returns a widget for each Number, Flag and Choice, by name. Other options belong to widgets like the palette."""
    return {option.name: editor for option in options if (editor := _create_editor(option, toolbox))}


def _create_editor(option: ToolOption, toolbox: Toolbox) -> QWidget | None:
    label, declared = label_of(option.name), option.field

    def choose(value: object) -> None:
        option.set(value)
        toolbox.options_changed.emit()

    widget: QWidget
    if isinstance(declared, Number):
        widget = number = NumberField(declared, option.value, f"{label} ")
        number.setFixedWidth(number.fontMetrics().horizontalAdvance(label + declared.unit) + _NUMBER_PIXELS)
        number.changed.connect(lambda: choose(number.value))
        number.returnPressed.connect(number.clearFocus)
    elif isinstance(declared, Flag):
        widget = check = configured(CheckBox(plain_menu_text(label), option.value), focusPolicy=Qt.FocusPolicy.NoFocus)
        check.clicked.connect(lambda: choose(check.isChecked()))
    elif isinstance(declared, Choice):
        widget = choices = configured(ComboBox(), focusPolicy=Qt.FocusPolicy.NoFocus, minimumWidth=110)
        choices.addItems(list(declared.choices))
        choices.setCurrentText(option.value)
        choices.textActivated.connect(choose)
    else:
        return None
    return configured(widget, toolTip=plain_tooltip(declared.help))
