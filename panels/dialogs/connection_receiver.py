"""Chooses who a connection calls: one node, every node of a group, or every node with a behaviour."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QStackedWidget

from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.connections import groups_in
from diorama.editor.wiring.offers import Broadcast, Receiver, first_sentence, nodes_of
from diorama.editor.wiring.suggestions import PLAYER_GROUP
from diorama.panels.dialogs.name_list import NameList
from diorama.panels.dialogs.node_picker import NodeChooser
from diorama.panels.widgets.combo_box import ComboBox
from diorama.runtime.nodes.core.behavior import Behavior
from diorama.runtime.nodes.core.node import Node

_FIRST_BEHAVIORS = ("ScoreKeeper", "GameFlow")


class ReceiverChooser(QStackedWidget):
    """Shows the page that `kind` selects. Its owner places `kind`, and must call `close`."""

    changed = Signal()

    def __init__(self, edited_scene: EditedScene) -> None:
        super().__init__()
        tree = edited_scene.tree
        self.kind = ComboBox()
        self.kind.addItems(["this node", "every node in a group", "every node with a behaviour"])
        self.kind.setToolTip("A group or a behaviour is found anywhere in the game, so a prefab can reach the level.")
        self.nodes = NodeChooser(edited_scene, None)
        self.nodes.view.clicked.connect(self.nodes.view.expand)  # a door's AnimationPlayer, say, is a child of it
        self.groups = NameList("Search groups, or type a name", _count_text(0))
        groups = [*groups_in(tree), PLAYER_GROUP]
        counts = {group: len(nodes_of(Broadcast("toGroup", group), tree)) for group in groups}
        self.groups.offer({group: _count_text(count) for group, count in counts.items()}, "")
        self.behaviors = NameList("Search behaviours", "There is no such behaviour.")
        kinds = tree.builder.project.behaviors(tree.dimension)
        names = sorted(kinds, key=lambda it: (it not in _FIRST_BEHAVIORS, kinds[it].handlers == Behavior.handlers, it))
        self.behaviors.offer({name: first_sentence(kinds[name].props(tree.dimension).help) for name in names}, "")
        for page in (self.nodes, self.groups, self.behaviors):
            self.addWidget(page)
            page.changed.connect(self.changed)
        self.kind.currentIndexChanged.connect(self.setCurrentIndex)
        self.currentChanged.connect(self.changed)

    @property
    def receiver(self) -> Receiver | None:
        if self.currentWidget() is self.groups:
            return Broadcast("toGroup", self.groups.name) if self.groups.name else None
        if self.currentWidget() is self.behaviors:
            return Broadcast("toBehavior", self.behaviors.name) if self.behaviors.name else None
        return self.nodes.node

    def choose(self, receiver: Receiver | None) -> None:
        """Shows a receiver, without emitting `changed`."""
        self.blockSignals(True)
        if receiver is None or isinstance(receiver, Node):
            self.nodes.choose(receiver)
            self.kind.setCurrentIndex(self.indexOf(self.nodes))
        else:
            names = self.groups if receiver.key == "toGroup" else self.behaviors
            names.offer(names.offered, receiver.name)
            self.kind.setCurrentIndex(self.indexOf(names))
        self.blockSignals(False)

    def close(self) -> bool:
        self.nodes.close()
        return super().close()


def _count_text(count: int) -> str:
    return {0: "No node is in it here.", 1: "1 node is in it."}.get(count, f"{count:,} nodes are in it.")
