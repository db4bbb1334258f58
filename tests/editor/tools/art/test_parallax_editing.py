"""The tools work on a parallax layer's children where they are drawn."""

import numpy as np
import pytest

from diorama.editor.assets.parallax_background import add_parallax_background
from diorama.editor.checks.built_in.parallax import ColliderInParallax
from diorama.editor.document.scene_access import EditError
from diorama.editor.operations.parallax import make_parallax_layer
from diorama.editor.tools.discovery import built_in_tools
from diorama.editor.tools.select import SelectTool
from diorama.editor.transform.parallax_view import centre_that_shows, drawn_shift
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.tiles.tile_map import TileMap2D
from tests.support.art import layer, save_atlas, square
from tests.support.scenes import node, scene, write
from tests.support.tiles import tiles
from tests.support.tool_driver import SIZE, ToolDriver
from tests.support.tools import drag_tool

VIEW = View.for_2d(np.array([2000, 100]), 1, SIZE)  # a layer with a scroll scale of 0.5 is drawn moved by 1000, 50


def hand_in_layer(edit, child, tool=None, **props):
    edited_scene = edit(scene(layer(child, scrollScale=[0.5, 0.5], **props), dimension=2))
    hand = ToolDriver(edited_scene, f"%{child['name']}", tool)
    hand.view = VIEW
    return hand


def test_a_click_or_a_box_picks_a_child_where_it_is_drawn(edit):
    hand = hand_in_layer(edit, square(position=[900, 0]), SelectTool())
    assert (hand.click((900, 0)), hand.click((1900, 50)), hand.click((2000, 50))) == ([], ["Thing"], [])
    drag_tool(hand, (1880, 30), (1920, 70))
    assert hand.edited_scene.selection.nodes == [hand.thing]


def test_the_gizmo_sits_on_the_repeat_nearest_the_centre_and_any_repeat_can_be_dragged(edit):
    hand = hand_in_layer(edit, square(side=40), repeatSize=[300, 0])
    hand.press("free")
    assert hand.pixel == pytest.approx(hand.pixel_of((1900, 50)))
    hand.move(12, 7)
    hand.tools.release()
    hand.edited_scene.selection.set([])
    drag_tool(hand, (2212, 57), (2222, 77))
    assert hand.thing.position == (22, 27)


def test_painting_on_any_repeat_changes_the_cell_that_is_drawn_there(edit):
    brush = next(it for it in built_in_tools() if getattr(it, "node_type", None) is TileMap2D)
    hand = hand_in_layer(edit, tiles([[2, 0, 2]], solid=False), brush, repeatSize=[96, 0])
    hand.click((1000 + 96 * 12 + 48, 50 + 16))
    assert hand.thing.layout.values.tolist() == [[2, 1, 2]]


def test_a_collider_in_a_layer_stays_put_with_a_warning_that_has_a_fix(edit):
    hand = hand_in_layer(edit, tiles([[1]]))
    check, physics = ColliderInParallax(), hand.edited_scene.physics
    assert physics.bounds_of(hand.thing)[:, :2] == pytest.approx(np.array([[0, 0], [32, 32]]), abs=0.1)
    assert "'Layer' moves only what is drawn" in check.warning(hand.thing, physics)
    with hand.edited_scene.document.begin("Fix") as transaction:
        check.fix(transaction, hand.thing, physics)
    assert not hand.thing.solid and not check.warning(hand.thing, physics)


def test_framing_finds_the_centre_at_which_a_child_is_drawn_in_the_middle(edit):
    hand = hand_in_layer(edit, square(position=[900, 0]), scrollOffset=[30, 40])
    view = View.for_2d(centre_that_shows(hand.thing, hand.position, VIEW), 1, SIZE)
    assert hand.position + drawn_shift(hand.edited_scene.stage, hand.thing, view) == pytest.approx(view.eye)


def test_backgrounds_go_behind_the_level_in_order_and_repeat_at_the_images_whole_width(edit, tmp_path):
    edited_scene = edit(write(tmp_path / "a.scene.json", scene(square(), dimension=2)))
    for name in ("far.png", "near.png"):
        add_parallax_background(edited_scene, save_atlas(tmp_path / name), VIEW)
    far, near, thing = edited_scene.tree.root.children
    assert (far.name, near.name, thing.name) == ("Far", "Near", "Thing")
    assert far.repeat_size == (64, 0) and far.scroll_scale < near.scroll_scale
    assert far.position + far.shift_for(VIEW.eye) == pytest.approx(VIEW.eye[:2])
    (tmp_path / "bad.png").write_text("no image")
    with pytest.raises(EditError, match="not a PNG"):
        add_parallax_background(edited_scene, tmp_path / "bad.png", VIEW)
    assert len(edited_scene.tree.root.children) == 3 and edited_scene.document.history.count() == 2


def test_a_new_layer_keeps_its_nodes_where_they_were_drawn_and_repeats_at_their_width(edit):
    things = [square("A", position=[1900, 0]), square("B", position=[2100, 9]), node("Empty", "Node2D")]
    edited_scene = edit(scene(*things, dimension=2))
    first, second, empty = edited_scene.tree.root.children
    make_parallax_layer(edited_scene, [first, second], VIEW)
    assert first.parent.repeat_size == (210, 0) and not first.parent.shift_for(VIEW.eye).any()
    with pytest.raises(EditError, match="nothing to repeat"):
        make_parallax_layer(edited_scene, [empty], VIEW)
