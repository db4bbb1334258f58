"""The dialog that creates or edits a connection, listing the signals and handlers of the two nodes."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QGridLayout, QLabel, QWidget

from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.connections import ConnectionSpec, connect, groups_in, suggested_handler
from diorama.panels.dialogs.common import confirm_buttons, note_label
from diorama.panels.dialogs.connection_arguments import ArgumentsEditor
from diorama.panels.dialogs.node_picker import NodeChooser
from diorama.panels.widgets.combo_box import ComboBox
from diorama.panels.widgets.common import CheckBox, configured
from diorama.runtime.nodes.controllers.character import CharacterController
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.placeholder import PlaceholderNode
from diorama.runtime.scene.fields.references import LinkedFile
from diorama.runtime.scene.scene_file import SceneFile
from diorama.runtime.tree.connections.declared import handlers_of, signals_of


class ConnectionDialog(QDialog):
    def __init__(
        self, parent: QWidget, edited_scene: EditedScene, node: Node | None, number: int | None = None
    ) -> None:
        """Edits the connection at index `number`, or without one creates a connection that starts from `node`."""
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Connect a Signal" if number is None else "Change a Connection")
        self._edited_scene = edited_scene
        self._index = number
        self._has_chosen_handler = number is not None  # until then, each receiver gets its own suggestion
        tree = edited_scene.tree
        old = None if number is None else tree.settings["connections"][number]
        self.emitter = NodeChooser(edited_scene, tree.find(old["from"]) if old else node)
        self.receiver = NodeChooser(edited_scene, tree.find(old["to"]) if old else node)
        self.signal, self.handler, self.group = (configured(ComboBox(), editable=True) for _ in range(3))
        self.arguments = ArgumentsEditor(tree.dimension, self._scene_for)
        self.once = CheckBox("Only the first time", bool(old and old["once"]))
        self._suggested_group = ""
        self._note = note_label()
        self._buttons = confirm_buttons(self, "Connect")
        self._build_layout()
        self._update_signals()
        self._update_handlers()
        self.group.addItems(["", *groups_in(tree)])
        self.group.lineEdit().setPlaceholderText("anything")  # type: ignore[union-attr]
        if old:
            self.signal.setCurrentText(old["signal"])
            self.handler.setCurrentText(old["handler"])
            self.group.setCurrentText(old["filter"]["group"])
        else:
            self._suggest_group()
            self.signal.currentTextChanged.connect(self._suggest_group)
        self._update_arguments(list(old["args"]) if old else [])
        self.emitter.changed.connect(self._update_signals)
        self.receiver.changed.connect(self._update_handlers)
        self.handler.currentTextChanged.connect(lambda: self._update_arguments([]))
        self.handler.activated.connect(self._keep_handler)
        self.handler.lineEdit().textEdited.connect(self._keep_handler)  # type: ignore[union-attr]
        self.signal.currentTextChanged.connect(self._validate)
        self.arguments.changed.connect(self._validate)

    def done(self, result: int) -> None:
        connection = self._connection() if result else None
        if result and connection is None:
            return
        self.emitter.close()
        self.receiver.close()
        super().done(result)
        if connection:
            connect(self._edited_scene, connection, self._index)

    def _suggest_group(self) -> None:
        """Filters a trigger by the player's group, or the floor would set it off too. A chosen group is kept.

        The suggestion goes when the signal changes, since a signal that carries no node would never pass it.
        """
        if self.group.currentText() != self._suggested_group:
            return
        players = (it.parent for it in self._edited_scene.tree.of_type(CharacterController) if it.parent)
        groups = [group for player in players for group in player.groups]
        self._suggested_group = groups[0] if groups and self.signal.currentText() == "triggerEnter" else ""
        self.group.setCurrentText(self._suggested_group)

    def _build_layout(self) -> None:
        grid = QGridLayout(self)
        sides = (
            ("When this node", self.emitter, "emits", self.signal, "for group", self.group),
            ("tell this node", self.receiver, "to", self.handler, "with", self.arguments),
        )
        for column, (title, chooser, verb, names, detail_label, detail) in enumerate(sides):
            grid.addWidget(configured(QLabel(title.capitalize()), objectName="heading"), 0, column)
            grid.addWidget(chooser, 1, column)
            form = configured(QFormLayout(), horizontalSpacing=8, verticalSpacing=5)
            grid.addLayout(form, 2, column)
            grid.setColumnStretch(column, 1)
            form.addRow(verb, names)
            form.addRow(detail_label, detail)
        for line, widget in enumerate((self.once, self._note, self._buttons), start=3):
            grid.addWidget(widget, line, 0, 1, 2)
        grid.setHorizontalSpacing(18)
        grid.setVerticalSpacing(6)
        grid.setRowStretch(1, 1)
        self.resize(700, 520)

    def _update_signals(self) -> None:
        node = self.emitter.node
        _set_items(self.signal, signals_of(node) if node else ())
        self._validate()

    def _update_handlers(self) -> None:
        node = self.receiver.node
        handlers, chosen = handlers_of(node) if node else {}, self.handler.currentText()
        _set_items(self.handler, handlers)
        if node and not (self._has_chosen_handler and chosen in handlers):
            self.handler.setCurrentIndex(self.handler.findText(suggested_handler(node)))
        self._validate()

    def _keep_handler(self) -> None:
        self._has_chosen_handler = True

    def _update_arguments(self, values: list[object]) -> None:
        node = self.receiver.node
        handlers = handlers_of(node) if node else {}
        chosen = handlers.get(self.handler.currentText())
        self.arguments.show_arguments(chosen.parameters if chosen else None, values)
        self._validate()

    def _scene_for(self, parameter: LinkedFile) -> SceneFile:
        node = self.receiver.node
        return (node.sources[0].scope if node and parameter.starts_from_node else self._edited_scene.tree.scope).file

    def _connection(self) -> ConnectionSpec | None:
        emitter, receiver, args = self.emitter.node, self.receiver.node, self.arguments.values()
        signal, handler = self.signal.currentText().strip(), self.handler.currentText().strip()
        if not (emitter and receiver and signal and handler) or args is None:
            return None
        return ConnectionSpec(
            emitter, signal, receiver, handler, args, self.group.currentText().strip(), self.once.isChecked()
        )

    def _validate(self) -> None:
        connection, emitter = self._connection(), self.emitter.node
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(connection is not None)
        if emitter and not self.signal.currentText():
            self._note.setText(f"{emitter.name} has no signals. Bodies and areas do, and so do most behaviours.")
        elif connection is None:
            is_unreadable = self.arguments.values() is None
            self._note.setText('Write arguments as JSON, such as 1, "text".' if is_unreadable else "Choose both nodes.")
        else:
            self._note.setText(
                _unknown_name_warning(connection.emitter, connection.signal, signals_of(connection.emitter))
                or _unknown_name_warning(connection.receiver, connection.handler, handlers_of(connection.receiver))
            )


def _set_items(names: ComboBox, offered: Iterable[str]) -> None:
    """Sets the items of a combo box. The current item stays selected if it is still among them."""
    chosen, offered = names.currentText(), list(offered)
    if offered != [names.itemText(index) for index in range(names.count())]:
        names.clear()
        names.addItems(offered)
        names.setCurrentIndex(max(names.findText(chosen), 0))


def _unknown_name_warning(node: Node, name: str, own: Iterable[str]) -> str:
    if name in own:
        return ""
    if (node.script and not node.behavior) or isinstance(node, PlaceholderNode):
        return f"Play does not run {node.script or node.type_name}, so '{name}' is only kept for Incanto."
    return f"{node.name} has nothing named '{name}'."
