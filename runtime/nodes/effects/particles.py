"""Particle emitters. As in Incanto, their lengths are in pixels even in 3D, at 100 to the metre."""

from __future__ import annotations

import math
import zlib
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from diorama.runtime.geometry import meshes, rotations
from diorama.runtime.geometry.instances import MultiMesh, instance_transforms
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.core.spatial import Node2D, Node3D, Spatial
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.nodes.visual.meshes import UNIT_SIZE, Visual
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.containers import ListOf, Values
from diorama.runtime.scene.fields.field import Flag
from diorama.runtime.scene.fields.numbers import Integer, Number, Vector
from diorama.runtime.scene.fields.text import Choice, Color

MAX_PARTICLES = 10_000

_PARTICLE = np.dtype([("born", float), ("life", float), ("origin", float, 3), ("velocity", float, 3), ("shade", int)])
_PRESETS: dict[str, Values] = {
    "custom": {},
    "magic": {"rate": 24.0, "speed": (10.0, 45.0), "spreadDeg": 360.0, "gravity": (0.0, -25.0), "sizeStart": 14.0}
    | {"colorStart": "#c9a2ff", "colorEnd": "#4aa8ff", "blend": "add"},
    "fire": {"rate": 45.0, "lifetime": (0.5, 0.9), "speed": (60.0, 110.0), "sizeStart": 48.0, "sizeEnd": 12.0}
    | {"colorStart": "#ffb13c", "colorEnd": "#e0300c", "blend": "add"},
    "smoke": {"rate": 6.0, "lifetime": (1.8, 2.8), "speed": (25.0, 45.0), "sizeStart": 25.0, "sizeEnd": 90.0}
    | {"colorStart": "#bdbdbd", "colorEnd": "#8a8f96", "alphaStart": 0.45},
    "sparks": {"rate": 0.0, "burst": 24, "lifetime": (0.3, 0.7), "speed": (150.0, 380.0), "spreadDeg": 360.0}
    | {"gravity": (0.0, 600.0), "sizeStart": 14.0, "colorStart": "#fff2b0", "colorEnd": "#ff9a2a", "blend": "add"},
}


class _MinMax(Vector):
    def component_labels(self, around: Any) -> Sequence[str]:
        return ("min", "max")


def _pixel_field(default: float, help: str) -> Number:
    return Number(default, help, unit="px", minimum=0, step=0.25)


