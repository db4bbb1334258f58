"""The dialog that creates or edits a connection, listing the signals and handlers of the two nodes."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QFrame, QGridLayout, QLabel, QScrollArea, QWidget

from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.connections import ConnectionSpec, connect, groups_in, read_connection
from diorama.editor.wiring import suggestions
from diorama.editor.wiring.offers import Broadcast, HandlerOffer, Receiver, nodes_of, offered_handlers, receiver_of
from diorama.editor.wiring.summaries import summarize
from diorama.panels.dialogs.arguments.single_values import CallContext, NumbersValue
from diorama.panels.dialogs.common import confirm_buttons, note_label
from diorama.panels.dialogs.connection_receiver import ReceiverChooser
from diorama.panels.dialogs.connection_values import ConditionEditor, PassedValuesEditor
from diorama.panels.dialogs.name_list import NameList
from diorama.panels.dialogs.node_picker import NodeChooser
from diorama.panels.widgets.combo_box import ComboBox
from diorama.panels.widgets.common import CheckBox, configured, hbox, set_style_properties
from diorama.panels.widgets.line_edit import LineEdit
from diorama.runtime.nodes.core.node import Node, script_nodes_of
from diorama.runtime.nodes.core.placeholder import PlaceholderNode
from diorama.runtime.scene.connection_fields import DELAY
from diorama.runtime.scene.json_text import Json
from diorama.runtime.tree.connections.signal_catalog import SignalInfo, signal_info
from diorama.runtime.tree.connections.value_faults import argument_fault, condition_fault, filter_fault

_UNKNOWN_NAME = "Not a name that it is known to have."


class ConnectionDialog(QDialog):
    """Each part suggests what follows from the parts before it, until the user has chosen that part."""

    def __init__(
        self, parent: QWidget, edited_scene: EditedScene, node: Node | None, number: int | None = None
    ) -> None:
        """Edits the connection at index `number`, or without one creates a connection that starts from `node`."""
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Connect a Signal" if number is None else "Change a Connection")
        self._edited_scene = edited_scene
        self._index = number
        self._tree = tree = edited_scene.tree
        old = None if number is None else tree.settings["connections"][number]
        self._chosen: set[QWidget] = set()
        self._opened_on = node
        self._chosen_handler = old["handler"] if old else ""  # it outlasts receivers that lack it
        self._offers: dict[str, HandlerOffer] = {}
        self._shown_call: tuple[object, ...] = ()  # what the arguments were last shown for
        self.emitter = NodeChooser(edited_scene, tree.find(old["from"]) if old else node)
        self.emitter.view.expand(self.emitter.view.currentIndex())  # a player's jumps come from its controller
        self.signal = NameList("Search signals, or type a name", _UNKNOWN_NAME)
        self.group = configured(ComboBox(), editable=True, toolTip="Reacts only to the nodes of this group.")
        self.group.addItems(list(dict.fromkeys(["", suggestions.PLAYER_GROUP, *groups_in(tree)])))
        self.condition = ConditionEditor(CallContext(edited_scene, None))
        self.once = CheckBox("Only the first time", bool(old and old["once"]))
        self.receiver = ReceiverChooser(edited_scene)
        self.handler = NameList("Search handlers, or type a name", _UNKNOWN_NAME)
        self.arguments = PassedValuesEditor()
        self.delay = NumbersValue(old["delay"] if old else 0, DELAY)
        self._call_form = _form()
        self.note = note_label()
        self._buttons = confirm_buttons(self, "Connect" if number is None else "Change")
        self._build_layout()
        if old:
            self._chosen = {self.signal, self.group, self.receiver, self.handler, self.arguments}
            self._list_signals(old["signal"])
            self.group.setCurrentText(old["filter"]["group"])
            self._update_filters(old["condition"])
            self.receiver.choose(receiver_of(old, tree))
            self._list_handlers(old["handler"])
            self._show_arguments(old["args"])
            self._validate()
        self._follow_changes()
        if not old:
            self._on_emitter_changed()
        self.receiver.nodes.filter.setFocus()

    def done(self, result: int) -> None:
        for line in self.findChildren(LineEdit) if result else ():
            line.commit()
        connection = self._connection() if result else None
        if result and connection is None:
            return
        self.emitter.close()
        self.receiver.close()
        super().done(result)
        if connection:
            connect(self._edited_scene, connection, self._index)

    def _build_layout(self) -> None:
        filters, call = _form(), self._call_form
        filters.addRow("For group", self.group)
        filters.addRow("Call", self.condition)
        filters.addRow("", self.once)
        call.addRow("After", self.delay)
        call.addRow("With", self.arguments)
        tell = hbox(_heading("Tell"), spacing=8)
        tell.addWidget(self.receiver.kind, 1)
        grid = QGridLayout(self)
        grid.addWidget(_heading("When this node"), 0, 0)
        grid.addLayout(tell, 0, 1)
        sides = ((self.emitter, "emits", self.signal, filters), (self.receiver, "to", self.handler, call))
        for column, (chooser, verb, names, form) in enumerate(sides):
            for line, widget in enumerate((chooser, _heading(verb), names, _scrolling(form)), start=1):
                grid.addWidget(widget, line, column)
            grid.setColumnStretch(column, 1)
        bottom = hbox(spacing=12)
        bottom.addWidget(self.note, 1)
        bottom.addWidget(self._buttons, 0, Qt.AlignmentFlag.AlignBottom)
        self.note.setMinimumHeight(2 * self.note.fontMetrics().lineSpacing())
        grid.addLayout(bottom, 5, 0, 1, 2)
        grid.setHorizontalSpacing(18)
        grid.setVerticalSpacing(6)
        grid.setRowStretch(1, 6)
        grid.setRowStretch(3, 5)
        self.resize(960, 720)

    def _follow_changes(self) -> None:
        for part, picked in (
            (self.signal, self.signal.picked),
            (self.handler, self.handler.picked),
            (self.receiver, self.receiver.changed),
            (self.arguments, self.arguments.changed),
            (self.group, self.group.activated),
            (self.group, self.group.lineEdit().textEdited),  # type: ignore[union-attr]
        ):
            picked.connect(lambda *_, part=part: self._chosen.add(part))
        self.handler.picked.connect(self._remember_handler)
        self.emitter.changed.connect(self._on_emitter_changed)
        self.signal.changed.connect(self._on_signal_changed)
        self.receiver.changed.connect(self._on_receiver_changed)
        self.handler.changed.connect(self._on_handler_changed)
        for changed in (self.condition.changed, self.arguments.changed, self.delay.changed, self.once.toggled):
            changed.connect(self._validate)
        self.group.currentTextChanged.connect(self._validate)

    @property
    def _info(self) -> SignalInfo | None:
        return signal_info(self.emitter.node, self.signal.name) if self.emitter.node else None

    @property
    def _offer(self) -> HandlerOffer:
        return self._offers.get(self.handler.name, HandlerOffer(None, ""))

    def _on_emitter_changed(self) -> None:
        names = suggestions.ranked_signals(self.emitter.node) if self.emitter.node else []
        is_kept = self.signal in self._chosen and self.signal.name in names
        self._list_signals(self.signal.name if is_kept else next(iter(names), ""))

    def _list_signals(self, chosen: str) -> None:
        node = self.emitter.node
        infos = {name: signal_info(node, name) for name in suggestions.ranked_signals(node)} if node else {}
        self.signal.offer({name: info.help if info else "" for name, info in infos.items()}, chosen)

    def _on_signal_changed(self) -> None:
        emitter, info = self.emitter.node, self._info
        if emitter and (self.group not in self._chosen or (info and not info.carries_node)):
            self.group.setCurrentText(suggestions.suggested_group(emitter, self.signal.name))
        condition = self.condition.condition
        self._update_filters({} if condition_fault(self.signal.name, condition, info) else condition)
        if emitter and self.receiver not in self._chosen:
            self.receiver.choose(self._suggested_receiver(emitter))
        self._on_receiver_changed()

    def _suggested_receiver(self, emitter: Node) -> Receiver:
        """Someone who starts from a sound, and then chooses another emitter, means to play that sound."""
        start = self._opened_on
        is_target = start and suggestions.suggested_handler(offered_handlers(start, self._tree), self.signal.name)
        if start and start is not emitter and is_target:
            return start
        return suggestions.suggested_receiver(emitter, self.signal.name)

    def _remember_handler(self) -> None:
        self._chosen_handler = self.handler.name

    def _update_filters(self, condition: Json) -> None:
        info = self._info
        self.group.setEnabled(not info or info.carries_node or bool(self.group.currentText()))
        placeholder = "anything" if self.group.isEnabled() else "this signal carries no node"
        self.group.lineEdit().setPlaceholderText(placeholder)  # type: ignore[union-attr]
        self.condition.show_condition(info, condition)

    def _on_receiver_changed(self) -> None:
        self._list_handlers(None)

    def _list_handlers(self, chosen: str | None) -> None:
        """With None, the chosen handler stays if the receiver has it, or if it is a name that no receiver had."""
        receiver, name = self.receiver.receiver, self._chosen_handler
        was_typed = bool(name) and name == self.handler.name and name not in self._offers
        self._offers = offers = offered_handlers(receiver, self._tree) if receiver else {}
        if chosen is None:
            is_kept = self.handler in self._chosen and (name in offers or was_typed)
            is_any_node = (
                isinstance(receiver, Broadcast) and receiver.key == "toGroup" and not nodes_of(receiver, self._tree)
            )
            chosen = name if is_kept else "" if is_any_node else suggestions.suggested_handler(offers, self.signal.name)
        self.handler.offer(
            {it: offers[it].help for it in suggestions.ranked_handlers(offers, self.signal.name)}, chosen
        )

    def _on_handler_changed(self) -> None:
        if self._shown_call != self._call():
            is_same_handler = self._shown_call[:2] == self._call()[:2]
            self._show_arguments(
                self.arguments.values() if is_same_handler and self.arguments in self._chosen else None
            )
        self._validate()

    def _call(self) -> tuple[object, ...]:
        return self.handler.name, self._offer.handler, self._info, self._offer.node

    def _show_arguments(self, args: Sequence[Json] | None) -> None:
        self._shown_call = self._call()
        context = CallContext(self._edited_scene, self._offer.node, isinstance(self.receiver.receiver, Broadcast))
        self.arguments.show_call(self._info, self._offer.handler, args, context)
        self._call_form.setRowVisible(self.arguments, bool(self.handler.name))

    def _connection(self) -> ConnectionSpec | None:
        emitter, receiver = self.emitter.node, self.receiver.receiver
        if not (emitter and receiver and self.signal.name and self.handler.name):
            return None
        return ConnectionSpec(
            emitter,
            self.signal.name,
            receiver,
            self.handler.name,
            self.arguments.values(),
            group=self.group.currentText().strip(),
            once=self.once.isChecked(),
            delay=self.delay.value,
            condition=self.condition.condition,
        )

    def _validate(self) -> None:
        """Says what is still to be chosen, or what is wrong, or else what the connection will do."""
        connection = self._connection()
        self._buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(connection is not None)
        fault = ""
        if connection:
            declared, errors = read_connection(self._tree, connection)
            fault = (
                next(iter(errors), "")
                or _unknown_name_warning(connection.emitter, connection.signal, self.signal)
                or _unknown_name_warning(connection.receiver, connection.handler, self.handler)
                or filter_fault(declared, self._info)
                or argument_fault(declared, self._info, self._offer.handler)
            )
            self.note.setText(fault or str(summarize(declared, self._tree.scope)))
        else:
            self.note.setText(self._next_step())
        set_style_properties(self.note, error=bool(fault))

    def _next_step(self) -> str:
        if not (emitter := self.emitter.node):
            return "Choose the node that emits the signal."
        if not self.signal.name:
            return f"{emitter.name} has no signals. Bodies and areas do, and so do most behaviours."
        return "Choose who to tell, and what to do." if self.receiver.receiver else "Choose who to tell."


def _heading(text: str) -> QLabel:
    return configured(QLabel(text), objectName="headline")


def _form() -> QFormLayout:
    form = configured(QFormLayout(), horizontalSpacing=8, verticalSpacing=5)
    form.setContentsMargins(0, 2, 0, 0)
    return form


def _scrolling(form: QFormLayout) -> QScrollArea:
    """A fixed height keeps the lists still under the pointer, however many arguments a handler has."""
    page = QWidget()
    page.setLayout(form)
    area = configured(QScrollArea(), widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFixedHeight(148)
    area.setWidget(page)
    return area


def _unknown_name_warning(end: Node | Broadcast, name: str, names: NameList) -> str:
    if name in names.offered:
        return ""
    if isinstance(end, Broadcast):
        return "" if end.key == "toGroup" else f"{end.name} has nothing named '{name}'."
    unknown = next((it.script for it in script_nodes_of(end) if not it.behavior), "")
    if unknown or isinstance(end, PlaceholderNode):
        return f"Play does not run {unknown or end.type_name}, so '{name}' is only kept for Incanto."
    return f"{end.name} has nothing named '{name}'."
