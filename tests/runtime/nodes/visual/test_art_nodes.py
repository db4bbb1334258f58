"""Polygons as colliders, autoscroll in a game, and what is said of bad regions and polygons."""

import numpy as np
import pytest

from diorama.runtime.geometry.polygons import signed_area
from diorama.runtime.render.frame import game_frame
from diorama.runtime.scene.fields.geometry import MAX_POINTS
from tests.support.art import NOTCHED, layer, polygon_ground, save_atlas, square
from tests.support.scenes import advance, box, build, node, scene


def test_a_ball_falls_into_the_notch_of_a_polygons_auto_collider(play):
    ball = node("Ball", "RigidBody2D", position=[0, -150], collider={"shape": "circle", "radius": 8})
    game = play(scene(polygon_ground(scale=[-2, 2]), ball, dimension=2))
    advance(game, 90)
    assert game.tree.find("Ball").position == pytest.approx((0, 20 - 8 * 17**0.5), abs=1.5)


def test_a_script_that_sets_the_points_reshapes_the_collider(play):
    game = play(scene(polygon_ground(), dimension=2))
    game.tree.find("Ground/Thing").points = np.array([[-40, -90], [40, -90], [0, 0]])
    assert game.physics.cast_ray((0, -200), (0, 1), 500).point[1] == pytest.approx(-90, abs=0.1)
    with pytest.raises(ValueError, match="points"):
        game.tree.find("Ground/Thing").points = [1, 2, 3]


@pytest.mark.parametrize(
    "points", [NOTCHED, NOTCHED[::-1], [*NOTCHED, NOTCHED[0]], [[0, 30], *NOTCHED[-1:], *NOTCHED[:-1]]]
)
def test_the_triangles_fill_the_polygon_whatever_its_winding_and_spare_points(points):
    mesh = build(scene(polygon_ground(points), dimension=2)).find("Ground/Thing").mesh
    assert sum(signed_area(it[:, :2]) for it in mesh.vertices[mesh.triangles]) == 80 * 60 - 20 * 40 / 2


@pytest.mark.parametrize(
    ("points", "cause"), [([], "3 or more points"), ([[0, 0], [9, 9], [9, 0], [0, 20]], "edges cross")]
)
def test_a_bad_polygon_and_its_body_say_why_they_are_left_out(points, cause):
    body = build(scene(polygon_ground(points), dimension=2)).find("Ground")
    assert cause in next(body.children[0].check()).message
    assert body.shape() is None and "'Thing' is not a polygon" in next(body.check()).message


def test_too_many_points_are_refused():
    tree = build(scene(node("It", "Polygon2D", points=[[0, 0]] * (MAX_POINTS + 1)), dimension=2))
    assert "may have 10,000 points" in tree.find("It").sources[0].diagnostics.errors[0]


def test_a_region_is_cut_to_the_image_with_a_warning_and_frames_are_cut_from_the_region(tmp_path):
    texture = str(save_atlas(tmp_path / "atlas.png"))
    animated = node("Animated", "AnimatedSprite2D", texture=texture, region=[4, 6, 24, 16], frameWidth=12, frame=1)
    tree = build(scene(node("It", "Sprite2D", texture=texture, region=[60, 0, 10, 8]), animated, dimension=2))
    assert tree.find("It").image.size == (4, 8) and "64 × 32" in next(tree.find("It").check()).message
    assert np.array_equal(tree.find("Animated").image.pixels, np.full((16, 12, 4), (0, 255, 0, 255)))


def test_autoscroll_follows_the_ticks_and_moves_no_collider(play):
    wall = node("Wall", "StaticBody2D", square(), collider=box(10, 10))
    game = play(scene(layer(wall, autoscroll=[60, 0]), node("Camera", "Camera2D"), dimension=2))
    advance(game, 30)
    drawn_at = [
        next(iter(game_frame(game.stage, (100, 100), it).meshes().values()))["local"][0, 0, 3] for it in (1, 0.5)
    ]
    assert drawn_at == pytest.approx([30, 29.5])
    assert game.physics.cast_ray((-50, 0), (1, 0), 200).point[0] == pytest.approx(-5, abs=0.1)
    assert [game.stage.pick((x, 50), (100, 100)) for x in (50, 80)] == [None, game.tree.find("%Thing")]
