"""Reads the objects of an LDtk file, so that a wrong value is an error which names its place."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

import numpy as np

from diorama.editor.importers.source import SourceError
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.platforms.network_shares import is_on_unknown_host
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt
from diorama.runtime.scene.urls import why_unresolved

T = TypeVar("T")

MAX_CHILDREN = 100_000  # objects in one list, other than tiles
MAX_PIXELS = 10_000_000  # of any position or size; sums and products of a few stay within what a scene allows


class Record:
    """One JSON object. A key that is absent or null gives the default, and is an error if there is none."""

    def __init__(self, data: Json, file: Path, place: str = "") -> None:
        self.file = file
        self.place = place
        if not isinstance(data, dict):
            raise self.error(f"There should be an object here, not {_shown(data)}.")
        self.data: dict[str, Json] = data

    def error(self, cause: str, code: str = "bad-source") -> SourceError:
        return SourceError(f"In {self.place}: {cause}" if self.place else cause, self.file, code)

    def wrong(self, key: str, expected: str) -> SourceError:
        value = self.data.get(key)
        return self.error(f"'{key}' should be {expected}, and is {'missing' if value is None else _shown(value)}.")

    def has(self, key: str) -> bool:
        return self.data.get(key) is not None

    def text(self, key: str, default: str | None = None) -> str:
        if not isinstance(value := self._get(key, default), str):
            raise self.wrong(key, "text")
        return value

    def flag(self, key: str, default: bool) -> bool:
        if not isinstance(value := self._get(key, default), bool):
            raise self.wrong(key, "true or false")
        return value

    def number(self, key: str, default: float | None = None, low: int = -MAX_PIXELS, high: int = MAX_PIXELS) -> float:
        if not _is_number_in(value := self._get(key, default), low, high):
            raise self.wrong(key, f"a number from {low:,} to {high:,}")
        return float(value)

    def whole(self, key: str, default: int | None = None, low: int = -MAX_PIXELS, high: int = MAX_PIXELS) -> int:
        if not _is_whole_in(value := self._get(key, default), low, high):
            raise self.wrong(key, f"a whole number from {low:,} to {high:,}")
        return int(value)

    def numbers(self, key: str, count: int, default: tuple[float, ...] | None = None) -> Array:
        value = self._get(key, default)
        if not (isinstance(value, list | tuple) and len(value) == count and all(map(_is_number_in, value))):
            raise self.wrong(key, f"{count} numbers of up to {MAX_PIXELS:,}")
        return np.array(value, float)

    def pair(self, x_key: str, y_key: str, default: float = 0, low: int = -MAX_PIXELS, high: int = MAX_PIXELS) -> Array:
        return np.array([self.number(key, default, low, high) for key in (x_key, y_key)])

    def color(self, key: str, default: str | None = None) -> str:
        if not re.fullmatch(r"#[0-9a-fA-F]{6}", value := self.text(key, default)):
            raise self.wrong(key, "a colour such as #ff8800")
        return value.lower()

    def path(self, key: str, folder: Path) -> Path | None:
        if not (text := self.text(key, "")):
            return None
        if re.search(r"[\0\ud800-\udfff]", text) or len(text) > 4096:
            raise self.wrong(key, "a file's path")
        if is_on_unknown_host(text, folder):
            raise self.error(f"'{key}' is {_shown(text)}. {why_unresolved(text)}")
        return folder / text.replace("\\", "/")

    def items(self, key: str) -> list[Json]:
        if not isinstance(value := self._get(key, []), list):
            raise self.wrong(key, "a list")
        return value

    def wholes(self, key: str, high: int = MAX_PIXELS) -> Array:
        """Returns a list of whole numbers from 0, which may be millions long."""
        listed = self.items(key)
        if not (set(map(type, listed)) <= {int, float} and all(_is_whole_in(it, 0, high) for it in set(listed))):
            bad = next(it for it in listed if not _is_whole_in(it, 0, high))
            raise self.error(f"'{key}' should hold whole numbers from 0 to {high:,}, and holds {_shown(bad)}.")
        return np.array(listed, np.int32)

    def texts(self, key: str) -> list[str]:
        if not all(isinstance(it, str) for it in self.items(key)):
            raise self.wrong(key, "a list of texts")
        return self.items(key)

    def child(self, key: str) -> "Record":
        if not isinstance(self.data.get(key), dict):
            raise self.wrong(key, "an object")
        return Record(self.data[key], self.file, self.inside(f"'{key}'"))

    def children(self, key: str, noun: str) -> list["Record"]:
        if len(self.items(key)) > MAX_CHILDREN:
            raise self.error(f"'{key}' has more than {MAX_CHILDREN:,} entries, which is the limit.", "too-large")
        return [self.item(raw, noun, index) for index, raw in enumerate(self.items(key))]

    def item(self, raw: Json, noun: str, index: int) -> "Record":
        """Returns an entry of one of its lists, whose place is its name, or else its number."""
        name = raw.get("identifier") or raw.get("__identifier") if isinstance(raw, dict) else None
        label = f"the {noun} '{name[:60]}'" if isinstance(name, str) else f"{noun} number {index + 1}"
        return Record(raw, self.file, self.inside(label))

    def inside(self, label: str) -> str:
        return f"{label} of {self.place}" if self.place else label

    def uid(self, key: str = "uid") -> int:
        return self.whole(key, low=-(2**31), high=2**31)

    def defined(self, key: str, definitions: Mapping[int, T], noun: str) -> T:
        """Returns the definition whose uid is under `key`."""
        if (uid := self.uid(key)) not in definitions:
            raise self.error(f"'{key}' is {uid}, and the project has no {noun} with that uid.")
        return definitions[uid]

    def _get(self, key: str, default: Json) -> Json:
        return default if (value := self.data.get(key)) is None else value


def _is_number_in(value: Json, low: float = -MAX_PIXELS, high: float = MAX_PIXELS) -> bool:
    return type(value) in (int, float) and low <= value <= high


def _is_whole_in(value: Json, low: int, high: int) -> bool:
    return _is_number_in(value, low, high) and not value % 1


def _shown(value: Json) -> str:
    """Describes a container without writing it out, since it may be most of the file."""
    if isinstance(value, dict):
        return "an object"
    if isinstance(value, list) and (len(value) > 8 or any(isinstance(it, dict | list) for it in value)):
        return f"a list of {len(value):,}"
    return excerpt(value)
