"""Calls `ready`, `fixed_update` and `update` on only the nodes and behaviours that override them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.errors import error_context
from diorama.runtime.nodes.core.guides import segments_from
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.watchdog import ScriptTimeout

if TYPE_CHECKING:
    from diorama.runtime.game.game import Game

_Receiver = tuple[Node, Node | Behavior]


class CallbackDispatcher:
    """Calls receivers in the order they were added, which starts as tree order. A node precedes its behaviour."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._receivers: dict[str, list[_Receiver]] = {
            it: [] for it in ("fixed_update", "update", "marks", "active_action_prompt")
        }

    def add_subtree(self, top: Node) -> None:
        self.add_nodes(top.walk())

    def add_nodes(self, nodes: Iterable[Node]) -> None:
        added = [(node, it) for node in nodes if not node.is_template for it in (node, node.behavior) if it]
        for hook, receivers in self._receivers.items():
            self._receivers[hook] = receivers + _overriding(hook, added)  # a new list: `call` may be iterating the old
        for node, receiver in _overriding("ready", added):
            with error_context(node):
                receiver.ready(self._game)

    def call(self, hook: str) -> None:
        for node, receiver in self._receivers[hook]:
            if not isinstance(receiver, Behavior) or receiver.enabled:
                try:
                    getattr(receiver, hook)(self._game)
                except (Exception, ScriptTimeout):
                    with error_context(node):
                        raise

    def marks(self) -> list[Array]:
        found = (segments_from(it.marks, it.node) for it in self._enabled("marks"))
        return [segments for segments in found if segments is not None]

    def prompts(self) -> list[tuple[str, str]]:
        return [prompt for it in self._enabled("active_action_prompt") if (prompt := it.active_action_prompt)]

    def _enabled(self, hook: str) -> list[Behavior]:
        return [it for _, it in self._receivers[hook] if isinstance(it, Behavior) and it.enabled]

    def remove_freed(self) -> None:
        tree = self._game.tree
        self._receivers = {
            hook: [it for it in receivers if it[0] in tree] for hook, receivers in self._receivers.items()
        }


def _overriding(hook: str, receivers: list[_Receiver]) -> list[_Receiver]:
    defaults = (getattr(Node, hook, None), getattr(Behavior, hook))
    return [it for it in receivers if getattr(type(it[1]), hook, None) not in defaults]
