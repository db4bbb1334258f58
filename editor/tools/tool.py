"""What a tool is made of: handles on the screen, and the drags that they start."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from editor.picking import distance_to_segments
from editor.transaction import Transaction
from runtime.geometry.outlines import loop
from runtime.geometry.rotations import Array
from runtime.geometry.view import Ray, View
from runtime.nodes.spatial import Spatial

GIZMO_PIXELS = 92.0
AXIS_NAMES = "XYZ"


@dataclass(frozen=True)
class Pointer:
    view: View
    pixel: Array
    snaps: bool = False  # Ctrl
    extends: bool = False  # Shift

    @property
    def ray(self) -> Ray:
        return self.view.ray(self.pixel)


class Drag(ABC):
    """Each update starts again from the nodes as they were at the press, so nothing drifts."""

    @abstractmethod
    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        """Gives a read-out of how far it has gone."""


@dataclass(frozen=True)
class Handle:
    """A part of a gizmo, in pixels. `axis` gives it its colour."""

    name: str
    axis: int
    start: Callable[[Pointer], Drag]
    segments: Array = field(default_factory=lambda: np.zeros((0, 2, 2)))
    polygon: Array = field(default_factory=lambda: np.zeros((0, 2)))  # convex
    is_solid: bool = True

    def distance(self, pixel: Array) -> float:
        edges = loop(self.polygon)
        span, offset = edges[:, 1] - edges[:, 0], pixel - edges[:, 0]
        sides = span[:, 0] * offset[:, 1] - span[:, 1] * offset[:, 0]
        if len(sides) and ((sides >= 0).all() or (sides <= 0).all()):
            return 0.0
        return float(distance_to_segments(np.concatenate([self.segments, edges]), pixel).min(initial=math.inf))


class Tool:
    name = "Select"
    icon = "cursor-default"
    shortcut = "Q"
    hint = "Click to select. Click again for the mesh inside a body. Shift adds to the selection."

    def handles(self, view: View, nodes: list[Spatial], pivot: Array) -> list[Handle]:
        return []

    def grab(self, pointer: Pointer, nodes: list[Spatial], pivot: Array) -> Drag | None:
        """The drag that starts on the nodes themselves, away from any handle."""
        return None
