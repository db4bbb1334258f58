"""Choosing a linked level in the inspector and in the connection dialog."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolButton

from diorama.panels.dialogs.connection import ConnectionDialog
from tests.support.editor_driver import LEFT
from tests.support.linked_levels import LAYOUTS, exit_wire, flow, level, write_game
from tests.support.scenes import scene, write


def problem_codes(editor):
    checks = editor.session.checks
    checks.run()
    return [it.diagnostic.code for it in checks.diagnostics]


def test_the_next_level_is_picked_in_the_inspector_and_its_warning_goes(editor, tmp_path):
    two = write(tmp_path / "game/more/two.scene.json", scene())
    editor.window.files.open_path(write(tmp_path / "game/one.scene.json", level(flow(nextScene="tow.json"))))
    assert problem_codes(editor) == ["missing-scene"]
    editor.select("Exit")
    with editor.answering_dialogs(two):
        QTest.mouseClick(editor.row("script.props.nextScene").editor.findChild(QToolButton), LEFT)
    assert editor.node("Exit").behavior.next_scene == "more/two.scene.json" and "assets" not in editor.data
    assert problem_codes(editor) == []


def test_a_level_is_picked_for_a_connection_from_where_its_flow_looks(editor, tmp_path):
    first, prefabs = LAYOUTS["argument for a prefab's flow"]
    misspelt = first | {"connections": [exit_wire("Part/Exit", "changeScene", "tow.json")]}
    editor.window.files.open_path(write_game(tmp_path / "game", (misspelt, prefabs)))
    assert problem_codes(editor) == ["missing-scene"]
    dialog = ConnectionDialog(editor.window, editor.edited_scene, None, 0)
    dialog.open()
    button = dialog.arguments.own.editors[0].button
    with editor.answering_dialogs(tmp_path / "game/more/two.scene.json"):
        QTest.mouseClick(button, LEFT)
        dialog.accept()
    assert editor.data["connections"] == first["connections"] and problem_codes(editor) == []


def test_the_warnings_go_once_the_missing_level_has_been_made(editor, tmp_path):
    data = level(flow(nextScene="two.json"), wires=[exit_wire("Exit", "changeScene", "three.json")])
    editor.window.files.open_path(write(tmp_path / "one.json", data))
    for missing, name in ((2, "three.json"), (1, "two.json")):
        assert problem_codes(editor) == ["missing-scene"] * missing
        write(tmp_path / name, scene())
    assert problem_codes(editor) == []
