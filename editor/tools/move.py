"""The move tool: along an axis, in a plane, or over the surfaces under the cursor."""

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
        pivot, arms = gizmo.pivot, gizmo.axes * GIZMO_PIXELS * view.pixel_size(gizmo.pivot)
        to_eye = gizmo.axes @ view.toward_eye(pivot)
        start: Callable[[Pointer], Drag] = partial(
            FlatDrag if view.is_flat else SurfaceDrag, gizmo._replace(axes=np.eye(3))
        )
        middle = ring(view.project(pivot), 7)
        handles: list[Mark] = [Handle(FREE_COLOR, polygon=middle, is_solid=False, name="free", start=start)]
        for normal in (2,) if view.is_flat else range(3):
            axes = [axis for axis in range(3) if axis != normal]
            if abs(to_eye[normal]) > 0.15:
                square = view.project(pivot + _SQUARE @ (arms[axes] * np.where(to_eye[axes] < 0, -1, 1)[:, None]))
                start, name = partial(AxisDrag, gizmo, axes), "".join(AXIS_NAMES[it] for it in axes)
                handles.append(Handle(AXIS_COLORS[normal], polygon=square, is_solid=False, name=name, start=start))
        for axis in range(2 if view.is_flat else 3):
            if drawn := arrow(view, pivot + 0.12 * arms[axis], pivot + arms[axis]):
                start = partial(AxisDrag, gizmo, [axis])
                handles.append(Handle(AXIS_COLORS[axis], *drawn, name=AXIS_NAMES[axis], start=start))
        return handles

    def grab(self, workspace: Workspace, pointer: Pointer, picked: Node | None) -> Drag | None:
        """In 3D only what is selected, since a box that selects would seldom find empty space to start in."""
        selected = workspace.selection.nodes
        if picked is None:
            return None
        if not any(above in selected for above in picked.lineage() if above.parent):
            if not pointer.view.is_flat or pointer.extends:
                return None
            workspace.selection.set(click_order(picked)[:1])
        gizmo = gizmo_of(workspace, local=False)
        return gizmo and (FlatDrag if pointer.view.is_flat else SurfaceDrag)(gizmo, pointer)


class MoveDrag(Drag):
    """With Shift at the press, it is copies that move."""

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
        shift, dimension = self.shift(pointer), self._dimension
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
        """Along the world's axes it snaps to the grid, and along turned ones by whole steps."""
        shift, directions = self._guide.shift(pointer), self._gizmo.axes[self._axes]
        if not pointer.snaps:
            return shift
        start = directions @ self._gizmo.pivot * np.isclose(np.abs(directions).max(axis=1), 1)
        return (np.round((start + directions @ shift) / self._snap) * self._snap - start) @ directions


class FlatDrag(AxisDrag):
    """It keeps to whole pixels, and clings to a floor that it comes near."""

    def __init__(self, gizmo: Gizmo, pointer: Pointer) -> None:
        super().__init__(gizmo, [0, 1], pointer)

    def begin(self, transaction: Transaction) -> None:
        super().begin(transaction)
        self._load = Load(self._gizmo.workspace, self._nodes)

    def shift(self, pointer: Pointer) -> Array:
        shift, pivot = super().shift(pointer), self._gizmo.pivot
        return shift if pointer.snaps else self._load.clinging(np.round(pivot + shift) - pivot, pointer.view)


class SurfaceDrag(MoveDrag):
    """Its foot keeps its distance from the cursor on the screen, so that it does not jump when it is grabbed."""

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
        spot = surface_at(self._gizmo.workspace, ray, self._load.passed) or open_ground(pointer.view, ray, self._foot)
        return self._load.shift_onto(spot, self._snap * pointer.snaps, self._gizmo.pivot)
