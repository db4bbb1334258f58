"""The base classes of viewport tools, their overlay items and handles, and the drags that they start."""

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
DRAG_PIXELS = 4  # a press that moves less than this is a click
AXIS_NAMES = "XYZ"


@dataclass(frozen=True)
class Pointer:
    """The mouse position in a viewport, with the state of the modifier keys."""

    view: View
    pixel: Array
    snaps: bool = False
    extends: bool = False

    @property
    def ray(self) -> Ray:
        return self.view.ray(self.pixel)


class Drag:
    """One mouse gesture, from press to release.

    Each update starts from the nodes as they were at the press, so nothing drifts. Only brush strokes accumulate.
    """

    label = ""  # the text of its undo step

    def begin(self, transaction: Transaction) -> None:
        """Runs before the first update. Raises Refused if the drag is not allowed."""

    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        """Follows the pointer, and returns a read-out of how far the drag has gone."""
        raise NotImplementedError

    def marks(self) -> list["Mark"]:
        return []

    def conclude(self, transaction: Transaction) -> None:
        """Runs at the release. A drag that has only shown a draft writes it to the document here."""

    def finish(self) -> None:
        """Runs after the release, unless the drag was cancelled."""

    def close(self) -> None:
        """Cleans up, whether the drag was committed or cancelled."""


@dataclass(frozen=True)
class Mark:
    """Lines and a polygon drawn over the viewport, in pixels. `text` is drawn beside the polygon."""

    color: Vec
    segments: Array = field(default_factory=lambda: np.zeros((0, 2, 2)))
    polygon: Array = field(default_factory=lambda: np.zeros((0, 2)))
    is_solid: bool = True
    width: float = 3.0
    text: str = ""
    is_alarm: bool = False  # the text reports a problem

    @property
    def is_in_front(self) -> bool:
        return bool(np.isfinite(self.segments).all() and np.isfinite(self.polygon).all())


@dataclass(frozen=True, kw_only=True)
class Handle(Mark):
    """An overlay item that can be dragged. Its polygon must be convex."""

    name: str
    start: Callable[[Pointer], Drag]
    remove: Callable[[], None] | None = None  # what a click with Shift does

    def distance(self, pixel: Array) -> float:
        """Returns the distance in pixels to the handle, which is 0 inside its polygon."""
        edges = loop(self.polygon)
        span, offset = edges[:, 1] - edges[:, 0], pixel - edges[:, 0]
        sides = span[:, 0] * offset[:, 1] - span[:, 1] * offset[:, 0]
        if len(sides) and ((sides >= 0).all() or (sides <= 0).all()):
            return 0.0
        return float(distance_to_segments(np.concatenate([self.segments, edges]), pixel).min(initial=math.inf))


class Tool:
    """The base class of tools. Used directly, it is the Select tool."""

    name = "Select"
    icon = "cursor-default"
    shortcut = "Q"
    hint = "Click or drag a box to select, and Shift adds. Click again to go inside. Right-click lists what is there."
    selects = True

    def marks(self, workspace: Workspace, view: View) -> list[Mark]:
        """Returns the tool's handles, and anything else that it draws over the viewport."""
        return []

    def grab(self, workspace: Workspace, pointer: Pointer, picked: Node | None) -> Drag | None:
        """Returns the drag that starts away from any handle, or None for a box selection."""
        return None

    def hover(self, workspace: Workspace, pointer: Pointer | None, press: Pointer | None) -> str:
        """Follows the mouse outside a ToolDrag, and returns a read-out.

        `pointer` is None once the mouse has left the viewport. `press` is where a held button went down.
        """
        return ""

    def click(self, workspace: Workspace, pointer: Pointer) -> None:
        """Handles a click, for a tool whose clicks do not select. Raises Refused."""

    def close(self) -> None:
        """Runs when the user leaves the tool or its scene. The tool may be used again later."""

    def forget(self) -> bool:
        """Discards any unfinished operation. Returns whether there was one."""
        return False


class Gizmo(NamedTuple):
    """The selected nodes that can move, their centre, and the axes to transform along (one in each row)."""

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
