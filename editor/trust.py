"""Which folders may run their scripts. It is kept in the user's settings, where no project can vouch for itself."""

from pathlib import Path

from editor.settings import store_json, stored_json

_TRUSTED = "trusted"


def is_trusted(folder: Path) -> bool:
    return stored_json(_TRUSTED).get(str(folder.resolve())) is True


def set_trusted(folder: Path, trusted: bool) -> None:
    others = {name: it for name, it in stored_json(_TRUSTED).items() if name != str(folder.resolve())}
    store_json(_TRUSTED, others | ({str(folder.resolve()): True} if trusted else {}))
