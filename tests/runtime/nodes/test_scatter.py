"""Instances, voxels, plants and effects."""

import numpy as np
import pytest

from tests.support.scenes import advance, box, build, change, node, scene

DOWN = np.array([0, -1.0, 0])


def only(kind, **props):
    return build(scene(node("It", kind, **props))).find("It")


def places(thing):
    return np.concatenate([it.copies.matrices[:, :3, 3] for it in thing.visuals()])


def top_at(workspace, x, z):
    hit = workspace.physics.cast_ray(np.array([x, 20.0, z]), DOWN, 40)
    return hit and round(hit.point[1], 2)


def test_instances_collide_only_once_they_are_solid(edit):
    workspace = edit(scene(node("It", "InstancedMesh3D", transforms=[[0, 0, 0], [5, 1, 0, 45, 2]])))
    assert top_at(workspace, 0, 0) is None
    change(workspace, "It", "solid", True)
    assert [top_at(workspace, x, 0) for x in (0, 2.5, 6.3)] == [0.5, None, 2]


def test_voxels_draw_only_the_faces_that_show_and_take_new_blocks_in_a_game(play):
    game = play(scene(node("It", "VoxelGrid3D", voxels=[[*cell, 1] for cell in np.ndindex(3, 3, 3)])))
    grid, heard = game.tree.find("It"), []
    grid.connect("blocksChanged", lambda: heard.append(1))
    assert len(grid.visual().mesh.triangles) == 6 * 9 * 2 and top_at(game, 1, 1) == 2.5
    grid.call("setBlock", (1, 2, 1, 0))
    advance(game, 1)
    assert len(grid.visual().mesh.triangles) == (6 * 9 + 4) * 2 and top_at(game, 1, 1) == 1.5 and heard


@pytest.mark.parametrize(("kind", "props"), [("Tree3D", {"count": 9}), ("Foliage3D", {}), ("Flowers3D", {})])
def test_plants_follow_their_seed_and_keep_to_their_area(kind, props):
    first, again, other = (places(only(kind, area=[8, 4], seed=seed, **props)) for seed in (1, 1, 2))
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    assert (np.abs(first[:, ::2]) <= (4, 2)).all() and np.ptp(first[:, 0]) > 4


@pytest.mark.parametrize("kind", ["conifer", "broadleaf", "dead", "bush"])
def test_a_tree_stands_on_its_node_and_is_as_tall_as_it_says(edit, kind):
    boxes = edit(scene(node("It", "Tree3D", type=kind, height=6))).stage.draw_list.boxes()
    assert boxes[:, 1, 1].max() == pytest.approx(6, rel=0.1) and -1.5 < boxes[:, 0, 1].min() < 0.2


def test_particles_rise_and_a_burst_finishes(play, space):
    props = {"burst": 20, "rate": 0, "lifetime": [0.5, 0.5], "speed": [200, 200], "spreadDeg": 0}
    game, heard = play(space.scene(node("It", f"Particles{space.dimension}D", **props))), []
    game.tree.find("It").connect("finished", lambda: heard.append(game.ticks))
    advance(game, 16)
    sparks = places(game.tree.find("It"))
    assert len(sparks) == 20 and space.read(sparks.mean(axis=0)) == pytest.approx((0, 0.5), abs=0.05)
    advance(game, 30)
    assert len(heard) == 1 and 29 <= heard[0] <= 32


def test_a_trail_lies_behind_its_body_for_as_long_as_it_says(play):
    trail = node("Trail", "Trail3D", seconds=0.5)
    game = play(
        scene(node("It", "RigidBody3D", trail, collider=box(1, 1, 1), gravityScale=0, linearVelocity=[6, 0, 0]))
    )
    advance(game, 120)
    along = places(game.tree.find("It/Trail"))[:, 0]
    assert (along.min(), along.max()) == pytest.approx((9, 12), abs=0.25)


def test_a_billboard_turns_upright_to_the_camera(play):
    game = play(
        scene(
            node("It", "Billboard3D", mode="y"),
            node("Eye", "Camera3D", position=[9, 5, 0], rotation=[0, 90, 0], current=True),
        )
    )
    advance(game, 1)
    assert game.tree.find("It").world_matrix[:3, 2] == pytest.approx((1, 0, 0), abs=1e-6)
