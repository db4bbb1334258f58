"""Moving a character body over steps, slopes and platforms."""

import math
import random

import pytest

from tests.support.scenes import Space, advance, node

shapes = pytest.mark.parametrize("shape", ["capsule", "box"])


class Walker:
    def __init__(self, play, space, *level, shape="capsule", at=(0, 0.92), **props):
        collider = space.capsule(0.4, 1) if shape == "capsule" else space.box(0.8, 1.8)
        if shape == "box" and space.dimension == 3:
            collider["size"][2] = 0.8
        self.game = play(space.scene(*level, space.body("Walker", "CharacterBody", at, collider, **props)))
        self.space = space
        self.body = self.game.tree.find("Walker")

    def walk(self, speed, steps, jump=0):
        """Gives where its feet end up."""
        for step in range(steps):
            rise = jump if jump and not step else self.space.read(self.body.velocity)[1] - 9.8 / 60
            self.body.velocity = tuple(self.space.vector(speed, rise))
            self.body.move_and_slide()
            self.game.tick()
        x, y = self.space.where(self.body)
        return x, y - 0.9


def slope(space, degrees):
    turn = math.radians(degrees)
    centre = (2 + 10 * math.cos(turn) + 0.5 * math.sin(turn), 10 * math.sin(turn) - 0.5 * math.cos(turn))
    return space.block("Slope", centre, (20, 1), rotation=space.turn(degrees))


def test_moving_a_character_applies_no_gravity(play, space):
    walker = Walker(play, space, at=(0, 5))
    advance(walker.game, 30)
    assert space.where(walker.body) == pytest.approx([0, 5])


@shapes
def test_a_character_crosses_tile_seams_at_full_speed_and_stops_at_a_wall(play, space, shape):
    tiles = [space.block(f"Tile{x}", (x, -0.5), (1, 1)) for x in range(9)]
    walker = Walker(play, space, *tiles, space.block("Wall", (7.5, 2), (1, 4)), shape=shape, stepHeight=0)
    assert walker.walk(3, 120) == pytest.approx((6, 0), abs=0.01)
    assert (walker.body.is_on_floor(), walker.body.is_on_wall()) == (True, False)
    assert walker.walk(3, 30) == pytest.approx((6.6, 0), abs=0.01)
    assert (walker.body.is_on_floor(), walker.body.is_on_wall()) == (True, True)


@shapes
@pytest.mark.parametrize(("height", "climbs"), [(0.01, True), (0.3, True), (0.4, False), (0.5, False)])
def test_step_height(play, space, shape, height, climbs):
    walker = Walker(play, space, space.floor(), space.block("Ledge", (7, height / 2), (10, height)), shape=shape)
    x, y = walker.walk(3, 90)
    assert (x > 3.5, y) == (climbs, pytest.approx(height * climbs, abs=0.01))


@shapes
@pytest.mark.parametrize(("degrees", "climbs"), [(20, True), (44, True), (50, False), (70, False)])
def test_slope_limit(play, space, shape, degrees, climbs):
    walker = Walker(play, space, space.floor(), slope(space, degrees), shape=shape)
    height = walker.walk(3, 150)[1]
    assert height > 1.5 if climbs else height < 0.05


def test_a_character_stands_still_on_a_slope_and_sticks_to_it_going_down(play, space):
    walker = Walker(play, space, space.floor(), slope(space, 30))
    top = walker.walk(3, 150)
    assert walker.walk(0, 60) == pytest.approx(top, abs=0.005)
    for _ in range(60):
        walker.walk(-6, 1)
        assert walker.body.is_on_floor()


def test_a_ceiling_ends_a_jump(play, space):
    walker = Walker(play, space, space.floor(), space.block("Roof", (0, 2.5), (4, 1)))
    walker.walk(0, 5)
    assert walker.walk(0, 2, jump=8)[1] == pytest.approx(0.2, abs=0.01)
    assert walker.body.is_on_ceiling()


def test_a_one_way_platform_is_solid_only_from_above(play):
    space = Space(2)
    walker = Walker(
        play, space, space.floor(), space.body("Ledge", "StaticBody", (0, 2), space.box(4, 0.2, oneWay=True))
    )
    walker.walk(0, 5)
    assert walker.walk(0, 120, jump=8)[1] == pytest.approx(2.1, abs=0.01)


def test_a_character_rides_a_moving_platform(play, space):
    walker = Walker(play, space, space.floor())
    walker.walk(0, 10)
    for step in range(1, 61):
        walker.game.tree.find("Floor").position = tuple(space.vector(step / 15, step / 30 - 0.5))
        feet = walker.walk(0, 1)
    assert feet == pytest.approx((4, 2), abs=0.02)


@pytest.mark.parametrize("pushes", [0, 90])
def test_a_character_shoves_a_crate_only_with_pushes(play, space, pushes):
    crate = space.body("Crate", "RigidBody", (2, 0.6), space.box(1.2, 1.2), mass=10)
    walker = Walker(play, space, space.floor(), crate, pushes=pushes)
    walker.walk(2, 120)
    moved = space.where(walker.game.tree.find("Crate"))[0] - 2
    assert moved > 2 if pushes else abs(moved) < 0.01


