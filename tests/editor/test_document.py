import difflib
import json
import resource
import shutil

import pytest

from editor import copying, structure
from editor.access import Refused
from editor.presets import add_preset, presets_for
from editor.rows import KEPT, rows_of
from runtime.scene.addresses import MISSING
from runtime.scene.problems import SceneError
from runtime.tree.validation import validate
from tests.support.scenes import box, corpus, mesh, node, scene, write


def change(workspace, path, address, *values):
    gesture = workspace.edit([workspace.tree.find(path)], ("props", *address.split(".")), "Change")
    for value in values:
        gesture.update(value)
    gesture.commit()


def props(workspace, path):
    raw = workspace.tree.find(path).sources[0].raw
    return raw.get("props", raw.get("overrides"))


def test_saving_an_unchanged_scene_does_not_touch_the_file(edit, tmp_path):
    path = tmp_path / "odd.scene.json"
    path.write_text(json.dumps(scene(mesh()), separators=(" ,", ":")), encoding="utf-16")
    before = path.read_bytes(), path.stat().st_ino, path.stat().st_mtime_ns
    workspace = edit(path)
    change(workspace, "Mesh", "position", [1, 2, 3])
    workspace.document.undo()
    workspace.save(path)
    assert (path.read_bytes(), path.stat().st_ino, path.stat().st_mtime_ns) == before


@pytest.mark.parametrize("name", ["arena/game", "village/village", "sideview/game"])
def test_moving_one_node_changes_only_its_line(edit, tmp_path, name):
    shutil.copytree(corpus(name).parent, tmp_path, dirs_exist_ok=True, copy_function=shutil.copyfile)
    tmp_path.chmod(0o700)
    path = tmp_path / corpus(name).name
    workspace = edit(path)
    change(workspace, "Player", "position", [1, 2.5, 3])
    workspace.save(path)
    difference = difflib.unified_diff(corpus(name).read_text().splitlines(), path.read_text().splitlines(), n=0)
    assert [line[0] + line[1:].strip()[:11] for line in list(difference)[3:]] == ['-"position":', '+"position":']


