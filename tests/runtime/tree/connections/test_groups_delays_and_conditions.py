"""Connections to a group or a behaviour, and those that wait or test the signal's value."""

import pytest

from diorama.runtime.game import Game
from diorama.runtime.nodes.core.errors import GameError
from diorama.runtime.tree.loading.open_scene import open_tree
from diorama.runtime.tree.validation import validate
from tests.support.scenes import advance, box, node, scene, write


def keeper(name, **keys):
    return node(name, "Node3D", script={"name": "ScoreKeeper", "props": {"lives": 3}}) | keys


def on_timeout(handler="addScore", **keys):
    return {"signal": "timeout", "from": "Bell", "handler": handler} | keys


def level(*connections):
    nodes = (keeper("A", groups=["score"]), keeper("B"), node("Rock", "Node3D", groups=["score"]))
    return scene(
        node("Bell", "Timer"), node("Ball", "RigidBody3D", collider=box(1, 1, 1)), *nodes, connections=connections
    )


def ring(game, *arguments):
    game.find("Bell").emit("timeout", *arguments)
    return scores(game)


def scores(game):
    return [game.find(name).behavior.score for name in "AB"]


@pytest.mark.parametrize(
    ("target", "expected"),
    [({"toGroup": "score"}, [10, 0]), ({"toBehavior": "ScoreKeeper"}, [10, 10]), ({"toGroup": "nobody"}, [0, 0])],
)
def test_a_prefab_and_its_clone_reach_the_level(tmp_path, target, expected):
    write(tmp_path / "coin.scene.json", scene(node("Bell", "Timer"), connections=[on_timeout(**target)]))
    data = level()
    data["root"]["children"].append({"name": "Coin", "instance": "coin.scene.json"})
    with Game(open_tree(write(tmp_path / "level.scene.json", data), tmp_path)) as game:
        assert not list(validate(game.tree))
        for coin in (game.find("Coin"), game.clone(game.find("Coin"), game.tree.root)):
            coin.children[0].emit("timeout", 5)
        assert scores(game) == expected


def test_a_group_is_looked_up_at_each_call(play):
    game = play(level(on_timeout(toGroup="score")))
    late = game.spawn(keeper("Late", groups=["score"]), game.tree.root)
    assert ring(game) == [1, 0] and late.behavior.score == 1


def test_a_scene_file_in_a_prefabs_call_starts_from_the_prefab(tmp_path):
    (tmp_path / "parts").mkdir()
    call = on_timeout("changeScene", toBehavior="GameFlow", args=["../next.scene.json"])
    write(tmp_path / "parts/goal.scene.json", scene(node("Bell", "Timer"), connections=[call]))
    write(tmp_path / "next.scene.json", scene(node("Next", "Node3D")))
    data = scene(
        {"name": "Goal", "instance": "parts/goal.scene.json"}, node("Flow", "Node", script={"name": "GameFlow"})
    )
    with Game(open_tree(write(tmp_path / "level.scene.json", data), tmp_path)) as game:
        advance(game, 1)
        game.find("Goal/Bell").emit("timeout")
        advance(game, 2)
        assert game.find("Next")


def test_a_node_path_in_a_prefabs_call_leads_into_the_instance(tmp_path):
    call = on_timeout("screen", toBehavior="GameFlow", args=["/root/Hud/Help"])
    hud = node("Hud", "HudLayer", node("Help", "UiPanel", visible=False))
    write(tmp_path / "sign.scene.json", scene(node("Bell", "Timer"), hud, connections=[call]))
    data = scene({"name": "Sign", "instance": "sign.scene.json"}, node("Flow", "Node", script={"name": "GameFlow"}))
    with Game(open_tree(write(tmp_path / "level.scene.json", data), tmp_path)) as game:
        advance(game, 1)
        game.find("Sign/Bell").emit("timeout")
        assert game.find("Sign/Hud/Help").visible


