"""Sprites, labels and 2D draw order, rendered with real OpenGL."""

import numpy as np
import pytest
from PIL import Image

import diorama
from diorama.runtime.assets import text_image
from tests.support import models
from tests.support.rendering import BLACK, BLUE, GREEN, RED
from tests.support.scenes import node, scene, write
from tests.support.systems import NO_SUCH_FILE


@pytest.mark.parametrize(
    ("props", "left", "right"),
    [
        ({}, RED, BLUE),
        ({"flipX": True}, BLUE, RED),
        ({"flipY": True}, RED, BLUE),
        ({"anchor": [0, 0.5]}, BLACK, RED),
        ({"anchor": [0, 0.5], "flipX": True}, BLACK, BLUE),
        ({"tint": "#800000"}, [128, 0, 0], BLACK),
        ({"tint": "#ffffff80"}, [128, 0, 0], [0, 0, 128]),
    ],
)
def test_a_sprite_is_tinted_flipped_and_anchored(render, tmp_path, props, left, right):
    models.save_image(tmp_path / "a.png", right=(0, 0, 255, 255))
    row = render(node("It", "Sprite2D", texture="a.png", **props), dimension=2)[50]
    assert [*row[40], *row[60]] == pytest.approx([*left, *right], abs=2)


@pytest.mark.parametrize("pixel_art", [True, False])
def test_pixel_art_stays_sharp_and_transparent_texels_do_not_bleed(render, tmp_path, pixel_art):
    image = Image.new("RGBA", (3, 1), (255, 0, 0, 255))
    image.putpixel((1, 0), (0, 255, 0, 0))
    image.save(tmp_path / "a.png")
    row = render(node("It", "Sprite2D", texture="a.png", scale=[30, 30], pixelArt=pixel_art), dimension=2)[50]
    assert (len(np.unique(row[:, 0])) == 2, row[:, 1].max()) == (pixel_art, 0)


@pytest.mark.parametrize(
    ("orders", "on_top"), [((0, 0, 0), BLUE), ((0, 1, 0), GREEN), ((1, 0, 0), RED), ((0, 0, -1), GREEN)]
)
def test_later_nodes_cover_earlier_ones_unless_their_order_says_otherwise(render, tmp_path, orders, on_top):
    models.save_image(tmp_path / "a.png", (0, 255, 0, 255))
    holders = [
        node("A", "ColorRect2D", color="red", renderOrder=orders[0]),
        node("B", "Node2D", node("Inner", "Sprite2D", texture="a.png"), renderOrder=orders[1]),
        node("C", "ColorRect2D", color="blue", renderOrder=orders[2]),
    ]
    assert render(*holders, dimension=2)[50, 50].tolist() == on_top


def test_text_has_its_size_on_a_system_with_no_fonts(render, monkeypatch):
    monkeypatch.setattr(text_image, "_FONTS", ())
    heights = []
    for size in (23, 46):  # which no other test has cached a font for
        drawn = render(node("It", "Label", text="H", color="#00ff00", fontSize=size), dimension=2)
        heights.append(np.ptp(np.argwhere(drawn[..., 1] > 60)[:, 0]))
    assert heights[1] == pytest.approx(2 * heights[0], abs=3)


def test_a_label_draws_its_text_as_text(render):
    def ink(text, **props):
        drawn = render(node("It", "Label", text=text, color="#00ff00", **props), dimension=2)
        assert drawn[..., ::2].max() == 0
        return np.ptp(np.argwhere(drawn[..., 1] > 60), axis=0)

    assert ink("H", fontSize=40) == pytest.approx(2 * ink("H", fontSize=20), abs=3)
    assert ink("H\nH")[0] > 2 * ink("H")[0] and ink("<b>H")[1] > 2 * ink("H")[1]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, NO_SUCH_FILE),
        (lambda path: path.write_text("<svg/>"), "not a PNG"),
        (lambda path: path.write_bytes(models.save_image(path).read_bytes()[:50]), "damaged"),
        (lambda path: models.save_image(path, size=(9000, 1)), "8192 pixels"),
    ],
)
def test_a_broken_image_is_a_placeholder_and_a_problem(render, tmp_path, make, cause):
    make(tmp_path / "a.png")
    assert render(node("It", "Sprite2D", texture="a.png"), dimension=2)[50, 50].min() > 50
    (problem,) = diorama.check(tmp_path / "a.scene.json")
    assert (problem.code, problem.path, cause in problem.message) == ("placeholder-image", "/root/It", True)


def test_a_sprite_prop_of_another_shape_is_kept_and_is_no_error(tmp_path):
    path = write(tmp_path / "a.scene.json", scene(node("It", "Sprite2D", anchor="center"), dimension=2))
    assert [(it.severity, it.code) for it in diorama.check(path)] == [("warning", "unknown-prop")]


def test_a_label_wraps_within_its_width_and_can_be_bold_and_italic(render):
    def ink(text, **props):
        return np.argwhere(render(node("It", "Label", text=text, fontSize=14, **props), dimension=2)[..., 1] > 60)

    wrapped = ink("one two three", wrapWidth=60, align="right")
    assert np.ptp(wrapped[:, 0]) == np.ptp(ink("one two\nthree")[:, 0]) and 76 <= wrapped[:, 1].max() <= 80
    assert np.ptp(ink("W" * 12, wrapWidth=60)[:, 1]) < 60
    assert len(ink("Hill", bold=True)) > 1.2 * len(ink("Hill"))
    slanted = ink("l", italic=True, scale=[4, 4])
    assert np.polyfit(*slanted.T, 1)[0] == pytest.approx(-0.2, abs=0.04)
