"""A project's Python scripts: in the editor, and from the API."""

import pytest
from PySide6.QtTest import QTest

import diorama
from diorama.panels.dialogs.new_script import NewScriptDialog
from tests.support.gameplay import behavior_node, script, signal_connection
from tests.support.scenes import node, scene, write

SOURCE = """from pathlib import Path
import diorama

Path(__file__).with_suffix(".ran").touch()


class Riser(diorama.Behavior):
    speed = diorama.Length(60, "How fast.", "/s")
    signals, readable = ("rose",), ("steps",)
    steps = 0

    def fixed_update(self, game):
        self.steps += 1
        self.node.position = (0, self.node.position[1] + self.speed * game.dt, 0)
        self.emit("rose", self.steps)


class Beacon(diorama.Node3D):
    glow = diorama.Number(0.0, "How bright.")

    @diorama.handler("shine", diorama.Number(0, "amount"))
    def shine(self, amount):
        self.glow = amount
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "behaviors").mkdir()
    (tmp_path / "behaviors" / "mine.py").write_text(SOURCE)
    things = (node("Lift", "Node3D", script=script("Riser")), node("Lamp", "Beacon"))
    return write(
        tmp_path / "a.scene.json", scene(*things, connections=[signal_connection("Lift", "rose", "Lamp", "shine")])
    )


def rewrite(project, old, new):
    (project.parent / "behaviors" / "mine.py").write_text(SOURCE.replace(old, new))


def test_scripts_run_only_when_their_folder_is_named(project):
    assert diorama.run(project, 3)["nodes"]["/root/Lift"]["position"] == [0, 0, 0]
    assert "trust" in diorama.check(project)[0].message and not list(project.parent.rglob("*.ran"))
    nodes = diorama.run(project, 3, scripts=project.parent / "behaviors")["nodes"]
    assert (nodes["/root/Lift"]["script"]["steps"], nodes["/root/Lamp"]["props"]["glow"]) == (3, 3)


@pytest.mark.parametrize(("broken", "line"), [("self.steps += 1 / 0", 13), ("self.steps +=", 13), ("exit()", 13)])
def test_an_error_names_its_file_and_line(project, broken, line):
    rewrite(project, "self.steps += 1", broken)
    with pytest.raises((diorama.GameError, diorama.SceneError), match=rf"mine\.py, line {line}"):
        diorama.run(project, 1, scripts=project.parent / "behaviors")


def test_the_editor_asks_for_trust_shows_the_props_and_reloads_on_each_play(editor, project):
    editor.window.files.open_path(project)
    editor.play_paused()
    editor.press("F8")
    bar = editor.window.viewport_dock.trust_bar
    assert bar.isVisible() and not list(project.parent.rglob("*.ran"))
    with editor.answering_dialogs():
        bar.trust.click()
    editor.select("Lift")
    editor.enter("script.props.speed", "120")
    assert not bar.isVisible() and editor.node("Lamp").glow == 0
    rewrite(project, "self.steps += 1", "self.steps += 10")
    game = editor.play_paused()
    editor.step(2)
    assert (editor.node("Lamp").glow, editor.node("Lift").position[1]) == pytest.approx(
        (10 * game.ticks, 2 * game.ticks)
    )
    editor.window.inspector.refresh()
    assert [row.value for row in editor.window.inspector.rows if row.label == "Steps"]


def test_an_exception_pauses_the_game_and_shows_its_line(editor, project, qtbot):
    rewrite(project, "self.steps += 1", "self.steps += 1 / 0")
    editor.window.files.open_path(project)
    editor.window.commands["trust_scripts"].trigger()
    editor.press("F5")
    qtbot.waitUntil(lambda: editor.window.play_controller.paused)
    assert "behaviors/mine.py, line 13: /root/Lift: ZeroDivisionError" in editor.window.log.toPlainText()


def test_an_endless_loop_pauses_the_game_and_stop_works(editor, project, qtbot, impatient_watchdog):
    rewrite(project, "self.steps += 1", "while True: pass")
    editor.window.files.open_path(project)
    editor.window.commands["trust_scripts"].trigger()
    editor.press("F5")
    qtbot.waitUntil(lambda: editor.window.play_controller.paused)
    assert "behaviors/mine.py, line 13: /root/Lift: ScriptTimeout" in editor.window.log.toPlainText()
    editor.press("F8")
    assert not editor.session.play_mode.run
    rewrite(project, 'Path(__file__).with_suffix(".ran").touch()', "while True: pass")
    editor.window.files.file_watcher.check_files()
    editor.session.checks.run()
    assert any("line 4: ScriptTimeout" in it.problem.message for it in editor.session.checks.diagnostics)


def test_new_script_writes_a_starter_that_runs_on_the_selected_node(editor, tmp_path):
    editor.window.files.open_path(
        write(tmp_path / "b.scene.json", scene(node("Clock", "Node"), behavior_node("Other", "Wallet")))
    )
    editor.select("Clock")
    editor.window.commands["new_script"].trigger()
    dialog = editor.visible_popup(NewScriptDialog)
    dialog.name.clear()
    QTest.keyClicks(dialog.name, "TickTock\r")
    editor.activate()
    editor.play_paused()
    editor.step(65)
    assert (tmp_path / "behaviors" / "tick_tock.py").exists() and editor.node("Clock").behavior.count == 1
