"""The scene stays in place on the screen when panels change, and new nodes appear in view."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

POINTS = np.array([[0.0, 0, 0], [3, 1, -2], [-2, 0, 4]])


def window_pixels(editor):
    editor.qtbot.wait(20)
    editor.viewport.grabFramebuffer()
    corner = editor.viewport.mapTo(editor.window, QPoint())
    return editor.viewport.view.project(POINTS) + corner.toTuple()


@pytest.mark.parametrize(("keys", "paintable"), [("Ctrl+Shift+N", "TileMap2D"), ("Ctrl+N", "Terrain")])
def test_panels_bars_and_the_palette_leave_the_scene_where_it_is(editor, keys, paintable):
    editor.press(keys)
    window, before = editor.window, window_pixels(editor)
    rects = set()
    for change in (
        window.docks["Inspector"].hide,
        lambda: window.resizeDocks([window.docks["Scene"]], [400], Qt.Orientation.Horizontal),
        window.docks["Problems"].hide,
        lambda: editor.add(paintable),
        lambda: editor.press("Shift+1"),
        window.dock_layout.reset,
    ):
        change()
        assert window_pixels(editor) == pytest.approx(before, abs=1e-6)
        rects.add(editor.viewport.size().toTuple())
    assert len(rects) >= 3
    view = editor.viewport.view
    assert view.project(view.ray((30, 40)).at(5)) == pytest.approx([30, 40])


def test_new_2d_nodes_appear_in_view_and_a_map_keeps_its_place(editor):
    editor.press("Ctrl+Shift+N")
    editor.viewport.camera.begin_navigation()
    editor.viewport.camera.free.target = np.array([9000.0, -4000, 0])
    for name in ("TileMap2D", "ColorRect2D", "Node2D"):
        editor.edited_scene.selection.set([])
        editor.add(name)
        pixels = editor.viewport.view.project(editor.edited_scene.stage.world_bounds([editor.node(name)]))
        assert (pixels > 0).all() and (pixels < editor.viewport.view_size).all()
    assert editor.node("TileMap2D").position == (0, 0)
    editor.edited_scene.selection.set([editor.node("Player")])
    editor.add("Node2D")
    assert editor.on_screen("Player/Node2D") == pytest.approx(np.divide(editor.viewport.view_size, 2))
    assert editor.node("Player/Node2D").position == (0, 0)
