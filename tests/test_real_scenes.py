"""The shipped examples, and the corpus of scenes from real Incanto projects."""

import json

import numpy as np
import pytest

import diorama
import resources
from runtime.game import Game
from runtime.tree.validation import load_valid
from tests.support.driver import sharp_picture
from tests.support.scenes import CORPUS_SCENES, advance, corpus

SHIPPED = [
    resources.ROOT / f"{name}.scene.json"
    for name in ("examples/courtyard", "examples/night_hills", "presets/new_3d", "presets/new_2d")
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
    corners = editor.viewport.view.project(editor.workspace.stage.boxes().reshape(-1, 3))
    assert (corners >= 0).all() and (corners <= editor.viewport.view_size).all()
    assert len(np.unique(sharp_picture(editor.viewport)[::4, ::4].reshape(-1, 3), axis=0)) > 10
    diorama.export(path, tmp_path / "out.json")
    assert diorama.colliders(tmp_path / "out.json") == diorama.colliders(path)
    assert with_absolute_prefabs(tmp_path / "out.json") == with_absolute_prefabs(path)


def with_absolute_prefabs(path):
    def follow(entry):
        return entry | {"instance": (path.parent / entry["instance"]).resolve()} if "instance" in entry else entry

    return json.loads(path.read_bytes(), object_hook=follow)


def walk_and_jump(path):
    with Game(load_valid(path)) as game:
        player = game.tree.find("Player")
        advance(game, 60)
        start = player.rigid_pose[:3]
        advance(game, 25, move=(1, 0))
        walked = player.rigid_pose[:3] - start
        advance(game, 20, move=(0, 0), jump=True)
        jumped = (player.rigid_pose[:3] - start) @ player.up
        advance(game, 90)
        return np.array([walked[0], jumped, (player.rigid_pose[:3] - start) @ player.up]) / player.metre


@pytest.mark.parametrize("name", ["freeview/game", "sideview/game", "arena/game", "village/village"])
def test_you_can_walk_and_jump_in_a_corpus_scene(name):
    walked, jumped, landed = walk_and_jump(corpus(name))
    assert walked > 1.3 and jumped > 0.7 and abs(landed) < 0.01


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.name)
def test_a_shipped_scene_has_no_problems_and_plays(path):
    assert diorama.check(path) == []
    walked, jumped, landed = walk_and_jump(path)
    assert walked > 0.8 and jumped > 0.7 and abs(landed) < 0.01
