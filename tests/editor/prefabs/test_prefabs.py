"""Prefab instances in the editor: overrides, updates and relinking."""

import json

import numpy as np
import pytest

import diorama
from diorama.editor.checks import check_world
from diorama.editor.document.scene_access import EditError
from diorama.editor.inspector.rows import rows_of
from diorama.editor.operations import clipboard, hierarchy
from diorama.editor.play.play_session import PlaySession
from diorama.editor.play.scene_snapshot import snapshot_builder, unsaved_prefabs
from diorama.editor.prefabs import operations
from diorama.runtime.scene.json_address import MISSING
from tests.support import models
from tests.support.documents import drag_prop, written_props
from tests.support.scenes import box, change, mesh, node, scene, write

FREE = {"signal": "triggerEnter", "from": "/root", "to": "%Lamp", "handler": "queueFree"}


@pytest.fixture
def level(tmp_path):
    """Two towers. Each holds a lamp, which is a prefab too."""
    models.save(tmp_path / "parts/arch.glb", models.arch())
    write(
        tmp_path / "parts/lamp.scene.json",
        scene() | {"root": node("Lamp", "Node3D", node("Bulb", "OmniLight3D", range=3))},
    )
    lamp = {
        "name": "Lamp",
        "instance": "lamp.scene.json",
        "uid": "n_lamp",
        "innerOverrides": {"Bulb": {"intensity": 4}},
    }
    art = node("Art", "ModelInstance3D", model="$art", tint="red")
    tower = node(
        "Tower", "Area3D", art, lamp, mesh("Roof", material={"color": "blue"}), collider=box(1, 1, 1), groups=["a"]
    )
    header = {"assets": {"art": {"type": "model", "url": "arch.glb"}}, "connections": [FREE]}
    write(tmp_path / "parts/tower.scene.json", scene(**header) | {"root": tower})
    towers = [
        {"name": name, "instance": "parts/tower.scene.json", "overrides": {"position": [x, 0, 0]}}
        for name, x in (("A", 0), ("B", 9))
    ]
    towers[0] |= {"groups": ["b"], "children": [mesh("Flag")]}
    return write(tmp_path / "level.scene.json", scene(*towers, assets={"art": {"type": "model", "url": "other.glb"}}))


def resolved_nodes(edited_scene):
    return {
        node.path: (node.type_name, {name: node.get(name) for name in node.fields if name != "model"}, node.groups)
        for node in edited_scene.tree.root.walk()
    }, edited_scene.stage.draw_list.world_bounds(edited_scene.tree.root.walk()).round(4).tolist()


def test_an_override_inside_an_instance_affects_only_that_instance_and_can_be_reverted(edit, level):
    edited_scene = edit(level)
    before, find = json.dumps(edited_scene.document.file.data), edited_scene.tree.find
    change(edited_scene, "A/Lamp/Bulb", "intensity", 9)
    assert [(find(f"{it}/Lamp/Bulb").intensity, find(f"{it}/Lamp/Bulb").range) for it in "AB"] == [(9, 3), (4, 3)]
    assert find("A").sources[0].raw["innerOverrides"] == {"Lamp/Bulb": {"intensity": 9}}
    assert [row.label for row in rows_of(edited_scene.tree, find("A/Lamp/Bulb")) if row.is_override] == ["Intensity"]
    change(edited_scene, "A/Lamp/Bulb", "intensity", MISSING)
    assert (find("A/Lamp/Bulb").intensity, json.dumps(edited_scene.document.file.data)) == (4, before)


def test_one_key_of_an_inner_prop_overrides_from_what_the_prefab_has(edit, level):
    edited_scene = edit(level)
    gesture = edited_scene.edit([roof := edited_scene.tree.find("B/Roof")], ("props", "material", "opacity"), "Change")
    gesture.update(0.5)
    gesture.commit()
    assert (roof.material["color"], roof.material["opacity"]) == ("blue", 0.5)
    operations.revert_overrides(edited_scene, [roof])
    assert (roof.material["opacity"], roof.parent.position[0]) == (1, 9)


