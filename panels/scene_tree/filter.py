"""The search field that filters a view of the scene tree."""

from PySide6.QtWidgets import QTreeView

from diorama.editor.inspector.custom_search import has_matching_property
from diorama.panels.scene_tree.model import SceneTreeModel
from diorama.panels.widgets.common import SearchField
from diorama.runtime.nodes.core.node import Node

_HELP = """A node must match every word:
door: its name
t:Area3D: its type or behaviour
g:enemies: one of its groups
p:gold: the name of a custom property
p:loot=gem, p:gold>10, p:gold<10: its value"""


class SceneTreeFilter(SearchField):
    """Hides every node except the matches and their ancestors."""

    def __init__(self, view: QTreeView) -> None:
        super().__init__("Name, t:type, g:group, p:property", view)
        self.setToolTip(_HELP)
        self._view = view
        self.hidden: list[Node] = []  # without their descendants
        self.matches: list[Node] = []
        self.textChanged.connect(self.apply)

    def apply(self) -> None:
        model, words = self._view.model(), self.text().casefold().split()
        assert isinstance(model, SceneTreeModel)
        if model.is_suspended:
            return
        self._set_hidden(model, False)
        self.matches = (
            [it for it in model.tree.root.walk() if all(_matches_word(it, word) for word in words)] if words else []
        )
        above = {parent for node in self.matches if node.parent for parent in node.parent.self_and_ancestors()} | {
            model.tree.root
        }
        shown = above.union(self.matches)
        self.hidden = [child for node in shown for child in node.children if child not in shown] if words else []
        self._set_hidden(model, True)
        for node in above:
            self._view.expand(model.index_of(node))

    def _set_hidden(self, model: SceneTreeModel, hidden: bool) -> None:
        for node in self.hidden:
            if node in model.tree:
                index = model.index_of(node)
                self._view.setRowHidden(index.row(), index.parent(), hidden)


def _matches_word(node: Node, word: str) -> bool:
    if word.startswith("t:"):
        return word[2:] in f"{node.type_name} {node.script}".casefold()
    if word.startswith("g:"):
        return any(word[2:] in group.casefold() for group in node.groups)
    if word.startswith("p:"):
        return has_matching_property(node, word[2:])
    return word in node.name.casefold()
