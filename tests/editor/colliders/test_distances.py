"""The distances between what is drawn and what collides."""

import numpy as np
import pytest

from diorama.editor.colliders import distances_3d
from diorama.editor.colliders.distance_tracker import measurement_of
from diorama.editor.colliders.triangle_set import TriangleSet, distances_to_triangles
from diorama.runtime.geometry.free_camera import free_camera
from diorama.runtime.geometry.view import View
from diorama.runtime.render.distance_map import DRAWN_COLORS, UNDRAWN_COLORS
from tests.support.scenes import box, mesh, node, scene
from tests.support.tiles import tiles

AUTO = {"shape": "auto"}


def measure(edited_scene):
    is_2d = edited_scene.tree.dimension == 2
    view = View.for_2d(np.zeros(2), 1, (600, 400)) if is_2d else free_camera(3).view((600, 400))
    return list(measurement_of(edited_scene, view)(lambda: None))[-1]


@pytest.mark.parametrize("count", [1, 2, 37, 300])
def test_the_hierarchy_finds_what_trying_every_triangle_finds(count):
    rng = np.random.default_rng(count)
    triangles = rng.uniform(-9, 9, (count, 1, 3)) + rng.normal(size=(count, 3, 3)) * rng.choice(
        [0, 0.1, 9], (count, 1, 1)
    )
    points = rng.uniform(-12, 12, (150, 3))
    every = np.array([distances_to_triangles(np.tile(it, (count, 1)), triangles) for it in points])
    distances, indices = TriangleSet(triangles).nearest(points)
    assert distances == pytest.approx(every.min(axis=1))
    assert every[np.arange(len(points)), indices] == pytest.approx(distances)


@pytest.mark.parametrize("mirror", [1, pytest.param(-1, marks=pytest.mark.long)])
def test_a_level_whose_colliders_match_shows_nothing_but_triggers_in_grey(edit, mirror):
    land = node(
        "Land",
        "StaticBody3D",
        node("Terrain", "Terrain3D", resolution=97, scale=[mirror, 1, 1]),
        collider={"shape": "heightfield"},
    )
    solids = [
        node(it, "StaticBody3D", mesh(mesh=it), collider=AUTO, rotation=[9, 20, 0]) for it in ("box", "sphere", "gem")
    ]
    shown = measure(
        edit(scene(land, *solids, node("Coin", "Area3D", mesh(), collider=box(5, 5, 5), position=[0, 40, 0])))
    )
    assert shown.drawn.normals.max(initial=0) <= 0.02 and shown.undrawn.normals.max(initial=0) <= 0.02
    assert sum(len(matrices) for _, matrices in shown.unmeasured) == 1


def test_a_small_gap_in_wide_ground_and_an_invisible_wall_are_found(edit):
    halves = [node(f"Half{x}", "StaticBody3D", collider=box(40, 1, 4), position=[x, 0, 0]) for x in (-20, 20.6)]
    wall = node("Wall", "StaticBody3D", collider=box(1, 3, 0.2), position=[-9, 2, 1])
    shown = measure(edit(scene(mesh(size=[80.6, 1, 4], position=[0.3, 0, 0]), *halves, wall)))
    x, distances = shown.drawn.vertices[:, 0], shown.drawn.normals[:, 0]
    assert distances.max() == pytest.approx(0.3, abs=0.02)
    assert distances == pytest.approx((0.3 - np.abs(x - 0.3)).clip(0), abs=0.02)
    above = shown.undrawn.vertices[:, 1] > 0.6
    assert shown.undrawn.normals[above, 0].clip(max=0.5) == pytest.approx(
        (shown.undrawn.vertices[above, 1] - 0.5).clip(max=0.5)
    )
    assert shown.undrawn.vertices[:, 1].max() == 3.5


def test_a_level_past_the_budget_is_measured_around_the_view(edit, monkeypatch):
    monkeypatch.setattr(distances_3d, "MAX_TRIANGLES", 12 * 5)
    shown = measure(edit(scene(*(mesh(f"Mesh{it}", position=[10 * it, 0, 0]) for it in range(20)))))
    assert 40 < shown.region[3] < 50
    assert len(shown.drawn.triangles) == 12 * 5


def test_in_2d_a_backdrop_hides_neither_bare_ground_nor_an_invisible_wall(edit):
    level = scene(
        node("Sky", "ColorRect2D", size=[900, 900]),
        node("Hero", "RigidBody2D", node("Skin", "ColorRect2D", size=[20, 20]), collider=box(20, 20)),
        node(
            "Ground",
            "StaticBody2D",
            node("Top", "ColorRect2D", size=[400, 40]),
            collider=box(200, 40),
            position=[0, 100],
        ),
        node("Wall", "StaticBody2D", collider=box(20, 80), position=[-200, -100]),
        node("Wire", "StaticBody2D", collider={"shape": "chain", "vertices": [-50, -150, 50, -150]}),
        tiles(np.ones((1, 2), int), position=[150, -150]),
        dimension=2,
    )
    picture = measure(edit(level)).picture

    def color_at(x, y):
        column, row = (np.array([x, y]) - picture.bounds[0, :2]).astype(int)
        return picture.submeshes[0].albedo_texture.pixels[row, column] / 255

    for point in ((0, 0), (0, 100), (160, -140)):
        assert color_at(*point)[:3] == pytest.approx(DRAWN_COLORS[0][:3], abs=0.01)
    assert color_at(190, 100)[:3] == pytest.approx(DRAWN_COLORS[-1][:3], abs=0.01)
    for point in ((-200, -100), (0, -150)):
        assert color_at(*point) == pytest.approx(UNDRAWN_COLORS[-1], abs=0.01)
    assert color_at(100, -50)[3] == 0
