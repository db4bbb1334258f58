"""A 3D level in a client that belongs to the caller."""

from contextlib import ExitStack

import numpy as np
import pytest

import diorama
from diorama.runtime.physics.bullet.client import pybullet
from tests.support.loaders import level_of, loaded
from tests.support.scenes import box, mesh, node, scene
from tests.support.spaces import SPACE_3D as SPACE
from tests.support.surfaces import grid, hills, mesh_collider


def level(*children, **header):
    return level_of(scene(*children, **header))


def own_box(client, at, velocity, **dynamics):
    shape = client.createCollisionShape(client.GEOM_BOX, halfExtents=[0.2] * 3)
    body = client.createMultiBody(1, shape, basePosition=at)
    client.changeDynamics(body, -1, linearDamping=0, localInertiaDiagonal=[9] * 3, **dynamics)
    client.resetBaseVelocity(body, velocity)
    return body


@pytest.mark.parametrize(("up", "convert"), [("y", lambda x, y, z: (x, y, z)), ("z", lambda x, y, z: (x, -z, y))])
def test_positions_velocities_and_gravity_follow_the_up_axis(up, convert):
    props = {"mass": 6, "linearVelocity": [4, 5, 6], "angularVelocity": [7, 8, 9]}
    crate = node("Crate", "RigidBody3D", position=[1, 2, 3], collider=box(1, 2, 3), **props)
    with loaded(level(crate, physics={"gravity": [1, -5, 2]}), up) as world:
        client, body = world.client, world.bodies["/root/Crate"]
        settings = client.getPhysicsEngineParameters()
        assert [settings[f"gravityAcceleration{axis}"] for axis in "XYZ"] == list(convert(1, -5, 2))
        assert client.getBasePositionAndOrientation(body) == (convert(1, 2, 3), (0, 0, 0, 1))
        assert client.getBaseVelocity(body) == (convert(4, 5, 6), convert(7, 8, 9))
        assert client.getDynamicsInfo(body, -1)[0] == 6
        assert client.getDynamicsInfo(body, -1)[2] == pytest.approx(np.abs(convert(6.5, 5, 2.5)))


def test_other_clients_and_the_caller_s_bodies_and_settings_stay_and_a_level_can_be_added_twice():
    balloon = SPACE.body("Balloon", "RigidBody", (0, 0), SPACE.ball(0.1), gravityScale=-0.5, enabled=False)
    with ExitStack() as stack:
        other, world = (stack.enter_context(loaded(level(physics={"gravity": [0, 0, 0]}))) for _ in range(2))
        client = world.client
        client.setPhysicsEngineParameter(numSolverIterations=7)
        own = own_box(client, (5, 0, 0), (0, 0, 0))
        balloons = [diorama.add_to_pybullet(level(balloon), client.id)["/root/Balloon"] for _ in range(2)]
        world.run(60)
        assert [client.getBaseVelocity(it)[0][2] for it in (own, *balloons)] == pytest.approx([-9.81, 4.905, 4.905])
        assert client.getPhysicsEngineParameters()["numSolverIterations"] == 7
        assert (other.client.getNumBodies(), other.client.getPhysicsEngineParameters()["gravityAccelerationZ"]) == (
            0,
            0,
        )


@pytest.mark.parametrize(("floor", "own", "friction"), [(0.5, 0.5, 0.5), (0.15, 0.5, 0.15), (0.5, 0.9, 0.9)])
def test_the_caller_s_body_slides_by_diorama_s_rule(floor, own, friction):
    with loaded(level(SPACE.floor(friction=floor))) as world:
        body = own_box(world.client, (0, 0, 0.2), (2, 0, 0), lateralFriction=own)
        world.run(120)
        distance = world.client.getBasePositionAndOrientation(body)[0][0]
        assert distance == pytest.approx(2**2 / (2 * friction * 9.81), rel=0.05)


@pytest.mark.parametrize("floor", [0, 0.8])
def test_the_caller_s_body_bounces_by_its_own_restitution_and_is_never_flung(floor):
    crate = SPACE.body("Crate", "RigidBody", (5, 1), SPACE.box(1, 1))
    with loaded(level(SPACE.floor(restitution=floor), crate, physics={"gravity": [0, 0, 0]})) as world:
        body = own_box(world.client, (0, 0, 0.5), (0, 0, -2), restitution=0.7)
        world.run(30)
        assert world.client.getBaseVelocity(body)[0][2] == pytest.approx(1.4, abs=0.2)


