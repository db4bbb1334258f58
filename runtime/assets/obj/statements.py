"""Parses the statements of an OBJ file into arrays. It works on all lines at once, since a file may have millions."""

import re
import warnings
from typing import NamedTuple

import numpy as np

from diorama.runtime.assets.model import AssetError
from diorama.runtime.assets.obj.text import decoded
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.scene.problems import excerpt

MAX_LINES = 20_000_000
MAX_VALUES = 40_000_000  # in the lines of one keyword
MAX_SWITCHES = 1_000_000  # of object, group, material and smoothing group

_NEWLINE, _SPACE, _SLASH = b"\n /"
_COMMENT = re.compile(rb"#[^\n]*")
_NUMBER = re.compile(rb"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?|[-+]?(nan|inf)", re.IGNORECASE)
_CORNER = re.compile(rb"[-+]?\d+(/([-+]?\d+)?){0,2}")
_MAX_NAME_BYTES = 1024


class Faces(NamedTuple):
    lines: Array  # the line of each face
    sizes: Array  # how many corners each has
    corners: Array  # a row for each: the indices of its position, its UV and its normal. The last two may be -1.


class Statements:
    """`text` comes from `plain_lines`. Any method may raise an AssetError that names a line."""

    def __init__(self, text: bytes) -> None:
        if text.count(b"\n") > MAX_LINES:
            raise AssetError(f"It has more than {MAX_LINES:,} lines.")
        self._text = text
        self._bytes = np.frombuffer(text, np.uint8)
        self._starts = np.flatnonzero(self._bytes == _NEWLINE) + 1  # with the end of the text as the last
        self._initials = self._bytes[self._starts[:-1]]
        self._lines: dict[bytes, Array] = {}

    def lines_of(self, keyword: bytes) -> Array:
        if keyword not in self._lines:
            lines = np.flatnonzero(self._initials == keyword[0])
            for offset, letter in enumerate(keyword[1:], 1):
                lines = lines[self._bytes[self._starts[lines] + offset] == letter]
            self._lines[keyword] = lines[self._bytes[self._starts[lines] + len(keyword)] <= _SPACE]
        return self._lines[keyword]

    def names(self, keyword: bytes) -> dict[int, str]:
        """Returns what follows a keyword, by line."""
        if len(lines := self.lines_of(keyword)) > MAX_SWITCHES:
            raise AssetError(f"It has more than {MAX_SWITCHES:,} '{keyword.decode()}' statements.")
        return {it: decoded(self._line(it)[len(keyword) :].strip()[:_MAX_NAME_BYTES].strip()) for it in lines.tolist()}

    def rows(self, keyword: bytes, fewest: int, width: int) -> Array:
        """Returns the first numbers of each line of a keyword. Those that a line lacks are NaN."""
        text = self._arguments(keyword).replace(b",", b".")
        counts = _counts_between(self._word_starts(text, keyword), _places_of(_NEWLINE, text))
        values = self._parsed(text, float, counts.sum(), keyword)
        if (counts < fewest).any():
            raise self.fault(self.lines_of(keyword)[(counts < fewest).argmax()], f"has fewer than {fewest} numbers")
        return _padded(values, counts, width, np.nan)

    def faces(self) -> Faces:
        lines = self.lines_of(b"f")
        text = self._arguments(b"f").replace(b"//", b"/0/").replace(b"/ ", b" ").replace(b"/\n", b"\n")
        words = self._word_starts(text, b"f")
        sizes = _counts_between(words, _places_of(_NEWLINE, text))
        counts = 1 + _counts_between(_places_of(_SLASH, text), np.append(words, [len(text)])[1:])
        corners = _padded(self._parsed(text.replace(b"/", b" "), np.int64, counts.sum(), b"f"), counts, 3, 0)
        for column, keyword in zip(corners.T, (b"v", b"vt", b"vn"), strict=True):
            defined = self.lines_of(keyword)
            is_given = (column != 0) | (keyword == b"v")
            if (is_relative := column < 0).any():
                column += is_relative * (np.searchsorted(defined, lines).repeat(sizes) + 1)
            column -= 1
            is_wrong = is_given & ((column < 0) | (column >= len(defined)))
            if keyword == b"v" and is_wrong.any():
                raise self.fault(lines.repeat(sizes)[is_wrong.argmax()], "names a vertex that the file does not have")
            column[is_wrong] = -1  # the model is of use without that UV or normal
        return Faces(lines, sizes, corners)

    def fault(self, line: int, cause: str) -> AssetError:
        shown = excerpt(decoded(self._line(line)[:80].strip()))
        return AssetError(f"It is damaged: line {line + 1:,} {cause}. It reads {shown}.")

    def _line(self, line: int) -> bytes:
        return self._text[self._starts[line] : self._starts[line + 1]]

    def _arguments(self, keyword: bytes) -> bytes:
        """Returns the lines of a keyword, with spaces in its place."""
        if not len(lines := self.lines_of(keyword)):
            return b""
        bounds = self._starts[lines[0] : lines[-1] + 2]
        lengths, is_chosen = np.diff(bounds), np.zeros(len(bounds) - 1, bool)
        is_chosen[lines - lines[0]] = True
        chosen = self._bytes[bounds[0] : bounds[-1]][is_chosen.repeat(lengths)]
        starts = np.cumsum(lengths[is_chosen]) - lengths[is_chosen]
        for offset in range(len(keyword)):
            chosen[starts + offset] = _SPACE
        text = chosen.tobytes().replace(b"\t", b" ")
        return _COMMENT.sub(b"", text) if b"#" in text else text

    def _word_starts(self, text: bytes, keyword: bytes) -> Array:
        is_blank = np.frombuffer(text, np.uint8) <= _SPACE
        is_before_word = is_blank[:-1] > is_blank[1:]
        if np.count_nonzero(is_before_word) + text.count(b"/") > MAX_VALUES:
            raise AssetError(f"Its '{keyword.decode()}' statements hold more than {MAX_VALUES:,} numbers.")
        return np.flatnonzero(is_before_word) + 1

    def _parsed(self, text: bytes, dtype: type, count: int, keyword: bytes) -> Array:
        try:
            with warnings.catch_warnings(action="ignore"):  # before NumPy 2.3, bad text is only a warning
                values: Array = np.fromstring(text, dtype, sep=" ") if count else np.zeros(0, dtype)
            if len(values) == count:
                return values
        except ValueError:
            pass
        pattern, lines = _CORNER if keyword == b"f" else _NUMBER, self.lines_of(keyword)
        words = (self._line(it).partition(b"#")[0].replace(b",", b".").split()[1:] for it in lines)
        faulty = (line for line, own in zip(lines, words, strict=True) if not all(map(pattern.fullmatch, own)))
        raise self.fault(next(faulty, lines[0]), "holds something other than numbers")


def _places_of(byte: int, text: bytes) -> Array:
    return np.flatnonzero(np.frombuffer(text, np.uint8) == byte)


def _counts_between(places: Array, ends: Array) -> Array:
    """Returns how many of the sorted places lie before each end, and after the end before it."""
    return np.diff(np.searchsorted(places, ends), prepend=0)


def _padded(values: Array, counts: Array, width: int, filler: float) -> Array:
    """Returns a table of `width` columns, whose rows take `counts` of the values in turn."""
    table, starts = np.full((len(counts), width), filler, values.dtype), np.cumsum(counts) - counts
    for column in range(min(width, counts.max(initial=0))):
        has_it = slice(None) if counts.min() > column else counts > column
        table[has_it, column] = values[starts[has_it] + column]
    return table
