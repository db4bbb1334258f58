"""The scale tool."""

import numpy as np
import pytest

from diorama.editor.tools.blockout.block import BlockTool
from diorama.editor.tools.tool import ViewportPointer
from diorama.editor.tools.transform.scale import ScaleTool
from tests.support.scenes import box, mesh, node, scene
from tests.support.tool_driver import ToolDriver
from tests.support.tools import extents, visible_box


def pull_knob(hand, name, factor, **keys):
    knob = next(it for it in hand.tools.handles(hand.view) if it.name == name).polygon.mean(axis=0)
    arm = 92 * hand.view.pixel_size(hand.position) * hand.thing.world_matrix[:3, "XYZ".index(name)]
    hand.tools.press(ViewportPointer(hand.view, knob))
    hand.move_to(hand.position + arm * factor, **keys)
    readout = hand.tools.readout
    hand.tools.release()
    return readout


def test_scaling_a_body_resizes_its_mesh_and_collider_and_leaves_scale_alone(edit, space):
    hand = ToolDriver(edit(space.scene(visible_box(space, "Thing", (1, 1), (2, 1)))), tool=ScaleTool())
    assert pull_knob(hand, "X", 1.5) == "X × 1.50"
    shown, solid = extents(hand)
    assert np.ptp(solid, axis=0)[:2] == pytest.approx(np.array([3, 1]) * space.metre, abs=0.01)
    assert shown == pytest.approx(solid, abs=0.01)
    assert "scale" not in hand.json and hand.history.count() == 1
    hand.edited_scene.document.undo()
    assert hand.json == hand.before


def test_the_middle_scales_evenly_and_snaps_to_the_chosen_step(edit, space):
    hand = ToolDriver(edit(space.scene(visible_box(space, "Thing", (0, 0), (2, 1)))), tool=ScaleTool())
    hand.edited_scene.options.snap_percent = 25
    hand.press("even")
    hand.move(40, -40, snaps=True)
    assert np.ptp(extents(hand)[1], axis=0)[:2] == pytest.approx(np.array([3, 1.5]) * space.metre, abs=0.01)


@pytest.mark.parametrize(
    ("child", "collider", "knob", "says", "growth"),
    [
        (mesh("Ramp", rotation=[0, 0, 30]), {"shape": "auto"}, "X", "'Ramp' is turned, and would shear", (2, 2, 1)),
        (mesh("Ramp", rotation=[0, 0, 30]), {"shape": "auto"}, "Z", "", (1, 1, 2)),
        (mesh("Post", rotation=[0, 0, 90], size=[3, 1, 1]), {"shape": "auto"}, "Y", "", (1, 2, 1)),
        (mesh("Ball", mesh="sphere"), {"shape": "auto"}, "Y", "'Ball' is round", (2, 2, 2)),
        (mesh(mesh="capsule"), {"shape": "capsule", "radius": 1, "height": 1}, "Y", "", (1, 2, 1)),
        (mesh(mesh="cylinder"), {"shape": "cylinder", "radius": 1, "height": 1}, "X", "is round", (2, 1, 2)),
        (
            mesh(position=[1, 0, 0], rotation=[0, 90, 0], size=[1, 2, 3]),
            {"shape": "compound", "parts": [box(1, 2, 3, offset=[1, 0, 0], rotation=[0, 90, 0])]},
            "X",
            "",
            (2, 1, 1),
        ),
    ],
)
def test_what_cannot_stretch_exactly_scales_evenly_and_says_why(edit, child, collider, knob, says, growth):
    hand = ToolDriver(edit(scene(node("Thing", "StaticBody3D", child, collider=collider))), tool=ScaleTool())
    before = extents(hand)[0]
    reason = pull_knob(hand, knob, 2).partition("\n")[2]
    assert says in reason and bool(reason) == bool(says)
    for after in extents(hand):
        assert after == pytest.approx(before * growth, abs=0.01)


def test_scaling_jointed_bodies_together_keeps_their_anchors_together(edit, space):
    hinge = node(
        "Hinge", f"Joint{space.dimension}D", target="%Post", anchor=space.vector(-1, 0), targetAnchor=space.vector(1, 0)
    )
    door = space.body("Door", "RigidBody", (2, 0), space.box(2, 1), hinge)
    hand = ToolDriver(
        edit(space.scene(node("Thing", f"Node{space.dimension}D", space.block("Post", (0, 0), (2, 1)), door))),
        tool=ScaleTool(),
    )
    pull_knob(hand, "X", 2)
    assert hand.edited_scene.tree.find("%Hinge").world_anchors()[:, 0] == pytest.approx([2 * space.metre] * 2)


def test_of_two_handles_in_line_with_the_eye_the_front_one_is_grabbed(edit):
    hand = ToolDriver(edit(scene(mesh("Thing", size=[2, 0.5, 1]))), tool=BlockTool())
    hand.camera.look_from(np.array([0, 0.5, 1]))
    hand.view = hand.camera.view(hand.view.size)
    assert hand.pixel_of((0, 0.25, 0)) == pytest.approx(hand.pixel_of((0, 0, -0.5)), abs=2)
    hand.move_to((0, 0.25, 0))
    assert hand.tools.hovered_handle == "+Y"
