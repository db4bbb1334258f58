"""Walkable surfaces of small levels, in metres with y up for both dimensions."""

import math

import numpy as np

from diorama.runtime.navigation.agent import Agent
from diorama.runtime.navigation.snapshot import take_snapshot
from diorama.runtime.navigation.surface import WalkableSurface
from tests.support.scenes import box, node


def agent_in(space, radius=0.4, height=1.8, max_slope=45, step_height=0.35):
    return Agent(radius * space.metre, height * space.metre, max_slope, step_height * space.metre)


def snapshot_of(level, *filters):
    """Takes a game or an edited scene."""
    return take_snapshot(level.tree, level.physics, *filters)


def surface_of(level, agent, **options):
    return WalkableSurface.build(snapshot_of(level), agent, **options)


def random_collider(rng, space):
    """Returns a collider of any kind that needs no other node, between about 0.5 m and 3 m across."""

    def sizes(count=space.dimension):
        return (rng.uniform(0.5, 3, count) * space.metre).tolist()

    radius, height = np.divide(sizes(2), 2).tolist()
    primitives = [
        box(*sizes()),
        space.ball(radius / space.metre),
        {"shape": "capsule", "radius": radius, "height": height},
    ]
    if space.dimension == 3:
        points = rng.uniform(-1.5, 1.5, 24).tolist()
        primitives += [
            {"shape": "cylinder", "radius": radius, "height": height},
            {"shape": "convex", "vertices": points},
        ]
        surface = {"shape": "trimesh", "vertices": points[:12], "indices": [0, 1, 2, 0, 2, 3]}
    else:
        angles = np.arange(7) * math.tau / 7
        star = (np.column_stack([np.cos(angles), np.sin(angles)]) * np.array(sizes(7))[:, None] / 2).ravel().tolist()
        primitives.append({"shape": "polygon", "vertices": star})
        surface = {"shape": "chain", "vertices": star[:8]}
    parts = [it | {"offset": np.divide(sizes(), 2).tolist()} for it in rng.choice(primitives, 2)]
    return rng.choice([*primitives, surface, {"shape": "compound", "parts": parts}])


def random_level(rng, space, count, side, *others, top_down=False):
    """A square floor with obstacles of every kind on it, of which a third are tilted."""
    bodies = (
        []
        if top_down
        else [
            node(
                "Floor",
                f"StaticBody{space.dimension}D",
                position=space.vector(0, -0.5),
                collider=box(*np.multiply((side, 1, side)[: space.dimension], space.metre).tolist()),
            )
        ]
    )
    for number in range(count):
        x, z = rng.uniform(-side / 2, side / 2, 2).tolist()
        turn = (rng.uniform(-180, 180, 3) * (1 if number % 3 == 0 else (0, 1, 0))).tolist()
        position = space.vector(x, z if top_down else rng.uniform(-0.5, 1.5))
        if space.dimension == 3:
            position[2] = z
        rotation = turn if space.dimension == 3 else turn[0]
        collider = random_collider(rng, space)
        bodies.append(
            node(
                f"Obstacle{number}",
                f"StaticBody{space.dimension}D",
                position=position,
                rotation=rotation,
                collider=collider,
            )
        )
    return space.scene(*bodies, *others)
