"""What a grid map draws and collides with."""

from contextlib import closing

import numpy as np
import pytest

from diorama.runtime.game.game import Game
from diorama.runtime.geometry import mesh_colliders
from diorama.runtime.tree.loading.open_scene import open_tree
from tests.support.model_kits import KIT, grid_map, kit_scene
from tests.support.scenes import advance, box, node

DOWN = np.array([0, -1.0, 0])


def height_at(physics, x, z):
    hit = physics.cast_ray(np.array([x, 20.0, z]), DOWN, 40)
    return round(float(hit.point[1]), 2) if hit else None


@pytest.mark.parametrize(("turn", "pillar"), [(0, (1, 1)), (1, (1, -1)), (2, (-1, -1)), (3, (-1, 1)), (-1, (-1, 1))])
def test_a_turned_cell_collides_where_it_is_drawn(edit, tmp_path, turn, pillar):
    edited_scene = edit(kit_scene(tmp_path, grid_map(cells=[[2, 1, -1, 1, turn]])))
    corners = [(x, z) for x in (-1, 1) for z in (-1, 1)]
    heights = [height_at(edited_scene.physics, 5 + 0.8 * x, -1 + 0.8 * z) for x, z in corners]
    assert heights == [4 if it == pillar else 2 for it in corners]
    assert edited_scene.stage.draw_list.world_bounds().tolist() == [[[4, 1, -2], [6, 4, 0]]]


def test_each_model_is_one_batch_and_neighbours_share_their_corners(edit, tmp_path):
    edited_scene = edit(kit_scene(tmp_path, grid_map(cells=[[x, 0, 0, 0, x] for x in range(10)])))
    assert [len(it) for it in edited_scene.stage.draw_list.meshes.rows().values()] == [10]
    assert len(edited_scene.tree.find("%Thing").shape().shape.points) == 4 * 11


@pytest.mark.parametrize("collider", [box(0.6, 0.6, 0.6), {"shape": "sphere", "radius": 0.3}], ids=["crate", "ball"])
def test_a_body_slides_across_the_cells_without_a_bump(tmp_path, collider):
    ice = grid_map(cells=[[x, -1, z, 0, x + z] for x in range(10) for z in range(3)], friction=0)
    puck = node("Puck", "RigidBody3D", collider=collider, position=[1, 0.3, 1], linearVelocity=[8, 0, 2], friction=0)
    with closing(Game(open_tree(kit_scene(tmp_path, ice, puck)))) as game:
        puck, heights = game.tree.find("%Puck"), []
        for _ in range(120):
            advance(game, 1)
            heights.append(puck.position[1])
        assert np.ptp(heights) < 0.005 and puck.linear_velocity == pytest.approx((8, 0, 2), abs=0.05)


def test_layers_decide_what_it_holds_up(tmp_path):
    floor = grid_map(cells=[[0, -1, 0]], collisionLayer=["track"])
    crates = [
        node(name, "RigidBody3D", collider=box(0.4, 0.4, 0.4), position=[x, 0.2, 1], collisionMask=[name])
        for name, x in (("track", 0.5), ("default", 1.5))
    ]
    with closing(Game(open_tree(kit_scene(tmp_path, floor, *crates)))) as game:
        advance(game, 40)
        assert [game.tree.find(f"%{name}").position[1] > 0 for name in ("track", "default")] == [True, False]


def test_a_missing_model_is_named_and_the_other_cells_still_collide(edit, tmp_path):
    cells = [[0, 0, 0, 0], [1, 0, 0, 1], [2, 0, 0, 7], [3, 0, 0, -1]]
    edited_scene = edit(kit_scene(tmp_path, grid_map(models=[KIT[0], "gone.glb"], cells=cells)))
    missing, unlisted = (it.message for it in edited_scene.tree.find("%Thing").check())
    assert "gone.glb" in missing and "of 2 of the 'cells'" in unlisted
    assert [height_at(edited_scene.physics, x, 1) for x in (1, 3, 5, 7)] == [1, None, None, None]
    assert len(edited_scene.stage.draw_list.world_bounds()) == 4


def test_too_many_triangles_are_drawn_and_do_not_collide(edit, tmp_path, monkeypatch):
    monkeypatch.setattr(mesh_colliders, "MAX_TRIANGLES", 20)
    thing = edit(kit_scene(tmp_path, grid_map(cells=[[0, 0, 0], [1, 0, 0]]))).tree.find("%Thing")
    assert thing.shape() is None and thing.visuals() and "24 triangles" in next(thing.check()).message
