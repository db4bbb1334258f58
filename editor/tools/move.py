"""The Move tool, which drags nodes along an axis, in a plane, or over the surfaces under the cursor."""

from collections.abc import Callable
from functools import partial

import numpy as np

from editor.copying import copies_of
from editor.lengths import DECIMALS, UNITS
from editor.picking import click_order
from editor.placement import local_position, merged
from editor.structure import movable, step_label
from editor.surfaces import Load, open_ground, surface_at
from editor.tools.parts import FREE_COLOR, Guide, arrow, ring
from editor.tools.tool import AXIS_NAMES, GIZMO_PIXELS, Drag, Gizmo, Handle, Mark, Pointer, TransformTool, gizmo_of
from editor.transaction import Transaction
from editor.values import write
from editor.workspace import Workspace
from runtime.geometry.rotations import Array
from runtime.geometry.view import View
from runtime.nodes.node import Node
from runtime.render.grid import AXIS_COLORS
from runtime.scene.addresses import as_json

_SQUARE = np.array([[0.22, 0.22], [0.44, 0.22], [0.44, 0.44], [0.22, 0.44]])


class MoveTool(TransformTool):
    name = "Move"
    icon = "arrow-all"
    shortcut = "W"
    hint = "Drag an arrow or a square. The ring slides over surfaces. Shift drags a copy, and Ctrl snaps."

    def handles(self, view: View, gizmo: Gizmo) -> list[Mark]:
        pivot = gizmo.pivot
        arms = gizmo.axes * GIZMO_PIXELS * view.pixel_size(pivot)
        to_camera = gizmo.axes @ view.toward_eye(pivot)
        free_drag = FlatDrag if view.is_flat else SurfaceDrag
        start: Callable[[Pointer], Drag] = partial(free_drag, gizmo._replace(axes=np.eye(3)))
        middle = ring(view.project(pivot), 7)
        handles: list[Mark] = [Handle(FREE_COLOR, polygon=middle, is_solid=False, name="free", start=start)]
        plane_normals = [2] if view.is_flat else [0, 1, 2]
        for normal in plane_normals:
            axes = [axis for axis in range(3) if axis != normal]
            if abs(to_camera[normal]) > 0.15:
                square = view.project(pivot + _SQUARE @ (arms[axes] * np.where(to_camera[axes] < 0, -1, 1)[:, None]))
                start = partial(AxisDrag, gizmo, axes)
                name = "".join(AXIS_NAMES[it] for it in axes)
                handles.append(Handle(AXIS_COLORS[normal], polygon=square, is_solid=False, name=name, start=start))
        for axis in range(2 if view.is_flat else 3):
            if shaft_and_head := arrow(view, pivot + 0.12 * arms[axis], pivot + arms[axis]):
                start = partial(AxisDrag, gizmo, [axis])
                handles.append(Handle(AXIS_COLORS[axis], *shaft_and_head, name=AXIS_NAMES[axis], start=start))
        return handles

    def grab(self, workspace: Workspace, pointer: Pointer, picked: Node | None) -> Drag | None:
        """Drags the picked node. In 3D it must be selected already, or a box selection could seldom start anywhere."""
        selected = workspace.selection.nodes
        if picked is None:
            return None
        if not any(ancestor in selected for ancestor in picked.lineage() if ancestor.parent):
            if not pointer.view.is_flat or pointer.extends:
                return None
            workspace.selection.set(click_order(picked)[:1])
        gizmo = gizmo_of(workspace, local=False)
        if gizmo is None:
            return None
        return FlatDrag(gizmo, pointer) if pointer.view.is_flat else SurfaceDrag(gizmo, pointer)


