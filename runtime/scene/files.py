"""Reads files up to a size limit, and replaces files atomically."""

import os
import re
import secrets
import shutil
import stat
import time
from collections.abc import Callable
from pathlib import Path

from diorama.runtime.scene.json_text import Json, TextStyle, parse
from diorama.runtime.scene.problems import SceneError

MAX_FILE_BYTES = 64 * 2**20

_MAX_STEM_BYTES = 120
_RETRY_WAITS = (0.02, 0.05, 0.1, 0.3, 0.5)
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[\d¹²³]", re.IGNORECASE)

FileStamp = tuple[int, int, int] | None


def file_stamp(path: Path) -> FileStamp:
    """Returns a value that changes whenever the file is written, replaced, created or removed."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def file_stem(text: str, fallback: str = "imported") -> str:
    """Returns a file's name without a suffix. It is legal on every system, and never leads to another folder."""
    stem = re.sub(r"[^\w-]+", "_", text[:_MAX_STEM_BYTES]).strip("_-")
    stem = stem.encode()[:_MAX_STEM_BYTES].decode(errors="ignore") or fallback
    return avoid_device_name(stem)


def is_device_name(name: str) -> bool:
    """Returns whether Windows takes a file's name for a device, as it does "aux" and "Con.scene.json"."""
    return bool(_WINDOWS_DEVICE.fullmatch(name.partition(".")[0].rstrip()))


def avoid_device_name(stem: str) -> str:
    first, dot, rest = stem.partition(".")
    return f"{first}_{dot}{rest}" if is_device_name(stem) else stem


def is_file(path: Path) -> bool:
    """Like `Path.is_file`, but a name that is too long, or that may not be looked at, is no file either."""
    return os.path.isfile(path)  # noqa: PTH113


def follow_link(path: Path) -> Path:
    """Returns the real file if the path is a symbolic link to one, and any other path as it is."""
    return path.resolve() if is_file(path) and path.is_symlink() else path


def read_file(path: Path) -> bytes:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise SceneError.in_file(path, "unreadable", "This is not a file.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise SceneError.in_file(path, "too-large", f"The file is larger than {MAX_FILE_BYTES >> 20} MB.")
        return path.read_bytes()
    except OSError as error:
        raise SceneError.in_file(path, "unreadable", f"Can't read the file: {error.strerror}.") from None
    except ValueError:  # the path holds a NUL character
        raise SceneError.in_file(path, "unreadable", "This is not a file's name.") from None


def read_json(path: Path) -> tuple[Json, TextStyle]:
    return parse_json_file(read_file(path), path)


def parse_json_file(content: bytes, path: Path) -> tuple[Json, TextStyle]:
    try:
        return parse(content)
    except UnicodeDecodeError as error:
        message = f"The file is not {error.encoding.upper()} text (at byte {error.start}). Save it as UTF-8."
        raise SceneError.in_file(path, "bad-json", message) from None
    except ValueError as error:
        raise SceneError.in_file(path, "bad-json", str(error)) from None


def write_atomically(path: Path, content: bytes) -> None:
    """Writes a file so that it holds either all of `content` or all that it held before."""
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(content)  # a device or pipe is written to, never replaced
        elif not path.exists() or path.read_bytes() != content:
            _replace(path.resolve(), content)
    except OSError as error:
        raise SceneError.in_file(path, "unwritable", f"Can't write the file: {error.strerror}.") from None


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SceneError.in_file(folder, "unwritable", f"Can't make the folder: {error.strerror}.") from None


def _replace(target: Path, content: bytes) -> None:
    if target.exists():
        target.open("ab").close()  # fails on a read-only file, which a rename would replace
    temporary = target.with_name(f".diorama-{secrets.token_hex(4)}.tmp")
    try:
        with temporary.open("xb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        retried(Path.replace, temporary, target)
    finally:
        temporary.unlink(missing_ok=True)


def retried(change: Callable[..., object], *paths: Path) -> None:
    """Renames, replaces or deletes a file, as in `retried(Path.replace, source, target)`. Raises OSError.

    Windows refuses while a virus scanner or a sync client has a file open, which is seldom for long.
    """
    for seconds in _RETRY_WAITS:
        try:
            change(*paths)
            return
        except PermissionError:
            time.sleep(seconds)
    change(*paths)
