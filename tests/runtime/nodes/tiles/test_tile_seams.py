"""Random ground of differently shaped tiles, across the border of a chunk, acts as one smooth surface."""

import math
import os

import numpy as np
import pytest

from diorama.runtime.geometry import rotations
from diorama.runtime.nodes.tiles.cells import CHUNK_SIZE, FLIP_X, FLIP_Y, SWAP_AXES
from tests.support.scenes import advance, box, node, scene
from tests.support.shaped_tiles import SIDE, VALUES, cells_of, shaped_map
from tests.support.tiles import tile_player

seeds = pytest.mark.parametrize("seed", range(int(os.environ.get("DIORAMA_SEEDS", 1))))

BALL = {"shape": "circle", "radius": 12}
WALKERS = [box(24, 40), {"shape": "capsule", "radius": 10, "height": 20}, box(50, 20), BALL]
WHOLE = [VALUES["#"], VALUES["2"], VALUES["2"] | FLIP_X, VALUES["X"] | SWAP_AXES]
FLAT_TOPS = [*WHOLE, VALUES["7"], VALUES["_"] | FLIP_Y, VALUES["U"] | FLIP_Y, VALUES["-"], VALUES["-"] | FLIP_Y]
RISES = [VALUES["/"], VALUES["/"] | SWAP_AXES]
# Each kind of ground has the choices for each tile of one stretch, and the rows that the stretch rises.
GROUNDS = {
    "flat": ([FLAT_TOPS], 0),
    "half": ([[VALUES["_"], VALUES["_"] | FLIP_X]], 0),
    "steep": ([RISES], 1),
    "gentle": ([[VALUES["a"]], [VALUES["b"]]], 1),
    "one-way slope": ([[VALUES["r"]]], 1),
}
LENGTH = 24


