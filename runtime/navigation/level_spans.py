"""The spans of a whole level, kept solid by solid so that an edit redoes only the solids that it changed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from diorama.runtime.geometry.rotations import IDENTITY, Array, Vec
from diorama.runtime.navigation.agent import Agent, Layout
from diorama.runtime.navigation.columns import find_rows, join, take
from diorama.runtime.navigation.faces import rectangle
from diorama.runtime.navigation.grid import CELLS_PER_RADIUS, Grid
from diorama.runtime.navigation.snapshot import Snapshot, Solid
from diorama.runtime.navigation.spans import OPEN_GROUND, Spans, ground_triangles, rasterise

MAX_TRIANGLES = 2_000_000
MAX_PARTS = 2_000_000  # of triangles in columns. A box has two in each column: its top and its bottom.

_COARSER = 1.25
_OPEN_GROUND_RADII = 16  # the floor of a top-down level reaches at least this far beyond its walls


class LevelTooLargeError(ValueError):
    pass


class LevelSpans:
    by_solid: dict[Solid, Spans]
    _sizes: dict[Solid, Vec]

    def __init__(
        self, snapshot: Snapshot, agent: Agent, layout: Layout, limits: Vec | None, previous: LevelSpans | None = None
    ) -> None:
        """Shares with `previous`, which has the same settings, all that has not changed."""
        solids = sorted(set(snapshot.solids), key=lambda it: (it.path, it.faces.digest))
        _check_size(solids)
        self._sizes = _measure(solids, layout, previous._sizes if previous else {})
        if layout is Layout.TOP_DOWN:
            ground = _open_ground(_size_table(self._sizes).boxes, agent, limits)
            self._sizes = _measure([ground], layout, {}) | self._sizes
        self.grid = Grid(agent, layout, _cell_size(_size_table(self._sizes), agent, limits), limits)
        known = previous.by_solid if previous and previous.grid == self.grid else {}
        added = [it for it in self._sizes if it not in known]
        known = known | dict(zip(added, rasterise(added, self.grid), strict=True))
        self.by_solid = {it: known[it] for it in self._sizes}
        self.body_numbers = {path: number for number, path in enumerate(dict.fromkeys(it.path for it in self._sizes))}

    def columns_changed_since(self, previous: LevelSpans) -> Array:
        pairs = ((self.by_solid, previous.by_solid), (previous.by_solid, self.by_solid))
        changed = (spans.column for own, other in pairs for solid, spans in own.items() if solid not in other)
        return np.concatenate([np.zeros(0, np.int64), *changed])

    def gather(self, firsts: Array | None = None, width: int = 1) -> tuple[Spans, Array]:
        """Returns spans sorted by column and then by `low`, and the number of each one's body.

        They are all the spans, or those in the `width` columns from each of the sorted `firsts` on.
        """
        found, bodies = [Spans.none()], [0]
        for solid, spans in self.by_solid.items():
            if firsts is not None:
                if not len(spans.column) or spans.column[0] >= firsts[-1] + width or spans.column[-1] < firsts[0]:
                    continue
                spans = take(spans, find_rows(spans.column, firsts, width)[1])
            found.append(spans)
            bodies.append(self.body_numbers[solid.path])
        spans = join(found)
        order = np.lexsort((spans.low, spans.column))
        return take(spans, order), np.array(bodies, np.int32).repeat([len(it.column) for it in found])[order]


class _Sizes(NamedTuple):
    """What each solid covers, seen from above."""

    boxes: Array
    areas: Array  # of all its triangles
    lengths: Array  # the widths and depths of all its triangles


def _size_table(sizes: dict[Solid, Vec]) -> _Sizes:
    rows = np.array(list(sizes.values())).reshape(-1, 6)
    return _Sizes(rows[:, :4], rows[:, 4], rows[:, 5])


def _check_size(solids: Sequence[Solid]) -> None:
    if (count := sum(len(it.faces.pieces) for it in solids)) > MAX_TRIANGLES:
        raise LevelTooLargeError(
            f"The level's colliders have {count:,} triangles, and a walkable surface can be worked out for at most "
            f"{MAX_TRIANGLES:,}. Give detailed models simpler colliders."
        )


def _measure(solids: Sequence[Solid], layout: Layout, known: dict[Solid, Vec]) -> dict[Solid, Vec]:
    """Returns a row of `_Sizes` for each solid that has triangles."""
    solids = [it for it in solids if len(it.faces.pieces)]
    if added := [it for it in solids if it not in known]:
        triangles = ground_triangles(added, layout)
        starts = np.cumsum([0, *map(len, triangles[:-1])])
        a, b, c = np.concatenate(triangles)[..., :2].swapaxes(0, 1)
        low, high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
        areas = np.abs((b - a)[:, 0] * (c - a)[:, 1] - (b - a)[:, 1] * (c - a)[:, 0]) / 2
        sums = np.add.reduceat(np.column_stack([areas, (high - low).sum(axis=1)]), starts)
        rows = np.hstack([np.minimum.reduceat(low, starts), np.maximum.reduceat(high, starts), sums])
        known = known | dict(zip(added, map(tuple, rows.tolist()), strict=True))
    return {it: known[it] for it in solids}


def _cell_size(sizes: _Sizes, agent: Agent, limits: Vec | None) -> float:
    """Returns the finest size at which the level is cut into no more than about `MAX_PARTS`."""
    areas, lengths = sizes.areas, sizes.lengths
    if limits:
        low, high = sizes.boxes[:, :2] - agent.radius, sizes.boxes[:, 2:] + agent.radius
        shares = (np.minimum(high, limits[2:]) - np.maximum(low, limits[:2])).clip(0) / (high - low)
        areas, lengths = areas * shares.prod(axis=1), lengths * shares.max(axis=1) * shares.all(axis=1)
    area, length, size = areas.sum(), lengths.sum() / 2, agent.radius / CELLS_PER_RADIUS
    while area / size**2 + length / size > MAX_PARTS:
        size *= _COARSER
    return size


def _open_ground(boxes: Array, agent: Agent, limits: Vec | None) -> Solid:
    """Its size goes up in steps, so that few edits change it."""
    margin = _OPEN_GROUND_RADII * agent.radius
    boxes = boxes / margin if len(boxes) else np.zeros((1, 4))
    around = np.array([*np.floor(boxes[:, :2].min(axis=0)) - 1, *np.ceil(boxes[:, 2:].max(axis=0)) + 1]) * margin
    return Solid(OPEN_GROUND, rectangle(np.array(limits) if limits else around), (0.0, 0.0, 0.0, *IDENTITY))
