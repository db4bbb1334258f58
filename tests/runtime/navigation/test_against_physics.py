"""Surfaces of random levels, and of every kind of generated collider, compared with what the physics engines say."""

import os

import numpy as np
import pytest
import trimesh

from diorama.runtime.game import Game
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support import models, shaped_tiles, solids
from tests.support.navigation import agent_in, random_level, snapshot_of, surface_of
from tests.support.scenes import advance, node, write
from tests.support.spaces import SPACE_2D, SPACE_3D

seeds = pytest.mark.parametrize("seed", range(int(os.environ.get("DIORAMA_SEEDS", 1))))
layouts = pytest.mark.parametrize(
    ("space", "top_down"), [(SPACE_3D, False), (SPACE_2D, False), (SPACE_2D, True)], ids=["3d", "side", "top-down"]
)


def walker(space, top_down=False):
    """A body of the size of `agent_in`, well away from the level."""
    shape = space.ball(0.4) if top_down else space.capsule(0.4, 1)
    return space.body("Walker", "CharacterBody", (0, 50), shape)


def clearance(game, space, feet, top_down=False):
    """Returns the engine's distance in metres, up to 1, from the walker at a point to the nearest solid."""
    body = game.tree.find("Walker")
    pose = game.physics.shape_pose_of(body).copy()
    pose[:3] = feet
    pose[: space.dimension] += space.vector(0, 0 if top_down else 0.9)
    hits = game.physics.contacts_of(body, space.metre, pose)
    return min((it.distance / space.metre for it in hits if not it.one_way), default=1)


def assert_matches_physics(game, space, rng, top_down=False):
    surface = surface_of(game, agent_in(space), top_down=top_down)
    up = np.array([*space.vector(0, 1), 0][:3])
    points = rng.choice(surface.points, 150) + rng.uniform(-0.5, 1.5, (150, 1)) * up
    clearances = np.array([clearance(game, space, it, top_down) for it in points])
    fits = surface.fits(points)
    assert fits.any() and not fits.all()
    assert clearances[fits].min() > -0.05
    if top_down:
        assert min(clearance(game, space, it, True) for it in rng.choice(surface.points[surface.has_room], 100)) > -0.02
        assert clearances[~fits].max() < 0.2
        return surface

    for cell in rng.choice(len(surface), 100):
        hit = game.physics.cast_sphere(surface.points[cell] + up * 0.5, -up, 0.03 * space.metre, 0.7 * space.metre)
        assert hit, surface.body_at(cell)
    # Wherever the engine has level ground with room on it, there is a cell.
    tried = 0
    for point in points:
        hit = game.physics.cast_ray(point + 3 * up, -up, 9 * space.metre)
        if hit and hit.normal @ up > 0.9 * space.metre and clearance(game, space, hit.point + up * 0.3) > 0.25:
            assert surface.nearest_cell(hit.point, 0.4 * space.metre) >= 0, (hit.node.name, hit.point)
            tried += 1
    assert tried > 10
    return surface


@seeds
@layouts
def test_a_random_level_matches_physics(play, space, top_down, seed):
    rng = np.random.default_rng(seed)
    side = 70 if space is SPACE_2D and not top_down else 16
    game = play(random_level(rng, space, 24, side, walker(space, top_down), top_down=top_down))
    assert_matches_physics(game, space, rng, top_down)


@pytest.mark.parametrize("mirror", [1, -1])
def test_the_cells_of_a_turned_terrain_lie_on_it(play, mirror):
    hills = node("Hills", "Terrain3D", size=[24, 16], maxHeight=3, resolution=41, scale=[mirror, 1, 1])
    land = node("Land", "StaticBody3D", hills, collider={"shape": "heightfield"}, rotation=[0, 20, 0])
    game, rng = play(SPACE_3D.scene(land, walker(SPACE_3D))), np.random.default_rng(0)
    points = rng.choice(assert_matches_physics(game, SPACE_3D, rng).points, 100)
    gaps = [game.physics.cast_sphere(np.add(it, (0, 1, 0)), (0, -1, 0), 0.001, 2).distance - 1 for it in points]
    assert np.median(np.abs(gaps)) < 0.01


def test_shaped_tiles_match_physics(play):
    rng = np.random.default_rng(0)
    cells = np.zeros((40, 140), int)
    cells[[12, 25, 38]] = rng.integers(0, len(shaped_tiles.VALUES), (3, 140))
    game = play(SPACE_2D.scene(shaped_tiles.shaped_map(cells.tolist()), walker(SPACE_2D)))
    assert_matches_physics(game, SPACE_2D, rng)


