"""The Spawner and WaveSpawner behaviours, which clone templates on a timer or in waves."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from diorama.runtime.behaviors.behavior_fields import Offset, node_link, seconds_field
from diorama.runtime.behaviors.combat.clones import add_clone, check_clone_parent, is_alive, prepare_for_clones
from diorama.runtime.behaviors.helpers import behavior_warning
from diorama.runtime.behaviors.world_transform import (
    circle_guide,
    set_world_transform,
    units_per_metre,
    world_direction,
    world_position,
    world_rotation,
)
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.nodes.timer import TIME_EPSILON
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto, ReferenceKind
from diorama.runtime.scene.fields.containers import ListOf, Record
from diorama.runtime.scene.fields.field import Field, Flag
from diorama.runtime.scene.fields.numbers import Integer, Number
from diorama.runtime.scene.fields.references import ReferenceField

_GUIDE_RADIUS_METRES = 0.4


def _template_link() -> ReferenceField:
    return ReferenceField(ReferenceKind.TEMPLATE, "", "The child that is cloned. It takes no part in the game itself.")


def _interval_field() -> Number:
    return seconds_field(1, "Between clones.", required=True)


def _into_link() -> ReferenceField:
    return node_link("The clones' parent. Left empty it is this node, which they move with.", incanto=Incanto.UNKNOWN)


class _SpawnerBase(Behavior):
    category = "Spawning"

    into: ReferenceField

    is_running = False
    _game: GameContext | None = None

    def __init__(self, node: Node) -> None:
        super().__init__(node)
        self._clones: list[Node] = []
        self._time_left = 0.0

    @property
    def alive(self) -> int:
        """The number of this spawner's clones that are neither freed nor dead."""
        return sum(map(is_alive, self._clones))

    def _drop_freed_clones(self) -> None:
        self._clones = [it for it in self._clones if it in it.tree]

    def _template(self, path: str) -> Node | None:
        template = self.find(path)
        return template if template and template not in self.node.self_and_ancestors() else None

    def _spawn_position(self, template: Node) -> Array:
        return world_position(template)

    def _clone(self, path: str) -> Node | None:
        if not (self._game and (template := self._template(path))):
            return None
        pose = self._spawn_position(template), world_rotation(template)
        clone = add_clone(
            self._game, template, self.find(self.into) or self.node, lambda it: set_world_transform(it, *pose)
        )
        self._clones.append(clone)
        self.emit("spawned", clone)
        return clone

    def _check_template(self, path: str, *prop: str | int) -> Iterator[Diagnostic]:
        if not path:
            yield behavior_warning("no-template", "It spawns nothing until 'prefab' names a child.", *prop)
        elif self.find(path) and not self._template(path):
            message = f"'prefab' is '{path}', which holds the spawner itself, so it spawns nothing. Name a child."
            yield behavior_warning("no-template", message, *prop)

    def _spawn_point_guides(self, *paths: str) -> Array | None:
        """Returns a circle at each spawn point, and a line from the spawner to it."""
        starts = [self._spawn_position(it) for path in dict.fromkeys(paths) if (it := self._template(path))]
        if not starts:
            return None
        rings = [circle_guide(self.node, start, _GUIDE_RADIUS_METRES * units_per_metre(self.node)) for start in starts]
        lines = [[world_position(self.node), start] for start in starts]
        return np.concatenate([*rings, lines])


