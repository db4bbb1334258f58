"""The MoveTo and Oscillate behaviours, which animate a node's transform over time."""

from __future__ import annotations

import math

import numpy as np

from diorama.runtime.behaviors.behavior_fields import Offset, PositionField, seconds_field
from diorama.runtime.behaviors.helpers import sphere_guide
from diorama.runtime.behaviors.motion.base import MovementBehavior
from diorama.runtime.behaviors.motion.routes import RouteBehavior, relative_field
from diorama.runtime.behaviors.world_transform import world_direction, world_position
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.easing import EASING_CURVES
from diorama.runtime.geometry.rotations import Array, in_3d
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.text import Choice


class MoveTo(RouteBehavior):
    """Glides to one place, as a door or a platform does."""

    signals = ("arrived",)
    readable = saved = ("is_running", "has_arrived")

    relative = relative_field(
        "Measures 'to' from where the node starts, along its own axes, so that each copy has its own destination."
    )
    to = PositionField("Where it ends.", required=True)
    duration = seconds_field(1.0, "How long it takes.", required=True)
    ease = Choice("easeInOut", list(EASING_CURVES), "How it speeds up and slows down.")
    start_on_signal = Flag(False, "Waits for start.")

    is_running = has_arrived = False
    _start_position: Array | None = None
    _elapsed = 0.0

    def ready(self, game: GameContext) -> None:
        super().ready(game)
        if not self.start_on_signal:
            self.start()

    def restored(self, game: GameContext) -> None:
        if self.has_arrived and (body := self.body):
            body.position = self._destination

    @handler("start")
    def start(self) -> None:
        """Starts the move. It does nothing once the node has arrived."""
        self.is_running = not self.has_arrived

    @handler("finish")
    def finish(self) -> None:
        """Jumps to its destination."""
        if not self.has_arrived and (body := self.body):
            body.position = self._destination
            self.is_running = False
            self.has_arrived = True
            self.emit("arrived")

    def guide(self) -> Array | None:
        if not (body := self.body):
            return None
        if body.parent:
            end = world_position(body.parent) + world_direction(body.parent, self._destination)
        else:
            end = np.array(in_3d(self._destination))
        return np.concatenate(
            [[[world_position(body), end]], sphere_guide(body, end, 0.25 * body.scene_units_per_metre)]
        )

    def move(self, game: GameContext, body: Spatial) -> None:
        if not self.is_running:
            return
        if self._start_position is None:
            self._start_position = np.array(body.position)
        self._elapsed += game.dt
        if self._elapsed > self.duration - 1e-9:
            self.finish()
        else:
            progress = EASING_CURVES[self.ease](self._elapsed / self.duration)
            travel = self._destination - self._start_position
            body.position = tuple((self._start_position + travel * progress).tolist())

    @property
    def _destination(self) -> tuple[float, ...]:
        return tuple(self.in_parent_space([self.to])[0, : self.node.tree.dimension].tolist())


class Oscillate(MovementBehavior, incanto=Incanto.UNKNOWN):
    """Floats, swings, spins or pulses, around the pose that it starts in. A body's collider goes with it."""

    amplitude = Offset((0.0, 0.0, 0.0), "How far it floats to each side.")
    swing_deg = Number(0.0, "How far it swings to each side.", unit="°", step=0.5)
    spin_deg = Number(0.0, "How fast it goes round.", unit="°/s", step=1)
    axis = Choice("y", "xyz", "Its own axis that it turns about.", when=lambda it: it.node.tree.dimension == 3)
    pulse = Number(0.0, "By what share it grows and shrinks.", minimum=0, maximum=1, step=0.005)
    period = seconds_field(2.0, "How long one to and fro takes.", positive=True)
    phase = Number(0.0, "How far through that it starts.", minimum=0, maximum=1, step=0.005)

    _rest_transform: tuple[Array, Array] | None = None  # the local pose and scale that it started with
    _elapsed = 0.0

    def guide(self) -> Array | None:
        if not (body := self.body) or not any(self.amplitude):
            return None
        reach = world_direction(body.parent, self.amplitude) if body.parent else np.array(in_3d(self.amplitude))
        return np.array([[world_position(body) - reach, world_position(body) + reach]])

    def move(self, game: GameContext, body: Spatial) -> None:
        if self._rest_transform is None:
            self._rest_transform = (body.tree.poses.local(body.pose_slot), np.array(body.scale))
        pose, scale = self._rest_transform
        self._elapsed += game.dt
        wave = math.sin(math.tau * (self._elapsed / self.period + self.phase))
        if any(self.amplitude):
            body.position = tuple((pose[: body.dimension] + np.multiply(self.amplitude, wave)).tolist())
        if self.swing_deg or self.spin_deg:
            axis = np.eye(3)["xyz".index(self.axis) if body.dimension == 3 else 2]
            turn = rotations.about_axis(axis, math.radians(self.swing_deg * wave + self.spin_deg * self._elapsed))
            body.set(
                "rotation", body.rotation_prop_from_matrix(rotations.to_matrix(rotations.multiply(pose[3:], turn)))
            )
        if self.pulse:
            body.scale = tuple((scale * (1 + self.pulse * wave)).tolist())
