"""The games that ship, each won by its tape."""

from collections import Counter

import pytest

import diorama
from diorama import resources
from diorama.runtime.game import Game
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support.scenes import advance, walk_to

GAMES = ["sky_steps", "cottage", "sunset_keep", "meadow_run", "drawbridge", "island"]


def files_of(name):
    folder = resources.ROOT / "examples" / name
    return folder / f"{name}.scene.json", folder / f"{name}.tape.json", folder


@pytest.mark.parametrize("name", GAMES)
def test_a_game_has_no_problems_and_its_tape_wins_it(name):
    scene, tape, folder = files_of(name)
    assert diorama.check(scene, scripts=folder) == []
    report = diorama.run(scene, tape=tape, scripts=folder)
    assert report["nodes"]["/root/Flow"]["script"]["state"] == "won"


def test_lantern_hollow_is_won_over_two_levels_with_every_move_and_no_script():
    scene, tape, folder = files_of("lantern_hollow")
    assert [diorama.check(it) for it in folder.glob("*.scene.json")] == [[]] * 3
    report = diorama.run(scene, tape=tape)
    signals = Counter(it["signal"] for it in report["signals"])
    moves = {"stomped": 2, "climbStarted": 2, "droppedThrough": 1, "wallJumped": 2, "collected": 11}
    assert {name: signals[name] for name in moves} == moves
    assert report["nodes"]["/root/Flow"]["script"]["state"] == "won"


@pytest.mark.parametrize("name", GAMES)
def test_a_game_left_alone_goes_on(name):
    scene, _, folder = files_of(name)
    assert diorama.run(scene, 300, scripts=folder)["nodes"]["/root/Flow"]["script"]["state"] == "playing"


@pytest.mark.parametrize("pieces", ["Chock", "Prop Pillar Chock", "Prop Lid Pillar"])
def test_the_puzzle_is_lost_by_the_wrong_moves(pieces):
    scene, _, folder = files_of("drawbridge")
    with Game(open_tree(scene, folder)) as game:
        for piece in pieces.split():
            game.tree.find("Basket").call_handler("take", (game.tree.find(f"Wood/{piece}"),))
            advance(game, 80)
        advance(game, 400)
        assert game.tree.find("Flow").behavior.state == "lost"


@pytest.mark.long
def test_sunset_keeps_guard_rounds_a_hedge_and_the_lagoon_sends_the_player_back():
    with diorama.start(files_of("sunset_keep")[0]) as game:
        player, bar = game.find("Player"), game.find("HUD/Health")
        advance(game, 60, move=(1, 0))
        advance(game, 60, move=(0, 0))
        assert player.position[:2] == pytest.approx((0, 0.8), abs=0.3)
        walk_to(game, 0, 4.6)
        assert game.find("Guard").position[2] < 3  # the hedge is between them
        for _ in range(600):
            game.tick()
            if bar.value < 100:
                break
        assert bar.value == 66 and game.find("Guard").position[2] > 4


@pytest.mark.long
def test_sunset_keeps_gate_stays_shut_without_its_switch():
    with diorama.start(files_of("sunset_keep")[0]) as game:
        game.find("Guard").queue_free()
        for corner in ((0, 5), (-5, 5), (-5, -2.5), (0, -5)):
            walk_to(game, *corner)
        assert -7 < walk_to(game, 0, -8, steps=90)[2] < -6


def test_a_game_opens_as_the_users_own_copy_which_keeps_what_they_save(editor):
    for _ in range(2):
        editor.window.files.open_example("meadow_run")
        editor.add("Crate")
        editor.press("Ctrl+S")
        names = [it.name for it in editor.edited_scene.tree.root.children]
        assert editor.node("Tiles").file.asset.source.parent == editor.edited_scene.document.path.parent
        assert not editor.edited_scene.document.path.is_relative_to(resources.ROOT)
        editor.press("Ctrl+W")
    assert names[-2:] == ["Crate", "Crate2"]
