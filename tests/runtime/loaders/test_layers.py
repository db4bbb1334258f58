"""Collision layers in a caller's pymunk space or pybullet client."""

import pymunk
import pytest

import diorama
from tests.support.layered_levels import layered_level
from tests.support.loaders import level_of, loaded, new_client
from tests.support.spaces import SPACE_3D


@pytest.mark.parametrize("seed", [0, *(pytest.param(it, marks=pytest.mark.long) for it in range(1, 20))])
@pytest.mark.parametrize("filter_mode", [0, 1])
def test_the_same_pairs_meet_as_in_diorama(space, seed, filter_mode):
    data, meets = layered_level(space, seed, count=12)
    with loaded(level_of(data)) as world:
        if space.dimension == 3:
            world.client.setPhysicsEngineParameter(collisionFilterMode=filter_mode)
        world.run(20)
        assert [space.read(world.pose(f"/root/Top{it}"))[1] > 0.1 for it in range(len(meets))] == meets


def test_a_bouncy_pad_lets_through_what_it_does_not_meet():
    ball = SPACE_3D.body("Ball", "RigidBody", (0, 0.5), SPACE_3D.ball(0.25), collisionMask=["default"])
    with loaded(level_of(SPACE_3D.scene(SPACE_3D.floor(restitution=0.8, collisionLayer=["pads"]), ball))) as world:
        world.run(40)
        assert world.pose("/root/Ball")[1] < -1


def test_too_many_layers_are_named(space):
    level = level_of(
        space.scene(*(space.block(f"B{it}", (it, 0), (1, 1), collisionLayer=[f"{it:02}"]) for it in range(34)))
    )
    client = new_client()
    with pytest.warns(diorama.LeftOutWarning, match="more pairs collide: /root/B(28|30)"):
        diorama.add_to_pybullet(level, client.id) if space.dimension == 3 else diorama.add_to_pymunk(
            level, pymunk.Space()
        )
    client.disconnect()
