"""Lets long work report that it is alive and be cancelled, without depending on the UI."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Watcher = Callable[[], bool]  # called very often; returns whether to cancel

_watchers: list[Watcher] = []


class Cancelled(Exception):
    pass


@contextmanager
def watched_by(check: Watcher) -> Iterator[None]:
    """Lets the work inside be cancelled.

    Use it only for work that makes something new, so that cancelling leaves nothing half changed.
    """
    _watchers.append(check)
    try:
        yield
    finally:
        _watchers.pop()


def beat() -> bool:
    """Signals that the work is still running, and returns whether it should be cancelled."""
    return bool(_watchers) and _watchers[-1]()


def checkpoint() -> None:
    """Raises Cancelled if the work should stop. Call it only where nothing has to be released."""
    if beat():
        raise Cancelled
