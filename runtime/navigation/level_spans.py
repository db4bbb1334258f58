"""The spans of a whole level, kept solid by solid so that an edit redoes only the solids that it changed."""

from __future__ import annotations

import numpy as np

from diorama.runtime.geometry.rotations import IDENTITY, Array, Vec
from diorama.runtime.geometry.shapes import ORIGIN
from diorama.runtime.navigation.agent import Agent, Layout
from diorama.runtime.navigation.columns import find_rows, join, take
from diorama.runtime.navigation.faces import rectangle
from diorama.runtime.navigation.sizing import Footprint, box_around, check_size, choose_grid, measure
from diorama.runtime.navigation.snapshot import Snapshot, Solid
from diorama.runtime.navigation.spans import OPEN_GROUND, Spans, rasterise

_OPEN_GROUND_RADII = 16  # the floor of a top-down level reaches at least this far beyond its walls


class LevelSpans:
    by_solid: dict[Solid, Spans]
    _footprints: dict[Solid, Footprint]

    def __init__(
        self, snapshot: Snapshot, agent: Agent, layout: Layout, within: Vec | None, previous: LevelSpans | None = None
    ) -> None:
        """Shares with `previous`, which has the same settings, all that has not changed."""
        solids = sorted(set(snapshot.solids), key=lambda it: (it.path, it.faces.digest))
        check_size(solids)
        self.within = within
        self._footprints = measure(solids, layout, previous._footprints if previous else {})
        if layout is Layout.TOP_DOWN:
            box = within or box_around(self._footprints.values(), _OPEN_GROUND_RADII * agent.radius)
            ground = Solid(OPEN_GROUND, rectangle(np.array(box)), (*ORIGIN, *IDENTITY))
            self._footprints = measure([ground], layout, {}) | self._footprints
        self.grid = choose_grid(self._footprints.values(), agent, layout, within)
        known = previous.by_solid if previous and previous.grid == self.grid else {}
        added = [it for it in self._footprints if it not in known]
        known = known | dict(zip(added, rasterise(added, self.grid), strict=True))
        self.by_solid = {it: known[it] for it in self._footprints}
        self.body_numbers = {
            path: number for number, path in enumerate(dict.fromkeys(it.path for it in self._footprints))
        }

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