class Ground:
    """Stretches of ground from left to right, with a chunk's corner near the middle. It may be mirrored."""

    def __init__(self, random, stretches, **props):
        """`stretches` holds pairs of a kind of ground, and 1 if it goes up or -1 if it goes down."""
        cells, self.heights = np.zeros((2 * LENGTH + 8, LENGTH + 2), int), [LENGTH + 3.0]
        for kind, way in stretches:
            choices, rise = GROUNDS[kind]
            start = self.heights[-1]
            row = math.floor(start) - (rise if way > 0 else 0)
            for number, tiles in enumerate(choices[::way], 1):
                if (column := len(self.heights) - 1) < LENGTH:
                    cells[row, column] = random.choice(tiles) ^ (FLIP_X if way < 0 else 0)
                    is_hollow = kind == "one-way slope" or random.random() < 0.3
                    cells[row + 1, column] = 0 if is_hollow else random.choice(WHOLE)
                    self.heights.append(start - way * rise * number / len(choices))
        self.lift = 0.5 if stretches[0][0] == "half" else 0
        middle = np.array([LENGTH // 2, self.heights[LENGTH // 2]]).astype(int)
        self.origin = CHUNK_SIZE * random.integers(-3, 4, 2) - middle + random.integers(-2, 3, 2)
        self.side = int(random.choice([-1, 1]))
        self.node = shaped_map(cells, origin=self.origin.tolist(), scale=[self.side, 1], **props)

    def point_at(self, column):
        row = np.interp(column, range(len(self.heights)), self.heights) + self.lift
        return (self.origin + np.array([column, row])) * (self.side * SIDE, SIDE)

    def column_of(self, point):
        return point[0] / SIDE * self.side - self.origin[0]


@seeds
@pytest.mark.parametrize("kind", GROUNDS)
@pytest.mark.parametrize("collider", [box(30, 24), BALL], ids=["box", "ball"])
def test_a_body_slides_over_tiles_as_over_one_plane(play, seed, kind, collider):
    random = np.random.default_rng([seed, len(kind)])
    ground = Ground(random, [(kind, int(random.choice([-1, 1])))] * LENGTH, friction=0)
    start, end = (ground.point_at(it) for it in random.permutation([2, LENGTH - 2]))
    along = (end - start) / math.dist(start, end)
    up = np.array([along[1], -along[0]]) * np.sign(along[0])
    speed = random.uniform(1100, 1300) if along[1] < -0.1 else random.uniform(300, 700)
    angle = math.degrees(math.atan(along[1] / along[0]))
    props = {"position": (start + up * 12).tolist(), "rotation": angle, "linearVelocity": (along * speed).tolist()}
    game = play(scene(ground.node, node("Body", "RigidBody2D", collider=collider, friction=0, **props), dimension=2))
    body = game.tree.find("Body")
    while (end - body.position) @ along > SIDE:
        advance(game, 1)
        speed += game.physics.gravity[:2] @ along * game.dt
        assert body.linear_velocity @ along == pytest.approx(speed, abs=2) and speed > 0
        assert (body.position - start) @ up == pytest.approx(12, abs=0.5)
        assert body.rotation == pytest.approx(angle, abs=0.5)


@seeds
@pytest.mark.parametrize("collider", WALKERS, ids=["box", "capsule", "wide box", "ball"])
def test_a_character_walks_over_hills_without_a_stop_or_a_hop(play, seed, collider):
    random = np.random.default_rng([seed, WALKERS.index(collider)])
    kinds = ["flat", "flat", "steep", "gentle", "one-way slope"]
    stretches, way = [("flat", 1)] * 4, 1
    while len(stretches) < LENGTH:
        kind = str(random.choice(kinds))
        way = int(random.choice([-1, 1])) if stretches[-1][0] == "flat" else way
        stretches += [(kind, way)] * int(random.integers(1, 4))
    ground = Ground(random, stretches)
    controller = node("Controller", "CharacterController2D", maxSpeed=(speed := random.uniform(200, 400)))
    position = (ground.point_at(2) - (0, 21)).tolist()
    player = node("Player", "CharacterBody2D", controller, position=position, collider=collider, stepHeight=0)
    game = play(scene(ground.node, player, dimension=2))
    player = game.tree.find("Player")
    advance(game, 15)
    advance(game, 7, move=(ground.side, 0))
    while (column := ground.column_of(player.position)) < LENGTH - 2:
        advance(game, 1)
        assert (ground.column_of(player.position) - column) * SIDE > 0.45 * speed * game.dt
        assert player.is_on_floor() and not player.is_on_wall()
        assert 5 < ground.point_at(ground.column_of(player.position))[1] - player.position[1] < 40


@seeds
@pytest.mark.parametrize("kind", ["steep", "gentle", "one-way slope"])
def test_a_ball_runs_from_flat_ground_up_a_slope(play, seed, kind):
    random = np.random.default_rng([seed, len(kind)])
    ground = Ground(random, [("flat", 1)] * (LENGTH // 2) + [(kind, 1)] * LENGTH, friction=0)
    speed, foot = random.uniform(300, 900), ground.point_at(LENGTH // 2)
    position, velocity = (ground.point_at(9) - (0, 12)).tolist(), [ground.side * speed, 0]
    ball = node("Ball", "RigidBody2D", collider=BALL, friction=0, position=position, linearVelocity=velocity)
    game = play(scene(ground.node, ball, dimension=2, physics={"gravity": [0, 200]}))
    ball = game.tree.find("Ball")
    advance(game, round(5 * SIDE / speed / game.dt) + 2)
    along = rotations.normalized(ground.point_at(LENGTH) - foot)
    expected = math.sqrt((speed * along[0]) ** 2 - 2 * 200 * (position[1] - ball.position[1]))
    assert ball.linear_velocity @ along == pytest.approx(expected, rel=0.05)
    assert 7 < (ball.position - foot) @ (along[1], -along[0]) * ground.side < 13  # the impact sinks it for a moment


@pytest.mark.parametrize("x", [40, 41.5, 43, 44.5])
def test_a_fast_walk_does_not_step_through_the_foot_of_a_one_way_slope(play, x):
    player = tile_player(at=(x, -20.4))
    player["children"][0]["props"] = {"maxSpeed": 400}
    game = play(scene(shaped_map(cells_of("     r", "    r", "#" * 12), origin=[0, -2]), player, dimension=2))
    advance(game, 25, move=(1, 0))
    assert game.tree.find("Player").position[1] < -40