def test_a_house_of_cut_solids_is_entered_by_its_door_and_climbed_by_its_stairs(play):
    data = solids.house()
    data["root"]["children"] = [it for it in data["root"]["children"] if it["name"] != "Player"] + [walker(SPACE_3D)]
    game = play(data)
    surface = assert_matches_physics(game, SPACE_3D, np.random.default_rng(0))
    path = surface.find_path((0, 0, 9), (0, solids.UPPER_FLOOR, 0))
    assert path[-1] == pytest.approx([0, solids.UPPER_FLOOR, 0], abs=0.2)
    assert walks(game, SPACE_3D, path)


def test_a_grid_map_matches_physics(tmp_path):
    models.save(tmp_path / "tile.glb", trimesh.creation.box((2, 0.4, 2)))
    cells = [[x, (x + z) % 5 // 4, z, 0, 0] for x in range(5) for z in range(5)]
    grid = node("Grid", "GridMap3D", models=["tile.glb"], cells=cells, cellSize=[2, 1, 2])
    with Game(open_tree(write(tmp_path / "grid.scene.json", SPACE_3D.scene(grid, walker(SPACE_3D))))) as game:
        assert assert_matches_physics(game, SPACE_3D, np.random.default_rng(0)).body_paths == ("/root/Grid",)


def test_there_is_no_floor_inside_a_closed_mesh(play):
    block = solids.solid("Block", "box", [6, 5, 6], solids.cut(at=(0, 0, 3)), at=(0, 2, 0))
    surface = surface_of(play(SPACE_3D.scene(solids.ground(), block)), agent_in(SPACE_3D))
    assert surface.cells_under([(0, 1, -1)]) == -1
    assert not surface.fits([(0, 1, -1)]).any()


def walks(game, space, path, top_down=False):
    """Steers the walker from corner to corner, and returns whether it arrives."""
    body = game.tree.find("Walker")
    lift = np.array(space.vector(0, 0 if top_down else 0.95))
    level = np.array([1, top_down, 1][: space.dimension])
    body.position = (path[0, : space.dimension] + lift * 1.2).tolist()
    for corner in path[1:, : space.dimension]:
        for _ in range(60 + int(np.linalg.norm(corner - body.position) / space.metre * 40)):
            ahead = (corner - body.position) * level
            if (distance := np.linalg.norm(ahead)) < 0.06 * space.metre:
                break
            body.velocity = (ahead / distance * 5 * space.metre - lift).tolist()
            body.last_move_result = game.physics.move_character(body, floating=top_down)
    return np.linalg.norm(body.position - lift - path[-1, : space.dimension]) < 0.5 * space.metre


@seeds
@layouts
def test_a_real_character_can_walk_the_paths(play, space, top_down, seed):
    rng = np.random.default_rng(seed)
    side = 70 if space is SPACE_2D and not top_down else 16
    game = play(random_level(rng, space, 20, side, walker(space, top_down), top_down=top_down))
    surface = surface_of(
        game, agent_in(space), top_down=top_down, within=np.outer([-1, 1], [side / 2 * space.metre] * 3)
    )
    largest = np.bincount(surface.regions[surface.has_room]).argmax()
    for ends in rng.choice(
        surface.points[(surface.regions == largest) & (surface.drop_distances > 0.4 * space.metre)], (3, 2)
    ):
        path = surface.find_path(*ends)
        assert walks(game, space, path, top_down), (path, game.tree.find("Walker").position)


@seeds
@layouts
def test_an_updated_surface_is_the_one_that_a_new_build_gives(play, space, top_down, seed):
    rng = np.random.default_rng(seed)
    game = play(random_level(rng, space, 24, 24, top_down=top_down))
    surface = surface_of(game, agent_in(space), top_down=top_down)
    for _ in range(4):
        moved, switched = (game.tree.find(f"Obstacle{it}") for it in rng.integers(24, size=2))
        moved.position = (moved.position + rng.uniform(-2, 2, space.dimension) * space.metre).tolist()
        switched.enabled = not switched.enabled
        advance(game, 1)
        surface, fresh = surface.updated(snapshot_of(game)), surface_of(game, agent_in(space), top_down=top_down)
        for name in ("points", "body_paths", "bodies", "neighbours", "has_room", "drop_distances", "regions"):
            assert np.array_equal(getattr(surface, name), getattr(fresh, name)), name
    cell, direction = np.nonzero(surface.neighbours >= 0)
    assert (surface.neighbours[surface.neighbours[cell, direction], direction ^ 1] == cell).all()
