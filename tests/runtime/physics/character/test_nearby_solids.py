"""Characters query only the solids that may be in their way, and move exactly as if they had queried them all."""

import math
import os
import random

import numpy as np
import pytest

from diorama.runtime.game import Game
from diorama.runtime.physics.character.nearby_solids import NearbySolids
from tests.support.gameplay import behavior_node, marker
from tests.support.scenes import build

SEEDS = int(os.environ.get("DIORAMA_SEEDS", 1))


def crowd_among_obstacles(space, seed):
    rng = random.Random(seed)

    def scattered(name, kind, height, *children, **props):
        collider = rng.choice([space.ball(0.3), space.capsule(0.3, 0.6), space.box(0.5, 0.6)])
        turn = space.turn(rng.choice([0, 0, 90, rng.uniform(-60, 60)]))
        body = space.body(name, kind, (rng.uniform(-3, 3), height), collider, *children, rotation=turn, **props)
        if space.dimension == 3:
            body["props"]["position"][2] = rng.uniform(-3, 3)
        return body

    def chaser(name):
        chase = behavior_node("AI", "Chase", target="%Goal", speed=6 * space.metre, ground=rng.random() < 0.7)
        return scattered(name, "CharacterBody", rng.uniform(0.7, 1.5), chase, pushes=5)

    obstacles = [scattered(f"Obstacle{n}", "StaticBody", rng.uniform(-0.3, 0.3)) for n in range(4)]
    chasers = [chaser(f"Chaser{n}") for n in range(7)]
    loose = scattered("Loose", "RigidBody", 1)
    return space.scene(space.floor(), marker(space, "Goal", (0, 0)), *obstacles, loose, *chasers)


def poses_of(space, seed):
    with Game(build(crowd_among_obstacles(space, seed))) as game:
        poses = []
        for tick in range(50):
            game.find("Goal").position = space.vector(3 * math.sin(tick / 10), 0.5)
            game.find("Obstacle0").position = space.vector(tick / 20 - 1, 0)
            game.tick()
            poses.append(game.tree.poses.rigid.copy())
    return np.array(poses)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_leaving_out_solids_changes_no_pose(space, seed, monkeypatch):
    pruned = poses_of(space, seed)
    monkeypatch.setattr(NearbySolids, "in_the_way", lambda self, *_, **__: [it[0] for it in self._boxes])
    assert np.array_equal(pruned, poses_of(space, seed))
