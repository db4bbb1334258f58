"""The games that ship, each won by its tape."""

from collections import Counter

import pytest

import diorama
from diorama import resources
from diorama.runtime.game import Game
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support.scenes import advance

GAMES = ["sky_steps", "cottage", "meadow_run", "drawbridge", "island"]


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
