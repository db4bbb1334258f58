"""Finds level ground that is drawn within a jump of the player, and that would not hold it."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree

from diorama.editor.explore.findings import SurpriseKind
from diorama.editor.explore.jumps.plans import UP
from diorama.editor.explore.level.links import NO_PLACE
from diorama.editor.explore.play.run import Run
from diorama.editor.explore.surprises.drawn_2d import Drawn2D
from diorama.editor.explore.surprises.drawn_3d import Drawn3D
from diorama.editor.explore.surprises.reached_ground import Mismatch, ReachedGround
from diorama.runtime.behaviors.world.water_area import WaterArea
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body, body_of

_FLOOR_RADII = 1.6  # a floor is at least this many of the player's radii across
_FURNITURE_RADII = 5.0  # and so many where it stands on a solid floor, as a table or a crate does
_POINTS_TRIED = 12  # on each node, and mostly among the nearest
_DIRECTIONS = {2: [(1, 0), (-1, 0)], 3: [(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y]}


def false_floors(run: Run, ground: ReachedGround, drawn: Drawn2D | Drawn3D) -> Iterator[Mismatch]:
    """Yields only the nearest of a body's drawings, since they have one cause."""
    points, owners = drawn.floor_samples()
    rows = _rows_of_floors_in_the_air(run, ground, points, drawn.spacing)
    nearest_first: dict[Node, list[int]] = {}
    for row in rows[ground.distances_to(points[rows]).argsort(kind="stable")]:
        nearest_first.setdefault(body_of(owners[row]) or owners[row], []).append(row)
    for own in nearest_first.values():
        for rank in np.unique(np.geomspace(1, len(own), _POINTS_TRIED).astype(int)):
            node, point = owners[own[rank - 1]], points[own[rank - 1]]
            if not _is_held_up(run, point, ground.sag) and (cell := ground.cell_to_jump_from(point)) != NO_PLACE:
                yield Mismatch(SurpriseKind.NOT_SOLID, node.path, run.abilities.layout.to_scene(point), cell)
                break


def _rows_of_floors_in_the_air(run: Run, ground: ReachedGround, points: Array, spacing: float) -> Array:
    """Returns which samples are on a floor that is wide enough to stand on, with only air just under it."""
    abilities, terrain = run.abilities, ground.level.terrain
    drops = points[:, 2] - terrain.floor_heights(points)
    pixel_error = spacing if run.body.dimension == 2 else 0
    off_line = np.abs(points[:, 1] - ground.level.survey.line) if abilities.is_kept_to_a_line else np.zeros(len(points))
    rows = np.flatnonzero((drops > ground.sag + pixel_error) & (off_line < _FURNITURE_RADII * abilities.radius))
    rows = rows[ground.are_near(points[rows], 0)]

    widths = np.where(drops[rows] < abilities.height, _FURNITURE_RADII, _FLOOR_RADII) * abilities.radius
    rows = rows[_are_amid_others(points[rows], widths, spacing, run.game.tree.dimension) & (off_line[rows] < spacing)]

    # What covers a solid, a hazard or water is only the look of that.
    sunk = points[rows] - ground.sag * UP
    is_air = terrain.fits(sunk) & terrain.is_safe(sunk) & ~_are_in_water(run, abilities.layout.to_scene(sunk))
    return np.asarray(rows[is_air])


def _are_amid_others(points: Array, widths: Array, spacing: float, dimension: int) -> Array:
    """Returns whether each point of a grid is the middle of a level square of them, or in 2D of a line."""
    index, reaches = KDTree(points), np.ceil(widths / 2 / spacing - 1e-6)
    is_amid = np.ones(len(points), bool)
    for x, y in _DIRECTIONS[dimension]:
        for reach in range(1, int(reaches.max(initial=0)) + 1):
            rows = np.flatnonzero(is_amid & (reaches >= reach))
            beside = points[rows] + np.array([x, y, 0]) * reach * spacing
            is_amid[rows] = np.isfinite(index.query(beside, distance_upper_bound=spacing / 2)[0])
    return is_amid


def _are_in_water(run: Run, points: Array) -> Array:
    physics, is_wet = run.game.physics, np.zeros(len(points), bool)
    for water in run.game.tree.behaviors_of_type(WaterArea):
        if isinstance(water.node, Body) and physics.has_body(water.node):
            low, high = physics.bounds_of(water.node)
            is_wet |= ((points >= low - run.abilities.radius) & (points <= high + run.abilities.radius)).all(axis=1)
    return is_wet


def _is_held_up(run: Run, point: Array, sag: float) -> bool:
    """Asks the engine, which also knows the moving platforms, and whatever lies beyond the map."""
    radius, to_scene = run.abilities.radius / 2, run.abilities.layout.to_scene
    above = to_scene(point + (radius + sag) * UP)
    return bool(run.game.physics.cast_sphere(above, to_scene(-UP), radius, 2 * sag, for_body=run.body))
