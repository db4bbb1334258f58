"""Buoyancy and water drag, computed on a collider that is divided into small blocks."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from runtime.geometry import rotations, shapes
from runtime.geometry.rotations import Array
from runtime.geometry.shapes import Shape
from runtime.nodes.bodies import RigidBody3D

if TYPE_CHECKING:
    from runtime.game import Game


DENSITY = 1000.0  # kg/m³
STRONGEST_LIFT = 4.0  # in multiples of gravity; without a limit, a cork would shoot out of the water

_BLOCKS_A_SIDE = 6


class Blocks(NamedTuple):
    centres: Array  # in the shape's own space
    volumes: Array
    sides: Array  # half the size of each block


@lru_cache(maxsize=64)
def blocks_of(shape: Shape) -> Blocks:
    if isinstance(shape, shapes.Compound):
        parts = [(blocks_of(it.shape), np.array(it.frame)) for it in shape.parts]
        return Blocks(
            np.concatenate([frame[:3] + rotations.rotate(frame[3:], it.centres) for it, frame in parts]),
            np.concatenate([it.volumes for it, _ in parts]),
            np.concatenate([it.sides @ np.abs(rotations.to_matrix(frame[3:])).T for it, frame in parts]),
        )
    outline, scale = shape.outline()
    surface = outline.fill.transformed(np.diag([*scale, 1])).faceted
    low = surface.bounds[0]
    block_size = np.ptp(surface.bounds, axis=0) / _BLOCKS_A_SIDE
    centres = low + (np.indices([_BLOCKS_A_SIDE] * 3).reshape(3, -1).T + 0.5) * block_size
    normals = surface.normals[::3]
    offsets = np.sum(normals * surface.vertices[::3], axis=1)
    inside = centres[(centres @ normals.T <= offsets + 1e-9).all(axis=1)]
    inside = inside if len(inside) else np.zeros((1, 3))
    return Blocks(inside, np.full(len(inside), shape.volume / len(inside)), np.tile(block_size / 2, (len(inside), 1)))


def buoy(game: Game, body: RigidBody3D, surface_at: Callable[[Array], Array], drag: float) -> None:
    """Applies one step of buoyancy and drag to a body."""
    collider = game.physics.colliders.by_node[body]
    gravity = -float(game.physics.gravity[1])
    pose = game.physics.colliders.pose_of(collider)
    blocks = blocks_of(collider.placed.shape)
    axes = rotations.to_matrix(pose[3:])
    centres = pose[:3] + blocks.centres @ axes.T
    depths = surface_at(centres) - centres[:, 1]
    submerged = blocks.volumes * np.clip(depths / (2 * blocks.sides @ np.abs(axes[1])) + 0.5, 0, 1)
    if not (volume := float(submerged.sum())):
        return
    lift = min(DENSITY * volume * body.buoyancy / body.mass, STRONGEST_LIFT)
    slow(body, drag * min(max(volume / collider.placed.shape.volume, lift), 1) * game.dt)
    game.physics.push(body, np.array([0, lift * gravity * body.mass * game.dt, 0]), submerged @ centres / volume)


def slow(body: RigidBody3D, amount: float) -> None:
    """Damps a body's velocity. Bobbing and rolling make waves, so they are damped more than gliding."""
    x, y, z = body.linear_velocity
    factor = math.exp(-amount)
    body.linear_velocity = (x * factor, y * factor**2, z * factor)
    body.angular_velocity = tuple(part * factor**2 for part in body.angular_velocity)
