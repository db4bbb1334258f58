"""Lifts a rigid body up a step, which a character body climbs by itself."""

import math

import numpy as np

from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.navigation.agent import Agent
from diorama.runtime.nodes.physics.bodies import RigidBody
from diorama.runtime.nodes.protocols import GameContext

_LOOK_AHEAD_RADII = 1.5  # far enough for the corner of a box
_LEVEL_COSINE = 0.98
_CLEARANCE_METRES = 0.03


def hop_up_step(game: GameContext, body: RigidBody, agent: Agent, feet: Array, heading: Array) -> None:
    """Gives the body the upward speed that takes it onto a step just ahead, if there is one."""
    up, ahead = np.array(body.up), _LOOK_AHEAD_RADII * agent.radius
    clearance = _CLEARANCE_METRES * body.scene_units_per_metre
    highest = agent.step_height + ahead * agent.max_gradient  # on stairs, the step after next may be in view
    start = feet + normalized(heading) * ahead + up * highest
    hit = game.physics.cast_ray(start, -up, highest - clearance, static_only=True, for_body=body)
    if hit and hit.distance > 0 and hit.normal @ up > _LEVEL_COSINE:
        gravity = abs(game.physics.gravity[1] * body.gravity_scale)
        speed = math.sqrt(2 * gravity * (highest - hit.distance + clearance))
        x, y, *rest = body.linear_velocity
        body.linear_velocity = (x, max(y * up[1], speed) * up[1], *rest)
