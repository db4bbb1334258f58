"""The part of the viewport's tool bar that shows the registered tools, and the options of the one in use."""

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolBar, QWidget

from diorama.editor.session import Session
from diorama.editor.tools.tool import ShapeChoice
from diorama.panels.commands.actions import EditorActions
from diorama.panels.commands.command import section_of, tool_command_id
from diorama.panels.viewport.tool_options import option_editors


class ToolButtons(QObject):
    def __init__(self, bar: QToolBar, session: Session, actions: EditorActions) -> None:
        """Whatever is added to `bar` later stays to the right of the tools."""
        super().__init__(bar)
        self._bar = bar
        self._session = session
        self._actions = actions
        self._end = bar.addSeparator()
        self._separators: list[QAction] = []
        self._option_actions: list[QAction] = []
        self._shown_options: object = None
        self.editors: dict[str, QWidget] = {}
        toolbox = session.toolbox
        toolbox.registry.on_change(self._show_tools)
        for signal in (toolbox.changed, toolbox.options_changed, session.scenes.switched, session.play_mode.changed):
            signal.connect(self._show_options)
        session.scenes.history_index_changed.connect(self._show_options)  # the choices may come from the scene
        self._show_tools()

    def _show_tools(self) -> None:
        for action in self._bar.actions():
            if action is self._end:
                break
            if action not in self._option_actions:
                self._bar.removeAction(action)
        for separator in self._separators:
            separator.deleteLater()
        self._separators = []
        end = self._option_actions[0] if self._option_actions else self._end
        tools = self._session.toolbox.general_tools
        for index, tool in enumerate(tools):
            if index and section_of(tool.order) != section_of(tools[index - 1].order):
                self._separators.append(self._bar.insertSeparator(end))
            self._bar.insertAction(end, self._actions[tool_command_id(tool)])

    def _show_options(self) -> None:
        toolbox, edited_scene = self._session.toolbox, self._session.scenes.current
        is_shown = not self._session.play_mode.run and not toolbox.current_brush
        options = toolbox.current.options(edited_scene) if is_shown else []
        if any(isinstance(it.field, ShapeChoice) for it in options):  # the shape card shows them
            options = []
        shown = (toolbox.current, edited_scene, [option.field for option in options])
        if shown == self._shown_options:
            return
        self._shown_options = shown
        for action in self._option_actions:
            self._bar.removeAction(action)
            action.deleteLater()
        self.editors = option_editors(options, toolbox)
        self._option_actions = [self._bar.insertWidget(self._end, editor) for editor in self.editors.values()]
