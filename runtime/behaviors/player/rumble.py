"""The Rumble behaviour, which lets a connection vibrate the gamepad."""

from __future__ import annotations

from diorama.runtime.behaviors.behavior_fields import seconds_field
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Incanto
from diorama.runtime.scene.fields.numbers import Integer, Number
from diorama.runtime.scene.fields.text import Text
from diorama.runtime.scene.scene_settings import MAX_PADS


class Rumble(Behavior):
    """Shakes the gamepad when `buzz` is called, at most once in each gap."""

    category = "Input"
    incanto = Incanto.NO

    kind = Text("hit", "All that have the same kind share one gap, so six hits at once are one buzz.")
    strength = Number(0.6, "How hard.", minimum=0, maximum=1, step=0.005)
    duration = seconds_field(0.12, "How long.")
    gap = seconds_field(0.15, "The least time from one to the next.")
    pad = Integer(0, "The one pad to shake. 0 is all.", minimum=0, maximum=MAX_PADS, step=0.05)

    def ready(self, game: GameContext) -> None:
        self._haptics = game.haptics

    @handler("buzz")
    def buzz(self) -> None:
        """Shakes the gamepad."""
        if self.enabled:
            self._haptics.rumble(self.kind, self.strength, self.duration, self.gap, int(self.pad))
