"""The bar that offers the brushes for the selected node, with the settings of the one in use."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolBar, QToolButton, QWidget

from diorama.editor.inspector.rows import label_of
from diorama.editor.session import Session
from diorama.editor.tools.paint.brush import Brush, BrushCommand
from diorama.editor.tools.transform.move import MoveTool
from diorama.panels.app.theme import icon
from diorama.panels.dialogs.common import choose_asset
from diorama.panels.widgets.combo_box import ComboBox
from diorama.panels.widgets.common import CheckBox, configured
from diorama.panels.widgets.number_edit import NumberField
from diorama.runtime.scene.fields.basic import Choice, Field, Flag, Number

if TYPE_CHECKING:
    from diorama.panels.commands.actions import EditorActions

_NUMBER_PIXELS = 58


def brush_command_name(brush: Brush[Any]) -> str:
    return f"brush_{type(brush).__name__}"


def is_brush_available(brush: Brush[Any], session: Session) -> bool:
    return session.play is None and brush.target_node(session.edited_scene) is not None


class BrushBar(QToolBar):
    """Shows the brush's Number, Flag and Choice settings. Other settings belong to widgets such as the palette."""

    def __init__(self, session: Session, actions: EditorActions) -> None:
        super().__init__()
        configured(self, objectName="panelBar", iconSize=QSize(18, 18), visible=False)
        self._session, self._actions = session, actions
        self._brushes = [tool for tool in session.tools.values() if isinstance(tool, Brush)]
        self._shown: object = None
        self._owned_actions: list[QAction] = []
        self.editors: dict[str, QWidget] = {}
        self.buttons: dict[str, QAction] = {}
        for signal in (session.selection_changed, session.options_changed, session.play_changed, session.locks_changed):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        session, tool = self._session, self._session.toolbox.tool
        if isinstance(tool, Brush) and not tool.target_node(session.edited_scene):
            session.set_tool(session.tools[MoveTool])  # this calls refresh again
            return
        available = [brush for brush in self._brushes if is_brush_available(brush, session)]
        current = next((brush for brush in available if brush is tool), None)
        settings = [it for it in current.fields.values() if not it.when or it.when(current)] if current else []
        if (available, current, settings) != self._shown:
            self._shown = (available, current, settings)
            self._rebuild(available, current, settings)
        self.setVisible(bool(available))

    def _rebuild(self, available: list[Brush[Any]], current: Brush[Any] | None, settings: list[Field[Any]]) -> None:
        for action in self.actions():
            self.removeAction(action)
        for action in self._owned_actions:
            action.deleteLater()
        for brush in available:
            action = self._actions[brush_command_name(brush)]
            self.addAction(action)
            button = self.widgetForAction(action)
            assert isinstance(button, QToolButton)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        commands = {command: brush for brush in available for command in brush.commands}
        self.editors = {it.name: widget for it in settings if current and (widget := self._create_editor(current, it))}
        self.buttons = {command.label: self._create_action(command, brush) for command, brush in commands.items()}
        self._owned_actions = [self.addSeparator()] if self.editors else []
        self._owned_actions += [self.addWidget(editor) for editor in self.editors.values()]
        if commands:
            self._owned_actions += [self.addSeparator(), *self.buttons.values()]
        self.addActions(list(self.buttons.values()))

    def _create_editor(self, brush: Brush[Any], declared: Field[Any]) -> QWidget | None:
        label, value = label_of(declared.name), brush.get(declared.name)

        def choose(value: object) -> None:
            brush.set(declared.name, value)
            self._session.options_changed.emit()

        widget: QWidget
        if isinstance(declared, Number):
            widget = number = NumberField(declared, value, f"{label} ")
            number.setFixedWidth(number.fontMetrics().horizontalAdvance(label + declared.unit) + _NUMBER_PIXELS)
            number.changed.connect(lambda: choose(number.value))
            number.returnPressed.connect(number.clearFocus)
        elif isinstance(declared, Flag):
            widget = check = configured(CheckBox(label, value), focusPolicy=Qt.FocusPolicy.NoFocus)
            check.clicked.connect(lambda: choose(check.isChecked()))
        elif isinstance(declared, Choice):
            widget = choices = configured(ComboBox(), focusPolicy=Qt.FocusPolicy.NoFocus, minimumWidth=110)
            choices.addItems(list(declared.choices))
            choices.setCurrentText(value)
            choices.textActivated.connect(choose)
        else:
            return None
        return configured(widget, toolTip=declared.help)

    def _create_action(self, command: BrushCommand, brush: Brush[Any]) -> QAction:
        text = f"{command.label}…" if command.suffixes else command.label
        action = QAction(icon(f"mdi6.{command.icon}"), text, self, toolTip=f"{text}\n{command.help}")
        action.triggered.connect(partial(self._actions.run_command, partial(self._run, command, brush)))
        return action

    def _run(self, command: BrushCommand, brush: Brush[Any]) -> None:
        edited_scene = self._session.edited_scene
        folder = edited_scene.document.file.folder
        path = choose_asset(self.window(), command.label, folder, command.suffixes) if command.suffixes else folder
        if path and (node := brush.target_node(edited_scene)):
            with edited_scene.document.begin(command.label) as transaction:
                command.run(transaction, node, path)
