"""A pool of worker processes. Run as a module, this file is one worker.

They are plain subprocesses, since multiprocessing would run the caller's main script again in each.
"""

import gc
import logging
import os
import pickle
import queue
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import IO, Any

from diorama.runtime.navigation.sizing import LevelTooLargeError
from diorama.runtime.nodes.core.errors import GameError
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.tree.loading.open_scene import GC_THRESHOLD

Report = Callable[[Any], None]
Job = Callable[[Report], Any]  # it must be picklable, and may report any number of times before it returns

_POLL_SECONDS = 0.05


class Stopped(Exception):
    """The pool was told to stop before its jobs were done."""


class WorkerError(Exception):
    """A job failed, or its process died."""


class WorkerPool:
    def __init__(self, size: int, should_stop: Callable[[], bool]) -> None:
        self._size, self._should_stop = size, should_stop
        self._processes: list[subprocess.Popen[bytes]] = []
        self._messages: queue.SimpleQueue[tuple[subprocess.Popen[bytes], str, Any]] = queue.SimpleQueue()

    def __enter__(self) -> "WorkerPool":
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes:
            process.kill()
        for process in self._processes:
            process.wait()
            assert process.stdin
            with suppress(OSError):
                process.stdin.close()

    def run(self, jobs: Sequence[Job], on_report: Report) -> Iterator[tuple[int, Any]]:
        """Yields each job's index and result as it ends. Raises Stopped, SceneError or WorkerError."""
        waiting = list(enumerate(jobs))[::-1]
        running: dict[subprocess.Popen[bytes], int] = {}
        while len(self._processes) < min(self._size, len(jobs)):
            self._start_worker()
        while waiting or running:
            for process in (it for it in self._processes if waiting and it not in running):
                running[process], job = waiting.pop()
                assert process.stdin
                with suppress(OSError):  # its reader says that it has died
                    _send(process.stdin, job)
            process, kind, value = self._next_message()
            if kind == "report":
                on_report(value)
            elif kind == "result":
                yield running.pop(process), value
            else:
                raise SceneError(value) if kind == "problems" else WorkerError(value)

    def _next_message(self) -> tuple[subprocess.Popen[bytes], str, Any]:
        while not self._should_stop():
            with suppress(queue.Empty):
                return self._messages.get(timeout=_POLL_SECONDS)
        raise Stopped

    def _start_worker(self) -> None:
        # -P keeps the current folder, which may hold a user's scripts, from being imported from.
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
        process = subprocess.Popen(
            [sys.executable, "-P", "-X", f"utf8={sys.flags.utf8_mode}", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            start_new_session=True,  # Ctrl+C then goes only to the pool's owner, which decides when to stop
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._processes.append(process)
        threading.Thread(target=self._read_from, args=(process,), daemon=True).start()

    def _read_from(self, process: subprocess.Popen[bytes]) -> None:
        assert process.stdout
        with process.stdout, suppress(EOFError, pickle.UnpicklingError):
            while True:
                kind, value = pickle.load(process.stdout)
                self._messages.put((process, kind, value))
        self._messages.put((process, "error", f"A process of the search ended with status {process.wait()}."))


def _send(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _serve() -> None:
    """Runs jobs from standard input until that is closed. What scripts and Bullet print is discarded."""
    gc.set_threshold(GC_THRESHOLD)
    logging.disable()
    source, output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # On Windows, a library that looks at standard input as it loads would wait for the thread that is reading it.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.stdout = sys.stderr = os.fdopen(1, "w", encoding="utf-8", errors="replace")  # Windows' own lacks most letters
    jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()

    def read_jobs() -> None:
        try:
            while True:
                jobs.put(pickle.load(source))
        finally:
            os._exit(0)  # even in the middle of a job, so that no worker outlives its owner

    threading.Thread(target=read_jobs, daemon=True).start()
    while True:
        try:
            _send(output, ("result", jobs.get()(lambda it: _send(output, ("report", it)))))
        except SceneError as error:
            _send(output, ("problems", error.problems))
        except (GameError, LevelTooLargeError) as error:
            _send(output, ("error", str(error)))
        except Exception:
            _send(output, ("error", traceback.format_exc()))


if __name__ == "__main__":
    _serve()
