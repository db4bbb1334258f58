"""Reads the file that is being imported, within limits that keep a refusal quick and small."""

import json
from pathlib import Path

from diorama.runtime.nodes.tiles.cells import MAX_TILE_MAP_SIDE
from diorama.runtime.scene.files import read_file, read_json
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.tree.loading.project import MAX_ELEMENTS, MAX_NODES

MAX_JSON_VALUES = 8_000_000
_VALUES_PER_CONTAINER = 3  # a list or an object takes about as much memory as this many numbers
_MAX_EXPLAINED_BYTES = 2**20


class SourceError(Exception):
    """The file can't be imported. The message says why, and `file` is the faulty file if that is another one."""

    def __init__(self, message: str, file: Path | None = None, code: str = "bad-source") -> None:
        super().__init__(message)
        self.file = file
        self.code = code


def too_large(message: str, file: Path | None = None) -> SourceError:
    return SourceError(message, file, "too-large")


def read_source_json(file: Path) -> Json:
    """Returns a file's JSON as plain values, several times faster than `read_json`. Raises SourceError or SceneError.

    A number may be NaN or infinite, and of a repeated key the last one counts.
    """
    content = read_file(file)
    containers = content.count(b"{") + content.count(b"[")
    if content.count(b",") + containers * _VALUES_PER_CONTAINER > MAX_JSON_VALUES:
        raise too_large(f"The file holds more than {MAX_JSON_VALUES:,} values, a list or object counting as 4.", file)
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
