"""Empties the ICU data library that Qt links to on Linux, as ICU's own `stubdata` is empty.

Its 30 MB hold tables for sorting text, naming time zones and reading old character sets, and a game does none of that.
"""

import re
from pathlib import Path

from diorama.editor.build_game.bundled_python.elf import read_stripped
from diorama.editor.build_game.bundled_python.packages import Package

_HEADER = re.compile(rb"(..)\xda\x27.{8}CmnD", re.DOTALL)  # it starts with its own size
_COUNT_SIZE = 4  # the number of tables follows the header


def without_icu_data(qt: Package) -> Package:
    libraries = {name: it for name, it in qt.files.items() if "/libicudata.so" in name and isinstance(it, Path)}
    return qt._replace(files=qt.files | {name: _emptied(path) for name, path in libraries.items()})


def _emptied(library: Path) -> bytes:
    header = _HEADER.search(library.read_bytes())
    assert header
    count_at = header.start() + int.from_bytes(header[1], "little")
    content = read_stripped(library, cut_at=count_at + _COUNT_SIZE)
    return content[:count_at] + bytes(_COUNT_SIZE) + content[count_at + _COUNT_SIZE :]
