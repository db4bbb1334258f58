"""The list of recently opened files, stored in the user's settings."""

from pathlib import Path

from PySide6.QtCore import QSettings

_SETTINGS_KEY = "recentFiles"
_MAX_RECENT_FILES = 10


def recent_files() -> list[Path]:
    return [Path(name) for name in QSettings().value(_SETTINGS_KEY, [], list)]  # type: ignore[attr-defined]


def add_recent_file(path: Path | None) -> None:
    if path:
        unique = dict.fromkeys([path, *recent_files()])
        QSettings().setValue(_SETTINGS_KEY, [str(it) for it in unique][:_MAX_RECENT_FILES])
