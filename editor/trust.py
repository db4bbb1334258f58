"""Records which folders may run their scripts.

This is in the user's settings, so that a project cannot trust itself.
"""

from pathlib import Path

from editor.settings import store_json, stored_json

_TRUSTED = "trusted"


def is_trusted(folder: Path) -> bool:
    return stored_json(_TRUSTED).get(str(folder.resolve())) is True


def set_trusted(folder: Path, trusted: bool) -> None:
    key = str(folder.resolve())
    folders = stored_json(_TRUSTED)
    folders.pop(key, None)
    if trusted:
        folders[key] = True
    store_json(_TRUSTED, folders)
