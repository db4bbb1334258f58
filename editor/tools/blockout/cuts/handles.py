"""Moving a cut over its solid's walls, and resizing it by the dots on its edges."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from diorama.editor.document.property_layers import write_value
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.cuts import Opening, cuts_in_line
from diorama.editor.operations.duplicate import insert_copies
from diorama.editor.operations.hierarchy import require_movable, undo_label
from diorama.editor.tools.blockout.cuts.wall import SMALLEST, Wall, face_hit, rectangle_around
from diorama.editor.tools.blockout.work_plane import facing_axes
from diorama.editor.tools.common.gizmo_parts import circle_points, format_lengths, format_size
from diorama.editor.tools.physics.vertex_handles import DOT_COLOR
from diorama.editor.tools.tool import DRAG_THRESHOLD_PIXELS, Handle, OverlayItem, ToolDrag, ViewportPointer
from diorama.editor.transform.resize import world_basis
from diorama.editor.transform.world_pose import round_for_file, set_world_pose
from diorama.runtime.geometry.rotations import normalized, transform_points
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.solids.solid import Cut3D

_NEAREST_DOT_PIXELS = 22  # from the centre, so that a small opening can still be grabbed
_EDGES = {"left": (0, 0), "right": (0, 1), "bottom": (1, 0), "top": (1, 1)}  # the axis, and which end of it


def editable_cut(edited_scene: EditedScene, node: Node | None) -> Cut3D | None:
    is_free = isinstance(node, Cut3D) and node.solid and not edited_scene.is_locked(node)
    return node if is_free and isinstance(node, Cut3D) and abs(np.linalg.det(node.world_matrix)) > 1e-9 else None


def cut_overlay(edited_scene: EditedScene, node: Node, view: View) -> Iterator[OverlayItem]:
    if not (cut := editable_cut(edited_scene, node)):
        return
    centre = view.project(cut.world_matrix[:3, 3])
    for name, (axis, end) in _EDGES.items():
        point = np.eye(3)[axis] * cut.size[axis] * (end - 0.5)
        offset = view.project(transform_points(cut.world_matrix, point)) - centre
        dot = circle_points(centre + normalized(offset) * max(np.linalg.norm(offset), _NEAREST_DOT_PIXELS), 4.5)
        yield Handle(
            DOT_COLOR, polygon=dot, name=name, start_drag=partial(_ResizeCutDrag, edited_scene, cut, axis, end)
        )


class _CutDrag(ToolDrag):
    """Edits a cut, and with it the cuts that carry the same opening through other solids."""

    def __init__(self, edited_scene: EditedScene, cut: Cut3D, pointer: ViewportPointer) -> None:
        self._edited_scene = edited_scene
        self._press = pointer
        self._cuts = [cut, *cuts_in_line(edited_scene, cut)]
        matrix = cut.world_matrix
        assert cut.solid
        self._solid = cut.solid
        self._wall = Wall(edited_scene, cut.solid, matrix[:3, 3], normalized(matrix[:3, :3].T).T, tuple(self._cuts))
        self._size = np.linalg.norm(matrix[:3, :2], axis=0) * cut.size
        self._rectangle = rectangle_around(self._wall.start, self._size)
        self._grab = self._wall.under(pointer) - self._wall.start
        self._offsets = [it.world_matrix[:3, 3] - matrix[:3, 3] for it in self._cuts]

    def _write(self, transaction: Transaction, opening: Opening) -> None:
        for cut, offset in zip(self._cuts, self._offsets, strict=True):
            pose = opening.pose.copy()
            pose[:3, 3] += offset
            set_world_pose(transaction, cut, pose)
            if not np.allclose(opening.size, cut.size):
                write_value(transaction, cut, ("props", "size"), round_for_file(opening.size))


class _ResizeCutDrag(_CutDrag):
    def __init__(self, edited_scene: EditedScene, cut: Cut3D, axis: int, end: int, pointer: ViewportPointer) -> None:
        super().__init__(edited_scene, cut, pointer)
        self.label = undo_label("Resize", [cut])
        self._axis = axis
        self._end = end

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        """Shift moves the opposite edge too."""
        wall, axis, end, rectangle = self._wall, self._axis, self._end, self._rectangle.copy()
        edge = wall.snapped(rectangle[end] + wall.under(pointer) - wall.start - self._grab, pointer)[axis]
        fixed = wall.start[axis] if pointer.shift_held else rectangle[1 - end, axis]
        rectangle[end, axis] = max(edge, fixed + SMALLEST) if end else min(edge, fixed - SMALLEST)
        if pointer.shift_held:
            rectangle[1 - end, axis] = 2 * fixed - rectangle[end, axis]
        opening = wall.opening(self._cuts[0].shape, rectangle)
        self._write(transaction, opening)
        return format_size(opening.size, pointer.view)


class SlideCutDrag(_CutDrag):
    """Slides a cut along its wall, and on to the solid's other walls. With Shift, it slides a copy."""

    def __init__(self, edited_scene: EditedScene, cut: Cut3D, pointer: ViewportPointer) -> None:
        super().__init__(edited_scene, cut, pointer)
        self.label = undo_label("Duplicate" if pointer.shift_held else "Move", [cut])
        self._has_moved = False

    def begin(self, transaction: Transaction) -> None:
        if self._press.shift_held:
            require_movable(self._cuts, "duplicated")
        self._edited_scene.selection.set(self._cuts[::-1])

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        if not self._has_moved:
            if np.linalg.norm(pointer.pixel - self._press.pixel) < DRAG_THRESHOLD_PIXELS:
                return ""
            self._has_moved = True
            if self._press.shift_held:
                self._slide_copies(transaction)
        if len(self._cuts) == 1:
            self._follow_walls(pointer)
        wall, shape = self._wall, self._cuts[0].shape
        rectangle = rectangle_around(wall.under(pointer) - self._grab, self._size)
        rectangle += wall.snap_shift(np.vstack([rectangle, rectangle.mean(axis=0)]), pointer)
        floor = wall.floor_near(rectangle)
        if floor is not None and (shape != "round" or rectangle[0, 1] < floor):
            rectangle[:, 1] += floor - rectangle[0, 1]
        self._write(transaction, Opening("", shape, wall.pose_at(rectangle.mean(axis=0)), self._size))
        floor = wall.floor_near(rectangle, reach=10)
        if floor is None:
            return format_size(self._size, pointer.view)
        sill = rectangle[0, 1] - floor
        return f"{format_lengths(sill, pointer.view)} above the floor" if sill > 1e-3 else "On the floor"

    def _slide_copies(self, transaction: Transaction) -> None:
        wall = self._wall
        self._wall = Wall(self._edited_scene, self._solid, wall.in_world(wall.start), wall.axes)
        copies = insert_copies(self._edited_scene, transaction, self._cuts)
        self._cuts = [it for it in copies if isinstance(it, Cut3D)]
        self._edited_scene.selection.set(self._cuts[::-1])

    def _follow_walls(self, pointer: ViewportPointer) -> None:
        """Changes to the wall under the pointer. A cut in a floor stays there."""
        solid, wall = self._solid, self._wall
        if not (wall.is_wall and (geometry := solid.uncut_geometry) and geometry.mesh):
            return
        hit = face_hit(geometry.mesh.transformed(solid.world_matrix), pointer.ray)
        if not hit or abs(hit[1][1]) > 0.01:
            return
        point, normal = hit
        gap = abs((point - wall.in_world(wall.start)) @ wall.axes[:, 2])
        wall_thickness = geometry.spec.thickness or np.inf
        if abs(normal @ wall.axes[:, 2]) < 0.9999 or gap > 1.5 * wall_thickness:
            axes = facing_axes(normal, world_basis(solid)[:, 0])
            self._wall = Wall(self._edited_scene, solid, point, axes, tuple(self._cuts))
