"""Problems with a scene, and helpers for wording their messages."""

import difflib
import json
from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

Severity = Literal["error", "warning"]

_MAX_COMPARED = 400


@dataclass(frozen=True)
class Problem:
    """One error or warning. `path` names the node, and is empty for the file as a whole."""

    file: str
    severity: Severity
    path: str
    code: str
    message: str

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.path, self.severity, self.message) if part)


class SceneError(Exception):
    """A file can't be read, written or played. `problems` says why."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__("\n".join(map(str, self.problems)))

    @property
    def cause(self) -> str:
        """The first problem's message, for use where the file's name is already known."""
        return self.problems[0].message

    @classmethod
    def in_file(cls, file: object, code: str, message: str) -> "SceneError":
        return cls([Problem(str(file), "error", "", code, message)])


def raise_on_errors(problems: Iterable[Problem]) -> None:
    if errors := [problem for problem in problems if problem.severity == "error"]:
        raise SceneError(errors)


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """Returns a suggestion to append to a message, with a leading space, or "" if no known word is close."""
    meant = closest_word(word, known, cutoff)
    return f" Did you mean '{meant}'?" if meant else ""


def closest_word(word: str, known: Iterable[str], cutoff: float) -> str:
    """Returns the known word that is most like this one, or "" if none is close."""
    by_lower_case = {name.lower(): name for name in known}
    word, candidates = word.lower()[:100], list(by_lower_case)
    if len(candidates) > _MAX_COMPARED:  # comparing is slow, so only the word's alphabetical neighbours are tried
        candidates.sort()
        start = max(bisect(candidates, word) - _MAX_COMPARED // 2, 0)
        candidates = candidates[start : start + _MAX_COMPARED]
    close = difflib.get_close_matches(word, candidates, n=1, cutoff=cutoff)
    return by_lower_case[close[0]] if close else ""


def and_more(count: int) -> str:
    """Returns the ending of a list that leaves out `count` entries, with a leading space."""
    return f" and {count:,} more" if count > 0 else ""


def excerpt(value: object, longest: int = 40) -> str:
    """Returns a value as JSON, cut short enough for a message."""
    text = json.dumps(value, ensure_ascii=False, default=_describe, skipkeys=True)
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _describe(value: object) -> object:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else repr(value)
