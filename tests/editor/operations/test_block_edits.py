"""A size or a scale that is typed for a block."""

import pytest

from diorama.editor.document.scene_access import MIXED
from diorama.editor.operations.block_edits import SCALE_ADDRESS, SIZE_ADDRESS, begin_block_edit
from tests.support.materials import block
from tests.support.scenes import box, node, scene


def type_in(edited_scene, path, address, *values):
    change = begin_block_edit(
        edited_scene, [edited_scene.tree.find(path)], address, "Change", address == SIZE_ADDRESS, print
    )
    for value in values:
        change.update(value)
    change.commit()
    return edited_scene.tree.find(path)


def test_a_door_stays_in_its_wall(edit):
    room = node("Mesh", "Solid3D", node("Door", "Cut3D", position=[0, 0, 2]), shape="room", size=[4, 3, 4])
    edited_scene = edit(scene(node("Room", "StaticBody3D", room, collider={"shape": "auto"})))
    solid = type_in(edited_scene, "Room/Mesh", SIZE_ADDRESS, [MIXED, MIXED, 6], [MIXED, MIXED, 10])
    assert (solid.size, solid.children[0].position) == ((4, 3, 10), (0, 0, 5))


def test_a_rectangles_collider_follows_its_size(edit):
    body = node("It", "StaticBody2D", node("Rect", "ColorRect2D", size=[10, 20]), collider=box(8, 20), rotation=30)
    rectangle = type_in(edit(scene(body, dimension=2)), "It/Rect", SIZE_ADDRESS, [15, MIXED], [20, MIXED])
    assert rectangle.parent.collider["size"] == pytest.approx((16, 20))


def test_a_scale_keeps_a_cylinder_round_and_a_negative_one_mirrors(edit):
    edited_scene = edit(scene(block("It", mesh="cylinder")))
    body = type_in(edited_scene, "It", SCALE_ADDRESS, [3, MIXED, MIXED], [2, MIXED, MIXED])
    assert (body.scale, body.children[0].size) == ((1, 1, 1), (2, 1, 2))
    assert type_in(edited_scene, "It", SCALE_ADDRESS, [-1, MIXED, MIXED]).scale == (-1, 1, 1)


def test_a_scale_resizes_a_trigger_that_draws_nothing(edit):
    trigger = type_in(edit(scene(node("It", "Area3D", collider=box(2, 2, 2)))), "It", SCALE_ADDRESS, [3, MIXED, MIXED])
    assert (trigger.scale, trigger.collider["size"]) == ((1, 1, 1), (6, 2, 2))
