"""The shipped examples, and the corpus of scenes from real Incanto projects."""

import json

import numpy as np
import pytest

import diorama
from diorama import resources
from diorama.editor.checks import built_in_checks
from diorama.runtime.game import Game
from diorama.runtime.tree.loading.open_scene import open_valid_tree
from tests.support.editor_driver import grab_unsmoothed
from tests.support.scenes import CORPUS_SCENES, advance, corpus, walk_to

SHIPPED = [
    resources.ROOT / f"{name}.scene.json"
    for name in (
        "examples/courtyard",
        "examples/night_hills",
        "examples/contraption",
        "presets/new_3d",
        "presets/new_2d",
    )
]


@pytest.mark.parametrize("name", CORPUS_SCENES)
def test_a_corpus_scene_opens_framed_with_no_errors_and_exports_equal(editor, tmp_path, name):
    path = corpus(name)
    assert [problem for problem in diorama.check(path, target="incanto") if problem.severity == "error"] == []
    editor.window.files.open_path(path)
    if player := editor.node("Player"):
        assert 1.7 / editor.viewport.view.pixel_size(player.rigid_pose[:3]) > 12
        assert (np.abs(editor.on_screen("Player") / editor.viewport.view_size - 0.5) < 0.5).all()
    editor.press("F")
    corners = editor.viewport.view.project(editor.edited_scene.stage.world_bounds().reshape(-1, 3))
    assert (corners >= 0).all() and (corners <= editor.viewport.view_size).all()
    assert len(np.unique(grab_unsmoothed(editor.viewport)[::4, ::4].reshape(-1, 3), axis=0)) > 10
    diorama.export(path, tmp_path / "out.json")
    assert diorama.colliders(tmp_path / "out.json") == diorama.colliders(path)
    assert with_absolute_prefabs(tmp_path / "out.json") == with_absolute_prefabs(path)


def with_absolute_prefabs(path):
    def follow(entry):
        return entry | {"instance": (path.parent / entry["instance"]).resolve()} if "instance" in entry else entry

    return json.loads(path.read_bytes(), object_hook=follow)


def walk_and_jump(path):
    with Game(open_valid_tree(path)) as game:
        player = game.tree.find("Player")
        advance(game, 60)
        start = player.rigid_pose[:3]
        advance(game, 25, move=(1, 0))
        walked = player.rigid_pose[:3] - start
        advance(game, 20, move=(0, 0), jump=True)
        jumped = (player.rigid_pose[:3] - start) @ player.up
        advance(game, 90)
        return np.array([walked[0], jumped, (player.rigid_pose[:3] - start) @ player.up]) / player.scene_units_per_metre


@pytest.mark.parametrize("name", ["freeview/game", "sideview/game", "arena/game", "village/village"])
def test_you_can_walk_and_jump_in_a_corpus_scene(name):
    walked, jumped, landed = walk_and_jump(corpus(name))
    assert walked > 1.3 and jumped > 0.7 and abs(landed) < 0.01


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_a_shipped_scene_has_no_problems_and_plays(path):
    assert diorama.check(path) == []
    walked, jumped, landed = walk_and_jump(path)
    assert walked > 0.8 and jumped > 0.7 and abs(landed) < 0.01


@pytest.mark.parametrize("name", CORPUS_SCENES)
def test_a_corpus_scene_raises_no_false_alarms(name):
    assert [problem for problem in diorama.check(corpus(name)) if problem.code in built_in_checks()] == []


def test_the_contraption_can_be_played_from_its_gate_to_the_top_of_its_tower():
    with Game(open_valid_tree(resources.ROOT / "examples/contraption.scene.json")) as game:
        find = game.tree.find
        walk_to(game, 0.3, 3)
        assert find("Gate/Door/Hinge").angle > 40
        advance(game, 240)
        assert (find("Gate/Door/Hinge").angle, find("%Winch").angle) == pytest.approx((0, 0), abs=0.5)
        for x, z in ((0, -7), (-6, -9.8)):
            walk_to(game, x, z)
        advance(game, 200)
        assert walk_to(game, -6, -13)[1] == pytest.approx(4.85, abs=0.02)
        advance(game, 200)
        assert find("%Rail").travel == pytest.approx(0, abs=0.01)
        assert find("%Crate6").position[1] < 1 and find("%WreckingBall/Ball").anchor_distance < 0.01


def test_the_car_takes_the_jump_and_scatters_the_crates():
    path = resources.ROOT / "examples/test_track.scene.json"
    assert diorama.check(path) == []
    with Game(open_valid_tree(path)) as game:
        advance(game, 0, move=(0, -1))
        wheels_down = [(game.tick(), game.tree.find("%Drive").wheel(2).contact)[1] for _ in range(330)]
        assert wheels_down[60:].count(False) > 20 and wheels_down[-1]
        assert game.tree.find("Car").world_matrix[1, 1] > 0.9 and game.tree.find("%Crate2").position[2] > 27
