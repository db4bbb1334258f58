"""A damaged LDtk project, or one past the limits, is refused with its cause, and nothing is written."""

import json
import os
import random
import shutil

import pytest

import diorama
from diorama.runtime.scene.json_address import MISSING, with_value
from tests.support import ldtk
from tests.support.fuzzing import ODD_VALUES, addresses
from tests.support.ldtk import door, field, ground, level, project, things, two_levels, write_project
from tests.support.scenes import corpus_folder, write

START = ("levels", 0)
THINGS, ART, GROUND = ((*START, "layerInstances", it) for it in range(3))
SEEDS = int(os.environ.get("DIORAMA_SEEDS", "1"))
DAMAGE = [
    *ODD_VALUES,
    1,
    2,
    3,
    0.5,
    4096,
    9_999_999,
    float("nan"),
    "a/b",
    "\ud800",
    "x" * 300,
    "IntGrid",
    "Array<Tile>",
]


def refusal(source):
    with pytest.raises(diorama.SceneError) as raised:
        diorama.import_file(source, source.parent / "out" / "game.scene.json")
    assert not (source.parent / "out").exists()
    return raised.value.problems[0]


@pytest.mark.parametrize(
    ("address", "value", "words"),
    [
        (("jsonVersion",), MISSING, "This is not an LDtk project"),
        (("jsonVersion",), "0.2.1", "LDtk 0.2 saved this project"),
        (("levels",), [], "The project has no levels."),
        ((*START, "pxWid"), None, "In the level 'Start': 'pxWid' should be a whole number from 1 to"),
        ((*GROUND, "intGridCsv"), [1], "'intGridCsv' has 1 values, and the layer is 8 × 6 cells."),
        ((*GROUND, "intGridCsv", 3), "1", "In the layer 'Ground' of the level 'Start': 'intGridCsv' should hold"),
        ((*ART, "gridTiles", 1, "px"), [1], "In tile number 2 of the layer 'Art' of the level 'Start': 'px' should"),
        ((*THINGS, "entityInstances", 1, "defUid"), 99, "the project has no entity definition with that uid"),
        ((*THINGS, "entityInstances", 1, "fieldInstances", 0, "__value"), 3, "In the field 'locked' of the entity"),
    ],
)
def test_damage_is_named_with_its_place(tmp_path, address, value, words):
    assert words in refusal(write_project(tmp_path, with_value(two_levels(), address, value))).message


def test_a_fault_in_a_levels_own_file_names_that_file(tmp_path):
    source = write_project(tmp_path, project(level("Start", layerInstances=None, externalRelPath="Start.ldtkl")))
    assert "Its file Start.ldtkl is missing" in refusal(source).message
    file = write(tmp_path / "Start.ldtkl", level("Start"))
    assert "Import the project's .ldtk file instead" in refusal(file).message
    with pytest.raises(diorama.SceneError, match="The import needs this file"):
        diorama.import_file(source, file, replace=True)
    file.write_text(file.read_text("utf-8")[:60])
    assert refusal(source).file == str(file) and refusal(source).code == "bad-json"


@pytest.mark.parametrize(
    ("address", "value", "words"),
    [
        (("levels",), [{}] * 1001, "more than 1,000 levels"),
        (("defs", "entities"), [{}] * 901, "more than 900 layer, entity and tile set definitions"),
        ((*GROUND, "__cWid"), 2049, "is 2,049 × 6 cells, and the limit is 2,048 a side"),
        (START, level("Start", *[ground("#", __cWid=2048, __cHei=2048)] * 2), "more than 5,000,000 cells"),
        ((*ART, "gridTiles", 1), ldtk.tile(16 * 2048, 0, 0), "more than 2,048 cells apart"),
        ((*ART, "gridTiles"), [ldtk.tile(0, 0)] * 65, "stacks more than 64 tiles in one place"),
        ((*THINGS, "entityInstances"), [{}] * 10_001, "more than 10,000 entities"),
        (THINGS, things(door(0, 0, field("a", "Array<Int>", [0] * 500_000))), "more than 500,000 values in fields"),
    ],
    ids=["levels", "definitions", "side", "cells", "span", "stack", "entities", "values"],
)
def test_a_project_past_a_limit_is_refused(tmp_path, address, value, words):
    problem = refusal(write_project(tmp_path, with_value(two_levels(), address, value)))
    assert problem.code == "too-large" and words in problem.message


def import_damaged(data, rng, folder):
    """Damages one or two values. The import must then refuse the project, or write scenes without errors."""
    changes = []
    for _ in range(rng.randint(1, 2)):
        by_key = {}
        for address in addresses(data):  # so that long lists of tiles do not take all the damage
            by_key.setdefault(tuple(it for it in address if isinstance(it, str)), []).append(address)
        changes.append((rng.choice(rng.choice(list(by_key.values()))), rng.choice(DAMAGE)))
        data = with_value(data, *changes[-1])
    try:
        diorama.import_file(write_project(folder.parent, data), folder / "game.scene.json")
    except diorama.SceneError:
        assert not folder.exists()
        return "refused"
    problems = [problem for scene in folder.glob("*.scene.json") for problem in diorama.check(scene)]
    assert not [it for it in problems if it.severity == "error"], changes
    return "imported"


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_damaged_project_is_refused_or_gives_valid_scenes(tmp_path, seed):
    rng = random.Random(seed)
    assert {import_damaged(two_levels(), rng, tmp_path / str(it)) for it in range(15)} == {"refused", "imported"}


@pytest.mark.long
@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_damaged_sample_is_refused_or_gives_valid_scenes(tmp_path, seed):
    rng, folder = random.Random(seed), corpus_folder() / "ldtk"
    shutil.copytree(folder / "atlas", tmp_path / "atlas")
    data = json.loads((folder / "Test_file_for_API_showing_all_features.ldtk").read_text("utf-8"))
    assert {import_damaged(data, rng, tmp_path / str(it)) for it in range(30)} == {"refused", "imported"}
