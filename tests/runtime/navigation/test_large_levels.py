"""Levels past the limits, which are lowered here so that the tests are quick."""

import numpy as np
import pytest

from diorama.runtime.navigation import sizing
from tests.support.navigation import agent_in, snapshot_of, surface_of
from tests.support.scenes import advance, box, node, scene
from tests.support.spaces import SPACE_3D

AGENT = agent_in(SPACE_3D)


def block(name, at, *size):
    return node(name, "StaticBody3D", position=list(at), collider=box(*size))


@pytest.mark.parametrize("side", [2000, 1e6])
def test_a_huge_floor_gets_coarser_cells(play, monkeypatch, side):
    monkeypatch.setattr(sizing, "MAX_PARTS", 10_000)
    surface = surface_of(play(scene(block("Floor", (0, -0.5, 0), side, 1, side))), AGENT)
    assert surface.is_coarse and not surface.is_cropped
    assert 2000 < len(surface) < 6000
    assert len(surface.find_path(np.array([-0.4, 0, -0.3]) * side, np.array([0.4, 0, 0.3]) * side)) == 2


def test_a_small_level_on_a_huge_floor_keeps_fine_cells_around_it(play, monkeypatch):
    monkeypatch.setattr(sizing, "_CROP_RADII", 8)
    game = play(scene(block("Floor", (0, -0.5, 0), 2000, 1, 2000), block("Wall", (500, 1, 0), 0.2, 2, 4)))
    surface = surface_of(game, AGENT)
    assert surface.is_cropped and not surface.is_coarse
    assert 2.2 < np.abs(surface.find_path((498, 0, 0), (502, 0, 0))[:, 2]).max() < 2.8
    assert surface.drop_distances[surface.points[:, 1] < 1].min() == pytest.approx(surface.drop_range)
    game.tree.find("Wall").position = (-300, 1, 0)
    advance(game, 1)
    assert surface.updated(snapshot_of(game)).nearest_cell((-302, 0, 0), 0.2) >= 0


def test_too_many_triangles_are_refused(play, monkeypatch):
    monkeypatch.setattr(sizing, "MAX_TRIANGLES", 20)
    with pytest.raises(sizing.LevelTooLargeError, match=r"have 24 triangles.* at most 20"):
        surface_of(play(scene(block("One", (0, 0, 0), 1, 1, 1), block("Two", (5, 0, 0), 1, 1, 1))), AGENT)
