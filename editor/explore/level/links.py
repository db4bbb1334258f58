"""Finds jumps between the regions of a level, and to targets in the air, by trying likely ones on the model.

Jumps start and end at samples, which are places spread about a body's width apart. Samples are grouped into patches of
one region each, and each pair of patches gets one link: the cheapest that the model lands.
"""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from diorama.editor.explore.jumps.abilities import STEP_SECONDS, Abilities
from diorama.editor.explore.jumps.model import Ending, try_jumps
from diorama.editor.explore.jumps.plans import Effort, effort_for, flat_length, furthest_reach, plain_plans, vary
from diorama.editor.explore.level.aiming import aim_through, aims_at
from diorama.editor.explore.level.places import Kind, Places, spread_out
from diorama.editor.explore.level.take_off import plan_take_offs
from diorama.editor.explore.level.targets import Target
from diorama.editor.explore.level.terrain import Terrain
from diorama.runtime.geometry.rotations import Array

NO_PLACE = -1

_PATCH_RADII = 24
_MAX_DROP_METRES = 20  # a deeper drop is found, but does not widen the search
_NEAREST_PATCHES = 8  # of those that are already reached, a patch is linked to this many
_TRIES = 32  # for one pair of patches, each further from the cheapest
_PASSES = (0, 1, 6, _TRIES)
_MAX_FAILURES = 4  # in the real game, for one pair
_EFFORT_COSTS = np.array([0.5, 1.5, 3, 4, 16, 12, np.inf])  # by Effort, in heights of the player

Pair = tuple[int, int | Target]  # a patch, and the patch or target that it leads to


@dataclass(frozen=True, eq=False)
class Link:
    source: int
    end: int  # NO_PLACE if it leads to a target in the air
    plan: Array  # one row
    cost: float
    pair: Pair

    @property
    def is_tight(self) -> bool:
        return bool(self.plan["effort"][0] == Effort.TIGHT)

    @property
    def is_drop(self) -> bool:
        return not (self.plan["jumps"][0] or self.plan["launch"][0])


class _Tries(NamedTuple):
    """The jumps to try for one pair, with the likeliest first."""

    pair: Pair
    sources: Array
    ends: Array
    aims: Array


