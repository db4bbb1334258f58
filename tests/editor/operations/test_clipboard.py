"""Copying and pasting nodes."""

import json

import numpy as np
import pytest

from diorama.editor.checks import check_world
from diorama.editor.document.scene_access import EditError
from diorama.editor.operations import clipboard
from tests.support import models
from tests.support.documents import connection_ends, find_nodes, trigger_connection
from tests.support.scenes import box, mesh, node, scene, write


def test_a_paste_into_another_folder_brings_poses_paths_assets_actions_and_connections(edit, tmp_path):
    models.save(tmp_path / "a/arch.glb", models.arch())
    gate = node("Gate", "StaticBody3D", node("Art", "ModelInstance3D", model="$it"), collider={"shape": "auto"})
    hero = node(
        "Hero",
        "RigidBody3D",
        node("Legs", "CharacterController3D"),
        node("Rope", "Joint3D", type="rope", target="/root/Yard/Gate"),
        collider=box(1, 1, 1),
        position=[9, 0, 0],
    )
    first = scene(
        node("Yard", "Node3D", gate, position=[0, 2, 0], rotation=[0, 90, 0]),
        hero,
        assets={"it": {"type": "model", "url": "arch.glb"}},
        connections=[trigger_connection("Yard/Gate", "Hero")],
    )
    second = scene(
        node("Gate", "Node3D", position=[5, 5, 5]), assets={"it": {"type": "model", "url": "x.glb"}}, input={}
    )
    source, target = edit(write(tmp_path / "a/a.scene.json", first)), edit(write(tmp_path / "b/c/b.scene.json", second))
    text = clipboard.copy_text(originals := find_nodes(source, "Yard/Gate", "Hero"))
    assert json.loads(text)["type"] == "scene"
    clipboard.paste(target, text, target.tree.root)
    pasted = target.selection.nodes
    assert np.allclose([it.world_matrix for it in pasted], [it.world_matrix for it in originals], atol=1e-3)
    assert target.tree.find("Hero/Rope").bodies[1] is pasted[0] and connection_ends(target) == [("Gate2", "Hero")]
    assert target.tree.settings["assets"]["it2"]["url"] == "../../a/arch.glb" and target.tree.find("Gate2/Art").loaded
    assert {"move", "jump"} <= target.tree.settings["input"].keys() and check_world(target.physics) == []
    clipboard.paste(target, text, target.tree.root)
    assert (len(target.tree.settings["assets"]), target.document.history.count()) == (2, 2)


def test_a_pasted_node_still_reaches_what_was_not_copied_and_as_a_child_keeps_its_own_pose(edit, space):
    kind, rope = f"Node{space.dimension}D", node("Rope", f"Joint{space.dimension}D", type="rope", target="../../Post")
    swing = space.body("Swing", "RigidBody", (3, 0), space.ball(1), rope)
    edited_scene = edit(
        space.scene(space.block("Post", (0, 0), (1, 1)), swing, node("Far", kind, position=space.vector(0, 9)))
    )
    clipboard.paste(
        edited_scene,
        clipboard.copy_text(find_nodes(edited_scene, "Swing")),
        *find_nodes(edited_scene, "Far"),
        keep_world_pose=False,
    )
    assert edited_scene.tree.find("Far/Swing/Rope").bodies[1].name == "Post"
    assert space.where(edited_scene.selection.primary) == pytest.approx([3, 9])


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "empty"),
        ("hello", "not valid JSON"),
        ("[1, 2]", "no node"),
        ('{"type": "Node", "children": 3}', "must be a list"),
        (json.dumps(scene(dimension=2)), "holds 2D nodes"),
    ],
)
def test_pasting_something_that_is_not_a_node_is_refused_with_a_reason(edit, text, says):
    edited_scene = edit(scene())
    with pytest.raises(EditError, match=says):
        clipboard.paste(edited_scene, text, edited_scene.tree.root)
    assert edited_scene.document.history.count() == 0


@pytest.mark.parametrize("data", [mesh("One"), [mesh("One")], scene() | {"root": mesh("One")}])
def test_a_node_a_list_or_a_whole_scene_pastes(edit, data):
    edited_scene = edit(scene())
    clipboard.paste(edited_scene, json.dumps(data), edited_scene.tree.root)
    assert [it.name for it in edited_scene.tree.root.children] == ["One"]
