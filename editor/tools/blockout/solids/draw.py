"""Adds a solid, by a drag or from a plan that is clicked."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from diorama.editor.document.property_layers import write_value
from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.arrange import default_parent
from diorama.editor.operations.hierarchy import insert_node
from diorama.editor.operations.presets import preset_named
from diorama.editor.tools.blockout.solids.stairs import describe_stairs, open_stairwells, rise_for
from diorama.editor.tools.blockout.work_plane import UP, WorkPlane, floor_plane_at
from diorama.editor.tools.common.gizmo_parts import format_size
from diorama.editor.tools.common.point_clicking import PointClickingTool
from diorama.editor.tools.tool import ToolDrag, ViewportPointer
from diorama.editor.transform.world_pose import round_for_file, set_world_pose
from diorama.runtime.geometry import polygons
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.solids.solid import MAX_PLAN_POINTS, Solid3D
from diorama.runtime.scene.json_text import Json

_SLAB_METRES = 0.2
# The shapes that lie along the drag. One that is dragged in a straight line is still of use.
_LEAST_BREADTHS = {"stairs": 1.0, "wedge": 0.5, "arch": 0.3, "roof": 0.5}
_SIDE_VIEW_DEPTHS = {"stairs": 1.2, "wedge": 2.0, "arch": 0.5}  # others are as deep as they are wide


class NewSolid(NamedTuple):
    """What the tool's options ask for. `kind` is a shape, or "roof"."""

    kind: str
    height: float
    props: Json

    def insert(self, edited_scene: EditedScene, transaction: Transaction, props: Json) -> Solid3D:
        """Adds a static body that holds the solid, with the looks of an ordinary block, and selects it."""
        raw = preset_named("Platform", 3).node | {"name": self.kind.title()}
        (mesh,) = raw["children"]
        looks = {name: value for name, value in mesh["props"].items() if name not in ("mesh", "size")}
        shape = {"shape": "wedge", "ridge": 0.5} if self.kind == "roof" else {"shape": self.kind}
        mesh |= {"name": "Solid", "type": Solid3D.__name__, "props": shape | props | self.props | looks}
        body = insert_node(edited_scene, transaction, raw, default_parent(edited_scene))
        edited_scene.selection.set([body])
        solid = body.children[0]
        assert isinstance(solid, Solid3D)
        return solid


def _stand(transaction: Transaction, solid: Solid3D, base: Array, across: Array) -> None:
    """Stands a solid's body on a point, with its x along `across`."""
    pose = np.eye(4)
    pose[:3] = np.column_stack([across, UP, np.cross(across, UP), base + UP * solid.size[1] / 2])
    assert isinstance(solid.parent, Spatial)
    set_world_pose(transaction, solid.parent, pose)


class DrawSolidDrag(ToolDrag):
    """Draws a solid's footprint. A wedge and stairs rise toward the end of the drag."""

    def __init__(self, edited_scene: EditedScene, new: NewSolid, pointer: ViewportPointer) -> None:
        self.label = f"Add {new.kind.title()}"
        self._edited_scene = edited_scene
        self._new = new
        self._plane, self._ground = floor_plane_at(edited_scene, pointer)
        self._first = self._plane.snapped(self._plane.start, pointer)

    def begin(self, transaction: Transaction) -> None:
        self._solid = self._new.insert(self._edited_scene, transaction, {"size": [1, 1, 1]})
        transaction.savepoint()

    def update(self, pointer: ViewportPointer, transaction: Transaction) -> str:
        plane, kind, solid = self._plane, self._new.kind, self._solid
        span = plane.snapped(plane.under(pointer), pointer) - self._first
        is_directed = kind in _LEAST_BREADTHS
        along = int(np.abs(span).argmax()) if is_directed and not plane.is_wall else 0
        sides = np.maximum(np.abs(span), plane.step(pointer))
        if is_directed and not plane.is_wall:
            sides[1 - along] = max(sides[1 - along], _LEAST_BREADTHS[kind])
        elif kind == "cylinder" and not plane.is_wall:
            sides[:] = sides.max()
        signs = np.where(span < 0, -1, 1)
        base = plane.in_world(self._first + signs * sides / 2)
        heading = plane.axes[:, along] * (signs[along] if is_directed else 1)
        length, breadth = float(sides[along]), float(sides[1 - along])
        if plane.is_wall:
            height, breadth, base = breadth, _SIDE_VIEW_DEPTHS.get(kind, length), base - UP * breadth / 2
        elif kind == "stairs":
            height = rise_for(self._edited_scene, solid, base + heading * length / 2, heading * length, self._ground)
        else:
            height = {"wedge": round(length / 2, 2), "roof": round(breadth / 3, 2)}.get(kind, self._new.height)
        rises_along = kind in ("wedge", "stairs") or (kind == "roof" and plane.is_wall)
        size = (breadth, height, length) if rises_along else (length, height, breadth)
        write_value(transaction, solid, ("props", "size"), round_for_file(size))
        if kind == "arch":
            write_value(transaction, solid, ("props", "thickness"), round(min(length, height) / 6, 2))
        _stand(transaction, solid, base, np.cross(heading, UP) if rises_along else heading)
        return (
            f"{format_size(np.array(size), pointer.view)}\n{describe_stairs(solid) if kind == 'stairs' else ''}".strip()
        )

    def before_commit(self, transaction: Transaction) -> None:
        if transaction.is_open:
            open_stairwells(self._edited_scene, transaction, self._solid)


class PlanClicker(PointClickingTool):
    """Collects the corners of a slab or of walls for the Block tool, on the level of the first click."""

    ending_readout = "Finish here"

    def __init__(self, new_solid: Callable[[], NewSolid]) -> None:
        super().__init__()
        self._new_solid = new_solid
        self._plane: WorkPlane | None = None

    def finish(self, edited_scene: EditedScene, points: Array, is_closed: bool) -> None:
        new, plane = self._new_solid(), self._plane
        assert plane
        if plane.is_wall:
            raise EditError("Look from above to draw a plan.")
        if len(points) > MAX_PLAN_POINTS:
            raise EditError(f"A plan may have {MAX_PLAN_POINTS} points.")
        corners = points @ plane.axes[:, :2]
        if is_closed or new.kind == "slab":
            if len(points) < 3 or not polygons.is_simple(corners):
                raise EditError("A plan needs 3 or more points, and edges that do not cross.")
        elif len(points) < 2:
            raise EditError("A wall needs 2 points.")
        centre = (corners.min(axis=0) + corners.max(axis=0)) / 2
        width, depth = np.ptp(corners, axis=0)
        props = {
            "size": round_for_file((width, _SLAB_METRES if new.kind == "slab" else new.height, depth)),
            "points": round_for_file((corners - centre) * (1, -1)),
        }
        if new.kind == "walls" and not is_closed:
            props["closed"] = False
        with edited_scene.document.begin(f"Add {new.kind.title()}") as transaction:
            solid = new.insert(edited_scene, transaction, props)
            _stand(transaction, solid, plane.in_world(centre), plane.axes[:, 0])
            open_stairwells(edited_scene, transaction, solid)

    def _point_at(self, edited_scene: EditedScene, pointer: ViewportPointer) -> Array:
        """Each point lines up with those before it, so that right angles are easy."""
        if not (self._points and self._plane):
            self._plane = floor_plane_at(edited_scene, pointer)[0]
            return self._plane.in_world(self._plane.snapped(self._plane.start, pointer))
        plane, guides = self._plane, self._plane.guides
        plane.add_guides(np.array(self._points))
        point = plane.in_world(plane.snapped(plane.under(pointer), pointer))
        plane.guides = guides
        return point
