"""Tile maps and their colliders."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis.extra.numpy import arrays
from hypothesis.strategies import integers

from diorama.runtime.nodes.tiles.cells import TileCells
from tests.support.scenes import advance, box, node, scene
from tests.support.tiles import tile_player, tiles

GRIDS = arrays(np.int32, (6, 7), elements=integers(0, 2))


@given(GRIDS)
def test_a_fill_reaches_what_a_walk_from_cell_to_cell_does(values):
    values = values + 1
    reached, pending = set(), [(3, 2)]
    while pending:
        x, y = cell = pending.pop()
        if cell not in reached and 0 <= x < 7 and 0 <= y < 6 and values[y, x] == values[2, 3]:
            reached.add(cell)
            pending += [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
    assert set(map(tuple, TileCells.from_array(values, (-5, 9)).flood_fill_cells((-2, 11)) - (-5, 9))) == reached


def test_a_level_of_many_kinds_of_tile_is_a_few_boxes(edit):
    edited_scene = edit(scene(tiles(np.random.default_rng(0).integers(1, 9, (200, 500))), dimension=2))
    assert len(edited_scene.tree.find("Tiles").shape().shape.all_pieces()) == 1


@pytest.mark.parametrize("row", [[1, 2] * 40, [1, 1, 4] * 27], ids=["solid", "with one-way"])
def test_no_seam_catches_a_sliding_box(play, row):
    ragged = [1, 0, 1] * 27
    crate = node("Crate", "RigidBody2D", position=[40, -15], collider=box(30, 30), friction=0, linearVelocity=[600, 0])
    game = play(scene(tiles([row[:80], ragged[:80]], friction=0, oneWayTiles=[3]), crate, dimension=2))
    advance(game, 200)
    crate = game.tree.find("Crate")
    assert crate.linear_velocity == pytest.approx((600, 0), abs=1) and crate.rotation == pytest.approx(0, abs=0.5)


def test_no_seam_catches_a_box_that_slides_down_a_wall(play):
    crate = node("Crate", "RigidBody2D", position=[-15, 20], collider=box(30, 30), friction=0)
    game = play(scene(tiles([[1, 1], [1, 0]] * 40, friction=0), crate, dimension=2, physics={"gravity": [900, 400]}))
    advance(game, 120)
    assert game.tree.find("Crate").linear_velocity == pytest.approx((0, 800), abs=2)


@pytest.mark.parametrize(("props", "height"), [({"oneWayTiles": [1]}, -116), ({"openTiles": [1]}, -20), ({}, -20)])
def test_a_jump_goes_through_a_one_way_tile_and_lands_on_it(play, props, height):
    game = play(scene(tiles([[2] * 4, [0] * 4, [0] * 4, [1] * 4], origin=[0, -3], **props), tile_player(), dimension=2))
    advance(game, 10)
    advance(game, 90, jump=True)
    assert game.tree.find("Player").position[1] == pytest.approx(height, abs=1.5)


def test_a_tile_that_is_set_in_a_game_collides(play):
    game = play(scene(tiles([[1]]), tile_player(at=(-48, -60)), dimension=2))
    game.tree.find("Tiles").call_handler("setTile", (-2, 1, 0))
    advance(game, 60)
    assert game.tree.find("Player").position[1] == pytest.approx(12, abs=1.5)