class LinkFinder:
    def __init__(self, abilities: Abilities, terrain: Terrain, places: Places, seed: int) -> None:
        self._abilities, self._terrain, self._places = abilities, terrain, places
        self._random = np.random.default_rng(seed)
        self._failures = Counter[Pair]()
        self._tried: set[Pair] = set()
        self.samples, self._is_edge = _samples(places, abilities)
        self.edge_samples = self.samples[self._is_edge]
        self._points = places.points[self.samples]
        self._rows = places.rows[self.samples]
        tiles = np.column_stack([self._rows["region"], self._points // (_PATCH_RADII * abilities.radius)])
        self.patches = np.unique(tiles, axis=0, return_inverse=True)[1].ravel()
        order = self.patches.argsort(kind="stable")
        self._members = np.split(order, np.bincount(self.patches).cumsum()[:-1])
        self._index = KDTree(self._points[:, :2])
        self._lowest = self._points[:, 2].min(initial=np.inf)

    def patches_among(self, is_wanted: Array) -> list[int]:
        """Returns the patches of the places that are flagged."""
        patches: list[int] = np.unique(self.patches[is_wanted[self.samples]]).tolist()
        return patches

    def links_from(self, patches: Iterable[int], is_reached: Array | None = None) -> list[Link]:
        """Returns new links. Few of them lead to the places that are flagged as reached, which saves much time."""
        tries = []
        for patch in patches:
            found = self._tries_from(patch)
            to_reached = [it for it in found if is_reached is not None and is_reached[it.ends[0]]]
            skipped = {it.pair for it in to_reached[_NEAREST_PATCHES:]}
            tries += [it for it in found if it.pair not in skipped and it.pair not in self._tried]
        return self._solve(tries)

    def links_to_targets(self, targets: Iterable[Target], is_reached: Array) -> list[Link]:
        usable = np.flatnonzero(is_reached[self.samples])
        tries = (it for target in targets for it in self._tries_to(target, usable))
        return self._solve([it for it in tries if it.pair not in self._tried])

    def replacement_for(self, failed: Link) -> list[Link]:
        """Returns another link for the same pair, unless too many have failed."""
        self._failures[failed.pair] += 1
        patch, end = failed.pair
        if patch < 0 or self._failures[failed.pair] >= _MAX_FAILURES:
            return []
        tries = self._tries_to(end, self._members[patch]) if isinstance(end, Target) else self._tries_from(patch)
        found = self._solve([it for it in tries if it.pair == failed.pair], 2 * self._failures[failed.pair])
        penalty = 4 * self._abilities.height * self._failures[failed.pair]
        return [Link(it.source, it.end, it.plan, it.cost + penalty, it.pair) for it in found]

    def forget(self, patches: Sequence[int]) -> None:
        """Lets these patches be linked afresh."""
        self._tried = {pair for pair in self._tried if pair[0] not in patches}

    def _tries_from(self, patch: int) -> list[_Tries]:
        """Returns those for each patch in reach, with the nearest patch first."""
        abilities, own = self._abilities, self._members[patch]
        points, launch = self._points[own], self._places.rows["launch"][self.samples[own[0]]]
        drop = max(self._lowest - points[:, 2].max(), -_MAX_DROP_METRES * abilities.metre)
        middle = points.mean(axis=0)
        reach = furthest_reach(abilities, np.array(drop), launch) + flat_length(points - middle).max()
        near = np.array(self._index.query_ball_point(middle[:2], reach, return_sorted=True), int)
        is_in_another_region = self._rows["region"][near] != self._rows["region"][own[0]]
        near = near[is_in_another_region & (self._rows["kind"][near] != Kind.BOUNCE)]
        one, other = np.nonzero(self._is_edge[own][:, None] | self._is_edge[near][None, :])
        sources, ends = own[one], near[other]
        costs = self._costs(sources, self._points[ends], self._rows["margin"][ends])
        tries = []
        for rows in _likeliest(self.patches[ends], costs):
            starts, stops = sources[rows], ends[rows]
            pair = patch, int(self.patches[stops[0]])
            tries.append(_Tries(pair, self.samples[starts], self.samples[stops], self._points[stops]))
        return tries

    def _tries_to(self, target: Target, sources: Array) -> list[_Tries]:
        aims = aims_at(target, self._points[sources], self._abilities)
        costs = self._costs(sources, aims, np.full(len(aims), np.inf))
        tries = []
        for rows in _likeliest(self.patches[sources], costs)[:_NEAREST_PATCHES]:
            pair = int(self.patches[sources[rows[0]]]), target
            tries.append(_Tries(pair, self.samples[sources[rows]], np.full(len(rows), NO_PLACE), aims[rows]))
        return tries

    def _costs(self, sources: Array, aims: Array, aim_margins: Array) -> Array:
        abilities, offsets = self._abilities, aims - self._points[sources]
        efforts = effort_for(abilities, offsets, self._places.rows["launch"][self.samples[sources]])
        nearness_to_drops = np.maximum(abilities.radius - self._rows["margin"][sources], 0)
        nearness_to_drops += 2 * np.maximum(abilities.radius - aim_margins, 0)
        risk = 4 * nearness_to_drops * (efforts != Effort.TIGHT)
        return np.asarray(
            _EFFORT_COSTS[efforts] * abilities.height + flat_length(offsets) + np.abs(offsets[:, 2]) + risk
        )

    def _solve(self, tries: list[_Tries], first_try: int = 0) -> list[Link]:
        """Tries the likeliest jump of every pair at once, and then more for the pairs that still have none."""
        self._tried.update(it.pair for it in tries)
        links: dict[Pair, Link] = {}
        for start, stop in itertools.pairwise(_PASSES):
            chosen = slice(max(start, first_try), stop)
            open_tries = [it for it in tries if it.pair not in links and len(it.sources[chosen])]
            if not open_tries:
                continue
            pairs = [it.pair for it in open_tries for _ in it.sources[chosen]]
            sources, ends, aims = (np.concatenate([it[part][chosen] for it in open_tries]) for part in (1, 2, 3))
            sources, plans = self._plans(pairs, sources, ends, aims, is_varied=start > 0)
            flights = try_jumps(plans, self._abilities, self._terrain)
            costs = self._flight_costs(plans, flights.steps, sources, ends).tolist()
            for row in np.flatnonzero(flights.endings == Ending.ARRIVED):
                link = Link(int(sources[row]), int(ends[row]), plans[row : row + 1].copy(), costs[row], pairs[row])
                links.setdefault(link.pair, link)
        return list(links.values())

    def _flight_costs(self, plans: Array, steps: Array, sources: Array, ends: Array) -> Array:
        abilities, rows = self._abilities, self._places.rows[sources]
        costs = steps * STEP_SECONDS * abilities.top_speed / 2 + flat_length(plans["aim"] - plans["start"])
        costs += _EFFORT_COSTS[plans["effort"]] * abilities.height
        is_hard_to_stand_on = rows["is_bouncy"] & (rows["kind"] == Kind.FLOOR)
        ends_on_platform = (ends != NO_PLACE) & (self._places.rows["kind"][ends] == Kind.PLATFORM)
        may_never_meet = ends_on_platform & (rows["kind"] == Kind.PLATFORM)
        return np.where(is_hard_to_stand_on | may_never_meet, 10 * costs, costs)

    def _plans(
        self, pairs: list[Pair], sources: Array, ends: Array, aims: Array, is_varied: bool
    ) -> tuple[Array, Array]:
        """Returns the plans, and the places that they start from once a run-up has been added."""
        abilities, rows = self._abilities, self._places.rows[sources]
        plans = plain_plans(abilities, rows["point"], aims, rows["launch"])
        if is_varied:
            vary(plans, abilities, self._random)
        for row, (_, end) in enumerate(pairs):
            if isinstance(end, Target):
                aim_through(plans[row : row + 1], end)
        to_ladder = (ends != NO_PLACE) & (self._places.rows["kind"][ends] == Kind.LADDER)
        plans["lands"][to_ladder], plans["headroom"][to_ladder] = False, abilities.radius
        return plan_take_offs(plans, sources, abilities, self._terrain, self._places), plans


def _samples(places: Places, abilities: Abilities) -> tuple[Array, Array]:
    """Returns the samples, and whether each is near the border of its region. Those lie about a radius from a drop."""
    rows, radius = places.rows, abilities.radius
    is_edge = rows["is_border"] | (rows["margin"] < 1.5 * radius)
    floors = np.flatnonzero((rows["kind"] == Kind.FLOOR) & (rows["region"] >= 0))
    scores = np.where(rows["is_border"] & (rows["margin"] > 1.5 * radius), radius / 2, np.abs(rows["margin"] - radius))
    chosen = floors[spread_out(places.points[floors], rows["region"][floors], scores[floors], 2 * radius)]
    samples = np.concatenate([chosen, np.flatnonzero((rows["kind"] != Kind.FLOOR) & (rows["region"] >= 0))])
    return samples, is_edge[samples]


def _likeliest(groups: Array, costs: Array) -> list[Array]:
    """Returns rows to try for each group: the cheapest, and then ever dearer ones. The cheapest group comes first."""
    rows = np.flatnonzero(np.isfinite(costs))
    rows = rows[np.lexsort((costs[rows], groups[rows]))]
    starts = np.flatnonzero(np.diff(groups[rows], prepend=-1))
    counts = np.diff(starts, append=len(rows))
    shares = (np.arange(_TRIES) / _TRIES) ** 2
    chosen = rows[starts[:, None] + (counts[:, None] * shares).astype(int)]
    return list(chosen[costs[chosen[:, 0]].argsort(kind="stable")])
