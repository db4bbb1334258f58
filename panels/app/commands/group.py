"""The base class of groups of built-in commands, with the conditions that they share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from PySide6.QtWidgets import QMainWindow

from diorama.editor.session import Session
from diorama.panels.commands.command import Command, Condition
from diorama.runtime.nodes.core.node import Node


@dataclass
class CommandGroup:
    """A subclass adds a field for each panel that its commands use."""

    window: QMainWindow
    session: Session

    def commands(self) -> list[Command]:
        raise NotImplementedError

    @property
    def _selected_nodes(self) -> list[Node]:
        return self.session.scenes.current.selection.nodes

    def _is_editing(self) -> bool:
        return self.session.play_mode.run is None

    def _has_own_selection(self) -> bool:
        return self._is_editing() and any(not key.inner for key in self.session.scenes.current.selection.keys)

    def _has_movable_selection(self) -> bool:
        edited_scene = self.session.scenes.current
        return self._has_own_selection() and edited_scene.tree.root.key not in edited_scene.selection.keys

    def _has_selection(self) -> bool:
        return self._is_editing() and bool(self.session.scenes.current.selection.keys)

    def _enabled_if(self, subjects: Callable[[Sequence[Node]], Iterable[Node]]) -> Condition:
        """Returns the condition that `subjects` finds a node to work on in the selection."""
        return lambda: self._is_editing() and any(subjects(self._selected_nodes))

    def _on_selection(self, operation: Callable[..., None]) -> Callable[[], None]:
        return lambda: operation(self.session.scenes.current, self._selected_nodes)

    def _preference_toggle(
        self,
        id: str,
        text: str,
        preference: str,
        *,
        menu: str,
        order: int,
        icon: str = "",
        keys: str = "",
        enabled: Condition | None = None,
    ) -> Command:
        """Returns a command that turns a preference on and off. By default it is disabled during Play."""
        options = self.session.view_options

        def is_on() -> bool:
            return bool(getattr(options.preferences, preference))

        def toggle() -> None:
            options.set_preference(preference, not is_on())

        enabled = enabled or self._is_editing
        return Command(id, text, toggle, menu=menu, order=order, icon=icon, keys=keys, enabled=enabled, checked=is_on)