class Spawner(_SpawnerBase):
    """Clones one of its children, again and again."""

    signals = ("spawned",)
    readable = ("is_running", "alive")
    saved = ("is_running",)

    prefab = _template_link()
    interval = _interval_field()
    max = Integer(5, "How many may be alive at once. 0 is no limit.", minimum=0, step=0.1, required=True)
    at = Offset((0.0, 0.0, 0.0), "Where they appear, from where the template is.")
    auto_start = Flag(
        True, "Starts by itself. Otherwise it waits for start, or makes one for each spawn.", required=True
    )
    into = _into_link()

    @handler("spawn")
    def spawn(self) -> Node | None:
        """Spawns one clone now, unless `max` clones are alive."""
        self._drop_freed_clones()
        if not self.enabled or 0 < self.max <= self.alive:
            return None
        return self._clone(self.prefab)

    @handler("start", incanto=Incanto.UNKNOWN)
    def start(self) -> None:
        """Starts spawning at its interval."""
        if not self.is_running:
            self.is_running = True
            self._time_left = self.interval

    @handler("stop", incanto=Incanto.UNKNOWN)
    def stop(self) -> None:
        """Stops spawning."""
        self.is_running = False

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        yield from self._check_template(self.prefab, "prefab")
        yield from check_clone_parent(self.node, self.find(self.into))

    def guide(self) -> Array | None:
        return self._spawn_point_guides(self.prefab)

    def ready(self, game: GameContext) -> None:
        self._game = game
        prepare_for_clones(game, [self._template(self.prefab)])
        if self.auto_start:
            self.start()

    def fixed_update(self, game: GameContext) -> None:
        if not self.is_running:
            return
        self._time_left -= game.dt
        if self._time_left < TIME_EPSILON:
            self._time_left = max(self._time_left + self.interval, 0.0)
            self.spawn()

    def _spawn_position(self, template: Node) -> Array:
        return world_position(template) + world_direction(self.node, self.at)


_WAVE_FIELDS: dict[str, Field[Any]] = {
    "prefab": _template_link(),
    "count": Integer(3, "How many.", minimum=0, step=0.1, required=True),
    "interval": _interval_field(),
    "delayBefore": seconds_field(1, "The wait before it.", required=True),
}


class WaveSpawner(_SpawnerBase):
    """Clones its children in waves. Each wave waits until all of the last are dead or gone."""

    signals = ("waveStarted", "waveCleared", "allCleared", "spawned")
    readable = ("is_running", "wave", "alive")
    saved = ("is_running", "wave")

    waves = ListOf(Record("One wave.", _WAVE_FIELDS, open=True), "The waves, in order.")
    auto_start = Flag(True, "Starts by itself. Otherwise it waits for start.")
    into = _into_link()

    wave = 0  # the index of the current wave, or of the one about to start
    _clones_left: int | None = None  # clones still to spawn in this wave. None until the wave has started.

    @handler("start")
    def start(self) -> None:
        """Starts from the first wave, unless the spawner is already running."""
        if not self.is_running:
            self.is_running = True
            self._schedule_wave(0)

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        if not self.waves:
            yield behavior_warning("no-template", "It has no waves, so it spawns nothing.", "waves")
        for number, wave in enumerate(self.waves):
            yield from self._check_template(wave["prefab"], "waves", number, "prefab")
        yield from check_clone_parent(self.node, self.find(self.into))

    def guide(self) -> Array | None:
        return self._spawn_point_guides(*(wave["prefab"] for wave in self.waves))

    def ready(self, game: GameContext) -> None:
        self._game = game
        prepare_for_clones(game, [self._template(wave["prefab"]) for wave in self.waves])
        if self.auto_start:
            self.start()

    def restored(self, game: GameContext) -> None:
        self._schedule_wave(self.wave)

    def fixed_update(self, game: GameContext) -> None:
        if not self.is_running or self.wave >= len(self.waves):
            return
        wave = self.waves[self.wave]
        self._time_left -= game.dt
        if self._clones_left is None and self._time_left < TIME_EPSILON:
            self._clones_left = int(wave["count"])
            self._drop_freed_clones()
            self.emit("waveStarted", self.wave)
        while self._clones_left and self._time_left < TIME_EPSILON:
            self._time_left += wave["interval"]
            self._clones_left = self._clones_left - 1 if self._clone(wave["prefab"]) else 0
        if self._clones_left == 0 and not any(map(is_alive, self._clones)):
            self._finish_wave()

    def _schedule_wave(self, number: int) -> None:
        self.wave = number
        self._clones_left = None
        self._time_left = self.waves[number]["delayBefore"] if number < len(self.waves) else 0.0

    def _finish_wave(self) -> None:
        cleared = self.wave
        is_last = cleared == len(self.waves) - 1
        if not is_last:
            self._schedule_wave(cleared + 1)
        self.is_running = not is_last
        self.emit("waveCleared", cleared)
        if is_last:
            self.emit("allCleared")
