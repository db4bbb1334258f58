"""Explore's map as painted cells."""

from dataclasses import replace

import numpy as np
import pytest

from diorama.editor.explore.findings import Trap
from diorama.editor.exploring.colors import MAP_COLORS
from diorama.editor.exploring.map_painting import paint_map
from tests.support.explorations import at, floor_map, proof


def painted_map(level, traps=()):
    return paint_map(level, traps)[-1]


def area_by_color(painted):
    mesh = painted.fill
    a, b, c = mesh.vertices[mesh.triangles.T]
    areas, colors = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2, mesh.normals[mesh.triangles[:, 0]]
    return np.array([areas[np.isclose(colors, it).all(axis=1)].sum() for it in MAP_COLORS.values()])


def test_each_access_and_trap_covers_its_own_cells(space):
    level = floor_map(space)
    trap = Trap(at(space, 3.5, 1), "", level.points[level.points[:, 0] > 3 * space.metre], proof(space, 3.5))
    areas = area_by_color(painted_map(level, [trap]))
    assert areas / areas.sum() * 8 == pytest.approx([2, 2, 2, 1, 1], abs=1e-3)


def test_floors_above_each_other_stay_flat_in_any_order(space):
    lower = floor_map(space)
    order = np.random.default_rng(0).permutation(2 * len(lower.points))
    points = np.vstack([lower.points, lower.points + at(space, 0, 3)])[order]
    both = painted_map(replace(lower, points=points, access=np.tile(lower.access, 2)[order]))
    one = painted_map(lower)
    assert area_by_color(both) == pytest.approx(2 * area_by_color(one), rel=1e-3)
    assert len(both.border.triangles) == 2 * len(one.border.triangles)


def test_a_map_may_be_empty(space):
    level = floor_map(space)
    assert not len(painted_map(replace(level, points=level.points[:0], access=level.access[:0])).fill.triangles)
