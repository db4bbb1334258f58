"""The clips, skins and morph targets of a glTF model."""

import numpy as np
import pytest

from diorama.runtime.game import Game
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support.gltf_source import SQUARE, GltfSource
from tests.support.scenes import advance, node, scene, write


@pytest.fixture
def source():
    return GltfSource()


def posed(model, seconds, clip="clip0"):
    pose = model.clips[clip].pose(model.skeleton, seconds, loops=False)
    return model.posed(pose, model.skeleton.matrices(pose))


def add_targets(source):
    """Gives the square a target that makes it 3 m tall, and one that leans it back by 45°."""
    source.primitive["targets"] = [
        {"POSITION": source.accessor(SQUARE * np.float32([0, 2, 0]))},
        {"POSITION": source.accessor(SQUARE[:, [2, 2, 1]])},
    ]


@pytest.mark.parametrize(
    ("interpolation", "values", "expected"),
    [("STEP", [0, 8], 0), ("LINEAR", [0, 8], 2), ("CUBICSPLINE", [99, 0, 16, -32, 8, 99], 1.25 + 4.5 + 3)],
)
def test_keys_are_interpolated(source, interpolation, values, expected):
    source.clip("translation", [0, 2], [[it, 0, 0] for it in values], interpolation)
    model = source.read()
    assert [posed(model, it).bounds[0, 0] for it in (0, 0.5, 2)] == pytest.approx([0, expected, 8], abs=1e-4)


def test_a_cubic_rotation_stays_a_rotation(source):
    still, quarter_turn = [0, 0, 0, 0], [0, 0, 0.5**0.5, 0.5**0.5]
    source.clip("rotation", [0, 1], [still, [0, 0, 0, 1], still, still, quarter_turn, still], "CUBICSPLINE")
    assert posed(source.read(), 0.5).bounds[1, 1] == pytest.approx(2**0.5, abs=1e-4)


def test_clips_of_one_name_are_all_kept_and_the_last_has_the_name(source):
    for seconds in (1, 2):
        source.clip("scale", [seconds], [[1, 1, 1]], name="Take")
    assert {name: it.seconds for name, it in source.read().clips.items()} == {"Take_2": 1, "Take": 2}


def test_a_model_may_grow_from_nothing(source):
    source.node["scale"] = [0, 0, 0]
    source.clip("scale", [0, 1], [[0, 0, 0], [2, 2, 2]])
    assert posed(source.read(), 1).bounds[1].tolist() == [2, 2, 0]


def test_a_vertex_follows_more_than_four_joints_and_not_its_own_node(source):
    bones = [source.add("nodes", translation=[0, 0, 8 * (it == 7)]) for it in range(8)]
    source.node |= {"skin": source.add("skins", joints=bones), "translation": [50, 0, 0]}
    for number in range(2):
        source.attributes[f"JOINTS_{number}"] = source.accessor(np.tile(np.arange(4, dtype="u1") + 4 * number, (4, 1)))
        source.attributes[f"WEIGHTS_{number}"] = source.accessor([[0.125] * 4] * 4)
    assert source.read().bounds.tolist() == [[0, 0, 1], [1, 1, 1]]


@pytest.mark.parametrize("is_animated", [False, True])
def test_default_morph_weights_come_from_the_node_or_else_the_mesh(source, is_animated):
    add_targets(source)
    if is_animated:
        source.clip("scale", [0], [[1, 1, 1]])
    source.mesh["weights"] = [1, 0]
    assert source.read().bounds[1].tolist() == [1, 3, 0]
    source.node["weights"] = [0, 1]
    assert source.read().normals[0] == pytest.approx([0, -(0.5**0.5), 0.5**0.5])


def test_targets_move_normals_and_uvs(source):
    source.attributes["NORMAL"] = source.accessor([[0, 0, 1]] * 4)
    offsets = {"NORMAL": source.accessor([[2, 0, -2]] * 4), "TEXCOORD_0": source.accessor([[4, 0]] * 4)}
    source.primitive["targets"], source.mesh["weights"] = [offsets], [0.5]
    model = source.read()
    assert (model.normals[0].tolist(), model.vertex_attributes[0, 4]) == ([1, 0, 0], 2)


def test_morph_weights_play_in_a_game(source, tmp_path):
    add_targets(source)
    source.clip("weights", [0, 1], [[0], [1], [1], [0]], name="Grow")
    source.save(tmp_path / "plant.gltf")
    plant = node("Plant", "ModelInstance3D", model="plant.gltf", animation="Grow")
    with Game(open_tree(write(tmp_path / "a.scene.json", scene(plant)))) as game:
        advance(game, 15)
        assert game.tree.find("Plant").visual().mesh.bounds[1] == pytest.approx([1, 1.5, 0.75], abs=0.04)
