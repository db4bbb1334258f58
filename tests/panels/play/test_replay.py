"""Tapes, rewinding and plots, in the real window."""

import json
import random
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QPointF, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QProgressDialog

import diorama
from diorama.editor.edited_scene import EditedScene
from diorama.runtime.headless import node_report
from diorama.runtime.host import game_loop
from diorama.runtime.host.input.gamepad_event import gamepads
from diorama.runtime.input.events import LookEvent
from diorama.runtime.render.debug_draw_options import LAYER_COLORS, DebugLayer
from tests.support.editor_driver import grab_unsmoothed, wireframe_pixels
from tests.support.gameplay import behavior_node, signal_connection
from tests.support.scenes import advance, write

Key = Qt.Key


def open_playground(editor, space, folder):
    fresh = EditedScene.new(space.dimension)
    fresh.close()
    data, floor = fresh.document.file.data, 0 if space.dimension == 3 else -4.6
    crates = [space.body(f"C{n}", "RigidBody", (2 + n / 3, floor + 1 + n), space.box(0.8, 0.8)) for n in range(4)]
    data["root"]["children"] += [*crates, behavior_node("Fuse", "Lifetime", seconds=0.5)]
    data["connections"] = [signal_connection("C0", "triggerEnter", "Fuse", "startTimer")]
    editor.window.files.open_path(path := write(folder / "a.scene.json", data))
    return path


def outcome(game):
    return json.dumps(node_report(game.tree))


