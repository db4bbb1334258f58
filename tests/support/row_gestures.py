"""What a user can do with each kind of inspector row: the Qt events, and the value that they should give."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QToolButton

from diorama.editor.document.scene_access import MIXED
from diorama.editor.inspector.rows import ADD_ITEM
from diorama.panels.inspector import art_editors, connection_editors, field_editors, link_editors
from diorama.panels.inspector.behavior_editor import BehaviorEditor
from diorama.panels.inspector.custom_properties.node_editor import NodePropertiesEditor
from diorama.panels.inspector.layer_editor import LayerEditor
from diorama.panels.inspector.prefab_connection_editor import PrefabConnectionEditor
from diorama.panels.layers.picker import LayerPicker
from diorama.panels.widgets.number_edit import is_in_radians
from diorama.runtime.scene.diagnostics import ReferenceKind
from diorama.runtime.scene.fields.key_codes import KeyCode
from diorama.runtime.scene.fields.numbers import Integer
from diorama.runtime.scene.fields.text import Color
from diorama.runtime.scene.json_address import as_json
from diorama.runtime.scene.values import same_value
from tests.support.editor_driver import LEFT

# The scene under test must have this node and this action.
TARGET_PATH = "/root/Target"
TARGET_ACTION = "pause"


class Gesture(NamedTuple):
    name: str
    perform: Callable[[], None]
    address: tuple  # of the value that it changes
    is_expected: Callable[[Any, Any], bool]  # takes that value's JSON before and after
    is_shown: Callable[[], bool] = lambda: True  # a button shows no value


def gestures_for(widget):
    """Returns the gestures for a row's widget. A class of editor that is not listed here raises KeyError."""
    editor = widget.editor
    gestures = list(_GESTURES[type(editor)](editor, editor.row))
    if editor.row.is_removed_by_reset and widget.reset.isVisible():
        gestures.append(_removal(widget.reset, editor.row.address))
    return gestures


def _click(widget):
    assert widget.isVisible() and widget.isEnabled()
    QTest.mouseClick(widget, LEFT, pos=QPoint(8, 8))


