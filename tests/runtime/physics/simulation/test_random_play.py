"""Random joints, live writes and frees in a running game."""

import random

import numpy as np
import pytest

from diorama.runtime.game import Game
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.physics.joints import Joint
from diorama.runtime.scene.problems import SceneError
from tests.support.scenes import advance, build, node

KINDS = ["RigidBody"] * 4 + ["StaticBody", "CharacterBody", "Area"]


def random_change(rng, space, game, step):
    bodies, joints = game.tree.of_type(Body)[1:], game.tree.of_type(Joint)
    body, other = rng.sample(bodies, 2)
    types = list(type(joints[0]).type.choices) if joints else ["rope"]
    writes = {
        "mass": rng.choice([0.5, 30]),
        "enabled": rng.random() < 0.7,
        "fixedRotation": rng.random() < 0.3,
        "gravityScale": rng.choice([0, 1, 2]),
        "friction": rng.choice([0, 0.5, 1]),
        "restitution": rng.choice([0, 0.6]),
        "linearVelocity": tuple(space.vector(rng.uniform(-9, 9), rng.uniform(-9, 9))),
        "position": tuple(np.add(body.position, space.vector(rng.uniform(-0.3, 0.3), 0.2)).tolist()),
        "collider": body.collider | {"offset": tuple(space.vector(0, rng.uniform(0, 0.1)))},
        "type": rng.choice(types),
        "limits": rng.choice([(), (-20, 20), (0, 0)]),
        "motorSpeed": rng.choice([0, 2, -2]),
        "collide": rng.random() < 0.5,
        "length": rng.uniform(1, 4) * space.metre,
    }
    match rng.choice(["write"] * 6 + ["join"] * 3 + ["free"]):
        case "write":
            chosen = rng.choice([body, *joints[-2:]])
            prop = rng.choice(sorted(writes.keys() & chosen.fields.keys()))
            chosen.set(prop, writes[prop])
        case "join":
            anchor = np.linalg.inv(other.world_matrix) @ body.world_matrix[:, 3]
            props = {"type": writes["type"], "target": other.path, "targetAnchor": anchor[: space.dimension].tolist()}
            try:
                game.spawn(node(f"J{step}", f"Joint{space.dimension}D", **props), body)
            except SceneError as refusal:
                assert refusal.problems[0].code == "axes-disagree"
        case "free":
            rng.choice([*joints, body] if len(bodies) > 5 else joints or [game.tree.root]).queue_free()


def run(space, seed):
    rng = random.Random(seed)
    shapes = [space.ball(0.4), space.box(0.8, 0.5), space.capsule(0.2, 0.5)]
    bodies = [
        space.body(f"B{n}", rng.choice(KINDS), (n % 4 * 1.5, 1 + n // 4 * 1.5), rng.choice(shapes)) for n in range(10)
    ]
    with Game(build(space.scene(space.floor(), *bodies))) as game:
        for step in range(60):
            random_change(rng, space, game, step)
            advance(game, 3)
            assert np.abs(game.tree.poses.rigid).max() < 200 * space.metre
        return np.array([body.rigid_pose for body in game.tree.of_type(Body)])


@pytest.mark.parametrize("seed", range(3))
def test_random_changes_to_a_running_game_break_nothing_and_are_deterministic(space, seed):
    assert np.array_equal(run(space, seed), run(space, seed))
