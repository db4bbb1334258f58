"""Records which folders may run their scripts and plug-ins.

This is in the user's settings, so that a project cannot trust itself. Plug-ins have a list of their own, since they run
as soon as a scene opens: a folder that was trusted by New Script, or by a release without plug-ins, is not on it.
"""

from pathlib import Path

from diorama.editor.settings.user_settings import load_json_setting, save_json_setting

_SCRIPTS_KEY = "trusted"
_PLUGINS_KEY = "trustedPlugins"


def is_trusted(folder: Path) -> bool:
    return _is_listed(_SCRIPTS_KEY, folder)


def are_plugins_trusted(folder: Path) -> bool:
    return is_trusted(folder) and _is_listed(_PLUGINS_KEY, folder)


def set_trusted(folder: Path, trusted: bool) -> None:
    """Sets the trust of both the scripts and the plug-ins in a folder."""
    for key in (_SCRIPTS_KEY, _PLUGINS_KEY):
        _set_listed(key, folder, trusted)


def trust_scripts_only(folder: Path) -> None:
    _set_listed(_SCRIPTS_KEY, folder, True)


def _is_listed(key: str, folder: Path) -> bool:
    return load_json_setting(key).get(str(folder.resolve())) is True


def _set_listed(key: str, folder: Path, is_listed: bool) -> None:
    folders = load_json_setting(key)
    folders.pop(str(folder.resolve()), None)
    if is_listed:
        folders[str(folder.resolve())] = True
    save_json_setting(key, folders)
