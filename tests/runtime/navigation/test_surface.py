"""Cells, steps, regions and paths, in small levels whose answers are known."""

import math
import pickle

import numpy as np
import pytest

from diorama.runtime.navigation.agent import Agent
from tests.support.navigation import agent_in, snapshot_of, surface_of
from tests.support.scenes import advance, box, node, scene
from tests.support.spaces import SPACE_2D, SPACE_3D


@pytest.fixture
def walk(play, space):
    """Gives the surface of some bodies on a floor that reaches from −8 m to 8 m."""

    def start(*bodies, **agent):
        game = play(space.scene(space.block("Floor", (0, -0.5), (16, 1)), *bodies))
        return surface_of(game, agent_in(space, **agent))

    return start


def has_way(surface, space, start, goal):
    assert min(surface.nearest_cell(space.vector(*it), 0.3 * space.metre) for it in (start, goal)) >= 0
    return surface.find_path(space.vector(*start), space.vector(*goal)) is not None


def wall(name, x, z, width, depth, dimension=3, **props):
    """A wall on a 3D floor, or the same seen from above in 2D."""
    if dimension == 3:
        return node(name, "StaticBody3D", position=[x, 1, z], collider=box(width, 2, depth), **props)
    return node(name, "StaticBody2D", position=[x * 100, z * 100], collider=box(width * 100, depth * 100), **props)


def test_floors_lie_above_each_other_and_know_their_bodies(walk, space):
    surface = walk(space.block("Bridge", (0, 2.9), (4, 0.2)), space.block("Shelf", (5, 1.4), (2, 0.2)))
    points = [space.vector(*it) for it in ((0, 1), (0, 5), (5, 1), (5, 1.5), (9, 0))]
    under_bridge, on_bridge, under_shelf, on_shelf, outside = surface.cells_under(points)
    assert (under_shelf, outside) == (-1, -1)
    cells = [under_bridge, on_bridge, on_shelf]
    assert [surface.body_at(it) for it in cells] == ["/root/Floor", "/root/Bridge", "/root/Shelf"]
    assert [space.read(surface.points[it])[1] for it in cells] == pytest.approx([0, 3, 1.5])
    assert len(set(surface.regions[cells])) == 3
    assert has_way(surface, space, (-6, 0), (3, 0))
    assert not has_way(surface, space, (0, 0), (7.5, 0))


@pytest.mark.parametrize(("height", "is_climbed"), [(0.35, True), (0.38, False)])
def test_a_ledge_is_climbed_up_to_the_step_height(walk, space, height, is_climbed):
    surface = walk(space.block("Ledge", (4, height / 2), (4, height)))
    assert has_way(surface, space, (0, 0), (4, height)) == is_climbed


@pytest.mark.parametrize(("degrees", "is_climbed"), [(20, True), (45, True), (48, False)])
def test_a_ramp_is_climbed_up_to_the_slope_limit_with_no_step_height(walk, space, degrees, is_climbed):
    sine, cosine = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
    centre = (2 * cosine + 0.1 * sine, 2 * sine - 0.1 * cosine)
    ramp = space.block("Ramp", centre, (4, 0.2), rotation=space.turn(degrees))
    surface = walk(ramp, space.block("Top", (4 * cosine + 1, 4 * sine - 0.1), (2, 0.2)), step_height=0)
    assert has_way(surface, space, (-3, 0), (4 * cosine + 1, 4 * sine)) == is_climbed


def test_steep_narrow_stairs_are_climbed_and_the_path_keeps_near_their_treads(play):
    steps = [
        node(f"Step{it}", "StaticBody3D", position=[0.25 * it, 0.125 * it, 0], collider=box(0.25, 0.25 * it, 1))
        for it in range(1, 9)
    ]
    surface = surface_of(
        play(scene(wall("Floor", 0, 0, 12, 12), node("Up", "Node3D", *steps, position=[0, 2, 0]))), agent_in(SPACE_3D)
    )
    path = surface.find_path((4, 2, 3), (2, 4, 0))
    assert path[-1] == pytest.approx([2, 4, 0], abs=0.15)
    samples = np.concatenate(np.linspace(path[:-1], path[1:], 20))
    assert np.abs(surface.points[surface.cells_under(np.add(samples, (0, 0.3, 0))), 1] - samples[:, 1]).max() < 0.6


def test_cells_reach_the_edge_of_a_drop_and_stay_clear_of_a_wall(walk, space):
    surface = walk(space.block("Wall", (3.03, 2), (2, 4)), space.block("Pillar", (-10, 0), (0.1, 2)))
    x = surface.points[:, 0] / space.metre
    on_floor = (surface.bodies == surface.body_paths.index("/root/Floor")) & (x < 3)
    assert x[on_floor & surface.has_room].min() < -7.85
    assert 2.03 - 0.6 < x[on_floor & surface.has_room].max() <= 2.03 - 0.4
    assert x[on_floor].max() > 1.85
    middle = on_floor & (np.abs(surface.points[:, 2]) < 0.5)
    assert surface.drop_distances[middle] / space.metre == pytest.approx(np.minimum(x[middle] + 8, 1.2), abs=1e-4)
    assert surface.body_at(surface.nearest_cell(space.vector(-10, 1))) == "/root/Pillar"


