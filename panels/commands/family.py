"""The `Command` record, and the base class that holds the conditions that groups of commands share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from runtime.nodes.node import Node

if TYPE_CHECKING:
    from panels.window import EditorWindow

Test = Callable[[], object]


class Command(NamedTuple):
    """A command for menus, toolbars and the command palette. `keys` lists its shortcuts, separated by "; "."""

    text: str
    icon: str
    keys: str
    run: Callable[[], object]
    enabled: Test = lambda: True
    checked: Test | None = None
    color: str = "text"


Commands = dict[str, Command]


class Family:
    def __init__(self, window: EditorWindow) -> None:
        self._window = window
        self._session = window.session

    def commands(self) -> Commands:
        raise NotImplementedError

    @property
    def _nodes(self) -> list[Node]:
        return self._session.workspace.selection.nodes

    def _editing(self) -> bool:
        return self._session.play is None

    def _owning(self) -> bool:
        return self._editing() and any(not key.inner for key in self._session.workspace.selection.keys)

    def _movable(self) -> bool:
        workspace = self._session.workspace
        return self._owning() and workspace.tree.root.key not in workspace.selection.keys

    def _selecting(self) -> bool:
        return self._editing() and bool(self._session.workspace.selection.keys)

    def _applies(self, subjects: Callable[[Sequence[Node]], object]) -> Test:
        return lambda: self._editing() and subjects(self._nodes)

    def _on_selection(self, operation: Callable[..., None]) -> Callable[[], None]:
        return lambda: operation(self._session.workspace, self._nodes)

    def _switch(self, text: str, icon: str, keys: str, option: str) -> Command:
        def is_on() -> bool:
            return bool(getattr(self._session.options, option))

        return Command(text, icon, keys, lambda: self._session.set_option(option, not is_on()), self._editing, is_on)
