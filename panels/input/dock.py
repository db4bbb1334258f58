"""The input dock, which shows a scene's actions with their live values, and the connected gamepads."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from editor import input_actions
from editor.session import Session
from panels.dialogs.common import note_label
from panels.input.card import ActionCard
from panels.player import Player
from panels.theme import icon
from panels.widgets import BeforePaint, configured, row_of, text_button
from runtime.host.gamepad_event import GamepadEvent, gamepads
from runtime.host.keys import MOUSE_CODES, press_of
from runtime.input.actions import InputMap
from runtime.input.bindings import written_bindings
from runtime.input.events import InputEvent, Press, Release


class TryField(QLineEdit):
    """A field for testing actions. While it has the focus, keys and buttons go to the actions and not to shortcuts."""

    pressed = Signal(object)

    def __init__(self) -> None:
        super().__init__(placeholderText="Click here to try the keys", readOnly=True)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            self.pressed.emit(press_of(event))
        elif isinstance(event, QMouseEvent) and (code := MOUSE_CODES.get(event.button())):
            self.pressed.emit(Press(code, event.type() != QEvent.Type.MouseButtonRelease))
        else:
            if event.type() == QEvent.Type.FocusOut:
                self.pressed.emit(Release(0))
            return event.type() == QEvent.Type.ContextMenu or super().event(event)
        event.accept()
        return True


class InputDock(QScrollArea):
    """Lists and edits the input actions. It listens to gamepads only while it is in view."""

    edit_asked = Signal(object)  # a callable that makes the edit, and may raise Refused

    def __init__(self, session: Session, player: Player) -> None:
        super().__init__()
        configured(self, objectName="panel", widgetResizable=True, focusPolicy=Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._session = session
        self._is_in_view = False
        self._declared: object = None
        self._trial = InputMap({})
        self.cards: dict[str, ActionCard] = {}
        self.pads, self.trier = note_label(), TryField()
        self.trier.pressed.connect(self._try)
        self.new_name = QLineEdit(placeholderText="New action")
        self.new_name.returnPressed.connect(partial(self._add, "button"))
        self.adders = {kind: text_button() for kind in ("button", "vector2")}
        for (kind, button), text in zip(self.adders.items(), ("Button", "Vector"), strict=True):
            configured(button, text=text, icon=icon("mdi6.plus")).clicked.connect(partial(self._add, kind))
            button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._list = configured(QVBoxLayout(), spacing=0)
        content = configured(QWidget(), objectName="panel")
        layout = QVBoxLayout(content)
        layout.setContentsMargins(8, 4, 8, 8)
        layout.addLayout(row_of(self.new_name, *self.adders.values(), spacing=4))
        layout.addWidget(self.trier)
        layout.addWidget(self.pads)
        layout.addLayout(self._list)
        layout.addStretch()
        self.setWidget(content)
        self._soon = BeforePaint(self._refresh, self)  # deferred, since a refresh deletes the card that made the change
        for signal in (session.edited, session.workspace_changed, session.play_changed):
            signal.connect(self._soon.request)
        player.advanced.connect(self._show_values)

    def set_in_view(self, is_in_view: bool) -> None:
        if is_in_view == self._is_in_view:
            return
        self._is_in_view = is_in_view
        if is_in_view:
            gamepads().subscribe(self)
            gamepads().plugged.connect(self._show_pads)
            self._refresh()
        else:
            gamepads().plugged.disconnect(self._show_pads)
            gamepads().unsubscribe(self)
            self._try(Release())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, GamepadEvent):
            self._try(event.change)
            return True
        return super().event(event)

    def _refresh(self) -> None:
        if not self._is_in_view:
            return
        declared = self._session.scene.tree.settings["input"]
        if list(declared.items()) != self._declared:
            self._declared = list(declared.items())
            bindings = written_bindings(declared)
            self._trial = InputMap(declared)
            for card in self.cards.values():
                card.hide()
                card.deleteLater()
            self.cards = {name: ActionCard(name, it, bindings, self._change) for name, it in declared.items() if it}
            for card in self.cards.values():
                self._list.addWidget(card)
        for widget in (self.new_name, self.trier, *self.adders.values(), *self.cards.values()):
            widget.setEnabled(self._session.play is None)
        self._show_pads()
        self._show_values()

    def _try(self, event: InputEvent | None) -> None:
        if event is not None:
            self._trial.send(event)
            self._trial.drain()
            self._show_values()

    def _show_values(self) -> None:
        if not self._is_in_view:
            return
        source = self._session.play.game.input if self._session.play else self._trial
        for name, card in self.cards.items():
            read = source.optional.vector if source.kinds.get(name) == "vector2" else source.optional.amount
            card.meter.show_value(read(name))

    def _show_pads(self) -> None:
        lines = [f"Pad {number}: {name}" for number, name in gamepads().names.items()]
        self.pads.setText("\n".join(lines) or "No gamepad is connected.")

    def _add(self, kind: str) -> None:
        name = self.new_name.text().strip()
        self._change(input_actions.add_action, name, kind)
        if name in self._session.workspace.tree.settings["input"]:
            self.new_name.clear()

    def _change(self, change: Callable[..., None], *arguments: object) -> None:
        self.edit_asked.emit(partial(change, self._session.workspace, *arguments))
