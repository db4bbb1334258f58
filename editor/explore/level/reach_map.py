"""Turns the maps that planning used into the one map that the user sees."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from diorama.editor.explore.findings import Access, ReachMap
from diorama.editor.explore.level.level_map import LevelMap
from diorama.runtime.geometry.rotations import Array


def reach_map_of(level: LevelMap, home: int, others: Sequence[int]) -> ReachMap:
    """`others` are places that the player has been in. If the map has no way there, they count as jumped to."""
    access = np.maximum(level.access_from(list(others)), Access.BY_JUMPING)
    if home >= 0:
        from_home = level.access_from([home])
        access = np.where(from_home == Access.NOT_REACHED, access, from_home)
    surface, places = level.terrain.surface, level.places
    cells = np.flatnonzero(surface.has_room)
    points, values = [surface.points[cells]], [access[cells]]
    for index, top in places.platform_tops:
        points.append(surface.layout.to_scene(top))
        values.append(np.full(len(top), access[places.rows["platform"] == index].min()))
    return ReachMap(surface.layout, surface.agent, surface.cell_size, np.vstack(points), np.concatenate(values))


def merged(maps: Sequence[ReachMap]) -> ReachMap:
    """Returns the cells of the first map, each with its easiest access in any, and the others' cells that are reached.

    So the floor under a door that opens is shown, and a door is not shown twice.
    """
    first = maps[0]
    if all(np.array_equal(it.points, first.points) for it in maps[1:]):
        return replace(first, access=np.min([it.access for it in maps], axis=0))
    kept = [np.ones(len(first.access), bool), *(it.access != Access.NOT_REACHED for it in maps[1:])]
    points = np.vstack([it.points[rows] for it, rows in zip(maps, kept, strict=True)])
    access = np.concatenate([it.access[rows] for it, rows in zip(maps, kept, strict=True)])
    _, firsts, cell = np.unique(_keys(points, first), axis=0, return_index=True, return_inverse=True)
    best = np.full(len(firsts), Access.NOT_REACHED, np.uint8)
    np.minimum.at(best, cell.ravel(), access)
    return replace(first, points=points[firsts], access=best)


def _keys(points: Array, reach_map: ReachMap) -> Array:
    ground = reach_map.layout.to_ground(points) / reach_map.cell_size
    return np.column_stack([np.floor(ground[:, :2]), np.round(ground[:, 2])])
