"""Knows which nodes a clip moves, since a material's images must then stay on the node and not in the world."""

from collections import Counter

from diorama.runtime.nodes.core.node import Node, NodeKey
from diorama.runtime.nodes.core.spatial import TRANSFORM_PROPS
from diorama.runtime.nodes.keyframes.player import AnimationPlayer
from diorama.runtime.tree.observer import TreeObserver


class KeyframeWatcher(TreeObserver):
    def __init__(self) -> None:
        self._targets: dict[Node, set[NodeKey]] = {}  # by key, which a deleted node has again after undo
        self._player_counts: Counter[NodeKey] = Counter()

    def moves(self, node: Node) -> bool:
        return node.key in self._player_counts

    def added(self, top: Node) -> None:
        for node in top.walk():
            self.json_changed(node)

    def removed(self, top: Node) -> None:
        for node in top.walk() if self._targets else ():
            if node in self._targets:
                self._set_targets(node, set())

    def changed(self, node: Node, prop: str) -> None:
        if prop == "clips":
            self.json_changed(node)

    def json_changed(self, node: Node) -> None:
        if isinstance(node, AnimationPlayer):
            tracks = (track for clip in node.get("clips").values() for track in clip["tracks"])
            targets = (node.tree.find(it["target"], node) for it in tracks if it["property"] in TRANSFORM_PROPS)
            self._set_targets(node, {it.key for it in targets if it})

    def _set_targets(self, player: Node, keys: set[NodeKey]) -> None:
        old = self._targets.pop(player, set())
        if keys:
            self._targets[player] = keys
        for key in old ^ keys:
            self._player_counts[key] += 1 if key in keys else -1
            if not self._player_counts[key]:
                del self._player_counts[key]
            for node in target.walk() if (target := player.tree.nodes.get(key)) else ():
                node.invalidate_visuals()
