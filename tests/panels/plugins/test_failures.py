"""A plug-in that fails is named and switched off, and the editor goes on."""

import copy
from functools import partial

import PySide6
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox, QPushButton, QWidget

from tests.support.editor_driver import drag, mouse
from tests.support.plugins import (
    click_fix,
    click_switch,
    dock_titled,
    flush_events,
    listed,
    log_of,
    menu_texts,
    open_dialog,
    open_trusted,
    problem_items,
    write_project,
)
from tests.support.scenes import box, node, scene

LEVEL = scene(node("Ball", "RigidBody3D", collider=box(1, 1, 1)))
GOOD = "def register(editor):\n    editor.add_command('good', 'Good', print)\n"

# It fails at the place that the file `where` names, so that one window can try every place.
FRAGILE = """
import sys
from pathlib import Path
from PySide6.QtWidgets import QLabel, QPushButton

WHERE, HOW = Path(__file__).with_name("where").read_text().split(" ", 1)

def step(name):
    if name == WHERE:
        eval(HOW)

step("import")

def register(editor):
    def edit_and(name):
        with editor.scene.edit("Half") as edit:
            edit.add({"type": "Node"})
            step(name)

    class Button(QPushButton):
        def paintEvent(self, event):
            step("paint")

        def showEvent(self, event):
            step("shown")

        def hideEvent(self, event):
            step("hidden")

        def sizeHint(self):
            step("size")
            return super().sizeHint()

    class Label(QLabel):
        def showEvent(self, event):
            step("row_shown")

        def hideEvent(self, event):
            step("row_hidden")

    def dock():
        step("dock")
        button = Button(objectName="fragile")
        button.clicked.connect(lambda: edit_and("slot"))
        return button

    def field_editor(field):
        step("field")
        field.on_changed(lambda value: step("show"))
        return Label(objectName="fragile")

    editor.on_unload(lambda: editor.log("unloaded"))
    enabled = lambda: editor.scene.selection and not step("enabled")
    editor.add_command("c", "Fragile Command", lambda: edit_and("command"), menu="Mine", enabled=enabled)
    editor.add_tool(
        "t", "Fragile Tool", hover=lambda e: step("hover"),
        press=lambda e: edit_and("press"), drag=lambda e: step("drag"), release=lambda e: step("release"),
    )
    editor.add_check("k", lambda node: step("check") or "Fragile warning", fix=lambda node: edit_and("fix"))
    editor.add_field_editor("f", "mass", field_editor)
    editor.on_scene_changed(lambda: step("scene"))
    editor.on_selection_changed(lambda: step("selection"))
    editor.add_dock("d", "Fragile Dock", dock)
    step("register")
"""


def use_tool(editor):
    editor.window.commands["tool.plugin.t"].trigger()
    mouse(editor.viewport, "Move", (50, 50), Qt.MouseButton.NoButton)
    drag(editor.viewport, (50, 50), (200, 200))


def run_command(editor):
    editor.select("Ball")
    editor.window.commands["plugin.c"].trigger()


def edit_and_undo(editor):
    editor.add("Crate")
    editor.window.commands["undo"].trigger()


def select_and_deselect(editor):
    editor.select("Ball")
    flush_events()
    editor.edited_scene.selection.set([])


def click_button(editor):
    QTimer.singleShot(0, editor.window.findChild(QPushButton, "fragile").click)


TRIGGERS = {
    **dict.fromkeys(["import", "register", "dock", "check", "paint", "shown", "size"], lambda editor: None),
    **dict.fromkeys(["enabled", "field", "show", "row_shown", "selection"], lambda editor: editor.select("Ball")),
    **dict.fromkeys(["hover", "press", "drag", "release"], use_tool),
    "command": run_command,
    "scene": edit_and_undo,
    "fix": lambda editor: click_fix(editor, "Fragile warning"),
    "slot": click_button,
    "hidden": lambda editor: QTimer.singleShot(0, dock_titled(editor, "Fragile Dock").close),
    "row_hidden": select_and_deselect,
}


@pytest.mark.parametrize(
    ("how", "places", "cause"),
    [
        ("1 / 0", TRIGGERS, "ZeroDivisionError"),
        ("exit()", ["import", "command", "slot"], "RuntimeError: A plug-in can't exit"),
        ("sys.exit(3)", ["drag", "slot", "paint"], "RuntimeError: A plug-in can't exit"),
        ("(_ for _ in ()).throw(SystemExit(3))", ["register", "command", "paint"], "SystemExit: 3"),
    ],
)
def test_a_failure_anywhere_removes_the_plugin_and_nothing_else(editor, crash_reporter, tmp_path, how, places, cause):
    path = write_project(tmp_path / "project", LEVEL, fragile=FRAGILE, good=GOOD)
    where = path.parent / "plugins" / "where"
    where.write_text("nowhere None")
    open_trusted(editor, path)
    before = copy.deepcopy(editor.data)
    for place in places:
        editor.edited_scene.selection.set([])
        editor.window.log.clear()
        where.write_text(f"{place} {how}")
        editor.session.plugins.reload()
        flush_events()
        TRIGGERS[place](editor)
        editor.qtbot.waitUntil(lambda: "The plug-in fragile failed, and was switched off." in log_of(editor))
        flush_events()
        log = log_of(editor)
        assert log.count("was switched off") == 1 and cause in log and "plugins/fragile.py, line 9" in log, place
        assert place == "import" or log.count("fragile: unloaded") >= 1, place
        assert editor.data == before and not editor.edited_scene.document.has_open_transaction, place
        texts = menu_texts(editor)
        assert "Good" in texts and not [it for it in texts if "Fragile" in it], place
        assert not editor.window.findChildren(QWidget, "fragile") and not dock_titled(editor, "Fragile Dock"), place
        assert not editor.window.findChildren(QMessageBox) and editor.session.toolbox.current.id == "move", place
        editor.qtbot.waitUntil(lambda: not problem_items(editor, "Fragile"))


