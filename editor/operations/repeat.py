"""Repeats nodes in a grid, along a line or round a circle. The originals take the first place."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.duplicate import insert_copies
from diorama.editor.operations.hierarchy import require_movable
from diorama.editor.transform.world_pose import set_world_poses, topmost_spatials, translate_nodes
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.node import Node

MAX_REPEATS = 2000


class Circle(NamedTuple):
    centre: Array
    axis: Array  # a unit vector
    degrees: float  # the whole arc
    rise: float = 0.0  # along the axis, from one copy to the next
    turns_copies: bool = True

    def step_degrees(self, count: int) -> float:
        """Whole turns leave a gap after the last copy. Any other arc has a copy at each end."""
        return self.degrees / (count if self.degrees % 360 == 0 else max(count - 1, 1))


def repeat_in_grid(
    edited_scene: EditedScene, transaction: Transaction, nodes: Sequence[Node], counts: Sequence[int], spacing: Array
) -> list[Node]:
    """Makes a row or grid along the world's axes. Returns the copies, or raises EditError."""
    _require_few(np.prod(counts, dtype=float) * len(nodes))
    cells = itertools.product(*map(range, reversed(counts)))  # reversed, so that x varies fastest
    offsets = [np.multiply(cell[::-1], spacing) for cell in itertools.islice(cells, 1, None)]
    return _repeat_at_offsets(edited_scene, transaction, nodes, offsets)


def repeat_along_line(
    edited_scene: EditedScene, transaction: Transaction, nodes: Sequence[Node], count: int, step: Array
) -> list[Node]:
    _require_few(count * len(nodes))
    return _repeat_at_offsets(edited_scene, transaction, nodes, [step * number for number in range(1, count)])


def repeat_round_circle(
    edited_scene: EditedScene, transaction: Transaction, nodes: Sequence[Node], count: int, circle: Circle, pivot: Array
) -> list[Node]:
    """`pivot` is the point of the nodes that follows the circle if they do not turn."""
    _require_few(count * len(nodes))
    moves = []
    for number in range(1, count):
        turn = rotations.about_axis(circle.axis, np.radians(circle.step_degrees(count) * number))
        shift = circle.centre - rotations.rotate(turn, circle.centre) + circle.axis * circle.rise * number
        moves.append(rotations.transform(shift, turn))
    if not circle.turns_copies:
        offsets = [rotations.transform_points(move, pivot) - pivot for move in moves]
        return _repeat_at_offsets(edited_scene, transaction, nodes, offsets)
    copies = []
    for move, latest in zip(moves, _endless_copies(edited_scene, transaction, nodes), strict=False):
        set_world_poses(transaction, {it: move @ it.world_matrix for top in latest for it in topmost_spatials(top)})
        copies += latest
    return copies


def _require_few(count: float) -> None:
    if count > MAX_REPEATS:
        raise EditError(f"That is more than {MAX_REPEATS:,} at once.")


def _repeat_at_offsets(
    edited_scene: EditedScene, transaction: Transaction, nodes: Sequence[Node], offsets: Iterable[Array]
) -> list[Node]:
    copies = []
    for offset, latest in zip(offsets, _endless_copies(edited_scene, transaction, nodes), strict=False):
        translate_nodes(transaction, latest, offset)
        copies += latest
    return copies


def _endless_copies(edited_scene: EditedScene, transaction: Transaction, nodes: Sequence[Node]) -> Iterator[list[Node]]:
    """Inserts another copy of the nodes each time that it is asked for one."""
    originals = latest = require_movable(nodes, "repeated")
    while True:
        latest = insert_copies(edited_scene, transaction, originals, after=latest)
        yield latest
