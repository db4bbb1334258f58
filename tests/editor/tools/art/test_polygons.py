"""Drawing polygons, and dragging their corners."""

import numpy as np
import pytest

from diorama.editor.colliders.silhouette import drawings_of, silhouette_of
from diorama.editor.colliders.tracing import TraceOptions, trace
from diorama.editor.tools.art.polygon_tool import PolygonTool
from diorama.runtime.geometry.polygons import signed_area
from tests.support.art import NOTCHED, layer, polygon_ground, save_atlas, square
from tests.support.scenes import box, node, scene
from tests.support.tool_driver import ToolDriver


def wireframe_corners(edited_scene, body):
    segments = edited_scene.physics.colliders.wireframe_segments(body)
    return sorted(segments[:, 0, :2].round(1).tolist())


def test_clicks_draw_solid_ground_that_looks_like_the_selected_polygon(edit):
    hand = ToolDriver(edit(scene(polygon_ground(color="#123456"), dimension=2)), "Ground", PolygonTool())
    corners = [[100, 100], [200, 100], [150, 130], [200, 200], [100, 200]]
    for point in [*corners, corners[0]]:
        hand.click(point)
    body = hand.edited_scene.selection.primary
    assert wireframe_corners(hand.edited_scene, body) == sorted(corners)
    assert body.children[0].color == "#123456" and hand.history.count() == 1
    hand.history.undo()
    assert hand.json == hand.before


def test_crossing_edges_are_refused_and_the_points_are_kept(edit):
    hand = ToolDriver(edit(scene(square(), dimension=2)), tool=PolygonTool())
    for point in [(0, 0), (90, 90), (90, 0), (0, 120)]:
        hand.click(point)
    hand.tools.press_key("Return")
    assert "can't cross" in hand.tools.readout and hand.json == hand.before
    hand.tools.press_key("Backspace")
    hand.tools.press_key("Return")
    assert len(hand.edited_scene.selection.primary.children[0].points) == 3


def test_a_polygon_that_is_not_solid_goes_into_the_selected_layer_and_lies_under_the_clicks(edit):
    hand = ToolDriver(edit(scene(layer(square(), scrollOffset=[70, 0]), dimension=2)), "Layer", PolygonTool())
    hand.tools.tool.solid = False
    for point in [(0, 0), (100, 0), (100, 100), (0, 0)]:
        hand.click(point)
    polygon = hand.edited_scene.selection.primary
    assert polygon.parent.name == "Layer"
    assert np.add(polygon.points, polygon.position).tolist() == [[-70, 0], [30, 0], [30, 100]]


@pytest.mark.parametrize("selected", ["Ground", "Ground/Thing"])
def test_the_collider_follows_a_corner_of_a_scaled_and_turned_polygon_in_mid_drag(edit, selected):
    hand = ToolDriver(edit(scene(polygon_ground(scale=[4, -2], rotation=90), dimension=2)), selected)
    body = hand.edited_scene.tree.find("Ground")
    assert [-60, -160] in wireframe_corners(hand.edited_scene, body)
    hand.press("point 0")
    hand.move(-20, -40)
    assert [-80, -200] in wireframe_corners(hand.edited_scene, body)
    hand.tools.release()
    assert body.children[0].points[0] == (-50, -40) and hand.history.count() == 1


def test_corners_are_added_snapped_in_the_world_and_removed(edit):
    hand = ToolDriver(edit(scene(polygon_ground(at=(3, 4), scale=[4, 6]), dimension=2)))
    hand.drag("edge 5", (0, 0), (0, -23), snaps=True)
    assert [0, 160] in wireframe_corners(hand.edited_scene, hand.thing.parent)
    hand.press("point 6", shift_held=True)
    hand.tools.release()
    assert np.array_equal(hand.thing.points, NOTCHED)


def test_trace_follows_a_polygon_and_a_sprites_region(edit, tmp_path):
    sprite = node("Sprite", "Sprite2D", texture=str(save_atlas(tmp_path / "a.png")), region=[36, 4, 28, 28])
    tree = edit(scene(polygon_ground(), node("Rock", "StaticBody2D", sprite, collider=box(9, 9)), dimension=2)).tree
    ground, rock = (trace(silhouette_of(list(drawings_of(it))), TraceOptions(1)) for it in tree.root.children)
    assert abs(signed_area(ground[0])) == pytest.approx(4400, rel=0.03)
    assert sorted(rock[0].tolist()) == [[-10, -10], [-10, 10], [-6, -10], [-6, 6], [10, 6], [10, 10]]
