"""The text of OBJ and MTL files, which name no encoding, and the files that they refer to."""

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from diorama.runtime.scene.files import is_file
from diorama.runtime.scene.urls import resolve_url

_CODE_PAGES = ("utf-8", "cp1252", "cp1251", "cp932", "gbk", "cp949", "cp1250")
_INDENT = re.compile(rb"\n[ \t]+")


def plain_lines(data: bytes) -> bytes:
    """Returns text in which ASCII stands for itself, and each statement lies unindented between two line feeds."""
    if (encoding := json.detect_encoding(data)) != "utf-8":
        data = data.decode(encoding, "replace").encode()
    data = b"\n%b\n" % data.replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(b"\\\n", b" ")
    return _INDENT.sub(b"\n", data) if b"\n " in data or b"\n\t" in data else data


def decoded(name: bytes) -> str:
    return next(_readings(name))


def find_file(name: bytes, folder: Path, starts: tuple[str, ...] = ("",)) -> str:
    """Returns the path from `folder` of a file that a statement names, or the likeliest path if there is no such file.

    The name may start from any of the folders in `starts`. Exporters often write a path on the artist's own machine, so
    the last part of the name is tried too.
    """
    names = [it.strip('"').replace("\\", "/") for it in _readings(name)]
    names += [*map(unquote, names), *map(posixpath.basename, names)]
    paths = dict.fromkeys(posixpath.join(start, it) for it in names for start in starts)
    return next((it for it in paths if (file := resolve_url(it, folder)) and is_file(file)), next(iter(paths)))


def _readings(name: bytes) -> Iterator[str]:
    for encoding in _CODE_PAGES:
        with suppress(UnicodeDecodeError):
            yield name.decode(encoding)
    yield name.decode("latin-1")
