"""Drawing polygons and chains by clicks, and editing them afterwards."""

import numpy as np

from diorama.editor.tools.physics.collider_tool import ColliderTool
from diorama.editor.tools.physics.outline_tool import OutlineTool
from diorama.runtime.geometry.rotations import transform_points
from diorama.runtime.nodes.physics.shape_fields import points_of
from tests.support.scenes import box, node, scene
from tests.support.tool_driver import ToolDriver

ZIGZAG = [(-100, 0), (0, 60), (100, 0), (20, -80)]


def driver(edit, tool, collider=None, kind="StaticBody2D", **props):
    return ToolDriver(edit(scene(node("Thing", kind, collider=collider or box(9, 9), **props), dimension=2)), tool=tool)


def outline_of(body):
    points = transform_points(body.rigid_matrix, np.pad(points_of(body.collider, 2), ((0, 0), (0, 1))))
    return body.collider["shape"], list(map(tuple, points[:, :2].round(1).tolist()))


def test_the_first_point_closes_a_polygon_and_the_last_ends_a_chain(edit):
    hand = driver(edit, OutlineTool())
    for steps, (last, shape) in enumerate(((ZIGZAG[0], "polygon"), (ZIGZAG[-1], "chain")), 1):
        for point in [*ZIGZAG, last]:
            hand.click(point)
        assert outline_of(hand.edited_scene.selection.primary) == (shape, ZIGZAG)
        assert hand.history.count() == steps


def test_a_crossing_polygon_is_refused_and_its_points_are_kept(edit):
    hand = driver(edit, OutlineTool())
    for point in [*ZIGZAG, (60, 90), ZIGZAG[0]]:
        hand.click(point)
    assert "can't cross" in hand.tools.readout and hand.json == hand.before
    hand.tools.press_key("Backspace")
    hand.click(ZIGZAG[0])
    assert outline_of(hand.edited_scene.selection.primary) == ("polygon", ZIGZAG)


def test_a_turned_moving_body_takes_a_polygon_but_no_chain(edit):
    hand = driver(edit, OutlineTool(), kind="RigidBody2D", position=[30, 10], rotation=30)
    hand.tools.tool.on_selected_body = True
    for point in ZIGZAG:
        hand.click(point)
    hand.tools.press_key("Return")
    assert "can't move" in hand.tools.readout
    hand.click(ZIGZAG[0])
    assert outline_of(hand.thing) == ("polygon", ZIGZAG)


def test_a_chain_is_edited_and_extended(edit):
    hand = driver(edit, ColliderTool(), {"shape": "chain", "vertices": [-100, 50, 0, 90, 100, 90]})
    assert "edge 2" not in [it.name for it in hand.tools.handles(hand.view)]
    hand.drag("edge 1", (50, 90), (50, 130))
    hand.drag("point 0", (-100, 50), (-120, 60))
    hand.click((0, 90), shift_held=True)
    assert outline_of(hand.thing) == ("chain", [(-120, 60), (50, 130), (100, 90)])
    hand.drag("end", (0, 0), (40, 0))
    assert outline_of(hand.thing)[1][3][0] > 140


def test_a_polygon_becomes_a_loop_whose_ends_move_together(edit):
    hand = driver(edit, ColliderTool(), {"shape": "polygon", "vertices": np.ravel(ZIGZAG).tolist()})
    loop = type(hand.thing).collider.initial_value("chain", hand.thing)
    hand = driver(edit, ColliderTool(), loop)
    hand.drag("point 0", (0, 0), (-20, 0))
    assert outline_of(hand.thing) == ("chain", [(-120, 0), *ZIGZAG[1:], (-120, 0)])


def test_a_long_outline_has_dots_near_the_mouse_and_is_written_at_the_release(edit):
    xs = np.arange(-1000, 1000) * 20
    points = np.vstack([np.column_stack([xs, 100 + xs % 40]), [(xs[-1], 400), (xs[0], 400)]])
    hand = driver(edit, ColliderTool(), {"shape": "polygon", "vertices": points.ravel().tolist()})
    hand.move_to((200, 100))
    assert len(hand.tools.handles(hand.view)) < 60
    hand.press("point 1010")
    hand.move_to((200, 60))
    assert hand.json == hand.before
    hand.move_to((200, 900))
    assert hand.tools.readout == "Edges can't cross"
    hand.tools.release()
    assert (outline_of(hand.thing)[1][1010], hand.history.count()) == ((200, 60), 1)
