"""Reads the file that is being imported, within limits that keep a refusal quick and small."""

import json
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from diorama.runtime.nodes.tiles.cells import MAX_TILE_MAP_SIDE
from diorama.runtime.scene.files import read_file, read_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.scene_file import MAX_NODES
from diorama.runtime.tree.loading.project import MAX_ELEMENTS

MAX_JSON_BYTES = 40_000_000
MAX_JSON_VALUES = 6_000_000  # a list, an object or a text takes the memory of four numbers, and counts as four
_MAX_EXPLAINED_BYTES = 2**20


class SourceError(Exception):
    """The file can't be imported. The message says why, and `file` is the faulty file if that is another one."""

    def __init__(self, message: str, file: Path | None = None, code: str = "bad-source") -> None:
        super().__init__(message)
        self.file = file
        self.code = code


def too_large(message: str, file: Path | None = None) -> SourceError:
    return SourceError(message, file, "too-large")


def read_source_json(file: Path, advice: str = "") -> Json:
    """Returns a file's JSON as plain values, several times faster than `read_json`. Raises SourceError or SceneError.

    A number may be NaN or infinite, and of a repeated key the last one counts. `advice` follows a refusal by size.
    """
    content = read_file(file)
    if len(content) > MAX_JSON_BYTES:
        raise too_large(f"The file is larger than {MAX_JSON_BYTES // 10**6} MB, which is the limit.{advice}", file)
    texts = max(content.count(b'"') // 2 - content.count(b'":'), 0)
    if content.count(b",") + 3 * (content.count(b"{") + content.count(b"[") + texts) > MAX_JSON_VALUES:
        raise too_large(f"The file holds more than {MAX_JSON_VALUES:,} values, which is the limit.{advice}", file)
    try:
        return json.loads(content)
    except RecursionError:
        cause = "Its values are nested too deeply."
    except json.JSONDecodeError as error:
        cause = f"Line {error.lineno}, column {error.colno}: this is not valid JSON. The file may have been cut off."
    except UnicodeDecodeError:
        cause = "The file is not text."
    except ValueError:
        raise SourceError("It holds a number with thousands of digits.", file) from None
    if len(content) <= _MAX_EXPLAINED_BYTES:
        try:
            read_json(file)
        except SceneError as error:
            cause = error.cause
    raise SourceError(cause, file, "bad-json")


def require_grid_size(columns: int, rows: int, what: str) -> None:
    """Raises SourceError for a grid that no tile map can hold. `what` starts the message: "The layer 'Ground'"."""
    if max(columns, rows) > MAX_TILE_MAP_SIDE:
        raise too_large(f"{what} is {columns:,} × {rows:,} cells, and the limit is {MAX_TILE_MAP_SIDE:,} a side.")


class Limit(NamedTuple):
    most: int
    counts: str
    advice: str = ""


class Budget:
    """Counts what a source and the files that it uses hold, all together. `noun` is what the source is."""

    def __init__(self, source: Path, noun: str = "map") -> None:
        self._source = source
        self._noun = noun
        self._spent: Counter[Limit] = Counter()

    def spend(self, limit: Limit, amount: int) -> None:
        """Raises SceneError once the source is past the limit."""
        self._spent[limit] += amount
        if self._spent[limit] > limit.most:
            message = f"The {self._noun} is too large: it has more than {limit.most:,} {limit.counts}.{limit.advice}"
            raise SceneError.in_file(self._source, "too-large", message)


class SceneBudget:
    """Counts what one scene will hold. Count each thing before decoding or building it, so that refusing is quick."""

    def __init__(self, what: str = "The map") -> None:
        self._what = what
        self._cells = 0
        self._nodes = 0

    def add(self, other: "SceneBudget") -> None:
        """Counts an instance of another scene."""
        self.add_cells(other._cells)
        self.add_nodes(other._nodes)

    def add_cells(self, count: int) -> None:
        self._cells += count
        if self._cells > MAX_ELEMENTS:
            raise too_large(f"{self._what} has more than {MAX_ELEMENTS:,} cells in all its layers, which is the limit.")

    def add_nodes(self, count: int = 1) -> None:
        self._nodes += count
        if self._nodes > MAX_NODES:
            raise too_large(f"{self._what} needs more than {MAX_NODES:,} nodes, which is the limit.")
