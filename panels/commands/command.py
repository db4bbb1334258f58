"""The `Command` record, and the base class that holds the conditions that groups of commands share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from diorama.runtime.nodes.core.node import Node

if TYPE_CHECKING:
    from diorama.panels.app.main_window import MainWindow

Condition = Callable[[], object]


class Command(NamedTuple):
    """A command for menus, toolbars and the command palette. `keys` lists its shortcuts, separated by "; "."""

    text: str
    icon: str
    keys: str
    run: Callable[[], object]
    enabled: Condition = lambda: True
    checked: Condition | None = None
    color: str = "text"


Commands = dict[str, Command]


class CommandGroup:
    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self._session = window.session

    def commands(self) -> Commands:
        raise NotImplementedError

    @property
    def _selected_nodes(self) -> list[Node]:
        return self._session.edited_scene.selection.nodes

    def _is_editing(self) -> bool:
        return self._session.play is None

    def _has_own_selection(self) -> bool:
        return self._is_editing() and any(not key.inner for key in self._session.edited_scene.selection.keys)

    def _has_movable_selection(self) -> bool:
        edited_scene = self._session.edited_scene
        return self._has_own_selection() and edited_scene.tree.root.key not in edited_scene.selection.keys

    def _has_selection(self) -> bool:
        return self._is_editing() and bool(self._session.edited_scene.selection.keys)

    def _enabled_if(self, subjects: Callable[[Sequence[Node]], object]) -> Condition:
        return lambda: self._is_editing() and subjects(self._selected_nodes)

    def _on_selection(self, operation: Callable[..., None]) -> Callable[[], None]:
        return lambda: operation(self._session.edited_scene, self._selected_nodes)

    def _option_toggle(self, text: str, icon: str, keys: str, option: str) -> Command:
        def is_on() -> bool:
            return bool(getattr(self._session.options, option))

        return Command(text, icon, keys, lambda: self._session.set_option(option, not is_on()), self._is_editing, is_on)
