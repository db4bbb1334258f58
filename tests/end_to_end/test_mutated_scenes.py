"""Checks, opens, steps and exports damaged scenes. DIORAMA_SEEDS sets how many batches."""

import os
import random
import re
from contextlib import closing, suppress

import pytest

import diorama
from diorama.editor.edited_scene import EditedScene
from diorama.editor.inspector.rows import rows_of
from diorama.editor.operations.add_node import add_preset
from diorama.editor.operations.presets import all_presets
from diorama.runtime.export.built_in import BUILT_IN_EXPORTERS
from diorama.runtime.game import Game
from diorama.runtime.headless import run_report
from diorama.runtime.nodes.core.errors import GameError
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support.fuzzing import damaged, fuzzed_scene, is_deliberate
from tests.support.rich_level import LEVEL_NAME, rich_files, write_rich_level
from tests.support.scenes import write


def is_refusal(error):
    """A handler said on purpose why it could not do as it was told."""
    return re.search("failed on '|failed at .* in a clip", str(error)) and is_deliberate(error)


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


def with_ready_made_things(rng, path):
    with closing(EditedScene.open(path)) as edited_scene:
        for preset in rng.sample(all_presets(edited_scene.tree.dimension), 2):
            edited_scene.selection.set([])
            add_preset(edited_scene, preset)
        return edited_scene.document.file.data


def export_everywhere(rng, path, folder):
    """Returns how many exporters wrote the scene. Any other must refuse it with a SceneError."""
    written = 0
    for exporter in BUILT_IN_EXPORTERS:
        output = folder / exporter.id / f"level{rng.choice(exporter.suffixes)}"
        output.parent.mkdir(parents=True)
        with suppress(SceneError):
            diorama.export(path, output, format=exporter.id, flatten=rng.random() < 0.5, bundle=rng.random() < 0.5)
            written += output.is_file()
    return written


@pytest.mark.long
@pytest.mark.parametrize("batch", range(int(os.environ.get("DIORAMA_SEEDS", 1))))
def test_a_damaged_project_is_refused_or_played_and_exported(themed, tmp_path, space, batch):
    rng, folder = random.Random(batch), tmp_path / "game"
    whole = rich_files(space.dimension)
    whole[LEVEL_NAME] = with_ready_made_things(rng, write_rich_level(folder, whole))
    assert is_played(write_rich_level(folder, whole))
    assert export_everywhere(rng, folder / LEVEL_NAME, tmp_path / "whole") == len(BUILT_IN_EXPORTERS)
    for count in range(10):
        files = dict(whole)
        for name in rng.choices([*files, *[LEVEL_NAME] * 4], k=rng.randint(1, 3)):
            files[name] = damaged(rng, files[name])
        is_played(write_rich_level(folder, files))
        export_everywhere(rng, folder / LEVEL_NAME, tmp_path / str(count))


@pytest.mark.long
@pytest.mark.parametrize("batch", range(int(os.environ.get("DIORAMA_SEEDS", 1))))
def test_a_damaged_scene_is_refused_or_exported(tmp_path, batch):
    written = 0
    for seed in range(20 * batch, 20 * batch + 20):
        rng = random.Random(seed)
        written += export_everywhere(
            rng, write(tmp_path / f"{seed}.scene.json", fuzzed_scene(rng)), tmp_path / str(seed)
        )
    assert written > 10
