import pytest

from tests.support.scenes import Space, advance, node


def shot(space, collider, speed, **props):
    return space.body(
        "Shot", "RigidBody", (0, 0), collider, gravityScale=0, linearVelocity=space.vector(speed, 0), **props
    )


@pytest.mark.parametrize("speed", [12, 20, 47, 90, 300])
@pytest.mark.parametrize("shape", ["ball", "box", "capsule"])
def test_a_fast_body_stops_at_a_thin_wall(play, space, shape, speed):
    collider = {"ball": space.ball(0.05), "box": space.box(0.1, 0.1), "capsule": space.capsule(0.04, 0.3)}[shape]
    game = play(space.scene(space.block("Wall", (5.13, 0), (0.02, 40)), shot(space, collider, speed)))
    assert max((game.tick(), space.where(game.tree.find("Shot"))[0])[1] for _ in range(40)) == pytest.approx(
        5.07, abs=0.04
    )


@pytest.mark.parametrize("speed", [20, 90])
def test_it_bounces_as_a_slow_one_does(play, space, speed):
    game = play(
        space.scene(space.block("Wall", (5, 0), (0.02, 9)), shot(space, space.ball(0.1), speed, restitution=0.75))
    )
    advance(game, 30)
    assert space.read(game.tree.find("Shot").velocity)[0] == pytest.approx(-0.75 * speed, rel=0.02)


def test_it_stops_at_a_trimesh(play):
    sheet = {"shape": "trimesh", "vertices": [5, -9, -9, 5, 9, 0, 5, -9, 9], "indices": [0, 1, 2]}
    game = play(Space(3).scene(node("Sheet", "StaticBody3D", collider=sheet), shot(Space(3), Space(3).ball(0.05), 170)))
    advance(game, 20)
    assert game.tree.find("Shot").position[0] == pytest.approx(4.95, abs=0.02)


def test_it_knocks_a_thin_dynamic_body_along(play, space):
    plate = space.body("Plate", "RigidBody", (5.2, 0), space.box(0.05, 2), gravityScale=0)
    game = play(space.scene(plate, shot(space, space.ball(0.05), 80)))
    advance(game, 10)
    assert space.read(game.tree.find("Plate").velocity)[0] == pytest.approx(40, rel=0.05)


def test_it_is_not_slowed_by_a_floor_an_area_or_a_body_that_flies_with_it(play, space):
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
def test_a_write_wakes_a_sleeper(stack, space, write):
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
def test_a_sleeper_falls_when_its_support_goes(stack, space, support, loss):
    LOSSES[loss](stack.tree.find(support), space)
    advance(stack, 25)
    assert space.where(stack.tree.find("High"))[1] < 1


def test_a_floor_that_starts_to_move_takes_its_sleepers_along(stack, space):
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
