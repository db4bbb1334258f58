"""JSON that remembers how it was laid out, so that a saved file differs only where it was edited."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

Json = Any

COLUMNS = 100
MAX_NESTING = 240
MAX_CONTAINERS = 8_000_000  # 64 MB can hold three times as many, which would take gigabytes

# The closing quote is optional, or a string that is cut off would be searched again from each escaped quote in it.
_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?'
_STRING_OR_BRACKET = re.compile(_STRING + r"|([\[\]{}\n])")
_FIRST_INDENT = re.compile(r"[{\[]\r?\n([ \t]+)")


class JsonObject(dict[str, Json]):
    """An object that remembers its layout.

    `line_length` is the number of entries that were on one line, or 0 if they were on several.
    """

    __slots__ = ("line_length",)
    line_length: int


class JsonArray(list[Json]):
    __slots__ = ("line_length",)
    line_length: int


class VerbatimFloat(float):
    """A number that keeps its source text, where Python would write it differently, such as 1.50 or 1e-7."""

    source_text: str


@dataclass(frozen=True)
class TextStyle:
    indent: str = "  "
    newline: str = "\n"
    ascii_only: bool = False


class _RefusedValueError(ValueError):
    """Valid in Python's JSON, but not in a file."""


def parse(content: bytes) -> tuple[Json, TextStyle]:
    """Returns the data and the style of its text. Raises ValueError with a message for the user."""
    text = content.decode(json.detect_encoding(content))
    if text.count("[") + text.count("{") > MAX_CONTAINERS:
        raise ValueError(f"The file holds more than {MAX_CONTAINERS:,} lists and objects.")
    one_line = _scan_containers(text)

    def refuse_constant(name: str) -> NoReturn:
        found = next(match for match in re.finditer(f"{_STRING}|{name}", text) if match[0] == name)
        line = text.count("\n", 0, found.start()) + 1
        raise _RefusedValueError(f"Line {line}: {name} is not a number that JSON allows.")

    try:
        data = json.loads(text, object_pairs_hook=_object, parse_float=_float, parse_constant=refuse_constant)
    except json.JSONDecodeError as error:
        raise ValueError(_explain(error)) from None
    except _RefusedValueError:
        raise
    except ValueError:  # Python's own limit on an integer's length
        raise ValueError("A number has thousands of digits.") from None
    indent = _FIRST_INDENT.search(text)
    style = TextStyle(
        indent=indent[1] if indent else "  ",
        newline="\r\n" if "\r\n" in text else "\n",
        ascii_only=text.isascii() and re.search(r"\\u(?!00[01])", text) is not None,
    )
    return _remember_layout(data, iter(one_line)), style


def serialize(data: Json, style: TextStyle) -> bytes:
    text = _Writer(style).block(data, "", 0) + style.newline
    return text.encode("utf-8", errors="backslashreplace")  # a lone surrogate becomes its JSON escape


def with_layout_of(model: Json, value: Json) -> Json:
    """Returns a shallow copy of `value` with the layout of `model`, if both are the same kind of container."""
    copy: JsonObject | JsonArray
    if isinstance(model, JsonObject) and isinstance(value, dict):
        copy = JsonObject(value)
    elif isinstance(model, JsonArray) and isinstance(value, list):
        copy = JsonArray(value)
    else:
        return value
    if not hasattr(model, "line_length"):
        return value
    copy.line_length = model.line_length
    return copy


def copy_layout(model: Json, target: Json) -> None:
    """Gives a container the layout of `model`, in place. One that was not read from text can't take any."""
    if isinstance(target, JsonObject | JsonArray) and hasattr(model, "line_length"):
        target.line_length = model.line_length


def deep_copy(value: Json) -> Json:
    """Returns a deep copy with the same layout. It is several times quicker than `copy.deepcopy`."""
    if isinstance(value, dict):
        return with_layout_of(value, {key: deep_copy(entry) for key, entry in value.items()})
    if isinstance(value, list):
        return with_layout_of(value, list(map(deep_copy, value)))
    return value


def _scan_containers(text: str) -> list[bool]:
    """Returns, for each container in order of opening, whether it is on one line."""
    one_line: list[bool] = []
    open_containers: list[tuple[int, int]] = []
    line = 0
    for mark in filter(None, _STRING_OR_BRACKET.findall(text)):
        if mark == "\n":
            line += 1
        elif mark in "[{":
            if len(open_containers) == MAX_NESTING:
                raise ValueError(f"Line {line + 1}: values nest more than {MAX_NESTING} deep.")
            open_containers.append((len(one_line), line))
            one_line.append(False)
        elif open_containers:
            index, first_line = open_containers.pop()
            one_line[index] = first_line == line
    return one_line


