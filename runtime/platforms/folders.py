"""Where each system keeps a user's data."""

import os
from pathlib import Path

from diorama.runtime.platforms import system


def chosen_folder(variable: str) -> Path | None:
    """Returns the folder that XDG_DATA_HOME or XDG_CONFIG_HOME names. They count on every system, not only Linux."""
    folder = Path(os.environ.get(variable, ""))
    return folder if folder.is_absolute() else None


def user_data_folder() -> Path:
    """Returns the folder that the user chose, or else Qt's GenericDataLocation, without loading Qt."""
    if folder := chosen_folder("XDG_DATA_HOME"):
        return folder
    home = Path(os.path.expanduser("~"))  # noqa: PTH111, as Path.home raises for a user who has none
    if system.NAME == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or home / "AppData" / "Local")
    if system.NAME == "darwin":
        return home / "Library" / "Application Support"
    return home / ".local" / "share"
