"""Settle, which lets selected nodes fall into place."""

import json

import pytest

from diorama.editor.document.scene_access import EditError
from diorama.editor.simulation.settle import SettleSimulation
from tests.support import models
from tests.support.scenes import Space, mesh, node, scene, write


def settle(edited_scene, *paths):
    settling = SettleSimulation(edited_scene, [edited_scene.tree.find(path) for path in paths])
    while settling.is_running:
        settling.advance(30)
    settling.close()


def test_props_settle_on_each_other_and_on_a_level_that_holds_still(edit, space):
    edited_scene = edit(
        space.scene(
            space.floor(),
            space.body("Shelf", "RigidBody", (0, 2), space.box(6, 1)),
            space.body("Crate", "RigidBody", (0, 4), space.box(2, 1), rotation=space.turn(10)),
            space.block("Rock", (0, 7), (1, 1)),
        )
    )
    before = json.dumps(edited_scene.document.file.data)
    settle(edited_scene, "Crate", "Rock")
    heights = [space.where(edited_scene.tree.find(it))[1] for it in ("Shelf", "Crate", "Rock")]
    assert heights == pytest.approx([2, 3, 4], abs=0.02) and edited_scene.document.history.count() == 1
    edited_scene.document.undo()
    assert json.dumps(edited_scene.document.file.data) == before


def test_concave_models_and_meshes_with_no_body_settle_too_and_keep_their_scale(edit, tmp_path):
    models.save(tmp_path / "arch.glb", models.arch())
    arch = node(
        "Arch",
        "StaticBody3D",
        node("Art", "ModelInstance3D", model="arch.glb"),
        collider={"shape": "auto"},
        position=[0, 2, 0],
    )
    edited_scene = edit(
        write(
            tmp_path / "a.scene.json",
            scene(Space(3).floor(), node("Props", "Node3D", arch, mesh(position=[6, 3, 0], scale=[2, 2, 2]))),
        )
    )
    settle(edited_scene, "Props")
    assert edited_scene.stage.draw_list.world_bounds()[:, 0, 1] == pytest.approx([0, 0], abs=0.02)
    assert edited_scene.tree.find("Props/Mesh").scale == (2, 2, 2)


def test_what_falls_off_the_level_goes_back_and_what_a_joint_holds_stays(edit, space):
    rope = node("Rope", f"Joint{space.dimension}D", type="rope", target="%Floor")
    lost, tied = (
        space.body("Lost", "RigidBody", (150, 2), space.ball(1)),
        space.body("Tied", "RigidBody", (0, 3), space.ball(1), rope),
    )
    edited_scene, told = edit(space.scene(space.floor(), lost, tied)), []
    edited_scene.warned.connect(told.append)
    settle(edited_scene, "Lost")
    assert space.where(edited_scene.tree.find("Lost")) == pytest.approx([150, 2]) and "'Lost' fell off" in told[0]
    with pytest.raises(EditError, match="no joint"):
        settle(edited_scene, "Tied")