class MoveDrag(Drag):
    """The base class of drags that move nodes. If Shift is held at the press, it moves duplicates of them."""

    def __init__(self, gizmo: Gizmo, pointer: Pointer) -> None:
        self.label = step_label("Duplicate" if pointer.extends else "Move", gizmo.nodes)
        self._gizmo = gizmo
        self._nodes: list[Node] = list(gizmo.nodes)
        self._copies = pointer.extends
        self._dimension = gizmo.workspace.tree.dimension
        self._snap = gizmo.workspace.options.snap_length(self._dimension)

    def begin(self, transaction: Transaction) -> None:
        if self._copies:
            self._nodes = copies_of(self._gizmo.workspace, transaction, movable(self._nodes, "duplicated"))
            self._gizmo.workspace.selection.set(self._nodes)
            transaction.keep()
        self._starts = {node: (node.world_matrix[:3, 3], node.get("position")) for node in self._nodes}

    def update(self, pointer: Pointer, transaction: Transaction) -> str:
        shift = self.shift(pointer)
        dimension = self._dimension
        positions = {
            node: merged(local_position(node.parent, world + shift, dimension), local, dimension)
            for node, (world, local) in self._starts.items()
        }
        if all(positions[node] == as_json(local) for node, (_, local) in self._starts.items()):
            transaction.rewind()
        else:
            for node, position in positions.items():
                write(transaction, node, ("props", "position"), position)
        decimals, unit = DECIMALS[dimension], UNITS[dimension]
        lengths = (self._gizmo.axes @ shift).round(decimals) + 0.0
        return "   ".join(f"{AXIS_NAMES[axis]} {lengths[axis]:+.{decimals}f} {unit}" for axis in self.free_axes)

    @property
    def free_axes(self) -> list[int]:
        return list(range(self._dimension))

    def shift(self, pointer: Pointer) -> Array:
        raise NotImplementedError


class AxisDrag(MoveDrag):
    def __init__(self, gizmo: Gizmo, axes: list[int], pointer: Pointer) -> None:
        super().__init__(gizmo, pointer)
        self._axes = axes
        self._guide = Guide(gizmo.pivot, gizmo.axes[axes], pointer)

    @property
    def free_axes(self) -> list[int]:
        return self._axes

    def shift(self, pointer: Pointer) -> Array:
        """Returns the displacement. It snaps to the grid along world axes, and by whole steps along rotated ones."""
        shift = self._guide.shift(pointer)
        directions = self._gizmo.axes[self._axes]
        if not pointer.snaps:
            return shift
        is_world_axis = np.isclose(np.abs(directions).max(axis=1), 1)
        start = np.where(is_world_axis, directions @ self._gizmo.pivot, 0.0)
        return (np.round((start + directions @ shift) / self._snap) * self._snap - start) @ directions


class FlatDrag(AxisDrag):
    """A free move in 2D. It rounds to whole pixels, and snaps onto a nearby floor."""

    def __init__(self, gizmo: Gizmo, pointer: Pointer) -> None:
        super().__init__(gizmo, [0, 1], pointer)

    def begin(self, transaction: Transaction) -> None:
        super().begin(transaction)
        self._load = Load(self._gizmo.workspace, self._nodes)

    def shift(self, pointer: Pointer) -> Array:
        shift = super().shift(pointer)
        if pointer.snaps:
            return shift
        pivot = self._gizmo.pivot
        return self._load.clinging(np.round(pivot + shift) - pivot, pointer.view)


class SurfaceDrag(MoveDrag):
    """Slides nodes over 3D surfaces. Their base keeps its screen offset from the cursor, so nothing jumps."""

    def __init__(self, gizmo: Gizmo, pointer: Pointer) -> None:
        super().__init__(gizmo, pointer)
        self._press = pointer

    def begin(self, transaction: Transaction) -> None:
        super().begin(transaction)
        self._load = Load(self._gizmo.workspace, self._nodes)
        self._foot = self._load.foot(np.array([0.0, 1, 0]))
        self._reach = np.nan_to_num(self._press.view.project(self._foot) - self._press.pixel)

    def shift(self, pointer: Pointer) -> Array:
        ray = pointer.view.ray(pointer.pixel + self._reach)
        surface = surface_at(self._gizmo.workspace, ray, self._load.passed)
        if surface is None:
            surface = open_ground(pointer.view, ray, self._foot)
        snap_step = self._snap if pointer.snaps else 0.0
        return self._load.shift_onto(surface, snap_step, self._gizmo.pivot)
