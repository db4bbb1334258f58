"""The Water3D node: a surface with waves, which lifts bodies and signals when they enter or leave."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from diorama.runtime.geometry.rotations import Array, transform_points
from diorama.runtime.geometry.waves import WaterMesh, Waves
from diorama.runtime.nodes.core.spatial import Node3D
from diorama.runtime.nodes.landscape.buoyancy import apply_buoyancy
from diorama.runtime.nodes.physics.bodies import Body, RigidBody3D
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.nodes.visual.meshes import Visual
from diorama.runtime.scene.colors import linear_rgb
from diorama.runtime.scene.fields.containers import Record
from diorama.runtime.scene.fields.numbers import Number, SizeXZ
from diorama.runtime.scene.fields.references import AnyJson
from diorama.runtime.scene.fields.text import Color


class Water3D(Node3D):
    """A level sea or pond with a swell, as deep as there is room. It lifts rigid bodies that have buoyancy."""

    icon = "mdi6.waves"
    category = "World"
    has_guessed_props = True
    signals = ("entered", "exited")

    size = SizeXZ((100.0, 100.0), "Its width and depth.", unit="m", minimum=0.01, maximum=100_000, step=0.25)
    swell = Number(0.15, "How high its waves rise above its level.", unit="m", minimum=0, maximum=50, step=0.005)
    swell_wavelength = Number(10.0, "From one crest to the next.", unit="m", minimum=0.5, step=0.05, strict=True)
    swell_direction_deg = Number(0.0, "Where they run, from +z toward +x.", unit="°", step=0.5)
    drag = Number(1.5, "How fast it slows what floats in it.", unit="/s", minimum=0)
    opacity = Number(0.8, "0 is clear, seen from above.", minimum=0, maximum=1, step=0.005)
    whitecaps = Number(0.2, "How much foam is on the crests.", minimum=0, maximum=1, step=0.005)
    colors = Record(
        "Its colours.",
        {
            "trough": Color("#17618f", "Between waves."),
            "surface": Color("#2585b0", "At its level."),
            "peak": Color("#4db2c9", "On crests."),
        },
    )
    absorption = AnyJson(None, "How fast Incanto's water darkens with depth.", kept=True)
    reflection_interval = Number(1.0, "How often Incanto redraws its reflection.", kept=True)

    seconds = 0.0
    bodies_inside: Mapping[Body, None] = {}

    @property
    def waves(self) -> Waves:
        return Waves(self.swell, self.swell_wavelength, math.radians(self.swell_direction_deg), self.seconds)

    @property
    def has_real_size(self) -> bool:
        return False

    def surface_height_at(self, points: Array) -> Array:
        """Returns the surface's world height at each point, or a very low value beyond the water's edges."""
        matrix = self.world_matrix
        local = transform_points(np.linalg.pinv(matrix), points)
        is_over = (np.abs(local[..., ::2]) <= np.divide(self.size, 2)).all(axis=-1)
        return np.where(is_over, matrix[1, 3] + self.waves.height_at(points), -1e9)

    def visual(self) -> Visual:
        colors = list(map(linear_rgb, self.colors.values()))
        self._sea.uniforms.update(
            trains=self.waves.components, water_colors=colors, whitecaps=self.whitecaps, seconds=self.seconds % 600
        )
        size = (self.size[0], 1.0, self.size[1])
        return Visual(self._sea, size, (1, 1, 1), min(self.opacity, 0.999), roughness=0.22, receives_shadow=True)

    def fixed_update(self, game: GameContext) -> None:
        self.seconds += game.dt
        self.invalidate_visuals()
        bodies = [
            it for it in self.tree.of_type(Body) if it.is_movable_body and it.enabled and game.physics.has_body(it)
        ]
        points = self.tree.poses.rigid[[it.pose_slot for it in bodies], :3]
        depths = (self.surface_height_at(points) - points[:, 1]).tolist()
        was_inside = self.bodies_inside
        self.bodies_inside = {
            it: None for it, depth in zip(bodies, depths, strict=True) if self._contains_body(game, it, depth)
        }
        for body in bodies:
            if isinstance(body, RigidBody3D) and body.buoyancy:
                apply_buoyancy(game, body, self.surface_height_at, self.drag)
        for body in was_inside:
            if body not in self.bodies_inside and body in self.tree:
                self.emit("exited", body)
        for body in self.bodies_inside:
            if body not in was_inside and body in self.tree:
                self.emit("entered", body)

    def _contains_body(self, game: GameContext, body: Body, depth: float) -> bool:
        """Returns whether a body counts as in the water.

        It enters when its bottom is submerged and exits only when well clear, so that bobbing does not send a stream of
        signals.
        """
        if depth < -game.physics.shape_of(body).shape.bounding_radius - 1:
            return False
        bottom_depth = depth + float(body.rigid_pose[1] - game.physics.bounds_of(body)[0, 1])
        return bottom_depth > (-0.2 if body in self.bodies_inside else 0)

    @cached_property
    def _sea(self) -> WaterMesh:
        return WaterMesh.blank()
