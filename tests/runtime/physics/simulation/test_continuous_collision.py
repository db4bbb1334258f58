"""Continuous collision detection, which stops fast bodies from tunnelling."""

import pytest

from tests.support.bodies import shot
from tests.support.scenes import Space, advance, node


@pytest.mark.parametrize("speed", [12, 20, 47, 90, 300])
@pytest.mark.parametrize("shape", ["ball", "box", "capsule"])
def test_a_fast_body_stops_at_a_thin_wall(play, space, shape, speed):
    collider = {"ball": space.ball(0.05), "box": space.box(0.1, 0.1), "capsule": space.capsule(0.04, 0.3)}[shape]
    game = play(space.scene(space.block("Wall", (5.13, 0), (0.02, 40)), shot(space, collider, speed)))
    assert max((game.tick(), space.where(game.tree.find("Shot"))[0])[1] for _ in range(40)) == pytest.approx(
        5.07, abs=0.04
    )


@pytest.mark.parametrize("speed", [20, 90])
def test_a_fast_body_bounces_as_a_slow_one_does(play, space, speed):
    game = play(
        space.scene(space.block("Wall", (5, 0), (0.02, 9)), shot(space, space.ball(0.1), speed, restitution=0.75))
    )
    advance(game, 30)
    assert space.read(game.tree.find("Shot").velocity)[0] == pytest.approx(-0.75 * speed, rel=0.02)


def test_a_fast_body_stops_at_a_trimesh(play):
    sheet = {"shape": "trimesh", "vertices": [5, -9, -9, 5, 9, 0, 5, -9, 9], "indices": [0, 1, 2]}
    game = play(Space(3).scene(node("Sheet", "StaticBody3D", collider=sheet), shot(Space(3), Space(3).ball(0.05), 170)))
    advance(game, 20)
    assert game.tree.find("Shot").position[0] == pytest.approx(4.95, abs=0.02)


def test_a_fast_body_knocks_a_thin_dynamic_body_along(play, space):
    plate = space.body("Plate", "RigidBody", (5.2, 0), space.box(0.05, 2), gravityScale=0)
    game = play(space.scene(plate, shot(space, space.ball(0.05), 80)))
    advance(game, 10)
    assert space.read(game.tree.find("Plate").velocity)[0] == pytest.approx(40, rel=0.05)


def test_a_fast_body_is_not_slowed_by_a_floor_an_area_or_a_body_that_flies_with_it(play, space):
    tiles = [space.block(f"Tile{x}", (4 * x, -0.6), (4, 1), friction=0) for x in range(12)]
    ahead = shot(space, space.ball(0.1), 40) | {"name": "Ahead"}
    ahead["props"]["position"] = space.vector(0.3, 0)
    game = play(
        space.scene(*tiles, space.body("Zone", "Area", (9, 0), space.ball(1)), ahead, shot(space, space.ball(0.1), 40))
    )
    advance(game, 60)
    assert [space.where(game.tree.find(name))[0] for name in ("Shot", "Ahead")] == pytest.approx([40, 40.3], abs=0.01)


def test_a_one_way_platform_stops_it_only_from_above(play):
    space = Space(2)
    ledge = space.body("Ledge", "StaticBody", (0, 3), space.box(4, 0.05, oneWay=True))
    game = play(
        space.scene(
            ledge, space.body("Ball", "RigidBody", (0, 0), space.ball(0.05), linearVelocity=space.vector(0, 20))
        )
    )
    advance(game, 300)
    assert space.where(game.tree.find("Ball"))[1] == pytest.approx(3.075, abs=0.01)


def test_a_whole_volley_stops_at_a_thin_wall_or_at_thin_plates(play, space):
    shots = [shot(space, space.ball(0.05), 70) | {"name": f"S{n}"} for n in range(60)]
    for n, it in enumerate(shots):
        it["props"]["position"] = space.vector(-n % 3, n)
    plates = [
        space.body(f"P{n}", "RigidBody", (9, n), space.box(0.05, 0.5), gravityScale=0, mass=1e4) for n in range(30)
    ]
    game = play(space.scene(space.block("Wall", (9, 45), (0.02, 31)), *plates, *shots))
    advance(game, 15)
    assert [space.where(game.tree.find(it["name"]))[0] for it in shots] == pytest.approx([8.93] * 60, abs=0.03)
