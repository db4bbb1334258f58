"""The block tool: drag out a solid box, and pull the faces of any selection."""

import itertools
from collections.abc import Iterator
from functools import partial

import numpy as np

from editor.arranging import group_at
from editor.placement import set_world_pose
from editor.presets import presets_for
from editor.resizing import Resizer
from editor.structure import insert, step_label
from editor.surfaces import Load, Spot, open_ground, surface_at
from editor.tools.parts import Guide, ring, say_lengths
from editor.tools.tool import AXIS_NAMES, Drag, Gizmo, Handle, Mark, Pointer, Tool, gizmo_of
from editor.transaction import Transaction
from editor.workspace import Workspace
from runtime.geometry import outlines
from runtime.geometry.rotations import Array
from runtime.geometry.view import View
from runtime.nodes.node import Node
from runtime.nodes.spatial import Spatial
from runtime.render.grid import AXIS_COLORS

_COLOR = (1.0, 0.55, 0.16)
_THICKNESS_METRES = 0.5
_FINE_STEPS = {3: 0.05, 2: 1.0}
_MOST_NODES = 200


class BlockTool(Tool):
    name = "Block"
    icon = "shape-square-plus"
    shortcut = "B"
    hint = "Drag on a surface or in the open to block out a platform. Pull a dot to move that face. Ctrl snaps."

    def marks(self, workspace: Workspace, view: View) -> list[Mark]:
        gizmo = gizmo_of(workspace, local=True) if len(workspace.selection.keys) <= _MOST_NODES else None
        return list(_face_handles(gizmo, view)) if gizmo else []

    def grab(self, workspace: Workspace, pointer: Pointer, picked: Node | None) -> Drag | None:
        return DrawBlock(workspace, pointer)


def _step(workspace: Workspace, pointer: Pointer) -> float:
    dimension = workspace.tree.dimension
    return workspace.options.snap_length(dimension) if pointer.snaps else _FINE_STEPS[dimension]


class DrawBlock(Drag):
    """It lies on the surface where the drag began, square to the world's axes."""

    label = "Add Block"

    def __init__(self, workspace: Workspace, pointer: Pointer) -> None:
        self._workspace = workspace
        view, ray = pointer.view, pointer.ray
        if view.is_flat:
            spot = Spot(ray.origin * (1, 1, 0), -view.forward)
        else:
            spot = surface_at(workspace, ray) or open_ground(view, ray, np.zeros(3))
        is_edge_on = abs(spot.normal @ ray.direction) < 0.05
        normal = -ray.direction if is_edge_on else spot.normal
        self._start, self._across = spot.point, np.arange(3) == np.abs(normal).argmax()
        self._outward = np.sign(normal) * self._across
        self._guide = Guide(spot.point, np.eye(3)[~self._across], pointer)

    def begin(self, transaction: Transaction) -> None:
        workspace = self._workspace
        platform = next(it for it in presets_for(workspace.tree.dimension) if it.label == "Platform")
        node = insert(workspace, transaction, platform.node | {"name": "Block"}, group_at(workspace))
        assert isinstance(node, Spatial)
        set_world_pose(transaction, node, np.eye(4))
        transaction.keep()
        self._node, self._size = node, np.ptp(Load(workspace, [node]).box, axis=0)
        self._resizer = Resizer([node], np.eye(3))
        workspace.selection.set([node])

    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        step, dimension = _step(self._workspace, pointer), self._workspace.tree.dimension
        first, last = np.round([self._start / step, (self._start + self._guide.shift(pointer)) / step]) * step
        size = np.where(self._across, _THICKNESS_METRES * (dimension == 3), np.maximum(np.abs(last - first), step))
        corner = np.where(self._across, self._start.round(3), first)
        pose = np.eye(4)
        pose[:3, 3] = corner + np.where(self._across, self._outward, np.where(last < first, -1, 1)) * size / 2
        transaction.rewind()
        self._resizer.apply(transaction, np.divide(size, self._size, where=self._size > 0, out=np.ones(3)), np.zeros(3))
        set_world_pose(transaction, self._node, pose)
        return say_lengths(size[:dimension], pointer.view).replace(",", " ×")


def _face_handles(gizmo: Gizmo, view: View) -> Iterator[Mark]:
    """In 2D, the corners too."""
    local = (Load(gizmo.workspace, gizmo.nodes).points - gizmo.pivot) @ gizmo.axes.T
    box = np.array([local.min(axis=0), local.max(axis=0)])
    middle, size = box.mean(axis=0), np.ptp(box, axis=0)
    if view.is_flat and size.any():
        yield Mark(
            _COLOR, view.project(gizmo.pivot + (middle + outlines.square().segments * size) @ gizmo.axes), width=1
        )
    for side in map(np.array, itertools.product((0, 1, -1), repeat=3)):
        axes = np.flatnonzero(side)
        if 0 < len(axes) <= 1 + view.is_flat and (size[axes] > 1e-6).all():
            point = gizmo.pivot + (middle + side * size / 2) @ gizmo.axes
            facing = float(view.toward_eye(point) @ (side @ gizmo.axes))
            if view.is_flat or abs(facing) < 0.98:
                yield Handle(
                    AXIS_COLORS[axes[0]] if len(axes) == 1 else _COLOR,
                    polygon=ring(view.project(point), 6.5),
                    is_solid=facing > -0.01,
                    name="".join("+-"[int(side[axis] < 0)] + AXIS_NAMES[axis] for axis in axes),
                    start=partial(PullFace, gizmo, middle, size, side),
                )


class PullFace(Drag):
    """The opposite face stays. With Shift, it moves too."""

    def __init__(self, gizmo: Gizmo, middle: Array, size: Array, side: Array, pointer: Pointer) -> None:
        self.label = step_label("Resize", gizmo.nodes)
        self._gizmo, self._middle, self._size, self._side = gizmo, middle, size, side
        self._pulled = np.flatnonzero(side).tolist()
        self._guide = Guide(gizmo.pivot + (middle + side * size / 2) @ gizmo.axes, gizmo.axes[self._pulled], pointer)
        self._resizer = Resizer(gizmo.nodes, gizmo.axes.T)

    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        gizmo, step, factors, reason = self._gizmo, _step(self._gizmo.workspace, pointer), np.ones(3), ""
        growth = gizmo.axes @ self._guide.shift(pointer) * self._side * (1 + pointer.extends)
        for axis in self._pulled:
            bound, reason = self._resizer.bound([axis])
            factors[bound] = max(round((self._size[axis] + growth[axis]) / step), 1) * step / self._size[axis]
        fixed = self._middle - self._side * self._size / 2 * (not pointer.extends)
        transaction.rewind()
        self._resizer.apply(transaction, factors, gizmo.pivot + fixed @ gizmo.axes)
        size = say_lengths((self._size * factors)[: gizmo.workspace.tree.dimension], pointer.view).replace(",", " ×")
        return f"{size}\n{reason}".strip()
