"""Duplicating and repeating nodes."""

import numpy as np
import pytest

from editor import copying
from editor.access import Refused
from tests.support.documents import connected_level, find_nodes, trigger_connection, written_props
from tests.support.scenes import Space, node, scene


def test_a_duplicate_has_its_own_name_uids_and_inner_paths(edit):
    workspace = edit(connected_level())
    copying.duplicate(workspace, [workspace.tree.find("Hero")])
    copying.duplicate(workspace, workspace.selection.nodes)
    assert [child.name for child in workspace.tree.root.children] == ["Hero", "Hero2", "Hero3", "Group"]
    assert written_props(workspace, "Hero3/Pilot")["skinPath"] == "/root/Hero3/Body"
    assert workspace.document.file.data["connections"][0]["to"] == "/root/Hero/Body"
    assert (
        len({it.sources[0].raw["uid"] for name in ("Hero2", "Hero3") for it in workspace.tree.find(name).walk()}) == 6
    )


def test_bodies_that_are_duplicated_together_are_jointed_to_each_other(edit, space):
    axle = node("Axle", f"Joint{space.dimension}D", target="%Cart")
    bodies = [
        space.body("Wheel", "RigidBody", (0, 0), space.ball(1), axle),
        space.body("Cart", "RigidBody", (0, 0), space.ball(1)),
    ]
    workspace = edit(space.scene(*bodies))
    copying.duplicate(workspace, list(workspace.tree.root.children))
    assert [workspace.tree.find(f"{it}/Axle").bodies[1].name for it in ("Wheel", "Wheel2")] == ["Cart", "Cart2"]


def test_a_repeat_fills_a_grid_with_copies_that_have_their_own_uids_and_connections(edit):
    workspace = edit(
        scene(Space(3).block("Tile", (1, 0), (1, 1)), connections=[trigger_connection("Tile", "Tile", once=True)])
    )
    with workspace.document.begin("Repeat") as transaction:
        made = copying.repeat(workspace, transaction, find_nodes(workspace, "Tile"), (2, 1, 2), np.array([3, 0, 5]))
    assert [(it.name, it.position) for it in made] == [("Tile2", (4, 0, 0)), ("Tile3", (1, 0, 5)), ("Tile4", (4, 0, 5))]
    assert len({it.sources[0].raw["uid"] for it in made}) == 3
    assert workspace.document.file.data["connections"][1:] == [
        trigger_connection(it.name, it.name, once=True) for it in made
    ]
    with pytest.raises(Refused, match="2,000"), workspace.document.begin("Repeat") as transaction:
        copying.repeat(workspace, transaction, made, (100, 100, 100), np.ones(3))
