"""Layouts, reading terrain bits from art, guessing a sheet's grid, and tracing tiles."""

import numpy as np
import pytest
from PIL import Image, ImageDraw

from diorama.editor.tile_sets.document import TileSetDocument
from diorama.editor.tile_sets.grid_guess import Grid, guess_grid
from diorama.editor.tile_sets.shapes import PRESET_ROWS, trace_tile
from diorama.editor.tile_sets.terrains.layouts import LAYOUTS, pattern_of_mask
from diorama.editor.tile_sets.terrains.sample import describe_coverage
from diorama.editor.tile_sets.terrains.set_up import proposals_for, with_terrain_set_up
from diorama.runtime.nodes.tiles.terrain_patterns import has_lone_corner
from tests.support.terrain_sheets import BLOB, LAYOUT, sheet_pixels, tile_picture, write_tile_set

each_layout = pytest.mark.parametrize("layout", LAYOUTS, ids=lambda it: it.name)


@each_layout
def test_a_layout_has_each_of_its_tiles_once(layout):
    masks = [mask for _, _, mask in layout.cells()]
    expected = {"Box": 9, "Box and inner corners": 13}.get(layout.name) or int(layout.name.split()[0])
    assert len(set(masks)) == len(masks) == expected
    assert layout.mode == "corners" or not any(has_lone_corner(pattern_of_mask(it, layout.mode)) for it in masks)


@pytest.mark.parametrize("name", ["47 tiles, Wang blob", "16 edges, Godot", "16 corners, Godot"])
def test_neighbours_fit_in_the_layouts_that_form_one_picture(name):
    bits = np.array([[pattern_of_mask(it or 0, LAYOUT[name].mode) for it in row] for row in LAYOUT[name].masks])
    assert (bits[:, :-1, [1, 2, 3]] == bits[:, 1:, [7, 6, 5]]).all()
    assert (bits[:-1, :, [3, 4, 5]] == bits[1:, :, [1, 0, 7]]).all()


@each_layout
def test_the_layout_of_a_sheet_is_proposed_first(layout, tmp_path):
    tile_set = TileSetDocument(write_tile_set(tmp_path, sheet_pixels(layout))).tile_set
    assert proposals_for(tile_set, tile_set.numbers)[0].layout == layout


@pytest.mark.parametrize("name", ["47 tiles, Godot", "16 edges, Godot", "16 corners, Godot"])
def test_tiles_in_any_order_are_read_from_their_art(name, tmp_path):
    mode = LAYOUT[name].mode
    masks = [mask for _, _, mask in LAYOUT[name].cells() if mask or mode != "corners"]
    masks = np.random.default_rng(0).permutation(masks).tolist()
    document = TileSetDocument(write_tile_set(tmp_path, np.hstack([tile_picture(it, mode) for it in masks])))
    best = proposals_for(document.tile_set, document.tile_set.numbers)[0]
    assert (best.layout, best.mode, list(best.masks.values())) == (None, mode, masks)
    document.edit("Set Up", lambda data: with_terrain_set_up(data, best, "Rock")[0])
    assert describe_coverage(document.tile_set, 0, 1) == f"It has tiles for all {len(masks)} arrangements."


def test_one_selected_tile_is_the_top_left_of_a_layout(tmp_path):
    pixels = np.pad(sheet_pixels(LAYOUT["16 edges, box first"]), ((16, 0), (32, 0), (0, 0)))
    best = proposals_for(TileSetDocument(write_tile_set(tmp_path, pixels)).tile_set, [8])[0]
    assert (best.name, best.masks[8], best.masks[29]) == ("16 edges, box first", 20, 0)


@pytest.mark.parametrize("selected", [[], [50], range(72)])
def test_a_layout_is_found_above_other_tiles(selected, tmp_path):
    others = np.random.default_rng(0).integers(0, 256, (32, 192, 4), np.uint8)
    tile_set = TileSetDocument(write_tile_set(tmp_path, np.vstack([sheet_pixels(BLOB), others]))).tile_set
    best = proposals_for(tile_set, selected)[0]
    assert (best.layout, min(best.masks), max(best.masks)) == (BLOB, 0, 47)


@pytest.mark.parametrize(("scale", "margin", "spacing"), [(1, 0, 0), (2, 0, 0), (3, 0, 0), (1, 0, 1), (2, 1, 2)])
def test_the_grid_is_guessed(scale, margin, spacing):
    pixels = sheet_pixels(BLOB).repeat(scale, 0).repeat(scale, 1)
    for axis in (0, 1):
        lines = np.arange(16 * scale, pixels.shape[axis], 16 * scale).repeat(spacing)
        pixels = np.insert(pixels, lines, 0, axis)
    pixels = np.pad(pixels, ((margin, margin), (margin, margin), (0, 0)))
    assert guess_grid(pixels) == Grid((16 * scale, 16 * scale), margin, spacing)


def test_a_size_in_the_name_is_believed_if_it_fits():
    assert guess_grid(sheet_pixels(BLOB), "cave_24x32.png").tile_size == (24, 32)
    assert guess_grid(sheet_pixels(BLOB), "cave_25x25.png").tile_size == (16, 16)


@pytest.mark.parametrize("side", [16, 32])
@pytest.mark.parametrize("preset", [it for row in PRESET_ROWS for it in row], ids=lambda it: it.name)
def test_tracing_a_drawn_shape_gives_its_exact_corners(preset, side):
    large = Image.new("RGBA", (side * 8, side * 8))
    ImageDraw.Draw(large).polygon(preset.shape(large.size).ravel().tolist(), "white")
    (outline,) = trace_tile(np.asarray(large)[4::8, 4::8], 1.5)
    assert sorted(outline.tolist()) == sorted(preset.shape((side, side)).tolist())


def test_tufts_and_chipped_corners_trace_as_the_whole_tile():
    picture = tile_picture(0)
    picture[0, ::2] = picture[-1, 0] = picture[-1, -1] = 0
    assert sorted(trace_tile(picture, 1.5)[0].tolist()) == [[0, 0], [0, 16], [16, 0], [16, 16]]
    assert trace_tile(picture * 0, 1.5) == []
