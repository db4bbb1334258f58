"""Convex decomposition, hulls and primitive shapes."""

import math
import random

import numpy as np
import pytest

from diorama.runtime.geometry import mesh_colliders, meshes, polygons, shapes
from diorama.runtime.geometry.shapes import PlacedShape
from diorama.runtime.geometry.triangulation import convex_pieces, triangulate

COMB = np.array(
    [
        [0, 0],
        [25, 0],
        [50, 0],
        [50, 30],
        [40, 30],
        [40, 10],
        [30, 10],
        [30, 30],
        [20, 30],
        [20, 10],
        [10, 10],
        [10, 30],
        [0, 30],
    ],
    float,
)


def star(rng, corners):
    angles = (np.arange(corners) + [rng.uniform(0, 0.9) for _ in range(corners)]) * math.tau / corners
    radii = np.array([rng.choice([20, 40, 100]) for _ in range(corners)])
    return (np.stack([np.cos(angles), np.sin(angles)], axis=1) * radii[:, None]).round()[:: rng.choice([1, -1])]


@pytest.mark.parametrize("points", [COMB, *(star(random.Random(seed), 5 + 2 * seed) for seed in range(12))])
def test_convex_pieces_are_convex_and_add_up_to_the_polygon(points):
    assert polygons.is_simple(points)
    pieces = [points[corners] for corners in convex_pieces(points, triangulate(points))]
    assert sum(map(polygons.signed_area, pieces)) == pytest.approx(abs(polygons.signed_area(points)))
    for piece in pieces:
        edges = np.roll(piece, -1, axis=0) - piece
        assert np.linalg.det(np.stack([edges, np.roll(edges, -1, axis=0)], axis=1)).min() > -1e-9


def test_a_convex_polygon_is_one_piece():
    angles = np.linspace(0, math.tau, 12, endpoint=False)
    points = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    assert len(convex_pieces(points, triangulate(points))) == 1


def test_a_hull_past_its_budget_keeps_nearly_all_of_its_volume():
    cloud = np.random.default_rng(0).normal(size=(5000, 3))
    hull = mesh_colliders.convex_hull(cloud / np.linalg.norm(cloud, axis=1, keepdims=True) + (7, 0, 0))
    assert len(hull.points) == mesh_colliders.MAX_HULL_CORNERS
    assert 0.93 < hull.volume / (4 / 3 * math.pi) < 1
    assert hull.centre == pytest.approx((7, 0, 0), abs=0.01)


@pytest.mark.parametrize(
    "shape",
    [
        shapes.Box((1, 2, 3)),
        shapes.Sphere(2),
        shapes.Capsule(1, 3),
        shapes.Cylinder(1, 3),
        mesh_colliders.convex_hull(np.random.default_rng(1).normal(size=(30, 3))),
        shapes.Compound.from_parts(
            [PlacedShape.at(shapes.Box((1, 1, 1)), (3, 0, 0)), PlacedShape.at(shapes.Box((2, 1, 1)), (0, 2, 0))]
        ),
    ],
    ids=lambda shape: shape.name,
)
def test_a_shape_has_the_volume_and_centre_of_the_surface_that_is_drawn(shape):
    fill = PlacedShape(shape, (0, 0, 0, 0, 0, 0, 1)).wireframe().fill
    corners = fill.vertices[fill.triangles]
    volumes = np.linalg.det(corners) / 6
    assert volumes.sum() == pytest.approx(shape.volume, rel=0.03)
    assert volumes @ corners.sum(axis=1) == pytest.approx([0, 0, 0], abs=1e-9)


@pytest.mark.parametrize("mesh", [meshes.box(), meshes.sphere(), meshes.capsule(2.0), meshes.cylinder(), meshes.gem()])
def test_primitives_face_outward(mesh):
    corners = mesh.vertices[mesh.triangles]
    faces = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    assert (np.sum(faces * corners.mean(axis=1), axis=1) > 0).all()
    assert (np.sum(faces * mesh.normals[mesh.triangles[:, 0]], axis=1) > 0).all()
