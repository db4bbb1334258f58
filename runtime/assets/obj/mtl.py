"""Parses the MTL files that an OBJ file names. It decodes no image."""

import math
import posixpath
import re
from dataclasses import dataclass, field
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

from diorama.runtime.assets.model import AssetError, read_asset
from diorama.runtime.assets.obj.text import decoded, find_file, plain_lines
from diorama.runtime.scene.urls import resolve_url, why_unresolved

MAX_LIBRARIES = 64
MAX_STATEMENTS = 200_000
MAX_MAPS = 4096

_LIBRARY = re.compile(rb"\nmtllib[ \t]+([^\n]*)")
_STATEMENT = re.compile(rb"\n([A-Za-z]\w*)[ \t]*([^\n]*)")
_OPTION = re.compile(
    rb"-(o|s|t|mm|bm|boost|texres)((?:\s+[-+]?[\d.]+(?:[eE][-+]?\d+)?){1,3})\s+"
    rb"|-(blendu|blendv|cc|clamp|imfchan|type|colorspace)\s+(\S+)\s+"
)
_MAP_ALIASES = {"map_bump": "bump", "map_norm": "norm", "map_kn": "norm", "map_disp": "disp", "map_refl": "refl"}
_MAX_NAME_BYTES = 1024


class MapStatement(NamedTuple):
    file: str  # from the OBJ file's folder
    options: dict[str, list[bytes]]

    def numbers(self, option: str, *defaults: float) -> list[float]:
        given = _numbers(self.options.get(option, []))[: len(defaults)]
        return [*given, *defaults[len(given) :]]


@dataclass
class MaterialStatements:
    """Both are by keyword, in lower case."""

    values: dict[str, list[float]] = field(default_factory=dict)
    maps: dict[str, MapStatement] = field(default_factory=dict)


class MaterialLibraries:
    """The materials of an OBJ file, whose `text` comes from `plain_lines`. Raises AssetError past a limit."""

    def __init__(self, text: bytes, folder: Path) -> None:
        self.materials: dict[str, MaterialStatements] = {}
        self.errors: dict[str, str] = {}  # why each MTL file can't be read
        self._folder = folder
        self._found: dict[tuple[bytes, str], str] = {}
        self._statement_count = 0
        lines = dict.fromkeys(it[1].strip() for it in islice(_LIBRARY.finditer(text), MAX_STATEMENTS))
        names = [name for line in islice(filter(None, lines), MAX_LIBRARIES + 1) for name in self._split(line)]
        if len(names) > MAX_LIBRARIES:
            raise AssetError(f"It names more than {MAX_LIBRARIES} MTL files.")
        self._libraries = list(dict.fromkeys(map(self._find, names)))
        for library in self._libraries:
            try:
                content = read_beside(library, folder)
            except AssetError as error:
                self.errors[library] = str(error)
            else:
                self._parse(plain_lines(content), posixpath.dirname(library))

    @property
    def file_names(self) -> list[str]:
        """The MTL files and their images, from the OBJ file's folder."""
        images = (it.file for material in self.materials.values() for it in material.maps.values())
        return list(dict.fromkeys([*self._libraries, *images]))

    def _split(self, line: bytes) -> list[bytes]:
        """A line may name several files, and a name may hold spaces."""
        return [it.strip() for it in re.split(rb"(?i)(?<=\.mtl)[ \t]", line[:_MAX_NAME_BYTES]) if it.strip()]

    def _find(self, name: bytes, start: str = "") -> str:
        if (name, start) not in self._found:
            if len(self._found) >= MAX_MAPS:
                raise AssetError(f"Its materials name more than {MAX_MAPS:,} files.")
            self._found[name, start] = find_file(name, self._folder, (start, ""))
        return self._found[name, start]

    def _parse(self, text: bytes, start: str) -> None:
        material = MaterialStatements()
        for statement in _STATEMENT.finditer(text):
            self._statement_count += 1
            if self._statement_count > MAX_STATEMENTS:
                raise AssetError(f"Its MTL files have more than {MAX_STATEMENTS:,} statements.")
            keyword, rest = statement[1].decode().lower(), statement[2][:_MAX_NAME_BYTES].strip()
            keyword = _MAP_ALIASES.get(keyword, keyword)
            if keyword == "newmtl":
                material = self.materials[decoded(rest)] = MaterialStatements()
            elif keyword.startswith("map_") or keyword in (*_MAP_ALIASES.values(), "decal"):
                options, name = _split_options(rest)
                if name:
                    material.maps[keyword] = MapStatement(self._find(name, start), options)
            elif numbers := _numbers([it for it in rest.split() if it not in (b"-halo", b"xyz")]):
                material.values[keyword] = numbers


def read_beside(name: str, folder: Path) -> bytes:
    if not (file := resolve_url(name, folder)):
        raise AssetError(why_unresolved(name))
    return read_asset(file)


def _split_options(text: bytes) -> tuple[dict[str, list[bytes]], bytes]:
    """Returns a map's options, and the file's name that follows them."""
    options = {}
    while found := _OPTION.match(text):
        options[(found[1] or found[3]).decode()] = (found[2] or found[4]).split()
        text = text[found.end() :]
    return options, text


def _numbers(words: list[bytes]) -> list[float]:
    return list(takewhile(lambda it: abs(it) < 1e30, map(_number, words[:3])))


def _number(word: bytes) -> float:
    try:
        return float(word.replace(b",", b"."))
    except ValueError:
        return math.nan
