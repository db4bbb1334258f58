"""Instanced meshes and voxel grids."""

import numpy as np

from tests.support.scenes import advance, change, node, scene

DOWN = np.array([0, -1.0, 0])


def top_at(edited_scene, x, z):
    hit = edited_scene.physics.cast_ray(np.array([x, 20.0, z]), DOWN, 40)
    return hit and round(hit.point[1], 2)


def test_instances_collide_only_once_they_are_solid(edit):
    edited_scene = edit(scene(node("It", "InstancedMesh3D", transforms=[[0, 0, 0], [5, 1, 0, 45, 2]])))
    assert top_at(edited_scene, 0, 0) is None
    change(edited_scene, "It", "solid", True)
    assert [top_at(edited_scene, x, 0) for x in (0, 2.5, 6.3)] == [0.5, None, 2]


def test_voxels_draw_only_the_faces_that_show_and_take_new_blocks_in_a_game(play):
    game = play(scene(node("It", "VoxelGrid3D", voxels=[[*cell, 1] for cell in np.ndindex(3, 3, 3)])))
    grid, heard = game.tree.find("It"), []
    grid.connect("blocksChanged", lambda: heard.append(1))
    assert len(grid.visual().mesh.triangles) == 6 * 9 * 2 and top_at(game, 1, 1) == 2.5
    grid.call_handler("setBlock", (1, 2, 1, 0))
    advance(game, 1)
    assert len(grid.visual().mesh.triangles) == (6 * 9 + 4) * 2 and top_at(game, 1, 1) == 1.5 and heard
