"""Terrain and its collider."""

import numpy as np
import pytest

import diorama
from diorama.editor.checks import check_world
from diorama.editor.operations.add_node import add_preset
from diorama.editor.operations.presets import presets_for
from diorama.runtime.geometry.view import Ray
from diorama.runtime.scene.fields.grids import EncodedGrid
from tests.support.bodies import BALL
from tests.support.scenes import advance, change, corpus, node, scene, write


def land(at=(0, 0, 0), **props):
    terrain = node("Terrain", "Terrain3D", **{"size": [40, 24], "maxHeight": 4, "resolution": 33} | props)
    return node("Land", "StaticBody3D", terrain, position=list(at), collider={"shape": "heightfield"}, friction=1)


def drawn_height(terrain, x, z):
    ray = Ray(np.array([x, 100.0, z]), np.array([0, -1.0, 0]))
    return 100 - min(it.mesh.transformed(terrain.world_matrix).intersect_ray(ray) for it in terrain.visuals())


def sculpted(seed, height=60):
    return str(EncodedGrid.from_cells(np.random.default_rng(seed).integers(-height, height, (33, 33))))


@pytest.mark.parametrize("shape", [{}, {"rotation": [0, 35, 0], "scale": [1.5, 2, -1]}])
def test_the_collider_is_the_drawn_surface(edit, shape):
    edited_scene = edit(scene(land((3, -1, 2), sculpt=sculpted(1), **shape)))
    terrain = edited_scene.tree.find("Land/Terrain")
    for seed in (1, 2):
        change(edited_scene, "Land/Terrain", "seed", seed)
        for x, z in np.random.default_rng(seed).uniform(-5, 8, (40, 2)):
            hit = edited_scene.physics.cast_ray(np.array([x, 50, z]), np.array([0, -1.0, 0]), 100)
            assert hit.point[1] == pytest.approx(drawn_height(terrain, x, z), abs=0.002)


def test_a_ball_dropped_anywhere_on_sculpted_terrain_rests_on_the_drawn_surface(play):
    spots = [(x, z) for x in np.linspace(-13, 13, 6) for z in np.linspace(-7, 7, 4)]
    balls = [
        node(f"B{index}", "RigidBody3D", position=[x, 9, z], collider=BALL, angularDamping=6, linearDamping=0.4)
        for index, (x, z) in enumerate(spots)
    ]
    game = play(scene(land(sculpt=sculpted(3), maxHeight=2), *balls))
    advance(game, 600)
    terrain, around = game.tree.find("Land/Terrain"), np.mgrid[-0.4:0.4:81j, 0:1, -0.4:0.4:81j].reshape(3, -1).T
    for index in range(len(spots)):
        centre = game.tree.find(f"B{index}").rigid_pose[:3]
        surface = centre + around
        surface[:, 1] = terrain.terrain_heights_at(surface)
        assert surface[len(surface) // 2, 1] == pytest.approx(drawn_height(terrain, *centre[::2]), abs=1e-4)
        assert np.linalg.norm(surface - centre, axis=1).min() == pytest.approx(0.3, abs=0.02)


def test_what_snaps_to_the_ground_follows_it_and_the_file_keeps_its_own_height(edit):
    edited_scene = edit(scene(land(), node("Post", "Node3D", position=[4, 77, 3], snapToGround=0.5)))
    post, terrain = edited_scene.tree.find("Post"), edited_scene.tree.find("Land/Terrain")
    for height in (4, 9):
        change(edited_scene, "Land/Terrain", "maxHeight", height)
        assert post.world_matrix[1, 3] == pytest.approx(drawn_height(terrain, 4, 3) + 0.5)
    assert post.sources[0].raw["props"]["position"] == [4, 77, 3]


def test_a_scene_from_incanto_is_told_that_the_terrain_differs(tmp_path):
    hut = node("Hut", "Node3D", position=[0, 30, 0])
    for props, codes in (({}, ["terrain-differs"]), ({"resolution": 65}, [])):
        file = write(tmp_path / "a.json", scene(node("Terrain", "Terrain3D", **props), hut))
        assert [it.code for it in diorama.check(file)] == codes


@pytest.mark.parametrize(
    "sculpt", ["33x33:AAAA", "nonsense", "2x2:" + str(EncodedGrid.from_cells(np.ones((3, 3), int)))[4:], "9999x9999:"]
)
def test_damaged_sculpting_is_an_error_on_its_node(tmp_path, sculpt):
    (problem,) = diorama.check(write(tmp_path / "a.json", scene(land(sculpt=sculpt))))
    assert problem.severity == "error" and "Land/Terrain" in str(problem) and "sculpt" in problem.message


def test_the_village_has_no_unknown_type():
    assert [it for it in diorama.check(corpus("village/village")) if it.code in ("unknown-type", "unknown-prop")] == []


def test_a_new_crate_stands_on_the_hill_in_the_middle_of_the_view(edit):
    edited_scene = edit(scene(land(maxHeight=30, theme="island")))
    add_preset(edited_scene, next(it for it in presets_for(3) if it.label == "Crate"))
    x, y, z = edited_scene.selection.primary.position
    assert y == pytest.approx(drawn_height(edited_scene.tree.find("Land/Terrain"), x, z) + 0.5, abs=0.02) and y > 10


@pytest.mark.parametrize(
    ("kind", "props"),
    [
        ("Terrain3D", {"resolution": 513}),
        ("Foliage3D", {"area": [100, 100], "density": 10}),
        ("Flowers3D", {"area": [900, 900]}),
    ],
)
def test_a_small_file_that_asks_for_a_huge_world_is_refused(tmp_path, kind, props):
    (problem,) = diorama.check(write(tmp_path / "a.json", scene(*(node(f"N{it}", kind, **props) for it in range(300)))))
    assert problem.code == "too-large" and "5,000,000" in problem.message


def test_a_scene_that_is_edited_past_the_world_size_limit_reports_it(edit):
    edited_scene = edit(scene(*(node(f"N{it}", "Terrain3D", resolution=2, visible=False) for it in range(20))))
    for index in range(20):
        change(edited_scene, f"N{index}", "resolution", 513)
    assert "will not open again" in check_world(edited_scene.physics)[0].diagnostic.message