class Particles(Spatial):
    icon = "mdi6.creation"
    category = "Effects"
    shows_viewport_icon = True
    has_guessed_props = True
    signals = ("finished",)
    initial_editor_props: ClassVar = {"preset": "fire"}

    preset = Choice("custom", list(_PRESETS), "Gives the props that are not set.", closed=False)
    emitting = Flag(True, "Whether it starts, and goes on.")
    rate = Number(12.0, "How many it makes.", unit="/s", minimum=0, maximum=MAX_PARTICLES, step=0.1)
    burst = Integer(0, "How many it makes at once, as it starts.", minimum=0, maximum=MAX_PARTICLES, step=0.2)
    max_particles = Integer(256, "The most at one time.", minimum=0, maximum=MAX_PARTICLES, step=1)
    lifetime = _MinMax((0.8, 1.4), "How long each lasts.", unit="s", minimum=0.01, maximum=600)
    speed = _MinMax((40.0, 80.0), "How fast each sets off.", unit="px/s", step=0.5)
    direction_deg = Number(-90.0, "Which way. −90 is up, and 0 is +x.", unit="°", step=0.5)
    spread_deg = Number(
        30.0, "The width of the cone around that.", unit="°", minimum=0, maximum=360, step=0.5, strict=True
    )
    gravity = Vector((0.0, 0.0), "Their own pull. +y is down.", unit="px/s²", step=1)
    drag = Number(0.0, "How fast they slow down.", unit="/s", minimum=0)
    size_start = _pixel_field(16.0, "How wide each starts.")
    size_end = _pixel_field(4.0, "How wide it ends.")
    color_start = Color("#ffffff", "Its colour at first.", when=lambda it: not it.palette_colors)
    color_end = Color("#ffffff", "Its colour at the end.", when=lambda it: not it.palette_colors)
    palette_colors = ListOf(Color("#ffffff", ""), "With any, each keeps one of these.")
    alpha_start = Number(1.0, "Its opacity at first.", minimum=0, maximum=1, step=0.005)
    alpha_end = Number(0.0, "Its opacity at the end.", minimum=0, maximum=1, step=0.005)
    blend = Choice("normal", ["normal", "add"], "Whether they cover what is behind, or glow.", closed=False)
    depth_test = Flag(True, "Whether what is in front hides them.", kept=True)

    _seconds: float | None = None  # None in the editor, which shows a still preview
    _emission_remainder = 0.0
    _live = np.zeros(0, _PARTICLE)

    @property
    def has_real_size(self) -> bool:
        return False

    def get(self, name: str) -> Any:
        return self.default_of(name) if name in self._preset and name not in self.values else super().get(name)

    def default_of(self, name: str) -> Any:
        return self._preset.get(name, super().default_of(name))

    @property
    def _preset(self) -> Values:
        return _PRESETS[self.values.get("preset", "custom")]

    def readonly_props(self) -> dict[str, Any]:
        return {"alive": len(self._live)}

    def ready(self, game: GameContext) -> None:
        self._seconds = 0.0
        self._random = self._new_random_generator()
        if self.emitting:
            self.start()

    @handler("start", incanto=Incanto.UNKNOWN)
    def start(self) -> None:
        """Starts emitting, beginning with the burst."""
        self.emitting = True
        self._spawn_particles(int(self.burst))

    @handler("stop", incanto=Incanto.UNKNOWN)
    def stop(self) -> None:
        """Stops emitting new particles."""
        self.emitting = False

    def fixed_update(self, game: GameContext) -> None:
        self._seconds = (self._seconds or 0.0) + game.dt
        is_emitting = self.emitting and self.rate
        had_any = len(self._live) > 0
        if had_any:
            self._live = self._live[self._live["born"] + self._live["life"] > self._seconds]
            self.invalidate_visuals()
        if is_emitting:
            count, self._emission_remainder = divmod(self._emission_remainder + self.rate * game.dt, 1)
            self._spawn_particles(int(count))
        elif had_any and not len(self._live):
            self.emit("finished")

    def visuals(self) -> Sequence[Visual]:
        live = self._preview_particles() if self._seconds is None else self._live
        now = self._seconds or 0.0
        ages = (now - live["born"])[:, None]
        progress = ages / live["life"][:, None]
        unit = self.scene_units_per_metre / Node2D.scene_units_per_metre
        velocity_factor = (1 - np.exp(-self.drag * ages)) / self.drag if self.drag else ages
        gravity_factor = (ages - velocity_factor) / self.drag if self.drag else ages**2 / 2
        gravity_3d = np.array([self.gravity[0], -self.gravity[1] * self.up[1], 0])
        positions = live["origin"] + (live["velocity"] * velocity_factor + gravity_3d * gravity_factor) * unit
        sizes = (self.size_start + (self.size_end - self.size_start) * progress[:, 0]) * unit
        start, end = (np.array([*parse_color(it)[:3], 1]) for it in (self.color_start, self.color_end))
        palette = np.array(list(map(parse_color, self.palette_colors)))
        colors = palette[live["shade"] % len(palette)] if len(palette) else start + (end - start) * progress
        colors[:, 3] = self.alpha_start + (self.alpha_end - self.alpha_start) * progress[:, 0]
        copies = MultiMesh(instance_transforms(positions, sizes), colors, in_world=self._seconds is not None)
        return [Visual(meshes.square(), UNIT_SIZE, (1, 1, 1), blend=self.blend, instances=copies)]

    def _new_random_generator(self) -> np.random.Generator:
        """Returns a random generator separate from the game's, so that particles never affect a replay."""
        return np.random.default_rng(zlib.crc32(self.path.encode(errors="replace")))

    def _spawn_particles(self, count: int) -> None:
        if self._seconds is None:
            return
        count = min(count, int(self.max_particles) - len(self._live))
        if count <= 0:
            return
        particles = self._new_particles(self._random, count)
        particles["born"] = self._seconds
        particles["velocity"] = rotations.rotate(self.rigid_pose[3:], particles["velocity"])
        particles["origin"] = self.world_matrix[:3, 3]
        self._live = np.concatenate([self._live, particles])
        self.invalidate_visuals()

    def _preview_particles(self) -> Array:
        count = 0
        if self.emitting:
            count = min(round(self.rate * max(self.lifetime)) + int(self.burst), int(self.max_particles))
        preview = self._new_particles(self._new_random_generator(), count)
        preview["born"] = -(np.linspace(0, 1, count) if self.rate else 0.3) * preview["life"]
        return preview

    def _new_particles(self, random: np.random.Generator, count: int) -> Array:
        particles = np.zeros(count, _PARTICLE)
        heading = math.radians(self.direction_deg)
        half_spread = math.radians(self.spread_deg) / 2
        if self.dimension == 3:
            polar = np.arccos(random.uniform(math.cos(half_spread), 1, count))
            azimuth = random.uniform(0, math.tau, count)
        else:
            polar = random.uniform(-half_spread, half_spread, count)
            azimuth = np.zeros(count)
        cone = np.column_stack([np.cos(polar), np.sin(polar) * np.cos(azimuth), np.sin(polar) * np.sin(azimuth)])
        directions = rotations.rotate(rotations.about_axis((0, 0, 1), heading), cone) * (1, -self.up[1], 1)
        particles["velocity"] = directions * random.uniform(min(self.speed), max(self.speed), (count, 1))
        particles["life"] = random.uniform(min(self.lifetime), max(self.lifetime), count)
        particles["shade"] = random.integers(2**16, size=count)
        return particles


class Particles3D(Particles, Node3D):
    """Smoke, fire and sparks. Its lengths are in pixels, at 100 to the metre."""


class Particles2D(Particles, Node2D, incanto=Incanto.UNKNOWN):
    """Smoke, fire and sparks."""
