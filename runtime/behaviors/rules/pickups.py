"""The Pickup, Collector and Wallet behaviours: collectable items and their counters."""

from __future__ import annotations

import logging
import math
from collections.abc import Iterator
from typing import Any

from diorama.runtime.behaviors.behavior_fields import node_link
from diorama.runtime.behaviors.helpers import behavior_warning, check_on_area
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.local_check import local_check
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.reflection import handler
from diorama.runtime.nodes.protocols import GameContext
from diorama.runtime.scene.diagnostics import Diagnostic, Incanto
from diorama.runtime.scene.fields.numbers import Number
from diorama.runtime.scene.fields.text import Text

_AMOUNT = Number(1.0, "amount")


class Wallet(Behavior):
    """Money, or anything else that is earned and spent. What it can't pay or hold, it refuses."""

    category = "State"
    signals = ("changed", "earned", "spent", "refused")
    readable = ("balance", "room")
    saved = ("balance",)

    amount = Number(0.0, "What it starts with.", minimum=0, step=0.25)
    max = Number(0.0, "The most that it holds. 0 is no limit.", minimum=0, step=0.25)

    balance = 0.0

    @property
    def room(self) -> float:
        return max(self.max - self.balance, 0.0) if self.max else math.inf

    def readonly_props(self) -> dict[str, Any]:
        return super().readonly_props() | {"amount": self.balance}

    def ready(self, game: GameContext) -> None:
        self.set_amount(self.amount)

    def restored(self, game: GameContext) -> None:
        self.set_amount(self.balance)

    def apply(self, name: str) -> None:
        if name in ("amount", "max"):
            self.set_amount(self.amount if name == "amount" else self.balance)

    def can_afford(self, cost: float) -> bool:
        return cost <= self.balance

    @handler("setAmount", _AMOUNT)
    def set_amount(self, amount: float) -> None:
        """Sets the balance."""
        self.balance = min(max(amount, 0.0), self.max or math.inf)
        self.emit("changed", self.balance)

    @handler("spend", _AMOUNT, optional=1)
    def spend(self, cost: float = 1.0) -> bool:
        """Pays an amount, if it has enough. Returns whether it did."""
        if not self._accepts(cost):
            return False
        if not self.can_afford(cost):
            self.emit("refused", cost)
            return False
        self.set_amount(self.balance - cost)
        self.emit("spent", cost)
        return True

    @handler("earn", _AMOUNT, optional=1)
    def earn(self, gain: float = 1.0) -> float:
        """Pays in as much as fits. Returns the amount added."""
        if not self._accepts(gain):
            return 0.0
        if taken := min(gain, self.room):
            self.set_amount(self.balance + taken)
            self.emit("earned", taken)
        if taken < gain:
            self.emit("refused", gain - taken)
        return taken

    def _accepts(self, amount: float) -> bool:
        if amount < 0:
            logging.getLogger("diorama").warning(
                "%s: the amount %g is below 0, and is ignored.", self.node.path, amount
            )
        return self.enabled and amount > 0


class Collector(Behavior):
    """Keeps a tally, and says when it has reached its goal. Connect a Pickup's collected to collect."""

    category = "State"
    signals = ("totalChanged", "completed")
    readable = saved = ("total",)

    goal = Number(0.0, "The total that completes it. 0 is none.", minimum=0, step=0.1, incanto=Incanto.UNKNOWN)

    total = 0.0

    def ready(self, game: GameContext) -> None:
        self.restored(game)

    def restored(self, game: GameContext) -> None:
        self.emit("totalChanged", self.total)

    @handler("collect", _AMOUNT, optional=1)
    def collect(self, value: float = 1.0) -> None:
        """Adds to the tally."""
        if self.enabled and value > 0:
            before = self.total
            self.total = before + value
            self.emit("totalChanged", self.total)
            if before < self.goal <= self.total:
                self.emit("completed")


class Pickup(Behavior):
    """On an area: is collected by touch, and then removed. collected carries its value, the collector and its kind."""

    category = "State"
    signals = ("collected",)

    value = Number(1.0, "What it is worth.", step=0.1, required=True)
    kind = Text("coin", "What sort of thing it is.", required=True)
    collector_group = Text("player", "Who can collect it.")
    wallet = node_link("A Wallet that it pays into. What does not fit there stays on the floor.", incanto=Incanto.NO)

    _is_collected = False

    @local_check
    def check(self) -> Iterator[Diagnostic]:
        yield from check_on_area(self)
        if (holder := self.find(self.wallet)) and not Wallet.find_on_node(holder):
            yield behavior_warning("no-wallet", f"'wallet' leads to {holder.path}, which has no Wallet.", "wallet")

    def ready(self, game: GameContext) -> None:
        self.node.connect("triggerEnter", self._on_trigger_enter)

    def _on_trigger_enter(self, other: Node) -> None:
        if self._is_collected or not self.enabled or self.collector_group not in other.groups:
            return
        holder = self.find(self.wallet)
        wallet = Wallet.find_on_node(holder) if holder else None
        taken = wallet.earn(self.value) if wallet else self.value
        self._is_collected = taken >= self.value
        if taken or self._is_collected:
            self.emit("collected", taken, other, self.kind)
        if self._is_collected:
            self.node.queue_free()
        else:
            self.value -= taken
