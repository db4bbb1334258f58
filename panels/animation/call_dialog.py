"""The dialog for a key of a call track: which of the node's handlers it calls, and with what arguments."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLabel, QVBoxLayout, QWidget

from diorama.editor.edited_scene import EditedScene
from diorama.editor.wiring.offers import offered_handlers
from diorama.editor.wiring.suggestions import ranked_handlers
from diorama.panels.dialogs.arguments.editor import ArgumentsEditor
from diorama.panels.dialogs.arguments.single_values import CallContext
from diorama.panels.dialogs.common import confirm_buttons
from diorama.panels.dialogs.name_list import NameList
from diorama.panels.widgets.common import configured
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.keyframes.clips import Key
from diorama.runtime.scene.json_text import Json


class CallDialog(QDialog):
    def __init__(
        self, parent: QWidget, scene: EditedScene, node: Node, key: Key | None, save: Callable[[str, list[Json]], None]
    ) -> None:
        super().__init__(parent)
        configured(self, windowTitle="Edit Call" if key else "Insert Call", minimumWidth=480)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._context, self._key, self._save = CallContext(scene, node), key, save
        self._offers = offered_handlers(node, scene.tree)
        helps = {name: self._offers[name].help for name in ranked_handlers(self._offers, signal="")}
        self.handlers = NameList("Search handlers", "The node has no such handler.")
        self.arguments = ArgumentsEditor()
        layout = QVBoxLayout(self)
        layout.addWidget(QLabel(f"Call on {node.name}:", textFormat=Qt.TextFormat.PlainText))
        for widget in (self.handlers, self.arguments, confirm_buttons(self, "Change" if key else "Insert")):
            layout.addWidget(widget)
        self.handlers.changed.connect(self._show_arguments)
        self.handlers.offer(helps, key.handler if key else next(iter(helps)))

    def accept(self) -> None:
        self.arguments.commit()
        handler, values = self.handlers.name, self.arguments.values()
        super().accept()
        self._save(handler, values)

    def _show_arguments(self) -> None:
        name = self.handlers.name
        declared = self._offers[name].handler if name in self._offers else None
        values = self._key.args if self._key and self._key.handler == name else ()
        self.arguments.show_arguments(declared, values, self._context)
