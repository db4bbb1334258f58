"""Lets long work be watched and cancelled, without knowing who watches."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Watcher = Callable[[], bool]  # it is called very often, and says whether to give up

_watchers: list[Watcher] = []


class Cancelled(Exception):
    pass


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Only for work that makes something new, so that giving up leaves nothing half changed."""
    _watchers.append(watcher)
    try:
        yield
    finally:
        _watchers.pop()


def beat() -> bool:
    """A sign of life. Whether the watcher wants the work given up."""
    return bool(_watchers) and _watchers[-1]()


def checkpoint() -> None:
    """A beat at a place where nothing has to be released. Raises Cancelled."""
    if beat():
        raise Cancelled
