"""Wherever the surface has a way, a chaser that real physics moves gets to its goal."""

import math
import os

import numpy as np
import pytest

from diorama.runtime.behaviors.path_finding.flow_field import FlowField
from diorama.runtime.navigation.agent import Agent
from diorama.runtime.navigation.snapshot import take_snapshot
from diorama.runtime.navigation.surface import WalkableSurface
from tests.runtime.behaviors.path_finding.test_find_path import at, mover, wall, where, yard

SEEDS = range(int(os.environ.get("DIORAMA_SEEDS", "1")))


def cluttered(play, space, seed):
    """Returns a game with random walls, its surface, and two cells that are a long walk apart."""
    random = np.random.default_rng(seed)
    walls = []
    for n in range(9):
        x, y, length, degrees = random.uniform((-4, -3, 0.5, 0), (4, 3, 3, 180)).tolist()
        turn = [0, degrees, 0] if space.dimension == 3 else degrees
        walls.append(wall(space, f"Wall{n}", x, y, length, 0.3, rotation=turn))
    game = play(yard(space, *walls))
    agent = Agent(0.3 * space.metre, 0.6 * space.metre, 45, 0.35 * space.metre)
    surface = WalkableSurface.build(take_snapshot(game.tree, game.physics), agent, top_down=True)
    ground = surface.layout.to_ground(surface.points) / space.metre
    cells = np.flatnonzero(surface.has_room & (np.abs(ground) < (4.5, 3.5, 0.1)).all(axis=1))
    start = int(random.choice(cells))
    walks = np.nan_to_num(surface.distances_from(start)[cells], posinf=0)
    return game, surface, start, int(cells[walks.argmax()])


@pytest.mark.parametrize("seed", SEEDS)
def test_a_search_in_slices_finds_nearly_the_shortest_way(play, space, seed):
    _, surface, start, goal = cluttered(play, space, seed)
    field = FlowField(surface, goal)
    field.wanted = [start]
    while not field.is_finished:
        field.spread(1000)
    route = field.route(start, len(surface))
    length = np.linalg.norm(np.diff(surface.points[route], axis=0), axis=1).sum()
    assert route[-1] == goal
    assert length <= 1.1 * surface.distances_from(start)[goal]


@pytest.mark.long
@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", ["Node", "CharacterBody", "RigidBody"])
def test_a_chaser_gets_there_without_dawdling(play, space, kind, seed):
    game, surface, start, goal = cluttered(play, space, seed)
    first, last = surface.layout.to_ground(surface.points[[start, goal]])[:, :2] / space.metre
    game.find("Goal").position = at(space, *last, 0.5)
    game.spawn(mover(space, kind, at(space, *first, 0.31), agentRadius=0.3 * space.metre), game.tree.root)
    game.tick(round(1.2 * surface.distances_from(start)[goal] / space.metre / 6 / game.dt) + 15)
    assert math.dist(where(game, space), last) < 0.05
