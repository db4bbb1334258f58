import json

import numpy as np
import pytest

from editor import arranging, clipboard, copying, solids, structure, surfaces, views
from editor.access import Refused
from editor.checks import check_world
from editor.workspace import Workspace
from tests.support import models
from tests.support.scenes import Space, box, mesh, node, scene, write


def nodes(workspace, *paths):
    return [workspace.tree.find(path) for path in paths]


def wire(emitter, receiver, **keys):
    return {"signal": "triggerEnter", "from": emitter, "to": receiver, "handler": "disable", **keys}


def wires(workspace):
    return [(it["from"], it["to"]) for it in workspace.tree.settings["connections"]]


@pytest.mark.parametrize("height", [6, 0.3], ids=["above", "sunk"])
def test_drop_to_floor_lands_a_stack_as_a_stack(edit, space, height):
    crates = [space.body(f"C{n}", "RigidBody", (0, height + 2 * n), space.box(1, 1)) for n in (1, 0)]
    workspace = edit(space.scene(space.floor(), *crates))
    surfaces.drop_to_floor(workspace, nodes(workspace, "C1", "C0"))
    assert [space.where(it)[1] for it in nodes(workspace, "C0", "C1")] == pytest.approx([0.5, 1.5], abs=0.002)
    assert workspace.document.history.count() == 1


def test_a_dropped_ball_rests_on_a_slope_and_a_plank_on_a_thin_post(edit, space):
    workspace = edit(
        space.scene(
            space.block("Slope", (0, 0), (20, 1), rotation=space.turn(30)),
            space.body("Ball", "RigidBody", (0, 5), space.ball(1)),
            space.block("Post", (51, 0), (0.1, 2)),
            space.body("Plank", "RigidBody", (50, 5), space.box(6, 0.2)),
        )
    )
    surfaces.drop_to_floor(workspace, dropped := nodes(workspace, "Ball", "Plank"))
    assert [space.where(it)[1] for it in dropped] == pytest.approx([1.5 / np.cos(np.radians(30)), 1.1], abs=0.006)


def test_a_mesh_with_no_body_drops_too_and_one_over_nothing_says_so(edit):
    workspace = edit(scene(Space(3).floor(), mesh("Near", position=[0, 4, 0]), mesh("Far", position=[0, 4, 50])))
    with pytest.raises(Refused, match="nothing solid under 'Far'"):
        surfaces.drop_to_floor(workspace, nodes(workspace, "Near", "Far"))
    assert [it.position[1] for it in nodes(workspace, "Near", "Far")] == pytest.approx([0.5, 4], abs=0.001)


def test_align_and_distribute_go_by_sides(edit, space):
    workspace = edit(
        space.scene(*(space.block(n, (x, x), (w, w)) for n, x, w in (("A", 0, 2), ("B", 2, 1), ("C", 10, 4))))
    )
    blocks = nodes(workspace, "C", "A", "B")
    arranging.distribute(workspace, blocks, axis=0)
    assert [space.where(it)[0] for it in blocks] == pytest.approx([10, 0, 4.5], abs=0.01)
    for share, wanted in ((0, [1, 0, -0.5]), (0.5, [1, 1, 1]), (1, [1, 2, 2.5])):
        arranging.align(workspace, blocks, axis=0, share=share)
        assert [space.where(it)[0] for it in blocks] == pytest.approx(wanted, abs=0.01)


def test_grouping_and_ungrouping_keep_poses_and_paths(edit, space):
    kind = f"Node{space.dimension}D"
    zone = node("Zone", kind, space.block("Door", (1, 1), (1, 1)), rotation=space.turn(40), position=space.vector(3, 1))
    workspace = edit(space.scene(zone, space.block("Plate", (0, 0), (1, 1)), connections=[wire("Plate", "Zone/Door")]))
    members = nodes(workspace, "Plate", "Zone/Door")
    poses = [it.world_matrix for it in members]
    arranging.group(workspace, members)
    assert wires(workspace) == [("Group/Plate", "Group/Door")]
    assert np.allclose([it.world_matrix for it in members], poses, atol=0.01)
    arranging.ungroup(workspace, workspace.selection.nodes)
    assert (wires(workspace), workspace.tree.find("Group")) == ([("Plate", "Door")], None)
    assert np.allclose([it.world_matrix for it in members], poses, atol=0.02)


def test_a_repeat_fills_a_grid_with_copies_that_have_their_own_uids_and_connections(edit):
    workspace = edit(scene(Space(3).block("Tile", (1, 0), (1, 1)), connections=[wire("Tile", "Tile", once=True)]))
    with workspace.document.begin("Repeat") as transaction:
        made = copying.repeat(workspace, transaction, nodes(workspace, "Tile"), (2, 1, 2), np.array([3, 0, 5]))
    assert [(it.name, it.position) for it in made] == [("Tile2", (4, 0, 0)), ("Tile3", (1, 0, 5)), ("Tile4", (4, 0, 5))]
    assert len({it.sources[0].raw["uid"] for it in made}) == 3
    assert workspace.document.file.data["connections"][1:] == [wire(it.name, it.name, once=True) for it in made]
    with pytest.raises(Refused, match="2,000"), workspace.document.begin("Repeat") as transaction:
        copying.repeat(workspace, transaction, made, (100, 100, 100), np.ones(3))


def test_renaming_a_skin_rewrites_the_path_that_was_only_a_default():
    workspace = Workspace.new(3)
    structure.rename(workspace, workspace.tree.find("Player/Skin"), "Suit")
    assert workspace.tree.find("Player/Controller").skin_path == "../Suit"
    workspace.close()


