"""Picking nodes in the viewport."""

import json
import os
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from diorama.panels.scene_tree.model import STATE
from diorama.runtime.render.renderer import SELECTION_COLOR
from tests.support.editor_driver import LEFT, drag, grab_unsmoothed
from tests.support.scenes import node


def test_a_click_selects_in_the_tree_too_and_highlights(editor):
    def highlighted():
        return (np.abs(grab_unsmoothed(editor.viewport) - np.multiply(SELECTION_COLOR[:3], 255)).max(axis=2) < 8).sum()

    assert highlighted() == 0
    editor.click(editor.on_screen("Player"))
    assert [index.data() for index in editor.window.tree.selectionModel().selectedRows()] == ["Player"]
    assert highlighted() > 50


def test_small_things_near_each_corner_are_picked_where_they_are_drawn(editor, space):
    colors = ["#ff0000", "#00ff00", "#0000ff", "#ff00ff"]
    editor.show(space.scene())
    view, (width, height), things = editor.viewport.view, editor.viewport.view_size, []
    for color, corner in zip(
        colors, ((14, 50), (width - 14, 14), (14, height - 14), (width - 14, height - 14)), strict=True
    ):
        point = view.ray(corner).at(10)
        side, place = 5 * view.pixel_size(point), point[: space.dimension].tolist()
        look = {"color": color} if space.dimension == 2 else {"material": {"color": "black", "emissive": color}}
        kind = "ColorRect2D" if space.dimension == 2 else "MeshInstance3D"
        things.append(node(color, kind, position=place, size=[side] * space.dimension, **look))
    camera = editor.viewport.camera.free
    editor.show(space.scene(*things))
    editor.viewport.camera.free = camera
    picture = grab_unsmoothed(editor.viewport)
    for color in colors:
        drawn = np.argwhere(np.abs(picture - list(bytes.fromhex(color[1:]))).max(axis=2) < 30)
        editor.click((drawn.mean(axis=0)[::-1] + 0.5) / editor.viewport.devicePixelRatioF())
        assert editor.edited_scene.selection.primary.name == color
    assert editor.viewport.devicePixelRatioF() == float(os.environ.get("QT_SCALE_FACTOR", 1))


@pytest.mark.parametrize("scale", ["1.25", *(pytest.param(it, marks=pytest.mark.long) for it in ("1.5", "2"))])
def test_picking_at_other_screen_scales(scale):
    test = f"{__file__}::test_small_things_near_each_corner_are_picked_where_they_are_drawn"
    environment = os.environ | {"QT_SCALE_FACTOR": scale}
    done = subprocess.run([sys.executable, "-m", "pytest", "-q", test], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_a_right_click_lists_what_is_under_the_cursor_and_a_right_drag_does_not(editor, crates):
    drag(editor.viewport, (300, 300), (310, 300), Qt.MouseButton.RightButton)
    assert not any(it.isVisible() for it in editor.window.findChildren(QMenu))
    editor.click(editor.on_screen("B"), button=Qt.MouseButton.RightButton)
    assert editor.edited_scene.selection.nodes == [crates[1]]
    editor.pick_from_menu("B / Look")
    assert editor.edited_scene.selection.primary.path == "/root/B/Look"


def test_a_locked_node_is_not_picked_and_a_key_hides_the_selection(editor, crates):
    tree, before = editor.window.tree, json.dumps(editor.data)
    editor.select("A")
    editor.press("Ctrl+L")
    editor.click(editor.on_screen("A"))
    assert crates[0] not in editor.edited_scene.selection.nodes and json.dumps(editor.data) == before
    QTest.mouseClick(tree.viewport(), LEFT, pos=tree.visualRect(tree.tree_model.index_of(crates[0], STATE)).center())
    editor.click(editor.on_screen("A"))
    editor.press("H")
    assert (crates[0].visible, crates[1].visible) == (False, True)
