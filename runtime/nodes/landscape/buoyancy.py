"""Buoyancy and water drag, computed on a collider that is divided into small blocks."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry import rotations, shapes
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.shapes import Shape
from diorama.runtime.nodes.physics.bodies import RigidBody3D
from diorama.runtime.nodes.protocols import GameContext

WATER_DENSITY = 1000.0  # kg/m³
MAX_LIFT = 4.0  # in multiples of gravity; without a limit, a cork would shoot out of the water

_BLOCKS_PER_SIDE = 6


class VolumeBlocks(NamedTuple):
    centres: Array  # in the shape's own space
    volumes: Array
    half_extents: Array  # half the size of each block


@lru_cache(maxsize=64)
def volume_blocks(shape: Shape) -> VolumeBlocks:
    if isinstance(shape, shapes.Compound):
        parts = [(volume_blocks(it.shape), np.array(it.frame)) for it in shape.parts]
        return VolumeBlocks(
            np.concatenate([frame[:3] + rotations.rotate(frame[3:], it.centres) for it, frame in parts]),
            np.concatenate([it.volumes for it, _ in parts]),
            np.concatenate([it.half_extents @ np.abs(rotations.to_matrix(frame[3:])).T for it, frame in parts]),
        )
    outline, scale = shape.wireframe()
    surface = outline.fill.transformed(np.diag([*scale, 1])).flat_shaded
    low = surface.bounds[0]
    block_size = np.ptp(surface.bounds, axis=0) / _BLOCKS_PER_SIDE
    centres = low + (np.indices([_BLOCKS_PER_SIDE] * 3).reshape(3, -1).T + 0.5) * block_size
    normals = surface.normals[::3]
    offsets = np.sum(normals * surface.vertices[::3], axis=1)
    inside = centres[(centres @ normals.T <= offsets + 1e-9).all(axis=1)]
    inside = inside if len(inside) else np.zeros((1, 3))
    return VolumeBlocks(
        inside, np.full(len(inside), shape.volume / len(inside)), np.tile(block_size / 2, (len(inside), 1))
    )


def apply_buoyancy(game: GameContext, body: RigidBody3D, surface_at: Callable[[Array], Array], drag: float) -> None:
    """Applies one step of buoyancy and drag to a body."""
    shape = game.physics.shape_of(body).shape
    gravity = -float(game.physics.gravity[1])
    pose = game.physics.shape_pose_of(body)
    blocks = volume_blocks(shape)
    axes = rotations.to_matrix(pose[3:])
    centres = pose[:3] + blocks.centres @ axes.T
    depths = surface_at(centres) - centres[:, 1]
    submerged = blocks.volumes * np.clip(depths / (2 * blocks.half_extents @ np.abs(axes[1])) + 0.5, 0, 1)
    if not (volume := float(submerged.sum())):
        return
    lift = min(WATER_DENSITY * volume * body.buoyancy / body.mass, MAX_LIFT)
    apply_water_drag(body, drag * min(max(volume / shape.volume, lift), 1) * game.dt)
    game.physics.apply_impulse(
        body, np.array([0, lift * gravity * body.mass * game.dt, 0]), submerged @ centres / volume
    )


def apply_water_drag(body: RigidBody3D, amount: float) -> None:
    """Damps a body's velocity. Bobbing and rolling make waves, so they are damped more than gliding."""
    x, y, z = body.linear_velocity
    factor = math.exp(-amount)
    body.linear_velocity = (x * factor, y * factor**2, z * factor)
    body.angular_velocity = tuple(part * factor**2 for part in body.angular_velocity)