def _remember_layout(value: Json, one_line: Iterator[bool]) -> Json:
    if not isinstance(value, dict | list):
        return value
    container: Json = value if isinstance(value, dict) else JsonArray(value)
    was_on_one_line = next(one_line)
    if container:  # an empty container says nothing about how its entries would be laid out
        container.line_length = len(container) if was_on_one_line else 0
    entries = value.items() if isinstance(value, dict) else enumerate(value)
    for key, entry in entries:
        if isinstance(entry, dict | list):
            container[key] = _remember_layout(entry, one_line)
    return container


def _object(pairs: list[tuple[str, Json]]) -> JsonObject:
    result = JsonObject(pairs)
    if len(result) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        place = f"the object named '{result['name']}'" if "name" in result else f"the object with '{pairs[0][0]}'"
        raise _RefusedValueError(f"The key '{key}' appears twice in {place}. Remove one of them.")
    return result


def _float(text: str) -> float:
    value = float(text)
    if repr(value) == text:
        return value
    if math.isinf(value):
        raise _RefusedValueError(f"The number {text[:40]} is too large.")
    number = VerbatimFloat(value)
    number.source_text = text
    return number


def _explain(error: json.JSONDecodeError) -> str:
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :].strip()
    if not before and not after:
        return "The file is empty."
    if not after or error.msg.startswith("Unterminated"):
        cause = "the file ends too early. It may have been cut off"
    elif after.startswith(("//", "/*", "#")):
        cause = "JSON does not allow comments"
    elif re.match(r",\s*[\]}]", before[-1:] + after) or re.match(r",\s*[\]}]", after):
        cause = "JSON does not allow a comma after the last entry"
    else:
        cause = f"this is not valid JSON ({error.msg.removesuffix(' at').lower()})"
    return f"Line {error.lineno}, column {error.colno}: {cause}."


class _Writer:
    def __init__(self, style: TextStyle) -> None:
        self._style = style
        self._scalar = json.JSONEncoder(ensure_ascii=style.ascii_only, allow_nan=False).encode

    def block(self, value: Json, margin: str, taken: int) -> str:
        """Returns a value as text. `taken` counts the columns that the margin, key and comma use on its line."""
        if not isinstance(value, dict | list) or not value:
            return self._line(value)
        if _keeps_its_line(value):
            return self._line(value)
        if _min_line_width(value, COLUMNS) <= COLUMNS:
            line = self._line(value)
            if len(line) + taken <= COLUMNS:
                return line
        inner = margin + self._style.indent
        keys = [self._scalar(key) + ": " for key in value] if isinstance(value, dict) else [""] * len(value)
        lines = []
        for number, (key, entry) in enumerate(zip(keys, _entries(value), strict=True), start=1):
            comma_width = 1 if number < len(value) else 0
            lines.append(inner + key + self.block(entry, inner, len(inner) + len(key) + comma_width))
        opening, closing = "{}" if isinstance(value, dict) else "[]"
        newline = self._style.newline
        return opening + newline + ("," + newline).join(lines) + newline + margin + closing

    def _line(self, value: Json) -> str:
        if isinstance(value, dict) and value:
            members = [f"{self._scalar(key)}: {self._line(entry)}" for key, entry in value.items()]
            return "{ " + ", ".join(members) + " }"
        if isinstance(value, list):
            return "[" + ", ".join([self._line(entry) for entry in value]) + "]"
        if type(value) in (int, float):
            return repr(value)
        return value.source_text if isinstance(value, VerbatimFloat) else self._scalar(value)


def _entries(container: Json) -> Json:
    return container.values() if isinstance(container, dict) else container


def _keeps_its_line(container: Json) -> bool:
    """Returns whether a container stays on the one line it was read on.

    It does, however long, until something in it gains entries.
    """
    if not 0 < len(container) <= getattr(container, "line_length", 0):
        return not container
    return all(_keeps_its_line(entry) for entry in _entries(container) if isinstance(entry, dict | list))


def _min_line_width(value: Json, limit: int) -> int:
    """Returns a lower bound on the width of a value on one line.

    It stops counting past `limit`, and a container that was read on several lines counts as too wide.
    """
    if not isinstance(value, dict | list) or not value:
        return 1
    if getattr(value, "line_length", None) == 0:
        return limit + 1
    columns = 0
    for entry in _entries(value):
        columns += 2 + _min_line_width(entry, limit - columns)
        if columns > limit:
            break
    return columns
