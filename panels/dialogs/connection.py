"""The dialog that creates or edits a connection, listing the signals and handlers of the two nodes."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QGridLayout, QLabel, QWidget

from editor.wiring import Wire, connect, groups_in
from editor.workspace import Workspace
from panels.dialogs.arguments import ArgumentsEditor
from panels.dialogs.common import confirm_buttons, note_label
from panels.dialogs.node_picker import NodeChooser
from panels.dropdown import Dropdown
from panels.widgets import Check, configured
from runtime.nodes.controller import CharacterController
from runtime.nodes.node import Node
from runtime.nodes.unknown import Unknown
from runtime.tree.connections import handlers_of, signals_of


class ConnectionDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, node: Node | None, number: int | None = None) -> None:
        """Edits the connection at index `number`, or without one creates a connection that starts from `node`."""
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Connect a Signal" if number is None else "Change a Connection")
        self._workspace = workspace
        self._number = number
        tree = workspace.tree
        old = None if number is None else tree.settings["connections"][number]
        self.emitter = NodeChooser(workspace, tree.find(old["from"]) if old else node)
        self.receiver = NodeChooser(workspace, tree.find(old["to"]) if old else node)
        self.signal, self.handler, self.group = (configured(Dropdown(), editable=True) for _ in range(3))
        self.arguments = ArgumentsEditor(tree.dimension)
        self.once = Check("Only the first time", bool(old and old["once"]))
        self._note = note_label()
        self._buttons = confirm_buttons(self, "Connect")
        self._lay_out()
        self._offer_signals()
        self._offer_handlers()
        self.group.addItems(["", *groups_in(tree)])
        self.group.lineEdit().setPlaceholderText("anything")  # type: ignore[union-attr]
        if old:
            self.signal.setCurrentText(old["signal"])
            self.handler.setCurrentText(old["handler"])
            self.group.setCurrentText(old["filter"]["group"])
        elif self.signal.currentText() == "triggerEnter":  # without a group filter, the floor would trigger it too
            players = (it.parent.groups for it in tree.of_type(CharacterController) if it.parent)
            self.group.setCurrentText(next((group for groups in players for group in groups), ""))
        self._offer_arguments(list(old["args"]) if old else [])
        self.emitter.changed.connect(self._offer_signals)
        self.receiver.changed.connect(self._offer_handlers)
        self.handler.currentTextChanged.connect(lambda: self._offer_arguments([]))
        self.signal.currentTextChanged.connect(self._review)
        self.arguments.changed.connect(self._review)

    def done(self, result: int) -> None:
        connection = self._wire() if result else None
        if result and connection is None:
            return
        self.emitter.close()
        self.receiver.close()
        super().done(result)
        if connection:
            connect(self._workspace, connection, self._number)

    def _lay_out(self) -> None:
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

    def _offer_signals(self) -> None:
        node = self.emitter.node
        _offer(self.signal, signals_of(node) if node else ())
        self._review()

    def _offer_handlers(self) -> None:
        node = self.receiver.node
        _offer(self.handler, handlers_of(node) if node else ())
        self._review()

    def _offer_arguments(self, values: list[object]) -> None:
        node = self.receiver.node
        handlers = handlers_of(node) if node else {}
        chosen = handlers.get(self.handler.currentText())
        self.arguments.show_for(chosen.parameters if chosen else None, values)
        self._review()

    def _wire(self) -> Wire | None:
        emitter, receiver, args = self.emitter.node, self.receiver.node, self.arguments.values()
        signal, handler = self.signal.currentText().strip(), self.handler.currentText().strip()
        if not (emitter and receiver and signal and handler) or args is None:
            return None
        return Wire(emitter, signal, receiver, handler, args, self.group.currentText().strip(), self.once.isChecked())

    def _review(self) -> None:
        connection, emitter = self._wire(), self.emitter.node
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(connection is not None)
        if emitter and not self.signal.currentText():
            self._note.setText(f"{emitter.name} has no signals. Bodies and areas do, and so do most behaviours.")
        elif connection is None:
            is_unreadable = self.arguments.values() is None
            self._note.setText('Write arguments as JSON, such as 1, "text".' if is_unreadable else "Choose both nodes.")
        else:
            self._note.setText(
                _caveat(connection.emitter, connection.signal, signals_of(connection.emitter))
                or _caveat(connection.receiver, connection.handler, handlers_of(connection.receiver))
            )


def _offer(names: Dropdown, offered: Iterable[str]) -> None:
    """Sets the items of a combo box. The current item stays selected if it is still among them."""
    chosen, offered = names.currentText(), list(offered)
    if offered != [names.itemText(index) for index in range(names.count())]:
        names.clear()
        names.addItems(offered)
        names.setCurrentIndex(max(names.findText(chosen), 0))


def _caveat(node: Node, name: str, own: Iterable[str]) -> str:
    if name in own:
        return ""
    if (node.script and not node.behavior) or isinstance(node, Unknown):
        return f"Play does not run {node.script or node.type_name}, so '{name}' is only kept for Incanto."
    return f"{node.name} has nothing named '{name}'."