@pytest.mark.parametrize("collides", [True, False])
def test_collide_with_characters(play, space, collides):
    other = space.body("Other", "CharacterBody", (2, 0.91), space.capsule(0.4, 1))
    walker = Walker(play, space, space.floor(), other, collideWithCharacters=collides)
    assert walker.walk(3, 60)[0] == pytest.approx(1.2 if collides else 3, abs=0.02)


@shapes
@pytest.mark.parametrize("seed", range(2))
def test_a_character_never_ends_up_inside_anything_or_outside_a_closed_room(play, space, shape, seed):
    rng = random.Random(seed)
    walls = [space.block(f"Wall{x}", (x, 10), (0.05, 30)) for x in (-6, 6)]
    rubble = [
        space.block(f"Rock{x}", (x, 0), (1.5, rng.uniform(0.2, 1.5)), rotation=space.turn(rng.uniform(0, 180)))
        for x in (-4.5, -2.5, 2.5, 4.5)
    ]
    walker = Walker(play, space, space.floor(), *walls, *rubble, shape=shape)
    for _ in range(25):
        x, y = walker.walk(rng.choice([-60, -4, 4, 60]), 8, jump=rng.choice([0, 5]) * walker.body.is_on_floor())
        assert abs(x) < 6 and y > -0.01
        assert all(hit.distance > -0.005 * space.metre for hit in walker.game.physics.contacts_of(walker.body, 0))


def test_one_way_takes_effect_on_a_body_whose_shape_stays_the_same(play):
    space = Space(2)
    ball = space.body("Ball", "RigidBody", (0, 0), space.ball(0.2), linearVelocity=space.vector(0, 8))
    game = play(space.scene(space.block("Ledge", (0, 2), (4, 0.2)), ball))
    ledge = game.tree.find("Ledge")
    ledge.collider = ledge.collider | {"oneWay": True}
    advance(game, 150)
    assert space.where(game.tree.find("Ball"))[1] == pytest.approx(2.3, abs=0.01)


@pytest.mark.parametrize("side", [-1, 1])
def test_a_character_knows_which_wall_it_met(play, space, side):
    walker = Walker(play, space, space.floor(), space.block("Wall", (2 * side, 2), (1, 4)))
    asked = walker.body.wall_side if space.dimension == 2 else walker.body.wall_normal
    walker.walk(3 * side, 5)
    assert not asked()
    walker.walk(3 * side, 30)
    assert asked() == (side if space.dimension == 2 else pytest.approx((-side, 0, 0), abs=1e-3))


def test_a_turning_disc_carries_it_round(play):
    disc = node("Disc", "StaticBody3D", position=[0, -0.5, 0], collider={"shape": "cylinder", "radius": 5, "height": 1})
    walker = Walker(play, Space(3), disc, at=(3, 0.92))
    walker.walk(0, 10)
    for step in range(1, 91):
        walker.game.tree.find("Disc").rotation = (0, step, 0)
        walker.walk(0, 1)
    assert walker.body.position == pytest.approx((0, 0.9, -3), abs=0.02)


def test_a_tilting_deck_carries_it_up(play, space):
    walker = Walker(play, space, space.block("Deck", (0, -0.1), (12, 0.2)), at=(4, 0.92))
    walker.walk(0, 10)
    for step in range(1, 61):
        walker.game.tree.find("Deck").rotation = space.turn(step / 3)
        feet = walker.walk(0, 1)
        assert walker.body.is_on_floor()
    assert feet[1] == pytest.approx(feet[0] * math.tan(math.radians(20)), abs=0.05) and feet[1] > 1.2


def test_moving_with_no_collider_is_reported(play, space):
    game = play(space.scene(space.body("Ghost", "CharacterBody", (0, 0), {})))
    with pytest.raises(ValueError, match="/root/Ghost has no collider"):
        game.tree.find("Ghost").move_and_slide()


@shapes
@pytest.mark.parametrize("welded", [False, True])
def test_a_character_steps_onto_a_low_rigid_body_only_if_that_is_jointed(play, space, shape, welded):
    weld = node("Weld", f"Joint{space.dimension}D", target="%Floor", targetAnchor=space.vector(5, 0.65))
    slab = space.body("Slab", "RigidBody", (5, 0.15), space.box(6, 0.3), *[weld] * welded)
    assert Walker(play, space, space.floor(), slab, shape=shape).walk(3, 90)[1] == pytest.approx(0.3 * welded, abs=0.01)


def test_a_motorised_millstone_carries_it_round(play):
    axle = node("Axle", "Joint3D", type="revolute", target="%Pin", motorSpeed=45, motorStrength=200)
    stone = node(
        "Stone", "RigidBody3D", axle, position=[0, -0.5, 0], collider={"shape": "cylinder", "radius": 5, "height": 1}
    )
    walker = Walker(play, Space(3), node("Pin", "StaticBody3D", position=[0, -0.5, 0]), stone, at=(3, 0.905))
    walker.walk(0, 121)
    assert walker.body.position == pytest.approx((0, 0.9, -3), abs=0.08)


def test_a_character_at_an_absurd_speed_gets_where_it_goes(play, space):
    game = play(space.scene(space.floor(), space.body("It", "CharacterBody", (0, 5), space.ball(0.5))))
    runner = game.tree.find("It")
    runner.velocity = (1e9, *[0] * (space.dimension - 1))
    game.physics.move_character(runner)
    assert runner.position[0] == pytest.approx(1e9 / 60, rel=1e-3)
