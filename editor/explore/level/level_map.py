"""The graph of a level's places and links, for one state of its doors and platforms."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from diorama.editor.explore.findings import Access
from diorama.editor.explore.jumps.plans import Effort
from diorama.editor.explore.level.links import NO_PLACE, Link, LinkFinder
from diorama.editor.explore.level.places import Kind, Places
from diorama.editor.explore.level.survey import Survey
from diorama.editor.explore.level.targets import Target
from diorama.editor.explore.level.terrain import Terrain
from diorama.runtime.geometry.rotations import Array

_BLOCKED_COST = 100  # multiplies the cost of a step, each time that the player gets stuck there


class Approach(NamedTuple):
    """A way to touch a target: from a place, by standing there or else by a link."""

    cost: float
    place: int
    link: Link | None


class Routes(NamedTuple):
    """The cheapest ways from one place to all others."""

    costs: Array
    previous: Array

    def to(self, place: int) -> list[int]:
        route = [place]
        while self.previous[route[-1]] >= 0:
            route.append(int(self.previous[route[-1]]))
        return route[::-1]


class LevelMap:
    """Links are found only from the places that the player can get to, so call `expand_from` wherever it turns up."""

    def __init__(self, survey: Survey, terrain: Terrain, targets: Sequence[Target], seed: int) -> None:
        self.survey, self.terrain, self.abilities = survey, terrain, survey.abilities
        self.places = Places(survey, terrain)
        self.finder = LinkFinder(self.abilities, terrain, self.places, seed)
        self.links: dict[tuple[int, int], Link] = {}  # by source and end
        self._target_links: dict[Target, list[Link]] = {it: [] for it in targets}
        self._standing = {it: self._places_in(it.box) for it in targets}
        self._is_expanded = np.zeros(len(self.places), bool)
        self._steps = self.places.steps

    def expand_from(self, place: int) -> None:
        """Finds the links from all that can be reached from a place, wave by wave."""
        if self._is_expanded[place]:
            return
        components = self.places.components
        ends = [place]
        while len(new := np.unique(components[[it for it in ends if not self._is_expanded[it]]])):
            is_new = np.isin(components, new)
            self._is_expanded |= is_new
            self.add_links(self.finder.links_from(self.finder.patches_among(is_new), self._is_expanded))
            ends = [end for _, end in self.links]
            if self._is_expanded[ends].all():
                ends = self._link_trampolines()
        in_the_air = [it for it, places in self._standing.items() if not self._is_expanded[places].any()]
        self.add_links(self.finder.links_to_targets(in_the_air, self._is_expanded))

    def link_thoroughly(self, is_wanted: Array) -> None:
        """Finds the links that `expand_from` left out from the flagged places, since others lead to the same ends."""
        self.add_links(self.finder.links_from(self.finder.patches_among(is_wanted)))

    def add_links(self, links: Iterable[Link]) -> None:
        for link in links:
            if isinstance(target := link.pair[1], Target):
                self._target_links[target].append(link)
            elif self.places.components[link.source] != self.places.components[link.end] or not link.is_tight:
                self.links.setdefault((link.source, link.end), link)

    def drop_link(self, link: Link) -> None:
        """Takes out a link that failed in the real game, and looks for another in its place."""
        if isinstance(target := link.pair[1], Target):
            self._target_links[target].remove(link)
        else:
            del self.links[link.source, link.end]
        self.add_links(self.finder.replacement_for(link))

    def block(self, place: int) -> None:
        """Makes routes avoid the surroundings of a place where the player got stuck, or died."""
        distances = np.linalg.norm(self.places.points - self.places.points[place], axis=1)
        self._steps.data[(distances <= self.abilities.radius)[self._steps.indices]] *= _BLOCKED_COST

    def stop_standing_at(self, target: Target, place: int) -> None:
        """Notes that a target was not touched from a place, and looks for jumps to it."""
        places = self._standing[target]
        distances = np.linalg.norm(self.places.points[places] - self.places.points[place], axis=1)
        self._standing[target] = places[distances > 2 * self.abilities.radius]
        self.add_links(self.finder.links_to_targets([target], self._is_expanded))

    def routes_from(self, place: int) -> Routes:
        self.expand_from(place)
        pairs = np.array(list(self.links), np.int32).reshape(-1, 2)
        links = csr_array(([it.cost for it in self.links.values()], tuple(pairs.T)), shape=self._steps.shape)
        return Routes(*dijkstra(self._steps + links, indices=place, return_predecessors=True))

    def approach(self, target: Target, routes: Routes) -> Approach | None:
        """Returns the cheapest way to touch a target, if there is one."""
        approaches = [Approach(routes.costs[it.source] + it.cost, it.source, it) for it in self._target_links[target]]
        if len(places := self._standing[target]):
            off_centre = np.linalg.norm((self.places.points[places] - target.box.mean(axis=0))[:, :2], axis=1)
            costs = routes.costs[places] + 4 * np.minimum(off_centre, 8 * self.abilities.radius)
            approaches.append(Approach(costs.min(), int(places[costs.argmin()]), None))
        return min((it for it in approaches if np.isfinite(it.cost)), key=lambda it: it.cost, default=None)

    def approach_places(self, target: Target) -> Array:
        return np.array([*self._standing[target], *(it.source for it in self._target_links[target])], int)

    def round_trip_groups(self) -> Array:
        """Returns a number for each place, which places share if each can be reached from the other."""
        groups = connected_components(self._component_graph(self.links.values()), connection="strong")[1]
        return np.asarray(groups[self.places.components])

    def reached_from(self, starts: Sequence[int], links: Iterable[Link] | None = None) -> Array:
        """Returns whether each place can be reached, by steps and by the given links or else all."""
        for start in starts:
            self.expand_from(start)
        graph = self._component_graph(self.links.values() if links is None else links)
        components = self.places.components
        return np.asarray(np.isfinite(dijkstra(graph, indices=components[list(starts)], min_only=True))[components])

    def access_from(self, starts: Sequence[int]) -> Array:
        """Returns the Access of each place."""
        access = np.where(self.reached_from(starts), Access.BY_A_TIGHT_JUMP, Access.NOT_REACHED).astype(np.uint8)
        easy = [it for it in self.links.values() if not it.is_tight]
        access[self.reached_from(starts, easy)] = Access.BY_JUMPING
        access[self.reached_from(starts, (it for it in easy if it.is_drop))] = Access.ON_FOOT
        return access

    def _component_graph(self, links: Iterable[Link]) -> csr_array:
        """Steps go both ways, so for what can be reached, all the places that they join count as one."""
        components = self.places.components
        pairs = components[np.array([(it.source, it.end) for it in links], int).reshape(-1, 2)]
        return csr_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(components.max() + 1,) * 2)

    def _places_in(self, box: Array) -> Array:
        points = self.places.points
        near = np.flatnonzero((points[:, 0] >= box[0, 0]) & (points[:, 0] <= box[1, 0]))
        is_inside = ((points[near] >= box[0]) & (points[near] <= box[1])).all(axis=1)
        return near[is_inside & (self.places.rows["kind"][near] != Kind.BOUNCE)]

    def _link_trampolines(self) -> list[int]:
        """Lets the highest fall onto each trampoline lead to a bounce. Returns the bounces that are new or higher."""
        rows, abilities, bounces = self.places.rows, self.abilities, []
        for bounce, region, restitution in self.places.trampolines:
            falls = [it for it in self.links.values() if rows["region"][it.end] == region]
            if not (highest := max(falls, key=lambda it: rows["point"][it.source, 2], default=None)):
                continue
            plan = highest.plan.copy()
            plan["aim"], plan["jumps"] = rows["point"][bounce], abilities.max_jumps and 1
            top = plan["start"][0, 2] + abilities.rise(max(plan["launch"][0], abilities.jump_speed))
            launch = 0.97 * restitution * np.sqrt(2 * abilities.gravity * max(top - plan["aim"][0, 2], 0))
            if launch > 1.05 * max(rows["launch"][bounce], abilities.jump_speed):
                rows["launch"][bounce], plan["effort"] = launch, max(plan["effort"][0], Effort.JUMP)
                self.links = {key: it for key, it in self.links.items() if it.end != bounce}
                self.links[highest.source, bounce] = Link(highest.source, bounce, plan, highest.cost, (NO_PLACE, 0))
                self._is_expanded[bounce] = False
                self.finder.forget(self.finder.patches_among(np.arange(len(rows)) == bounce))
                bounces.append(bounce)
        return bounces
