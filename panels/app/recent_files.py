"""The list of recently opened files, stored in the user's settings."""

from pathlib import Path

from PySide6.QtCore import QSettings

from diorama.editor.file_moves.moves import Moves

_SETTINGS_KEY = "recentFiles"
_MAX_RECENT_FILES = 10


def recent_files() -> list[Path]:
    return [Path(name) for name in QSettings().value(_SETTINGS_KEY, [], list)]  # type: ignore[attr-defined]


def follow_moved_files(moves: Moves) -> None:
    QSettings().setValue(_SETTINGS_KEY, [str(moves.new_path(it)) for it in recent_files()])


def add_recent_file(path: Path | None) -> None:
    if path:
        unique = dict.fromkeys([path, *recent_files()])
        QSettings().setValue(_SETTINGS_KEY, [str(it) for it in unique][:_MAX_RECENT_FILES])
