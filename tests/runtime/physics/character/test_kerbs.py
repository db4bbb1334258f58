"""Characters climb a kerb from any direction, and no higher step."""

import math
import random

import pytest

from tests.support.characters import KINDS, Character, random_build, seeds, space_of
from tests.support.gameplay import record_signals
from tests.support.scenes import box, node


def kerb(kind, height, lean=0.0, is_mesh=False):
    """Returns a kerb whose foot is at x = 0.7, and whose face leans back by `lean` at the top."""
    space = space_of(kind)
    outline = [(0.7, 0), (0.7 + lean, height), (30, height), (30, 0)]
    if space.dimension == 2:
        collider = {"shape": "polygon", "vertices": [it for corner in outline for it in space.vector(*corner)]}
        return node("Kerb", "StaticBody2D", collider=collider)
    if not (lean or is_mesh):
        return node("Kerb", "StaticBody3D", position=[15.7, height / 2, 0], collider=box(30, height, 60))
    collider = {"shape": "convex", "vertices": [it for x, y in outline for z in (-30, 30) for it in (x, y, z)]}
    if is_mesh:
        collider |= {"shape": "trimesh", "indices": [0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4]}
    return node("Kerb", "StaticBody3D", collider=collider)


def walk_at(play, kind, step, degrees, speed, **build):
    """Walks for as long as 1.5 m along x would take. Returns the character, and the highest that its feet were."""
    space = space_of(kind)
    size = (100, 1, 100) if space.dimension == 3 else (10000, 100)
    floor = space.body("Floor", "StaticBody", (0, -0.5), box(*size))
    it = Character(play, kind, floor, step, speed=speed, **build)
    it.tick(3)
    it.kerb_signals = record_signals(it.game, "Kerb", "triggerEnter", "triggerExit")
    move = (math.cos(math.radians(degrees)), math.sin(math.radians(degrees)))
    highest = 0
    for _ in range(round(1.5 / (speed * move[0]) * 60) + 15):
        it.tick(move=move)
        highest = max(highest, it.feet)
    return it, highest


@pytest.mark.parametrize("kind", KINDS)
@seeds(3, 40)
def test_a_character_climbs_a_kerb_from_any_direction(play, kind, seed):
    rng = random.Random(seed)
    height = rng.uniform(0.05, 0.33)
    degrees = rng.choice([-1, 1]) * rng.choice([rng.uniform(0, 60), rng.uniform(60, 86)]) * (kind != "player_2d")
    step = kerb(kind, height, lean=rng.choice([0, rng.uniform(0, height)]), is_mesh=rng.random() < 0.3)
    it, highest = walk_at(play, kind, step, degrees, rng.uniform(1.5, 8), **random_build(rng, kind))
    assert it.x > 1.1
    assert it.feet == pytest.approx(height, abs=0.012)
    assert highest < height + 0.05
    assert it.kerb_signals == [("triggerEnter", "It")]


@pytest.mark.parametrize("kind", KINDS)
@seeds(1, 15)
def test_a_character_climbs_nothing_above_its_step_height(play, kind, seed):
    rng = random.Random(seed)
    height = rng.uniform(0.4, 0.8)
    degrees = rng.uniform(0, 80) * (kind != "player_2d")
    step = kerb(kind, height, lean=rng.choice([0, height / 3]))
    it, _ = walk_at(play, kind, step, degrees, rng.uniform(2, 5), radius=rng.uniform(0.2, 0.35))
    assert it.x < 0.7 and it.feet < 0.1


@pytest.mark.parametrize("kind", KINDS[:2])
def test_a_character_that_walks_along_a_kerb_stays_down(play, kind):
    it = Character(play, kind, space_of(kind).floor(), kerb(kind, 0.2), at=(0.37, 0))
    it.tick(25, move=(0, 1))
    assert it.feet < 0.01 and it.body.position[2] > 1.3
