"""Finds a node's index among many siblings."""

from collections.abc import Sequence

_SHORT_LIST = 32


class SiblingSearch:
    """Searches outward from the last index that it found.

    An edit of many nodes visits them in order, or in reverse order when it is undone. Each search then ends at once,
    where searching from the start would make the edit quadratic.
    """

    def __init__(self) -> None:
        self._last_index = 0

    def index(self, siblings: Sequence[object], wanted: object) -> int:
        """Returns the index of this very object, since two raw nodes may be equal."""
        if len(siblings) <= _SHORT_LIST:
            return list(map(id, siblings)).index(id(wanted))
        centre, radius = min(self._last_index, len(siblings)), 4
        while True:
            start = max(centre - radius, 0)
            window = list(map(id, siblings[start : centre + radius]))
            if id(wanted) in window or len(window) == len(siblings):
                self._last_index = start + window.index(id(wanted))
                return self._last_index
            radius *= 4
