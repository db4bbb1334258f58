"""How sprite regions, polygons and parallax layers are drawn."""

import dataclasses

import numpy as np
import pytest

from diorama.runtime.geometry.view import View
from diorama.runtime.render.frame import Frame
from diorama.runtime.tree.drawing.parallax import MAX_OVERLAP, MAX_REPEATS
from tests.support.art import MAGENTA, NOTCHED, layer, save_atlas, save_quarters, square
from tests.support.rendering import BLACK, BLUE, GREEN, RED
from tests.support.scenes import node, scene
from tests.support.tiles import tiles

WHITE = [255, 255, 255]


def view_at(x, y, zoom=1):
    return View.for_2d(np.array([x, y]), zoom, (100, 100))


def colors_in(image):
    return np.unique(image.reshape(-1, 3), axis=0).tolist()


@pytest.mark.parametrize("scale", [6.3, 0.3])
def test_no_neighbour_bleeds_into_a_region(render, tmp_path, scale):
    save_atlas(tmp_path / "atlas.png", background="blue")
    sprite = node("It", "Sprite2D", texture="atlas.png", region=[4, 6, 12, 16], scale=[scale] * 2, position=[0.3, 0.4])
    image = render(sprite, dimension=2)
    assert image[50, 50].tolist() == RED and not image[..., 1:].any()
    assert (image[50, :, 0] > 127).sum() == pytest.approx(12 * scale, abs=1)


def test_the_transparent_colour_shows_what_is_behind_and_leaves_no_fringe(render, tmp_path):
    save_atlas(tmp_path / "atlas.png", background=MAGENTA)
    props = {"region": [36, 4, 28, 28], "transparentColor": "#ff00ff", "scale": [3.3, 3.3]}
    image = render(node("It", "Sprite2D", texture="atlas.png", **props), dimension=2)
    assert (image[40, 23].tolist(), image[40, 60].tolist()) == (BLUE, BLACK) and not image[..., 0].any()


def test_a_concave_polygon_is_filled_and_its_notch_is_not(render):
    image = render(node("It", "Polygon2D", points=NOTCHED, color="red"), dimension=2)
    assert [image[y, x].tolist() for x, y in ((20, 30), (50, 30), (50, 70), (80, 30))] == [RED, BLACK, RED, RED]


@pytest.mark.parametrize(
    ("props", "expected"),
    [
        ({}, [RED, GREEN, BLUE, WHITE]),
        ({"textureOffset": [8, 0]}, [GREEN, RED, WHITE, BLUE]),
        ({"textureScale": [2, 1]}, [RED, RED, BLUE, BLUE]),
        ({"textureRotation": 90}, [BLUE, RED, WHITE, GREEN]),
    ],
)
def test_a_polygons_texture_repeats_with_its_scale_offset_and_rotation(render, tmp_path, props, expected):
    save_quarters(tmp_path / "q.png")
    corners = [[-50, -50], [50, -50], [50, 50], [-50, 50]]
    image = render(node("It", "Polygon2D", points=corners, texture="q.png", pixelArt=True, **props), dimension=2)
    for left, top in ((50, 50), (18, 2), (82, 82)):
        assert [image[top + y, left + x].tolist() for y in (4, 12) for x in (4, 12)] == expected


def test_a_layer_scrolls_by_the_cameras_centre_unless_the_view_says_not_to(render):
    far = layer(square(), scrollScale=[0.25, 1], scrollOffset=[5, -20])
    view = view_at(40, 0)
    for shown, centre in ((view, (45, 30)), (dataclasses.replace(view, scrolls_layers=False), (10, 50))):
        rows, columns = np.nonzero(render(far, dimension=2, view=shown)[..., 0] > 127)
        assert (columns.mean() + 0.5, rows.mean() + 0.5) == centre


def test_repeats_of_any_children_equal_copies_placed_by_hand(render, tmp_path):
    save_atlas(tmp_path / "atlas.png")

    def children(x, y):
        return [
            tiles([[1, 0], [2, 3]], tileSize=[8, 8], position=[x, y], solid=False),
            node("Sprite", "Sprite2D", texture="atlas.png", region=[40, 8, 20, 20], position=[x + 28, y + 10]),
            node("Polygon", "Polygon2D", points=[[0, 0], [12, 0], [12, 9], [0, 9]], position=[x + 4, y + 19]),
        ]

    repeated = layer(*children(0, 0), scrollScale=[0.5, 0.5], repeatSize=[40, 30])
    by_hand = [node(f"At{x}_{y}", "Node2D", *children(x * 40, y * 30)) for x in range(-2, 2) for y in range(-2, 2)]
    expected = render(*by_hand, dimension=2)
    assert len(colors_in(expected)) > 4
    assert np.abs(render(repeated, dimension=2, view=view_at(80_000, -6000)).astype(int) - expected).max() <= 4


def drawn_rows(edited_scene, view):
    stage = edited_scene.stage
    return np.concatenate(
        list(Frame(stage.draw_list, stage.physics, view, stage.tree.poses.matrices).meshes().values())
    )


@pytest.mark.parametrize("seed", range(20))
def test_every_repeat_whose_centre_is_in_view_is_drawn_once(edit, seed):
    random = np.random.default_rng(seed)
    position, offset, centre = random.uniform(-3000, 3000, (3, 2))
    repeat, scroll = random.uniform(15, 60, 2), random.uniform(-1, 2, 2)
    pose = {
        "rotation": random.uniform(0, 360),
        "scale": (random.uniform(0.5, 2, 2) * random.choice([-1, 1], 2)).tolist(),
    }
    props = {"scrollScale": scroll.tolist(), "scrollOffset": offset.tolist(), "repeatSize": repeat.tolist()}
    edited_scene = edit(scene(layer(square(position=position.tolist()), **pose, **props), dimension=2))
    drawn = drawn_rows(edited_scene, view_at(*centre))["local"][:, :2, 3]
    axes = edited_scene.tree.find("Layer").world_matrix[:2, :2]
    first = axes @ position + centre * (1 - scroll) + offset
    nearest = np.round(np.linalg.solve(axes * repeat, centre - first))
    expected = first + (nearest + np.indices((31, 31)).reshape(2, -1).T - 15) @ (axes * repeat).T
    in_view = [sorted(it[(np.abs(it - centre) < 50).all(axis=1)].round(3).tolist()) for it in (drawn, expected)]
    assert np.allclose(*in_view, atol=2e-3)


def test_a_tiny_repeat_or_a_far_view_draws_a_bounded_number_of_copies(edit):
    edited_scene = edit(scene(layer(square(side=400), repeatSize=[0.001, 1]), dimension=2))
    assert MAX_OVERLAP**2 <= len(drawn_rows(edited_scene, view_at(0, 0))) <= (MAX_OVERLAP + 3) ** 2
    assert MAX_REPEATS / 2 < len(drawn_rows(edited_scene, view_at(0, 0, zoom=1e-3))) <= MAX_REPEATS * 1.05
