"""Drop to floor, align, distribute, and aligning a camera to the view."""

import numpy as np
import pytest

from diorama.editor.document.scene_access import EditError
from diorama.editor.operations import arrange
from diorama.editor.viewport import camera_preview
from diorama.runtime.geometry.free_camera import free_camera
from tests.support.documents import find_nodes
from tests.support.scenes import Space, mesh, node, scene


@pytest.mark.parametrize("height", [6, 0.3], ids=["above", "sunk"])
def test_drop_to_floor_lands_a_stack_as_a_stack(edit, space, height):
    crates = [space.body(f"C{n}", "RigidBody", (0, height + 2 * n), space.box(1, 1)) for n in (1, 0)]
    edited_scene = edit(space.scene(space.floor(), *crates))
    arrange.drop_to_floor(edited_scene, find_nodes(edited_scene, "C1", "C0"))
    assert [space.where(it)[1] for it in find_nodes(edited_scene, "C0", "C1")] == pytest.approx([0.5, 1.5], abs=0.002)
    assert edited_scene.document.history.count() == 1


def test_a_dropped_ball_rests_on_a_slope_and_a_plank_on_a_thin_post(edit, space):
    edited_scene = edit(
        space.scene(
            space.block("Slope", (0, 0), (20, 1), rotation=space.turn(30)),
            space.body("Ball", "RigidBody", (0, 5), space.ball(1)),
            space.block("Post", (51, 0), (0.1, 2)),
            space.body("Plank", "RigidBody", (50, 5), space.box(6, 0.2)),
        )
    )
    arrange.drop_to_floor(edited_scene, dropped := find_nodes(edited_scene, "Ball", "Plank"))
    assert [space.where(it)[1] for it in dropped] == pytest.approx([1.5 / np.cos(np.radians(30)), 1.1], abs=0.006)


def test_a_mesh_with_no_body_drops_too_and_one_with_no_floor_below_is_reported(edit):
    edited_scene = edit(scene(Space(3).floor(), mesh("Near", position=[0, 4, 0]), mesh("Far", position=[0, 4, 50])))
    with pytest.raises(EditError, match="nothing solid under 'Far'"):
        arrange.drop_to_floor(edited_scene, find_nodes(edited_scene, "Near", "Far"))
    assert [it.position[1] for it in find_nodes(edited_scene, "Near", "Far")] == pytest.approx([0.5, 4], abs=0.001)


def test_align_and_distribute_use_bounding_box_sides(edit, space):
    edited_scene = edit(
        space.scene(*(space.block(n, (x, x), (w, w)) for n, x, w in (("A", 0, 2), ("B", 2, 1), ("C", 10, 4))))
    )
    blocks = find_nodes(edited_scene, "C", "A", "B")
    arrange.distribute(edited_scene, blocks, axis=0)
    assert [space.where(it)[0] for it in blocks] == pytest.approx([10, 0, 4.5], abs=0.01)
    for share, wanted in ((0, [1, 0, -0.5]), (0.5, [1, 1, 1]), (1, [1, 2, 2.5])):
        arrange.align(edited_scene, blocks, axis=0, share=share)
        assert [space.where(it)[0] for it in blocks] == pytest.approx(wanted, abs=0.01)


def test_a_camera_aligned_to_the_view_sees_what_the_editor_sees(edit, space):
    kind = f"{space.dimension}D"
    edited_scene = edit(space.scene(node("Rig", f"Node{kind}", node("Eye", f"Camera{kind}"), rotation=space.turn(25))))
    camera = free_camera(space.dimension)
    camera.zoom(3, np.array([100, 50]), (800, 600))
    wanted, eye = camera.view((800, 600)), camera_preview.camera_to_preview(edited_scene)
    camera_preview.align_camera_to_view(edited_scene, eye, camera)
    assert eye.view(eye.world_matrix, (800, 600)).camera == pytest.approx(wanted.camera, abs=0.01)
