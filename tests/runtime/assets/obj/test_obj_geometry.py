import numpy as np
import pytest

from diorama.runtime.assets.model import AssetError
from diorama.runtime.assets.obj import polygons, statements
from diorama.runtime.assets.obj.model import read_obj
from diorama.runtime.geometry import rotations

SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
ROOF = "v 0 0 0\nv 0 0 1\nv 1 1 1\nv 1 1 0\nv 2 0 1\nv 2 0 0\n"


@pytest.fixture
def read(tmp_path):
    return lambda text: read_obj(text if isinstance(text, bytes) else text.encode(), tmp_path / "thing.obj")


def face(points):
    lines = [f"v {x} {y} {z}" for x, y, z in points]
    return "\n".join([*lines, "f " + " ".join(str(it + 1) for it in range(len(points)))])


def area_vectors(model):
    corners = model.vertices[model.triangles]
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


@pytest.mark.parametrize("seed", range(20))
def test_a_concave_face_keeps_its_area_and_side_however_it_lies(read, seed):
    random = np.random.default_rng(seed)
    count = 4 + seed
    outline = random.uniform(0.1, 1, count) * np.exp(2j * np.pi * (np.arange(count) + random.random(count) / 2) / count)
    area = (outline.conj() * np.roll(outline, -1)).imag.sum() / 2
    turn, scale = rotations.to_matrix(rotations.normalized(random.normal(size=4))), 10.0 ** random.integers(-4, 4)
    model = read(face(np.column_stack([outline.real, outline.imag, np.zeros(count)]) @ turn.T * scale))
    assert np.abs(area_vectors(model) @ turn[:, 2]).sum() == pytest.approx(area * scale**2)
    assert np.allclose(model.normals, turn[:, 2]) and not model.warnings


@pytest.mark.parametrize(
    ("outline", "area"),
    [
        ([(0, 0), (2, 1), (0, 2), (1, 1)], 1),  # a dart, whose first diagonal lies outside it
        ([(3, 0), (3, 1), (2, 1), (1, 1), (1, 1), (1, 3), (0, 3), (0, 0)], 5),  # with a straight and a doubled corner
        ([(0, 0), (3, 0), (3, 3), (0, 3), (0, 0), (1, 1), (1, 2), (2, 2), (2, 1), (1, 1)], 8),  # with a hole
    ],
)
def test_awkward_outlines_are_filled_exactly_from_any_first_corner(read, outline, area):
    for first in range(len(outline)):
        model = read(face([(*it, 0) for it in outline[first:] + outline[:first]]))
        assert np.abs(area_vectors(model)).sum() == pytest.approx(area)
        assert area_vectors(model)[:, 2].min() >= 0


def test_concave_faces_past_the_limit_are_named(read, monkeypatch):
    monkeypatch.setattr(polygons, "MAX_CONCAVE_CORNERS", 5)
    model = read(face([(3, 0, 0), (3, 1, 0), (1, 1, 0), (1, 3, 0), (0, 3, 0), (0, 0, 0)]))
    assert "1 concave face" in model.warnings[0]


def test_negative_indices_count_back_from_their_own_line(read):
    model = read("v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.25 0\nf -3/-1 -2/-1 -1/-1\nv 0 0 5\nvt 0.5 0\nf 1/-1 2/-1 -1/-1")
    assert model.vertices[model.triangles[:, 2]].tolist() == [[0, 1, 0], [0, 0, 5]]
    assert model.vertex_attributes[model.triangles[:, 0], 4:6].tolist() == [[0.25, 1], [0.5, 1]]


def test_every_form_of_corner_and_line_may_be_mixed(read):
    text = f"# é\n{SQUARE}  vt 1 1 0\nvn 0 3 0\n\tf\t1//1 2//1 \\\n 3//1 # half\nf 1/1/ 3/1 4//\nf 1 2\nl 1 2\n"
    for data in (text.encode("latin-1"), text.replace("\n", "\r").encode("utf-8-sig"), text.encode("utf-16")):
        model = read(data)
        assert model.normals[model.triangles[:, 0]].tolist() == [[0, 1, 0], [0, 0, 1]]
        assert model.vertex_attributes[model.triangles[1], 4:6].tolist() == [[1, 0], [1, 0], [0, 1]]
        assert "lines" in model.warnings[0]


