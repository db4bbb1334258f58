"""Bodies and shapes in a glTF export."""

import numpy as np
import pytest

from diorama.runtime.physics.world import PhysicsWorld
from tests.support.gltf import export
from tests.support.models import arch, save, save_sign
from tests.support.scenes import box, node, scene


def triangles_of(glb, shape):
    (primitive,) = glb.json["meshes"][shape[shape["type"]]["mesh"]]["primitives"]
    return glb.corners(primitive).reshape(-1, 3, 3)


def test_each_kind_of_body(tmp_path):
    motion = {"mass": 5, "gravityScale": 0.5, "linearVelocity": [1, 2, 3], "angularVelocity": [0, 4, 0]}
    glb = export(
        tmp_path,
        scene(
            node("Ice", "StaticBody3D", collider=box(1, 1, 1), friction=0.1, restitution=0.7),
            node("Ball", "RigidBody3D", collider=box(1, 1, 1, offset=[0, 1, 0]), **motion),
            node("Upright", "RigidBody3D", collider=box(1, 1, 1), fixedRotation=True),
            node("Hero", "CharacterBody3D", collider=box(1, 1, 1)),
            node("Goal", "Area3D", collider=box(1, 1, 1)),
            node("Off", "StaticBody3D", collider=box(1, 1, 1), enabled=False),
        ),
    )
    assert glb.physics("Ice") == {"motion": {"type": "static"}}
    materials = glb.json["extensions"]["OMI_physics_body"]["physicsMaterials"]
    ice = materials[glb.physics("IceShape")["collider"]["physicsMaterial"]]
    assert ice == {"staticFriction": 0.1, "dynamicFriction": 0.1, "restitution": 0.7}
    assert glb.physics("Ball")["motion"] == {
        "type": "dynamic",
        "mass": 5,
        "gravityFactor": 0.5,
        "centerOfMass": [0, 1, 0],
        "linearVelocity": [1, 2, 3],
        "angularVelocity": [0, 4, 0],
    }
    assert min(glb.physics("Upright")["motion"]["inertiaDiagonal"]) > 1e6
    assert glb.physics("Hero") == {"motion": {"type": "kinematic"}}
    assert glb.physics("Goal") == {"trigger": {"nodes": [glb.index("GoalShape")]}}
    assert glb.physics("GoalShape") == {"trigger": {"shape": 0}}
    assert not glb.physics("Off") and not glb.shapes("Off")
    assert len(glb.json["extensions"]["OMI_physics_shape"]["shapes"]) == 1


def test_a_compound_has_a_collider_for_each_part(tmp_path):
    parts = [
        {"shape": "capsule", "radius": 0.25, "height": 1, "offset": [2, 0, 0], "rotation": [0, 0, 90]},
        {"shape": "cylinder", "radius": 0.5, "height": 3},
        {"shape": "sphere", "radius": 2},
    ]
    glb = export(tmp_path, scene(node("Body", "StaticBody3D", collider={"shape": "compound", "parts": parts})))
    assert [it[it["type"]] for it in glb.shapes("Body")] == [
        {"radius": 0.25, "height": 1.5},
        {"radius": 0.5, "radiusTop": 0.5, "radiusBottom": 0.5, "height": 3},
        {"radius": 2},
    ]
    assert glb.world("BodyShape") @ (0, 1, 0, 1) == pytest.approx([1, 0, 0, 1], abs=1e-5)


@pytest.mark.parametrize("scale", [[1, 1, 1], [-1, 1, 1]])
def test_terrain_collides_on_the_same_triangles(tmp_path, scale):
    terrain = node("Hills", "Terrain3D", size=[20, 10], resolution=8, maxHeight=8, scale=scale)
    glb = export(tmp_path, scene(node("Land", "StaticBody3D", terrain, collider={"shape": "heightfield"})))
    (top,) = (triangles_of(glb, it) for it in glb.shapes("Land"))
    assert (np.cross(top[:, 1] - top[:, 0], top[:, 2] - top[:, 0])[:, 1] > 0).all()
    matrix, world = glb.world("LandShape"), PhysicsWorld(glb.tree, simulate=False)
    centres = top.mean(axis=1) @ matrix[:3, :3].T + matrix[:3, 3]
    distances = [world.cast_ray(np.add(centre, (0, 5, 0)), (0, -1, 0), 10).distance for centre in centres]
    world.close()
    assert distances == pytest.approx([5] * len(centres), abs=1e-3)


def test_only_an_open_mesh_collides_from_behind_too(tmp_path):
    save(tmp_path / "arch.glb", arch())
    save_sign(tmp_path / "sign.gltf")
    bodies = [
        node(name, "StaticBody3D", node("Look", "ModelInstance3D", model=name), collider={"shape": "auto"})
        for name in ("arch.glb", "sign.gltf")
    ]
    glb = export(tmp_path, scene(bodies[0] | {"name": "Arch"}, bodies[1] | {"name": "Sign"}))
    assert [it["type"] for it in glb.shapes("Arch")] == ["trimesh"]
    front, back = (triangles_of(glb, it) for it in glb.shapes("Sign"))
    assert np.array_equal(front, back[:, ::-1])


def test_2d_bodies_are_in_metres_with_y_up(tmp_path):
    outline = [0, 0, 200, 0, 200, 100, 100, 100, 100, 200, 0, 200]
    glb = export(
        tmp_path,
        scene(
            node("Ledge", "StaticBody2D", collider=box(200, 20, oneWay=True)),
            node("Ell", "StaticBody2D", collider={"shape": "polygon", "vertices": outline}),
            node("Ball", "RigidBody2D", collider=box(9, 9), linearVelocity=[100, 200], angularVelocity=3),
            dimension=2,
        ),
    )
    assert glb.shapes("Ledge") == [{"type": "box", "box": {"size": [2, 0.2, 1]}}]
    prisms = np.vstack([triangles_of(glb, it) for it in glb.shapes("Ell")])
    assert np.linalg.det(prisms).sum() / 6 == pytest.approx(3)  # the volume, if every face points outward
    corners = prisms.reshape(-1, 3) + glb.world("EllShape")[:3, 3]
    assert [*corners.min(axis=0), *corners.max(axis=0)] == pytest.approx([0, -2, -0.5, 2, 0, 0.5], abs=1e-5)
    motion = glb.physics("Ball")["motion"]
    assert (motion["linearVelocity"], motion["angularVelocity"]) == ([1, -2, 0], [0, 0, -3])
    assert "oneWay" in glb.warnings and "holds in the plane" in glb.warnings


def test_layers_become_collision_filters(tmp_path):
    glb = export(
        tmp_path,
        scene(
            node("Plain", "StaticBody3D", collider=box(1, 1, 1)),
            node("Goal", "Area3D", collider=box(1, 1, 1), collisionLayer=["goals"], collisionMask=["player"]),
            node("Ghost", "RigidBody3D", collider=box(1, 1, 1), collisionMask=[]),
        ),
    )
    filters = glb.json["extensions"]["OMI_physics_body"]["collisionFilters"]
    roles = [next(iter(glb.physics(f"{name}Shape").values())) for name in ("Plain", "Goal", "Ghost")]
    assert [filters[it["collisionFilter"]] for it in roles] == [
        {"collisionSystems": ["default"]},
        {"collisionSystems": ["goals"], "collideWithSystems": ["player"]},
        {"collisionSystems": ["default"], "notCollideWithSystems": ["default", "goals", "player"]},
    ]