def test_the_agent_fits_in_mid_air_only_clear_of_solids(walk, space):
    surface = walk(space.block("Box", (0.03, 4), (2, 2)))
    fitting = [(0, 0), (0, 1.19), (0, 5), (1.44, 3), (1.35, 4.9), (30, -9)]
    blocked = [(0, -0.05), (0, 1.25), (0, 3.1), (1.41, 3), (1.2, 4.9)]
    assert surface.fits([space.vector(*it) for it in fitting + blocked]).tolist() == [True] * 6 + [False] * 5


def test_a_one_way_platform_is_a_floor_but_no_wall_or_ceiling(play):
    space = SPACE_2D
    platform = space.body("Platform", "StaticBody", (0, 0.9), space.box(2, 0.2, oneWay=True))
    surface = surface_of(play(space.scene(space.floor(), platform)), agent_in(space))
    assert has_way(surface, space, (-5, 0), (5, 0))
    assert surface.body_at(surface.nearest_cell(space.vector(0, 1))) == "/root/Platform"
    assert surface.fits([space.vector(0, 0.2)]).all()


@pytest.mark.parametrize(("gap", "is_open"), [(1.0, True), (0.75, False)])
def test_a_path_goes_through_a_doorway_that_is_wide_enough(play, space, gap, is_open):
    walls = [wall(f"Wall{it}", 0, 3.03 + it * (15 + gap / 2), 0.1, 30, space.dimension) for it in (-1, 1)]
    floor = [node("Floor", "StaticBody3D", position=[0, -0.5, 0], collider=box(12, 1, 12))] * (space.dimension == 3)
    corners = np.array([[-6, -6, -6], [6, 6, 6]]) * space.metre
    surface = surface_of(play(space.scene(*floor, *walls)), agent_in(space), top_down=True, within=corners)
    ends = space.vector(-4, 0), space.vector(4, 0)
    path = surface.find_path(*ends)
    if is_open:
        assert len(path) <= 5
        assert 10 < np.linalg.norm(np.diff(path, axis=0), axis=1).sum() / space.metre < 10.9
        assert (
            10
            < surface.distances_from(surface.nearest_cell(ends[0]))[surface.nearest_cell(ends[1])] / space.metre
            < 11.5
        )
    else:
        assert path is None
        assert -0.7 < surface.find_path(*ends, partial=True)[-1, 0] / space.metre < 0.05


def test_a_path_keeps_away_from_a_drop_at_a_corner(play):
    level = play(scene(wall("Along", 0, 0, 10, 2), wall("Across", 4, 4, 2, 10)))
    surface = surface_of(level, agent_in(SPACE_3D))
    path = surface.find_path((-4, 2, 0), (4, 2, 8))
    samples = np.concatenate(np.linspace(path[:-1], path[1:], 50))
    assert np.linalg.norm(samples[:, ::2] - (3, 1), axis=1).min() > 0.3


def test_a_snapshot_holds_only_what_would_stop_the_body(edit, space):
    level = edit(
        space.scene(
            space.floor(),
            space.body(
                "Me",
                "CharacterBody",
                (0, 1),
                space.ball(0.5),
                space.block("Shield", (1, 0), (1, 1)),
                collisionMask=["default"],
            ),
            space.body("Zone", "Area", (2, 1), space.ball(0.5)),
            space.body("Crate", "RigidBody", (4, 1), space.box(1, 1)),
            space.block("Off", (6, 1), (1, 1), enabled=False),
            space.block("Glass", (8, 1), (1, 1), collisionLayer=["glass"]),
        )
    )

    def names(snapshot):
        return {it.path.rsplit("/")[-1] for it in snapshot.solids}

    assert names(snapshot_of(level)) == {"Floor", "Shield", "Glass"}
    with_crates = snapshot_of(level, level.tree.find("Me"), lambda body: True)
    assert names(with_crates) == {"Floor", "Crate"}
    assert names(with_crates.without({"/root/Floor"})) == {"Crate"}


def test_a_pickled_surface_follows_a_door_that_opens(play, space):
    game = play(space.scene(space.block("Floor", (0, -0.5), (16, 1)), space.block("Door", (0, 1), (0.2, 2))))
    surface = pickle.loads(pickle.dumps(surface_of(game, agent_in(space))))
    assert surface.updated(snapshot_of(game)) is surface
    game.tree.find("Door").position = space.vector(0, 3)
    advance(game, 1)
    assert has_way(surface.updated(pickle.loads(pickle.dumps(snapshot_of(game)))), space, (-4, 0), (4, 0))
    assert not has_way(surface, space, (-4, 0), (4, 0))


def test_a_level_with_no_colliders_has_no_cells(play, space):
    surface = surface_of(play(space.scene()), agent_in(space))
    here = space.vector(0, 0)
    assert (len(surface), len(surface.regions), surface.nearest_cell(here)) == (0, 0, -1)
    assert surface.find_path(here, here) is None
    assert surface.fits([here]).all()


@pytest.mark.parametrize("sizes", [(0, 1), (1, math.nan), (1, 1, 90), (1, 1, 45, -1)])
def test_an_impossible_agent_is_refused(sizes):
    with pytest.raises(ValueError, match="an agent's"):
        Agent(*sizes)
