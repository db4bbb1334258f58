"""Turns the editor's commands into Qt actions, and runs them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QToolBar

from diorama.editor.document.scene_access import EditError
from diorama.panels.app.theme import icon
from diorama.panels.commands.nodes import NodeCommands
from diorama.panels.commands.play import PlayCommands
from diorama.panels.commands.scenes import SceneCommands
from diorama.panels.commands.scripts import ScriptCommands
from diorama.panels.commands.view import ViewCommands
from diorama.panels.dialogs.progress import progress_dialog

if TYPE_CHECKING:
    from diorama.panels.app.main_window import MainWindow

SEPARATOR = "-"


class EditorActions:
    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self._session = window.session
        groups = (SceneCommands, PlayCommands, NodeCommands, ScriptCommands, ViewCommands)
        self._commands = {name: command for group in groups for name, command in group(window).commands().items()}
        self._actions: dict[str, QAction] = {}
        for name, command in self._commands.items():
            action = self._actions[name] = QAction(command.text, window)
            if command.icon:
                action.setIcon(icon(f"mdi6.{command.icon}", command.color))
            action.setObjectName(name)
            action.setShortcuts(QKeySequence.listFromString(command.keys) if command.keys else [])
            action.setAutoRepeat(name in ("undo", "redo", "step", "step_back"))
            action.setCheckable(command.checked is not None)
            action.setToolTip(action.iconText() + (f"  ({command.keys.split(';')[0]})" if command.keys else ""))
            action.triggered.connect(partial(self.run_command, command.run))
            window.addAction(action)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    @property
    def function_keys(self) -> set[int]:
        """The keys of the commands that work during Play. The editor keeps them even if the game binds them."""
        names = ("colliders", "colliders_only", "xray", "play", "pause", "step", "stop", "keep", "free_camera")
        return {self._actions[name].shortcut()[0].key() for name in names}  # type: ignore[index]

    def run_command(self, run: Callable[[], object], *_: object) -> None:
        self._session.commit_requested.emit()
        try:
            with self._session.edited_scene.document.reporting_progress(
                lambda it: progress_dialog(self._window, f"{it}…")
            ):
                run()
        except EditError as refusal:
            self._session.warned.emit(str(refusal))
        self.refresh()

    def add_to(self, holder: QMenu | QToolBar, names: str) -> None:
        for name in names.split():
            if name == SEPARATOR:
                holder.addSeparator()
            else:
                holder.addAction(self._actions[name])

    def refresh(self) -> None:
        for name, command in self._commands.items():
            self._actions[name].setEnabled(bool(command.enabled()))
            if command.checked:
                self._actions[name].setChecked(bool(command.checked()))
