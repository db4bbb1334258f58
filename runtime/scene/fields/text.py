"""The fields of text, choices and colours."""

import os
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Unpack

from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.field import Field, FieldOptions
from diorama.runtime.scene.json_address import Address, format_address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import did_you_mean, excerpt
from diorama.runtime.scene.values import plain_data


class Text(Field[str]):
    """One line of text."""

    expected = "text"

    def coerce(self, value: Any, at: Address) -> str:
        """Also takes a number, such as a score to show, a file path, or None for no text."""
        if value is None:
            return ""
        if not isinstance(plain_data(value), str | int | float | os.PathLike):
            self.refuse(value, at)
        return str(value)

    def accepts(self, value: Json) -> bool:
        return isinstance(value, str)

    def constraints(self) -> dict[str, Json]:
        return {"type": "string"}


class MultilineText(Text):
    """Text that may run to several lines."""

    def coerce(self, value: Any, at: Address) -> str:
        """It is only shown, so code may set it to anything that `print` takes."""
        return "" if value is None else str(value)


class Choice(Text):
    """One of a list of texts. With `closed=False`, Incanto may know more choices, so another is only a warning."""

    def __init__(
        self, default: str, choices: Sequence[str], help: str, closed: bool = True, **options: Unpack[FieldOptions]
    ) -> None:
        super().__init__(default, help, **options)
        self.choices = tuple(choices)
        self.closed = closed

    def coerce(self, value: Any, at: Address) -> str:
        if not isinstance(value, str) or value not in self.choices:
            self.refuse(value, at, f"one of {', '.join(map(excerpt, self.choices))}")
        return str(value)

    def convert(self, value: str, at: Address, diagnostics: Diagnostics) -> str:
        if value in self.choices:
            return value
        hint = did_you_mean(value, self.choices) or f" It can be {', '.join(self.choices)}."
        if self.closed:
            diagnostics.error("unknown-choice", f"'{format_address(at)}' can't be '{value}'.{hint}", at)
        else:
            diagnostics.warn(
                "unknown-choice", f"'{format_address(at)}' is '{value}', which counts as {self.default}.{hint}", at
            )
        return self.default

    def constraints(self) -> dict[str, Json]:
        return {"enum": list(self.choices)} if self.closed else {"type": "string", "examples": list(self.choices)}


def as_choice(field: Field[str], value: str, choices: Sequence[str]) -> Choice:
    """Returns a text field as a `Choice` of the values that make sense now, for a node's `inspector_field_for`."""
    return _cached_choice(field, tuple(dict.fromkeys([field.default, *choices, value])))


@lru_cache(maxsize=64)
def _cached_choice(field: Field[str], choices: tuple[str, ...]) -> Choice:
    shown = Choice(field.default, choices, field.help, closed=False, group=field.group, incanto=field.incanto)
    shown.name = field.name
    return shown


class Color(Text):
    """A colour, such as #ff8800 or red."""

    expected = 'a colour such as "#ff8800"'

    def coerce(self, value: Any, at: Address) -> str:
        text = super().coerce(value, at) or self.default
        try:
            parse_color(text or "black")
        except ValueError:
            self.refuse(value, at)
        return text

    def convert(self, value: str, at: Address, diagnostics: Diagnostics) -> str:
        try:
            parse_color(value or self.default or "black")
        except ValueError:
            diagnostics.warn(
                "bad-color", f"'{format_address(at)}' should be {self.expected}, not {excerpt(value)}.", at
            )
            return self.default
        return value or self.default
