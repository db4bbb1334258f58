"""Failures inside a running game."""

from collections.abc import Iterator
from contextlib import contextmanager

from runtime.nodes.node import Node


class GameError(Exception):
    """A node or handler failed. The text names it, and the cause is chained."""


@contextmanager
def blaming(node: Node | None, doing: str = "") -> Iterator[None]:
    """Turns any exception into a GameError. The innermost blame is the one that counts."""
    try:
        yield
    except GameError:
        raise
    except Exception as error:
        parts = (node.path if node else "", doing, type(error).__name__, str(error))
        raise GameError(": ".join(filter(None, parts))) from error
