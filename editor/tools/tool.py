"""What a tool is made of: marks and handles on the screen, and the drags that they start."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from editor.picking import distance_to_segments
from editor.resizing import turn_of
from editor.transaction import Transaction
from editor.workspace import Workspace
from runtime.geometry.outlines import loop
from runtime.geometry.rotations import Array, Vec
from runtime.geometry.view import Ray, View
from runtime.nodes.node import Node
from runtime.nodes.spatial import Spatial

GIZMO_PIXELS = 92.0
DRAG_PIXELS = 4  # a press that travels less is a click
AXIS_NAMES = "XYZ"


@dataclass(frozen=True)
class Pointer:
    view: View
    pixel: Array
    snaps: bool = False
    extends: bool = False  # Shift

    @property
    def ray(self) -> Ray:
        return self.view.ray(self.pixel)


class Drag:
    """Each update starts again from the nodes as they were at the press, so nothing drifts. A stroke adds up."""

    label = ""  # of its undo step

    def begin(self, transaction: Transaction) -> None:
        """Before the first update. Raises Refused."""

    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        """Gives a read-out of how far it has gone."""
        raise NotImplementedError

    def marks(self) -> list["Mark"]:
        return []

    def conclude(self, transaction: Transaction) -> None:
        """At the release, for one that has only shown a draft until then."""

    def finish(self) -> None:
        """After the release, unless it was cancelled."""

    def close(self) -> None:
        """However it ended."""


@dataclass(frozen=True)
class Mark:
    """Something drawn over the viewport, in pixels. `text` stands beside the polygon."""

    color: Vec
    segments: Array = field(default_factory=lambda: np.zeros((0, 2, 2)))
    polygon: Array = field(default_factory=lambda: np.zeros((0, 2)))
    is_solid: bool = True
    width: float = 3.0
    text: str = ""
    is_alarm: bool = False  # its text is of something wrong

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
    hint = "Click or drag a box to select, and Shift adds. Click again to go inside. Right-click lists what is there."
    selects = True

    def marks(self, workspace: Workspace, view: View) -> list[Mark]:
        """Its handles, and whatever else it shows."""
        return []

    def grab(self, workspace: Workspace, pointer: Pointer, picked: Node | None) -> Drag | None:
        """The drag that starts away from any handle. With none, a box selects."""
        return None

    def hover(self, workspace: Workspace, pointer: Pointer | None, press: Pointer | None) -> str:
        """Gives a read-out. `pointer` is None once it has left, and `press` is where a held button went down."""
        return ""

    def click(self, workspace: Workspace, pointer: Pointer) -> None:
        """For a tool that does not select. Raises Refused."""

    def close(self) -> None:
        """It is put down, or its scene is. It may be picked up again."""

    def forget(self) -> bool:
        """Drops what it has half done. Whether there was any."""
        return False


class Gizmo(NamedTuple):
    """The selected nodes that can move, the middle of them, and the axes to work along, as rows."""

    workspace: Workspace
    nodes: list[Spatial]
    pivot: Array
    axes: Array


def gizmo_of(workspace: Workspace, local: bool) -> Gizmo | None:
    if not (nodes := workspace.posable(workspace.selection.nodes)):
        return None
    pivot = workspace.tree.poses.matrices[[node.slot for node in nodes], :3, 3].mean(axis=0)
    return Gizmo(workspace, nodes, pivot, turn_of(nodes[-1]).T if local else np.eye(3))


class TransformTool(Tool):
    def is_local(self, workspace: Workspace) -> bool:
        return workspace.options.local_space

    def marks(self, workspace: Workspace, view: View) -> list[Mark]:
        gizmo = gizmo_of(workspace, self.is_local(workspace))
        return self.handles(view, gizmo) if gizmo and view.pixel_size(gizmo.pivot) > 0 else []

    def handles(self, view: View, gizmo: Gizmo) -> list[Mark]:
        raise NotImplementedError