def _type(field, text):
    _click(field)
    QTest.keyClick(field, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClicks(field, text or "\b")
    QTest.keyClick(field, Qt.Key.Key_Return)


def _choose(dropdown, index):
    assert dropdown.isVisible() and dropdown.isEnabled()
    QTest.keyClick(dropdown, Qt.Key.Key_Space)
    dropdown.view().setCurrentIndex(dropdown.model().index(index, 0))
    QTest.keyClick(dropdown.view(), Qt.Key.Key_Return)


def _equals(wanted):
    return lambda old, new: same_value(new, wanted)


def _typing(field, text, address, wanted):
    return Gesture(
        f"type {text!r}", partial(_type, field, text), address, _equals(wanted), lambda: field.text() == text
    )


def _flag(editor, row):
    box = editor.findChild(QCheckBox)
    on = not box.isChecked()

    def is_switched(old, new):
        is_off = new is False or new in ([], {})
        return is_off != on

    is_expected = is_switched if row.is_toggle else _equals(on)
    yield Gesture(
        "tick" if on else "untick", partial(_click, box), row.address, is_expected, lambda: box.isChecked() == on
    )


def _other_number(declared, old):
    """Returns a number near the old one, so that it is in range and keeps a pair of limits in order."""
    old = declared.clamp(3 if old is MIXED else round(old, 2))
    step = 1 if isinstance(declared, Integer) else 0.125
    return as_json(float(old + step if old + step <= declared.maximum else old - step), 4)


def _typed_and_stored(declared, old):
    """Returns the text of another number, and the value that it gives. An angle is typed in degrees."""
    number = _other_number(declared, old)
    if not is_in_radians(declared):
        return str(number), number
    degrees = int(math.degrees(number))
    return str(degrees), round(math.radians(degrees), 6)


def _number(editor, row):
    text, number = _typed_and_stored(row.definition, row.value)
    yield _typing(editor.findChild(QLineEdit), text, row.address, number)


def _vector(editor, row):
    def is_expected(axis, number, old, new):
        return new == pytest.approx([*old[:axis], number, *old[axis + 1 :]])

    for axis, field in enumerate(editor.findChildren(QLineEdit)):
        text, number = _typed_and_stored(row.definition, row.value[axis])
        yield _typing(field, text, row.address, None)._replace(is_expected=partial(is_expected, axis, number))


def _text(text, editor, row):
    field = editor.findChild(QLineEdit)
    if row.value != text:
        yield _typing(field, text, row.address, text)
    if row.value and row.value is not MIXED and not row.definition.required:
        yield _typing(field, "", row.address, "")


def _link(editor, row):
    if row.definition.kind is ReferenceKind.ACTION:
        return _text("dash" if row.value == TARGET_ACTION else TARGET_ACTION, editor, row)
    return _text(TARGET_PATH, editor, row)


def _color(editor, row):
    color = "#654321" if row.value == "#123456" else "#123456"
    yield _typing(editor.findChild(QLineEdit), color, row.address, color)


def _multiline_text(editor, row):
    field, text = editor.findChild(QPlainTextEdit), "Two\nlines"

    def paste_and_enter():
        _click(field.viewport())
        field.selectAll()
        field.insertPlainText(text)  # Enter, which starts a line, would also commit the first
        QTest.keyClick(field, Qt.Key.Key_Return)
        field.document().setModified(False)  # or leaving the field would store the new, empty line as well

    if row.value != text:
        yield Gesture("enter lines", paste_and_enter, row.address, _equals(text), lambda: text in field.toPlainText())


def _list(items, editor, row):
    field = editor.findChild(QLineEdit)
    if as_json(row.value) != items:
        yield _typing(field, ", ".join(map(str, items)), row.address, items)
    if row.value and row.value is not MIXED:
        yield _typing(field, "", row.address, [])


def _string_list(editor, row):
    return _list({Color: ["#123456", "red"], KeyCode: ["KeyJ", "Pad2"]}[type(row.definition.item)], editor, row)


def _number_list(editor, row):
    return _list([2, 5] if isinstance(row.definition.item, Integer) else [0.75, 0.25], editor, row)


def _choices(is_chosen, editor, row):
    dropdown = editor.findChild(QComboBox)
    for index in range(dropdown.count()):
        text = dropdown.itemText(index)
        if index != dropdown.currentIndex() and dropdown.model().item(index).isEnabled():
            yield Gesture(
                f"choose {text!r}",
                partial(_choose, dropdown, index),
                row.address,
                lambda old, new, text=text: is_chosen(new, text),
                lambda text=text: dropdown.currentText() == text,
            )


def _variant(editor, row):
    return _choices(lambda value, text: value.get(row.definition.tag, "none") == text, editor, row)


def _removal(button, address):
    *container, key = address

    def is_removed(old, new):
        if isinstance(old, dict):
            return new == {name: it for name, it in old.items() if name != key}
        return new == old[:key] + old[key + 1 :]

    return Gesture("remove", partial(_click, button), tuple(container), is_removed)


def _button(editor, row):
    button = editor.findChild(QToolButton)
    if row.definition is ADD_ITEM:
        address = row.address[:-1] if isinstance(row.address[-1], int) else row.address
        yield Gesture("add", partial(_click, button), address, lambda old, new: new and new[:-1] == old)
    else:
        yield _removal(button, (*row.address, *row.parts))


def _new_entry(editor, row):
    def is_added(old, new):
        return new == old | {"fresh": new["fresh"]} != old

    yield Gesture("add", partial(_type, editor.findChild(QLineEdit), "fresh"), row.address, is_added)


def _layers(editor, row):
    def add_layer():
        _click(editor.button)
        picker = next(it for it in editor.window().findChildren(LayerPicker) if it.isVisible())
        _type(picker.new_name, "fresh")
        picker.close()

    def untick_all():
        _click(editor.button)
        picker = next(it for it in editor.window().findChildren(LayerPicker) if it.isVisible())
        _click(picker.absent)
        picker.close()

    if row.value is None:
        yield Gesture("untick all", untick_all, row.address, _equals([]), lambda: editor.button.text() == "none")
    elif row.value is not MIXED and "fresh" not in row.value:
        yield Gesture(
            "add",
            add_layer,
            row.address,
            lambda old, new: new == [*old, "fresh"],
            lambda: "fresh" in editor.button.text(),
        )


def _nothing(editor, row):
    return ()


_GESTURES = {
    field_editors.FlagEditor: _flag,
    field_editors.NumberEditor: _number,
    field_editors.VectorEditor: _vector,
    field_editors.TextEditor: partial(_text, "word"),
    field_editors.MultilineTextEditor: _multiline_text,
    field_editors.ColorEditor: _color,
    field_editors.StringListEditor: _string_list,
    field_editors.NumberListEditor: _number_list,
    field_editors.ChoiceEditor: partial(_choices, same_value),
    field_editors.VariantEditor: _variant,
    field_editors.ButtonEditor: _button,
    field_editors.NewEntryEditor: _new_entry,
    link_editors.LinkEditor: _link,
    link_editors.FileEditor: partial(_text, "some.file"),
    link_editors.GroupsEditor: partial(_list, ["red", "blue"]),
    LayerEditor: _layers,
    art_editors.RegionEditor: partial(_list, [1, 2, 4, 3]),
    art_editors.TransparentColorEditor: _color,
    art_editors.RepeatSizeEditor: _vector,
    art_editors.CameraLimitEditor: _vector,
    # These only show something.
    field_editors.SummaryEditor: _nothing,
    field_editors.ReadoutEditor: _nothing,
    field_editors.NoteEditor: _nothing,
    art_editors.PointsEditor: _nothing,
    # These open a menu or a dialog, which tests of their own drive.
    BehaviorEditor: _nothing,
    connection_editors.ConnectionEditor: _nothing,
    PrefabConnectionEditor: _nothing,
    connection_editors.AddConnectionEditor: _nothing,
    NodePropertiesEditor: _nothing,  # test_custom_properties.py drives it
}
