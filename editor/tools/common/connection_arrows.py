"""Draws connections over the viewport, as arrows from the node that emits to the nodes that are called."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from diorama.editor.tools.common.gizmo_parts import circle_points
from diorama.editor.tools.tool import OverlayItem
from diorama.editor.wiring.lookup import connections_touching
from diorama.editor.wiring.summaries import title_of
from diorama.runtime.behaviors.world_transform import nearest_spatial
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.tree.connections.declared import Connection

COLOR = (0.78, 0.6, 1.0)
MAX_ARROWS = 32

_MAX_LABELS = 6
_MAX_LINES_IN_LABEL = 4
_MAX_SELECTED = 64
_SAME_PLACE_PIXELS = 24
_STUB_PIXELS = np.array([-48.0, -104.0])  # its label is then above the gizmo
_BEND = 0.2  # as a share of the arrow's length, so that arrows both ways between two nodes stay apart
_HEAD_PIXELS = 11


class Arrow(NamedTuple):
    """An end is a point in the world, or None for a node that has no place there, such as a HUD."""

    start: Array | None
    end: Array | None
    text: str


class SelectedConnections:
    """The connections of the selected nodes and their descendants. They are looked for again after `forget`."""

    def __init__(self) -> None:
        self._selected: Sequence[Node] = ()
        self._found: list[tuple[Node, list[Node], str]] = []  # the arguments of `arrows_of`

    def forget(self) -> None:
        self._selected, self._found = (), []

    def arrows(self, selected: Sequence[Node]) -> list[Arrow]:
        if len(selected) > _MAX_SELECTED:
            return []
        if selected != self._selected:
            self._selected, self._found = selected, list(islice(_with_receivers(selected), MAX_ARROWS))
        arrows = (arrows_of(emitter, ends, text) for emitter, ends, text in self._found if emitter in emitter.tree)
        return [arrow for group in arrows for arrow in group][:MAX_ARROWS]


def _with_receivers(selected: Sequence[Node]) -> Iterator[tuple[Node, list[Node], str]]:
    nodes = {node for top in selected for node in top.walk()}
    for connection, receivers in connections_touching(nodes, selected[0].tree) if selected else ():
        yield connection.emitter, receivers[:MAX_ARROWS], caption_of(connection)


def caption_of(connection: Connection) -> str:
    """Leaves out the emitter's name, if the arrow starts at it."""
    seen_from = None if _place_of(connection.emitter) is None else connection.emitter
    return title_of(connection.declared, connection.scope, seen_from)


def arrows_of(emitter: Node, receivers: Sequence[Node], text: str) -> list[Arrow]:
    """Returns an arrow to each receiver. A group that has no member here gets one that leads nowhere."""
    start, ends = _place_of(emitter), [_place_of(it) for it in receivers if it in it.tree] or [None]
    return [Arrow(start, end, text) for end in ends]


def _place_of(node: Node) -> Array | None:
    """A root has a place only if it is a body. An arrow to a level's origin would seem to mean what stands there."""
    spatial = nearest_spatial(node)
    return spatial.world_matrix[:3, 3] if spatial and (spatial.parent or isinstance(node, Body)) else None


def arrow_overlay(arrows: Iterable[Arrow], view: View, color: Vec = COLOR, width: float = 1.5) -> list[OverlayItem]:
    """Arrows with the same ends share one line and one label, and only the first few have a label."""
    texts: dict[tuple[float, ...], dict[str, None]] = {}
    for arrow in arrows:
        if (ends := _ends_on_screen(arrow, view)) is not None:
            texts.setdefault(tuple(ends.ravel().round().tolist()), {})[arrow.text] = None
    marks = []
    labelled: set[str] = set()
    for corners, lines in texts.items():
        curve, text = _curve(*np.reshape(corners, (2, 2))), _label(list(lines))
        marks.append(OverlayItem(color, np.array(list(pairwise(curve))), _arrowhead(curve), width=width))
        if text not in labelled and len(labelled) < _MAX_LABELS:
            labelled.add(text)
            is_stub = np.allclose(np.abs(curve[-1] - curve[0]), np.abs(_STUB_PIXELS), atol=1)
            point = curve[curve[:, 1].argmin() if is_stub else len(curve) // 2]
            marks.append(OverlayItem(color, polygon=circle_points(point, 1.5), text=text, is_caption=True))
    return marks


def _ends_on_screen(arrow: Arrow, view: View) -> Array | None:
    """An arrow within one place, or to or from a node that has none, is a short stub. None is behind the camera."""
    pixels = [view.project(it) for it in (arrow.start, arrow.end) if it is not None]
    if not pixels or not np.isfinite(pixels).all():
        return None
    if np.linalg.norm(pixels[-1] - pixels[0]) >= _SAME_PLACE_PIXELS:
        return np.array(pixels)
    stub = np.array([pixels[0], pixels[0] + _STUB_PIXELS])
    return stub[::-1] if arrow.start is None else stub


def _curve(start: Array, end: Array) -> Array:
    x, y = end - start
    control = (start + end) / 2 + np.array([y, -x]) * _BEND
    share = np.linspace(0, 1, 17)[:, None]
    curve: Array = (1 - share) ** 2 * start + 2 * share * (1 - share) * control + share**2 * end
    return curve


def _arrowhead(curve: Array) -> Array:
    back = (curve[-2] - curve[-1]) / np.linalg.norm(curve[-2] - curve[-1]) * _HEAD_PIXELS
    side = np.array([-back[1], back[0]]) * 0.45
    return np.array([curve[-1], curve[-1] + back + side, curve[-1] + back - side])


def _label(lines: list[str]) -> str:
    if len(lines) > _MAX_LINES_IN_LABEL:
        lines = [*lines[: _MAX_LINES_IN_LABEL - 1], f"and {len(lines) - _MAX_LINES_IN_LABEL + 1} more"]
    return "\n".join(lines)