@pytest.mark.parametrize("steps", [600, pytest.param(3600, marks=pytest.mark.long)])
def test_a_run_at_an_uneven_frame_rate_replays_to_the_same_bytes_and_from_its_middle(
    editor, space, pad, tmp_path, monkeypatch, steps
):
    path, luck = open_playground(editor, space, tmp_path), random.Random(1)
    clock = SimpleNamespace(now=1.0, perf_counter=lambda: clock.now)
    monkeypatch.setattr(game_loop, "time", clock)
    editor.press("F5")
    view, play = editor.window.game_view, editor.session.play_mode.run
    while play.game.ticks < steps:
        key, roll = luck.choice([Key.Key_W, Key.Key_A, Key.Key_S, Key.Key_D, Key.Key_Space]), luck.random()
        if roll < 0.3:
            luck.choice([QTest.keyPress, QTest.keyRelease])(view, key)
        elif roll < 0.4:
            pad.axis(luck.choice(["LEFTX", "RIGHTX"]), luck.uniform(-1, 1))
            gamepads().poll()
        elif roll < 0.5:
            play.game.input.send(LookEvent((luck.uniform(-9, 9), 0.0)))
        elif roll < 0.51:
            play.edit([editor.node("C1")], ("props", "mass"), "").update(luck.uniform(0.5, 4))
        elif roll < 0.53:
            view.grabFramebuffer()
        clock.now += luck.choice([0.003, 0.016, 0.021, 0.05, 0.09])
        view.loop.findChild(QTimer).timeout.emit()
    with editor.answering_dialogs(tmp_path / "run"):
        editor.window.commands["save_tape"].trigger()
    whole, tape = outcome(play.game), play.tape
    assert json.dumps(diorama.run(path, tape=tmp_path / "run.tape.json")["nodes"]) == whole

    editor.window.viewport_dock.scrub_bar.slider.setValue(steps // 2)
    editor.press("Shift+F7")
    game = editor.session.play_mode.run.game
    assert game is not play.game and game.ticks == steps // 2 and editor.window.play_controller.paused
    game.input.replay(tape.events)
    advance(game, tape.steps - steps // 2)
    assert outcome(game) == whole


def test_a_tape_replays_in_the_editor_and_then_gives_control_to_the_player(editor, space, tmp_path, qtbot):
    open_playground(editor, space, tmp_path)
    editor.play_paused()
    QTest.keyPress(editor.window.game_view, Key.Key_A)
    editor.step(25)
    ended = outcome(editor.session.play_mode.run.game)
    editor.press("F8")
    with editor.answering_dialogs(tmp_path / "t.tape.json", tmp_path / "t.tape.json"):
        for name in ("save_tape", "replay_tape"):
            editor.window.commands[name].trigger()
    qtbot.waitUntil(lambda: editor.window.play_controller.paused)
    assert outcome(game := editor.session.play_mode.run.game) == ended
    editor.step()
    assert game.input.vector("move") == (0, 0)


def test_rewinding_shows_contacts_and_signals_and_f7_resumes_from_there(editor, space, tmp_path, qtbot):
    open_playground(editor, space, tmp_path)
    editor.play_paused()
    editor.step(90)
    view, old = editor.window.game_view, editor.session.play_mode.run
    landing = next(it.step for it in old.monitors.signals if it.path == "/root/C0")
    editor.window.viewport_dock.scrub_bar.slider.setValue(landing + 2)
    editor.press("Shift+F10")
    editor.press("F9")
    view.camera.frame(old.replay_preview.stage.world_bounds([old.replay_preview.tree.find("C0")]), view.view_size)
    view.redraw()
    assert old.step_shown == landing + 1 and old.replay_preview.tree.find("Fuse") and not editor.node("Fuse")
    assert "C0: triggerEnter" in [text for _, text, _ in view.overlay.labels]
    assert len(wireframe_pixels(grab_unsmoothed(view), LAYER_COLORS[DebugLayer.CONTACTS])) > 10
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_F7)  # `press` would let the game run on
    assert editor.node("Fuse") and not editor.window.play_controller.paused and editor.session.play_mode.run is not old


def test_a_cancelled_rewind_changes_nothing(editor, monkeypatch):
    editor.play_paused()
    editor.step(40)
    play = editor.session.play_mode.run
    editor.window.play_controller.show_step(30)
    monkeypatch.setattr(QProgressDialog, "wasCanceled", lambda dialog: dialog.value() == 10)
    editor.press("F7")
    assert editor.session.play_mode.run is play and play.step_shown == 30 and editor.window.play_controller.paused


def test_plots_and_the_signal_log_share_the_cursor(editor, space, tmp_path, qtbot):
    open_playground(editor, space, tmp_path)
    dock = editor.window.replay
    editor.press("Ctrl+T")
    editor.select("C3")
    dock.watch.click()
    editor.pick_from_menu("position", "position.y")
    editor.play_paused()
    editor.step(10)
    QTest.keyPress(editor.window.game_view, Key.Key_D)
    editor.step(50)
    play, plots = editor.session.play_mode.run, dock.plots
    assert plots.values.curves["C3 position.y"].getData()[1][-1] == editor.node("C3").position[1]
    assert plots.actions_used.curves["move.x"].getData()[1].tolist() == [0, 0, 1, 1]
    assert all(plots.times.curves[it].getData()[1].min() > 0 for it in ("physics", "scripts"))
    spot = plots.mapFromScene(plots.times.item.vb.mapViewToScene(QPointF(0.5, 0)))
    QTest.mouseClick(plots.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    assert play.step_shown == pytest.approx(30, abs=1) == editor.window.viewport_dock.scrub_bar.slider.value()
    assert plots.values.cursor.value() == play.step_shown / 60
    QTest.keyClicks(dock.filter, "fuse")
    assert [it.signal for it in dock.log.rows.emissions] == ["expired"]
    dock.filter.clear()
    editor.select("C0")
    dock.only_selected.click()
    assert {it.path for it in dock.log.rows.emissions} == {"/root/C0"}
    QTest.mouseClick(dock.log.viewport(), Qt.LeftButton, pos=dock.log.visualRect(dock.log.rows.index(0, 1)).center())
    assert play.step_shown == dock.log.rows.emissions[0].step


def test_the_signal_log_has_room_for_the_names_of_a_characters_signals(editor):
    editor.press("Ctrl+T")
    editor.play_paused()
    QTest.keyPress(editor.window.game_view, Key.Key_D)
    editor.step(40)
    QTest.keyRelease(editor.window.game_view, Key.Key_D)
    log = editor.window.replay.log
    assert "movementStateChanged" in [it.signal for it in log.rows.emissions]
    assert all(log.sizeHintForColumn(column) <= log.columnWidth(column) for column in range(3))
