"""Each map and option of a surface's shading, rendered with real OpenGL."""

import numpy as np
import pytest

from diorama.runtime.assets.model import ImageData, Model, Submesh, default_vertex_attributes
from diorama.runtime.assets.shading import Sampler, Shading, TextureMap
from diorama.runtime.geometry import meshes
from diorama.runtime.nodes.visual.meshes import MeshInstance3D
from tests.support.rendering import BLACK, BLUE, GREEN, RED
from tests.support.scenes import mesh, node

WHITE = [255, 255, 255]
NEAREST = Sampler(is_nearest=True, has_mipmaps=False)


def texture(*rows, **options):
    pixels = np.array([[[*color, 255][:4] for color in row] for row in rows], np.uint8)
    return TextureMap(ImageData(pixels), NEAREST, **options)


QUARTERS = texture([RED, GREEN], [BLUE, WHITE])


@pytest.fixture
def shade(render, monkeypatch):
    """Renders a scene in which the node named It has these values in its visual."""
    own_visual = MeshInstance3D.visual

    def draw(*nodes, environment=None, **values):
        def visual(self):
            return own_visual(self)._replace(**values) if self.name == "It" else own_visual(self)

        monkeypatch.setattr(MeshInstance3D, "visual", visual)
        return render(*(nodes or [mesh("It", size=[2, 2, 0.01])]), environment=environment)

    return draw


def quarters(picture):
    return [(picture[y, x] > 128).astype(int).dot(255).tolist() for y in (35, 65) for x in (35, 65)]


def square(shading):
    attributes = default_vertex_attributes(4)
    attributes[:, 4:6] = [[0, 1], [1, 1], [1, 0], [0, 0]]
    flat = meshes.square()
    parts = (flat.vertices, flat.normals, flat.triangles, attributes, (Submesh(2, shading),), ())
    return Model(*parts, second_uvs=1 - attributes[:, 4:6])


@pytest.mark.parametrize("turn", [[0, 0, 0], [0, 90, 0], [0, 180, 0], [90, 0, 0]])
def test_world_mapping_stays_put_whatever_the_block_does(shade, turn):
    two_metres = QUARTERS._replace(transform=((0.5, 0, 0.5), (0, 0.5, 0.5)))
    block = mesh("It", size=[5, 5, 5], position=[0.3, 0.7, -2.5], rotation=turn)
    shading = Shading(two_metres, is_unlit=True, uv_mapping="world")
    assert quarters(shade(block, shading=shading)) == [RED, GREEN, BLUE, WHITE]


def test_local_mapping_turns_with_the_block_and_is_not_stretched(shade):
    two_metres = QUARTERS._replace(transform=((0.5, 0, 0.5), (0, 0.5, 0.5)))
    block = mesh("It", size=[9, 5, 0.1], rotation=[0, 0, 180])
    picture = shade(block, shading=Shading(two_metres, is_unlit=True, uv_mapping="local"))
    assert quarters(picture) == [WHITE, BLUE, GREEN, RED]
    assert picture[35, 2].tolist() == BLUE  # over a metre from the middle, where it repeats


@pytest.mark.parametrize(("uv_set", "wanted"), [(0, [RED, GREEN, BLUE, WHITE]), (1, [WHITE, BLUE, GREEN, RED])])
def test_a_map_reads_its_own_uv_set(shade, uv_set, wanted):
    assert quarters(shade(mesh=square(Shading(QUARTERS._replace(uv_set=uv_set), is_unlit=True)))) == wanted


@pytest.mark.parametrize(
    ("wrap", "wanted"), [("repeat", [RED, GREEN]), ("clamp", [GREEN] * 2), ("mirror", [GREEN, RED])]
)
def test_a_map_wraps_as_its_sampler_says(shade, wrap, wanted):
    shifted = QUARTERS._replace(sampler=NEAREST._replace(wrap_u=wrap), transform=((1, 0, 1), (0, 1, 0)))
    assert quarters(shade(mesh=square(Shading(shifted, is_unlit=True))))[:2] == wanted


@pytest.mark.parametrize(("sun", "lit"), [([5, 0, 1], 0), ([0, 5, 1], 1), ([-5, 0, 1], 2), ([0, -5, 1], 3)])
def test_a_normal_map_tilts_right_with_red_and_up_with_green(shade, sun, lit):
    normals = texture([[230, 128, 200], [128, 230, 200]], [[25, 128, 200], [128, 25, 200]])
    light = node("Sun", "DirectionalLight3D", position=sun)
    picture = shade(mesh("It", size=[2, 2, 1]), light, mesh=square(Shading(normal_map=normals)))
    assert np.argmax([picture[y, x, 0] for y in (35, 65) for x in (35, 65)]) == lit


@pytest.mark.parametrize(
    ("turn", "scale", "is_double_sided", "wanted"),
    [(0, 1, False, WHITE), (0, -1, False, WHITE), (180, 1, False, BLACK), (180, 1, True, WHITE)],
)
def test_only_a_double_sided_face_shows_its_back(shade, turn, scale, is_double_sided, wanted):
    face = mesh("It", rotation=[0, turn, 0], scale=[scale, 1, 1])
    picture = shade(face, mesh=square(Shading(is_unlit=True, is_double_sided=is_double_sided)))
    assert picture[50, 50] == pytest.approx(wanted, abs=1)


def test_a_cut_out_casts_its_own_shape(shade):
    half = Shading(texture([[*WHITE, 40], [*WHITE, 200]]), alpha_mode="mask", alpha_cutoff=0.3)
    picture = shade(
        mesh("It", size=[2, 2, 1], position=[0, 0, 3], castShadow=True),
        mesh("Wall", size=[4, 4, 0.1], receiveShadow=True),
        node("Sun", "DirectionalLight3D", position=[0, 0, 9], castShadow=True),
        environment={"shadows": True},
        mesh=square(half),
    )
    assert int(picture[50, 35, 0]) > int(picture[50, 65, 0]) + 40
