"""Finds whose code raised an exception, and on which line."""

import gc
import re
import traceback
from pathlib import Path
from types import FunctionType
from typing import NamedTuple

from diorama.editor.plugins.api.sealed import Sealed
from diorama.runtime.nodes.core.errors import ScriptLocation
from diorama.runtime.nodes.core.script_names import SCRIPT_PACKAGE


class CodeLine(NamedTuple):
    module_name: str
    location: ScriptLocation


def top_package(module_name: str) -> str:
    return module_name.partition(".")[0]


def lines_of(error: BaseException) -> list[CodeLine]:
    """Returns the lines that led to an exception, the innermost first."""
    lines = [
        CodeLine(str(frame.f_globals.get("__name__")), ScriptLocation(Path(frame.f_code.co_filename), number))
        for frame, number in traceback.walk_tb(error.__traceback__)
        if not frame.f_code.co_filename.startswith("<")  # generated code, such as a dataclass's, has no file
    ]
    return lines[::-1] or _miscalled_functions(error)


def outermost_receiver(error: BaseException) -> Sealed | None:
    """Returns the object of the plug-in API whose method was called first, if the traceback starts in one."""
    receiver = error.__traceback__.tb_frame.f_locals.get("self") if error.__traceback__ else None
    return receiver if isinstance(receiver, Sealed) else None


def first_line_of(function: object) -> list[CodeLine]:
    """Returns where a function or method is defined, or nothing for any other object."""
    function = getattr(function, "__func__", function)
    if not isinstance(function, FunctionType):
        return []
    code = function.__code__
    return [CodeLine(str(function.__module__), ScriptLocation(Path(code.co_filename), code.co_firstlineno))]


def describe(error: BaseException, locations: list[ScriptLocation]) -> str:
    """Returns the innermost location with the exception, and then a line for each caller."""
    if isinstance(error, SyntaxError) and error.filename and Path(error.filename).suffix == ".py":
        locations = [ScriptLocation(Path(error.filename), error.lineno or 0), *locations]
        cause = f"{type(error).__name__}: {error.msg}"
    else:
        cause = "".join(traceback.format_exception_only(error)).strip()
        cause = cause.removeprefix(f"{type(error).__module__}.")
    cause = re.sub(rf"{SCRIPT_PACKAGE}\d+\.", "", cause)
    places = list(dict.fromkeys(locations))
    return "\n".join([f"{places[0]}: {cause}" if places else cause, *(f"  called from {it}" for it in places[1:])])


def _miscalled_functions(error: BaseException) -> list[CodeLine]:
    """Finds a slot that Qt called with the wrong arguments. That error has no traceback, and only names the slot."""
    if not (named := re.match(r"([\w.<>]+)\(\) ", str(error))):
        return []
    functions = [it for it in gc.get_objects() if type(it) is FunctionType and it.__qualname__ == named[1]]
    return [line for it in functions for line in first_line_of(it)]
