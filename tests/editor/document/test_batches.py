"""Edits that read only the changed props, or put off work to the end of a batch, give what a fresh build gives."""

import random

import numpy as np

from diorama.editor.operations import duplicate, hierarchy
from diorama.editor.transform.world_pose import translate_nodes
from diorama.runtime.scene.json_address import MISSING
from tests.support.documents import find_nodes
from tests.support.scenes import box, build, node, scene, write

PROP_VALUES = {
    "mass": [2, 0, "heavy"],
    "position": [[1, 2, 3], [1, 2]],
    "velocity": [[1, 0, 0]],
    "linearVelocity": [[0, 2, 0]],
    "collider": [box(1, 2, 3), {"shape": "blob"}],
    "snapToGround": [0, False],
    "colour": ["red"],
}


def child_names(parent):
    return "".join(it.name for it in parent.children)


def test_props_and_their_diagnostics_match_a_fresh_build_whatever_is_written(edit, tmp_path):
    edited_scene = edit(write(tmp_path / "a.scene.json", scene(node("A", "RigidBody3D"))))
    rng, body = random.Random(0), edited_scene.tree.find("A")
    for _ in range(300):
        name = rng.choice(list(PROP_VALUES))
        with edited_scene.document.begin("Change") as transaction:
            transaction.set(body.key.handle, ("props", name), rng.choice([MISSING, *PROP_VALUES[name]]))
        fresh = build(edited_scene.document.file.data).find("A")
        assert repr(sorted(body.values.items())) == repr(sorted(fresh.values.items()))
        assert body.sources[0].diagnostics == fresh.sources[0].diagnostics
        assert np.array_equal(body.world_matrix, fresh.world_matrix)


def test_snapped_nodes_follow_a_terrain_that_moves_in_the_same_batch(edit, tmp_path):
    crates = [node(name, "Node3D", snapToGround=True, position=[index, 0, 0]) for index, name in enumerate("AB")]
    edited_scene = edit(write(tmp_path / "a.scene.json", scene(*crates, node("Land", "Terrain3D"))))
    height = edited_scene.tree.find("B").world_matrix[1, 3]
    with edited_scene.document.begin("Move") as transaction:
        translate_nodes(transaction, find_nodes(edited_scene, "A", "Land"), np.array([0, 5, 0]))
    assert np.isclose(edited_scene.tree.find("B").world_matrix[1, 3], height + 5)
    fresh = build(edited_scene.document.file.data)
    assert np.allclose(edited_scene.tree.find("A").world_matrix, fresh.find("A").world_matrix)


def test_reordered_nodes_land_together_before_their_target(edit, tmp_path):
    edited_scene = edit(write(tmp_path / "a.scene.json", scene(*(node(name, "Node3D") for name in "ABCDE"))))
    root = edited_scene.tree.root
    for moving, before, expected in (("AE", "C", "BAECD"), ("BE", "E", "ABECD"), ("AC", None, "BEDAC")):
        target = edited_scene.tree.find(before) if before else None
        hierarchy.reparent(edited_scene, find_nodes(edited_scene, *moving), root, target)
        assert child_names(root) == expected


def test_copies_follow_the_last_selected_sibling_in_the_order_of_the_tree(edit, tmp_path):
    edited_scene = edit(write(tmp_path / "a.scene.json", scene(*(node(name, "Node3D") for name in "ABCD"))))
    duplicate.duplicate(edited_scene, find_nodes(edited_scene, "C", "A"))
    assert child_names(edited_scene.tree.root) == "ABCA2C2D"
    assert [it.name for it in edited_scene.selection.nodes] == ["C2", "A2"]
