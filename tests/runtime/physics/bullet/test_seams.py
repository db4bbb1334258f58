"""Balls and crates move over flush pieces and flat meshes as they do over one box."""

import itertools

import numpy as np
import pytest

from diorama.runtime.game import Game
from tests.support.scenes import box, build, node, scene
from tests.support.surfaces import grid, mesh_collider, piece, turned

LEVEL = (0, 0, 0)
TILE_KINDS = ["box", "closed mesh", "open mesh", "hull"]
FLOORS = [*TILE_KINDS, "mixed", "flat mesh", "compound"]


def floor_of(kind, random, turn=LEVEL, width=16, **props):
    """Returns the pieces of a floor whose top is at y = 0, from x = -2 to 30."""
    if kind == "one box":
        return [piece("Floor", "box", (14, -0.5, 0), (32, 1, width), turn, **props)]
    if kind == "flat mesh":
        points, triangles = grid(40, 32)
        collider = mesh_collider(points * (1, 1, width / 32) + (14, 0, 0), triangles)
        return [node("Floor", "StaticBody3D", rotation=list(turn), collider=collider, **props)]
    cuts = np.linspace(-2, 30, 17) + np.pad(random.uniform(-0.9, 0.9, 15), 1)
    if kind == "compound":
        parts = [box(b - a, 1, width, offset=[(a + b) / 2, -0.5, 0]) for a, b in itertools.pairwise(cuts.tolist())]
        collider = {"shape": "compound", "parts": parts}
        return [node("Floor", "StaticBody3D", rotation=list(turn), collider=collider, **props)]
    pieces = []
    for left, right in itertools.pairwise(cuts.tolist()):
        for near, far in itertools.pairwise([-width / 2, random.uniform(-0.1, 0.1) * width, width / 2]):
            depth = random.uniform(0.5, 1)
            centre, size = ((left + right) / 2, -depth / 2, (near + far) / 2), (right - left, depth, far - near)
            own_kind = TILE_KINDS[random.integers(4)] if kind == "mixed" else kind
            pieces.append(piece(f"Tile{len(pieces)}", own_kind, centre, size, turn, **props))
    return pieces


def mover(shape, size=0.6, velocity=(5, 0, 0), turn=LEVEL, at=(0, 0, 0), **props):
    collider = box(size, size, size) if shape == "crate" else {"shape": "sphere", "radius": size / 2}
    pose = {"position": turned(np.add(at, (0, size / 2, 0)), turn), "rotation": list(turn)}
    return node("Mover", "RigidBody3D", collider=collider, linearVelocity=turned(velocity, turn), **pose, **props)


def path_of(nodes, steps=90, during=lambda game, step: None):
    """Returns the mover's position and velocity after each step."""
    with Game(build(scene(*nodes))) as game:
        body, rows = game.tree.find("Mover"), []
        for step in range(steps):
            during(game, step)
            game.tick()
            rows.append([body.position, body.linear_velocity])
    return np.array(rows)


def assert_same_motion(path, wanted, turn=LEVEL):
    _, up, across = (np.array(turned(axis, turn)) for axis in np.eye(3))
    offsets = path[:, 0] - wanted[:, 0]
    speeds, wanted_speeds = (np.linalg.norm(it[:, 1], axis=1) for it in (path, wanted))
    assert np.abs(offsets @ up).max() < 0.005
    assert np.abs(offsets @ across).max() < 0.05
    assert np.abs(speeds - wanted_speeds).max() < 0.03 * wanted_speeds.max()


@pytest.mark.parametrize(("shape", "friction"), [("crate", 0), ("crate", 0.2), ("ball", 0.5)])
@pytest.mark.parametrize("kind", ["box", "closed mesh", "flat mesh"])
def test_a_body_crosses_a_floor_as_it_does_one_box(kind, shape, friction):
    body = mover(shape, friction=friction)
    random = np.random.default_rng(0)
    assert_same_motion(*(path_of([*floor_of(it, random), body], 60) for it in (kind, "one box")))


@pytest.mark.parametrize("seed", [*range(4), *(pytest.param(it, marks=pytest.mark.long) for it in range(4, 140))])
def test_any_size_speed_and_slope(seed):
    random = np.random.default_rng(seed)
    turn = (0, random.uniform(0, 360), random.choice([0, random.uniform(-25, 5)]))
    size, speed = random.uniform(0.1, 1.5), random.choice([random.uniform(0.3, 2), random.uniform(2, 16)])
    width = random.choice([16, 0.8 * size])
    velocity = (speed, 0, speed * random.uniform(-0.2, 0.2) * (width == 16))
    friction = random.choice([0, 0.1, 0.5])
    body = mover(random.choice(["crate", "ball"]), size, velocity, turn, friction=friction)
    if turn[2] > 0:
        body["props"]["position"] = turned((4, size / 2, 0), turn)  # it may slide back
    paths = (path_of([*floor_of(it, random, turn, width), body], 80) for it in (FLOORS[seed % 7], "one box"))
    assert_same_motion(*paths, turn)
