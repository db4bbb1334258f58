"""Painting and erasing terrains in a map's cells."""

import itertools

import numpy as np
import pytest

from diorama.editor.tile_sets.terrains.autotiler import Autotiler, Paint
from diorama.runtime.nodes.tiles.cells import FLIP_X, FLIP_Y, SWAP_AXES, TileCells
from diorama.runtime.nodes.tiles.terrain_patterns import DIRECTIONS, flipped
from tests.support.terrain_sheets import BLOB, LAYOUT, plain_tile_set, terrain_json

GROUND, ERASE = Paint(0, 1), Paint(0, 0)
SLOPE, LADDER = 100, 101
OTHERS = {"t100": {"shapes": [[[0, 16], [16, 0], [16, 16]]]}, "t101": {"collision": "none", "tags": ["ladder"]}}


def block(left, top, width, height):
    return np.argwhere(np.ones((width, height))) + np.array([left, top])


def painted(autotiler, cells, points, paint=GROUND):
    changes = autotiler.changes(cells, np.array(points), paint)
    return cells.painted(changes.positions, changes.values)


def mask_at(autotiler, cells, cell, terrain_set=0):
    pattern = autotiler.tables[terrain_set].patterns[cells.value_at(cell) - 1]
    return sum(1 << bit for bit, terrain in enumerate(pattern) if terrain == 1)


def blob_mask(filled, cell, bits):
    def is_filled(x, y):
        return (cell[0] + x, cell[1] + y) in filled

    joined = [is_filled(x, y) and is_filled(x, 0) and is_filled(0, y) for x, y in DIRECTIONS]
    return sum(1 << bit for bit in bits if joined[bit])


def painted_cells(cells):
    return set(map(tuple, (np.argwhere(cells.values)[:, ::-1] + cells.corner).tolist()))


def corner_set(*pairs):
    """Returns a terrain set with all 16 tiles between each pair of terrains."""
    corners = sorted({it for pair in pairs for it in itertools.product(pair, repeat=4)})
    tiles = {str(number): [0, a, 0, b, 0, c, 0, d] for number, (a, b, c, d) in enumerate(corners)}
    return [{"mode": "corners", "terrains": [{"name": it} for it in "ABC"], "tiles": tiles}]


def assert_corners_match(autotiler, cells):
    is_member, _, patterns = autotiler.tables[0].read(cells.values)
    across, down = is_member[:, :-1] & is_member[:, 1:], is_member[:-1] & is_member[1:]
    assert (patterns[:, :-1][across][:, [1, 3]] == patterns[:, 1:][across][:, [7, 5]]).all()
    assert (patterns[:-1][down][:, [3, 5]] == patterns[1:][down][:, [1, 7]]).all()


@pytest.mark.parametrize(("name", "bits"), [("47 tiles, Godot", range(8)), ("16 edges, Godot", (0, 2, 4, 6))])
def test_every_cell_fits_its_neighbours_after_random_strokes(name, bits):
    autotiler = Autotiler(plain_tile_set(terrain_json(LAYOUT[name])))
    random, cells, filled = np.random.default_rng(1), TileCells(), set()
    for _ in range(40):
        points, erases = block(*random.integers(-6, 4, 2), *random.integers(1, 4, 2)), random.random() < 0.4
        cells = painted(autotiler, cells, points, ERASE if erases else GROUND)
        filled = filled - set(map(tuple, points.tolist())) if erases else filled | set(map(tuple, points.tolist()))
        assert painted_cells(cells) == filled
        assert all(mask_at(autotiler, cells, it) == blob_mask(filled, it, bits) for it in filled)


def test_variants_follow_their_probabilities_and_cells_that_fit_stay():
    terrain_sets = terrain_json(BLOB)
    terrain_sets[0]["tiles"] |= {"60": [1] * 8, "61": [1] * 8}
    autotiler = Autotiler(plain_tile_set(terrain_sets, t60={"probability": 3}, t61={"probability": 0}))
    cells = painted(autotiler, TileCells(), block(-30, -30, 62, 62))
    inside = cells.values[1:-1, 1:-1] - 1
    assert set(np.unique(inside)) == {33, 60}
    assert (inside == 60).mean() == pytest.approx(0.75, abs=0.03)
    assert not len(autotiler.changes(cells, block(-30, -30, 62, 62), Paint(0, 1, seed=5)).positions)


def test_a_flipped_tile_that_fits_stays():
    autotiler = Autotiler(plain_tile_set(terrain_json(BLOB)))
    cells = painted(autotiler, TileCells(), block(0, 0, 3, 1))
    cells = cells.painted(np.array([[2, 0]]), cells.value_at((0, 0)) | FLIP_X)
    assert not len(autotiler.changes(cells, block(0, 0, 3, 1), GROUND).positions)


@pytest.mark.parametrize("flags", [sum(it) for it in itertools.product((0, FLIP_X), (0, FLIP_Y), (0, SWAP_AXES))])
def test_patterns_flip_as_pictures_do(flags):
    places = plain_tile_set([]).place(np.array(DIRECTIONS) * 8 + 8, 1 | flags, (16, 16)) / 8 - 1
    assert [flipped(tuple(range(8)), flags)[DIRECTIONS.index(tuple(it))] for it in places] == list(range(8))


def test_an_incomplete_set_gives_the_closest_tile_and_keeps_the_top():
    autotiler = Autotiler(plain_tile_set(terrain_json(LAYOUT["Box"])))
    assert (painted(autotiler, TileCells(), block(0, 0, 4, 1)).values - 1).tolist() == [[0, 1, 1, 2]]