def test_deleting_takes_its_own_connections_and_tells_what_it_leaves_dangling(edit):
    space, told = Space(3), []
    held = space.body("Flap", "RigidBody", (3, 0), box(1, 1, 1), node("Hinge", "Joint3D", target="%Door"))
    bodies = [space.block(name, (0, 0), (1, 1)) for name in ("Door", "Plate")]
    workspace = edit(scene(held, *bodies, connections=[wire("Door", "Plate"), wire("Plate", "Door")]))
    workspace.told.connect(told.append)
    structure.delete(workspace, nodes(workspace, "Door"))
    assert wires(workspace) == [("Plate", "Door")]
    assert "Hinge's target" in told[0] and "the connection from Plate (triggerEnter → disable)" in told[0]
    structure.delete(workspace, nodes(workspace, "Flap", "Plate"))
    assert len(told) == 1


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
        connections=[wire("Yard/Gate", "Hero")],
    )
    second = scene(
        node("Gate", "Node3D", position=[5, 5, 5]), assets={"it": {"type": "model", "url": "x.glb"}}, input={}
    )
    source, target = edit(write(tmp_path / "a/a.scene.json", first)), edit(write(tmp_path / "b/c/b.scene.json", second))
    text = clipboard.copy_text(originals := nodes(source, "Yard/Gate", "Hero"))
    assert json.loads(text)["type"] == "scene"
    clipboard.paste(target, text, target.tree.root)
    pasted = target.selection.nodes
    assert np.allclose([it.world_matrix for it in pasted], [it.world_matrix for it in originals], atol=1e-3)
    assert target.tree.find("Hero/Rope").bodies[1] is pasted[0] and wires(target) == [("Gate2", "Hero")]
    assert target.tree.settings["assets"]["it2"]["url"] == "../../a/arch.glb" and target.tree.find("Gate2/Art").loaded
    assert {"move", "jump"} <= target.tree.settings["input"].keys() and check_world(target.physics) == []
    clipboard.paste(target, text, target.tree.root)
    assert (len(target.tree.settings["assets"]), target.document.history.count()) == (2, 2)


def test_a_pasted_node_still_reaches_what_was_not_copied_and_as_a_child_keeps_its_own_pose(edit, space):
    kind, rope = f"Node{space.dimension}D", node("Rope", f"Joint{space.dimension}D", type="rope", target="../../Post")
    swing = space.body("Swing", "RigidBody", (3, 0), space.ball(1), rope)
    workspace = edit(
        space.scene(space.block("Post", (0, 0), (1, 1)), swing, node("Far", kind, position=space.vector(0, 9)))
    )
    clipboard.paste(
        workspace, clipboard.copy_text(nodes(workspace, "Swing")), *nodes(workspace, "Far"), keep_world_pose=False
    )
    assert workspace.tree.find("Far/Swing/Rope").bodies[1].name == "Post"
    assert space.where(workspace.selection.primary) == pytest.approx([3, 9])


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
def test_a_clipboard_that_holds_something_else_is_explained(edit, text, says):
    workspace = edit(scene())
    with pytest.raises(Refused, match=says):
        clipboard.paste(workspace, text, workspace.tree.root)
    assert workspace.document.history.count() == 0


@pytest.mark.parametrize("data", [mesh("One"), [mesh("One")], scene() | {"root": mesh("One")}])
def test_a_node_a_list_or_a_whole_scene_pastes(edit, data):
    workspace = edit(scene())
    clipboard.paste(workspace, json.dumps(data), workspace.tree.root)
    assert [it.name for it in workspace.tree.root.children] == ["One"]


def test_a_camera_aligned_to_the_view_sees_what_the_editor_sees(edit, space):
    kind = f"{space.dimension}D"
    workspace = edit(space.scene(node("Rig", f"Node{kind}", node("Eye", f"Camera{kind}"), rotation=space.turn(25))))
    workspace.camera.zoom(3, np.array([100, 50]), (800, 600))
    wanted, eye = workspace.camera.view((800, 600)), views.chosen_camera(workspace)
    views.align_camera(workspace, eye)
    assert eye.view(eye.world_matrix, (800, 600)).camera == pytest.approx(wanted.camera, abs=0.01)


def test_grouping_leaves_a_route_where_it_is(edit, space):
    patrol = {"name": "Patrol", "props": {"points": [space.vector(3, 1), space.vector(7, 1)]}}
    workspace = edit(space.scene(space.block("Lift", (3, 1), (1, 1), script=patrol)))
    arranging.group(workspace, nodes(workspace, "Lift"))
    assert [list(it) for it in workspace.tree.find("Group/Lift").script_values["points"]] == [
        space.vector(0, 0),
        space.vector(4, 0),
    ]


def test_a_body_changes_its_type_and_keeps_what_the_new_one_has(edit, space):
    workspace = edit(space.scene(space.body("Crate", "RigidBody", (0, 1), space.box(1, 1), mass=4, friction=0.9)))
    before = json.dumps(workspace.document.file.data)
    solids.convert(workspace, nodes(workspace, "Crate"), "StaticBody")
    crate = workspace.tree.find("Crate")
    assert (crate.friction, check_world(workspace.physics)) == (0.9, [])
    assert workspace.physics.cast_ray(space.vector(0, 5), space.vector(0, -1), 900, static_only=True).node is crate
    workspace.document.undo()
    assert (json.dumps(workspace.document.file.data), workspace.tree.find("Crate").mass) == (before, 4)


def test_undoing_many_new_nodes_changes_the_selection_once(edit):
    workspace, changes = edit(scene(*(mesh(f"M{n}") for n in range(20)))), []
    copying.duplicate(workspace, list(workspace.tree.root.children))
    workspace.selection.changed.connect(lambda: changes.append(workspace.selection.keys))
    workspace.document.undo()
    assert changes == [()]
