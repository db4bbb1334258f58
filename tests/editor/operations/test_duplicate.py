"""Duplicating and repeating nodes."""

import numpy as np
import pytest

from diorama.editor.document.scene_access import EditError
from diorama.editor.operations import duplicate, repeat
from tests.support.documents import connected_level, find_nodes, trigger_connection, written_props
from tests.support.scenes import Space, node, scene


def test_a_duplicate_has_its_own_name_uids_and_inner_paths(edit):
    edited_scene = edit(connected_level())
    duplicate.duplicate(edited_scene, [edited_scene.tree.find("Hero")])
    duplicate.duplicate(edited_scene, edited_scene.selection.nodes)
    assert [child.name for child in edited_scene.tree.root.children] == ["Hero", "Hero2", "Hero3", "Group"]
    assert written_props(edited_scene, "Hero3/Pilot")["skinPath"] == "/root/Hero3/Body"
    assert edited_scene.document.file.data["connections"][0]["to"] == "/root/Hero/Body"
    assert (
        len({it.sources[0].raw["uid"] for name in ("Hero2", "Hero3") for it in edited_scene.tree.find(name).walk()})
        == 6
    )


def test_bodies_that_are_duplicated_together_are_jointed_to_each_other(edit, space):
    axle = node("Axle", f"Joint{space.dimension}D", target="%Cart")
    bodies = [
        space.body("Wheel", "RigidBody", (0, 0), space.ball(1), axle),
        space.body("Cart", "RigidBody", (0, 0), space.ball(1)),
    ]
    edited_scene = edit(space.scene(*bodies))
    duplicate.duplicate(edited_scene, list(edited_scene.tree.root.children))
    assert [edited_scene.tree.find(f"{it}/Axle").bodies[1].name for it in ("Wheel", "Wheel2")] == ["Cart", "Cart2"]


def test_a_repeat_fills_a_grid_with_copies_that_have_their_own_uids_and_connections(edit):
    edited_scene = edit(
        scene(Space(3).block("Tile", (1, 0), (1, 1)), connections=[trigger_connection("Tile", "Tile", once=True)])
    )
    with edited_scene.document.begin("Repeat") as transaction:
        made = repeat.repeat_in_grid(
            edited_scene, transaction, find_nodes(edited_scene, "Tile"), (2, 1, 2), np.array([3, 0, 5])
        )
    assert [(it.name, it.position) for it in made] == [("Tile2", (4, 0, 0)), ("Tile3", (1, 0, 5)), ("Tile4", (4, 0, 5))]
    assert len({it.sources[0].raw["uid"] for it in made}) == 3
    assert edited_scene.document.file.data["connections"][1:] == [
        trigger_connection(it.name, it.name, once=True) for it in made
    ]
    with pytest.raises(EditError, match="2,000"), edited_scene.document.begin("Repeat") as transaction:
        repeat.repeat_in_grid(edited_scene, transaction, made, (100, 100, 100), np.ones(3))
