"""Rays stop in a loaded level where they stop in Diorama's own world."""

from contextlib import closing

import numpy as np
import pytest

from diorama.runtime.level.resolve import resolve_level
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.tree.loading.open_scene import open_valid_tree
from tests.support.loaders import EXAMPLES, loaded
from tests.support.scenes import CORPUS_SCENES, box, build, corpus, mesh, node, scene
from tests.support.tiles import tiles

TOLERANCE = {2: 0.01, 3: 0.005}
TERRAIN = {"size": [12, 8], "maxHeight": 3, "resolution": 17}


def ray_errors(tree, up, count):
    """Casts seeded rays at each body in turn, and returns how far each one stops from Diorama's."""
    level, size, random = resolve_level(tree), tree.dimension, np.random.default_rng(1)
    errors = []
    with closing(PhysicsWorld(tree, simulate=False)) as ours, loaded(level, up) as theirs:
        bodies = [body for body in ours.colliders.by_node if not body.is_template]
        assert list(theirs.bodies) == [it.path for it in tree.root.walk() if it in bodies]
        for body in bodies:
            if body.kind.value != "dynamic":
                assert theirs.pose(body.path)[:3] == pytest.approx(body.rigid_pose[:3], abs=1e-4)
        while len(errors) < count:
            low, high = ours.bounds_of(bodies[len(errors) % len(bodies)])
            direction = np.append(random.normal(size=size), np.zeros(3 - size))
            direction /= np.linalg.norm(direction)
            length = 2 * np.linalg.norm(high - low)
            start = random.uniform(low, high) * (np.arange(3) < size) - direction * length * random.uniform(0.3, 3)
            hit = ours.cast_ray(start, direction, 4 * length)
            if not hit or hit.distance:  # the engines' own rays miss what they start in
                distance = theirs.ray(start, start + direction * 4 * length) * 4 * length
                errors.append(abs(distance - (hit.distance if hit else 4 * length)))
    return np.array(errors)


def assert_rays_agree(tree, up, count=200):
    errors = ray_errors(tree, up, count)
    assert (errors < TOLERANCE[tree.dimension]).mean() >= 0.99, np.sort(errors)[-5:]


def every_shape_3d():
    ball = {"shape": "sphere", "radius": 0.5}
    pill, drum = ({"shape": shape, "radius": 0.4, "height": 1.5} for shape in ("capsule", "cylinder"))
    points = [0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 3, 0]
    parts = [box(2, 0.4, 1, rotation=[10, 20, 30]), ball | {"offset": [1, 1, 0]}, pill | {"rotation": [0, 0, 60]}, drum]
    solids = [box(1, 2, 3), ball, pill, drum, {"shape": "convex", "vertices": points}]
    solids += [{"shape": "compound", "parts": parts}, {"shape": "auto"}]
    hulls = [
        {"shape": "convex", "vertices": points, "offset": [0, 0, it / 8], "rotation": [0, 0, 18 * it]}
        for it in range(20)
    ]
    solids += [{"shape": "compound", "parts": [*hulls, ball]}, pill | {"rotation": [30, 0, 50]}]
    hollow = [{"shape": "trimesh", "vertices": points, "indices": [0, 1, 2, 0, 1, 3, 1, 2, 3]}]
    kinds = [("RigidBody3D", it) for it in solids] + [("StaticBody3D", it) for it in solids + hollow]
    bodies = [
        node(
            f"Body{index}",
            kind,
            mesh(size=[1, 2, 0.5], rotation=[0, 30, 40], position=[0, 0.5, 0]),
            collider=collider | {"offset": [0.3, -0.2, 0.5]},
            position=[6 * index, 1, 2],
            rotation=[20, 10 * index, -35],
        )
        for index, (kind, collider) in enumerate(kinds)
    ]
    for name, x, scale in (("Land", 0, [1, 1, 1]), ("Mirrored", 20, [-1, 1, 1])):
        terrain = node("Terrain", "Terrain3D", **TERRAIN, scale=scale, position=[1, 2, 0])
        collider = {"shape": "heightfield"}
        bodies.append(node(name, "StaticBody3D", terrain, collider=collider, position=[x, 0, 20], rotation=[0, 25, 5]))
    bodies.append(node("Area", "Area3D", collider=box(3, 3, 3), position=[0, 9, 0]))
    bodies.append(node("Off", "StaticBody3D", collider=box(3, 3, 3), position=[9, 9, 0], enabled=False))
    bodies.append(node("Walker", "CharacterBody3D", collider=pill, position=[18, 9, 0]))
    return scene(node("Turned", "Node3D", *bodies, position=[1, 2, 3], rotation=[0, 40, 10]))


def every_shape_2d():
    disc, pill = {"shape": "circle", "radius": 30}, {"shape": "capsule", "radius": 20, "height": 70}
    notched = {"shape": "polygon", "vertices": [0, 0, 90, 0, 90, 80, 45, 20, 0, 80]}
    parts = [box(90, 20, rotation=30), disc | {"offset": [60, 0]}, pill | {"rotation": 70}, notched | {"rotation": 100}]
    shapes = [box(40, 90), disc, pill, notched, {"shape": "compound", "parts": parts}]
    kinds = [(kind, it) for kind in ("RigidBody2D", "StaticBody2D", "CharacterBody2D", "Area2D") for it in shapes]
    kinds += [("StaticBody2D", notched | {"shape": "chain"}), ("RigidBody2D", box(40, 90, rotation=20))]
    bodies = [
        node(f"Body{index}", kind, collider=it | {"offset": [12, -7]}, position=[300 * index, 0], rotation=25 * index)
        for index, (kind, it) in enumerate(kinds)
    ]
    cells = np.random.default_rng(2).integers(0, 3, (6, 9))
    bodies.append(tiles(cells, position=[0, 900], scale=[-2, 1.5], origin=[-3, 2], oneWayTiles=[1], rotation=10))
    return scene(node("Turned", "Node2D", *bodies, position=[10, 20], rotation=15), dimension=2)


@pytest.mark.parametrize(("make", "up"), [(every_shape_2d, "y"), (every_shape_3d, "y"), (every_shape_3d, "z")])
def test_every_kind_of_shape_stands_where_it_does_in_diorama(make, up):
    assert_rays_agree(build(make()), up, 600)


@pytest.mark.long
@pytest.mark.parametrize("up", "yz")
@pytest.mark.parametrize("path", EXAMPLES, ids=lambda it: it.name)
def test_rays_agree_in_an_example(path, up):
    assert_rays_agree(open_valid_tree(path), up)


@pytest.mark.long
@pytest.mark.parametrize("up", "yz")
@pytest.mark.parametrize("name", CORPUS_SCENES)
def test_rays_agree_in_a_corpus_scene(name, up):
    assert_rays_agree(open_valid_tree(corpus(name)), up)
