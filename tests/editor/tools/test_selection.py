"""Selecting nodes by click and by box."""

import numpy as np

from diorama.editor.tools.select import SelectTool
from diorama.editor.tools.tool import ViewportPointer
from tests.support.scenes import box, change, mesh, node, scene, write
from tests.support.tool_driver import ToolDriver
from tests.support.tools import drag_tool, visible_box


def front_view(hand):
    if not hand.view.is_2d:
        hand.camera.align_to_axis(np.array([0, 0, 1]))
    return hand.camera.view(hand.view.size)


def test_clicks_select_the_body_then_its_mesh_and_markers_and_wireframes_too(edit):
    crate = node("Crate", "RigidBody3D", mesh(), collider=box(1, 1, 1))
    zone = node("Zone", "Area3D", collider=box(2, 2, 2), position=[-4, 0, 0])
    hand = ToolDriver(edit(scene(crate, zone, node("Lamp", "OmniLight3D", position=[4, 0, 0]))), "/root")
    assert hand.click([0, 3, -5]) == []
    assert [hand.click([0, 0, 0]) for _ in range(3)] == [["Crate"], ["Mesh"], ["Crate"]]
    assert hand.click([4, 0, 0], shift_held=True) == ["Crate", "Lamp"]
    assert hand.click([-5, 1, 0]) == ["Zone"]


def test_a_click_inside_a_prefab_selects_the_instance(edit, tmp_path):
    write(tmp_path / "part.scene.json", scene(node("Body", "StaticBody3D", mesh(), collider=box(1, 1, 1))))
    hand = ToolDriver(
        edit(write(tmp_path / "a.scene.json", scene({"name": "Part", "instance": "part.scene.json"}))), "/root"
    )
    assert hand.click([0, 0, 0]) == ["Part"]


def test_in_2d_the_later_rectangle_is_on_top_and_drags_by_its_face(edit):
    hand = ToolDriver(edit(scene(node("Under", "ColorRect2D"), node("Over", "ColorRect2D"), dimension=2)), "/root")
    hand.pixel = hand.view.project(np.array([-20.0, -20, 0]))
    hand.tools.press(ViewportPointer(hand.view, hand.pixel))
    hand.move(40, 25)
    hand.tools.release()
    assert [it.position for it in hand.edited_scene.tree.root.children] == [(0, 0), (40, 25)]


def test_a_box_selects_what_is_wholly_inside_and_shift_adds(edit, space):
    things = [
        visible_box(space, name, (x, 1), (0.5, 0.5))
        for name, x in (("Thing", 0), ("Near", 1), ("Far", 3), ("Held", -1))
    ]
    hand = ToolDriver(edit(space.scene(visible_box(space, "Ground", (0, 0), (30, 1)), *things)), tool=SelectTool())
    hand.view = front_view(hand)
    hand.edited_scene.toggle_lock([hand.edited_scene.tree.find("Held")])
    drag_tool(hand, space.vector(-2, 2), space.vector(1.6, 0.2))
    assert [it.name for it in hand.edited_scene.selection.nodes] == ["Thing", "Near"]
    drag_tool(hand, space.vector(2.5, 2), space.vector(3.6, 0.2), shift_held=True)
    assert [it.name for it in hand.edited_scene.selection.nodes] == ["Thing", "Near", "Far"]
    assert hand.history.count() == 0


def test_a_lock_lets_clicks_through_and_the_list_under_the_cursor_still_has_it(edit, space):
    hand = ToolDriver(
        edit(space.scene(visible_box(space, "Behind", (0, 0), (1, 1)), visible_box(space, "Thing", (0, 0), (2, 2))))
    )
    if space.dimension == 3:
        change(hand.edited_scene, "Behind", "position", [0, 0, -9])
    hand.view = front_view(hand)
    hand.edited_scene.toggle_lock([hand.thing])
    assert not hand.tools.handles(hand.view)
    assert hand.click((0, 0)) == ["Behind"]
    under = hand.tools.nodes_under(ViewportPointer(hand.view, hand.pixel_of((0, 0))))
    assert [it.path[6:] for it in under] == ["Thing", "Thing/Look", "Behind", "Behind/Look"]


def test_a_click_picks_an_invisible_trigger_but_prefers_a_node_inside_it(edit, space):
    coin = mesh("Coin", size=[0.5] * 3) if space.dimension == 3 else node("Coin", "ColorRect2D")
    backdrop = (
        mesh("Back", size=[40, 40, 1], position=[0, 0, -9])
        if space.dimension == 3
        else node("Back", "ColorRect2D", size=[4000, 4000])
    )
    hand = ToolDriver(
        edit(space.scene(backdrop, space.body("Thing", "Area", (0, 0), space.box(4, 4)), coin)), tool=SelectTool()
    )
    assert [hand.click(space.vector(*at)) for at in ((0, 0), (1, 1))] == [["Coin"], ["Thing"]]
