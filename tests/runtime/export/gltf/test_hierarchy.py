"""Names, transforms, extras and the files of a glTF export."""

import json
import random

import numpy as np
import pytest

from diorama.runtime.geometry import rotations
from diorama.runtime.nodes.physics.bodies import Body
from tests.support.gltf import export, export_file, validator_errors
from tests.support.models import arch, save
from tests.support.scenes import box, mesh, node, scene, write
from tests.support.systems import needs_posix

TO_METRES = {3: np.eye(4), 2: np.diag([0.01, -0.01, 0.01, 1])}


def random_node(rng, dimension, name, depth):
    """Returns a subtree of bodies, drawings and plain nodes, with uneven, mirrored and zero scales."""
    metre = 1 if dimension == 3 else 100
    props = {
        "position": [rng.uniform(-3, 3) * metre for _ in range(dimension)],
        "rotation": [rng.uniform(-180, 180) for _ in range(3)] if dimension == 3 else rng.uniform(-180, 180),
    }
    if rng.random() < 0.6:
        props["scale"] = rng.choices([1, 2, 0.5, -1.5, 0], [4, 4, 4, 4, 1], k=dimension)
    size = [rng.uniform(0.5, 2) * metre for _ in range(dimension)]
    kind, own = rng.choice(
        [
            (f"Node{dimension}D", {}),
            (f"StaticBody{dimension}D", {"collider": box(*size)}),
            *[("MeshInstance3D" if dimension == 3 else "ColorRect2D", {"size": size})] * 2,
        ]
    )
    children = [random_node(rng, dimension, f"{name}_{n}", depth - 1) for n in range(rng.randint(0, 3) if depth else 0)]
    return node(name, kind, *children, **props, **own)


@pytest.mark.parametrize("dimension", [2, 3])
@pytest.mark.parametrize("seed", range(4))
def test_what_is_drawn_and_what_collides_stay_where_they_are(tmp_path, dimension, seed):
    rng = random.Random(seed)
    glb = export(tmp_path, scene(*(random_node(rng, dimension, f"N{n}", 3) for n in range(4)), dimension=dimension))
    names = {it["name"] for it in glb.nodes}
    for original in glb.tree.root.walk():
        if isinstance(original, Body):
            pose = rotations.transform(original.rigid_pose[:3], original.rigid_pose[3:])
            expected = TO_METRES[dimension] @ pose @ np.linalg.inv(TO_METRES[dimension])
            assert glb.world(f"{original.name}Shape") == pytest.approx(expected, abs=1e-3)
        elif visual := original.visual():
            matrix = TO_METRES[dimension] @ original.world_matrix
            expected = rotations.transform_points(matrix, visual.mesh.vertices * visual.size)[:, :dimension]
            index = glb.index(f"{original.name}Mesh" if f"{original.name}Mesh" in names else original.name)
            drawn = rotations.transform_points(glb.world(index), glb.corners(glb.primitives(index)[0][1]))
            gaps = np.linalg.norm(drawn[:, None, :dimension] - expected, axis=2)
            assert max(gaps.min(axis=0).max(), gaps.min(axis=1).max()) < 2e-3, original.path


def test_odd_transforms_are_valid(tmp_path):
    rng = random.Random(0)
    data = scene(*(random_node(rng, 3, f"N{n}", 3) for n in range(12)))
    assert validator_errors(export(tmp_path, data).path) == []


def test_nodes_keep_their_names_and_parents(tmp_path):
    glb = export(tmp_path, scene(node("Tür", "Node3D", mesh("Leaf", size=[1, 2, 3])), name="Hall"))
    assert [it["name"] for it in glb.nodes] == ["Level", "Tür", "Leaf"]
    assert (glb.parent_name("Leaf"), glb.parent_name("Tür")) == ("Tür", "Level")
    assert glb.json["scenes"] == [{"name": "Hall", "nodes": [0]}]


