"""What real OpenGL draws."""

import numpy as np
import pytest
import trimesh
from PIL import Image

import diorama
from runtime.game.stage import Stage
from runtime.host.offscreen import draw_offscreen
from runtime.render.frame import game_frame
from runtime.render.quality import Quality
from tests.support import models
from tests.support.driver import pixels
from tests.support.scenes import mesh, node, scene, write

RED, GREEN, BLUE, BLACK = [255, 0, 0], [0, 255, 0], [0, 0, 255], [0, 0, 0]


@pytest.fixture
def picture(edit, tmp_path, qapp):
    def draw(*nodes, dimension=3, environment=None, **frame_options):
        camera = node("Camera", f"Camera{dimension}D", position=[0, 0, 2] if dimension == 3 else [0, 0])
        data = scene(*nodes, camera, dimension=dimension, environment={"background": "black"} | (environment or {}))
        frame = game_frame(Stage(edit(write(tmp_path / "a.scene.json", data)).physics, editing=False), (100, 100))
        vars(frame).update(frame_options)
        return pixels(draw_offscreen(frame))

    return draw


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
def test_a_sprite_is_tinted_flipped_and_anchored(picture, tmp_path, props, left, right):
    models.save_image(tmp_path / "a.png", right=(0, 0, 255, 255))
    row = picture(node("It", "Sprite2D", texture="a.png", **props), dimension=2)[50]
    assert [*row[40], *row[60]] == pytest.approx([*left, *right], abs=2)


@pytest.mark.parametrize("pixel_art", [True, False])
def test_pixel_art_stays_sharp_and_clear_texels_lend_no_colour(picture, tmp_path, pixel_art):
    image = Image.new("RGBA", (3, 1), (255, 0, 0, 255))
    image.putpixel((1, 0), (0, 255, 0, 0))
    image.save(tmp_path / "a.png")
    row = picture(node("It", "Sprite2D", texture="a.png", scale=[30, 30], pixelArt=pixel_art), dimension=2)[50]
    assert (len(np.unique(row[:, 0])) == 2, row[:, 1].max()) == (pixel_art, 0)


@pytest.mark.parametrize(
    ("orders", "on_top"), [((0, 0, 0), BLUE), ((0, 1, 0), GREEN), ((1, 0, 0), RED), ((0, 0, -1), GREEN)]
)
def test_later_nodes_cover_earlier_ones_unless_their_order_says_otherwise(picture, tmp_path, orders, on_top):
    models.save_image(tmp_path / "a.png", (0, 255, 0, 255))
    holders = [
        node("A", "ColorRect2D", color="red", renderOrder=orders[0]),
        node("B", "Node2D", node("Inner", "Sprite2D", texture="a.png"), renderOrder=orders[1]),
        node("C", "ColorRect2D", color="blue", renderOrder=orders[2]),
    ]
    assert picture(*holders, dimension=2)[50, 50].tolist() == on_top


def test_a_label_draws_its_text_as_text(picture):
    def ink(text, **props):
        drawn = picture(node("It", "Label", text=text, color="#00ff00", **props), dimension=2)
        assert drawn[..., ::2].max() == 0
        return np.ptp(np.argwhere(drawn[..., 1] > 60), axis=0)

    assert ink("H", fontSize=40) == pytest.approx(2 * ink("H", fontSize=20), abs=3)
    assert ink("H\nH")[0] > 2 * ink("H")[0] and ink("<b>H")[1] > 2 * ink("H")[1]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "No such file"),
        (lambda path: path.write_text("<svg/>"), "not a PNG"),
        (lambda path: path.write_bytes(models.save_image(path).read_bytes()[:50]), "damaged"),
        (lambda path: models.save_image(path, size=(9000, 1)), "8192 pixels"),
    ],
)
def test_a_broken_image_is_a_placeholder_and_a_problem(picture, tmp_path, make, cause):
    make(tmp_path / "a.png")
    assert picture(node("It", "Sprite2D", texture="a.png"), dimension=2)[50, 50].min() > 50
    (problem,) = diorama.check(tmp_path / "a.scene.json")
    assert (problem.code, problem.path, cause in problem.message) == ("placeholder-image", "/root/It", True)


def test_a_sprite_prop_of_another_shape_is_kept_and_is_no_error(tmp_path):
    path = write(tmp_path / "a.scene.json", scene(node("It", "Sprite2D", anchor="center"), dimension=2))
    assert [(it.severity, it.code) for it in diorama.check(path)] == [("warning", "unknown-prop")]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_an_obj_is_drawn_with_its_texture_and_incanto_may_not_load_it(picture, tmp_path, newline):
    models.save_obj(tmp_path / "a.obj", newline)
    red, green, blue = picture(node("It", "ModelInstance3D", model="a.obj"), environment={"ambient": {"intensity": 2}})[
        50, 50
    ]
    assert (red, green > 180, blue) == (0, True, 0)
    assert diorama.check(tmp_path / "a.scene.json") == []
    assert [it.code for it in diorama.check(tmp_path / "a.scene.json", target="incanto")] == ["unknown-to-incanto"]


def glowing(name, color, z, opacity=1, **props):
    return mesh(name, position=[0, 0, z], material={"color": "black", "emissive": color, "opacity": opacity}, **props)


