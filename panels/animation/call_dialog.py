"""The dialog for a key of a call track: which of the node's handlers it calls, and with what arguments."""

import inspect
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLabel, QListWidget, QVBoxLayout, QWidget

from diorama.editor.edited_scene import EditedScene
from diorama.panels.dialogs.arguments.editor import ArgumentsEditor
from diorama.panels.dialogs.arguments.single_values import CallContext
from diorama.panels.dialogs.common import confirm_buttons, note_label
from diorama.panels.widgets.common import configured
from diorama.runtime.nodes.core.node import Node, behaviors_of
from diorama.runtime.nodes.keyframes.clips import Key
from diorama.runtime.scene.json_text import Json

_LAST = ("enable", "disable", "queueFree")


class CallDialog(QDialog):
    def __init__(
        self, parent: QWidget, scene: EditedScene, node: Node, key: Key | None, save: Callable[[str, list[Json]], None]
    ) -> None:
        super().__init__(parent)
        configured(self, windowTitle="Edit Call" if key else "Insert Call", minimumWidth=380)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._context, self._node, self._key, self._save = CallContext(scene, node), node, key, save
        names = dict.fromkeys(name for owner in (*behaviors_of(node), node) for name in owner.handlers)
        names |= {key.handler: None} if key else {}
        listed = [*(it for it in names if it not in _LAST), *(it for it in _LAST if it in names)]
        self.handlers = configured(QListWidget(), objectName="animations")
        self.handlers.addItems(listed)
        self._help = note_label()
        self.arguments = ArgumentsEditor()
        layout = QVBoxLayout(self)
        layout.addWidget(QLabel(f"Call on {node.name}:", textFormat=Qt.TextFormat.PlainText))
        for widget in (self.handlers, self._help, self.arguments, confirm_buttons(self, "Change" if key else "Insert")):
            layout.addWidget(widget)
        self.handlers.currentTextChanged.connect(self._show_handler)
        self.handlers.setCurrentRow(listed.index(key.handler) if key else 0)

    def accept(self) -> None:
        self.arguments.commit()
        handler, values = self.handlers.currentItem().text(), self.arguments.values()
        super().accept()
        self._save(handler, values)

    def _show_handler(self, name: str) -> None:
        owner = self._node.handler_owner(name)
        declared = owner.handlers[name] if owner else None
        help = inspect.getdoc(getattr(type(owner), declared.method)) if declared else "The node has no such handler."
        self._help.setText(" ".join((help or "").partition("\n\n")[0].split()))
        values = self._key.args if self._key and self._key.handler == name else ()
        self.arguments.show_arguments(declared, values, self._context)
