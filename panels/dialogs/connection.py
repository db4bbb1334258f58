"""The dialog that makes or changes a connection, from what the two nodes really offer."""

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
        """With no `number`, a new one that starts from `node`."""
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Connect a Signal" if number is None else "Change a Connection")
        self._workspace, self._number, tree = workspace, number, workspace.tree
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
        elif self.signal.currentText() == "triggerEnter":  # the floor would set it off too
            players = (it.parent.groups for it in tree.of_type(CharacterController) if it.parent)
            self.group.setCurrentText(next((group for groups in players for group in groups), ""))
        self._offer_arguments(list(old["args"]) if old else [])
        self.emitter.changed.connect(self._offer_signals)
        self.receiver.changed.connect(self._offer_handlers)
        self.handler.currentTextChanged.connect(lambda: self._offer_arguments([]))
        self.signal.currentTextChanged.connect(self._review)
        self.arguments.changed.connect(self._review)

    def done(self, result: int) -> None:
        wire = self._wire() if result else None
        if result and wire is None:
            return
        self.emitter.close()
        self.receiver.close()
        super().done(result)
        if wire:
            connect(self._workspace, wire, self._number)

    def _lay_out(self) -> None:
        grid = QGridLayout(self)
        sides = (
            ("When this node", self.emitter, "emits", self.signal),
            ("tell this node", self.receiver, "to", self.handler),
        )
        for column, (title, chooser, verb, names) in enumerate(sides):
            grid.addWidget(configured(QLabel(title.capitalize()), objectName="heading"), 0, column)
            grid.addWidget(chooser, 1, column)
            grid.addLayout(form := configured(QFormLayout(), horizontalSpacing=8, verticalSpacing=5), 2, column)
            grid.setColumnStretch(column, 1)
            form.addRow(verb, names)
            form.addRow(*(("for group", self.group), ("with", self.arguments))[column])
        for line, widget in enumerate((self.once, self._note, self._buttons), start=3):
            grid.addWidget(widget, line, 0, 1, 2)
        grid.setHorizontalSpacing(18)
        grid.setVerticalSpacing(6)
        grid.setRowStretch(1, 1)
        self.resize(700, 520)

    def _offer_signals(self) -> None:
        _offer(self.signal, signals_of(node) if (node := self.emitter.node) else ())
        self._review()

    def _offer_handlers(self) -> None:
        _offer(self.handler, handlers_of(node) if (node := self.receiver.node) else ())
        self._review()

    def _offer_arguments(self, values: list[object]) -> None:
        handlers = handlers_of(node) if (node := self.receiver.node) else {}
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
        wire, emitter = self._wire(), self.emitter.node
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(wire is not None)
        if emitter and not self.signal.currentText():
            self._note.setText(f"{emitter.name} has no signals. Bodies and areas do, and so do most behaviours.")
        elif wire is None:
            is_unreadable = self.arguments.values() is None
            self._note.setText('Write arguments as JSON, such as 1, "text".' if is_unreadable else "Choose both nodes.")
        else:
            self._note.setText(
                _caveat(wire.emitter, wire.signal, signals_of(wire.emitter))
                or _caveat(wire.receiver, wire.handler, handlers_of(wire.receiver))
            )


def _offer(names: Dropdown, offered: Iterable[str]) -> None:
    """The chosen name stays if it is still on offer."""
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
