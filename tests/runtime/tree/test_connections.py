import pytest

from runtime.nodes.failure import GameError
from tests.support.scenes import advance, box, node, scene


def level(*connections):
    return scene(
        node("Zone", "Area3D", collider=box(2, 2, 2)),
        node("Rock", "StaticBody3D", collider=box(1, 1, 1), position=[-0.6, 0, 0]),
        node("Hero", "StaticBody3D", collider=box(1, 1, 1), position=[0.6, 0, 0], groups=["player"]),
        node("Ball", "RigidBody3D", collider=box(1, 1, 1), position=[9, 0, 0], gravityScale=0, mass=2),
        node("First", "Camera3D", current=True),
        node("Second", "Camera3D"),
        connections=[{"signal": "triggerEnter", "from": "Zone", **connection} for connection in connections],
    )


@pytest.mark.parametrize(
    ("options", "calls"),
    [({}, 2), ({"once": True}, 1), ({"filter": {"group": "player"}}, 1), ({"filter": {"group": "enemy"}}, 0)],
)
def test_args_filter_and_once(play, options, calls):
    game = play(level({"to": "Ball", "handler": "applyImpulse", "args": [[0, 0, 4], "surplus"], **options}))
    advance(game, 3)
    assert game.tree.find("Ball").linear_velocity == pytest.approx((0, 0, 2 * calls))


def test_a_handler_drops_the_arguments_that_it_does_not_take(play):
    game = play(level({"to": "Second", "handler": "makeCurrent"}))
    assert game.camera.name == "First"
    advance(game, 1)
    assert game.camera.name == "Second"


def test_a_failing_handler_names_the_connection(play):
    game = play(level({"to": "Ball", "handler": "applyImpulse", "args": ["hard"]}))
    with pytest.raises(GameError, match="/root/Ball: 'applyImpulse' failed on 'triggerEnter' from /root/Zone"):
        game.tick()


@pytest.mark.parametrize(
    "script",
    [
        {"name": "Spawner", "props": {"prefab": "Foe"}},
        {"name": "WaveSpawner", "props": {"waves": [{"prefab": "Foe", "count": 3}]}},
        {"name": "PrefabShelf"},
    ],
)
def test_a_template_has_a_body_while_editing_and_none_in_play(play, edit, script):
    data = scene(node("Nest", "Node3D", node("Foe", "RigidBody3D", collider=box(1, 1, 1)), script=script))
    assert len(edit(data).physics.colliders.by_node) == 1
    assert len(play(data).physics.colliders.by_node) == 0


def test_while_time_stands_still_ticks_read_input_and_physics_waits(play):
    game = play(scene(node("Ball", "RigidBody3D", collider=box(1, 1, 1))))
    game.time_runs = False
    advance(game, 10, pause=True)
    assert (game.ticks, game.input.is_pressed("pause"), game.tree.find("Ball").position) == (10, True, (0, 0, 0))
