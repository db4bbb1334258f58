"""The Lifetime behaviour, which frees a node after a delay."""

from __future__ import annotations

from diorama.runtime.behaviors import behavior_fields
from diorama.runtime.behaviors.helpers import count_down
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.fields.field import Flag


class Lifetime(Behavior):
    """Removes its node after a while, as for a shot, a spark or a fuse."""

    category = "State"
    signals = ("expired",)
    readable = saved = ("remaining", "is_running")

    seconds = behavior_fields.seconds_field(3.0, "How long it lasts.", required=True)
    free_parent = behavior_fields.parent_flag("freeParent", "Removes its parent instead.")
    start_on_signal = Flag(False, "Waits for startTimer.")

    remaining = 0.0
    is_running = False

    def ready(self, game: GameContext) -> None:
        self.remaining = self.seconds
        if not self.start_on_signal:
            self.is_running = True

    def apply(self, name: str) -> None:
        if name == "seconds":
            self.remaining = self.seconds

    @handler("startTimer")
    def start_timer(self) -> None:
        """Starts the countdown. One that is already running is not reset."""
        if self.enabled:
            self.is_running = True

    def fixed_update(self, game: GameContext) -> None:
        if not self.is_running:
            return
        self.remaining = count_down(self.remaining, game.dt)
        if not self.remaining:
            self.is_running = False
            self.emit("expired")
            freed = self.node.parent if self.free_parent and self.node.parent else self.node
            freed.queue_free()
