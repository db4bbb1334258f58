"""Instances follow a changed prefab in place, and end up as a fresh build would have them."""

import random

import numpy as np
import pytest

from diorama.editor.checks import check_world
from diorama.runtime.scene.scene_file import raw_nodes
from tests.support.scenes import box, mesh, node, scene, write

VALUES = {
    "position": [[0, 1, 0], [2, 0, 0], "wrong"],
    "visible": [False, True, 0],
    "size": [[1, 2, 1], [3, 3, 3]],
    "collider": [box(2, 2, 2), {"shape": "auto"}, {"shape": "sphere", "radius": -1}],
    "material": [{"color": "red"}, {"color": "blue"}],
    "customProperties": [{"a": 1, "b": 2}, {"b": 3}],
    "materialFile": ["./missing.material.json"],
}


def instance(name, file, *children, **keys):
    return {"name": name, "instance": f"./{file}.scene.json", "children": list(children), **keys}


def files():
    crate = node("Crate", "StaticBody3D", mesh(size=[1, 1, 1]), mesh("Lid"), collider=box(1, 1, 1))
    pile = node("Pile", "Node3D", instance("Low", "crate", mesh("Tag")), instance("Top", "crate", overrides={}))
    level = scene(
        instance("A", "crate", mesh("Own"), overrides={"position": [5, 0, 0]}),
        instance("B", "crate", innerOverrides={"Mesh": {"size": [2, 2, 2]}}),
        instance("C", "pile", innerOverrides={"Top/Lid": {"visible": False}}),
    )
    return {"crate": scene() | {"root": crate}, "pile": scene() | {"root": pile}, "level": level}


def change_at_random(rng, prefab, name):
    raw = rng.choice(list(raw_nodes(prefab["root"])))
    props = raw.setdefault("overrides" if "instance" in raw else "props", {})
    chance = rng.random()
    if chance < 0.6:
        prop = rng.choice(list(VALUES))
        props[prop] = rng.choice(VALUES[prop])
    elif chance < 0.75 and props:
        del props[rng.choice(list(props))]
    elif chance < 0.92:
        raw.setdefault("children", []).append(mesh(name))
    elif raw.get("children"):
        raw["children"].pop(rng.randrange(len(raw["children"])))


def state(edited_scene):
    nodes = [
        (it.path, it.key.inner, type(it), it.values, [source.raw for source in it.sources], it.world_matrix.tolist())
        for it in edited_scene.tree.root.walk()
    ]
    shapes = {it.node.path: it.placed for it in edited_scene.physics.colliders}
    drawn = sorted(np.round(edited_scene.stage.draw_list.world_bounds(), 6).tolist())
    problems = sorted(str(it.problem) for it in check_world(edited_scene.physics))
    return nodes, shapes, drawn, problems


@pytest.mark.parametrize("seed", range(4))
def test_random_changes_to_nested_prefabs_give_what_opening_the_scene_does(edit, tmp_path, seed):
    rng, data = random.Random(seed), files()
    paths = {name: write(tmp_path / f"{name}.scene.json", it) for name, it in data.items()}
    edited_scene = edit(paths["level"])
    for step in range(12):
        for name in rng.sample(["crate", "pile"], rng.choice([1, 1, 2])):
            change_at_random(rng, data[name], f"New{step}")
            write(tmp_path / "new.json", data[name]).replace(paths[name])  # a new inode, however coarse the clock
        edited_scene.reload_prefabs()
        fresh = edit(paths["level"])
        assert state(edited_scene) == state(fresh)
        fresh.close()


def test_a_new_value_or_a_new_last_child_keeps_the_nodes_and_the_selection(edit, tmp_path):
    data = files()
    paths = {name: write(tmp_path / f"{name}.scene.json", it) for name, it in data.items()}
    edited_scene = edit(paths["level"])
    lid = edited_scene.tree.find("A/Lid")
    edited_scene.selection.set([lid])
    data["crate"]["root"]["children"][1]["props"] = {"size": [4, 1, 4]}
    data["crate"]["root"]["children"].append(mesh("Post"))
    write(paths["crate"], data["crate"])
    edited_scene.reload_prefabs()
    assert edited_scene.selection.nodes == [lid] and lid.size == (4, 1, 4)
    assert [it.name for it in lid.parent.children] == ["Mesh", "Lid", "Post", "Own"]
