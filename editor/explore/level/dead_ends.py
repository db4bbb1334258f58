"""Finds the parts of a map that have a way in and no way out. Each is a trap only if the real game agrees."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from diorama.editor.explore.jumps.model import Ending, try_jumps
from diorama.editor.explore.jumps.plans import furthest_reach, plain_plans
from diorama.editor.explore.level.level_map import LevelMap
from diorama.editor.explore.level.places import Kind
from diorama.editor.explore.level.targets import Target
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.navigation.agent import Layout

_MAX_EDGE_SAMPLES = 60
_FALL_HEIGHTS = 3  # how far under the lowest floor a fall is taken to be endless, in heights of the player


class Falls(NamedTuple):
    """Jumps that end below the level, or in a hazard."""

    sources: Array
    plans: Array
    is_into_hazard: Array


def find_dead_ends(level: LevelMap, place: int, home: int, targets: Sequence[Target], respawns: bool) -> list[Array]:
    """Returns the places of each dead end that can be reached from `place`. `home` is where the level starts."""
    checked = np.zeros(len(level.places), bool)
    while True:
        sinks = [it for it in _sinks(level, place) if home not in it]
        unchecked = np.zeros(len(level.places), bool)
        unchecked[np.concatenate([np.zeros(0, int), *sinks])] = True
        if not (unchecked := unchecked & ~checked).any():
            return [it for it in sinks if not _has_way_out(level, it, targets, respawns)]
        level.link_thoroughly(unchecked)
        checked |= unchecked


def find_falls(level: LevelMap, places: Array) -> Falls:
    """Tries jumps in all directions from the edges of some places."""
    abilities, rows = level.abilities, level.places.rows
    sources = np.intersect1d(level.finder.edge_samples, places)
    sources = sources[rows["kind"][sources] != Kind.BOUNCE]
    sources = sources[rows["margin"][sources].argsort(kind="stable")][: 4 * _MAX_EDGE_SAMPLES]
    sources = np.sort(sources)[:: max(len(sources) // _MAX_EDGE_SAMPLES, 1)]
    angles = np.linspace(0, 2 * np.pi, 2 if abilities.is_on_a_line else 8, endpoint=False)
    distances = [4 * abilities.radius, float(furthest_reach(abilities, np.zeros(()))) * 0.6, 1000 * abilities.radius]
    offsets = np.array([(np.cos(angle) * it, np.sin(angle) * it, 0) for it in distances for angle in angles])
    sources, offsets = sources.repeat(len(offsets)), np.tile(offsets, (len(sources), 1))
    starts = level.places.points[sources]
    bottom = level.places.points[:, 2].min() - _FALL_HEIGHTS * abilities.height
    aims = starts + offsets
    aims[:, 2] = bottom - abilities.height
    plans = plain_plans(abilities, starts, aims)
    plans["jumps"], plans["speed"], plans["air_jump_speed"] = abilities.max_jumps, abilities.top_speed, 0
    plans["jumps_at_edge"], plans["first_wall"] = False, 0
    if abilities.layout is Layout.TOP_DOWN:
        plans["aim"][:, 2] = 0
    flights = try_jumps(plans, abilities, level.terrain)
    is_hurt = flights.endings == Ending.HURT
    found = np.flatnonzero(is_hurt | (flights.feet[:, 2] < bottom))
    return Falls(sources[found], plans[found], is_hurt[found])


def _sinks(level: LevelMap, place: int) -> list[Array]:
    """Returns the groups of places that can be reached, and from which no step or link leads to another group."""
    for _, end in list(level.links):
        level.expand_from(end)
    is_reached, groups = level.reached_from([place]), level.round_trip_groups()
    with_exits = [groups[source] for source, end in level.links if groups[source] != groups[end]]
    return [np.flatnonzero(groups == it) for it in np.setdiff1d(groups[is_reached], with_exits)]


def _has_way_out(level: LevelMap, places: Array, targets: Sequence[Target], respawns: bool) -> bool:
    """An ending, a hazard and a fall all count. So does a crate, which could be pushed into place and climbed."""
    if any(it.ends_level and np.isin(level.approach_places(it), places).any() for it in targets):
        return True
    surface, points = level.terrain.surface, level.places.points[places]
    if (level.places.rows["region"][places] < 0).any():
        return True
    margin = 2 * level.abilities.height
    for solid in level.survey.solids.solids:
        if solid.path in level.survey.crates:
            offsets = points - surface.layout.to_ground(solid.pose[:3])
            if np.linalg.norm(offsets, axis=1).min() < margin:
                return True
    falls = find_falls(level, places)
    return bool(falls.is_into_hazard.any() or (respawns and len(falls.sources)))
