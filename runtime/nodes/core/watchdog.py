"""Interrupts a script or a plug-in that does not return, such as one in an endless loop.

Scripts are not wrapped or traced, so they run at full speed. Instead, a thread asks the main thread four times a
second to look at its own stack. That leaves a `_Call` in the `f_trace` of each script frame, where Python ignores it
while tracing is off. Once a frame has been seen for too long, tracing is switched on, and the frame raises.
"""

import atexit
import ctypes
import dis
import os
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from types import FrameType
from typing import Any

from diorama.runtime.nodes.core.script_names import SCRIPT_PACKAGE

LIMIT_VARIABLE = "DIORAMA_SCRIPT_SECONDS"
DEFAULT_SECONDS = 30.0
EDITOR_SECONDS = 5.0  # someone is waiting, and can try again at once

_TICK_SECONDS = 0.25
_BACKWARD_JUMPS = {code for name, code in dis.opmap.items() if "JUMP_BACKWARD" in name}


class ScriptTimeout(BaseException):
    """Like KeyboardInterrupt, it is no `Exception`, so that a script's `except Exception` lets it through."""


class _Call:
    """How long one frame has been running. As its trace function, it raises once that is too long."""

    def __init__(self) -> None:
        self.seconds = 0.0
        self.last_sample = 0
        self.passed_limit = 0.0
        self._has_looped = False

    def __call__(self, frame: FrameType, event: str, argument: Any) -> None:
        """Raises at the end of a loop's turn, where no `with` is half done. Recursion has none, so it gets longer."""
        if not self.passed_limit:
            return
        self._has_looped |= event == "opcode" and frame.f_code.co_code[frame.f_lasti] in _BACKWARD_JUMPS
        if frame.f_lineno and (self._has_looped or self.seconds > 1.5 * self.passed_limit):  # a jump may have no line
            raise ScriptTimeout(f"It had not returned after {self.passed_limit:g} s. Is this an endless loop?")


class Watchdog:
    def __init__(self) -> None:
        self.script_seconds = DEFAULT_SECONDS
        self.plugin_packages: set[str] = set()  # these always get the default, since an exporter may take long
        self._ticks = 0  # counted, and not read from a clock, so that time in a suspended process is left out
        self._sampled_tick = 0
        self._samples = 0
        self._is_sample_queued = False
        self._callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(self._sample)
        self._thread = threading.Thread()
        self._stopped = threading.Event()

    def start(self) -> None:
        """Call it before a user's code runs. Only the main thread is watched."""
        if not self._thread.is_alive():
            self._thread = threading.Thread(target=self._request_samples, name="watchdog", daemon=True)
            self._thread.start()
            atexit.register(self._stop)

    def reset(self) -> None:
        """Starts the count again. Call it when the event loop waits, since a plug-in may be showing a dialog."""
        self._samples += 1

    def is_called_by_script(self) -> bool:
        return any(map(self._is_watched, _outwards_from(sys._getframe())))

    def _stop(self) -> None:
        self._stopped.set()
        self._thread.join()

    def _request_samples(self) -> None:
        while not self._stopped.wait(_TICK_SECONDS):
            self._ticks += 1
            if not self._is_sample_queued:
                self._is_sample_queued = True
                if ctypes.pythonapi.Py_AddPendingCall(self._callback, None):  # Python's queue is full
                    self._is_sample_queued = False

    def _sample(self, _: object) -> int:
        """Runs on the main thread, between two of its instructions."""
        ticks, self._sampled_tick = self._ticks - self._sampled_tick, self._ticks
        self._samples += 1
        self._is_sample_queued = False
        if sys.gettrace() is _trace_no_new_frames:
            sys.settrace(None)
        if not _is_being_debugged():
            stack = [it for it in _outwards_from(sys._getframe()) if it.f_globals is not globals()]
            self._count(stack, ticks * _TICK_SECONDS)
        return 0

    def _count(self, stack: list[FrameType], seconds: float) -> None:
        """Adds to the time of the script frames in a stack, whose innermost frame is first."""
        if not (scripts := [it for it in stack if self._is_watched(it)]):
            return
        callees = stack[: stack.index(scripts[0])]
        if own_code := [it for it in callees if _package_of(it) == "diorama"]:
            # One slow call, such as loading a level or importing a library, is not the script's fault.
            seconds = 0 if self._add_time(own_code[-1], 1).seconds else _TICK_SECONDS
            callees = []  # Diorama's own code is never stopped halfway
        calls = {frame: self._add_time(frame, seconds) for frame in (*callees, *scripts)}
        limit = self._limit_for(scripts[-1])
        if 0 < limit <= calls[scripts[-1]].seconds:
            # The loop is in the innermost frame that has run for long, and not in what that happens to be calling.
            for frame, call in calls.items():
                if call.seconds >= limit / 2:
                    call.passed_limit = limit
                    frame.f_trace_opcodes = True
            sys.settrace(_trace_no_new_frames)

    def _add_time(self, frame: FrameType, seconds: float) -> _Call:
        """A frame that the last sample did not see, such as a resumed generator's, starts from nothing."""
        call = frame.f_trace
        if isinstance(call, _Call) and call.last_sample == self._samples - 1:
            call.seconds += seconds
        else:
            call = frame.f_trace = _Call()
        call.last_sample = self._samples
        return call

    def _is_watched(self, frame: FrameType) -> bool:
        package = _package_of(frame)
        return package.startswith(SCRIPT_PACKAGE) or package in self.plugin_packages

    def _limit_for(self, frame: FrameType) -> float:
        with suppress(KeyError, ValueError):
            return float(os.environ[LIMIT_VARIABLE])
        return DEFAULT_SECONDS if _package_of(frame) in self.plugin_packages else self.script_seconds


def _outwards_from(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def _package_of(frame: FrameType) -> str:
    return str(frame.f_globals.get("__name__")).partition(".")[0]


def _trace_no_new_frames(frame: FrameType, event: str, argument: Any) -> None:
    return None


def _is_being_debugged() -> bool:
    """pdb traces, or from Python 3.14 monitors. VS Code and PyCharm use pydevd, which may do neither."""
    monitoring = getattr(sys, "monitoring", None)
    is_monitored = monitoring is not None and monitoring.get_tool(monitoring.DEBUGGER_ID) is not None
    return sys.gettrace() is not None or is_monitored or "pydevd" in sys.modules


watchdog = Watchdog()
