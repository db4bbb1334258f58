"""Stepping and steering a game from Python."""

import json

import pytest

import diorama
from diorama import resources
from diorama.runtime.headless import node_report
from tests.support.scenes import node, scene, write

MEADOW = resources.ROOT / "examples/meadow_run/meadow_run.scene.json"


def test_steering_from_python_ends_as_the_same_tape_does(tmp_path):
    with diorama.start(MEADOW) as game:
        start = game.find("Player").position
        game.tick(10)
        game.input.set_action_vector("move", 1, 0)
        game.tick(20)
        game.input.press_action("jump")
        game.tick(8)
        game.input.release_action("jump")
        game.tick(7)
        x, y = game.find("/root/Player").position
        assert x > start[0] + 100 and y < start[1] - 20
        nodes = node_report(game.tree)
    events = [(10, "move", [1, 0]), (30, "jump", 1), (38, "jump", 0)]
    changes = [{"step": step, "action": action, "value": value} for step, action, value in events]
    tape = {"format": 1, "type": "tape", "events": changes}
    (tmp_path / "a.tape.json").write_text(json.dumps(tape))
    assert nodes == diorama.run(MEADOW, 45, tape=tmp_path / "a.tape.json")["nodes"]


def test_the_seed_decides_the_random_numbers(tmp_path):
    path = write(tmp_path / "a.scene.json", scene(dimension=2))

    def number(**options):
        with diorama.start(path, **options) as game:
            return game.random.random()

    assert number() == number(seed=0) != number(seed=1)


def test_nodes_are_found_and_their_signals_heard(space, tmp_path):
    goal = space.body("Goal", "Area", (0, 0), space.box(1, 1))
    ball = space.body("Ball", "RigidBody", (0, 2), space.ball(0.1), groups=["balls"])
    with diorama.start(write(tmp_path / "a.scene.json", space.scene(goal, ball))) as game:
        entered = []
        game.find("Goal").connect("triggerEnter", entered.append)
        game.tick(60)
        assert entered == game.in_group("balls") == [game.find("%Ball")]
        assert (game.ticks, game.find("Nothing")) == (60, None)


def test_a_faulty_scene_and_an_unknown_action_are_named(tmp_path):
    with pytest.raises(diorama.SceneError, match="/root/Joint"):
        diorama.start(write(tmp_path / "a.scene.json", scene(node("Joint", "Joint3D"))))
    with diorama.start(MEADOW) as game, pytest.raises(ValueError, match="Did you mean 'jump'"):
        game.input.press_action("jmp")
