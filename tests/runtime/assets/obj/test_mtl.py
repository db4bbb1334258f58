import numpy as np
import pytest
from PIL import Image

from diorama.runtime.assets.dependencies import dependency_names
from diorama.runtime.assets.obj.model import read_obj

TRIANGLE = b"v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nusemtl Paint #2\nf 1/1 2/2 3/3\n"


@pytest.fixture
def read(tmp_path):
    def read(statements, encoding="utf-8", library="my paints.mtl"):
        (tmp_path / library).parent.mkdir(exist_ok=True)
        (tmp_path / library).write_bytes(f"newmtl Paint #2\n{statements}".encode(encoding))
        (tmp_path / "a.obj").write_bytes(f"mtllib {library}\n".encode() + TRIANGLE)
        return read_obj((tmp_path / "a.obj").read_bytes(), tmp_path / "a.obj")

    return read


def save(path, pixels=((200, 200), (200, 200))):
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(np.array(pixels, np.uint8)).save(path)


@pytest.mark.parametrize(
    ("statements", "columns", "values"),
    [
        ("Kd 0.1 0.2 0.3", [0, 1, 2, 3], [0.1, 0.2, 0.3, 1]),
        ("kd 0,5", [0, 1, 2], [0.5] * 3),
        ("d 0.25\nTr 0.5", [3], [0.25]),
        ("Tr 0.25", [3], [0.75]),
        ("Ke 3 0 1", [8, 9, 10], [3, 0, 1]),
        ("Ns 250", [6], [0.5]),
        ("Ns 250\nKs 0 0 0", [6], [0.85]),
        ("Ns 250\nPr 0.2\nPm 1", [6, 7], [0.2, 1]),
    ],
)
def test_values(read, statements, columns, values):
    model = read(statements)
    assert model.vertex_attributes[0, columns] == pytest.approx(values)
    assert model.submeshes[0].is_transparent == (model.vertex_attributes[0, 3] < 1)


def test_options_come_before_a_name_with_spaces(read, tmp_path):
    save(tmp_path / "2 old bricks.png")
    model = read("map_Kd -blendu off -s 2 4 1 -clamp on -o 0.5 0.25 0 2 old bricks.png")
    albedo = model.submeshes[0].shading.albedo_map
    assert albedo.sampler.wrap_u == "clamp"
    top_left = model.vertex_attributes[model.triangles[0, 2], 4:6]
    assert np.dot(albedo.transform, [*top_left, 1]).tolist() == [0.5, 1 - 4.25]
    assert dependency_names(tmp_path / "a.obj") == ["my paints.mtl", "2 old bricks.png"]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("café", "latin-1"), ("café", "utf-16"), ("café", "utf-8-sig"), ("стена", "cp1251"), ("れんが", "cp932")],
)
def test_text_in_any_common_encoding(read, tmp_path, name, encoding):
    save(tmp_path / f"{name}.png")
    model = read(f"# {name}\nmap_Kd {name}.png", encoding)
    assert model.submeshes[0].albedo_texture and not model.missing_textures


@pytest.mark.parametrize("written", ["wood.png", "looks/wood.png", "C:\\Art\\wood.png"])
def test_an_image_is_found_from_the_mtl_or_the_obj_or_by_its_name(read, tmp_path, written):
    save(tmp_path / "looks/wood.png")
    assert read(f"map_Kd {written}", library="looks/a.mtl").submeshes[0].albedo_texture
    assert dependency_names(tmp_path / "a.obj") == ["looks/a.mtl", "looks/wood.png"]


def test_a_grey_bump_map_holds_heights_and_a_coloured_one_normals(read, tmp_path):
    save(
        tmp_path / "ramp.png", (np.add.outer(np.arange(64), np.arange(64)) * 16).clip(0, 255)
    )  # it rises rightward and downward
    save(tmp_path / "normal.png", [[(128, 128, 255)]])
    shading = read("bump -bm 3 ramp.png").submeshes[0].shading
    red, green = shading.normal_map.image.pixels[4, 4, :2]
    assert red < 128 < green and shading.normal_scale == 3
    for keyword in ("map_Bump", "norm"):
        normal_map = read(f"{keyword} normal.png").submeshes[0].shading.normal_map
        assert normal_map.image.pixels.tolist() == [[[128, 128, 255, 255]]]


def test_opacity_glow_and_finish_maps(read, tmp_path):
    save(tmp_path / "grey.png")
    save(tmp_path / "holes.png", [[0, 255], [255, 0]])
    model = read("map_Kd grey.png\nmap_d holes.png\nmap_Ke grey.png\nmap_Pr grey.png\nmap_Pm grey.png")
    shading = model.submeshes[0].shading
    assert shading.alpha_mode == "mask" and shading.albedo_map.image.pixels[0, :, 3].tolist() == [0, 255]
    assert shading.emission_map and shading.roughness_map and shading.metalness_map
    assert model.vertex_attributes[0, 6:11].tolist() == [1] * 5
    assert read("map_d grey.png").submeshes[0].is_transparent


def test_what_is_not_drawn_is_named(read, tmp_path):
    model = read("map_Kd gone.png\nmap_Ks shine.png\nTr 1")
    assert model.missing_textures == ("gone.png",) and model.vertex_attributes[0, 3] == 1
    assert ["map_ks" in model.warnings[0], "wholly clear" in model.warnings[1]] == [True, True]
    model = read_obj(b"mtllib gone.mtl my paints.mtl\n" + TRIANGLE.replace(b"#2", b"#3"), tmp_path / "a.obj")
    assert model.missing_textures == ("gone.mtl",) and "Paint #3" in model.warnings[0]
