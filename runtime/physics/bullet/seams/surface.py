"""A body's coming move, and the surface that it meets on the way."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.physics.bullet.seams.planes import Face

MIN_TRAVEL_METRES = 0.01  # a surface is found with this much to spare, so a body that hardly moves costs nothing


class Move(NamedTuple):
    """Where a dynamic body is, and where the coming step would take it if it touched nothing."""

    body: int
    radius: float
    start: Array
    end: Array
    drift: Array  # the part of the move that comes from its velocity, and not from gravity
    carrier: int | None = None  # the moving piece under the body, if any. The move is then relative to that piece.

    @property
    def length(self) -> float:
        return math.dist(self.start[:3].tolist(), self.end[:3].tolist())


@dataclass
class Surface:
    """The faces that a body collides with, in place of `pieces`."""

    faces: Sequence[Face] = ()
    pieces: Collection[int] = ()
    supports: Sequence[tuple[Face, Array]] = ()  # points on an uneven mesh, which it still collides with too
    travel: float = MIN_TRAVEL_METRES  # how far the body may move before it needs another look
    until_slower: float = 0.0  # it also needs one when it moves less than this in a step
    is_curved: bool = False  # whether the body is over a curved mesh, which has no proxy
    open_centre: Array | None = None  # within `open_radius` of this point, the one face is all that it can touch
    open_radius: float = 0.0

    @property
    def all_faces(self) -> list[Face]:
        """The faces that have proxies."""
        return [*self.faces, *(face for face, _ in self.supports)]

    @property
    def all_pieces(self) -> set[int]:
        return {*self.pieces, *(face.piece for face, _ in self.supports)}