def test_each_mistake_is_told_with_its_file_and_line(editor, crash_reporter, tmp_path):
    register = "from PySide6.QtCore import QTimer\ndef register(editor):\n    "
    mistakes = {
        "a_first": (register + "editor.add_command('same', 'A', print)", ""),
        "b_second": (register + "editor.add_command('same', 'B', print)", "line 3: ValueError: The plug-in a_first"),
        "syntax": ("\ndef register(editor:\n", "line 1: SyntaxError"),
        "empty": ("", "TypeError: A plug-in needs a function register(editor)"),
        "helped": ("import _helper", "called from plugins/helped.py, line 1"),
        "arity": ("x = 1\ndef register(): pass", "line 2: TypeError: register() takes 0"),
        "dock": (
            register + "editor.add_dock('d', 'D', lambda: 3)",
            "line 3: TypeError: 'create' must return a QWidget",
        ),
        "check": (register + "editor.add_check('c', lambda node: True)", "line 3: TypeError: A check must return"),
        "writer": (register + "editor.scene.edit('x').__enter__()", "line 3: EditError: Only a command"),
        "slot": (register + "def my_slot(a, b): pass\n    QTimer.singleShot(0, my_slot)", "line 3: TypeError"),
        "with.dot": ("", "a dot in its name"),
    }
    if PySide6.__version_info__ < (6, 9):
        del mistakes["slot"]  # it leaves the error of a single-shot timer unreported
    files = {name: code for name, (code, _) in mistakes.items()}
    open_trusted(editor, write_project(tmp_path / "project", LEVEL, _helper="{}['<b>']", **files))
    dialog = open_dialog(editor)
    editor.qtbot.waitUntil(lambda: listed(dialog)["check"][1] == "Failed")
    for row, name in enumerate(sorted(mistakes)):
        dialog.list.setCurrentItem(dialog.list.topLevelItem(row))
        assert listed(dialog)[name] == ("Project", "Failed" if mistakes[name][1] else "On")
        assert mistakes[name][1] in dialog.details.toPlainText() and f"{name}.py" in dialog.details.toPlainText()
    assert "plugins/_helper.py, line 1: KeyError: '<b>'" in log_of(editor)
    assert not editor.window.findChildren(QMessageBox)
    dialog.close()


def test_code_that_outlives_its_plugin_is_reported_once_and_can_edit_nothing(editor, crash_reporter, tmp_path):
    code = """
        from PySide6.QtCore import QTimer
        from PySide6.QtWidgets import QApplication

        def register(editor):
            def tick():
                with editor.scene.edit("Late") as edit:
                    edit.add({"type": "Node"})

            QTimer(QApplication.instance(), objectName="leftover").timeout.connect(tick)
    """
    open_trusted(editor, write_project(tmp_path / "project", LEVEL, ticker=code))
    dialog = open_dialog(editor)
    click_switch(dialog, "ticker")
    dialog.close()
    timer = QApplication.instance().findChild(QTimer, "leftover")
    ticks = []
    timer.timeout.connect(lambda: ticks.append(True))
    timer.start(1)
    editor.qtbot.waitUntil(lambda: len(ticks) >= 3)
    editor.qtbot.waitUntil(lambda: "still ran" in log_of(editor))
    timer.stop()
    timer.deleteLater()
    assert log_of(editor).count("Code of the plug-in ticker still ran") == 1 and not editor.history.count()
    assert not editor.window.findChildren(QMessageBox)


def test_a_method_of_the_api_can_be_a_slot_itself(editor, crash_reporter, api):
    level = api(LEVEL).scene
    ball = level.find("Ball")
    with level.edit("Remove") as edit:
        edit.remove(ball)
    QTimer.singleShot(0, partial(level.select, [ball]))
    editor.qtbot.waitUntil(lambda: "keeper: 'Ball' is no longer in the current scene." in log_of(editor))
    assert not editor.window.findChildren(QMessageBox)


def test_an_endless_loop_is_interrupted_and_its_edit_undone(editor, tmp_path, impatient_watchdog):
    code = """
    def register(editor):
        def spin():
            with editor.scene.edit("Half") as edit:
                edit.remove(editor.scene.find("Ball"))
                while True: pass
        editor.add_command("spin", "Spin Around", spin)
    """
    open_trusted(editor, write_project(tmp_path, LEVEL, spinner=code))
    editor.run("Spin Around")
    flush_events()
    assert "plugins/spinner.py, line 5: ScriptTimeout" in log_of(editor)
    assert editor.node("Ball") and not editor.edited_scene.document.has_open_transaction
