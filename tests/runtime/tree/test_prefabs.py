"""Expanding prefab instances."""

import pytest

import diorama
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.tree.loading.builder import TreeBuilder
from tests.support.scenes import box, mesh, node, scene, write


def instance(name, file, **overrides):
    return {"name": name, "instance": f"{file}.scene.json", "overrides": overrides}


def test_instances_expand_with_overrides_and_paths_relative_to_their_own_file(tmp_path):
    write(tmp_path / "parts/leg.scene.json", scene() | {"root": mesh("Leg", size=[1, 2, 3], position=[9, 9, 9])})
    write(tmp_path / "parts/table.scene.json", scene(instance("Leg1", "leg", position=[1, 0, 0])))
    tables = [instance(name, "parts/table", position=[0, y, 0]) for name, y in (("Low", 1), ("High", 5))]
    tree = TreeBuilder(SceneFile.read(write(tmp_path / "room.scene.json", scene(*tables)))).tree
    low, high = tree.find("Low/Leg1"), tree.find("High/Leg1")
    assert (high.type_name, high.size, list(high.world_matrix[:3, 3])) == ("MeshInstance3D", (1, 2, 3), [1, 5, 0])
    assert low.key != high.key


def test_a_prefab_keeps_its_own_assets_and_connections(tmp_path):
    coin = scene(
        node("Zone", "Area3D", collider=box(1, 1, 1)),
        node("Look", "ModelInstance3D", model="$coin"),
        assets={"coin": {"type": "model", "url": "https://example.com/coin.glb"}},
        connections=[{"signal": "triggerEnter", "from": "%Zone", "to": "/root", "handler": "queueFree"}],
    )
    write(tmp_path / "coin.scene.json", coin)
    coins = [instance("Taken", "coin"), instance("Left", "coin", position=[9, 0, 0])]
    path = write(tmp_path / "level.scene.json", scene(node("Hand", "StaticBody3D", collider=box(1, 1, 1)), *coins))
    assert "missing-asset" not in [problem.code for problem in diorama.check(path)]
    assert {"/root/Taken", "/root/Left"} & set(diorama.run(path, 2)["nodes"]) == {"/root/Left"}


def test_an_error_in_a_prefab_names_that_file_and_the_instance(tmp_path):
    prefab = write(tmp_path / "part.scene.json", scene(mesh(size="big")))
    (problem,) = diorama.check(write(tmp_path / "a.scene.json", scene(instance("Part", "part"))))
    assert (problem.file, problem.path) == (str(prefab), "/root/Part/Mesh")


@pytest.mark.parametrize(
    ("url", "code"),
    [
        ("gone", "missing-prefab"),
        ("https://example.com/x", "missing-prefab"),
        ("a", "prefab-cycle"),
        ("b", "prefab-cycle"),
    ],
)
def test_a_prefab_that_cannot_be_expanded_is_one_error(tmp_path, url, code):
    write(tmp_path / "b.scene.json", scene(instance("Back", "a")))
    (problem,) = diorama.check(write(tmp_path / "a.scene.json", scene(instance("Part", url))))
    assert (problem.severity, problem.code) == ("error", code)


def test_prefabs_that_grow_exponentially_are_refused_without_being_expanded(tmp_path):
    write(tmp_path / "0.scene.json", scene())
    for level in range(1, 13):
        path = write(tmp_path / f"{level}.scene.json", scene(*(instance(f"N{i}", level - 1) for i in range(10))))
    assert [problem.code for problem in diorama.check(path)] == ["too-large"]
