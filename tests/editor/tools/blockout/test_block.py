"""The block tool."""

import numpy as np
import pytest

from diorama.editor.tools.blockout.block import BlockTool
from diorama.runtime.geometry.rotations import in_3d
from tests.support.tool_driver import ToolDriver
from tests.support.tools import drag_tool, extents


def test_a_block_is_drawn_on_a_surface_and_its_faces_pull_mesh_and_collider(edit, space):
    hand = ToolDriver(edit(space.scene(space.block("Thing", (0, 0.5), (20, 1)))), tool=BlockTool())
    hand.edited_scene.selection.set([])
    is_3d = space.dimension == 3
    readout = drag_tool(hand, *(((2.1, 1, 1.1), (-0.9, 1, -1.1)) if is_3d else ((201, -202), (-99, -251))), snaps=True)
    wanted = np.array([[-1, 1, -1], [2, 1.5, 1]] if is_3d else [[-100, -250], [200, -200]], float)
    assert readout == ("3.00 × 0.50 × 2.00 m" if is_3d else "300 × 50 px")
    assert np.array(extents(hand, "Block")) == pytest.approx(np.array([wanted] * 2), abs=0.01)
    face = np.array(in_3d(wanted.mean(axis=0)))
    face[0] = wanted[1, 0]
    hand.drag("+X", face, face + np.array([space.metre, 0, 0]))
    wanted[1, 0] += space.metre
    assert np.array(extents(hand, "Block")) == pytest.approx(np.array([wanted] * 2), abs=0.01)
    assert hand.history.count() == 2
