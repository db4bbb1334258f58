"""The list of recently opened files, stored in the user's settings."""

from pathlib import Path

from diorama.editor.file_moves.moves import Moves
from diorama.editor.settings.user_settings import open_settings

_SETTINGS_KEY = "recentFiles"
_MAX_RECENT_FILES = 10


def recent_files() -> list[Path]:
    return [Path(name) for name in open_settings().value(_SETTINGS_KEY, [], list)]  # type: ignore[attr-defined]


def follow_moved_files(moves: Moves) -> None:
    open_settings().setValue(_SETTINGS_KEY, [str(moves.new_path(it)) for it in recent_files()])


def add_recent_file(path: Path | None) -> None:
    if path:
        unique = dict.fromkeys([path, *recent_files()])
        open_settings().setValue(_SETTINGS_KEY, [str(it) for it in unique][:_MAX_RECENT_FILES])
