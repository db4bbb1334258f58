"""The events of a scene tree."""

from runtime.nodes.node import Node


class TreeObserver:
    """An addition, removal or move is announced once, for the top of its subtree."""

    def about_to_add(self, parent: Node, index: int) -> None: ...

    def added(self, top: Node) -> None: ...

    def about_to_remove(self, top: Node) -> None: ...

    def removed(self, top: Node) -> None:
        """`top.parent` still names the parent that it had."""

    def about_to_move(self, top: Node, parent: Node, index: int) -> None: ...

    def moved(self, top: Node, old_parent: Node) -> None: ...

    def changed(self, node: Node, prop: str) -> None:
        """Not sent for poses that the solver writes. Those show in `tree.poses`."""

    def redrawn(self, node: Node) -> None:
        """It looks different, though no prop of its own has changed."""

    def reread(self, node: Node) -> None:
        """Its JSON changed, so its name, groups or script may have."""

    def settings_changed(self) -> None: ...
