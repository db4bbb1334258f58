"""Starting, pausing and stopping Play in the editor."""

import gc
import json
import weakref
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from diorama.runtime.host import game_loop
from diorama.runtime.nodes.controllers.respawn import Respawn
from tests.support.editor_driver import mouse, xdotool
from tests.support.leaks import resource_counts
from tests.support.scenes import node, scene, write


def test_the_editors_state_survives_play_and_stop(editor):
    for _ in range(45):
        editor.add("Light")
    editor.add("Crate")
    editor.add("Ball")
    editor.press("Ctrl+Z")
    editor.select("Player/Skin")
    tree, inspector = editor.window.tree, editor.window.inspector
    tree.verticalScrollBar().setValue(4)
    editor.row("size")
    inspector.verticalScrollBar().setValue(20)

    def state():
        return (
            json.dumps(editor.data),
            (editor.history.index(), editor.history.count(), editor.window.isWindowModified()),
            editor.edited_scene.selection.keys,
            [tree.isExpanded(tree.tree_model.index_of(node)) for node in editor.edited_scene.tree.root.walk()],
            (tree.verticalScrollBar().value(), inspector.verticalScrollBar().value()),
            editor.viewport.view.matrix.tolist(),
        )

    before = state()
    editor.play_paused()
    editor.step(30)
    for keys in ("Ctrl+Z", "Del", "Ctrl+D", "F8"):
        editor.press(keys)
    assert state() == before
    editor.press("Ctrl+Shift+Z")
    assert editor.node("Ball")


def test_pause_stops_time_and_f10_is_one_step(editor, qtbot):
    game = editor.play_paused()
    ticks = game.ticks
    qtbot.wait(100)
    editor.press("F10")
    assert game.ticks == ticks + 1
    editor.press("F7")
    qtbot.waitUntil(lambda: game.ticks > ticks + 5)


def test_the_inspector_edits_the_game_and_saving_writes_the_authored_scene(editor, tmp_path):
    path = write(tmp_path / "a.scene.json", scene())
    editor.window.files.open_path(path)
    editor.add("Ball")
    authored = json.loads(json.dumps(editor.data))
    editor.play_paused()
    editor.enter("gravityScale", "-1")
    editor.step(60)
    assert editor.node("Ball").position[1] > 2
    editor.window.game_view.setFocus()
    editor.press("Ctrl+S")
    assert json.loads(path.read_bytes()) == authored


def test_an_exception_pauses_the_game_and_shows_in_the_log(editor, qtbot, monkeypatch):
    editor.press("F5")
    monkeypatch.setattr(Respawn, "update", lambda node, game: 1 / 0)
    qtbot.waitUntil(lambda: editor.window.play_controller.paused)
    assert "/root/Player/Catch: ZeroDivisionError" in editor.window.log.toPlainText()
    assert editor.window.commands["pause"].isChecked()
    editor.press("F8")
    editor.add("Ball")
    assert editor.node("Ball")


@pytest.mark.parametrize("key", ["e", "f", "q", "Delete"])
def test_editor_shortcuts_do_not_take_the_games_keys(editor, qtbot, key):
    editor.enter("input.jump.keys", "KeyE, KeyF, KeyQ, Delete")
    editor.select("Ground")
    tool = editor.session.toolbox.current
    editor.press("F5")
    player, heights = editor.node("Player"), []  # of every tick, since a whole jump can pass between two looks
    editor.session.play_mode.run.game.after_tick.append(lambda: heights.append(player.position[1]))
    xdotool("key", key)
    qtbot.waitUntil(lambda: max(heights, default=0) > 1.2)
    assert (editor.session.toolbox.current, editor.history.count()) == (tool, 1)


def test_play_takes_the_keyboard_from_a_floating_panel(editor, qtbot):
    dock = editor.window.docks["Inspector"]
    dock.setFloating(True)
    dock.activateWindow()
    qtbot.waitUntil(lambda: QApplication.activeWindow() is dock)
    editor.window.commands["play"].trigger()
    qtbot.waitUntil(editor.window.game_view.hasFocus)
    dock.setFloating(False)


def test_the_tree_shows_the_running_game_with_what_it_spawns_and_frees(editor):
    def rows():
        model = editor.window.tree.tree_model
        return [model.index(row, 0, model.index(0, 0)).data() for row in range(model.rowCount(model.index(0, 0)))]

    authored, game = rows(), editor.play_paused()
    shot = game.spawn(node("Shot", "Node3D"), game.tree.root)
    game.tree.find("Sun").queue_free()
    editor.step()
    assert rows() == ["Ground", "Player", "Camera", "Shot"]
    editor.select("Shot")
    editor.enter("position", "4")
    assert shot.position == (4, 0, 0)
    editor.press("F8")
    assert (rows(), editor.window.inspector.name.text()) == (authored, "Scene Settings")


def test_play_from_here_starts_the_player_under_the_cursor(editor, space):
    editor.window.files.new(space.dimension)
    before, ground = json.dumps(editor.data), np.array([5.0, 0, 2] if space.dimension == 3 else [700.0, 460, 0])
    mouse(editor.viewport, "Move", editor.viewport.view.project(ground), Qt.MouseButton.NoButton)
    editor.press("Shift+F5")
    editor.press("F7")
    editor.step(30)
    stands_at = (5, 0.85, 2) if space.dimension == 3 else (700, 430)
    assert editor.node("Player").position == pytest.approx(stands_at, abs=0.02 * space.metre)
    assert json.dumps(editor.data) == before


@pytest.mark.parametrize(("speed", "ticks"), [(0.25, 15), (2, 120)])
def test_the_speed_scales_how_many_steps_a_second_takes(editor, monkeypatch, speed, ticks):
    clock = SimpleNamespace(now=1.0, perf_counter=lambda: clock.now)
    monkeypatch.setattr(game_loop, "time", clock)
    editor.window.commands[f"speed_{speed}"].trigger()
    editor.press("F5")
    loop = editor.window.game_view.loop
    for _ in range(41):
        loop.findChild(QTimer).timeout.emit()
        clock.now += 0.025
    assert loop.game.ticks == pytest.approx(1 + ticks, abs=1)


def test_repeated_runs_leak_nothing(editor):
    editor.press("F5")
    editor.press("F8")  # the status bar makes its timer for the first message
    before, games = resource_counts(editor.window), []
    for turn in range(10):
        games.append(weakref.ref(editor.play_paused()))
        editor.step(2)
        if turn % 5 == 0:
            editor.press("Shift+F10")
            editor.window.game_view.grabFramebuffer()
            assert all(now > then for now, then in zip(resource_counts(editor.window), before, strict=True))
        editor.press("F8")
    assert resource_counts(editor.window) == before
    gc.collect()
    assert not any(game() for game in games)
