"""A level as plain boxes with its answers, in metres with y up, and the cursor that pieces are built from.

A piece measures from the cursor: `along` the way on, `up` from the floor, and `across`. A side view leaves out
`across`, and a top-down level leaves out `up`.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from tests.support.generated_levels.player import REACHABLE, UNREACHABLE

TILE = 0.2
SLAB = 0.4  # the thickness of floors and walls
COIN_RADIUS = 0.15
HEADINGS = {0: (1, 0, 0), 90: (0, 0, -1), -90: (0, 0, 1)}  # by their yaw in degrees


@dataclass
class Part:
    name: str
    kind: str
    centre: np.ndarray
    size: np.ndarray  # along, up and across
    yaw: int
    tilt: float = 0.0  # degrees uphill
    travel: np.ndarray | None = None  # to the other end of its way
    boost: float = 0.0  # the most that it adds to a jump's height and length, such as by its speed
    details: dict = field(default_factory=dict)

    @property
    def bounds(self):
        """The box around everywhere that it goes."""
        along, up, across = self.size
        up += along * abs(math.sin(math.radians(self.tilt)))
        half = np.array([across, up, along] if self.yaw else [along, up, across]) / 2
        ends = [self.centre, self.centre if self.travel is None else self.centre + self.travel]
        return np.array([np.min(ends, axis=0) - half, np.max(ends, axis=0) + half])


@dataclass(frozen=True)
class KnownTarget:
    path: str
    piece: str
    signal: str  # which it emits when it is reached
    is_reachable: bool


@dataclass(frozen=True, eq=False)
class Region:
    piece: str
    bounds: np.ndarray


class Layout:
    def __init__(self, random, player, has_tiles=False):
        self.random, self.player, self.has_tiles = random, player, has_tiles
        self.is_side_view = player.dimension == 2 and not player.is_top_down
        self.pace = 1.2 if self.is_side_view else 2.0  # a length of floor with room to land and to take a run-up
        self.half_width = 2.8 if player.is_top_down else random.choice([1.6, 2.0, 2.4])
        self.origin, self.yaw, self.piece = np.zeros(3), 0, "start"
        self.parts, self.targets, self.traps, self.regions = [], [], [], []
        self.connections = []  # the emitter, signal, receiver and handler of each
        self._grid = TILE if has_tiles else 0.01

    def under(self, length):
        """Rounds down to what the level can be built of."""
        return math.floor(length / self._grid + 1e-6) * self._grid

    def over(self, length):
        return math.ceil(length / self._grid - 1e-6) * self._grid

    def some_rise(self, low=0.4, high=REACHABLE):
        return self.under(self.player.rise * self.random.uniform(low, high))

    def some_gap(self, low=0.4, high=REACHABLE, up=0.0):
        return self.under(self.player.gap(up) * self.random.uniform(low, high))

    def too_high(self):
        return self.over(self.player.rise_limit * self.random.uniform(UNREACHABLE, 1.4))

    def offset(self, along, up=0.0, across=0.0):
        forward = np.array(HEADINGS[self.yaw])
        return forward * along + (0, up, 0) + np.cross(forward, (0, 1, 0)) * across * (not self.is_side_view)

    def advance(self, along, up=0.0, across=0.0):
        self.origin = self.origin + self.offset(along, up, across)

    def box(self, kind, along, up, across=None, **others):
        """Adds a part between a pair of coordinates on each axis. By default it is as wide as the way."""
        spans = np.array([along, up, across or (-self.half_width, self.half_width)], float)
        name = f"{kind.title().replace(' ', '')}{len(self.parts)}"
        centre = self.origin + self.offset(*spans.mean(axis=1))
        self.parts.append(Part(name, kind, centre, np.ptp(spans, axis=1), self.yaw, **others))
        return self.parts[-1]

    def solid(self, along, up, across=None):
        return self.box("solid", along, up, across)

    def floor(self, length, depth=0.0):
        """Adds floor that reaches `depth` further down than usual, and moves the cursor to its end."""
        self.solid((0, length), (-SLAB - depth, 0))
        self.advance(length)

    def climb(self, up):
        """Adds a cliff, up or down, with floor on its top."""
        if up < 0:
            self.floor(SLAB, depth=-up)
        self.advance(0, up)
        if up > 0:
            self.floor(SLAB, depth=up)

    def target(self, kind, along, up, across=0.0, is_reachable=True):
        spans = [(it - COIN_RADIUS, it + COIN_RADIUS) for it in (along, up, across)]
        return self.expect(self.box(kind, *spans), is_reachable)

    def coin(self, along, floor=0.0, across=0.0, kind="coin"):
        """Adds a target that the player touches when it stands on a floor."""
        return self.target(kind, along, floor + self.player.height / 2, across)

    def expect(self, part, is_reachable=True):
        signals = {"coin": "collected", "key": "collected", "checkpoint": "reached", "lever": "interacted"}
        signal = signals.get(part.kind, "triggerEnter")
        self.targets.append(KnownTarget(f"/root/{part.name}", self.piece, signal, is_reachable))
        return part

    def trap(self, along, up, across=None):
        across = across or (-self.half_width, self.half_width)
        corners = [self.origin + self.offset(*it) for it in zip(along, up, across, strict=True)]
        self.traps.append(Region(self.piece, np.sort(corners, axis=0)))

    def build(self, piece):
        """Calls a piece, and notes where its parts are so that a finding can be traced to it."""
        self.piece, first = piece.__name__.replace("_", " "), len(self.parts)
        piece(self)
        if corners := [corner for part in self.parts[first:] for corner in part.bounds]:
            self.regions.append(Region(self.piece, np.array([np.min(corners, axis=0), np.max(corners, axis=0)])))
