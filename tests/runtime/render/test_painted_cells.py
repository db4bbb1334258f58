"""The meshes that show a surface's cells."""

import math

import numpy as np
import pytest

from diorama.runtime.navigation.agent import Agent
from diorama.runtime.navigation.snapshot import take_snapshot
from diorama.runtime.navigation.surface import WalkableSurface
from diorama.runtime.render.painted_cells import paint_cells
from tests.support.spaces import SPACE_3D


def surface_of(play, *level):
    game = play(SPACE_3D.scene(*level))
    return WalkableSurface.build(take_snapshot(game.tree, game.physics), Agent(0.4, 1.8, 45, 0.3))


def area(mesh, color):
    a, b, c = mesh.vertices[mesh.triangles[(mesh.normals[mesh.triangles[:, 0]] == color).all(axis=1)]].swapaxes(0, 1)
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


def test_each_colour_covers_its_cells_to_the_edge_of_the_floor_in_few_triangles(play):
    surface = surface_of(play, SPACE_3D.block("Floor", (0, -0.5), (6.1, 1)))
    fill = paint_cells(surface, np.where(surface.points[:, :1] < 1, (1.0, 0, 0), (0, 1.0, 0))).fill
    assert (area(fill, (1, 0, 0)), area(fill, (0, 1, 0))) == pytest.approx((4.05 * 4, 2.05 * 4))
    assert len(fill.triangles) < len(surface) / 5
    half = paint_cells(surface, np.ones((len(surface), 3)), shown=surface.points[:, 0] < 0)
    assert area(half.fill, (1, 1, 1)) == pytest.approx(3.05 * 4)


def test_the_paint_lies_in_the_plane_of_a_ramp(play):
    surface = surface_of(play, SPACE_3D.block("Ramp", (0, 0), (6, 0.2), rotation=[0, 0, 30]))
    painted = paint_cells(surface, np.ones((len(surface), 3)))
    normal = (-0.5, math.cos(math.radians(30)), 0)
    assert np.vstack([painted.fill.vertices, painted.border.vertices]) @ normal == pytest.approx(0.1, abs=0.02)
