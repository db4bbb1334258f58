"""Keeps a Qt action for each registered command, and runs the commands."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial

from PySide6.QtGui import QAction, QKeySequence, Qt
from PySide6.QtWidgets import QMenu, QToolBar, QWidget

from diorama.editor.document.scene_access import EditError
from diorama.editor.messages import Messages
from diorama.editor.registry import Registry
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.panels.commands.command import Command
from diorama.panels.commands.shortcuts import ChosenShortcuts, default_shortcuts
from diorama.panels.dialogs.progress import progress_dialog
from diorama.panels.theme import icon, plain_tooltip

SEPARATOR = "-"

# On macOS, Qt gives menu items roles by their text, so a plug-in's "Exit Door" would take the place of Quit.
_WITH_MENU_ROLES = ("quit", "cut", "copy", "paste", "select_all")


class EditorActions:
    def __init__(self, window: QWidget, scenes: OpenScenes, messages: Messages) -> None:
        self._window = window
        self._scenes = scenes
        self._messages = messages
        self._actions: dict[str, QAction] = {}
        self._chosen = ChosenShortcuts()
        self.registry: Registry[Command] = Registry("command")
        self.registry.observe(self._add_action, self._remove_action)

    def __getitem__(self, id: str) -> QAction:
        return self._actions[id]

    def run_command(self, run: Callable[[], object], *_: object) -> None:
        self._scenes.commit_requested.emit()
        try:
            with self._scenes.current.document.reporting_progress(lambda it: progress_dialog(self._window, f"{it}…")):
                run()
        except EditError as refusal:
            self._messages.warned.emit(str(refusal))
        self.refresh()

    def add_to(self, holder: QMenu | QToolBar, ids: str) -> None:
        for id in ids.split():
            if id == SEPARATOR:
                holder.addSeparator()
            else:
                holder.addAction(self._actions[id])

    def refresh(self) -> None:
        for command in self.registry:
            _show_state(command, self._actions[command.id])

    def default_shortcuts(self, id: str) -> list[QKeySequence]:
        return default_shortcuts(self.registry[id].keys)

    def rivals_for(self, id: str, shortcuts: list[QKeySequence]) -> list[QAction]:
        """Returns the other commands that have any of these keys. Some brushes share theirs by design."""
        own = self.default_shortcuts(id)
        rivals = []
        for other, action in self._actions.items():
            shared = [it for it in action.shortcuts() if it in shortcuts]
            if other != id and any(it not in own or it not in self.default_shortcuts(other) for it in shared):
                rivals.append(action)
        return rivals

    def set_shortcuts(self, id: str, shortcuts: list[QKeySequence]) -> None:
        """Gives a command these keys from now on, and takes them from its rivals."""
        for rival in self.rivals_for(id, shortcuts):
            self._choose(rival.objectName(), [it for it in rival.shortcuts() if it not in shortcuts])
        self._choose(id, shortcuts)

    def _choose(self, id: str, shortcuts: list[QKeySequence]) -> None:
        self._chosen.set(id, None if shortcuts == self.default_shortcuts(id) else shortcuts)
        self._apply_shortcuts(self.registry[id], self._actions[id])

    def _apply_shortcuts(self, command: Command, action: QAction) -> None:
        chosen = self._chosen.get(command.id)
        action.setShortcuts(default_shortcuts(command.keys) if chosen is None else chosen)
        keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        tip = action.iconText() + (f"  ({keys})" if keys else "")
        action.setToolTip(plain_tooltip(tip) if Qt.mightBeRichText(tip) else tip)

    def _run_at_rest(self, command: Command) -> None:
        """Runs a command on the scene's own values. Only those of the View menu see a previewed animation."""
        with nullcontext() if command.menu.startswith("View") else self._scenes.current.document.at_rest():
            command.run()

    def _add_action(self, command: Command) -> None:
        action = QAction(command.text)
        if command.icon:
            action.setIcon(icon(f"mdi6.{command.icon}", command.color))
        action.setObjectName(command.id)
        if command.id not in _WITH_MENU_ROLES:
            action.setMenuRole(QAction.MenuRole.NoRole)
        self._apply_shortcuts(command, action)
        action.setAutoRepeat(command.repeats)
        action.setCheckable(command.checked is not None)
        action.triggered.connect(partial(self.run_command, partial(self._run_at_rest, command)))
        _show_state(command, action)
        action.setParent(self._window)  # last, so that a command that fails above leaves nothing behind
        self._window.addAction(action)
        self._actions[command.id] = action

    def _remove_action(self, command: Command) -> None:
        """Hides the action and gives it up. It is not deleted here, since a tool bar or a button may still hold it."""
        action = self._actions.pop(command.id)
        action.setVisible(False)
        self._window.removeAction(action)
        action.setParent(None)


def _show_state(command: Command, action: QAction) -> None:
    action.setEnabled(bool(command.enabled()))
    if command.checked:
        action.setChecked(bool(command.checked()))
    if command.current_text:
        action.setText(command.current_text())
