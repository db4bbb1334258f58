"""Typing and scrubbing in the inspector's fields."""

import json

import pytest
from PySide6.QtCore import QLocale, QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QColorDialog, QComboBox, QLabel, QLineEdit, QToolButton

from diorama.editor.operations.add_node import node_types_for
from diorama.panels.widgets.line_edit import MultilineEdit
from diorama.runtime.behaviors.built_in import BUILT_IN_BEHAVIORS
from tests.support.editor_driver import LEFT, drag, dragging, mouse
from tests.support.scenes import node, scene


def test_a_value_typed_without_enter_is_saved(editor, tmp_path):
    with editor.answering_dialogs(tmp_path / "a.scene.json"):
        editor.press("Ctrl+S")
    editor.select("Ground")
    editor.start_typing("friction", "0,25")
    editor.press("Ctrl+S")
    assert json.loads((tmp_path / "a.scene.json").read_bytes())["root"]["children"][0]["props"]["friction"] == 0.25


def test_a_value_typed_without_enter_is_in_the_game(editor):
    editor.select("Player")
    editor.start_typing("mass", "70")
    editor.press("F5")
    assert editor.session.play_mode.run.tree.find("Player").mass == 70


def test_a_value_typed_without_enter_goes_to_the_node_that_it_was_typed_for(editor):
    editor.select("Ground")
    editor.start_typing("position", "7")
    editor.edited_scene.selection.set([editor.node("Sun")])
    assert (editor.node("Ground").position[0], editor.node("Sun").position[0]) == (7, -3)


def test_tab_lands_all_three_and_a_rotation_reads_the_same_after_reopening(editor, tmp_path):
    editor.select("Ground")
    editor.start_typing("rotation", "90\t90\t90")
    with editor.answering_dialogs(tmp_path / "a.scene.json"):
        editor.press("Ctrl+S")
    editor.window.files.open_path(tmp_path / "a.scene.json")
    editor.select("Ground")
    assert [editor.field("rotation", axis).text() for axis in range(3)] == ["90", "90", "90"]


def test_tabbing_through_fields_and_typing_nonsense_change_nothing(editor):
    editor.select("Player")
    for text in ("abc", "nan", "", "0"):
        editor.enter("position", text)
    editor.start_typing("position", "\t" * 25)
    assert (editor.history.count(), editor.field("position").text()) == (0, "0")


def test_the_reason_for_refusing_a_value_is_still_shown_after_enter(editor):
    editor.select("Player")
    editor.enter("mass", "heavy")
    assert "That is not a number" in editor.tooltip()


def test_the_wheel_changes_no_value(editor):
    editor.select("Player/Controller")
    for widget in [*editor.window.inspector.findChildren(QLineEdit), *editor.window.inspector.findChildren(QComboBox)]:
        widget.setFocus()
        place, still = QPointF(5, 5), Qt.ScrollPhase.NoScrollPhase
        wheel = QWheelEvent(
            place, place, QPoint(), QPoint(0, -120), Qt.MouseButton.NoButton, Qt.NoModifier, still, False
        )
        QApplication.sendEvent(widget, wheel)
    editor.session.scenes.commit_pending()
    assert editor.history.count() == 0


def test_scrubbing_is_live_one_step_and_cancelled_by_escape(editor):
    editor.select("Ground/Mesh")
    field, ground = editor.field("size"), editor.node("Ground")
    with dragging(field, (10, 10), (110, 10)):
        assert editor.edited_scene.physics.bounds_of(ground)[1, 0] == pytest.approx(8.5)
    with dragging(field, (10, 10), (60, 10)):
        QTest.keyClick(field, Qt.Key.Key_Escape)
        mouse(field, "Move", (90, 10))
    assert (editor.node("Ground/Mesh").size, editor.history.count()) == ((17, 0.5, 16), 1)


def test_scrubbing_stops_at_the_fields_limit(editor):
    editor.select("Player")
    drag(editor.field("mass"), (80, 10), (-300, 10))
    editor.session.checks.run()
    assert 0 < editor.node("Player").mass < 0.01
    assert editor.session.checks.diagnostics == []


def test_reset_shows_only_on_a_changed_value_and_removes_it(editor):
    editor.select("Player")
    assert (editor.row("mass").reset.isVisible(), editor.row("friction").reset.isVisible()) == (False, True)
    QTest.mouseClick(editor.row("friction").reset, LEFT)
    assert "friction" not in editor.node("Player").sources[0].raw["props"]
    assert editor.field("friction").text() == "0.5"


