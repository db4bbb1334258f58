"""Records which folders may run their scripts.

This is in the user's settings, so that a project cannot trust itself.
"""

from pathlib import Path

from diorama.editor.settings.user_settings import load_json_setting, save_json_setting

_TRUSTED_KEY = "trusted"


def is_trusted(folder: Path) -> bool:
    return load_json_setting(_TRUSTED_KEY).get(str(folder.resolve())) is True


def set_trusted(folder: Path, trusted: bool) -> None:
    key = str(folder.resolve())
    folders = load_json_setting(_TRUSTED_KEY)
    folders.pop(key, None)
    if trusted:
        folders[key] = True
    save_json_setting(_TRUSTED_KEY, folders)
