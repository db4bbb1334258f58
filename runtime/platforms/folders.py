"""Where each system keeps a user's data."""

import os
from pathlib import Path

from diorama.runtime.platforms import system


def user_data_folder() -> Path:
    """Returns Qt's GenericDataLocation, without loading Qt."""
    home = Path(os.path.expanduser("~"))  # noqa: PTH111, as Path.home raises for a user who has none
    if system.NAME == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or home / "AppData" / "Local")
    if system.NAME == "darwin":
        return home / "Library" / "Application Support"
    return Path(os.environ.get("XDG_DATA_HOME") or home / ".local" / "share")
