"""Snapping a dragged node to surfaces and vertices."""

import numpy as np
import pytest

from diorama.editor.tools.transform.vertex_snap import VertexSnapTool
from diorama.runtime.geometry.rotations import in_3d
from tests.support.scenes import Space, box, mesh, node, scene
from tests.support.tool_driver import ToolDriver
from tests.support.tools import drag_tool, visible_box


@pytest.mark.parametrize(
    ("target", "rests_at"), [((3, 2, 0.5), (3, 2.5, 0.5)), ((3, 1.2, 2), (3, 1.2, 2.5)), ((-3, 0, 1), (-3, 0.5, 1))]
)
def test_a_dragged_object_snaps_to_tops_and_walls_and_moves_freely_elsewhere(edit, target, rests_at):
    crate = node("Thing", "RigidBody3D", mesh(), position=[0, 0.5, 0], collider={"shape": "auto"})
    hand = ToolDriver(edit(scene(crate, node("Table", "StaticBody3D", position=[3, 1, 0], collider=box(2, 2, 4)))))
    hand.drag("free", (0, 0, 0), target)
    assert hand.position == pytest.approx(rests_at, abs=0.011)


@pytest.mark.parametrize(("let_go_at", "rests_at"), [(-58, -50), (-44, -50), (-90, -90)])
def test_in_2d_a_dragged_object_snaps_to_a_nearby_floor(edit, let_go_at, rests_at):
    space = Space(2)
    hand = ToolDriver(edit(space.scene(space.floor(), visible_box(space, "Thing", (0, 2), (1, 1)))))
    hand.drag("free", hand.position, (120, let_go_at))
    assert hand.thing.position == pytest.approx((120, rests_at), abs=0.01)


def test_a_corner_snaps_to_a_corner(edit, space):
    hand = ToolDriver(
        edit(
            space.scene(visible_box(space, "Thing", (0, 0), (1, 1)), visible_box(space, "Step", (2.37, 0.81), (1, 1)))
        ),
        tool=VertexSnapTool(),
    )
    depth, slip = np.array([0, 0, 2 * (space.dimension == 3)]), 3 * hand.view.pixel_size(hand.position)
    corner, target = (in_3d(space.vector(*it)) + depth for it in ((0.5, 0.5), (1.87, 1.31)))
    drag_tool(hand, corner - slip, target + slip)
    assert space.where(hand.thing) == pytest.approx([1.37, 0.81])
