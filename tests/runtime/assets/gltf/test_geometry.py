"""The vertices, triangles and parts of a glTF model."""

import numpy as np
import pytest

from diorama.runtime.assets.gltf.file import GltfFile
from diorama.runtime.assets.model import AssetContent, unique_names
from tests.support.gltf_source import SQUARE, GltfSource


@pytest.fixture
def source():
    return GltfSource()


def face_normals(model):
    """Returns each triangle's normal by its winding, twice as long as its area."""
    first, second, third = model.vertices[model.triangles].swapaxes(0, 1)
    return np.cross(second - first, third - first)


@pytest.mark.parametrize(("dtype", "lowest"), [("i1", -1), ("u1", 0), ("<i2", -1), ("<u2", 0)])
def test_normalized_integers_span_their_range(source, dtype, lowest):
    limits = np.iinfo(dtype)
    stored = np.where(SQUARE, limits.max, limits.min).astype(dtype)
    source.attributes["POSITION"] = source.accessor(stored, normalized=True)
    source.attributes["TEXCOORD_0"] = source.accessor(stored[:, :2], normalized=True)
    model = source.read()
    assert model.bounds.tolist() == [[lowest] * 3, [1, 1, lowest]]
    assert np.array_equal(model.vertex_attributes[:, 4:6], model.vertices[:, :2])


def test_interleaved_attributes_are_read_by_stride_and_offset(source):
    view = source.view(np.hstack([SQUARE[:, :2] * 3, SQUARE * 2]), byteStride=20)
    source.attributes["TEXCOORD_0"] = source.zeros(4, 2, bufferView=view)
    source.attributes["POSITION"] = source.zeros(4, bufferView=view, byteOffset=8)
    model = source.read()
    assert model.bounds[1].tolist() == [2, 2, 0]
    assert np.array_equal(model.vertex_attributes[:, 4:6], model.vertices[:, :2] * 1.5)


def test_sparse_values_replace_stored_ones_or_zeros(source):
    source.attributes["POSITION"] = source.accessor(SQUARE, sparse=source.sparse({2: (1, 5, 0)}))
    assert source.read().bounds[1].tolist() == [1, 5, 0]
    source.attributes["POSITION"] = source.zeros(4, sparse=source.sparse({1: (2, 0, 0), 2: (0, 3, 0)}))
    assert source.read().bounds[1].tolist() == [2, 3, 0]


@pytest.mark.parametrize(("mode", "order"), [(4, [0, 1, 2, 0, 2, 3]), (5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
@pytest.mark.parametrize("is_indexed", [True, False])
def test_every_triangle_mode_faces_the_front(source, mode, order, is_indexed):
    primitive = {"attributes": {"POSITION": source.accessor(SQUARE if is_indexed else SQUARE[order])}, "mode": mode}
    if is_indexed:
        primitive["indices"] = source.accessor(np.array([order], "<u4").T)
    source.mesh["primitives"] = [primitive]
    model = source.read()
    assert face_normals(model).tolist() == [[0, 0, 1]] * 2
    assert len(model.unique_vertices) == 4 and (model.normals == (0, 0, 1)).all()


def test_points_and_lines_are_a_warning(source):
    source.mesh["primitives"].append(source.primitive | {"mode": 1})
    model = source.read()
    assert len(model.triangles) == 2 and "points or lines" in model.warnings[0]


def test_vertices_that_no_triangle_uses_take_no_room(source):
    source.primitive["attributes"] = {
        "POSITION": source.accessor([*SQUARE, (9, 9, 9)]),
        "NORMAL": source.accessor([[0, 0, 1]] * 5),
    }
    assert source.read().bounds[1].tolist() == [1, 1, 0]


@pytest.mark.parametrize("is_animated", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_normals_stay_square_to_their_faces_under_any_transform(source, seed, is_animated):
    rng = np.random.default_rng(seed)
    source.node |= {"rotation": rng.normal(size=4).tolist(), "scale": rng.uniform(-3, 3, 3).tolist()}
    source.header["scenes"][0]["nodes"] = [source.add("nodes", children=[0], scale=rng.uniform(-3, 3, 3).tolist())]
    source.instance(SCALE=rng.uniform(-2, 2, (5, 3)).tolist(), ROTATION=rng.normal(size=(5, 4)).tolist())
    if is_animated:
        source.clip("translation", [0], [[0, 0, 0]])
    model = source.read()
    faces = face_normals(model)
    assert len(faces) == 10
    assert model.normals[model.triangles[:, 0]] == pytest.approx(faces / np.linalg.norm(faces, axis=1)[:, None])


def test_instances_are_placed_in_their_node_and_only_the_chosen_scene_is_drawn(source, tmp_path):
    source.node["scale"] = [2, 1, 1]
    source.instance(TRANSLATION=[[0, 0, 0], [5, 0, 0]])
    camera = source.add("nodes", camera=0, children=[0], translation=[0, 7, 0])
    source.header |= {"scene": 1, "scenes": [{"nodes": [source.add("nodes", mesh=0)]}, {"nodes": [camera]}]}
    assert source.read().bounds.tolist() == [[0, 7, 0], [12, 8, 0]]
    file = GltfFile(AssetContent(source.save(tmp_path / "a.gltf").read_bytes(), None))
    assert file.scene_nodes == [camera, 0] and file.world_matrices[0, :3, 3].tolist() == [0, 7, 0]


def test_parts_have_unique_names_parents_and_their_own_triangles(source):
    source.mesh["primitives"].append(source.primitive | {"material": source.add("materials", doubleSided=True)})
    twin = source.add("nodes", name="Square", mesh=0, translation=[0, 0, 1])
    unnamed = source.add("nodes", mesh=0, translation=[0, 0, 2])
    source.node["children"] = [source.add("nodes", children=[twin, unnamed])]
    model = source.read()
    assert [it[:2] for it in model.parts] == [("Square", None), ("Square_2", "Square"), ("node2", "Square")]
    for depth, part in enumerate(model.parts):
        assert model.vertices[model.triangles[np.concatenate(part.ranges)], 2].tolist() == [[depth] * 3] * 4


def test_a_numbered_name_never_takes_one_that_is_in_use():
    assert unique_names(["a", "a", "a_2", "a", "a_2"]) == ["a", "a_3", "a_2", "a_4", "a_2_2"]
