"""The move tool: along an axis, or in a plane."""

from functools import partial

import numpy as np

from editor.placement import local_position, merged
from editor.tools.tool import AXIS_NAMES, GIZMO_PIXELS, Drag, Handle, Pointer, Tool
from editor.transaction import Transaction
from editor.values import write
from runtime.geometry.rotations import Array, normalized
from runtime.geometry.view import View
from runtime.nodes.spatial import Spatial
from runtime.scene.addresses import as_json

SNAP = {3: 0.5, 2: 10.0}

_FARTHEST_PIXELS = 1e5  # a ray that grazes the plane meets it absurdly far away


class MoveTool(Tool):
    name = "Move"
    icon = "arrow-all"
    shortcut = "W"
    hint = "Drag an arrow or a square to move. Ctrl snaps, and Esc cancels."

    def handles(self, view: View, nodes: list[Spatial], pivot: Array) -> list[Handle]:
        arms = np.eye(3) * GIZMO_PIXELS * view.pixel_size(pivot)
        to_eye = -view.forward if view.is_flat else normalized(view.eye - pivot)
        handles = []
        for normal in (2,) if view.is_flat else range(3):
            axes = [axis for axis in range(3) if axis != normal]
            if abs(to_eye[normal]) > 0.15:
                sides = arms[axes] * np.where(to_eye[axes] < 0, -1, 1)[:, None]
                square = view.project(
                    pivot + np.array([[0.22, 0.22], [0.44, 0.22], [0.44, 0.44], [0.22, 0.44]]) @ sides
                )
                start = partial(MoveDrag, nodes, pivot, axes)
                handles.append(
                    Handle("".join(AXIS_NAMES[it] for it in axes), normal, start, polygon=square, is_solid=False)
                )
        for axis in range(2 if view.is_flat else 3):
            tail, tip = view.project(pivot + np.outer([0.12, 1], arms[axis]))
            if np.linalg.norm(tip - tail) > 12:  # an arrow that points at the eye can't be dragged along
                ahead = normalized(tip - tail)
                head = np.array([tip + ahead * 15, tip + ahead[::-1] * (6, -6), tip - ahead[::-1] * (6, -6)])
                start = partial(MoveDrag, nodes, pivot, [axis])
                handles.append(Handle(AXIS_NAMES[axis], axis, start, np.array([[tail, tip]]), head))
        return handles

    def grab(self, pointer: Pointer, nodes: list[Spatial], pivot: Array) -> Drag | None:
        return MoveDrag(nodes, pivot, [0, 1], pointer) if pointer.view.is_flat else None


class MoveDrag(Drag):
    def __init__(self, nodes: list[Spatial], pivot: Array, axes: list[int], pointer: Pointer) -> None:
        self._dimension = nodes[0].tree.dimension
        self._starts = {node: (node.world_matrix[:3, 3], node.position) for node in nodes}
        self._pivot = pivot
        self._axes = axes
        self._free = np.isin(range(3), axes)
        # For one axis, the plane is the one through it that faces the eye most squarely.
        self._normal = normalized(pointer.ray.direction * ~self._free)
        self._grabbed = pointer.ray.meet_plane(pivot, self._normal)
        self._shift = np.zeros(3)

    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        point = pointer.ray.meet_plane(self._pivot, self._normal)
        if point is not None and self._grabbed is not None:
            shift = point - self._grabbed
            if np.linalg.norm(shift) < _FARTHEST_PIXELS * pointer.view.pixel_size(self._pivot):
                self._shift = shift * self._free
        shift, dimension = self._shift, self._dimension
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
