"""Picking, turning and previewing the stamp, lines, random mode, and the selection of tiles."""

import numpy as np
import pytest

from diorama.editor.document.burst import Burst
from diorama.editor.tools.paint.tiles.select_tool import TileSelectTool
from diorama.editor.tools.paint.tiles.selection import selection_of
from diorama.editor.tools.paint.tiles.shapes import line_cells, swept_cells
from diorama.editor.tools.paint.tiles.stamp import FLIP_HORIZONTALLY, FLIP_VERTICALLY, ROTATE_LEFT, ROTATE_RIGHT, Stamp
from diorama.editor.tools.paint.tiles.stamp_brushes import TileLineBrush, TilePaintBrush, TileRectangleBrush
from diorama.editor.tools.paint.tiles.terrain_brush import TerrainTileBrush
from diorama.editor.tools.tool import OverlayPictures, ViewportPointer
from diorama.runtime.nodes.tiles.cells import FLIP_X, FLIP_Y, SWAP_AXES, TILE_BITS
from diorama.runtime.nodes.tiles.tile_set import Tile, TileSet
from tests.support.scenes import scene, write
from tests.support.tiles import tiles
from tests.support.tool_driver import ToolDriver


@pytest.fixture
def holding(edit):
    def start(tool, cells, **props):
        return ToolDriver(edit(scene(tiles(cells, **props), dimension=2)), "Tiles", tool())

    return start


def point(cell):
    return np.multiply(cell, 32) + 16


def drag(hand, *cells, **keys):
    hand.tools.press(ViewportPointer(hand.view, hand.pixel_of(point(cells[0])), **keys))
    for cell in cells[1:]:
        hand.move_to(point(cell), **keys)
    hand.tools.release()


def rows(hand):
    return hand.thing.layout.values.tolist()


def rendered(stamp):
    """Returns a picture of a stamp, in which each tile is 2 × 2 different numbers."""

    def picture(value):
        pixels = (np.arange(1, 5).reshape(2, 2) + 10 * (value & TILE_BITS)) * bool(value)
        pixels = pixels.T if value & SWAP_AXES else pixels
        return pixels[:: -1 if value & FLIP_Y else 1, :: -1 if value & FLIP_X else 1]

    return np.block([[picture(value) for value in row] for row in stamp.values.tolist()])


@pytest.mark.parametrize(
    ("turn", "expected"),
    [
        (FLIP_HORIZONTALLY, np.fliplr),
        (FLIP_VERTICALLY, np.flipud),
        (ROTATE_LEFT, np.rot90),
        (ROTATE_RIGHT, lambda it: np.rot90(it, -1)),
    ],
)
def test_a_stamp_turns_as_its_picture_does_whatever_its_flips(turn, expected):
    stamp = Stamp(np.array([[(flips << 24) + flips + 1 for flips in range(8)], [0] * 7 + [3]]))
    assert np.array_equal(rendered(stamp.turned(turn)), expected(rendered(stamp)))


@pytest.mark.parametrize("keys", [{"is_right_button": True}, {"ctrl_held": True}])
def test_a_picked_block_keeps_its_flips_and_its_gaps_paint_nothing(holding, keys):
    hand = holding(TilePaintBrush, [[1, 2 | FLIP_X, 7, 7], [0, 3, 7, 7]])
    drag(hand, (1, 1), (0, 0), **keys)
    drag(hand, (9, 9), **keys)
    assert hand.history.count() == 0
    drag(hand, (2, 0))
    assert rows(hand) == [[1, 2 | FLIP_X, 1, 2 | FLIP_X], [0, 3, 7, 3]]


def test_the_preview_shows_the_flipped_tile_where_it_will_go(holding):
    hand = holding(TilePaintBrush, [[1]])
    hand.tools.tool.set_stamp(hand.thing, Stamp(np.array([[3 | FLIP_X]])))
    hand.move_to(point((2, 1)))
    (preview,) = (it for it in hand.tools.overlay_items(hand.view) if isinstance(it, OverlayPictures))
    ((picture, corners),) = preview.pictures
    assert picture.region == (64, 0, 32, 32)
    assert corners[0] == pytest.approx(np.array([hand.pixel_of(it) for it in ((96, 32), (64, 32), (64, 64), (96, 64))]))


def test_a_line_follows_the_mouse_and_only_its_last_place_is_kept(holding):
    hand = holding(TileLineBrush, [[2]])
    drag(hand, (0, 0), (0, 5), (5, 2))
    assert rows(hand) == [[1, 1, 0, 0, 0, 0], [0, 0, 1, 1, 0, 0], [0, 0, 0, 0, 1, 1]]


