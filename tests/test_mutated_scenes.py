"""Damaged scenes through check, open and ten steps. DIORAMA_SEEDS runs more than the first hundreds."""

import os
import random

import pytest

import diorama
from editor.rows import rows_of
from editor.workspace import Workspace
from runtime.game import Game
from runtime.headless import run_report
from runtime.scene.problems import SceneError
from runtime.tree.opening import open_tree
from tests.support.mutants import mutant
from tests.support.scenes import write


def is_played(path):
    errors = [problem for problem in diorama.check(path) if problem.severity == "error"]
    try:
        workspace = Workspace.open(path)
    except SceneError as refusal:
        assert refusal.problems == errors
        return False
    assert all(rows_of(workspace.tree, each) for each in (None, *workspace.tree.root.walk()))
    workspace.stage.boxes()
    workspace.close()
    if not errors:
        with Game(open_tree(path)) as game:
            assert run_report(game, 10, [])["steps"] == 10
            game.stage.boxes()
    return not errors


@pytest.mark.parametrize("hundred", range(int(os.environ.get("DIORAMA_SEEDS", 2))))
def test_a_damaged_scene_is_refused_or_played_and_never_crashes(tmp_path, hundred):
    seeds = range(100 * hundred, 100 * hundred + 100)
    played = [is_played(write(tmp_path / f"{seed}.scene.json", mutant(random.Random(seed)))) for seed in seeds]
    assert 20 < sum(played) < 100
