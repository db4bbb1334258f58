"""The URLs by which a scene names files: where they lead, and what they become in another folder."""

import os
import re
from collections.abc import Callable
from pathlib import Path

UrlConverter = Callable[[str], str]

INNER_OVERRIDES = "innerOverrides"


def is_remote(url: str) -> bool:
    return re.match(r"[a-zA-Z][a-zA-Z0-9+.-]+:|//", url) is not None


def is_local_url(value: object) -> bool:
    return isinstance(value, str) and bool(value) and not is_remote(value)


def resolve_url(url: str, folder: Path) -> Path | None:
    """Returns the local file that a URL leads to from a folder, or None. A Windows backslash counts as a slash."""
    if not url or is_remote(url) or "\0" in url:
        return None
    try:
        return Path(os.path.realpath(folder / url.replace("\\", "/")))
    except UnicodeEncodeError:  # JSON can hold half of a surrogate pair, and a file's name can't
        return None


def url_of(file: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(file, folder.resolve())).as_posix()
    except ValueError:  # on another of Windows's drives
        return file.as_posix()


def url_rebaser(old_folder: Path, new_folder: Path) -> UrlConverter:
    """Returns a converter that makes relative URLs lead to the same files from a new folder."""
    old_folder, new_folder = old_folder.resolve(), new_folder.resolve()

    def convert(url: str) -> str:
        stays = old_folder == new_folder or url.startswith("/") or Path(url).is_absolute()
        return url if stays else url_of(old_folder / url.replace("\\", "/"), new_folder)

    return convert
