"""Screens, saved games and scene changes."""

import json

import pytest

import diorama
from diorama.runtime.game import Game
from diorama.runtime.game.tape_recorder import record_tape
from diorama.runtime.headless import node_report
from diorama.runtime.input.events import CallHandlerEvent
from diorama.runtime.input.tape import Tape
from diorama.runtime.nodes.hud.base import UiPanel
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support.gameplay import behavior, player, position_of, record_signals, signal_connection, tap
from tests.support.menu_scene import menu_scene
from tests.support.scenes import ACTIONS, advance, build, write


def press(game, button):
    game.input.send(CallHandlerEvent(f"/root/HUD/{button}", "press"))
    game.tick()
    return shown(game)


def shown(game):
    return [it.name for it in game.tree.of_type(UiPanel) if it.is_shown], game.is_time_running


def test_back_returns_to_the_previous_screen(play, space):
    game = play(menu_scene(space))
    assert shown(game) == (["Title"], False)
    assert [press(game, it) for it in ("PauseMenu/Resume", "Title/Options", "Options/Back", "Title/Play")] == [
        (["Title"], False),
        (["Options"], False),
        (["Title"], False),
        ([], True),
    ]
    tap(game, "pause")
    assert [press(game, it) for it in ("PauseMenu/Options", "Options/Back")] == [
        (["Options"], False),
        (["PauseMenu"], False),
    ]
    tap(game, "pause")
    behavior(game, "Flow").screen("/root/HUD/Options")
    assert [shown(game), press(game, "Options/Back")] == [(["Options"], False), ([], True)]


def test_the_game_is_paused_behind_a_screen(play, space):
    game = play(menu_scene(space))
    advance(game, 30, move=(1, 0))
    assert position_of(game, space, "Player")[0] == 0


@pytest.mark.parametrize(("handler", "state"), [("loseLife", "lost"), ("win", "won")])
def test_the_end_screen_pauses_the_game_until_it_is_restarted(play, space, handler, state):
    game = play(menu_scene(space))
    press(game, "Title/Play")
    advance(game, 50, move=(1, 0))
    game.tree.find("Rules").call_handler(handler, ())
    tap(game, "pause")
    assert (behavior(game, "Flow").state, game.is_time_running, game.tree.find("Coin")) == (state, False, None)
    game.tree.find("%Play again").press()
    game.tick()
    assert shown(game) == ([], True) and game.tree.find("Coin") and position_of(game, space, "Player")[0] == 0


def test_a_save_brings_back_health_score_checkpoint_and_what_was_taken(play, space):
    first = play(menu_scene(space))
    press(first, "Title/Play")
    advance(first, 90, move=(1, 0))
    behavior(first, "Player").damage(30)
    tap(first, "pause")
    press(first, "PauseMenu/Save")
    with Game(build(menu_scene(space)), Tape(stored=json.loads(json.dumps(first.stored)))) as game:
        assert press(game, "Title/Continue") == ([], True)
        game.tick()
        assert (behavior(game, "Player").current, game.tree.find("HUD/Score").shown_text) == (70, "Score 5")
        assert position_of(game, space, "Player")[0] == pytest.approx(4) and not game.tree.find("Coin")


@pytest.mark.parametrize(
    ("save", "reason"),
    [
        (None, "is empty"),
        (7, "is damaged"),
        ({"version": 1, "scene": "Other", "behaviors": {}, "gone": []}, "belongs to"),
    ],
)
def test_a_save_that_does_not_fit_is_refused_with_the_reason(space, save, reason):
    with Game(build(menu_scene(space, continueButtonPath="%Continue")), Tape(stored={"saves/game/1": save})) as game:
        heard = record_signals(game, "Flow", "refused")
        behavior(game, "Flow").continue_from()
        assert reason in heard[0][1] and not game.tree.find("%Continue").enabled


def test_changing_scene_goes_on_in_the_other_file_and_replays(space, tmp_path):
    write(tmp_path / "two.scene.json", space.scene(space.floor(), player(space), input={"go": ACTIONS["jump"]}))
    wires = [signal_connection("Coin", "collected", "Flow", "changeScene", args=["two.scene.json"])]
    path = write(tmp_path / "one.scene.json", menu_scene(space, wires=wires, titlePanelPath=""))
    with Game(open_tree(path)) as game:
        tape = record_tape(game)
        advance(game, 60, move=(1, 0))
        tap(game, "go")
        tape.write(tmp_path / "run.tape.json")
        assert diorama.run(path, tape=tmp_path / "run.tape.json")["nodes"] == node_report(game.tree)
        assert game.tree.scope.file.path.name == "two.scene.json"
