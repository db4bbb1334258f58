"""Per-user storage: JSON objects in QSettings, and a folder for files."""

import json
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QSettings

from diorama.runtime.platforms.folders import chosen_folder, user_data_folder
from diorama.runtime.scene.json_text import Json


def open_settings() -> QSettings:
    """Returns the user's settings. Unless a folder is chosen for them, Windows keeps them in its registry."""
    if folder := chosen_folder("XDG_CONFIG_HOME"):
        file = folder / QCoreApplication.organizationName() / f"{QCoreApplication.applicationName()}.conf"
        return QSettings(str(file), QSettings.Format.IniFormat)
    return QSettings()


def load_json_setting(key: str) -> dict[str, Json]:
    """Returns the object stored under a key, or an empty one if it is missing or damaged."""
    try:
        stored = json.loads(str(open_settings().value(key, "{}")))
    except (ValueError, RecursionError):
        return {}
    return stored if isinstance(stored, dict) else {}


def save_json_setting(key: str, value: dict[str, Json]) -> None:
    open_settings().setValue(key, json.dumps(value))


def data_folder() -> Path:
    return user_data_folder() / QCoreApplication.organizationName() / QCoreApplication.applicationName()
