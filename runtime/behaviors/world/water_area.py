"""The WaterArea behaviour, which makes a 2D area water."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from diorama.runtime.behaviors.helpers import behavior_warning
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.tiles.pieces import ConvexPieces
from diorama.runtime.geometry.tiles.shape import TileGrid
from diorama.runtime.nodes.controllers.character_2d import CharacterController2D
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.physics.bodies import Area2D, Body, CharacterBody2D, RigidBody2D
from diorama.runtime.nodes.protocols import GameContext, Physics
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number

_COLUMNS = (np.arange(7) + 0.5) / 7  # the fractions of a body's width at which its depth is measured


class WaterArea(Behavior):
    """On an area: floats the rigid bodies in it, slows whatever moves through it, and lets the player swim."""

    category = "Physical"
    dimension = 2
    incanto = Incanto.NO

    buoyancy = Number(
        2.0,
        "The lift on a sunken rigid body, as a multiple of its weight. At 2 it floats half under.",
        minimum=0,
        maximum=10,
    )
    drag = Number(4.0, "How fast it slows what is in it.", unit="/s", minimum=0)
    swimming = Flag(True, "Lets the player jump again and again while in it.")
    sink_speed = Number(90.0, "How fast the player sinks.", unit="px/s", minimum=0, step=1, when=lambda it: it.swimming)

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if not isinstance(self.node, Area2D):
            yield behavior_warning("needs-area", "WaterArea goes on an Area2D.")

    def fixed_update(self, game: GameContext) -> None:
        area = self.node
        if not isinstance(area, Area2D):
            return
        for body in game.physics.overlapping(area, self._movable_bodies()):
            share, centre = _submerged_part(game, area, body)
            kept = math.exp(-self.drag * math.sqrt(share) * game.dt)  # the surface slows even what barely dips in
            if isinstance(body, RigidBody2D):
                body.linear_velocity = tuple(part * kept for part in body.linear_velocity)
                body.angular_velocity *= kept
                weight = game.physics.gravity * body.mass * body.gravity_scale
                game.physics.apply_impulse(body, -weight * self.buoyancy * share * game.dt, centre)
            elif isinstance(body, CharacterBody2D):
                body.velocity = tuple(part * kept for part in body.velocity)
                if self.swimming:
                    self._let_swim(game, body, share)

    def _let_swim(self, game: GameContext, body: CharacterBody2D, share: float) -> None:
        for controller in body.children:
            if isinstance(controller, CharacterController2D) and controller.can_jump:
                controller.note_water(game)
                x, y = body.velocity
                gain = game.physics.gravity[1] * controller.fall_gravity * game.dt  # which the controller then adds
                body.velocity = (x, y - max(y + gain - self.sink_speed, 0) * share)

    def _movable_bodies(self) -> list[Body]:
        return [*self.node.tree.of_type(RigidBody2D), *self.node.tree.of_type(CharacterBody2D)]


def _submerged_part(game: GameContext, area: Body, body: Body) -> tuple[float, Array]:
    """Returns the share of a body that is in an area, and the centre of that part, from some vertical slices.

    The engine moves a body before it applies forces. So the depth is that of one step later, or bobbing would grow.
    """
    physics = game.physics
    sinking = body.linear_velocity[1] * game.dt if isinstance(body, RigidBody2D) else 0.0
    low, high = box = physics.bounds_of(body) + np.array([0, sinking, 0])
    xs = low[0] + _COLUMNS * (high[0] - low[0])
    body_tops, body_bottoms = (ys + sinking for ys in _world_pieces(physics, body, box).vertical_spans(xs))
    water_tops, water_bottoms = _world_pieces(physics, area, box).vertical_spans(xs)
    tops = np.maximum(body_tops[:, :, None], water_tops[:, None]).clip(low[1], high[1])
    lengths = (np.minimum(body_bottoms[:, :, None], water_bottoms[:, None]) - tops).clip(0)
    if not (submerged := lengths.sum()):
        return 0.0, box.mean(axis=0)
    centre = np.array([lengths.sum(axis=(1, 2)) @ xs, np.sum(lengths * (tops + lengths / 2)), 0]) / submerged
    return min(float(submerged / (body_bottoms - body_tops).clip(0).sum()), 1.0), centre


def _world_pieces(physics: Physics, body: Body, near: Array) -> ConvexPieces:
    """Returns a body's shape as convex pieces in the world: at least those that meet a box."""
    shape, pose = physics.shape_of(body).shape, physics.shape_pose_of(body)
    if isinstance(shape, TileGrid):
        middle = rotations.rotate(rotations.inverse(pose[3:]), near.mean(axis=0) - pose[:3])[:2]
        radius = math.dist(*near) / 2
        pieces = shape.surface.pieces_within([*middle - radius, *middle + radius])
    else:
        wireframe, scale = shape.wireframe()
        triangles = (wireframe.fill.vertices * scale)[wireframe.fill.triangles, :2]
        pieces = ConvexPieces(triangles.reshape(-1, 2), np.full(len(triangles), 3), np.zeros(len(triangles), bool))
    corners = pose[:3] + rotations.rotate(pose[3:], np.pad(pieces.corners, ((0, 0), (0, 1))))
    return ConvexPieces(corners[:, :2], pieces.counts, pieces.one_way)
