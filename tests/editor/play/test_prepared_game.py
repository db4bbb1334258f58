"""The game that is prepared while the editor is idle plays exactly as one that is built from the exported file."""

import gc
import random
import shutil
import weakref
from contextlib import closing

import pytest
from PySide6.QtWidgets import QApplication

from diorama import Behavior, resources
from diorama.editor import time_slicer
from diorama.editor.checks import runner
from diorama.editor.play.preparation import scheduler
from diorama.editor.play.preparation.prepared_game import PreparedGame
from diorama.editor.settings.script_trust import set_trusted
from diorama.runtime.game import Game
from diorama.runtime.input.events import SetPropEvent
from diorama.runtime.input.tape import Tape
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.project_file import PROJECT_FILE_NAME
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.editor.document.test_random_edits import drawn, random_edit
from tests.editor.play.test_play_runs_the_export import (
    SEEDS,
    edit_the_prefab_on_disk,
    nodes_of,
    play_beside_the_export,
    write_level,
)
from tests.support import models, scripts
from tests.support.projects import project
from tests.support.scenes import advance, box, change, mesh, node, scene, write

EXAMPLES = resources.ROOT / "examples"
LEVELS = sorted(it.relative_to(EXAMPLES).as_posix() for it in EXAMPLES.rglob("*.scene.json"))
CRATE = node("Crate", "RigidBody3D", mesh(), collider=box(1, 1, 1))


@pytest.fixture(autouse=True)
def prepared(monkeypatch):
    """Has every scene prepared at once, a step in each turn. Lists the stage of each prepared game that is played."""
    monkeypatch.setattr(scheduler, "MIN_NODES", 0)
    monkeypatch.setattr(scheduler, "_DELAY_MILLISECONDS", 0)
    monkeypatch.setattr(runner, "_DELAY_MILLISECONDS", 0)
    monkeypatch.setattr(time_slicer, "SLICE_SECONDS", 0)
    played, finish = [], PreparedGame.finish

    def noting_finish(game):
        tree = finish(game)
        played.append(game.stage.physics)
        return tree

    monkeypatch.setattr(PreparedGame, "finish", noting_finish)
    return played


def idle(session, turns=1_000_000):
    session.checks.run()
    for _ in range(turns):
        if not session.play_mode.preparation.is_busy:
            return
        QApplication.processEvents()


def played(session, tape=None):
    return closing(session.play_mode.prepare(tape)())


def open_scripted(open_session, folder, data, source):
    set_trusted(folder, True)
    session = open_session(scripts.write_project(folder, data, source))
    idle(session)
    return session


@pytest.mark.parametrize("seed", range(SEEDS))
def test_after_random_edits_and_pauses_it_equals_the_export(open_session, tmp_path, space, seed, prepared):
    rng, has_scripts, has_autoloads = random.Random(seed), seed % 3 == 1, seed % 3 == 2
    session = open_session(write_level(tmp_path, space, has_scripts, has_autoloads))
    edited_scene = session.scenes.current
    history = edited_scene.document.history
    idle(session)
    assert play_beside_the_export(session, has_scripts) and len(prepared) == 1
    for turn in range(4):
        playable = history.index()
        for _ in range(rng.randint(1, 3)):
            idle(session, rng.randrange(400))  # an edit may find a game at any step of being built or freed
            rng.choice([lambda: random_edit(rng, edited_scene)] * 4 + [history.undo])()
        if turn % 2:
            idle(session)
            edit_the_prefab_on_disk(rng, edited_scene, space)
        if edited_scene.project.assets.is_busy:
            session.assets.reload_now()
        idle(session, rng.choice([0, rng.randrange(400), 100_000, 100_000]))
        if not play_beside_the_export(session, has_scripts):
            history.setIndex(min(playable, history.index()))


@pytest.mark.long
@pytest.mark.parametrize("name", LEVELS)
def test_an_example_runs_and_looks_as_it_does_unprepared(open_session, tmp_path, name, prepared):
    path = shutil.copytree(EXAMPLES, tmp_path / "examples") / name
    set_trusted(path.parent, True)
    session = open_session(path)
    session.assets.reload_now()
    idle(session)
    with played(session, Tape(seed=3)) as play, Game(open_tree(path, path.parent), Tape(seed=3)) as expected:
        assert len(prepared) == 1
        for ticks in (0, 1, 90):
            for game in (play.game, expected):
                game.tick(ticks)
            assert nodes_of(play.tree) == nodes_of(expected.tree)
            assert drawn(play.game) == drawn(expected)


