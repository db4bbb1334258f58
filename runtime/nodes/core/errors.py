"""Errors inside a running game, and the line of a user's script that caused them."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from diorama.runtime.nodes.core.script_names import SCRIPT_PACKAGE
from diorama.runtime.nodes.core.watchdog import ScriptTimeout, watchdog

if TYPE_CHECKING:
    from diorama.runtime.nodes.core.node import Node

T = TypeVar("T")

_timeouts: WeakKeyDictionary[type, dict[str, str]] = WeakKeyDictionary()  # the messages, by class and member


class ScriptLocation(NamedTuple):
    file: Path
    line: int

    def __str__(self) -> str:
        file = f"{self.file.parent.name}/{self.file.name}"
        return f"{file}, line {self.line}" if self.line else file


class GameError(Exception):
    """A node or handler failed.

    The message names it, after the script's file and line if there is one. The original exception is chained.
    """

    def __str__(self) -> str:
        line = script_location(self)
        return f"{line}: {super().__str__()}" if line else super().__str__()


def script_location(error: BaseException) -> ScriptLocation | None:
    """Returns the innermost script line in an exception's traceback.

    Deeper frames are of no help to the script's author.
    """
    if isinstance(error, GameError) and error.__cause__ and (line := script_location(error.__cause__)):
        return line
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        name = str(frame.f_globals.get("__name__"))
        file = frame.f_code.co_filename
        if name.startswith(SCRIPT_PACKAGE) and file == frame.f_globals.get("__file__"):
            return ScriptLocation(Path(file), number)
    return None


def describe_error(error: BaseException) -> str:
    return ": ".join(filter(None, (type(error).__name__, str(error))))


def unless_timed_out(kind: type, member: str, use: Callable[[], T]) -> T:
    """Uses a member of a script's class that every frame asks for. After one timeout, it raises GameError at once."""
    if _timeouts and member in _timeouts.get(kind, ()):
        raise GameError(_timeouts[kind][member])
    try:
        return use()
    except ScriptTimeout as error:
        if watchdog.is_called_by_script():
            raise
        message = f"{script_location(error)}: {kind.__name__}.{member}: {describe_error(error)}"
        _timeouts.setdefault(kind, {})[member] = message
        raise GameError(message) from None


@contextmanager
def error_context(node: Node | None, doing: str = "") -> Iterator[None]:
    """Turns any exception, or a script's exit() or timeout, into a GameError that names the node.

    When contexts are nested, the innermost one is reported.
    """
    try:
        yield
    except GameError:
        raise
    except (Exception, SystemExit, ScriptTimeout) as error:
        if isinstance(error, ScriptTimeout) and watchdog.is_called_by_script():
            raise  # that script could catch a GameError, and go on looping
        raise GameError(": ".join(filter(None, (node.path if node else "", doing, describe_error(error))))) from error