def test_a_delayed_call_comes_on_its_step_and_outlives_its_emitter(play):
    game = play(level(on_timeout(to="A", delay=0.5), on_timeout(to="B", delay=0.5)))
    b = game.find("B")
    ring(game, 7)
    game.find("Bell").queue_free()
    b.queue_free()
    advance(game, 29)
    assert game.find("A").behavior.score == 0
    advance(game, 1)
    assert (game.find("A").behavior.score, b.behavior.score) == (7, 0)


def test_a_pause_holds_up_only_the_delays_that_began_before_it(play):
    game = play(level(on_timeout(to="A", delay=0.1)))
    ring(game, 1)
    advance(game, 1)
    game.is_time_running = False
    ring(game, 10)
    advance(game, 20)
    assert scores(game) == [10, 0]
    game.is_time_running = True
    advance(game, 5)
    assert scores(game) == [11, 0]


def test_delayed_calls_that_multiply_are_stopped(play):
    again = {"signal": "scoreChanged", "from": "A", "to": "A", "handler": "addScore", "args": [1], "delay": 0.01}
    game = play(level(*(again | {"args": [amount]} for amount in range(1, 12))))
    with pytest.raises(GameError, match="10,000 delayed calls"):
        advance(game, 10)


@pytest.mark.parametrize(
    ("test", "passing"),
    [("equals", 2), ("notEquals", 5), ("greater", 4), ("atLeast", 6), ("less", 1), ("atMost", 3)],
)
def test_a_condition_compares_the_signals_value(play, test, passing):
    game = play(level(on_timeout(to="A", condition={"test": test, "value": 2})))
    assert [ring(game, value) for value in (1, 2, 4)][-1][0] == passing


@pytest.mark.parametrize("argument", [-1, 5])
def test_a_condition_on_a_value_that_is_not_there_is_not_met(play, argument):
    assert ring(play(level(on_timeout(to="A", condition={"argument": argument, "test": "less", "value": 9})))) == [0, 0]


def test_once_is_spent_only_by_a_signal_that_passes(play):
    game = play(level(on_timeout(to="A", once=True, condition={"argument": 1, "test": "equals", "value": "gem"})))
    assert [ring(game, *it)[0] for it in [(1,), (2, "coin"), (4, "gem"), (8, "gem")]] == [0, 0, 4, 4]


@pytest.mark.parametrize(
    ("keys", "code"),
    [
        ({}, "missing-key"),
        ({"to": "A", "toGroup": "score"}, "two-receivers"),
        ({"toGroup": "score", "handler": "addScor"}, "unknown-handler"),
        ({"toBehavior": "Health"}, "unknown-handler"),
        ({"toBehavior": "ScoreKeper"}, "unknown-behavior"),
        ({"to": "A", "condition": {"test": "less", "value": "x"}}, "wrong-type"),
        ({"to": "A", "condition": {"test": "less", "value": 1}}, "impossible-filter"),
        ({"to": "A", "filter": {"group": "score"}}, "impossible-filter"),
        ({"to": "Ball", "handler": "applyImpulse"}, "wrong-arguments"),
        ({"to": "Ball", "handler": "applyImpulse", "args": ["up"]}, "wrong-arguments"),
    ],
)
def test_a_connection_that_cannot_work_is_a_problem(tmp_path, keys, code):
    tree = open_tree(write(tmp_path / "a.scene.json", level(on_timeout(**keys))), tmp_path)
    assert code in [it.diagnostic.code for it in validate(tree)]


@pytest.mark.parametrize(
    "keys",
    [
        {"toGroup": "score"},
        {"toBehavior": "ScoreKeeper"},
        {"to": "A", "delay": 1},
        {"to": "A", "condition": {"test": "less", "value": 1}},
    ],
)
def test_each_is_marked_as_an_extension(tmp_path, keys):
    tree = open_tree(write(tmp_path / "a.scene.json", level(on_timeout(**keys))), tmp_path)
    assert "diorama-extension" in [it.diagnostic.code for it in validate(tree, for_incanto=True)]
