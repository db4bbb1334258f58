"""The trigger monitor looks only at what changed. It must send what a look at every pair, on every step, would."""

import itertools
import math
import os

import numpy as np
import pytest

from diorama.runtime.game import Game
from diorama.runtime.geometry.box_pairs import overlapping_pairs
from diorama.runtime.nodes.physics.bodies import BodyKind, CharacterBody
from diorama.runtime.physics.character.shape_mover import SKIN_METRES
from diorama.runtime.physics.simulation import travel, trigger_sweeps, triggers
from diorama.runtime.physics.simulation.overlaps import colliders_within
from tests.support.busy_levels import BusyLevel
from tests.support.gameplay import record_signals
from tests.support.scenes import advance, build

SEEDS = int(os.environ.get("DIORAMA_SEEDS", 1))


class OneByOneTravel(travel.TravelTracker):
    def _tell_travel_from_teleports(self, fast, solved):
        teleported = []
        for slot, in_step in zip(fast.tolist(), solved, strict=True):
            if slot not in self._colliders.by_slot:
                continue
            node = self._colliders.by_slot[slot].node
            placed, was_teleported = self._placements[slot], self._bodies["was_teleported"][slot]
            reported = list(filter(None, map(self._reported_before_step.get, node.self_and_ancestors())))
            if node.kind is BodyKind.STATIC:
                is_carried = math.hypot(*in_step) <= node.scene_units_per_metre
                self.motions[slot] = np.sum(reported, axis=0) if reported else in_step * is_carried
            elif placed.any() and reported:
                self.motions[slot] = np.sum(reported, axis=0) + in_step
            elif placed.any():
                previous, length = self._previous_placements[slot], math.hypot(*placed)
                if was_teleported and math.dist(placed, previous) <= 0.25 * length:
                    self.steps[slot] = 2
                elif was_teleported or length > 1.25 * math.hypot(*previous):
                    self.motions[slot], self.steps[slot] = in_step, in_step.any()
                    teleported.append(slot)
        return teleported


class EveryPairMonitor(triggers.TriggerMonitor):
    """Has no broadphase, and remembers only which pairs touched."""

    def __init__(self, tree, colliders):
        super().__init__(tree, colliders)
        self.travel = OneByOneTravel(tree, colliders)

    def update(self, colliders, touching):
        self.swept_hits = {}
        earlier, self._substep_contacts = self._substep_contacts, set()
        held = colliders.by_node
        unseen = [(held[first], held[second]) for first, second in touching if first in held and second in held]
        found = {*self._solid_contacts(colliders), *unseen, *earlier, *self._overlapping(colliders)}
        every_pair = [pair for pair in itertools.combinations(colliders, 2) if all(it.node.enabled for it in pair)]
        before = self._pairs
        self._pairs = {frozenset((a.node, b.node)): (a, b) for a, b in every_pair if found & {(a, b), (b, a)}}
        self.travel.end_step()
        crossings = {pair: crossing for pair in every_pair if (crossing := self._crossing(colliders, *pair))}
        self._emit(triggers._events(before, self._pairs, crossings))

    def _overlapping(self, colliders):
        connections = self._tree.connections
        for own in colliders:
            node, is_area = own.node, own.node.kind is BodyKind.AREA
            if not (is_area or node.kind is BodyKind.CHARACTER):
                continue
            is_monitored = connections.monitors_all_contacts or node in connections.contact_monitors
            among = None
            if not is_monitored and (not is_area or isinstance(node.parent, CharacterBody)):
                among = [it for it in colliders if it.node in connections.contact_monitors]
            reach = 0.0 if is_area else 2 * SKIN_METRES * node.scene_units_per_metre
            for other in colliders_within(colliders, own, reach, among):
                if is_area or other.node.kind is not BodyKind.AREA:
                    yield own, other

    def _crossing(self, colliders, first, second):
        has_area = BodyKind.AREA in (first.node.kind, second.node.kind)
        if has_area and (self.travel.is_fast(first) or self.travel.is_fast(second)) and first.node.meets(second.node):
            return trigger_sweeps._crossing(colliders, self.travel, first, second)
        return None


def signals_of(space, seed, monitor):
    level, signals = BusyLevel(space, seed), []
    with Game(build(level.scene())) as game:
        game.physics.triggers = monitor(game.tree, game.physics.colliders)
        game.signal_loggers.append(
            lambda node, signal, others: signals.append((game.ticks, node.name, signal, *(it.name for it in others)))
        )
        for _ in range(80):
            level.change(game)
            game.tick()
    return signals


@pytest.mark.parametrize("seed", range(SEEDS))
def test_the_signals_are_those_of_testing_every_pair_on_every_step(space, seed):
    expected = signals_of(space, seed, EveryPairMonitor)
    assert {signal for _, _, signal, _ in expected} >= {"triggerEnter", "triggerExit"}
    assert signals_of(space, seed, triggers.TriggerMonitor) == expected


def test_only_the_areas_near_a_moving_body_are_queried(play, space, monkeypatch):
    zones = [space.body(f"Zone{x}", "Area", (x, 0), space.ball(1)) for x in range(0, 50, 5)]
    game = play(space.scene(space.floor(), *zones, space.body("Visitor", "Area", (0, 9), space.ball(0.2))))
    advance(game, 1)
    colliders, queried = game.physics.colliders, set()
    closest_points = colliders.backend.closest_points

    def noting_query(body, *arguments):
        queried.add(colliders.by_body[body].node.name)
        return closest_points(body, *arguments)

    monkeypatch.setattr(colliders.backend, "closest_points", noting_query)
    heard = record_signals(game, "Visitor", "triggerEnter")
    advance(game, 3)
    assert queried == set()
    game.find("Visitor").position = space.vector(10, 1)
    advance(game, 1)
    assert heard == [("triggerEnter", "Zone10")]
    assert queried <= {"Visitor", "Zone10"}


@pytest.mark.parametrize("prop", ["enabled", "collisionMask", "collider"])
def test_changing_a_still_body_ends_its_overlap_and_changing_it_back_begins_another(play, space, prop):
    post = space.body("Post", "StaticBody", (1.5, 0), space.ball(1))
    game = play(space.scene(space.body("Zone", "Area", (0, 0), space.ball(1)), post))
    heard, post = record_signals(game, "Zone", "triggerEnter", "triggerExit"), game.find("Post")
    original = post.get(prop)
    advance(game, 2)
    for value in ({"enabled": False, "collisionMask": ["red"], "collider": space.ball(0.1)}[prop], original):
        post.set(prop, value)
        advance(game, 2)
    assert heard == [("triggerEnter", "Post"), ("triggerExit", "Post"), ("triggerEnter", "Post")]


@pytest.mark.parametrize("counts", [(0, 5), (3, 200), (150, 200)])
def test_overlapping_pairs_are_each_found_once(counts):
    rng = np.random.default_rng(0)
    first, second = (rng.integers(0, (12, 5, 3), (count, 2, 3)).cumsum(axis=1).astype(float) for count in counts)
    expected = [
        (row, column)
        for row, (low, high) in enumerate(first)
        for column in np.flatnonzero(((low <= second[:, 1]) & (high >= second[:, 0])).all(axis=1))
    ]
    assert sorted(zip(*overlapping_pairs(first, second), strict=True)) == expected
