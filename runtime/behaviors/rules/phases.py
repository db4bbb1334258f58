"""The Phases behaviour, which signals the stages of a boss fight as health falls."""

from __future__ import annotations

from collections.abc import Iterator

from diorama.runtime.behaviors.behavior_fields import node_link
from diorama.runtime.behaviors.helpers import behavior_warning
from diorama.runtime.behaviors.rules.health import Health
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostic
from diorama.runtime.scene.fields.containers import ListOf
from diorama.runtime.scene.fields.numbers import Number


class Phases(Behavior):
    """Announces each stage of a fight as a Health falls. It skips none, and never goes back."""

    category = "State"
    signals = ("phaseChanged", "phase2", "phase3", "phase4", "phase5")
    readable = saved = ("phase",)

    at = ListOf(Number(0.5, ""), "The shares of health at which a new phase starts. 0.66 and 0.33 make three phases.")
    health = node_link("The node with the Health. Empty is the nearest: under this node, or else above it.")

    phase = 1

    def check(self) -> Iterator[Diagnostic]:
        if not self._watched_health() and (not self.health or self.find(self.health)):
            yield behavior_warning("no-health", "Phases finds no Health to watch, so no phase will start.", "health")
        if not all(0 <= share < 1 for share in self.at):
            yield behavior_warning(
                "out-of-range", "'at' takes shares of full health, from 0 to below 1, such as 0.5.", "at"
            )

    def ready(self, game: GameContext) -> None:
        if watched := self._watched_health():
            for signal in ("damaged", "died"):
                watched.node.connect(signal, lambda *_: self._update_phase(watched.current, watched.max))

    def _watched_health(self) -> Health | None:
        if self.health:
            return Health.find_on_node(node) if (node := self.find(self.health)) else None
        below = (it.behavior for it in self.node.walk() if isinstance(it.behavior, Health))
        return next(below, None) or Health.find_in_ancestors(self.node)

    def _update_phase(self, current: float, full: float) -> None:
        reached = 1 + sum(current <= share * full + 1e-9 for share in self.at)
        while self.phase < reached and self.enabled and self.node in self.node.tree:
            self.phase += 1
            phase = self.phase  # a listener may deal damage, and so advance `self.phase` again
            self.emit("phaseChanged", phase)
            if f"phase{phase}" in self.signals:
                self.emit(f"phase{phase}")