def test_the_seed_the_saves_and_the_starting_place_come_from_play(open_session, tmp_path, prepared):
    path = write(tmp_path / "a.scene.json", scene(CRATE))
    session = open_session(path)
    idle(session)
    tape = Tape(seed=5, stored={"best": 3}, setup=[SetPropEvent("/root/Crate", "position", [4, 0, 0])])
    with played(session, tape) as play, Game(open_tree(path), tape) as expected:
        assert prepared == [play.physics]
        for game in (play.game, expected):
            advance(game, 5)
        assert nodes_of(play.tree) == nodes_of(expected.tree) and play.game.find("Crate").position[0] == 4
        assert (play.game.random.random(), play.game.stored) == (expected.random.random(), {"best": 3})


def test_a_world_is_built_again_for_an_autoloads_bodies(open_session, tmp_path, prepared):
    write(tmp_path / "keeper.scene.json", scene(CRATE))
    write(tmp_path / PROJECT_FILE_NAME, project(autoloads={"Keeper": "keeper.scene.json"}))
    session = open_session(
        write(tmp_path / "a.scene.json", scene(node("Floor", "StaticBody3D", collider=box(9, 1, 9))))
    )
    idle(session)
    with played(session) as play:
        assert prepared[0] not in (None, play.physics)
        assert {it.node.name: it.body for it in play.physics.colliders} == {"Crate": 0, "Floor": 1}


def test_it_gets_a_model_that_has_changed_since(open_session, tmp_path):
    models.save(tmp_path / "art.glb", models.arch())
    body = node("Body", "StaticBody3D", node("Art", "ModelInstance3D", model="art.glb"), collider={"shape": "auto"})
    path = write(tmp_path / "a.scene.json", scene(body))
    session = open_session(path)
    session.assets.reload_now()
    idle(session)
    before = session.scenes.current.physics.bounds_of(session.scenes.current.tree.find("Body")).tolist()
    models.save(tmp_path / "art.glb", models.arch().apply_scale(3))
    session.assets.library.reload_changed()  # it is still being read when Play is pressed
    with played(session) as play, Game(open_tree(path)) as expected:
        ours, theirs = (it.physics.bounds_of(it.find("Body")).tolist() for it in (play.game, expected))
        assert ours == theirs != before
        assert drawn(play.game) == drawn(expected)


def test_preparing_runs_no_script_and_play_gets_the_newest(open_session, tmp_path, prepared):
    source = """
        class Tough(diorama.Behavior):
            armour = diorama.Number({})

            def __new__(cls, node):
                print("new")
                return super().__new__(cls)
    """
    scripted = [node(name, "Node3D") | {"script": {"name": name}} for name in ("Tough", "Health")]
    session = open_scripted(open_session, tmp_path, scene(*scripted), source.format('1, "How much."'))
    lines = []
    session.scenes.current.printed.connect(lines.append)
    session.play_mode.preparation.invalidate()
    idle(session)
    assert not lines
    scripts.write_project(tmp_path, scene(*scripted), source.format('25, "How much."'))
    with played(session) as play:
        assert prepared and {"new"} == set(lines)
        assert play.game.find("Tough").behavior.armour == 25
        assert [it.node.name for it in play.tree.behaviors_of_type(Behavior)] == ["Tough", "Health"]


def test_a_scene_with_a_scripts_node_type_waits_for_play(open_session, tmp_path, prepared):
    session = open_scripted(open_session, tmp_path, scene(node("A", "Mine")), "class Mine(diorama.Node3D): ...")
    with played(session) as play:
        assert type(play.game.find("A")).__name__ == "Mine" and not prepared


def test_a_script_that_has_broken_since_stops_play(open_session, tmp_path):
    data = scene(node("A", "Node3D") | {"script": {"name": "Mine"}})
    session = open_scripted(open_session, tmp_path, data, "class Mine(diorama.Behavior): ...")
    scripts.write_project(tmp_path, data, "1 / 0")
    with pytest.raises(SceneError, match="ZeroDivisionError"):
        session.play_mode.prepare(None)()


def test_an_outdated_game_is_freed_without_a_collection_wherever_it_had_got_to(open_session, tmp_path, monkeypatch):
    crates = [CRATE | {"name": f"Crate{it}"} for it in range(3)]
    session = open_session(write(tmp_path / "a.scene.json", scene(*crates)))
    crate_type, made = type(session.scenes.current.tree.find("Crate0")), []
    construct = crate_type.__init__
    monkeypatch.setattr(crate_type, "__init__", lambda it, *rest: made.append(weakref.ref(it)) or construct(it, *rest))
    monkeypatch.setattr(gc, "collect", lambda *_: 0)
    for turns in range(0, 90, 3):
        change(session.scenes.current, "Crate0", "mass", turns + 2)
        idle(session, turns)
    idle(session)
    assert len(made) > 30 and sum(it() is not None for it in made) == len(crates)
