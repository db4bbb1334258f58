"""The files that were last open."""

from pathlib import Path

from PySide6.QtCore import QSettings

_RECENT = "recentFiles"
_MOST_RECENT = 10


def recent_files() -> list[Path]:
    return [Path(name) for name in QSettings().value(_RECENT, [], list)]  # type: ignore[attr-defined]


def note_recent(path: Path | None) -> None:
    if path:
        QSettings().setValue(_RECENT, list(map(str, dict.fromkeys([path, *recent_files()])))[:_MOST_RECENT])
