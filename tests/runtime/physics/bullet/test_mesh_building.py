"""Meshes are built late in a world that only answers queries, and early for the next game."""

from contextlib import closing

import numpy as np
import pytest

from diorama.runtime.game import Game
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.shapes import Sphere, TriangleMesh
from diorama.runtime.physics.backend import BodyParams, BodySpec, MotionType
from diorama.runtime.physics.bullet import shapes
from diorama.runtime.physics.bullet.backend import BulletBackend
from diorama.runtime.physics.bullet.prepared_meshes import prepared_meshes
from diorama.runtime.physics.bullet.query_backend import BulletQueryBackend
from diorama.runtime.tree.loading.open_scene import open_valid_tree
from tests.support.surfaces import grid, hills, write_hilly_level


def scattered_meshes(rng):
    specs = [BodySpec(Sphere(1.0), MotionType.DYNAMIC, (0, 50, 0, *rotations.IDENTITY), BodyParams(mass=1))]
    for _ in range(12):
        points, triangles = grid(12, 6, hills)
        pose = (*rng.uniform(-8, 8, 3), *rotations.from_euler(rng.uniform(0, 360, 3)))
        mesh = TriangleMesh(points + rng.normal(scale=0.1, size=points.shape), triangles)
        specs.append(BodySpec(mesh, MotionType.STATIC, pose, BodyParams()))
    return specs


@pytest.mark.parametrize("seed", range(3))
def test_queries_answer_as_if_every_mesh_were_built(seed):
    rng = np.random.default_rng(seed)
    specs = scattered_meshes(rng)
    with closing(BulletBackend()) as built:
        bodies, hit_count = built.add(specs), 0
        for radius in (0, 0.4) * 8:
            with closing(BulletQueryBackend()) as late:
                assert late.add(specs) == bodies and len(late.unbuilt) == 12
                assert np.allclose([late.bounds(it) for it in bodies], [built.bounds(it) for it in bodies])
                start, end, skipped = *rng.uniform(-10, 10, (2, 3)), rng.choice(bodies)
                pose = np.array([*end, *rotations.IDENTITY])
                answers = []
                for backend in (late, built):
                    hit = backend.cast(start, end, radius, skipped.__ne__)
                    near = backend.closest_points(bodies[0], pose, 0.5)
                    answers.append(sorted((it.body, round(it.distance, 6)) for it in [hit, *near] if it))
                assert answers[0] == answers[1]
                hit_count += len(answers[0])
    assert hit_count


def test_a_ray_builds_no_mesh_behind_its_hit():
    mesh = TriangleMesh(*grid(12, 6, lambda x, z: 0 * x))
    specs = [BodySpec(mesh, MotionType.STATIC, (0, -y, 0, *rotations.IDENTITY), BodyParams()) for y in range(3)]
    with closing(BulletQueryBackend()) as backend:
        top, *below = backend.add(specs)
        assert backend.cast(np.array([0.1, 5, 0.2]), np.array([0.1, -5, 0.2]), 0, lambda _: True).body == top
        assert backend.unbuilt == set(below)


def test_a_game_takes_the_prepared_meshes_and_runs_exactly_as_without_them(tmp_path, monkeypatch):
    def run():
        with Game(open_valid_tree(level)) as game:
            game.tick(90)
            return game.tree.poses.matrices.tobytes(), [it.placed.shape for it in game.physics.colliders]

    level = write_hilly_level(tmp_path, 20)
    expected, used = run()
    unused = TriangleMesh(*grid(5, 6, hills))
    list(prepared_meshes.prepare([unused, *(it for it in used if isinstance(it, TriangleMesh))]))
    monkeypatch.setattr(shapes, "create_triangle_mesh", None)  # building another would fail
    assert run()[0] == expected and not prepared_meshes.meshes
