"""Finds what already uses the shortcut that a plug-in asks for."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

from diorama.panels.commands.actions import EditorActions

_VIEWPORT_KEYS = ("Esc", "Space")


def shortcut_owner(shortcut: str, actions: EditorActions) -> str:
    """Returns the name of what uses a shortcut, or an empty string. Raises ValueError if it is no shortcut."""
    wanted = QKeySequence(shortcut)
    keys = [wanted[index].key() for index in range(wanted.count())]  # type: ignore[index]
    if not keys or Qt.Key.Key_unknown in keys or len(QKeySequence.listFromString(shortcut)) != 1:
        raise ValueError(f"'{shortcut}' is not a shortcut. Write one such as K or Ctrl+Shift+K.")
    if any(_clash(wanted, QKeySequence(it)) for it in _VIEWPORT_KEYS):
        return "the viewport"
    for command in actions.registry:
        action = actions[command.id]
        if any(_clash(wanted, it) for it in action.shortcuts()):
            return action.iconText()
    return ""


def _clash(first: QKeySequence, second: QKeySequence) -> bool:
    """Returns whether two shortcuts are equal, or one is the start of the other."""
    no_match = QKeySequence.SequenceMatch.NoMatch
    return first.matches(second) != no_match or second.matches(first) != no_match