def test_a_block_swept_along_a_line_leaves_no_gaps():
    rng = np.random.default_rng(0)
    for _ in range(30):
        path, (width, height) = line_cells(*rng.integers(-9, 9, (2, 2))), rng.integers(1, 6, 2).tolist()
        corners = path - ((width - 1) // 2, (height - 1) // 2)
        expected = {(x + i, y + j) for x, y in corners.tolist() for i in range(width) for j in range(height)}
        assert set(map(tuple, swept_cells(path, (width, height)).tolist())) == expected


def test_random_mode_follows_the_probabilities():
    tile_set = TileSet((8, 8), described={1: Tile(1, (8, 8), probability=3), 2: Tile(2, (8, 8), probability=0)})
    cells = np.argwhere(np.ones((100, 100))) - 50
    values = Stamp(np.array([[1, 0, 2, 3]])).random_at(cells, tile_set, 0)
    assert np.bincount(values, minlength=4) / len(cells) == pytest.approx([0, 0.25, 0.75, 0], abs=0.02)
    assert set(Stamp(np.array([[3]])).random_at(cells, tile_set, 0)) == {3}


def test_each_random_stroke_is_another_draw(holding):
    hand = holding(TileRectangleBrush, [[1]])
    hand.tools.tool.set_stamp(hand.thing, Stamp(np.array([[4, 5]])))
    hand.tools.tool.is_random = True
    drag(hand, (0, 0), (5, 5))
    first = rows(hand)
    drag(hand, (0, 0), (5, 5))
    assert rows(hand) != first and hand.thing.layout.distinct_values == {4, 5}


def test_a_selection_is_added_to_cut_into_and_dragged(holding):
    hand = holding(TileSelectTool, [[1, 2, 3, 4]])
    drag(hand, (0, 0), (2, 0))
    drag(hand, (1, 0), ctrl_held=True)
    drag(hand, (3, 0), shift_held=True)
    assert hand.history.count() == 0
    drag(hand, (0, 0), (5, 5), (0, 1))
    assert rows(hand) == [[0, 2, 0, 0], [1, 0, 3, 4]] and hand.history.count() == 1
    assert selection_of(hand.thing).region.boundingRect().getRect() == (0, 1, 4, 1)


def test_nudged_tiles_pass_over_others_and_leave_them_whole(holding):
    hand = holding(TileSelectTool, [[1, 2, 3]])
    drag(hand, (0, 0))
    burst = Burst()
    for _ in range(3):
        hand.tools.tool.nudge(hand.edited_scene, burst, np.array([1.0, 0, 0]), 1)
    assert (hand.thing.layout.corner, rows(hand), hand.history.count()) == ((1, 0), [[2, 3, 1]], 1)
    hand.history.undo()
    assert hand.json == hand.before


@pytest.mark.parametrize(
    ("brush", "props", "reason"),
    [(TilePaintBrush, {"visible": False}, "Tiles is hidden."), (TerrainTileBrush, {}, "Terrains belong to a tile set")],
)
def test_a_brush_says_why_it_cannot_paint(holding, brush, props, reason):
    hand = holding(brush, [[2]], **props)
    hand.tools.press(ViewportPointer(hand.view, hand.pixel_of((5, 5))))
    assert hand.tools.readout.startswith(reason)
    hand.tools.release()
    assert hand.json == hand.before


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[1]",
        "[" * 9999,
        *(f'{{"dioramaTiles": {it}, "corner": [0, 0]}}' for it in (3, '"9999x9999:AAAA"')),
        *(Stamp(np.ones((1, 1), int), it).to_text() for it in (None, (1,), (0.5, 0), (10**9, 0))),
    ],
)
def test_other_text_is_no_stamp(text):
    assert Stamp.from_text(text) is None


@pytest.fixture
def instance(edit, tmp_path):
    def start(tool):
        prefab = scene(dimension=2) | {"root": tiles([[1, 2]], origin=[1, 0], openTiles=[0])}
        file = write(tmp_path / "room.scene.json", prefab)
        path = write(tmp_path / "a.scene.json", scene({"name": "Tiles", "instance": file.name}, dimension=2))
        return ToolDriver(edit(path), "Tiles", tool())

    return start


def test_a_prefab_s_origin_and_cells_do_not_show_through_a_stroke(instance):
    hand = instance(TilePaintBrush)
    drag(hand, (0, 0))
    assert (hand.thing.layout.corner, rows(hand)) == ((0, 0), [[1, 1, 2]])
    drag(hand, (0, 0), (2, 0), shift_held=True)
    assert hand.thing.layout.count == 0


def test_a_prefab_s_values_do_not_show_through_a_move_or_a_change_of_collision(instance):
    hand = instance(TileSelectTool)
    drag(hand, (1, 0), (2, 0))
    hand.tools.tool.nudge(hand.edited_scene, Burst(), np.array([-1.0, 0, 0]), 1)
    with hand.edited_scene.document.begin("Mark Tile") as transaction:
        hand.tools.tool.palette(hand.thing).on_right_click(transaction, 0)
    assert (hand.thing.layout.corner, hand.thing.tiles[0].collision) == ((0, 0), "solid")