@pytest.mark.parametrize("accepted", [True, False])
def test_the_colour_picker_previews(editor, accepted):
    editor.select("Ground/Mesh")
    QTest.mouseClick(editor.row("material.color").findChild(QToolButton, "swatch"), LEFT)
    dialog = editor.window.findChild(QColorDialog)
    for name in ("#102030", "#ff8800"):
        dialog.setCurrentColor(QColor(name))
        assert editor.node("Ground/Mesh").material["color"] == name
    dialog.done(accepted)
    assert (editor.node("Ground/Mesh").material["color"] == "#ff8800", editor.history.count()) == (accepted, accepted)


def test_with_nothing_selected_it_edits_the_scenes_settings(editor):
    editor.enter("physics.gravity", "-3", index=1)
    editor.enter("input.jump.keys", "KeyJ, Pad2")
    QTest.mouseClick(editor.row("environment.sky").findChild(QCheckBox), LEFT, pos=QPoint(10, 10))
    editor.enter("environment.background", "ff0000")
    assert editor.data["physics"] == {"gravity": [0, -3, 0]}
    assert editor.data["input"]["jump"]["keys"] == ["KeyJ", "Pad2"]
    assert editor.data["environment"]["background"] == "#ff0000" and "sky" not in editor.data["environment"]


def test_every_node_type_has_rows_with_help_that_fit_the_panel(editor, space):
    editor.window.files.new(space.dimension)
    inspector = editor.window.inspector
    for node_type in node_types_for(editor.edited_scene):
        editor.add(node_type.__name__)
        QApplication.processEvents()
        assert type(inspector.node) is node_type
        assert all(row.definition.help for row in inspector.rows)
        assert inspector.widget().width() <= inspector.viewport().width()


def test_every_behaviour_has_rows_that_fit_the_panel(editor, space):
    kinds = [it for it in BUILT_IN_BEHAVIORS if it.dimension in (None, space.dimension)]
    editor.show(space.scene(*(space.block(it.__name__, (0, 0), (1, 1), script={"name": it.__name__}) for it in kinds)))
    inspector = editor.window.inspector
    for kind in kinds:
        editor.select(kind.__name__)
        assert editor.row("script.props.enabled") and inspector.widget().width() <= inspector.viewport().width()


def test_a_field_that_is_pressed_as_the_selection_changes_edits_nothing(editor):
    editor.select("Ground")
    field = editor.field("rotation")
    mouse(field, "ButtonPress", (10, 10))
    editor.edited_scene.selection.set([editor.node("Player/Controller")])
    for kind, x in (("Move", 40), ("Move", 80), ("ButtonRelease", 80)):
        mouse(field, kind, (x, 10))
    assert editor.history.count() == 0


def test_users_text_is_never_rich_text(editor):
    editor.select("Ground")
    editor.window.inspector.name.setFocus()
    editor.window.inspector.name.selectAll()
    editor.type("<h1>A&B\r")
    assert editor.edited_scene.selection.primary.name == "<h1>A&B"
    editor.press("Ctrl+D")
    assert editor.window.commands["undo"].text() == "&Undo Duplicate <h1>A&&B"
    assert not [
        it for it in editor.window.findChildren(QLabel) if "<h1>" in it.text() and it.textFormat() != Qt.PlainText
    ]


@pytest.mark.parametrize(
    ("text", "value"), [("360/8", 45), ("-(1+2)*2", -6), ("007", 7), ("1.05 m", 1.05), ("1/0", 0), ("2**9", 0)]
)
def test_number_fields_do_plain_arithmetic(editor, text, value):
    editor.select("Ground")
    editor.enter("position", text)
    assert editor.node("Ground").position[0] == value


def test_the_keyboard_goes_back_to_the_viewport_and_never_to_some_other_field(editor):
    editor.select("Ground")
    editor.enter("friction", "1")
    assert editor.viewport.hasFocus()
    editor.choose("collider", "box")
    editor.row("collider").findChild(QComboBox).setFocus()
    editor.add("Light")
    assert editor.viewport.hasFocus()


def test_a_labels_text_is_typed_and_saved_without_enter(editor, tmp_path):
    editor.show(scene(node("Sign", "Label"), dimension=2))
    editor.select("Sign")
    editor.row("text").findChild(MultilineEdit).setFocus()
    editor.type("Go")
    editor.press("Return")
    editor.type("home")
    with editor.answering_dialogs(tmp_path / "a"):
        editor.press("Ctrl+S")
    assert '"Go\\nhome"' in (tmp_path / "a.scene.json").read_text("utf-8")


@pytest.mark.parametrize("typed", ["2,5", "2.5"])
def test_a_number_is_typed_with_a_comma_or_a_point_in_a_german_locale(editor, typed):
    editor.window.setLocale(QLocale("de_DE"))
    editor.select("Ground")
    editor.enter("position", typed)
    assert editor.node("Ground").position[0] == 2.5