@pytest.mark.parametrize(("mode", "wanted"), [("OPAQUE", [188, 0, 0]), ("BLEND", [94, 0, 64])])
def test_a_models_own_glow_and_transparency_are_drawn(picture, tmp_path, mode, wanted):
    material = trimesh.visual.material.PBRMaterial(
        emissiveFactor=[0.5, 0, 0], baseColorFactor=[0, 0, 0, 128], alphaMode=mode
    )
    corners = [[-1, -1, 0], [1, -1, 0], [0, 1, 0]]
    models.save(
        tmp_path / "a.glb",
        trimesh.Trimesh(corners, [[0, 1, 2]], visual=trimesh.visual.TextureVisuals(material=material)),
    )
    drawn = picture(node("It", "ModelInstance3D", model="a.glb"), glowing("Wall", "#000080", -2))
    assert drawn[50, 50] == pytest.approx(wanted, abs=3)


@pytest.mark.parametrize("order", [1, -1])
def test_see_through_things_blend_from_far_to_near_whatever_their_meshes(picture, order):
    things = [glowing("Near", "#800000", 0, 0.75), glowing("Far", "#000080", -3, 0.75, mesh="sphere")]
    assert picture(*things[::order])[50, 50] == pytest.approx([96, 0, 24], abs=3)


def test_colours_come_out_as_authored_and_light_adds_up_as_light(picture):
    def grey(intensity, **environment):
        lit = {"ambient": {"intensity": intensity * np.pi}} | environment
        return picture(mesh(material={"color": "#808080"}), environment=lit)[50, 50, 0]

    assert [grey(1), grey(2), grey(1, exposure=2), grey(0.5)] == pytest.approx([128, 176, 176, 92], abs=1)
    assert 240 < grey(5) < grey(20) <= 255
    assert grey(0.05, toneMapping="filmic") < grey(0.05) and grey(1, toneMapping="filmic") > grey(1)


def test_fog_and_metre_lines_show_only_when_asked_for(picture):
    wall, mist = glowing("Wall", "#808080", -1, size=[9, 9, 1]), {"fog": {"near": 0, "far": 5}}
    assert [picture(wall, environment=mist, fog=fog)[50, 50, 0] for fog in (True, False)] == pytest.approx(
        [64, 128], abs=2
    )
    wall, light = mesh(position=[0, 0, -1], size=[9, 9, 1]), {"ambient": {"intensity": 2}}
    ruled, plain = (picture(wall, environment=light, metre_grid=it)[40, :, 0] for it in (True, False))
    dark = np.flatnonzero(ruled < plain - 5)
    metre = 50 / np.tan(np.radians(30)) / 2.5
    assert set(np.round((dark + 0.5 - 50) / metre, 1)) == {-1, 0, 1}


def test_higher_quality_has_finer_shadows(picture):
    sun = node("Sun", "DirectionalLight3D", position=[3, 0, 9], intensity=2, castShadow=True, shadowArea=90)
    things = [
        sun,
        mesh("Wall", position=[0, 0, -1], size=[9, 9, 1], receiveShadow=True),
        mesh("Blind", position=[3.6, 0, 3], size=[5, 9, 0.1], castShadow=True),
    ]
    rows = {it: picture(*things, detail=it.detail(is_software=True, is_still=True))[50, :, 0] for it in Quality}
    blurs = {quality: np.count_nonzero((row > 10) & (row < 150)) for quality, row in rows.items()}
    assert all(row.min() == 0 and row.max() > 180 for row in rows.values())
    assert blurs[Quality.HIGH] < blurs[Quality.MEDIUM] == blurs[Quality.AUTO]
    assert not np.array_equal(rows[Quality.LOW], rows[Quality.MEDIUM])


def test_bloom_spreads_what_glows_and_leaves_the_far_corner_dark(picture):
    lamp = mesh(size=[0.4] * 3, material={"color": "black", "emissive": "red", "emissiveIntensity": 4})
    plain, bloomed = (picture(lamp, environment=it) for it in ({}, {"bloom": {"threshold": 1, "strength": 1}}))
    assert plain[50, 61].tolist() == bloomed[5, 5].tolist() == BLACK and bloomed[50, 61, 0] > 20


def test_post_takes_colour_away_and_darkens_the_corners(picture):
    wall = mesh(size=[9, 9, 1], material={"color": "black", "emissive": "#c00000"})
    graded = picture(wall, environment={"post": {"saturation": 0, "vignette": 1}})
    assert np.ptp(graded[50, 50]) <= 1 and graded[2, 2, 0] < graded[50, 50, 0] / 2


def test_water_is_blue_and_sparks_add_their_light(picture):
    sea = node("Sea", "Water3D", position=[0, -1, 0])
    sparks = node("Sparks", "Particles3D", speed=[0, 0], colorStart="lime", colorEnd="lime", sizeStart=60, blend="add")
    seen = picture(sea, sparks, node("Sun", "DirectionalLight3D", position=[0, 1, 0], intensity=3))
    assert seen[90, 50, 2] > seen[90, 50, 0] + 40 and seen[48, 50, 1] > 200
