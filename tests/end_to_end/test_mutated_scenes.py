"""Checks, opens and steps damaged scenes. DIORAMA_SEEDS sets how many hundreds."""

import os
import random
import traceback

import pytest

import diorama
from diorama.editor.edited_scene import EditedScene
from diorama.editor.inspector.rows import rows_of
from diorama.runtime.game import Game
from diorama.runtime.headless import run_report
from diorama.runtime.nodes.core.errors import GameError
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support.fuzzing import fuzzed_scene
from tests.support.scenes import write


def is_refusal(error):
    """A handler said on purpose why it could not do as it was told."""
    cause = error.__cause__ or error.__context__
    frame = traceback.extract_tb(cause.__traceback__)[-1]
    return (
        "failed on 'timeout'" in str(error)
        and "site-packages" not in frame.filename
        and frame.line.startswith("raise ")
    )


def is_played(path):
    errors = [problem for problem in diorama.check(path) if problem.severity == "error"]
    try:
        edited_scene = EditedScene.open(path)
    except SceneError as refusal:
        assert refusal.problems == errors
        return False
    assert all(rows_of(edited_scene.tree, each) for each in (None, *edited_scene.tree.root.walk()))
    edited_scene.stage.world_bounds()
    edited_scene.close()
    if not errors:
        with Game(open_tree(path)) as game:
            try:
                assert run_report(game, 10, [])["steps"] == 10
            except GameError as error:
                if not is_refusal(error):
                    raise
            game.stage.world_bounds()
    return not errors


@pytest.mark.parametrize("hundred", range(int(os.environ.get("DIORAMA_SEEDS", 2))))
def test_a_damaged_scene_is_refused_or_played_and_never_crashes(tmp_path, hundred):
    seeds = range(100 * hundred, 100 * hundred + 100)
    played = [is_played(write(tmp_path / f"{seed}.scene.json", fuzzed_scene(random.Random(seed)))) for seed in seeds]
    assert 20 < sum(played) < 100
