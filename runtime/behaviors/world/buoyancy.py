"""The Buoyancy behaviour, which floats a rigid body at a chosen waterline."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from diorama.runtime.behaviors.behavior_fields import node_link
from diorama.runtime.behaviors.helpers import behavior_warning
from diorama.runtime.geometry import rotations, wireframes
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.shapes import PlacedShape
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.landscape.buoyancy import MAX_LIFT, apply_water_drag
from diorama.runtime.nodes.landscape.water import Water3D
from diorama.runtime.nodes.physics.bodies import Body, RigidBody3D, body_of
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostic
from diorama.runtime.scene.fields.numbers import Integer, Number, SizeXZ


class Buoyancy(Behavior):
    """Floats a rigid body at a set draft, whatever it weighs. It never launches it. Use this or the buoyancy prop."""

    category = "Physical"
    dimension = 3
    signals = ("entered", "exited")
    readable = ("is_afloat",)

    water = node_link("The Water3D. Empty is the first.")
    draft = Number(0.35, "How deep its bottom sits.", unit="m", minimum=0.01)
    size = SizeXZ((1.0, 1.0), "The width and length over which it is held up.", unit="m", minimum=0)
    samples = Integer(4, "At how many points around that.", minimum=1, maximum=16, step=0.05)
    drag = Number(0.9, "How fast the water slows it.", unit="/s", minimum=0)
    drift = Number(0.0, "How readily it slides down the face of a wave.", minimum=0)

    is_afloat = False

    def check(self) -> Iterator[Diagnostic]:
        if not isinstance(body := body_of(self.node), RigidBody3D):
            yield behavior_warning("wrong-parent", "Buoyancy goes on a RigidBody3D, or on a child of one.")
        elif body.buoyancy:
            yield behavior_warning("floats-twice", "The body has the buoyancy prop too. Use one or the other.")
        if not self._water:
            yield behavior_warning("no-water", "Buoyancy finds no Water3D to float on.", "water")

    def guide(self) -> Array | None:
        """Returns the outline of the waterline."""
        body = body_of(self.node)
        return wireframes.loop(self._sample_points(body, placed)) if body and (placed := body.shape()) else None

    def fixed_update(self, game: GameContext) -> None:
        body, water = body_of(self.node), self._water
        if not (isinstance(body, RigidBody3D) and water and game.physics.has_body(body)):
            return
        points = self._sample_points(body, game.physics.shape_of(body))
        gravity = -float(game.physics.gravity[1])
        depths = water.surface_height_at(points) - points[:, 1]
        lifts = np.clip(1 + depths / self.draft, 0, MAX_LIFT)  # in multiples of gravity, so 1 at the waterline
        if bool(lifts.any()) != self.is_afloat:
            self.is_afloat = not self.is_afloat
            self.emit("entered" if self.is_afloat else "exited", body)
        if not self.is_afloat:
            return
        apply_water_drag(body, self.drag * game.dt)
        waves = water.waves
        centre = points.mean(axis=0)
        x, y, z = body.linear_velocity
        surge = (
            float(waves._replace(seconds=waves.seconds + game.dt).height_at(centre) - waves.height_at(centre)) / game.dt
        )
        max_rise_speed = max(surge, 0) + math.sqrt(2 * max(gravity, 0) * max(depths.mean(), 0))
        slide = waves.slope_at(centre) * -gravity * self.drift * game.dt
        gain = (float(lifts.mean()) - 1) * gravity * game.dt
        body.linear_velocity = (x + float(slide[0]), min(y, max_rise_speed - gain), z + float(slide[1]))
        game.physics.apply_impulse(
            body, np.array([0, lifts.mean() * gravity * body.mass * game.dt, 0]), lifts @ points / lifts.sum()
        )

    @property
    def _water(self) -> Water3D | None:
        node = self.find(self.water) if self.water else next(iter(self.node.tree.of_type(Water3D)), None)
        return node if isinstance(node, Water3D) else None

    def _sample_points(self, body: Body, placed: PlacedShape) -> Array:
        """Returns the world points on the waterline at which lift is sampled. Four are the corners of `size`."""
        count = int(self.samples)
        angles = math.tau * (np.arange(count) + 0.5) / count
        spread = math.sqrt(0.5) if count > 1 else 0.0  # a single sample is at the centre
        around = np.column_stack([np.cos(angles), np.sin(angles)]) * self.size * spread
        local = np.insert(around, 1, placed.bounds[0, 1] + self.draft, axis=1)
        return rotations.transform_points(body.rigid_matrix, local)
