"""The physics world that the editor keeps in step with the scene."""

import copy

import numpy as np
import pytest

from diorama.editor.checks import check_tree
from diorama.editor.operations import duplicate, hierarchy
from diorama.runtime.physics.bullet import backend as bullet
from tests.support.scenes import box, change, mesh, node, scene

RAMP = {"shape": "trimesh", "vertices": [0, 0, 0, 4, 2, 0, 0, 0, 4], "indices": [0, 2, 1]}


def bounds(edited_scene, path="Body"):
    return edited_scene.physics.bounds_of(edited_scene.tree.find(path))


@pytest.mark.parametrize(
    ("collider", "low", "high"),
    [
        (box(2, 4, 6), [-1, -2, -3], [1, 2, 3]),
        ({"shape": "sphere", "radius": 2}, [-2, -2, -2], [2, 2, 2]),
        ({"shape": "capsule", "radius": 1, "height": 2}, [-1, -2, -1], [1, 2, 1]),
        ({"shape": "cylinder", "radius": 1, "height": 6}, [-1, -3, -1], [1, 3, 1]),
        ({"shape": "convex", "vertices": [*RAMP["vertices"], 0, 3, 0, 0.1, 0.5, 0.1]}, [0, 0, 0], [4, 3, 4]),
        (
            {"shape": "compound", "parts": [box(2, 2, 2), box(4, 1, 1, translation=[0, 3, 0], rotation=[0, 0, 90])]},
            [-1, -1, -1],
            [1, 5, 1],
        ),
        ({"shape": "polygon", "vertices": [0, 0, 40, 0, 40, 30, 20, 5, 0, 30]}, [0, 0], [40, 30]),
        ({"shape": "compound", "parts": [box(20, 20), box(40, 10, offset=[0, 30], rotation=90)]}, [-10, -10], [10, 50]),
        (RAMP, [0, 0, 0], [4, 2, 4]),
        (box(20, 40), [-10, -20], [10, 20]),
        ({"shape": "circle", "radius": 5}, [-5, -5], [5, 5]),
        ({"shape": "capsule", "radius": 5, "height": 20}, [-5, -15], [5, 15]),
    ],
)
def test_engine_and_wireframe_agree_on_each_shape_with_its_offset(edit, collider, low, high):
    dimension, offset = len(low), [1, 2, 3][: len(low)]
    body = node("Body", f"StaticBody{dimension}D", collider=collider | {"offset": offset})
    edited_scene = edit(scene(body, dimension=dimension))
    points = edited_scene.physics.colliders.wireframe_segments(edited_scene.tree.find("Body")).reshape(-1, 3)[
        :, :dimension
    ]
    expected = np.add([low, high], offset)
    assert bounds(edited_scene)[:, :dimension] == pytest.approx(expected, abs=0.005)
    assert np.array([points.min(axis=0), points.max(axis=0)]) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("props", "shape", "reach"),
    [
        ({}, "box", [0.5, 0.5, 0.5]),
        ({"size": [1, 2, 3], "scale": [4, 1, 1], "rotation": [0, 90, 0]}, "box", [1.5, 1, 2]),
        ({"mesh": "sphere", "size": [1, 9, 9], "scale": [1, 1, 2]}, "sphere", [2, 2, 2]),
        ({"mesh": "cylinder", "size": [1, 6, 9], "rotation": [0, 0, 90]}, "cylinder", [3, 1, 1]),
        ({"mesh": "capsule", "size": [0.5, 2, 9], "scale": [2, 2, 2]}, "capsule", [1, 3, 1]),
        ({"mesh": "gem", "size": [1, 2, 1]}, "convex", [0.8507, 1.7013, 0.8507]),
    ],
)
def test_an_auto_collider_takes_the_meshs_shape_and_its_own_transform(edit, props, shape, reach):
    collider = {"shape": "auto", "offset": [1, 0, 0]}
    edited_scene = edit(scene(node("Body", "StaticBody3D", mesh(position=[0, 3, 0], **props), collider=collider)))
    assert next(iter(edited_scene.physics.colliders)).placed.shape.name == shape
    assert bounds(edited_scene) == pytest.approx(np.outer([-1, 1], reach) + np.array([1, 3, 0]), abs=0.005)


