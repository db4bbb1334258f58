"""Signal connections and handler arguments."""

import pytest

from diorama.runtime.nodes.core.errors import GameError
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
    ("script", "name", "argument"), [("PathFollow", "setPath", [[1], 2]), ("Projectile", "aim", [1])]
)
def test_a_handler_refuses_points_with_missing_coordinates(play, script, name, argument):
    (declared, *_) = (
        play(scene(node("It", "Node3D", script={"name": script}))).tree.find("It").behavior.handlers[name].parameters
    )
    assert not declared.accepts(argument) and declared.accepts([[1, 2, 3]] if name == "setPath" else [1, 2, 3])
