"""The Problems dock."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from diorama.editor.checks.check import Check
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations import hierarchy
from tests.support.editor_driver import LEFT
from tests.support.plugins import problem_items
from tests.support.scenes import as_file, box, change, node, scene, write


def test_a_connection_left_dangling_is_reported_and_is_a_problem_until_it_is_removed(editor, qtbot):
    wire = {"signal": "triggerEnter", "from": "Plate", "to": "Door", "handler": "disable"}
    editor.show(scene(*(node(name, "Area3D", collider=box(1, 1, 1)) for name in ("Plate", "Door")), connections=[wire]))
    editor.select("Door")
    editor.press("Del")
    assert "the connection from Plate" in editor.window.statusBar().currentMessage()
    qtbot.waitUntil(
        lambda: (
            "'Door', which leads nowhere" in "".join(it.diagnostic.message for it in editor.session.checks.diagnostics)
        )
    )
    QTest.mouseClick(editor.row("connections[0]").reset, LEFT)
    qtbot.waitUntil(lambda: editor.session.checks.diagnostics == [])


class IsRoot(Check):
    id = "is-root"

    def warning(self, node, physics):
        return "" if node.parent else "It is the root."


def test_problems_follow_a_check_that_is_added_and_removed(editor, qtbot):
    problems = editor.window.problems
    editor.session.checks.rules.add(IsRoot())
    qtbot.waitUntil(lambda: problems.topLevelItem(0).text(1) == "It is the root.")
    editor.session.checks.rules.remove("is-root")
    qtbot.waitUntil(lambda: problems.topLevelItem(0).text(0) == "No problems")


class CountsCalls(Check):
    id = "counts-calls"
    calls = 0

    def warning(self, node, physics):
        self.calls += 1
        return ""


@pytest.fixture
def mid_run(editor, monkeypatch):
    """Makes each time slice one step long. Gives a function that returns once a run is among the nodes."""
    monkeypatch.setattr("diorama.editor.time_slicer.SLICE_SECONDS", 0)
    counter = CountsCalls()
    editor.session.checks.rules.add(counter)

    def wait():
        calls = counter.calls
        while counter.calls == calls:
            QApplication.processEvents()
        assert not editor.session.checks.is_up_to_date

    return wait


def ghosts(count):
    """Returns a scene of bodies that lack colliders."""
    return scene(*(node(f"G{n}", "StaticBody3D") for n in range(count)))


def listed(editor):
    problems = editor.window.problems
    return [problems.topLevelItem(row).text(0).strip() for row in range(problems.topLevelItemCount())]


def test_problems_claims_nothing_before_the_first_run_and_keeps_the_last_results_during_the_next(editor, mid_run):
    editor.show(ghosts(3))
    mid_run()
    assert listed(editor) == ["Checking…"]
    editor.qtbot.waitUntil(lambda: listed(editor) == ["/root/G0", "/root/G1", "/root/G2"])
    first_item = editor.window.problems.topLevelItem(0)
    hierarchy.delete(editor.edited_scene, [editor.node("G2")])
    mid_run()
    assert listed(editor) == ["/root/G0", "/root/G1", "/root/G2"]
    editor.qtbot.waitUntil(lambda: listed(editor) == ["/root/G0", "/root/G1"])
    assert editor.window.problems.topLevelItem(0) is first_item


def test_a_run_survives_an_edit_an_undo_play_and_a_closed_tab(editor, mid_run):
    scenes = editor.session.scenes
    editor.show(ghosts(3))
    mid_run()
    hierarchy.delete(editor.edited_scene, [editor.node("G0"), editor.node("G1")])
    mid_run()
    editor.edited_scene.document.undo()
    mid_run()
    scenes.open_tab(EditedScene(as_file(ghosts(9)), is_on_disk=False))
    mid_run()
    scenes.close_tab(scenes.current)
    mid_run()
    editor.window.play_controller.play()
    assert editor.session.play_mode.run
    editor.qtbot.waitUntil(lambda: listed(editor) == ["/root/G0", "/root/G1", "/root/G2"])


def test_a_long_list_is_cut_short_and_follows_an_edit(editor, qtbot):
    editor.show(ghosts(502))
    problems = editor.window.problems
    qtbot.waitUntil(lambda: problems.topLevelItemCount() == 501)
    assert problems.topLevelItem(500).text(1).startswith("2 more.")
    hierarchy.delete(editor.edited_scene, editor.edited_scene.tree.root.children[:3])
    qtbot.waitUntil(lambda: listed(editor) == [f"/root/G{n}" for n in range(3, 502)])


def test_a_button_that_changes_to_no_scene_is_a_problem_until_it_has_one(editor, qtbot, tmp_path):
    write(tmp_path / "level.scene.json", scene())
    flow = node("Flow", "Node", script={"name": "GameFlow", "props": {"pauseAction": "", "restartAction": ""}})
    wire = {"from": "Hud/Play", "signal": "pressed", "to": "Flow", "handler": "changeScene"}
    menu = scene(node("Hud", "HudLayer", node("Play", "UiButton")), flow, connections=[wire])
    editor.window.files.open_path(write(tmp_path / "menu.scene.json", menu))
    qtbot.waitUntil(lambda: bool(problem_items(editor, "nowhere to go")))
    editor.select("Flow")
    editor.enter("script.props.nextScene", "level.scene.json")
    qtbot.waitUntil(lambda: not problem_items(editor, "nowhere to go"))


def test_a_connection_to_a_clip_is_a_problem_while_the_clip_is_missing(editor, qtbot):
    clips = {"Open": {"length": 1}, "Shut": {"length": 1}}
    wire = {"from": "Clock", "signal": "timeout", "to": "Door", "handler": "play", "args": ["Open"]}
    editor.show(scene(node("Clock", "Timer"), node("Door", "AnimationPlayer", clips=clips), connections=[wire]))
    change(editor.edited_scene, "Door", "clips", {"Shut": {"length": 1}})
    qtbot.waitUntil(lambda: bool(problem_items(editor, "'Open'")))
    editor.edited_scene.document.undo()
    qtbot.waitUntil(lambda: not problem_items(editor, "'Open'"))
