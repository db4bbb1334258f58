"""What a tool is made of: marks and handles on the screen, and the drags that they start."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from editor.picking import distance_to_segments
from editor.selection import outermost
from editor.structure import step_label
from editor.transaction import Transaction
from editor.workspace import Workspace
from runtime.geometry.outlines import loop
from runtime.geometry.rotations import Array, Vec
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

    label = ""  # of its undo step

    @abstractmethod
    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        """Gives a read-out of how far it has gone."""


@dataclass(frozen=True)
class Mark:
    """Something drawn over the viewport, in pixels. `text` stands beside the polygon."""

    color: Vec
    segments: Array = field(default_factory=lambda: np.zeros((0, 2, 2)))
    polygon: Array = field(default_factory=lambda: np.zeros((0, 2)))
    is_solid: bool = True
    width: float = 3.0
    text: str = ""

    @property
    def is_in_front(self) -> bool:
        return bool(np.isfinite(self.segments).all() and np.isfinite(self.polygon).all())


@dataclass(frozen=True, kw_only=True)
class Handle(Mark):
    """A mark that can be dragged. Its polygon is convex."""

    name: str
    start: Callable[[Pointer], Drag]
    remove: Callable[[], None] | None = None  # what a click with Shift does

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
    selects = True

    def marks(self, workspace: Workspace, view: View) -> list[Mark]:
        """Its handles, and whatever else it shows."""
        return []

    def grab(self, workspace: Workspace, pointer: Pointer) -> Drag | None:
        """The drag that starts on the selection itself, away from any handle."""
        return None

    def hover(self, workspace: Workspace, pointer: Pointer | None, press: Pointer | None) -> str:
        """Gives a read-out. `pointer` is None once it has left, and `press` is where a held button went down."""
        return ""

    def click(self, workspace: Workspace, pointer: Pointer) -> None:
        """For a tool that does not select. Raises Refused."""

    def forget(self) -> bool:
        """Drops what it has half done. Whether there was any."""
        return False


class TransformTool(Tool):
    """Works on the selected nodes, about the middle of them."""

    def marks(self, workspace: Workspace, view: View) -> list[Mark]:
        nodes = transformed(workspace)
        return self.handles(view, nodes, pivot_of(nodes)) if nodes and view.pixel_size(pivot_of(nodes)) > 0 else []

    def handles(self, view: View, nodes: list[Spatial], pivot: Array) -> list[Mark]:
        raise NotImplementedError


class TransformDrag(Drag):
    def __init__(self, verb: str, nodes: list[Spatial]) -> None:
        self.label = step_label(verb, nodes)


def transformed(workspace: Workspace) -> list[Spatial]:
    own = [node for node in workspace.selection.nodes if isinstance(node, Spatial) and not node.key.inner]
    return [node for node in outermost(own) if isinstance(node, Spatial)]


def pivot_of(nodes: list[Spatial]) -> Array:
    return nodes[0].tree.poses.matrices[[node.slot for node in nodes], :3, 3].mean(axis=0)