def test_an_area_blocks_nothing_and_can_be_asked_what_is_in_it():
    with loaded(level(SPACE.body("Goal", "Area", (0, 0), SPACE.box(2, 2)))) as world:
        body = own_box(world.client, (0, 0, 1.5), (0, 0, 0))
        world.run(30)
        assert world.client.getBaseVelocity(body)[0][2] == pytest.approx(-9.81 / 2)
        assert world.client.getClosestPoints(world.bodies["/root/Goal"], body, 0)


def test_a_body_rests_on_terrain():
    terrain = node("Terrain", "Terrain3D", size=[9, 9], maxHeight=0.01, resolution=9)
    land = node("Land", "StaticBody3D", terrain, collider={"shape": "heightfield"}, position=[0, 2, 0])
    with loaded(level(land, SPACE.body("Crate", "RigidBody", (0, 3), box(1, 1, 1)))) as world:
        world.run(60)
        assert world.pose("/root/Crate")[:3] == pytest.approx([0, 2.5, 0], abs=0.03)


@pytest.mark.parametrize("up", "yz")
def test_a_camera_image_shows_meshes_in_their_colours_and_no_areas_or_invisible_walls(up):
    def painted(name, color, x, **props):
        return mesh(name, material={"color": color}, position=[x, 0, 0], **props)

    offset = box(1, 1, 1, offset=[0, 3, 0])
    copies = {"size": [0.5, 0.5, 0.5], "transforms": [[-3, 0, 0]]}
    children = [
        node("Plain", "RigidBody3D", painted("A", "#ff0000", 0), position=[-3, 0, 0], collider=offset, gravityScale=0),
        node("Pair", "RigidBody3D", painted("B", "#00ff00", -1), painted("C", "#0000ff", 1), collider=offset),
        node("Scenery", "InstancedMesh3D", material={"color": "#ffff00"}, scale=[-1, 1, 1], **copies),
        painted("Hidden", "#ffffff", 0, visible=False),
        node("Wall", "StaticBody3D", position=[0, 0, 2], collider=box(9, 9, 0.1)),
        node("Area", "Area3D", position=[0, 0, 3], collider=box(9, 9, 0.1)),
    ]
    with loaded(level(*children), up) as world:
        client, axes = world.client, world.axes
        view = client.computeViewMatrix(axes @ (0, 0, 100), (0, 0, 0), axes @ (0, 1, 0))
        projection = client.computeProjectionMatrixFOV(np.degrees(0.08), 1, 1, 200)
        _, _, pixels, _, bodies = client.getCameraImage(80, 80, view, projection, lightDirection=axes @ (0, 0, 1))
        row = np.reshape(pixels, (80, 80, 4))[40, [10, 30, 50, 70], :3]
        assert (row > 128).tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0]]
        assert np.reshape(bodies, (80, 80))[40, 40] == -1


def test_a_wrong_up_axis_or_client_is_named():
    with pytest.raises(ValueError, match='up must be "y" or "z"'):
        diorama.add_to_pybullet(level(), up="x")
    gone = pybullet.connect(pybullet.DIRECT)
    pybullet.disconnect(gone)
    with pytest.raises(ValueError, match=f"pybullet has no client {gone}"):
        diorama.add_to_pybullet(level(), gone)


def test_a_level_after_a_reset_inherits_no_collision_exception():
    weld = node("Weld", "Joint3D", target="../../Floor", targetAnchor=[0, 2, 0])
    with loaded(level(SPACE.floor(), SPACE.body("Crate", "RigidBody", (0, 1.5), box(1, 1, 1), weld))) as world:
        world.client.resetSimulation()
        crate = SPACE.body("Crate", "RigidBody", (0, 1.5), box(1, 1, 1))
        world.bodies = diorama.add_to_pybullet(level(SPACE.floor(), crate), world.client.id)
        world.run(90)
        assert world.pose("/root/Crate")[1] == pytest.approx(0.5, abs=0.01)


def test_a_mesh_that_is_too_large_for_one_call_collides_and_pybullet_prints_nothing(capfd):
    ground = node("Hills", "StaticBody3D", collider=mesh_collider(*grid(110, 100, hills)))
    with loaded(level(ground), "y") as world:
        hit = world.client.rayTest((4.7, 9, 0), (4.7, -9, 0))[0]
        assert (hit[0], hit[3][1]) == (world.bodies["/root/Hills"], pytest.approx(1, abs=0.02))
    assert capfd.readouterr().out == ""