def test_an_auto_collider_follows_the_mesh(edit):
    edited_scene = edit(scene(node("Body", "StaticBody3D", mesh(), collider={"shape": "auto"})))
    change(edited_scene, "Body/Mesh", "size", [4, 1, 1])
    assert bounds(edited_scene)[1, 0] == pytest.approx(2)
    change(edited_scene, "Body/Mesh", "mesh", "sphere")
    change(edited_scene, "Body/Mesh", "position", [1, 0, 0])
    assert bounds(edited_scene)[1, 0] == pytest.approx(5)


def test_ancestor_rotation_composes_and_scale_does_not(edit):
    body = node("Body", "StaticBody3D", mesh(), collider=box(1, 1, 1), position=[0, 0, 2])
    edited_scene = edit(
        scene(node("Hull", "Node3D", node("Plain", "Node", body), rotation=[0, 90, 0], scale=[3, 2, 5]))
    )
    assert bounds(edited_scene, "%Body") == pytest.approx(np.array([[1.5, -0.5, -0.5], [2.5, 0.5, 0.5]]))
    (finding,) = check_tree(edited_scene.tree)
    assert "scale of /root/Hull, so the mesh and the collider differ" in finding.diagnostic.message


def test_the_edit_world_is_never_stepped_and_writes_nothing_back(edit, space):
    data = space.scene(space.body("Body", "RigidBody", (0, 5), space.ball(1), linearVelocity=space.vector(3, 0)))
    edited_scene = edit(copy.deepcopy(data))
    with pytest.raises(AssertionError):
        edited_scene.physics.step()
    assert space.read(bounds(edited_scene).mean(axis=0)) == pytest.approx([0, 5], abs=1e-6)
    assert edited_scene.document.file.data == data


def test_scope_is_own_and_descendants_or_else_the_nearest_body_above(edit):
    sensor = node("Sensor", "Area3D", collider=box(1, 1, 1))
    edited_scene = edit(
        scene(node("Body", "StaticBody3D", mesh(), sensor, collider=box(1, 1, 1)), node("Bare", "Node3D"))
    )

    def scope(path):
        return [body.name for body in edited_scene.physics.bodies_for_selection([edited_scene.tree.find(path)])]

    assert [scope(path) for path in ("Body", "%Sensor", "%Mesh", "Bare")] == [
        ["Body", "Sensor"],
        ["Sensor"],
        ["Body"],
        [],
    ]


def test_bullet_is_restarted_once_unused_shapes_accumulate(edit, monkeypatch):
    monkeypatch.setattr(bullet, "_DEAD_SHAPE_BYTES", 20_000)
    edited_scene = edit(scene(node("Body", "StaticBody3D", collider=box(1, 1, 1))))
    first = edited_scene.physics.colliders.backend
    for width in range(2, 20):
        change(edited_scene, "Body", "collider", box(width, 1, 1))
        assert bounds(edited_scene)[1, 0] == pytest.approx(width / 2)
    assert edited_scene.physics.colliders.backend is not first


def test_identical_bodies_that_are_restored_together_each_get_their_own_engine_body(edit, space):
    edited_scene = edit(space.scene(*(space.block(f"B{x}", (3 * x, 0), (1, 1)) for x in range(6))))
    hierarchy.delete(edited_scene, [edited_scene.tree.find(name) for name in ("B4", "B0", "B2")])
    edited_scene.document.undo()
    duplicate.duplicate(edited_scene, [edited_scene.tree.find(name) for name in ("B1", "B5")])
    for x in range(6):
        hit = edited_scene.physics.cast_ray(space.vector(3 * x, 5), space.vector(0, -1), 9 * space.metre)
        assert space.where(hit.node)[0] == 3 * x
