"""The Block tool, which draws solid boxes and resizes any selection by dragging its faces."""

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
_FINE_STEPS = {3: 0.05, 2: 1.0}  # by dimension: the step without snapping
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
    """Draws a block on the surface where the drag began, aligned with the world's axes."""

    label = "Add Block"

    def __init__(self, workspace: Workspace, pointer: Pointer) -> None:
        self._workspace = workspace
        view, ray = pointer.view, pointer.ray
        if view.is_flat:
            surface = Spot(ray.origin * (1, 1, 0), -view.forward)
        else:
            surface = surface_at(workspace, ray) or open_ground(view, ray, np.zeros(3))
        is_edge_on = abs(surface.normal @ ray.direction) < 0.05
        normal = -ray.direction if is_edge_on else surface.normal
        self._start = surface.point
        self._across = np.arange(3) == np.abs(normal).argmax()
        self._outward = np.sign(normal) * self._across
        self._guide = Guide(surface.point, np.eye(3)[~self._across], pointer)

    def begin(self, transaction: Transaction) -> None:
        workspace = self._workspace
        platform = next(it for it in presets_for(workspace.tree.dimension) if it.label == "Platform")
        node = insert(workspace, transaction, platform.node | {"name": "Block"}, group_at(workspace))
        assert isinstance(node, Spatial)
        set_world_pose(transaction, node, np.eye(4))
        transaction.keep()
        self._node = node
        self._size = np.ptp(Load(workspace, [node]).box, axis=0)
        self._resizer = Resizer([node], np.eye(3))
        workspace.selection.set([node])

    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        step = _step(self._workspace, pointer)
        dimension = self._workspace.tree.dimension
        thickness = _THICKNESS_METRES if dimension == 3 else 0.0
        first, last = np.round([self._start / step, (self._start + self._guide.shift(pointer)) / step]) * step
        size = np.where(self._across, thickness, np.maximum(np.abs(last - first), step))
        corner = np.where(self._across, self._start.round(3), first)
        direction = np.where(self._across, self._outward, np.where(last < first, -1, 1))
        pose = np.eye(4)
        pose[:3, 3] = corner + direction * size / 2
        transaction.rewind()
        factors = np.divide(size, self._size, where=self._size > 0, out=np.ones(3))
        self._resizer.apply(transaction, factors, np.zeros(3))
        set_world_pose(transaction, self._node, pose)
        return say_lengths(size[:dimension], pointer.view).replace(",", " ×")


def _face_handles(gizmo: Gizmo, view: View) -> Iterator[Mark]:
    """Yields a handle for each face of the selection's bounding box, and in 2D for each corner too."""
    local = (Load(gizmo.workspace, gizmo.nodes).points - gizmo.pivot) @ gizmo.axes.T
    box = np.array([local.min(axis=0), local.max(axis=0)])
    centre, size = box.mean(axis=0), np.ptp(box, axis=0)
    if view.is_flat and size.any():
        outline = gizmo.pivot + (centre + outlines.square().segments * size) @ gizmo.axes
        yield Mark(_COLOR, view.project(outline), width=1)
    max_axes = 2 if view.is_flat else 1
    for side in map(np.array, itertools.product((0, 1, -1), repeat=3)):
        axes = np.flatnonzero(side)
        if 0 < len(axes) <= max_axes and (size[axes] > 1e-6).all():
            point = gizmo.pivot + (centre + side * size / 2) @ gizmo.axes
            facing = float(view.toward_eye(point) @ (side @ gizmo.axes))
            if view.is_flat or abs(facing) < 0.98:
                yield Handle(
                    AXIS_COLORS[axes[0]] if len(axes) == 1 else _COLOR,
                    polygon=ring(view.project(point), 6.5),
                    is_solid=facing > -0.01,
                    name="".join(("-" if side[axis] < 0 else "+") + AXIS_NAMES[axis] for axis in axes),
                    start=partial(PullFace, gizmo, centre, size, side),
                )


class PullFace(Drag):
    """Resizes by dragging one face. The opposite face stays where it is, unless Shift is held."""

    def __init__(self, gizmo: Gizmo, centre: Array, size: Array, side: Array, pointer: Pointer) -> None:
        self.label = step_label("Resize", gizmo.nodes)
        self._gizmo = gizmo
        self._middle = centre
        self._size = size
        self._side = side
        self._pulled = np.flatnonzero(side).tolist()
        self._guide = Guide(gizmo.pivot + (centre + side * size / 2) @ gizmo.axes, gizmo.axes[self._pulled], pointer)
        self._resizer = Resizer(gizmo.nodes, gizmo.axes.T)

    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        gizmo = self._gizmo
        step = _step(gizmo.workspace, pointer)
        moving_faces = 2 if pointer.extends else 1
        growth = gizmo.axes @ self._guide.shift(pointer) * self._side * moving_faces
        factors = np.ones(3)
        reason = ""
        for axis in self._pulled:
            linked_axes, reason = self._resizer.bound([axis])
            factors[linked_axes] = max(round((self._size[axis] + growth[axis]) / step), 1) * step / self._size[axis]
        fixed_point = self._middle if pointer.extends else self._middle - self._side * self._size / 2
        transaction.rewind()
        self._resizer.apply(transaction, factors, gizmo.pivot + fixed_point @ gizmo.axes)
        size = say_lengths((self._size * factors)[: gizmo.workspace.tree.dimension], pointer.view).replace(",", " ×")
        return f"{size}\n{reason}".strip()
