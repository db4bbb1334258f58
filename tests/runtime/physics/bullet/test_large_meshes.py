"""Meshes, terrains and batches that are larger than one call to Bullet can carry."""

import gc
import sys
import tempfile
import weakref
from contextlib import closing

import numpy as np
import pytest

import diorama
from diorama.runtime.geometry import mesh_colliders
from diorama.runtime.geometry.heightfield import Heightfield, HeightMap
from diorama.runtime.geometry.shapes import ORIGIN, Box, PlacedShape, TriangleMesh
from diorama.runtime.physics.backend import BodyParams, BodySpec, MotionType
from diorama.runtime.physics.bullet import client, mesh_upload
from diorama.runtime.physics.bullet.backend import BulletBackend
from tests.support.scenes import build, node, scene, write
from tests.support.surfaces import grid, hills, write_hilly_level


def triangle_mesh(cells):
    return TriangleMesh(*(tuple(it.ravel().tolist()) for it in grid(cells, 100, hills)))


def heights_in_bullet(shape, points):
    with closing(BulletBackend()) as backend:
        backend.add([BodySpec(shape, MotionType.STATIC, PlacedShape.at(shape, ORIGIN).frame, BodyParams())])
        up = np.array([0, 50, 0])
        return [backend.cast(point + up, point - up, 0, lambda _: True).point[1] for point in points]


def test_a_mesh_past_the_limits_is_where_it_is_drawn_and_leaves_no_file(tmp_path, monkeypatch):
    folder = tmp_path / "José 日本"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    shape = triangle_mesh(100)
    assert len(shape.points) > mesh_upload.MAX_UPLOAD_VERTICES
    middles = shape.points[shape.triangles[::97]].mean(axis=1)
    assert heights_in_bullet(shape, middles) == pytest.approx(middles[:, 1], abs=1e-5)
    assert not any(folder.iterdir())


def test_a_terrain_past_the_limits_is_where_it_is_drawn():
    random = np.random.default_rng(0)
    ground = HeightMap(random.uniform(-3, 9, (513, 513)), (200, 120))
    assert 4 * ground.heights.size > client.MAX_UPLOAD_BYTES
    points = random.uniform(-1, 1, (50, 3)) * (99, 0, 59)
    assert heights_in_bullet(Heightfield(ground), points) == pytest.approx(ground.heights_under(points), abs=1e-4)


def test_a_batch_past_the_limits_is_made_in_parts(monkeypatch):
    monkeypatch.setattr(client, "_MAX_BATCH", 7)
    specs = [BodySpec(Box((1, 1, 1)), MotionType.STATIC, (x, 0, 0, 0, 0, 0, 1), BodyParams()) for x in range(30)]
    with closing(BulletBackend()) as backend:
        assert backend.poses(backend.add(specs))[:, 0].tolist() == list(range(30))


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
