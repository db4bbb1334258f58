"""Reads typed values from one element of an XML file, or one object of a JSON file."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import NoReturn
from xml.etree.ElementTree import Element

from diorama.editor.importers.source import Budget, Limit
from diorama.editor.importers.tiled.reading.model import Color, Point
from diorama.editor.importers.tiled.reading.xml_form import json_form
from diorama.runtime.platforms.network_shares import is_on_unknown_host
from diorama.runtime.scene.fields.numbers import MAX_NUMBER
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import SceneError, excerpt
from diorama.runtime.scene.urls import why_unresolved

LeaveOut = Callable[[str, str], None]  # takes what is left out, and where it was

_COLOR = re.compile(r"#?([0-9a-f]{2})?([0-9a-f]{6})", re.IGNORECASE)
_FLAGS = {"1": True, "true": True, "0": False, "false": False}


class Source:
    """What all the entries of one map share, whichever of its files they are in."""

    def __init__(self, map_path: Path, leave_out: LeaveOut) -> None:
        self.budget = Budget(map_path)
        self.leave_out = leave_out
        self.opened_files: set[Path] = set()


class Entry:
    """A value of the wrong kind raises SceneError. Used in a `with` block, it reports the keys that nothing read."""

    def __init__(self, raw: Json, kind: str, file: Path, source: Source, owner: Entry | None = None) -> None:
        self.kind, self.file, self.source, self._owner = kind, file, source, owner
        self.is_xml = isinstance(raw, Element)
        self.values: dict[str, Json] = json_form(raw) if self.is_xml else raw if isinstance(raw, dict) else {}
        self._read: set[str] = set()
        if not self.is_xml and not isinstance(raw, dict):
            self.fail(f"it must be an object, and it is {describe(raw)}")

    def __enter__(self) -> Entry:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if error_type is None and not self._read.issuperset(self.values):
            for key in self.values:
                if key not in self._read:
                    self.leave_out(f"{excerpt(key)}, which Diorama does not know in Tiled's {self.kind}s")

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) is not None

    @property
    def place(self) -> str:
        """How messages refer to it, as in `object 3 of layer "Coins"`."""
        name, number = self.values.get("name"), self.values.get("id")
        own = f"{self.kind} {number}" if number is not None and str(number).isdecimal() else f"the {self.kind}"
        if name and isinstance(name, str):
            own = f"{self.kind} {excerpt(name)}"
        return f"{own[:60]} of {self._owner.place}" if self._owner and self._owner.kind != "map" else own[:60]

    def fail(self, cause: str, code: str = "bad-map") -> NoReturn:
        raise SceneError.in_file(self.file, code, f"In {self.place}, {cause}.")

    def leave_out(self, what: str) -> None:
        self.source.leave_out(what, self.place)

    def ignore(self, *keys: str) -> None:
        """Marks keys as read that repeat other data, or only concern Tiled's own window."""
        self._read.update(keys)

    def raw(self, key: str, default: Json = None) -> Json:
        self._read.add(key)
        value = self.values.get(key)
        return default if value is None else value

    def text(self, key: str, default: str = "") -> str:
        value = self.raw(key, default)
        return value if isinstance(value, str) else self._refuse(key, "text")

    def choice(self, key: str, choices: Collection[str], default: str) -> str:
        value = self.text(key) or default
        return value if value in choices else self._refuse(key, f"one of {', '.join(choices)}")

    def flag(self, key: str, default: bool = False) -> bool:
        value = self.raw(key, default)
        if not isinstance(value, bool):
            value = _FLAGS.get(str(value).lower()) if isinstance(value, str | int) else None
        return self._refuse(key, "true or false") if value is None else value

    def number(self, key: str, default: float | None = 0, low: float = -MAX_NUMBER, high: float = MAX_NUMBER) -> float:
        """A `default` of None makes the key required."""
        if (value := self.raw(key)) is None:
            return self.fail(f'"{key}" is missing') if default is None else default
        if (number := as_number(value)) is None:
            self._refuse(key, "a number")
        return number if low <= number <= high else self._refuse(key, f"from {low:,.0f} to {high:,.0f}")

    def integer(self, key: str, default: int | None = 0, low: float = 0, high: float = MAX_NUMBER) -> int:
        number = self.number(key, default, low, high)
        return int(number) if number == int(number) else self._refuse(key, "a whole number")

    def point(self, x_key: str, y_key: str, default: Point = (0, 0)) -> Point:
        return self.number(x_key, default[0]), self.number(y_key, default[1])

    def color(self, key: str) -> Color | None:
        if not (text := self.text(key)):
            return None
        if not (match := _COLOR.fullmatch(text)):
            self._refuse(key, "a colour such as #ff8800")
        red, green, blue = bytes.fromhex(match[2])
        return red, green, blue, int(match[1] or "ff", 16)

    def path(self, key: str) -> Path | None:
        if "\0" in (text := self.text(key)) or not text.isprintable():
            self._refuse(key, "a file's path")
        if is_on_unknown_host(text, self.file.parent):
            self.fail(f'"{key}" is {describe(text)}. {why_unresolved(text).removesuffix(".")}')
        return self.file.parent / text.replace("\\", "/") if text else None

    def child(self, raw: Json, kind: str) -> Entry:
        return Entry(raw, kind, self.file, self.source, self)

    def entry(self, key: str, kind: str) -> Entry:
        """Returns the entry under a key, which is empty if the key is absent."""
        return self.child(self.raw(key, {}), kind)

    def items(self, key: str) -> list[Json]:
        value = self.raw(key, [])
        return value if isinstance(value, list) else self._refuse(key, "a list")

    def entries(self, key: str, kind: str, limit: Limit | None = None) -> Iterator[Entry]:
        """Yields the entries of a list. Each reports its unread keys when the next is asked for."""
        items = self.items(key)
        if limit:
            self.source.budget.spend(limit, len(items))
        for raw in items:
            with self.child(raw, kind) as entry:
                yield entry

    def _refuse(self, key: str, expected: str) -> NoReturn:
        self.fail(f'"{key}" must be {expected}, and it is {describe(self.values.get(key))}')


def as_number(value: Json) -> float | None:
    """Returns the number that a JSON value or an XML attribute holds. It may be infinite, or NaN."""
    try:
        return None if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        return None


def describe(value: Json) -> str:
    if isinstance(value, Element):
        return "an element"
    return "a list" if isinstance(value, list) else "an object" if isinstance(value, dict) else excerpt(value)
