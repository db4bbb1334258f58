"""A hinge's angle and limits, beyond one turn."""

import pytest

from tests.support.scenes import advance, build, node


def winch(space, degrees=0, **props):
    axis = {"axis": [0, 0, 1]} if space.dimension == 3 else {}
    hinge = node("Hinge", f"Joint{space.dimension}D", type="revolute", target="%Post", **axis, **props)
    rotation = [0, 0, degrees] if space.dimension == 3 else degrees
    return space.scene(
        space.body("Post", "StaticBody", (0, 0), space.ball(0.1)),
        space.body("Drum", "RigidBody", (0, 0), space.ball(0.5), hinge, gravityScale=0, rotation=rotation),
    )


@pytest.mark.parametrize(
    ("limits", "speed", "stop"),
    [([0, 720], 360, 720), ([-1000, 30], -600, -1000), ([-400, 400], 360, 400), ([0, 360], 360, 360)],
)
def test_a_hinge_turns_all_the_way_to_a_distant_stop_and_back(play, space, limits, speed, stop):
    game = play(winch(space, limits=limits, motorSpeed=speed))
    hinge = game.tree.find("%Hinge")
    assert hinge.angle == pytest.approx(0)
    advance(game, 45)
    assert hinge.angle == pytest.approx(0.7 * speed, rel=0.03)
    advance(game, 105)
    assert hinge.angle == pytest.approx(stop, abs=0.5)
    hinge.motor_speed = -speed
    advance(game, 180)
    assert hinge.angle == pytest.approx(sum(limits) - stop, abs=0.5)


CHANGES = {
    "limits": lambda hinge: hinge.set("limits", [-10, 720]),
    "collide": lambda hinge: hinge.set("collide", False) or hinge.set("anchor", list(hinge.anchor)),
    "mass": lambda hinge: hinge.parent.set("mass", 3),
    "collider": lambda hinge: hinge.parent.set("collider", hinge.parent.collider | {"radius": 0.4}),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_hinge_keeps_its_turns_when_it_is_recreated(play, space, change):
    game = play(winch(space, limits=[0, 720], motorSpeed=360))
    hinge = game.tree.find("%Hinge")
    advance(game, 70)
    assert hinge.angle == pytest.approx(400, abs=6)
    CHANGES[change](hinge)
    game.tick()
    assert hinge.angle == pytest.approx(406, abs=6)
    advance(game, 90)
    assert hinge.angle == pytest.approx(720, abs=0.5)


@pytest.mark.parametrize("speed", [720, -5400])
def test_a_motor_without_limits_counts_every_turn(play, space, speed):
    game = play(winch(space, motorSpeed=speed))
    advance(game, 300)
    assert game.tree.find("%Hinge").angle == pytest.approx(speed * 4.95, rel=0.01)


def test_new_limits_that_are_turns_away_do_not_unwind_the_hinge(play, space):
    game = play(winch(space, motorSpeed=360))
    hinge = game.tree.find("%Hinge")
    advance(game, 190)
    assert hinge.angle == pytest.approx(3 * 360 + 40, abs=6)
    hinge.limits = [0, 90]
    assert hinge.angle == pytest.approx(40, abs=6)
    advance(game, 30)
    assert hinge.angle == pytest.approx(90, abs=0.5)


@pytest.mark.parametrize(
    ("degrees", "limits", "angle"),
    [(400, [0, 720], 400), (40, [0, 720], 40), (-90, [0, 720], 270), (270, [-100, 0], -90), (-170, [0, 200], 190)],
)
def test_a_hinge_starts_at_the_angle_that_its_rotation_and_limits_suggest(play, space, degrees, limits, angle):
    data = winch(space, degrees, limits=limits)
    assert build(data).find("%Hinge").angle == pytest.approx(angle)
    game = play(data)
    advance(game, 5)
    assert game.tree.find("%Hinge").angle == pytest.approx(angle, abs=0.1)
