"""Grouping, reparenting and deleting nodes, and changing their type."""

import json

import numpy as np
import pytest

from diorama.editor.checks import check_world
from diorama.editor.operations import arrange, collider_commands, hierarchy
from tests.support.documents import connected_level, connection_ends, find_nodes, trigger_connection
from tests.support.scenes import Space, box, node, scene


def test_grouping_and_ungrouping_keep_poses_and_paths(edit, space):
    kind = f"Node{space.dimension}D"
    zone = node("Zone", kind, space.block("Door", (1, 1), (1, 1)), rotation=space.turn(40), position=space.vector(3, 1))
    edited_scene = edit(
        space.scene(zone, space.block("Plate", (0, 0), (1, 1)), connections=[trigger_connection("Plate", "Zone/Door")])
    )
    members = find_nodes(edited_scene, "Plate", "Zone/Door")
    poses = [it.world_matrix for it in members]
    arrange.group(edited_scene, members)
    assert connection_ends(edited_scene) == [("Group/Plate", "Group/Door")]
    assert np.allclose([it.world_matrix for it in members], poses, atol=0.01)
    arrange.ungroup(edited_scene, edited_scene.selection.nodes)
    assert (connection_ends(edited_scene), edited_scene.tree.find("Group")) == ([("Plate", "Door")], None)
    assert np.allclose([it.world_matrix for it in members], poses, atol=0.02)


def test_deleting_a_node_removes_its_connections_and_reports_dangling_ones(edit):
    space, told = Space(3), []
    held = space.body("Flap", "RigidBody", (3, 0), box(1, 1, 1), node("Hinge", "Joint3D", target="%Door"))
    bodies = [space.block(name, (0, 0), (1, 1)) for name in ("Door", "Plate")]
    edited_scene = edit(
        scene(held, *bodies, connections=[trigger_connection("Door", "Plate"), trigger_connection("Plate", "Door")])
    )
    edited_scene.warned.connect(told.append)
    hierarchy.delete(edited_scene, find_nodes(edited_scene, "Door"))
    assert connection_ends(edited_scene) == [("Plate", "Door")]
    assert "Hinge's target" in told[0] and "the connection from Plate (triggerEnter → disable)" in told[0]
    hierarchy.delete(edited_scene, find_nodes(edited_scene, "Flap", "Plate"))
    assert len(told) == 1


def test_grouping_leaves_a_route_where_it_is(edit, space):
    patrol = {"name": "Patrol", "props": {"points": [space.vector(3, 1), space.vector(7, 1)]}}
    edited_scene = edit(space.scene(space.block("Lift", (3, 1), (1, 1), script=patrol)))
    arrange.group(edited_scene, find_nodes(edited_scene, "Lift"))
    assert [list(it) for it in edited_scene.tree.find("Group/Lift").script_values["points"]] == [
        space.vector(0, 0),
        space.vector(4, 0),
    ]


def test_a_body_changes_its_type_and_keeps_what_the_new_one_has(edit, space):
    edited_scene = edit(space.scene(space.body("Crate", "RigidBody", (0, 1), space.box(1, 1), mass=4, friction=0.9)))
    before = json.dumps(edited_scene.document.file.data)
    collider_commands.convert_body_type(edited_scene, find_nodes(edited_scene, "Crate"), "StaticBody")
    crate = edited_scene.tree.find("Crate")
    assert (crate.friction, check_world(edited_scene.physics)) == (0.9, [])
    assert edited_scene.physics.cast_ray(space.vector(0, 5), space.vector(0, -1), 900, static_only=True).node is crate
    edited_scene.document.undo()
    assert (json.dumps(edited_scene.document.file.data), edited_scene.tree.find("Crate").mass) == (before, 4)


def test_reparenting_keeps_the_world_pose(edit):
    edited_scene = edit(connected_level())
    hero = edited_scene.tree.find("Hero")
    before = hero.world_matrix
    hierarchy.reparent(edited_scene, [hero], edited_scene.tree.find("Group"))
    assert hero.world_matrix == pytest.approx(before, abs=1e-4)