def test_inner_overrides_are_an_extension_that_flattening_applies(edit, level, tmp_path):
    edited_scene = edit(level)
    change(edited_scene, "A/Lamp/Bulb", "intensity", 9)
    change(edited_scene, "A/Roof", "position", [0, 3, 0])
    edited_scene.save(level)
    assert "diorama-extension" in [it.code for it in diorama.check(level, target="incanto")]
    for name in ("flat.json", "again.json"):
        diorama.export(level, tmp_path / name, flatten=True)
    text = (tmp_path / "flat.json").read_text("utf-8")
    assert "instance" not in text and text == (tmp_path / "again.json").read_text("utf-8")
    assert diorama.check(tmp_path / "flat.json", target="incanto") == []
    flat = edit(tmp_path / "flat.json")
    assert resolved_nodes(flat) == resolved_nodes(edited_scene)
    assert [(it["from"], it["to"]) for it in flat.tree.settings["connections"]] == [
        ("/root/A", "A/Lamp"),
        ("/root/B", "B/Lamp"),
    ]


def test_making_an_instance_local_keeps_its_resolved_nodes(edit, level):
    edited_scene = edit(level)
    change(edited_scene, "A/Lamp/Bulb", "range", 7)
    before, data = resolved_nodes(edited_scene), json.dumps(edited_scene.document.file.data)
    operations.make_local(edited_scene, [edited_scene.tree.find("A/Roof")])
    assert resolved_nodes(edited_scene) == before and check_world(edited_scene.physics) == []
    assert [len(edited_scene.tree.find(it).sources) for it in ("A", "A/Lamp", "B")] == [1, 2, 2]
    assert edited_scene.tree.settings["connections"][0]["to"] == "A/Lamp"
    edited_scene.document.undo()
    assert json.dumps(edited_scene.document.file.data) == data


def test_a_subtree_saved_as_a_prefab_takes_its_assets_and_inner_connections(edit, level, tmp_path):
    edited_scene = edit(level)
    operations.make_local(edited_scene, [edited_scene.tree.find("B")])
    before = resolved_nodes(edited_scene)
    (tmp_path / "kit").mkdir()
    operations.save_as_prefab(edited_scene, edited_scene.tree.find("B"), saved := tmp_path / "kit/b.scene.json")
    assert resolved_nodes(edited_scene) == before and edited_scene.tree.settings["connections"] == ()
    assert edited_scene.tree.find("B").sources[0].raw["overrides"] == {"position": [9, 0, 0]}
    assert diorama.check(saved) == [] and json.loads(saved.read_text("utf-8"))["connections"][0]["to"] == "Lamp"
    for taken in (level, saved, tmp_path / "parts/lamp.scene.json"):
        with pytest.raises(EditError, match="contain itself"):
            operations.save_as_prefab(edited_scene, edited_scene.tree.find("B"), taken)


def test_a_changed_prefab_updates_its_instances_and_keeps_overrides_selection_and_history(edit, level, tmp_path):
    edited_scene, lamp = edit(level), edit(tmp_path / "parts/lamp.scene.json")
    change(edited_scene, "A/Lamp/Bulb", "range", 7)
    edited_scene.selection.set([edited_scene.tree.find("A/Flag")])
    change(lamp, "Bulb", "range", 5)
    lamp.save(lamp.document.path)
    edited_scene.reload_prefabs()
    assert [edited_scene.tree.find(f"{it}/Lamp/Bulb").range for it in "AB"] == [7, 5]
    assert edited_scene.selection.primary is edited_scene.tree.find("A/Flag")
    hierarchy.rename(lamp, lamp.tree.find("Bulb"), "Glow")
    lamp.save(lamp.document.path)
    edited_scene.reload_prefabs()
    assert "no node 'Lamp/Bulb'" in check_world(edited_scene.physics)[0].diagnostic.message
    edited_scene.document.undo()
    assert "innerOverrides" not in edited_scene.tree.find("A").sources[0].raw


def test_a_scene_whose_root_is_an_instance_follows_its_prefab_too(edit, level, tmp_path):
    edited_scene = edit(
        write(tmp_path / "top.scene.json", scene() | {"root": {"name": "Top", "instance": "parts/lamp.scene.json"}})
    )
    write(tmp_path / "parts/lamp.scene.json", scene(mesh("New")))
    edited_scene.reload_prefabs()
    assert [it.name for it in edited_scene.tree.root.children] == ["New"]


def test_a_path_that_a_prefab_wrote_follows_a_rename_outside_it(edit, tmp_path):
    rope = node("Rope", "Joint3D", type="rope", target="/root/Post")
    write(tmp_path / "swing.scene.json", scene() | {"root": node("Swing", "RigidBody3D", rope, collider=box(1, 1, 1))})
    post = node("Post", "StaticBody3D", collider=box(1, 1, 1), position=[3, 0, 0])
    edited_scene = edit(
        write(tmp_path / "a.scene.json", scene(post, {"name": "Swing", "instance": "swing.scene.json"}))
    )
    hierarchy.rename(edited_scene, edited_scene.tree.find("Post"), "Mast")
    assert edited_scene.tree.find("Swing/Rope").bodies[1].name == "Mast"


