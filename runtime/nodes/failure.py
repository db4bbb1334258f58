"""Errors inside a running game, and the line of a user's script that caused them."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from runtime.nodes.node import Node

SCRIPT_PACKAGE = "_diorama_scripts_"  # the prefix of every script module's name


class Line(NamedTuple):
    file: Path
    number: int

    def __str__(self) -> str:
        file = f"{self.file.parent.name}/{self.file.name}"
        return f"{file}, line {self.number}" if self.number else file


class GameError(Exception):
    """A node or handler failed.

    The message names it, after the script's file and line if there is one. The original exception is chained.
    """

    def __str__(self) -> str:
        line = script_line(self)
        return f"{line}: {super().__str__()}" if line else super().__str__()


def script_line(error: BaseException) -> Line | None:
    """Returns the innermost script line in an exception's traceback.

    Deeper frames are of no help to the script's author.
    """
    if isinstance(error, GameError) and error.__cause__ and (line := script_line(error.__cause__)):
        return line
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        name = str(frame.f_globals.get("__name__"))
        file = frame.f_code.co_filename
        if name.startswith(SCRIPT_PACKAGE) and file == frame.f_globals.get("__file__"):
            return Line(Path(file), number)
    return None


def in_words(error: BaseException) -> str:
    return ": ".join(filter(None, (type(error).__name__, str(error))))


@contextmanager
def blaming(node: Node | None, doing: str = "") -> Iterator[None]:
    """Turns any exception, or a script's exit(), into a GameError that names the node.

    When contexts are nested, the innermost one is reported.
    """
    try:
        yield
    except GameError:
        raise
    except (Exception, SystemExit) as error:
        raise GameError(": ".join(filter(None, (node.path if node else "", doing, in_words(error))))) from error
