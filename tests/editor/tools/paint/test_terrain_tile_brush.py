"""Strokes of the brush that paints a tile set's terrains."""

import numpy as np
import pytest

from diorama.editor.tools.paint.tiles.terrain_brush import TerrainTileBrush
from diorama.editor.tools.tool import ViewportPointer
from tests.support.scenes import scene
from tests.support.terrain_sheets import BLOB, LAYOUT, sheet_pixels, terrain_json, write_tile_set
from tests.support.tiles import tiles
from tests.support.tool_driver import ToolDriver

OTHER = 23  # the cell value of the gap in the 47 tiles, which is in no terrain


@pytest.fixture
def holding(edit, tmp_path):
    def start(cells, terrain_sets, **options):
        path = write_tile_set(tmp_path, sheet_pixels(BLOB), terrainSets=terrain_sets)
        hand = ToolDriver(edit(scene(tiles(cells, tileSet=str(path)), dimension=2)), "Tiles", TerrainTileBrush())
        hand.thing.finish_loading()
        for name, value in options.items():
            hand.tools.tool.set(name, value)
        return hand

    return start


def drag(hand, start, end, **keys):
    """Drags between two points that are given in cells, and returns the map's rows."""
    hand.tools.press(ViewportPointer(hand.view, hand.pixel_of(np.multiply(start, 16)), **keys))
    hand.move_to(np.multiply(end, 16), **keys)
    hand.tools.release()
    return hand.thing.layout.values.tolist()


def test_a_stroke_passes_other_tiles_and_is_one_undo_step(holding):
    hand = holding([[OTHER]], terrain_json(BLOB))
    assert drag(hand, (-0.5, 0.5), (2.5, 0.5)) == [[37, OTHER, 38, 40]]
    assert drag(hand, (0.5, 0.5), (1.5, 0.5), shift_held=True) == [[37, OTHER, 0, 37]]
    hand.tools.tool.set("overwrite", True)
    assert drag(hand, (0.5, 0.5), (0.5, 0.5)) == [[38, 40, 0, 37]]
    assert hand.history.count() == 3
    hand.history.setIndex(0)
    assert hand.json == hand.before


def test_a_rectangle_is_drawn_and_a_fill_closes_its_hole(holding):
    hand = holding([[0]], terrain_json(BLOB), stroke="Rectangle")
    whole = drag(hand, (0.5, 0.5), (2.5, 2.5))
    assert whole == [[9, 11, 12], [21, 34, 36], [45, 46, 48]]
    assert drag(hand, (1.5, 1.5), (1.5, 1.5), shift_held=True) == [[2, 39, 4], [13, 0, 13], [26, 39, 28]]
    hand.tools.tool.set("stroke", "Fill")
    assert drag(hand, (1.5, 1.5), (1.5, 1.5)) == whole


def test_corners_are_painted_where_cells_meet_and_the_right_button_picks(holding):
    hand = holding([[7] * 2] * 2, terrain_json(LAYOUT["16 corners, Godot"], outside=2), chosen=(0, 2))
    assert drag(hand, (0.9, 1.1), (0.9, 1.1)) == [[8, 11], [3, 6]]
    for point, terrain in (((0.2, 0.2), 1), ((0.8, 0.8), 2)):
        drag(hand, point, point, is_right_button=True)
        assert hand.tools.tool.chosen == (0, terrain) and hand.history.count() == 1


def test_a_tile_set_with_no_terrains_is_refused_with_advice(holding):
    hand = holding([[1]], [])
    hand.tools.press(ViewportPointer(hand.view, hand.pixel_of((24, 8))))
    assert "Terrain tab" in hand.tools.readout and hand.thing.layout.count == 1
