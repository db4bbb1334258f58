"""A level of many pairs with random collision layers, in which a body falls unless it meets the one below."""

import random

from diorama.runtime.nodes.physics.collision_layers import CollisionFilter


def layered_level(space, seed=0, count=16, names=("default", "foes", "walls", "shots")):
    """Returns the scene, and for each pair whether its bodies meet. Every other base is a rigid body that floats."""
    chance, bodies, meets = random.Random(seed), [], []

    def layers():
        own = chance.sample(names, chance.choice([0, 1, 1, 1, 1, 1, 2, 2]))
        mask = chance.choice([None, chance.sample(names, chance.randrange(len(names)))])
        own_filter = CollisionFilter(frozenset(own), None if mask is None else frozenset(mask))
        return own_filter, {"collisionLayer": own, "collisionMask": mask}

    for index in range(count):
        (ours, top), (theirs, base) = layers(), layers()
        held = {"kind": "StaticBody"} if index % 2 else {"kind": "RigidBody", "gravityScale": 0, "mass": 50}
        bodies.append(space.body(f"Top{index}", "RigidBody", (2 * index, 0.25), space.box(0.5, 0.5), **top))
        bodies.append(space.body(f"Base{index}", at=(2 * index, -0.5), collider=space.box(1, 1), **held, **base))
        meets.append(ours.meets(theirs))
    assert True in meets and False in meets
    return space.scene(*bodies), meets
