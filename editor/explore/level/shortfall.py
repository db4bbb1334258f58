"""How far the player's best jump falls short of a target or a floor that it can't get to."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from diorama.editor.explore.jumps.abilities import Abilities
from diorama.editor.explore.jumps.plans import flat_length, furthest_reach, highest_reach
from diorama.editor.explore.level.level_map import LevelMap
from diorama.editor.explore.level.links import NO_PLACE
from diorama.editor.explore.level.places import Kind
from diorama.editor.explore.level.targets import Target
from diorama.runtime.geometry.rotations import Array

_MAX_SAMPLES = 600  # at each end of the jumps that are compared


class Gaps(NamedTuple):
    """Jumps that might lead somewhere new, with the one that lacks least first."""

    sources: Array
    ends: Array  # NO_PLACE for a point in the air
    aims: Array
    too_high: Array
    too_far: Array


def gaps_to_places(level: LevelMap, is_reached: Array, is_wanted: Array) -> Gaps:
    samples = level.finder.samples
    ends = samples[is_wanted[samples] & (level.places.rows["kind"][samples] == Kind.FLOOR)]
    return _gaps(level, is_reached, ends, level.places.points[ends], 0.0)


def gaps_to_target(level: LevelMap, is_reached: Array, target: Target) -> Gaps:
    """Returns those to the floor that the target is on or over, if that is not reached, or else to the target."""
    places, middle = level.places, target.box.mean(axis=0)
    under = level.terrain.cells_under(middle[None] + (0, 0, level.abilities.height / 2))[0]
    is_over_floor = under >= 0 and target.outer_box[0, 2] - places.points[under, 2] < highest_reach(level.abilities)
    floors = np.append(level.approach_places(target), [under] if is_over_floor else []).astype(int)
    if len(floors) and not is_reached[floors].any():
        gaps = gaps_to_places(level, is_reached, np.isin(places.components, places.components[floors]))
        if len(gaps.sources):
            return gaps
    aim = np.array([[*middle[:2], target.outer_box[0, 2]]])
    return _gaps(level, is_reached, np.array([NO_PLACE]), aim, float(np.ptp(target.outer_box[:, 0])) / 2)


def describe(gaps: Gaps, abilities: Abilities) -> str:
    """Returns what the best jump lacks, or nothing if it is long and high enough."""
    lengths = {"too high": gaps.too_high[:1].sum(), "too far": gaps.too_far[:1].sum()}
    parts = [f"{_length(length, abilities)} {words}" for words, length in lengths.items() if length > 0]
    return " and ".join(parts)


def _length(length: float, abilities: Abilities) -> str:
    return f"{max(length, 0.1):.1f} m" if abilities.metre == 1 else f"{max(length, 1):,.0f} px"


def _gaps(level: LevelMap, is_reached: Array, ends: Array, aims: Array, aim_radius: float) -> Gaps:
    abilities, points, samples = level.abilities, level.places.points, level.finder.samples
    sources = samples[is_reached[samples]]
    if len(sources) and len(ends):
        sources = sources[KDTree(aims).query(points[sources])[0].argsort(kind="stable")[:_MAX_SAMPLES]]
        nearest = KDTree(points[sources]).query(aims)[0].argsort(kind="stable")[:_MAX_SAMPLES]
        ends, aims = ends[nearest], aims[nearest]
    source, end = (it.ravel() for it in np.indices((len(sources), len(ends))))
    offsets, launch = aims[end] - points[sources[source]], level.places.rows["launch"][sources[source]]
    highest = highest_reach(abilities, launch)
    too_high = np.maximum(offsets[:, 2] - highest, 0)
    reach = furthest_reach(abilities, np.minimum(offsets[:, 2], highest), launch) + aim_radius
    too_far = np.maximum(flat_length(offsets) - reach, 0)
    order = (np.hypot(too_high, too_far) + np.linalg.norm(offsets, axis=1) / 100).argsort(kind="stable")
    return Gaps(sources[source[order]], ends[end[order]], aims[end[order]], too_high[order], too_far[order])
