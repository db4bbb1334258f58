"""Slabs come to rest on meshes and terrain, however they are dropped."""

import numpy as np
import pytest

from diorama.runtime.game import Game
from tests.support.scenes import advance, box, build, corpus_folder, node, scene
from tests.support.surfaces import grid, mesh_collider, model_body, piece

GROUNDS = ["two triangles", "closed box", "fine flat mesh", "bumpy mesh", "terrain"]


def ground(kind):
    if kind == "terrain":
        terrain = node("Land", "Terrain3D", size=[80, 80], maxHeight=4, resolution=129)
        return node("Ground", "StaticBody3D", terrain, collider={"shape": "heightfield"})
    if kind == "bumpy mesh":
        collider = mesh_collider(*grid(90, 40, lambda x, z: 0.15 * np.sin(2 * x) * np.cos(3 * z)))
    elif kind == "fine flat mesh":
        collider = mesh_collider(*grid(90, 40))
    else:
        return piece("Ground", "closed mesh" if kind == "closed box" else "open mesh", (0, -1, 0), (60, 2, 60))
    return node("Ground", "StaticBody3D", collider=collider)


def drop(floor, random, thickness, max_height=12, spread=3):
    """Drops a spinning slab, and returns how far its deepest corner ends under the ground, and its speed."""
    size = [random.uniform(0.3, 2), thickness, random.uniform(0.3, 2)]
    tilt = random.uniform(-1, 1, 3) * random.choice([0, 20, 180])
    spin = random.uniform(-1, 1, 3) * random.choice([0, 10])
    slab = node("Slab", "RigidBody3D", collider=box(*size), rotation=tilt.tolist(), angularVelocity=spin.tolist())
    with Game(build(scene(floor, slab))) as game:
        slab = game.tree.find("Slab")

        def ground_under(point):
            return game.physics.cast_ray((point[0], 99, point[2]), (0, -1, 0), 200, slab).point[1]

        x, z = random.uniform(-spread, spread, 2)
        slab.position = (x, ground_under((x, 0, z)) + random.uniform(1.6, max_height), z)
        advance(game, 330)
        corners = game.physics.colliders.wireframe_segments(slab).reshape(-1, 3)
        return max(ground_under(it) - it[1] for it in corners), np.linalg.norm(slab.linear_velocity)


@pytest.mark.parametrize("seed", [*range(5), *(pytest.param(it, marks=pytest.mark.long) for it in range(5, 150))])
def test_a_slab_rests_on_top(seed):
    random = np.random.default_rng(seed)
    depth, speed = drop(ground(GROUNDS[seed % 5]), random, 0.03 if seed % 2 == 0 else random.uniform(0.03, 0.25))
    assert depth < 0.002
    assert speed < 0.1


@pytest.mark.long
@pytest.mark.parametrize("seed", range(12))
def test_a_slab_rests_on_a_road_model(seed):
    road = model_body("Road", str(corpus_folder() / "racing/track-straight.glb"))
    depth, speed = drop(road, np.random.default_rng(seed), 0.03, max_height=3, spread=0.5)
    assert depth < 0.002
    assert speed < 0.1
