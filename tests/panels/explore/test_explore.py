"""Play > Explore in the real window. All but the last tests use hand-made findings in place of a search."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from diorama.editor.edited_scene import EditedScene
from diorama.editor.explore.findings import Exploration, Surprise, SurpriseKind, TargetKind, TargetResult, Trap
from diorama.editor.explore.search import search
from diorama.editor.exploring import runner
from diorama.editor.exploring.colors import MAP_COLORS
from diorama.editor.settings.script_trust import set_trusted
from diorama.panels.explore import markers
from diorama.panels.explore.markers import FindingMarkers
from diorama.runtime.input.tape import Tape
from tests.support.editor_driver import LEFT, grab_unsmoothed
from tests.support.explorations import ScriptedSearch, at, floor_map, proof
from tests.support.gameplay import area, player
from tests.support.keyframe_editing import door_scene
from tests.support.scenes import change, write
from tests.support.spaces import SPACE_2D


def level(space, *more):
    coins = [area(space, name, place, 0.3, "Pickup") for name, place in (("Low", (2, 0.5)), ("High", (-2, 6)))]
    return space.scene(space.block("Floor", (0, -0.5), (8, 1)), player(space), *coins, *more)


def findings(space):
    low = TargetResult("/root/Low", TargetKind.PICKUP, at(space, 2, 0.5), proof(space, 2, steps=370))
    high = TargetResult(
        "/root/High", TargetKind.PICKUP, at(space, -2, 6), None, at(space, -2, 3), "0.8 m too high", proof(space, -2)
    )
    return Exploration(
        map=floor_map(space), targets=(low, high), not_tried=("Explore does not swim.",), can_be_won=True
    )


@pytest.fixture(autouse=True)
def quick_polls(monkeypatch):
    monkeypatch.setattr(runner, "_POLL_MILLISECONDS", 5)


@pytest.fixture
def scripted(monkeypatch):
    monkeypatch.setattr(search, "search", scripted := ScriptedSearch())
    scripted.found = findings(SPACE_2D)
    scripted.may_finish.set()
    return scripted


def explore(editor):
    editor.window.commands["explore"].trigger()
    editor.qtbot.waitUntil(lambda: not editor.session.explore.results.search, timeout=120_000)


def texts(editor):
    summary = editor.window.explore.summary
    return [it.text() for it in (summary.headline, summary.outcome, summary.warning)]


def listed(editor):
    view = editor.window.explore.list
    return [view.item(row).text() for row in range(view.count())]


def problems(editor):
    panel = editor.window.problems
    rows = (panel.topLevelItem(row).text(1) for row in range(panel.topLevelItemCount()))
    return [it for it in rows if "Explore" in it]


def click_row(editor, start):
    view = editor.window.explore.list
    row = next(index for index, text in enumerate(listed(editor)) if text.startswith(start))
    view.doItemsLayout()
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualItemRect(view.item(row)).center())


def marker_pixels(editor):
    overlay = editor.viewport.findChild(FindingMarkers)
    return {it.title: pixel for it, pixel in overlay.centres().items()} if overlay.isVisible() else {}


def test_the_map_and_markers_are_painted_until_they_are_hidden(editor, space, scripted):
    def pixels_of_each_access():
        image = grab_unsmoothed(editor.viewport)[..., :3] / 255
        return [np.count_nonzero(np.abs(image - it).max(axis=2) < 0.02) for it in list(MAP_COLORS.values())[:4]]

    scripted.found = findings(space)
    editor.show(level(space))
    explore(editor)
    assert min(pixels_of_each_access()) > 10
    assert "Low" in marker_pixels(editor)
    assert editor.window.explore_legend.isVisible()
    editor.window.commands["explore_map"].trigger()
    assert (pixels_of_each_access(), marker_pixels(editor)) == ([0] * 4, {})
    assert not editor.window.explore_legend.isVisible()


def test_findings_are_listed_framed_watched_and_saved(editor, scripted, tmp_path):
    space = SPACE_2D
    trap = Trap(at(space, 3.5, 0.8), "/root/Floor", np.array([at(space, 3.5, 0)]), proof(space, 3.5))
    wall = Surprise(SurpriseKind.INVISIBLE_WALL, "/root/Floor", "Explore met a <b>wall</b>.", at(space, -3, 1))
    scripted.found = replace(findings(space), traps=(trap,), surprises=(wall,))
    editor.show(level(space))
    explore(editor)
    assert texts(editor) == ["1 of 2 targets reached", "Not won  ·  1 trap  ·  1 surprise", ""]
    assert listed(editor)[:3] == ["Not reached (1)", "High 0.8 m too high", "Traps (1)"]
    assert listed(editor)[-4:] == ["Reached (1)", "Low 6.2 s", "Not tried", "Explore does not swim."]
    assert problems(editor)[::2] == ["Explore did not reach this: 0.8 m too high.", wall.message]

    click_row(editor, "Floor")
    assert not editor.window.explore.watch.isEnabled()
    assert editor.edited_scene.selection.nodes == [editor.node("Floor")]
    click_row(editor, "High")
    assert editor.edited_scene.selection.nodes == []
    assert space.read(editor.viewport.view.eye) == pytest.approx([-2, 4.5])
    with editor.answering_dialogs(tmp_path / "high.tape.json"):
        editor.window.explore.save.click()
    assert Tape.read(tmp_path / "high.tape.json", {}).steps == 30

    click_row(editor, "Trap on Floor")
    editor.window.commands["tool.select"].trigger()
    editor.click(marker_pixels(editor)["Low"])
    run = editor.session.play_mode.run
    assert (run.game.ticks, run.game.start.steps) == (10, 370)
    editor.window.explore.watch_all.click()
    assert editor.session.play_mode.run.game.ticks == 0


def test_a_trap_is_watched_at_one_click_and_a_missed_target_at_the_second(editor, scripted, monkeypatch):
    space, labels = SPACE_2D, []
    trap = Trap(at(space, 0, 3), "", np.array([at(space, 3.5, 0)]), proof(space, 3.5, steps=45))
    scripted.found = replace(findings(space), traps=(trap,))
    monkeypatch.setattr(markers, "paint_labels", lambda _, __, shown: labels.append([text for *_, text in shown]))
    editor.show(level(space))
    explore(editor)
    click_row(editor, "High")
    editor.session.explore.select(None)
    editor.viewport.findChild(FindingMarkers).repaint()
    assert labels[-1] == ["0.8 m too high", "Trap: no way out"]

    def steps_watched_after_clicking(title):
        editor.click(marker_pixels(editor)[title])
        run = editor.session.play_mode.run
        return run and run.game.start.steps

    assert [steps_watched_after_clicking("High") for _ in range(2)] == [None, 30]
    editor.window.commands["stop"].trigger()
    assert steps_watched_after_clicking("Trap") == 45


def test_the_results_outlast_a_reload_of_the_file(editor, scripted, qtbot, tmp_path):
    path = write(tmp_path / "level.scene.json", level(SPACE_2D))
    editor.window.files.open_path(path)
    explore(editor)
    write(path, level(SPACE_2D, SPACE_2D.block("Step", (-2, 2), (1, 1))))
    qtbot.waitUntil(lambda: texts(editor)[2].startswith("Out of date"))
    assert editor.node("Step")
    assert texts(editor)[0] == "1 of 2 targets reached"
    explore(editor)
    assert list(scripted.calls[-1][1].old_tapes) == [scripted.found.targets[0].proof.tape]


def test_an_animation_preview_is_neither_explored_nor_an_edit(editor, scripted, qtbot):
    editor.show(data := door_scene(SPACE_2D))
    before = json.loads(json.dumps(data))
    editor.select("Door")
    editor.window.dock_layout.raise_dock("Animation")
    panel = editor.window.animation.panel
    qtbot.waitUntil(panel.tracks.dope_sheet.isVisible)
    QTest.mouseClick(panel.tracks.dope_sheet, LEFT, pos=QPoint(round(panel.tracks.axis.x_of(0.5)), 8))
    explore(editor)
    assert editor.node("Door").position != (0, -100)
    assert scripted.calls[-1][0].data == before
    qtbot.wait(20)
    assert not editor.session.explore.results.is_stale


def test_an_edit_marks_the_results_stale_and_a_rerun_gets_the_old_proofs(editor, scripted, qtbot):
    editor.show(level(SPACE_2D))
    explore(editor)
    change(editor.edited_scene, "High", "position", [0, -100])
    qtbot.waitUntil(lambda: texts(editor)[2].startswith("Out of date"))
    assert problems(editor)[0].startswith("Out of date")
    assert editor.window.explore_legend.title.text() == "Map is out of date"
    explore(editor)
    source, options = scripted.calls[-1]
    assert source.data == editor.data
    assert source.data is not editor.data
    assert list(options.old_tapes) == [scripted.found.targets[0].proof.tape]
    assert texts(editor)[2] == ""


def test_a_search_belongs_to_its_tab_and_says_when_it_is_unfinished(editor, scripted, qtbot):
    scenes, commands = editor.session.scenes, editor.window.commands
    low, high = scripted.found.targets
    scripted.found = replace(scripted.found, targets=(low, TargetResult(high.path, high.kind, high.position)))
    scripted.may_finish.clear()
    editor.show(level(SPACE_2D))
    change(first := editor.edited_scene, "High", "position", [0, -100])
    commands["explore"].trigger()
    qtbot.waitUntil(lambda: "Not reached so far (1)" in listed(editor))
    scenes.open_tab(EditedScene.new(2))
    assert (listed(editor), marker_pixels(editor), commands["cancel_explore"].isEnabled()) == ([], {}, False)
    scenes.switch_to(first)
    commands["cancel_explore"].trigger()
    qtbot.waitUntil(lambda: "did not finish" in texts(editor)[2])
    assert (texts(editor)[1], problems(editor)) == ("Not won so far  ·  No traps found so far", [])

    for close in (lambda: scenes.close_tab(first), editor.session.explore.close):
        commands["explore"].trigger()
        qtbot.waitUntil(lambda: scripted.running == 1)
        close()
        assert scripted.running == 0


def test_it_gets_unsaved_prefabs_and_only_trusted_scripts(editor, scripted, qtbot, tmp_path):
    (tmp_path / "behaviors").mkdir()
    (tmp_path / "behaviors/door.py").write_text("")
    prefab, path = tmp_path / "part.scene.json", tmp_path / "level.scene.json"
    prefab.write_text(json.dumps(SPACE_2D.scene(SPACE_2D.block("Step", (3, 0), (1, 1)))))
    path.write_text(json.dumps(level(SPACE_2D, {"name": "Part", "instance": prefab.name})))
    scenes, part, main = editor.session.scenes, EditedScene.open(prefab), EditedScene.open(path)
    scenes.replace_tab(part)
    scenes.open_tab(main)
    explore(editor)
    assert scripted.calls[-1][0].scripts is None
    assert texts(editor)[2] == "The folder is not trusted, so Explore skips door.py."
    change(part, "Step", "enabled", False)
    qtbot.waitUntil(lambda: editor.session.explore.results.is_stale)

    set_trusted(tmp_path, True)
    explore(editor)
    source = scripted.calls[-1][0]
    assert (source.scripts, source.unsaved_prefabs) == (tmp_path, {prefab: part.document.file.data})
    editor.play_paused()  # which reloads the scripts
    qtbot.wait(20)
    assert texts(editor)[2] == ""


def test_targets_are_marked_and_regions_are_added(editor, space):
    commands = editor.window.commands
    editor.show(level(space))
    before = json.dumps(editor.data)
    editor.edited_scene.selection.set([editor.node("Floor"), editor.node("Player")])
    commands["mark_target"].trigger()
    assert (editor.node("Player").groups, commands["mark_target"].isChecked()) == (("player", "explore-target"), True)
    commands["mark_target"].trigger()
    assert json.dumps(editor.data) == before

    editor.session.checks.run()
    warnings = len(editor.session.checks.diagnostics)
    commands["add_out_of_bounds"].trigger()
    region = editor.edited_scene.selection.primary
    assert (region.groups, editor.edited_scene.physics.has_body(region)) == (("out-of-bounds",), True)
    editor.session.checks.run()
    assert len(editor.session.checks.diagnostics) == warnings


@pytest.mark.long
def test_a_scene_that_cannot_be_explored_says_why(editor):
    editor.show(SPACE_2D.scene(SPACE_2D.block("Floor", (0, -0.5), (8, 1))))
    explore(editor)
    assert texts(editor)[2].startswith("The scene has no player")
    editor.show(level(SPACE_2D, {"name": "Part", "instance": "missing.scene.json"}))
    explore(editor)
    assert texts(editor)[2].startswith("The scene can't be explored until its errors are fixed. /root/Part: ")


def test_a_real_search_gives_a_tape_that_takes_the_coin_in_play(editor):
    coin = area(SPACE_2D, "Coin", (2, 0.5), 0.3, "Pickup")
    editor.show(SPACE_2D.scene(SPACE_2D.block("Floor", (0, -0.5), (8, 1)), player(SPACE_2D), coin))
    explore(editor)
    assert texts(editor)[::2] == ["1 of 1 target reached", ""]
    click_row(editor, "Coin")
    editor.window.explore.watch.click()
    game = editor.session.play_mode.run.game
    assert game.tree.find("Coin")
    game.tick(game.start.steps - game.ticks)
    assert not game.tree.find("Coin")