def test_other_tiles_are_left_alone_unless_they_are_to_be_replaced():
    autotiler = Autotiler(plain_tile_set(terrain_json(BLOB), **OTHERS))
    ladder = TileCells.from_array(np.array([[LADDER + 1]]), (1, 1))
    cells = painted(autotiler, ladder, block(0, 0, 3, 3))
    assert mask_at(autotiler, cells, (1, 2)) == 68  # left and right only
    assert painted(autotiler, cells, block(0, 0, 3, 3), ERASE).values.tolist() == [[LADDER + 1]]
    cells = painted(autotiler, cells, [(1, 1)], GROUND._replace(replaces_other_tiles=True))
    assert mask_at(autotiler, cells, (1, 1)) == 255


@pytest.mark.parametrize(("tags", "under", "beside"), [([], 71, 112), (["spikes"], 68, 16)])
def test_ground_joins_the_covered_sides_of_a_slope_that_has_no_tags(tags, under, beside):
    autotiler = Autotiler(plain_tile_set(terrain_json(BLOB), t100=OTHERS["t100"] | {"tags": tags}))
    slope = TileCells.from_array(np.array([[SLOPE + 1]]), (1, 0))
    cells = painted(autotiler, slope, [(0, 1), (1, 1), (2, 1), (2, 0)])
    assert [mask_at(autotiler, cells, it) for it in ((1, 1), (2, 0), (0, 1))] == [under, beside, 4]


def test_painting_on_a_slope_keeps_it_and_fits_the_ground_to_it():
    autotiler = Autotiler(plain_tile_set(terrain_json(BLOB), **OTHERS))
    cells = painted(autotiler, TileCells(), [(0, 1), (1, 1), (2, 1), (2, 0)]).painted(np.array([[1, 0]]), SLOPE + 1)
    cells = painted(autotiler, cells, [(1, 0)])
    assert (cells.value_at((1, 0)), cells.count) == (SLOPE + 1, 5)
    assert [mask_at(autotiler, cells, it) for it in ((1, 1), (2, 0))] == [71, 112]


def test_painting_over_another_set_mends_what_is_left_of_it():
    autotiler = Autotiler(plain_tile_set(terrain_json(BLOB) + terrain_json(BLOB, first=48)))
    cells = painted(autotiler, painted(autotiler, TileCells(), block(0, 0, 3, 1)), [(2, 0)], Paint(1, 1))
    assert (mask_at(autotiler, cells, (1, 0)), mask_at(autotiler, cells, (2, 0), 1)) == (64, 0)


def test_a_blob_that_is_drawn_on_another_terrain_leaves_that_one_whole():
    terrain_sets = terrain_json(BLOB, outside=2)
    terrain_sets[0]["tiles"]["60"] = [2] * 8
    autotiler = Autotiler(plain_tile_set(terrain_sets))
    sand = painted(autotiler, TileCells(), block(0, 0, 5, 3), Paint(0, 2))
    assert (sand.values == 61).all()
    cells = painted(autotiler, sand, [(1, 1), (2, 1), (3, 1)])
    assert (cells.values == 61).sum() == 12
    cells = painted(autotiler, cells, [(2, 1)], Paint(0, 2))
    assert (cells.values[1] - 1).tolist() == [60, 36, 60, 36, 60]  # the blob's lone tile


def test_a_corner_makes_four_tiles_and_erasing_it_leaves_none():
    autotiler = Autotiler(plain_tile_set(terrain_json(LAYOUT["16 corners, Godot"])))
    cells = painted(autotiler, TileCells(), [(5, 5)])
    assert [mask_at(autotiler, cells, it) for it in ((4, 4), (5, 4), (4, 5), (5, 5))] == [8, 32, 2, 128]
    assert painted(autotiler, cells, [(5, 5)], ERASE).count == 0


def test_terrains_with_no_transition_get_a_third_between_them():
    autotiler = Autotiler(plain_tile_set(corner_set((1, 2), (1, 3))))
    random, cells = np.random.default_rng(2), painted(autotiler, TileCells(), block(0, 0, 12, 12), Paint(0, 2))
    for _ in range(30):
        points, terrain = block(*random.integers(-2, 12, 2), *random.integers(1, 4, 2)), int(random.integers(1, 4))
        cells = painted(autotiler, cells, points, Paint(0, terrain))
        assert_corners_match(autotiler, cells)
        assert (autotiler.tables[0].read(cells.at(points))[2][:, 7] == terrain).all()


def test_a_set_that_never_ends_in_empty_cells_erases_whole_cells():
    autotiler = Autotiler(plain_tile_set(corner_set((1, 2))))
    cells = painted(autotiler, TileCells(), block(0, 0, 3, 3))
    assert not autotiler.paints_corners(ERASE)
    assert painted_cells(cells) - painted_cells(painted(autotiler, cells, [(1, 1)], ERASE)) == {(1, 1)}


def test_a_fill_covers_one_terrain_whatever_its_tiles_and_stops_at_others():
    autotiler = Autotiler(plain_tile_set(terrain_json(BLOB), **OTHERS))
    cells = painted(autotiler, TileCells(), block(0, 0, 200, 5))
    cells = painted(autotiler, cells, block(1, 1, 150, 3), ERASE).painted(block(100, 1, 1, 3), LADDER + 1)
    assert len(autotiler.fill_points(cells, (0, 0), GROUND)) == 1000 - 450
    assert len(autotiler.fill_points(cells, (2, 2), GROUND)) == 99 * 3
    assert autotiler.fill_points(cells, (-5, 2), GROUND).tolist() == [[-5, 2]]
