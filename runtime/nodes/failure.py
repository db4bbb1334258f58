"""Failures inside a running game, and where in a user's script they happened."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from runtime.nodes.node import Node

SCRIPT_PACKAGE = "_diorama_scripts_"  # how the name of every script's module starts


class Line(NamedTuple):
    file: Path
    number: int

    def __str__(self) -> str:
        return f"{self.file.parent.name}/{self.file.name}" + f", line {self.number}" * bool(self.number)


class GameError(Exception):
    """A node or handler failed. The text names it, after any script's file and line, and the cause is chained."""

    def __str__(self) -> str:
        line = script_line(self)
        return f"{line}: {super().__str__()}" if line else super().__str__()


def script_line(error: BaseException) -> Line | None:
    """The last line of a script that an exception went through. What that line called is no help to its author."""
    if isinstance(error, GameError) and error.__cause__ and (line := script_line(error.__cause__)):
        return line
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        name, file = str(frame.f_globals.get("__name__")), frame.f_code.co_filename
        if name.startswith(SCRIPT_PACKAGE) and file == frame.f_globals.get("__file__"):
            return Line(Path(file), number)
    return None


def in_words(error: BaseException) -> str:
    return ": ".join(filter(None, (type(error).__name__, str(error))))


@contextmanager
def blaming(node: Node | None, doing: str = "") -> Iterator[None]:
    """Turns any exception, or a script's exit(), into a GameError. The innermost blame is the one that counts."""
    try:
        yield
    except GameError:
        raise
    except (Exception, SystemExit) as error:
        raise GameError(": ".join(filter(None, (node.path if node else "", doing, in_words(error))))) from error
