"""The input dock, which shows a scene's actions with their live values, and the connected gamepads."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QLineEdit, QScrollArea, QSizePolicy, QVBoxLayout, QWidget

from diorama.editor.operations import input_actions
from diorama.editor.play.play_mode import PlayMode
from diorama.editor.project import actions as project_actions
from diorama.editor.project.documents import ProjectDocuments
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.panels.dialogs.common import note_label
from diorama.panels.input.action_card import ActionCard
from diorama.panels.play.play_controller import PlayController
from diorama.panels.theme import icon
from diorama.panels.widgets.common import DeferredCall, configured, hbox, text_button
from diorama.runtime.host.input.gamepad_event import GamepadEvent, gamepads
from diorama.runtime.host.input.key_mapping import MOUSE_CODES, to_button_event
from diorama.runtime.input.bindings import Bindings, explicit_bindings
from diorama.runtime.input.events import ButtonEvent, InputEvent, ReleaseAllEvent
from diorama.runtime.input.input_map import InputMap
from diorama.runtime.scene.fields.containers import Values

_PROJECT, _SCENE, _OVERRIDE = "project", "scene", "overrides project"
_ORIGIN_TIPS = {
    _PROJECT: "Every scene has it. A change is saved at once, and is undone in Project Settings.",
    _SCENE: "Only this scene has it.",
    _OVERRIDE: "This scene uses it in place of the project's action of the same name.",
}


class InputTestField(QLineEdit):
    """A field for testing actions. While it has the focus, keys and buttons go to the actions and not to shortcuts."""

    pressed = Signal(object)

    def __init__(self) -> None:
        super().__init__(placeholderText="Click here to try the keys", readOnly=True)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            self.pressed.emit(to_button_event(event))
        elif isinstance(event, QMouseEvent) and (code := MOUSE_CODES.get(event.button())):
            self.pressed.emit(ButtonEvent(code, event.type() != QEvent.Type.MouseButtonRelease))
        else:
            if event.type() == QEvent.Type.FocusOut:
                self.pressed.emit(ReleaseAllEvent(0))
            return event.type() == QEvent.Type.ContextMenu or super().event(event)
        event.accept()
        return True


class InputDock(QScrollArea):
    """Lists and edits the input actions. It listens to gamepads only while it is in view."""

    edit_requested = Signal(object)  # a callable that makes the edit, and may raise EditError

    def __init__(
        self, scenes: OpenScenes, play_mode: PlayMode, player: PlayController, projects: ProjectDocuments
    ) -> None:
        super().__init__()
        configured(self, objectName="panel", widgetResizable=True, focusPolicy=Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scenes = scenes
        self._play_mode = play_mode
        self._projects = projects
        self._is_in_view = False
        self._shown_actions: object = None
        self._test_input_map = InputMap({})
        self.cards: dict[str, ActionCard] = {}
        self.pads, self.test_field = note_label(), InputTestField()
        self.test_field.pressed.connect(self._send_test_event)
        self.new_name = QLineEdit(placeholderText="New action")
        self.new_name.returnPressed.connect(partial(self._add_action, "button"))
        self.add_buttons = {kind: text_button() for kind in ("button", "vector2")}
        for (kind, button), text in zip(self.add_buttons.items(), ("Button", "Vector"), strict=True):
            configured(button, text=text, icon=icon("mdi6.plus")).clicked.connect(partial(self._add_action, kind))
            button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._list = configured(QVBoxLayout(), spacing=0)
        content = configured(QWidget(), objectName="panel")
        layout = QVBoxLayout(content)
        layout.setContentsMargins(8, 4, 8, 8)
        layout.addLayout(hbox(self.new_name, *self.add_buttons.values(), spacing=4))
        layout.addWidget(self.test_field)
        layout.addWidget(self.pads)
        layout.addLayout(self._list)
        layout.addStretch()
        self.setWidget(content)
        # Deferred, since a refresh deletes the card that made the change.
        self._deferred_refresh = DeferredCall(self._refresh, self)
        for signal in (scenes.edited, scenes.switched, play_mode.changed):
            signal.connect(self._deferred_refresh.request)
        player.advanced.connect(self._show_values)

    def set_in_view(self, is_in_view: bool) -> None:
        if is_in_view == self._is_in_view:
            return
        self._is_in_view = is_in_view
        if is_in_view:
            gamepads().subscribe(self)
            gamepads().connection_changed.connect(self._show_pads)
            gamepads().unmapped_changed.connect(self._show_pads)
            self._refresh()
        else:
            gamepads().connection_changed.disconnect(self._show_pads)
            gamepads().unmapped_changed.disconnect(self._show_pads)
            gamepads().unsubscribe(self)
            self._send_test_event(ReleaseAllEvent())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, GamepadEvent):
            self._send_test_event(event.change)
            return True
        return super().event(event)

    def _refresh(self) -> None:
        if not self._is_in_view:
            return
        declared = self._play_mode.shown_scene.tree.settings["input"]
        shown = [(name, it, self._origin_of(name)) for name, it in declared.items()]
        if shown != self._shown_actions:
            self._shown_actions = shown
            bindings = explicit_bindings(declared)
            self._test_input_map = InputMap(declared)
            for card in self.cards.values():
                card.hide()
                card.deleteLater()
            self.cards = {name: self._make_card(name, it, bindings) for name, it in declared.items() if it}
            for card in self.cards.values():
                self._list.addWidget(card)
        for widget in (self.new_name, self.test_field, *self.add_buttons.values(), *self.cards.values()):
            widget.setEnabled(self._play_mode.run is None)
        self._show_pads()
        self._show_values()

    def _origin_of(self, name: str) -> str:
        scope = self._play_mode.shown_scene.tree.scope
        if not scope.project_file:
            return ""
        if name not in scope.own_actions:
            return _PROJECT
        return _OVERRIDE if name in scope.project_file.values["input"] else _SCENE

    def _make_card(self, name: str, action: Values, bindings: Bindings) -> ActionCard:
        origin = self._origin_of(name)
        card = ActionCard(
            name, action, bindings, self._change_project if origin == _PROJECT else self._apply_change, origin
        )
        card.origin.setToolTip(_ORIGIN_TIPS.get(origin, ""))
        if origin == _PROJECT:
            card.extra_options["Override in This Scene"] = partial(self._move, project_actions.override_in_scene, name)
        elif origin:
            card.extra_options["Move to the Project"] = partial(self._move, project_actions.move_to_project, [name])
        if origin == _OVERRIDE:
            card.extra_options["Use the Project's"] = partial(self._apply_change, input_actions.remove_action, name)
        return card

    def _change_project(self, change: Callable[..., None], *arguments: object) -> None:
        self.edit_requested.emit(partial(project_actions.IN_PROJECT[change], self._projects.current, *arguments))

    def _move(self, move: Callable[..., None], what: object) -> None:
        self._apply_change(move, self._projects.current, what)

    def _send_test_event(self, event: InputEvent | None) -> None:
        if event is not None:
            self._test_input_map.send(event)
            self._test_input_map.drain()
            self._show_values()

    def _show_values(self) -> None:
        if not self._is_in_view:
            return
        source = self._play_mode.run.game.input if self._play_mode.run else self._test_input_map
        for name, card in self.cards.items():
            read = source.optional.vector if source.action_types.get(name) == "vector2" else source.optional.amount
            card.meter.show_value(read(name))

    def _show_pads(self) -> None:
        lines = [f"Pad {number}: {name}" for number, name in gamepads().names.items()]
        self.pads.setText("\n".join(lines + gamepads().unmapped_warnings) or "No gamepad is connected.")

    def _add_action(self, kind: str) -> None:
        name = self.new_name.text().strip()
        self._apply_change(input_actions.add_action, name, kind)
        if name in self._scenes.current.tree.settings["input"]:
            self.new_name.clear()

    def _apply_change(self, change: Callable[..., None], *arguments: object) -> None:
        self.edit_requested.emit(partial(change, self._scenes.current, *arguments))
