"""The arrow keys move the selected nodes."""

import pytest

from tests.support.editor_driver import drag
from tests.support.scenes import node, scene
from tests.support.window import CTRL, viewport_pixel


def test_a_burst_of_arrows_is_one_undo_step(editor, crates, space):
    first, second = crates
    start = first.world_matrix[:3, 3].copy()
    editor.edited_scene.selection.set([first])
    for keys in ("Right", "Right", "Shift+Up", "Ctrl+Left"):
        editor.press(keys)
    moved = [-8, -10, 0] if space.dimension == 2 else [-0.3, 0, -1]
    assert first.world_matrix[:3, 3] - start == pytest.approx(moved)
    assert (editor.history.count(), editor.history.undoText()) == (1, "Nudge A")
    editor.edited_scene.selection.set([second])
    editor.press("Down")
    assert editor.history.count() == 2
    editor.press("Ctrl+Z")
    editor.press("Ctrl+Z")
    assert first.world_matrix[:3, 3] == pytest.approx(start)
    editor.press("Ctrl+Y")
    assert first.world_matrix[:3, 3] - start == pytest.approx(moved)


def test_snapped_drags_and_nudges_go_by_a_tile_map_s_cells(editor):
    editor.show(scene(node("Tiles", "TileMap2D", tileSize=[24, 18]), node("Thing", "Node2D"), dimension=2))
    editor.select("Thing")
    drag(editor.viewport, editor.on_screen("Thing"), viewport_pixel(editor, (52, 33)), modifiers=CTRL)
    assert editor.node("Thing").position == (48, 36)
    for keys in ("Y", "Right", "Up"):
        editor.press(keys)
    assert editor.node("Thing").position == (72, 18)
