"""The keys of each command: its own, as they are on this system, or those that the user has chosen."""

from PySide6.QtGui import QKeySequence

from diorama.editor.settings.user_settings import load_json_setting, save_json_setting
from diorama.runtime.platforms.keyboard import native_shortcuts

_SETTING = "shortcuts"


def default_shortcuts(keys: str) -> list[QKeySequence]:
    """`keys` is as in `Command.keys`."""
    return _parsed(native_shortcuts(keys))


class ChosenShortcuts:
    """Those that the user has changed, by the command's id. A plug-in's are kept while it is not loaded."""

    def __init__(self) -> None:
        self._keys = load_json_setting(_SETTING)

    def get(self, id: str) -> list[QKeySequence] | None:
        keys = self._keys.get(id)
        return _parsed(keys) if isinstance(keys, str) else None

    def set(self, id: str, shortcuts: list[QKeySequence] | None) -> None:
        """None goes back to the command's own."""
        self._keys.pop(id, None)
        if shortcuts is not None:
            self._keys[id] = QKeySequence.listToString(shortcuts)
        save_json_setting(_SETTING, self._keys)


def _parsed(keys: str) -> list[QKeySequence]:
    return list(QKeySequence.listFromString(keys)) if keys else []