def test_a_missing_prefab_is_relinked_everywhere_in_one_step(edit, level, tmp_path):
    (tmp_path / "parts").rename(tmp_path / "moved")
    edited_scene = edit(level)
    operations.relink_prefab(edited_scene, edited_scene.tree.find("A"), tmp_path / "moved/tower.scene.json")
    assert check_world(edited_scene.physics) == [] and edited_scene.tree.find("B/Art").loaded
    edited_scene.document.undo()
    assert edited_scene.tree.find("B/Art") is None


def test_save_as_rewrites_paths_in_the_scene_and_in_its_history(edit, level, tmp_path):
    edited_scene = edit(level)
    change(edited_scene, "A/Art", "model", "parts/arch.glb")
    change(edited_scene, "A/Art", "model", "gone.glb")
    hierarchy.delete(edited_scene, [edited_scene.tree.find("B")])
    (tmp_path / "x/y").mkdir(parents=True)
    edited_scene.save(tmp_path / "x/y/level.scene.json")
    assert edited_scene.tree.find("A/Art").model == "../../gone.glb"
    edited_scene.document.history.setIndex(1)
    assert edited_scene.tree.find("A/Art").loaded and edited_scene.tree.find("B/Art").loaded
    edited_scene.save(edited_scene.document.path)
    assert diorama.check(edited_scene.document.path) == []
    assert np.ptp(
        edited_scene.stage.draw_list.world_bounds([edited_scene.tree.find("A/Art")])[0, :, 0]
    ) == pytest.approx(3)


def test_play_takes_the_unsaved_changes_of_an_open_prefab(edit, level, tmp_path):
    edited_scene, lamp = edit(level), edit(tmp_path / "parts/lamp.scene.json")
    change(lamp, "Bulb", "range", 5)
    play = PlaySession(edited_scene, tree=snapshot_builder(edited_scene, [edited_scene, lamp])())
    assert [it.tree.find("A/Lamp/Bulb").range for it in (play, edited_scene)] == [5, 3]
    assert [it.name for it in unsaved_prefabs(edited_scene, [lamp])] == ["lamp.scene.json"]
    play.close()


def test_overrides_and_connections_follow_a_node_that_its_prefab_renames_and_moves(edit, tmp_path):
    parts = [node(name, "Area3D", collider=box(1, 1, 1)) | {"uid": f"n_{name}"} for name in ("Left", "Right")]
    prefab = edit(write(tmp_path / "pair.scene.json", scene(*parts)))
    pair = {"name": "Pair", "instance": "pair.scene.json", "innerOverrides": {"Left": {"enabled": False}}}
    edited_scene = edit(
        write(tmp_path / "a.scene.json", scene(pair, connections=[FREE | {"from": "Pair/Right", "to": "Pair/Left"}]))
    )
    left, right = prefab.tree.root.children
    hierarchy.rename(prefab, left, "West")
    hierarchy.reparent(prefab, [left], right)
    prefab.save(prefab.document.path)
    edited_scene.reload_prefabs()
    assert edited_scene.tree.settings["connections"][0]["to"] == "Pair/Right/West"
    assert not edited_scene.tree.find("Pair/Right/West").enabled and check_world(edited_scene.physics) == []


def test_an_instance_cannot_be_pasted_into_its_own_prefab(edit, level, tmp_path):
    text, tower = clipboard.copy_text([edit(level).tree.find("B")]), edit(tmp_path / "parts/tower.scene.json")
    with pytest.raises(EditError, match="contains itself"):
        clipboard.paste(tower, text, tower.tree.root)
    assert tower.tree.find("B") is None


def test_an_instances_edit_is_an_override_that_starts_from_the_prefab(edit, tmp_path):
    write(tmp_path / "part.scene.json", scene() | {"root": mesh(material={"color": "red", "roughness": 0.5})})
    edited_scene = edit(write(tmp_path / "a.scene.json", scene({"name": "Part", "instance": "part.scene.json"})))
    drag_prop(edited_scene, "Part", "material.color", "blue")
    assert written_props(edited_scene, "Part") == {"material": {"color": "blue", "roughness": 0.5}}
    drag_prop(edited_scene, "Part", "material.color", MISSING)
    assert edited_scene.tree.find("Part").sources[0].raw == {"name": "Part", "instance": "part.scene.json"}
