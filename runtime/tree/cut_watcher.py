"""Has a solid drawn again when one of its cuts changes."""

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.solids.solid import Cut3D, Solid3D
from diorama.runtime.tree.observer import TreeObserver


class CutWatcher(TreeObserver):
    def __init__(self) -> None:
        self._solids: dict[Node, Solid3D] = {}  # for each cut, and each group between a cut and its solid

    def added(self, top: Node) -> None:
        for cut in (it for it in top.walk() if isinstance(it, Cut3D)):
            if solid := cut.solid:
                ancestors = list(cut.self_and_ancestors())
                self._solids |= dict.fromkeys(ancestors[: ancestors.index(solid)], solid)
        if solid := self._solids.get(top):
            solid.invalidate_visuals()

    def removed(self, top: Node) -> None:
        if solid := self._solids.get(top):
            solid.invalidate_visuals()
        if self._solids:
            for node in top.walk():
                self._solids.pop(node, None)

    def moved(self, top: Node, old_parent: Node) -> None:
        self.removed(top)
        self.added(top)

    def changed(self, node: Node, prop: str) -> None:
        if solid := self._solids.get(node):
            solid.invalidate_visuals()
            if prop == "visible" and not isinstance(node, Cut3D):  # hiding a group does not refit colliders
                solid.tree.notify_changed(solid, "shape")