def test_groups_behaviours_joints_and_connections_go_in_extras(tmp_path):
    script = {"name": "Oscillate", "props": {"frequency": 3}}
    connection = {"signal": "timeout", "from": "Clock", "to": "Clock", "handler": "start"}
    joint = node("Hinge", "Joint3D", type="hinge", target="../../Lift")
    glb = export(
        tmp_path,
        scene(
            node("Lift", "StaticBody3D", groups=["ground"], script=script, collider=box(1, 1, 1)),
            node("Door", "RigidBody3D", joint, collider=box(1, 1, 1), linearDamping=2),
            node("Clock", "Timer", waitTime=4),
            connections=[connection],
        ),
    )
    lift = glb.node("Lift")["extras"]
    assert (lift["type"], lift["groups"], lift["script"]["props"]["frequency"]) == ("StaticBody3D", ["ground"], 3)
    assert glb.node("Door")["extras"]["props"] == {"linearDamping": 2}
    assert glb.node("Hinge")["extras"]["joint"]["target"] == "/root/Lift"
    assert glb.node("Clock")["extras"] == {"type": "Timer", "props": {"waitTime": 4}}
    assert glb.node("Level")["extras"]["level"]["connections"][0]["to"] == "/root/Clock"
    for name in ("Oscillate", "linearDamping", "Joint3D", "Timer", "connection"):
        assert name in glb.warnings


def test_a_hidden_body_collides_and_a_template_does_nothing(tmp_path):
    def crate(name, **props):
        return node(name, "StaticBody3D", mesh(f"{name}Look", size=[2, 2, 2]), collider={"shape": "auto"}, **props)

    spawner = node("Spawner", "Node3D", script={"name": "Spawner", "props": {"prefab": "../Template"}})
    glb = export(tmp_path, scene(crate("Hidden", visible=False), crate("Template"), spawner))
    assert glb.tree.find("Template").is_template
    assert not glb.primitives("Level")
    assert glb.shapes("Hidden") == [{"type": "box", "box": {"size": [2, 2, 2]}}]
    assert not glb.physics("Template") and not glb.shapes("Template")
    assert glb.node("TemplateLook")["extras"]["props"] == {"size": [2, 2, 2]}
    assert "A template" in glb.warnings and "hidden node" in glb.warnings


def test_a_gltf_has_its_buffer_beside_it_and_both_forms_repeat_exactly(tmp_path):
    model = save(tmp_path / "arch.glb", arch())
    file = write(tmp_path / "a.scene.json", scene(node("Arch", "ModelInstance3D", model="arch.glb"), mesh()))
    for name in ("my level.gltf", "my level.glb"):
        first, second = (export_file(file, tmp_path / folder / name)[0] for folder in ("first", "second"))
        assert list(first.files.values()) == list(second.files.values())
        assert first.sources == [model.resolve()]
    (buffer,) = json.loads((tmp_path / "first/my level.gltf").read_text("utf-8"))["buffers"]
    assert buffer == {"uri": "my%20level.bin", "byteLength": (tmp_path / "first/my level.bin").stat().st_size}


def test_a_level_with_nothing_to_draw_has_no_buffer(tmp_path):
    file = write(tmp_path / "a.scene.json", scene())
    plans = [export_file(file, tmp_path / name)[0] for name in ("a.glb", "a.gltf")]
    assert [list(it.files) for it in plans] == [[tmp_path / "a.glb"], [tmp_path / "a.gltf"]]
    assert validator_errors(*(it.destination for it in plans)) == []


@needs_posix
def test_text_that_is_not_unicode_does_not_spoil_the_file(tmp_path):
    level = write(tmp_path / "a.scene.json", scene(mesh("é\ud800")))
    export_file(level, tmp_path / "\udcff.gltf")
    header = json.loads((tmp_path / "\udcff.gltf").read_bytes())
    assert (header["nodes"][1]["name"], header["buffers"][0]["uri"]) == ("é?", "%FF.bin")


def test_names_that_godot_takes_as_orders_are_named(tmp_path):
    level = write(tmp_path / "a.scene.json", scene(*map(mesh, ("Wheel", "left_Wheel2", "Wall-col", "red_color"))))
    (warning,) = (it for it in export_file(level, tmp_path / "a.glb")[0].warnings if "Suffixes" in it.message)
    assert warning.path == "/root/left_Wheel2" and warning.message.endswith("1 more.")