@pytest.mark.parametrize(("first", "second", "is_smooth"), [("1", "1", True), ("1", "2", False), ("off", "off", False)])
def test_a_smoothing_group_shares_normals_along_its_edges(read, first, second, is_smooth):
    model = read(f"{ROOF}s {first}\nf 1 2 3 4\ns {second}\nf 4 3 5 6")
    on_ridge = model.normals[model.vertices[:, 1] == 1]
    assert np.allclose(np.abs(on_ridge), (0, 1, 0) if is_smooth else (0.5**0.5, 0.5**0.5, 0))


@pytest.mark.parametrize("red", ["1 0 0", "255 0 0"])
def test_vertex_colours_follow_a_position_and_a_weight_is_not_one(read, red):
    model = read(f"v 0 0 0 {red}\nv 1 0 0 0.5\nv 0 1 0\nf 1 2 3")
    assert model.vertex_attributes[model.triangles[0], :3].tolist() == [[1, 0, 0], [1, 1, 1], [1, 1, 1]]


def test_objects_and_groups_are_parts(read):
    one = "f 1 2 3\n"
    model = read(
        f"{SQUARE}{one}o Car\ng Front wheel\n{one}g Body\n{one}g Front wheel\n{one}o Tree\ng Mesh\n{one}o Bare"
    )
    assert [(it.name, it.parent, sum(map(len, it.ranges))) for it in model.parts] == [
        ("thing", None, 1),
        ("Car", None, 0),
        ("Front wheel", "Car", 2),
        ("Body", "Car", 1),
        ("Tree", None, 1),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (SQUARE + "f 1 2 5", "line 5 names a vertex"),
        (SQUARE + "f 1 2 3\nf 0 1 2", "line 6 names a vertex"),
        (SQUARE + "f -5 1 2", "line 5 names a vertex"),
        (SQUARE + "f 1 2 99999999999999999999999", "line 5"),
        (SQUARE + "f 1 2 3\nf 1 2 x", "line 6 holds something other"),
        (SQUARE + "v 1 two 3\nf 1 2 3", "line 5 holds something other"),
        (SQUARE + "v 1 2\nf 1 2 3", "line 5 has fewer than 3"),
        (SQUARE + "v nan 0 0\nf 1 2 5", "out of range"),
        (SQUARE + "f 1 1 1", "one place"),
        (SQUARE, "no triangles"),
        ("", "not an OBJ"),
        (SQUARE + "f" + " 1 2" * 1_100_000, "vertices, the limit for a file of its size"),
    ],
    ids=lambda it: it[-24:],
)
def test_a_bad_file_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(AssetError, match=cause):
        read(text)


@pytest.mark.parametrize("limit", ["MAX_LINES", "MAX_VALUES", "MAX_SWITCHES"])
def test_each_limit_refuses(read, monkeypatch, limit):
    monkeypatch.setattr(statements, limit, 2)
    with pytest.raises(AssetError, match="more than 2 "):
        read(SQUARE + "g a\ng b\ng c\nf 1 2 3")


def test_a_damaged_file_loads_or_is_refused(read):
    random, whole = np.random.default_rng(0), f"{ROOF}vt 0 1\nvn 0 1 0\ng a\ns 1\nf 1/1/1 2//1 -4 4/1 5 6\n".encode()
    for _ in range(300):
        data = np.frombuffer(whole, np.uint8).copy()
        data[random.integers(len(data), size=2)] = random.choice(list(b"\0\n -/#.e19fv\xff"), 2)
        try:
            model = read(data.tobytes())
        except AssetError:
            continue
        assert np.isfinite(model.normals).all() and model.triangles.min() >= 0
