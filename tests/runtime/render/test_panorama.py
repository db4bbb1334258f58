"""A panorama as the sky, as light and in reflections."""

import random

import numpy as np
import pytest
from PIL import Image

import diorama
from diorama.runtime.assets.model import AssetContent, AssetError
from diorama.runtime.assets.panorama import read_panorama
from diorama.runtime.assets.radiance import read_radiance
from diorama.runtime.tree.files.linked import LinkedLevels
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support.panoramas import BLUE, GREEN, RED, YELLOW, radiance_bytes, save_compass
from tests.support.scenes import mesh, node, scene, write


def ball(**material):
    return mesh(mesh="sphere", size=[0.5] * 3, material={"color": "white", **material})


@pytest.mark.parametrize("turn, ahead, behind", [(0, RED, BLUE), (90, GREEN, YELLOW)])
def test_it_is_the_sky_and_a_mirror_shows_what_is_behind_the_camera(render, tmp_path, turn, ahead, behind):
    save_compass(tmp_path / "sky.png")
    picture = render(ball(roughness=0, metalness=1), environment={"panorama": "sky.png", "panoramaRotationDeg": turn})
    assert tuple(picture[10, 50]) == ahead and picture[50, 50] == pytest.approx(behind, abs=15)


def test_a_matte_surface_is_lit_by_the_side_of_the_sky_that_it_faces(render, tmp_path):
    save_compass(tmp_path / "sky.png")
    picture = render(ball(roughness=1), environment={"panorama": "sky.png"}).astype(int)
    left, middle, right = picture[50, 31], picture[50, 50], picture[50, 69]
    assert middle.argmax() == 2 and right.argmax() == 1 and left[0] > right[0] + 60
    assert not render(ball(), environment={"panorama": "sky.png", "iblIntensity": 0})[50, 50].any()


@pytest.mark.long
def test_an_even_sky_makes_any_white_surface_its_own_colour(render, tmp_path):
    Image.new("RGB", (8, 4), (60, 120, 180)).save(tmp_path / "sky.png")
    for material in ({"roughness": 1}, {"roughness": 0.3}, {"roughness": 0.6, "metalness": 1}):
        assert np.abs(render(ball(**material), environment={"panorama": "sky.png"}) - [60.0, 120, 180]).max() <= 2


def test_an_hdr_sky_is_exposed_as_surfaces_are(render, tmp_path):
    (tmp_path / "sky.hdr").write_bytes(radiance_bytes(np.tile([4.0, 2, 1], (8, 16, 1))))
    picture = render(ball(), environment={"panorama": "sky.hdr", "exposure": 0.125})
    assert np.abs(picture - [188.0, 137, 99]).max() <= 2


def test_light_from_the_upper_half_of_the_sky_falls_off_as_it_does_in_theory():
    colors = np.zeros((32, 64, 3))
    colors[:16] = 1
    panorama = read_panorama(AssetContent(radiance_bytes(colors), None))
    normals = np.array([[0, 1, 0], [0.6, 0.8, 0], [0, 0, 1], [0, -1, 0]])
    assert panorama.light_on(normals)[:, 0] == pytest.approx([1, 0.9, 0.5, 0], abs=0.02)


@pytest.mark.parametrize("is_packed", [True, False])
def test_a_radiance_file_reads_back_and_damage_is_refused(is_packed):
    colors = np.repeat(
        np.random.default_rng(1).uniform(0.5, 1, (4, 6, 3)) * [[[1]], [[1e3]], [[0.01]], [[7]]], 2, axis=1
    )
    data = radiance_bytes(colors, is_packed)
    assert read_radiance(data) == pytest.approx(colors, rel=0.02)
    for length in range(10, len(data), 7):
        with pytest.raises(AssetError):
            read_radiance(data[:length])
    dice = random.Random(1)
    for _ in range(200):
        damaged = bytearray(data)
        damaged[dice.randrange(len(data))] = dice.randrange(256)
        try:
            assert np.isfinite(read_radiance(bytes(damaged))).all()
        except AssetError:
            continue


@pytest.mark.parametrize(
    "content, words",
    [(b"#?RADIANCE\n\n-Y 90000 +X 180000\n", "up to 4096 × 2048"), (b"plain text", "not a PNG"), (None, "be 2:1")],
)
def test_a_panorama_that_will_not_do_is_a_warning(tmp_path, content, words):
    (tmp_path / "sky.hdr").write_bytes(content or radiance_bytes(np.ones((8, 8, 3))))
    (problem,) = diorama.check(write(tmp_path / "a.scene.json", scene(environment={"panorama": "sky.hdr"})))
    assert problem.severity == "warning" and "sky.hdr" in problem.message and words in problem.message


def test_a_game_or_a_bundle_needs_the_panorama(tmp_path):
    sky = save_compass(tmp_path / "sky.png")
    tree = open_tree(write(tmp_path / "a.scene.json", scene(environment={"panorama": "sky.png"})))
    assert [path for path, _ in LinkedLevels(tree).needed_files()] == [sky]


@pytest.mark.parametrize("shade", [20, 165, 240])
@pytest.mark.long
def test_the_editors_grid_shows_against_any_sky(render, tmp_path, shade):
    Image.new("RGB", (8, 4), (shade,) * 3).save(tmp_path / "sky.png")
    above = node("Eye", "Camera3D", position=[30.5, 3, 30.5], rotation=[-60, 0, 0], current=True)
    assert np.ptp(render(above, environment={"panorama": "sky.png"}, grid=True)[..., 1]) > 20
