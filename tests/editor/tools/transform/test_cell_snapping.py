"""Snapping follows the cells of the tile map that was selected last."""

import pytest

from tests.support.scenes import node, scene
from tests.support.tool_driver import ToolDriver


@pytest.mark.parametrize(
    ("options", "position"),
    [({}, (101, 77)), ({"snap_steps_per_cell": 2}, (85, 89)), ({"grid_follows_tiles": False}, (90, 80))],
)
def test_a_dragged_node_lands_on_the_cells_of_the_last_selected_map(edit, options, position):
    edited_scene = edit(
        scene(
            node("First", "TileMap2D"),
            node("Tiles", "TileMap2D", position=[5, 5], scale=[2, 3], tileSize=[16, 8]),
            node("Thing", "Node2D"),
            dimension=2,
        )
    )
    vars(edited_scene.options).update(options)
    edited_scene.selection.set([edited_scene.tree.find("Tiles")])
    hand = ToolDriver(edited_scene)
    hand.drag("free", (0, 0), (90, 84), snaps=True)
    assert hand.thing.position == position
