"""The bar that offers the brushes for the selected node, with the options of the one in use."""

from functools import partial
from typing import Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QToolBar, QToolButton, QWidget

from diorama.editor.session import Session
from diorama.editor.tools.paint.brush import Brush, BrushCommand
from diorama.editor.tools.tool import ToolOption
from diorama.panels.commands.actions import EditorActions
from diorama.panels.commands.command import tool_command_id
from diorama.panels.dialogs.common import choose_asset
from diorama.panels.theme import icon
from diorama.panels.viewport.tool_options import option_editors
from diorama.panels.widgets.common import configured
from diorama.panels.widgets.number_edit import NumberField


class BrushBar(QToolBar):
    def __init__(self, session: Session, actions: EditorActions) -> None:
        super().__init__()
        configured(self, objectName="panelBar", iconSize=QSize(18, 18), visible=False)
        self._scenes, self._play_mode, self._toolbox = session.scenes, session.play_mode, session.toolbox
        self._actions = actions
        self._shown: object = None
        self._owned_actions: list[QAction] = []
        self._brush_buttons: list[QToolButton] = []
        self.editors: dict[str, QWidget] = {}
        self.buttons: dict[str, QAction] = {}
        self._toolbox.registry.on_change(self.refresh)
        for signal in (
            self._scenes.selection_changed,
            self._scenes.locks_changed,
            self._toolbox.changed,
            self._toolbox.options_changed,
            self._play_mode.changed,
        ):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        available = [] if self._play_mode.run else self._toolbox.available_brushes
        current = self._toolbox.current
        options = current.options(self._scenes.current) if current in available else []
        shown = (available, current, [option.field for option in options])
        if shown != self._shown:
            self._shown = shown
            self._rebuild(available, options)
        for option in options:  # a key may have changed one
            if isinstance(editor := self.editors.get(option.name), NumberField) and editor.value != option.value:
                editor.show_number(option.value)
        self.setVisible(bool(available))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_labels()

    def _rebuild(self, available: list[Brush[Any]], options: list[ToolOption]) -> None:
        for action in self.actions():
            self.removeAction(action)
        for action in self._owned_actions:
            action.deleteLater()
        self._brush_buttons = []
        for brush in available:
            action = self._actions[tool_command_id(brush)]
            self.addAction(action)
            button = self.widgetForAction(action)
            assert isinstance(button, QToolButton)
            self._brush_buttons.append(button)
        commands = {command: brush for brush in available for command in brush.commands}
        self.editors = option_editors(options, self._toolbox)
        self.buttons = {command.label: self._create_action(command, brush) for command, brush in commands.items()}
        self._owned_actions = [self.addSeparator()] if self.editors else []
        self._owned_actions += [self.addWidget(editor) for editor in self.editors.values()]
        if (current := self._toolbox.current_brush) and current in available and current.command_ids:
            self._owned_actions.append(self.addSeparator())
            self._actions.add_to(self, " ".join(current.command_ids))
        if commands:
            self._owned_actions += [self.addSeparator(), *self.buttons.values()]
        self.addActions(list(self.buttons.values()))
        self._fit_labels()

    def _fit_labels(self) -> None:
        """Takes the labels off the last brushes, until the options after them fit."""
        for button in self._brush_buttons:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        layout = self.layout()
        assert layout
        for button in reversed(self._brush_buttons):
            layout.invalidate()
            if self.sizeHint().width() > self.width():
                button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)

    def _create_action(self, command: BrushCommand, brush: Brush[Any]) -> QAction:
        text = f"{command.label}…" if command.suffixes else command.label
        action = QAction(icon(f"mdi6.{command.icon}"), text, self, toolTip=f"{text}\n{command.help}")
        action.triggered.connect(partial(self._actions.run_command, partial(self._run, command, brush)))
        return action

    def _run(self, command: BrushCommand, brush: Brush[Any]) -> None:
        edited_scene = self._scenes.current
        folder = edited_scene.document.file.folder
        path = choose_asset(self.window(), command.label, folder, command.suffixes) if command.suffixes else folder
        if path and (node := brush.target_node(edited_scene)):
            with edited_scene.document.begin(command.label) as transaction:
                command.run(transaction, node, path)
