"""The URLs by which a scene names files: where they lead, and what they become in another folder."""

import os
import re
from collections.abc import Callable
from pathlib import Path, PureWindowsPath

from diorama.runtime.platforms.network_shares import host_of, is_on_unknown_host

UrlConverter = Callable[[str], str]

INNER_OVERRIDES = "innerOverrides"


def is_remote(url: str) -> bool:
    """On Windows, `//host/share/file` is a file's path. Elsewhere it can only be a web address."""
    return re.match(r"[a-zA-Z][a-zA-Z0-9+.-]+:|//", url) is not None and host_of(url) is None


def is_local_url(value: object) -> bool:
    return isinstance(value, str) and bool(value) and not is_remote(value)


def resolve_url(url: str, folder: Path) -> Path | None:
    """Returns the local file that a URL leads to from a folder, or None. A Windows backslash counts as a slash."""
    if not url or is_remote(url) or "\0" in url or is_on_unknown_host(url, folder):
        return None
    try:
        return Path(os.path.realpath(folder / url.replace("\\", "/")))
    except UnicodeEncodeError:  # JSON can hold half of a surrogate pair, and a file's name can't
        return None


def why_unresolved(url: str) -> str:
    """Returns a sentence that says why `resolve_url` gave no file for a URL."""
    if host_of(url) is not None:
        return (
            "It is on another computer, which Diorama does not contact unasked. Copy the file into your project, "
            "or give its share a drive letter with Explorer's Map Network Drive and open this again."
        )
    return "It is not a local file, and Diorama uses no network." if is_remote(url) else "This is not a file's name."


def url_of(file: Path, folder: Path) -> str:
    """Returns the file's path from a folder. Only a file on another of Windows's drives or shares has none."""
    try:
        return Path(os.path.relpath(file, os.path.realpath(folder))).as_posix()
    except ValueError:
        return file.as_posix()


def url_rebaser(old_folder: Path, new_folder: Path) -> UrlConverter:
    """Returns a converter that makes relative URLs lead to the same files from a new folder."""
    old_folder, new_folder = Path(os.path.realpath(old_folder)), Path(os.path.realpath(new_folder))

    def convert(url: str) -> str:
        stays = old_folder == new_folder or url.startswith("/") or PureWindowsPath(url).is_absolute()
        return url if stays else url_of(old_folder / url.replace("\\", "/"), new_folder)

    return convert
