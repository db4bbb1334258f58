"""The move tool: along an axis, or in a plane."""

from functools import partial

import numpy as np

from editor.placement import local_position, merged
from editor.tools.parts import Guide, arrow
from editor.tools.tool import (
    AXIS_NAMES,
    GIZMO_PIXELS,
    Drag,
    Handle,
    Mark,
    Pointer,
    TransformDrag,
    TransformTool,
    pivot_of,
    transformed,
)
from editor.transaction import Transaction
from editor.values import write
from editor.workspace import Workspace
from runtime.geometry.rotations import Array, normalized
from runtime.geometry.view import View
from runtime.nodes.spatial import Spatial
from runtime.render.grid import AXIS_COLORS
from runtime.scene.addresses import as_json

SNAP = {3: 0.5, 2: 10.0}


class MoveTool(TransformTool):
    name = "Move"
    icon = "arrow-all"
    shortcut = "W"
    hint = "Drag an arrow or a square to move. Ctrl snaps, and Esc cancels."

    def handles(self, view: View, nodes: list[Spatial], pivot: Array) -> list[Mark]:
        arms = np.eye(3) * GIZMO_PIXELS * view.pixel_size(pivot)
        to_eye = -view.forward if view.is_flat else normalized(view.eye - pivot)
        handles: list[Mark] = []
        for normal in (2,) if view.is_flat else range(3):
            axes = [axis for axis in range(3) if axis != normal]
            if abs(to_eye[normal]) > 0.15:
                sides = arms[axes] * np.where(to_eye[axes] < 0, -1, 1)[:, None]
                square = view.project(
                    pivot + np.array([[0.22, 0.22], [0.44, 0.22], [0.44, 0.44], [0.22, 0.44]]) @ sides
                )
                start = partial(MoveDrag, nodes, pivot, axes)
                name = "".join(AXIS_NAMES[it] for it in axes)
                handles.append(Handle(AXIS_COLORS[normal], polygon=square, is_solid=False, name=name, start=start))
        for axis in range(2 if view.is_flat else 3):
            if drawn := arrow(view, pivot + 0.12 * arms[axis], pivot + arms[axis]):
                start = partial(MoveDrag, nodes, pivot, [axis])
                handles.append(Handle(AXIS_COLORS[axis], *drawn, name=AXIS_NAMES[axis], start=start))
        return handles

    def grab(self, workspace: Workspace, pointer: Pointer) -> Drag | None:
        nodes = transformed(workspace)
        return MoveDrag(nodes, pivot_of(nodes), [0, 1], pointer) if nodes and pointer.view.is_flat else None


class MoveDrag(TransformDrag):
    def __init__(self, nodes: list[Spatial], pivot: Array, axes: list[int], pointer: Pointer) -> None:
        super().__init__("Move", nodes)
        self._dimension = nodes[0].tree.dimension
        self._starts = {node: (node.world_matrix[:3, 3], node.position) for node in nodes}
        self._pivot = pivot
        self._axes = axes
        self._free = np.isin(range(3), axes)
        self._guide = Guide(pivot, np.eye(3)[axes], pointer)

    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        shift, dimension = self._guide.shift(pointer), self._dimension
        if pointer.snaps:
            shift = (np.round((self._pivot + shift) / SNAP[dimension]) * SNAP[dimension] - self._pivot) * self._free
        positions = {
            node: merged(local_position(node.parent, world + shift, dimension), local, dimension)
            for node, (world, local) in self._starts.items()
        }
        if all(positions[node] == as_json(local) for node, (_, local) in self._starts.items()):
            transaction.rewind()
        else:
            for node, position in positions.items():
                write(transaction, node, ("props", "position"), position)
        decimals, unit = (2, "m") if dimension == 3 else (0, "px")
        return "   ".join(f"{AXIS_NAMES[axis]} {shift[axis]:+.{decimals}f} {unit}" for axis in self._axes)