def test_a_full_disk_leaves_the_old_file_whole_and_the_document_modified(edit, tmp_path):
    path = write(tmp_path / "a.scene.json", scene(mesh()))
    before, workspace, limits = path.read_bytes(), edit(path), resource.getrlimit(resource.RLIMIT_FSIZE)
    change(workspace, "Mesh", "position", [1, 2, 3])
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(SceneError, match=r"a\.scene\.json.*Can't write"):
            workspace.save(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (path.read_bytes(), list(tmp_path.iterdir()), workspace.document.is_modified) == (before, [path], True)


def test_a_gesture_is_one_step_and_one_that_comes_back_is_none(edit):
    workspace = edit(scene(mesh()))
    change(workspace, "Mesh", "material.roughness", 0.9, 0.5, 1)
    assert (workspace.document.history.count(), props(workspace, "Mesh")) == (0, None)
    change(workspace, "Mesh", "material.roughness", 0.9, 0.5, 0.2)
    assert (workspace.document.history.count(), props(workspace, "Mesh")) == (1, {"material": {"roughness": 0.2}})
    change(workspace, "Mesh", "material.roughness", MISSING)
    assert props(workspace, "Mesh") is None


def test_an_instances_edit_is_an_override_that_starts_from_the_prefab(edit, tmp_path):
    write(tmp_path / "part.scene.json", scene() | {"root": mesh(material={"color": "red", "roughness": 0.5})})
    workspace = edit(write(tmp_path / "a.scene.json", scene({"name": "Part", "instance": "part.scene.json"})))
    change(workspace, "Part", "material.color", "blue")
    assert props(workspace, "Part") == {"material": {"color": "blue", "roughness": 0.5}}
    change(workspace, "Part", "material.color", MISSING)
    assert workspace.tree.find("Part").sources[0].raw == {"name": "Part", "instance": "part.scene.json"}


def test_save_as_keeps_prefabs_reachable_even_after_undo(edit, tmp_path):
    write(tmp_path / "old/part.scene.json", scene(mesh()))
    workspace = edit(write(tmp_path / "old/a.scene.json", scene({"name": "Part", "instance": "part.scene.json"})))
    structure.delete(workspace, [workspace.tree.find("Part")])
    workspace.save(tmp_path / "b.scene.json")
    workspace.document.undo()
    workspace.save(tmp_path / "b.scene.json")
    assert edit(tmp_path / "b.scene.json").tree.find("Part/Mesh")


def wired_level():
    pilot = node("Pilot", "CharacterController3D", skinPath="/root/Hero/Body")
    hero = node("Hero", "RigidBody3D", mesh("Body"), pilot, collider=box(1, 1, 1))
    wire = {
        "signal": "triggerEnter",
        "from": "Hero",
        "to": "%Body",
        "handler": "queueFree",
        "args": ["/root/Hero", "Hero"],
    }
    return scene(
        hero, node("Group", "Node3D", position=[1, 2, 3], rotation=[0, 90, 0], scale=[2, 2, 2]), connections=[wire]
    )


def test_paths_follow_a_rename_and_a_move_in_the_form_that_they_had(edit):
    workspace = edit(wired_level())
    find = workspace.tree.find
    structure.rename(workspace, find("Hero/Body"), "Look")
    structure.reparent(workspace, [find("Hero")], find("Group"))
    (wire,) = workspace.document.file.data["connections"]
    assert (wire["from"], wire["to"], wire["args"]) == ("Group/Hero", "%Look", ["/root/Group/Hero", "Hero"])
    assert props(workspace, "%Pilot")["skinPath"] == "/root/Group/Hero/Look"


def test_reparenting_keeps_the_world_pose(edit):
    workspace = edit(wired_level())
    hero = workspace.tree.find("Hero")
    before = hero.world_matrix
    structure.reparent(workspace, [hero], workspace.tree.find("Group"))
    assert hero.world_matrix == pytest.approx(before, abs=1e-4)


def test_a_duplicate_has_its_own_name_uids_and_inner_paths(edit):
    workspace = edit(wired_level())
    copying.duplicate(workspace, [workspace.tree.find("Hero")])
    copying.duplicate(workspace, workspace.selection.nodes)
    assert [child.name for child in workspace.tree.root.children] == ["Hero", "Hero2", "Hero3", "Group"]
    assert props(workspace, "Hero3/Pilot")["skinPath"] == "/root/Hero3/Body"
    assert workspace.document.file.data["connections"][0]["to"] == "/root/Hero/Body"
    assert (
        len({it.sources[0].raw["uid"] for name in ("Hero2", "Hero3") for it in workspace.tree.find(name).walk()}) == 6
    )


@pytest.mark.parametrize(
    "attempt",
    [
        lambda it: structure.rename(it, it.tree.find("Hero"), "Group"),
        lambda it: structure.rename(it, it.tree.find("Hero"), "a/b"),
        lambda it: structure.rename(it, it.tree.find("Hero"), " "),
        lambda it: structure.delete(it, [it.tree.root]),
        lambda it: structure.reparent(it, [it.tree.find("Hero")], it.tree.find("Hero/Body")),
    ],
)
def test_a_refused_edit_changes_nothing(edit, attempt):
    workspace = edit(wired_level())
    with pytest.raises(Refused):
        attempt(workspace)
    assert (workspace.document.file.data, workspace.document.history.count()) == (wired_level(), 0)


def test_every_preset_is_valid_and_lands_clear_of_the_others(edit, play, space):
    workspace = edit(space.scene(space.floor(), input={}))
    for preset in presets_for(space.dimension):
        add_preset(workspace, preset)
    game = play(workspace.document.file.data)
    assert not list(validate(game.tree))
    assert set(game.tree.settings["input"]) == {"move", "jump", "sprint", *["brake"] * (space.dimension == 3)}
    for collider in game.physics.colliders:
        assert collider.node.auto_figure or space.dimension == 2 or collider.node.name == "Floor"
        assert all(hit.distance > -0.01 * space.metre for hit in game.physics.contacts_of(collider.node, 0))


def test_the_inspector_lists_only_what_acts_and_says_what_is_only_kept(edit):
    wall = node("Wall", "StaticBody3D", mesh(mesh="sphere"), collider=box(1, 1, 1), mass=3, static=True)
    workspace = edit(scene(wall, node("Top", "RigidBody3D", fixedRotation=True)))

    def rows(path):
        return {row.label: row for row in rows_of(workspace.tree, workspace.tree.find(path))}

    assert [label for label, row in rows("Wall").items() if row.section == KEPT] == ["mass", "static"]
    assert not {"Mass", "Radius"} & rows("Wall").keys()
    assert rows("Wall/Mesh")["Size"].parts == ("radius",)
    assert "Mass" in rows("Top") and "Angular Velocity" not in rows("Top")


@pytest.mark.parametrize(
    ("shape", "fitted"),
    [("box", {"size": [1, 4, 2]}), ("sphere", {"radius": 2}), ("capsule", {"radius": 1, "height": 2})],
)
def test_a_newly_chosen_shape_fits_the_mesh(edit, shape, fitted):
    workspace = edit(scene(node("Wall", "StaticBody3D", mesh(size=[1, 4, 2], position=[0, 2, 0]))))
    wall = workspace.tree.find("Wall")
    assert wall.fields["collider"].starter(shape, wall) == {"shape": shape, **fitted, "offset": [0, 2, 0]}


def test_exporting_over_the_open_file_is_refused(edit, tmp_path):
    path = write(tmp_path / "a.scene.json", scene(mesh()))
    before, workspace = path.read_bytes(), edit(path)
    change(workspace, "Mesh", "position", [1, 2, 3])
    with pytest.raises(SceneError, match="the open scene itself"):
        workspace.export(path, flatten=True)
    assert path.read_bytes() == before


def test_bodies_that_are_duplicated_together_are_jointed_to_each_other(edit, space):
    axle = node("Axle", f"Joint{space.dimension}D", target="%Cart")
    bodies = [
        space.body("Wheel", "RigidBody", (0, 0), space.ball(1), axle),
        space.body("Cart", "RigidBody", (0, 0), space.ball(1)),
    ]
    workspace = edit(space.scene(*bodies))
    copying.duplicate(workspace, list(workspace.tree.root.children))
    assert [workspace.tree.find(f"{it}/Axle").bodies[1].name for it in ("Wheel", "Wheel2")] == ["Cart", "Cart2"]
