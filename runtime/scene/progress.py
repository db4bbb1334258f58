"""Lets long work report that it is alive and be cancelled, without depending on the UI."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

CancelCheck = Callable[[], bool]  # called very often; returns whether to cancel

_cancel_checks: list[CancelCheck] = []


class Cancelled(Exception):
    pass


@contextmanager
def cancellable(check: CancelCheck) -> Iterator[None]:
    """Lets the work inside be cancelled.

    Use it only for work that makes something new, so that cancelling leaves nothing half changed.
    """
    _cancel_checks.append(check)
    try:
        yield
    finally:
        _cancel_checks.pop()


def poll_cancel() -> bool:
    """Signals that the work is still running, and returns whether it should be cancelled."""
    return bool(_cancel_checks) and _cancel_checks[-1]()


def raise_if_cancelled() -> None:
    """Raises Cancelled if the work should stop. Call it only where nothing has to be released."""
    if poll_cancel():
        raise Cancelled
