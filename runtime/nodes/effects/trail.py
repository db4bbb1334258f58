"""The Trail3D node, which draws a ribbon behind a moving object."""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from diorama.runtime.geometry import meshes
from diorama.runtime.geometry.instances import MultiMesh, instance_transforms
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.core.spatial import Node3D
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.nodes.visual.meshes import UNIT_SIZE, Visual
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.text import Color

_MAX_SEGMENTS = 600


class Trail3D(Node3D):
    """Leaves a fading ribbon along the way that it has come."""

    icon = "mdi6.chart-bell-curve-cumulative"
    category = "Effects"
    shows_viewport_icon = True
    has_guessed_props = True

    emitting = Flag(True, "Whether it is leaving one now.")
    width = Number(0.25, "How wide it starts.", unit="m", minimum=0)
    color = Color("#ffffff", "Its colour.")
    opacity = Number(0.8, "Its opacity at first.", minimum=0, maximum=1, step=0.005)
    seconds = Number(0.5, "How long it lasts.", unit="s", positive=True, zero_in_code=True)
    additive = Flag(False, "Glows, in place of covering what is behind.")
    min_distance = Number(0.05, "How far it must move to leave a new piece.", unit="m", minimum=0)

    _now = 0.0
    _last_position: Array | None = None

    @cached_property
    def _segments(self) -> deque[tuple[float, ...]]:
        """The ribbon's segments. Each holds its creation time, then the coordinates of its two ends."""
        return deque(maxlen=_MAX_SEGMENTS)

    @property
    def has_real_size(self) -> bool:
        return False

    @handler("start", incanto=Incanto.UNKNOWN)
    def start(self) -> None:
        """Starts leaving a trail."""
        self.emitting = True

    @handler("stop", incanto=Incanto.UNKNOWN)
    def stop(self) -> None:
        """Stops adding to the trail."""
        self.emitting = False

    def update(self, game: GameContext) -> None:
        if not game.is_time_running or not (self.emitting or self._segments):
            if not self.emitting:
                self._last_position = None
            return
        self._now += game.dt
        position = self.world_matrix[:3, 3] if self.emitting else None
        if position is None or self._last_position is None:
            self._last_position = position
        elif math.dist(position, self._last_position) > self.min_distance:
            self._segments.append((self._now, *self._last_position, *position))
            self._last_position = position
        while self._segments and self._segments[0][0] < self._now - self.seconds:
            self._segments.popleft()
        self.invalidate_visuals()

    def visuals(self) -> Sequence[Visual]:
        if not self._segments:
            return ()
        segments = np.array(self._segments)
        life_left = np.clip(1 - (self._now - segments[:, 0]) / self.seconds, 0, 1)
        starts, ends = segments[:, 1:4], segments[:, 4:]
        matrices = instance_transforms((starts + ends) / 2, self.width * life_left)
        matrices[:, :3, 0] = ends - starts
        colors = np.ones((len(segments), 4))
        colors[:, 3] = life_left
        copies = MultiMesh(matrices, colors, in_world=True)
        blend = "add" if self.additive else "normal"
        return [
            Visual(
                meshes.axial_billboard(),
                UNIT_SIZE,
                parse_color(self.color)[:3],
                self.opacity,
                blend=blend,
                instances=copies,
            )
        ]
