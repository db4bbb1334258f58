"""Selected tiles, in the real window."""

import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtGui import QRegion

from diorama.editor.tools.paint.tiles.selection import selection_of
from diorama.runtime.nodes.tiles.cells import FLIP_X, FLIP_Y, SWAP_AXES
from tests.support.editor_driver import dragging
from tests.support.tile_painting import cell, drag_cells, start_painting
from tests.support.tiles import tiles
from tests.support.window import CTRL, overlay_labels


def selected(tile_map):
    return selection_of(tile_map).region.boundingRect().getRect()


def test_the_selection_goes_with_its_tiles_through_undo_and_redo(editor):
    ground = start_painting(editor, tiles([[1, 2, 3]]), keys="S")
    drag_cells(editor, (0, 0), (1, 0))
    drag_cells(editor, (0, 0), (0, 1))
    editor.press("Right")
    assert ground.layout.values.tolist() == [[0, 3], [1, 2]]
    for keys, corner in (("Ctrl+Z", (0, 1)), ("Ctrl+Z", (0, 0)), ("Ctrl+Y", (0, 1))):
        editor.press(keys)
        assert selected(ground) == (*corner, 2, 1)
    drag_cells(editor, (0, 1), (0, 0))
    assert selected(ground) == (0, 0, 2, 1)
    editor.press("Del")
    assert ground.layout.values.tolist() == [[3]]


def test_selected_tiles_flip_and_turn_and_give_back_what_they_covered(editor):
    ground = start_painting(editor, tiles([[1, 2, 3], [4, 5, 6]]), keys="S")
    drag_cells(editor, (0, 0), (2, 0))
    drag_cells(editor, (2, 0), (2, 0), modifiers=CTRL)
    editor.press("Z")
    turned = SWAP_AXES | FLIP_X
    assert ground.layout.values.tolist() == [[1 | turned, 0, 3], [2 | turned, 5, 6]]
    assert selection_of(ground).region == QRegion(QRect(0, 0, 1, 2))
    for keys in ("Shift+Z", "X", "Y"):
        editor.press(keys)
    assert np.array_equal(ground.layout.values, [[2 | FLIP_X | FLIP_Y, 1 | FLIP_X | FLIP_Y, 3], [4, 5, 6]])


def test_brushes_stay_within_the_selection_and_fill_its_empty_cells(editor):
    ground = start_painting(editor, tiles([[2, 2, 2]]), keys="S")
    drag_cells(editor, (1, 0), (3, 1))
    editor.press("Shift+3")
    editor.click(cell(editor, 3, 1))
    assert ground.layout.values.tolist() == [[2, 2, 2, 1], [0, 1, 1, 1]]
    editor.press("Shift+4")
    with dragging(editor.viewport, cell(editor, 1, 0), cell(editor, 0, 0)):
        assert "Esc clears" in overlay_labels(editor)[0]
    assert ground.layout.values[0].tolist() == [2, 0, 2, 1]
    editor.press("Esc")
    editor.click(cell(editor, 0, 0))
    assert ground.layout.corner == (1, 0)


def test_paste_in_place_carries_tiles_to_the_same_cells_of_another_map(editor):
    back = start_painting(editor, tiles([[1, 2, 3]]), tiles([[8]]) | {"name": "Front"}, keys="S")
    drag_cells(editor, (2, 0), (2, 0))
    for keys in ("Ctrl+X", "Shift+1", "Ctrl+PgUp", "Ctrl+Shift+V"):
        editor.press(keys)
    front = editor.node("Front")
    assert (back.layout.values.tolist(), front.layout.values.tolist()) == ([[1, 2]], [[8, 0, 3]])
    drag_cells(editor, (2, 0), (1, 0))
    assert front.layout.values.tolist() == [[8, 3]]


def test_keys_that_are_pressed_during_a_drag_keep_the_map_and_can_be_undone(editor):
    ground = start_painting(editor, tiles([[1, 2, 3]]), keys="S")
    for keys in ("Z", "Y", "Right", "Ctrl+D", "Del", "Ctrl+Z", "Esc"):
        editor.press("Ctrl+A")
        with dragging(editor.viewport, cell(editor, 0, 0), cell(editor, 0, 1)):
            editor.press(keys)
        editor.history.setIndex(0)
        assert editor.node("Tiles") is ground and ground.layout.values.tolist() == [[1, 2, 3]], keys
