"""The ruler tool."""

import numpy as np

from diorama.editor.tools.blockout.ruler import RulerTool
from diorama.runtime.geometry.rotations import in_3d
from tests.support.tool_driver import ToolDriver
from tests.support.tools import drag_tool, visible_box


def test_the_ruler_measures_between_corners_and_changes_nothing(edit, space):
    hand = ToolDriver(edit(space.scene(visible_box(space, "Thing", (0, 0), (4, 3)))), tool=RulerTool())
    depth, slip = np.array([0, 0, 2 * (space.dimension == 3)]), 3 * hand.view.pixel_size(hand.position)
    drag_tool(hand, in_3d(space.vector(-2, -1.5)) + depth + slip, in_3d(space.vector(2, 1.5)) + depth - slip)
    said = "5.00 m\nX 4.00 m   Y 3.00 m" if space.dimension == 3 else "500 px\nX 400 px   Y 300 px"
    assert [mark.text for mark in hand.tools.overlay_items(hand.view) if mark.text] == [said]
    assert (hand.tools.reset_tool(), hand.tools.overlay_items(hand.view), hand.json) == (True, [], hand.before)
