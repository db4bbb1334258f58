"""Per-user storage: JSON objects in QSettings, and a folder for files."""

import json
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

from diorama.runtime.scene.json_text import Json


def load_json_setting(key: str) -> dict[str, Json]:
    """Returns the object stored under a key, or an empty one if it is missing or damaged."""
    try:
        stored = json.loads(str(QSettings().value(key, "{}")))
    except (ValueError, RecursionError):
        return {}
    return stored if isinstance(stored, dict) else {}


def save_json_setting(key: str, value: dict[str, Json]) -> None:
    QSettings().setValue(key, json.dumps(value))


def data_folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
