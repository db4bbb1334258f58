"""When bodies sleep and wake."""

import pytest

from tests.support.bodies import shot
from tests.support.scenes import advance


@pytest.fixture
def stack(play, space):
    crates = [space.body(name, "RigidBody", (0, y), space.box(1, 1)) for name, y in (("Low", 0.5), ("High", 1.5))]
    game = play(space.scene(space.floor(), *crates))
    advance(game, 100)
    assert not game.physics.is_asleep(game.tree.find("High"))
    advance(game, 100)
    assert game.physics.is_asleep(game.tree.find("High"))
    return game


WRITES = {
    "velocity": lambda high, space: high.set("linearVelocity", space.vector(0, 5)),
    "impulse": lambda high, space: high.apply_impulse(space.vector(0, 5)),
    "teleport": lambda high, space: high.set("position", space.vector(0, 1.6)) or high.set("gravityScale", -1),
    "gravityScale": lambda high, space: high.set("gravityScale", -1),
}


@pytest.mark.parametrize("write", WRITES)
def test_a_write_wakes_a_sleeping_body(stack, space, write):
    WRITES[write](stack.tree.find("High"), space)
    advance(stack, 25)
    assert space.where(stack.tree.find("High"))[1] > 2.2


LOSSES = {
    "freed": lambda body, space: body.queue_free(),
    "disabled": lambda body, space: body.disable(),
    "teleported": lambda body, space: body.set("position", space.vector(500, 0)),
    "shrunk": lambda body, space: body.set("collider", body.collider | {"offset": tuple(space.vector(300, 0))}),
}


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("support", ["Floor", "Low"])
def test_a_sleeping_body_falls_when_its_support_goes(stack, space, support, loss):
    LOSSES[loss](stack.tree.find(support), space)
    advance(stack, 25)
    assert space.where(stack.tree.find("High"))[1] < 1


def test_a_floor_that_starts_to_move_takes_its_sleeping_bodies_along(stack, space):
    for step in range(1, 61):
        stack.tree.find("Floor").position = tuple(space.vector(0, -0.5 - step / 60))
        stack.tick()
    assert space.where(stack.tree.find("High"))[1] == pytest.approx(0.5, abs=0.03)


def test_a_slow_drift_does_not_fall_asleep(play, space):
    game = play(space.scene(shot(space, space.ball(0.5), 0.05)))
    advance(game, 600)
    assert space.where(game.tree.find("Shot"))[0] == pytest.approx(0.5)


def test_in_a_crowd_each_body_keeps_its_own_pose_and_speed_as_others_fall_asleep(play, space):
    idlers = [
        space.body(f"B{n}", "RigidBody", (-n - 1, 3), space.ball(0.1), gravityScale=0, rotation=space.turn(n))
        for n in range(30)
    ]
    game = play(space.scene(space.block("Wall", (5, 0), (0.02, 9)), *idlers, shot(space, space.ball(0.05), 0.1)))
    advance(game, 150)
    game.tree.find("Shot").velocity = space.vector(200, 0)
    advance(game, 3)
    assert space.where(game.tree.find("Shot")) == pytest.approx([4.94, 0], abs=0.01)
    for n in range(30):
        assert [*space.where(game.tree.find(f"B{n}"))] == pytest.approx([-n - 1, 3])
        assert game.tree.find(f"B{n}").rotation == pytest.approx(space.turn(n), abs=1e-6)
