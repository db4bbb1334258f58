"""The observer interface through which a scene tree reports its changes."""

from diorama.runtime.nodes.core.node import Node


class TreeObserver:
    """Receives a tree's changes. An addition, removal or move is reported once, for the root of the subtree."""

    def about_to_add(self, parent: Node, index: int) -> None: ...

    def added(self, top: Node) -> None: ...

    def about_to_remove(self, top: Node) -> None: ...

    def removed(self, top: Node) -> None:
        """Called after a subtree is removed. `top.parent` is still its former parent."""

    def about_to_move(self, top: Node, parent: Node, index: int) -> None: ...

    def moved(self, top: Node, old_parent: Node) -> None: ...

    def changed(self, node: Node, prop: str) -> None:
        """Called after a prop changes. Poses that the solver writes are not reported: read them from `tree.poses`."""

    def visual_changed(self, node: Node) -> None:
        """Called when a node's appearance changes although none of its props has."""

    def json_changed(self, node: Node) -> None:
        """Called after a node's JSON is read again. Its name, groups, script or diagnostics may have changed.

        An edit of plain props, which hold no reference and have no diagnostic, is reported only by `changed`.
        """

    def settings_changed(self) -> None: ...

    def batch_finished(self) -> None:
        """Called after the last change of a batch. While `tree.is_in_batch`, costly work can wait for this."""
