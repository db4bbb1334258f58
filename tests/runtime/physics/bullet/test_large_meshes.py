"""Meshes, terrains and batches that are larger than one call to Bullet can carry."""

import gc
import sys
import tempfile
import weakref
from contextlib import closing
from functools import partial

import numpy as np
import pytest

import diorama
from diorama.runtime.game import Game
from diorama.runtime.geometry import mesh_colliders, rotations
from diorama.runtime.geometry.heightfield import Heightfield, HeightMap
from diorama.runtime.geometry.shapes import ORIGIN, Box, PlacedShape, TriangleMesh
from diorama.runtime.physics.backend import BodyParams, BodySpec, MotionType
from diorama.runtime.physics.bullet import client, mesh_upload
from diorama.runtime.physics.bullet.backend import BulletBackend
from diorama.runtime.platforms.bullet_limits import MACOS_LIMITS, BulletLimits
from tests.support.loaders import level_of, loaded
from tests.support.scenes import advance, build, node, scene, write
from tests.support.surfaces import grid, hills, mesh_collider, write_hilly_level


def fits_a_mac(vertices=(), indices=(), normals=(), uvs=(), heightfieldData=(), batchPositions=(), **_):
    """Returns whether one call's arguments are within the limits in the headers of Bullet for macOS."""
    doubles = 3 * (len(vertices) + len(normals) + len(batchPositions)) + 2 * len(uvs)
    upload = 8 * doubles + 4 * (len(indices) + len(heightfieldData))
    return len(vertices) <= 8192 and len(indices) <= 32_768 and upload <= 1024 * 1024


@pytest.fixture(autouse=True)
def calls_past_a_macs_limits(on_system, monkeypatch):
    """Runs each test as on macOS, and fails it if Bullet there would have cut a call short."""
    on_system("darwin")
    past = []

    def checked(function, *arguments, **keys):
        if not fits_a_mac(**keys):
            past.append(function.__name__)
        return function(*arguments, **keys)

    for name in ("createCollisionShape", "createVisualShape", "createMultiBody"):
        monkeypatch.setattr(client.pybullet, name, partial(checked, getattr(client.pybullet, name)))
    yield past
    assert past == []


def triangle_mesh(cells):
    return TriangleMesh(*(tuple(it.ravel().tolist()) for it in grid(cells, 100, hills)))


def heights_in_bullet(shape, points):
    with closing(BulletBackend()) as backend:
        backend.add([BodySpec(shape, MotionType.STATIC, PlacedShape.at(shape, ORIGIN).frame, BodyParams())])
        up = np.array([0, 50, 0])
        return [backend.cast(point + up, point - up, 0, lambda _: True).point[1] for point in points]


def test_a_mesh_past_the_limits_is_where_it_is_drawn_and_leaves_no_file(tmp_path, monkeypatch, on_system):
    on_system(sys.platform)  # each system has its own way to open such a name
    folder = tmp_path / "José 日本"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    shape = triangle_mesh(100)
    assert len(shape.points) > MACOS_LIMITS.vertices
    middles = shape.points[shape.triangles[::97]].mean(axis=1)
    assert heights_in_bullet(shape, middles) == pytest.approx(middles[:, 1], abs=1e-5)
    assert not any(folder.iterdir())


def test_a_terrain_past_the_limits_is_where_it_is_drawn():
    random = np.random.default_rng(0)
    ground = HeightMap(random.uniform(-3, 9, (513, 513)), (200, 120))
    assert 4 * ground.heights.size > MACOS_LIMITS.upload_bytes
    points = random.uniform(-1, 1, (50, 3)) * (99, 0, 59)
    assert heights_in_bullet(Heightfield(ground), points) == pytest.approx(ground.heights_under(points), abs=1e-4)


def test_a_batch_past_the_limits_is_made_in_parts(monkeypatch):
    monkeypatch.setattr(client, "_MAX_BATCH", 7)
    specs = [BodySpec(Box((1, 1, 1)), MotionType.STATIC, (x, 0, 0, 0, 0, 0, 1), BodyParams()) for x in range(30)]
    with closing(BulletBackend()) as backend:
        assert backend.poses(backend.add(specs))[:, 0].tolist() == list(range(30))


def test_the_largest_batch_fits():
    assert fits_a_mac(batchPositions=range(client._MAX_BATCH))


@pytest.mark.skipif(sys.platform == "darwin", reason="it compares with a call that is too large there")
def test_a_mesh_in_a_file_collides_as_it_does_in_one_call(calls_past_a_macs_limits, monkeypatch):
    ground = node("Ground", "StaticBody3D", collider=mesh_collider(*grid(91, 30, hills)))
    ball = node("Ball", "RigidBody3D", position=[1, 1.5, 0], collider={"shape": "sphere", "radius": 0.5})

    def place_of_ball():
        with Game(build(scene(ground, ball))) as game:
            advance(game, 90)
            return game.tree.root.children[1].position

    through_file = place_of_ball()
    assert through_file[0] < 0.5 and not calls_past_a_macs_limits  # it has rolled downhill
    monkeypatch.setattr(mesh_upload, "MACOS_LIMITS", BulletLimits(*[10**9] * 4))
    assert through_file == pytest.approx(place_of_ball(), abs=0.005)
    assert calls_past_a_macs_limits.pop() == "createCollisionShape"


def test_a_level_with_a_dense_hull_and_much_to_draw_loads_whole():
    points = rotations.normalized(np.random.default_rng(0).normal(size=(9000, 3)))
    rock = node("Rock", "StaticBody3D", collider={"shape": "convex", "vertices": points.ravel().tolist()})
    row = node("Row", "InstancedMesh3D", mesh="box", transforms=[[2 * x, 0, 9, 0, 1] for x in range(300)])
    with loaded(level_of(scene(rock, row))) as world:
        assert world.ray((0, 2, 0), (0, 0, 0)) == pytest.approx(0.5, abs=0.03)
        assert world.client.getNumBodies() == 3  # the row's 3,600 triangles are drawn in two parts


@pytest.mark.long
def test_a_crate_rests_on_a_million_triangles(tmp_path):
    report = diorama.run(write_hilly_level(tmp_path, 708), 120)
    assert report["nodes"]["/root/Crate"]["position"][1] == pytest.approx(1.5, abs=0.02)


@pytest.mark.parametrize(
    "batch",
    [
        node("Rocks", "InstancedMesh3D", mesh="box", solid=True, transforms=[[0, 0, 0, 0, 1], [2, 0, 0, 0, 1]]),
        node("Blocks", "VoxelGrid3D", solid=True, voxels=[[0, 0, 0, 1], [2, 0, 0, 1]]),
    ],
)
def test_a_batch_with_too_many_triangles_is_refused_with_both_numbers(batch, tmp_path, monkeypatch):
    monkeypatch.setattr(mesh_colliders, "MAX_TRIANGLES", 20)
    (problem,) = diorama.check(write(tmp_path / "level.scene.json", scene(batch)))
    assert "would have 24 triangles, and the limit is 20" in problem.message


def test_closed_worlds_keep_none_of_their_vertices():
    shape = triangle_mesh(50)

    def allocated_after_a_world():
        heights_in_bullet(shape, [])
        gc.collect()
        return sys.getallocatedblocks()

    before = allocated_after_a_world()
    assert allocated_after_a_world() - before < len(shape.points) / 10


def test_a_large_mesh_frees_the_trees_that_are_waiting_for_the_cycle_collector():
    gc.disable()
    try:
        tree = weakref.ref(build(scene()))
        assert tree()
        heights_in_bullet(triangle_mesh(101), [])
        assert tree() is None
    finally:
        gc.enable()
