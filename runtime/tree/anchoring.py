"""Keeps anchored nodes on their anchors, such as the terrain or a bone. It never changes the document."""

from __future__ import annotations

from typing import TYPE_CHECKING

from diorama.runtime.nodes.core.node import Node, depth_of
from diorama.runtime.tree.observer import TreeObserver

if TYPE_CHECKING:
    from diorama.runtime.tree.scene_tree import SceneTree


class AnchorUpdater(TreeObserver):
    def __init__(self, tree: SceneTree) -> None:
        self._tree = tree
        self._anchored: dict[Node, None] = {}

    def added(self, top: Node) -> None:
        self._anchored.update((node, None) for node in top.walk() if node.is_anchored)
        self._update_dependents(top, anchors_too=not self._tree.physics)

    def moved(self, top: Node, old_parent: Node) -> None:
        if not self._tree.physics:
            self._update_dependents(top)

    def removed(self, top: Node) -> None:
        if self._anchored:
            for node in top.walk():
                self._anchored.pop(node, None)
        if not self._tree.physics:
            for node in list(self._anchored):
                node.update_anchor()

    def changed(self, node: Node, prop: str) -> None:
        if self._tree.physics:
            return
        if node.is_anchored:
            self._anchored[node] = None
        elif node in self._anchored:
            del self._anchored[node]
            node.update_anchor()
        self._update_dependents(node)

    def _update_dependents(self, changed: Node, anchors_too: bool = True) -> None:
        """Updates the anchored nodes that a change to this subtree affects, ancestors first."""
        stale = [
            node
            for node in self._anchored
            if any(
                changed in it.self_and_ancestors()
                for it in (node, *(node.anchor_dependencies() if anchors_too else ()))
            )
        ]
        for node in sorted(stale, key=depth_of):
            node.update_anchor()
