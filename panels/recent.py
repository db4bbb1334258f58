"""The list of recently opened files, stored in the user's settings."""

from pathlib import Path

from PySide6.QtCore import QSettings

_RECENT = "recentFiles"
_MOST_RECENT = 10


def recent_files() -> list[Path]:
    return [Path(name) for name in QSettings().value(_RECENT, [], list)]  # type: ignore[attr-defined]


def note_recent(path: Path | None) -> None:
    if path:
        unique = dict.fromkeys([path, *recent_files()])
        QSettings().setValue(_RECENT, [str(it) for it in unique][:_MOST_RECENT])
