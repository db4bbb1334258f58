"""Calls the `guide` and `marks` methods, which a script may define, so that a mistake in one can't stop the drawing."""

import logging
from collections.abc import Callable
from weakref import WeakSet

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.errors import GameError, error_context, unless_timed_out
from diorama.runtime.nodes.core.node import Node

_logged_nodes: WeakSet[Node] = WeakSet()


def segments_from(method: Callable[[], Array | None], node: Node) -> Array | None:
    """Returns a method's line segments as an (n, 2, 3) array. A failure is logged once for a node, and gives None."""
    try:
        with error_context(node, f"{method.__name__}() failed"):
            segments = unless_timed_out(type(getattr(method, "__self__", node)), method.__name__, method)
            return None if segments is None else _in_3d(np.asarray(segments, float))
    except GameError as error:
        if node not in _logged_nodes:
            _logged_nodes.add(node)
            logging.getLogger("diorama").warning("%s", error)
        return None


def _in_3d(segments: Array) -> Array:
    if not segments.size:
        return np.zeros((0, 2, 3))
    if segments.shape[1:] == (2, 2):
        return np.pad(segments, ((0, 0), (0, 0), (0, 1)))
    if segments.shape[1:] != (2, 3):
        raise ValueError("it must return a list of segments, each of two points")
    return segments
