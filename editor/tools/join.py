"""The join tool: two clicks make a joint whose anchors coincide."""

from typing import NamedTuple

import numpy as np

from editor.access import Refused
from editor.picking import pick
from editor.placement import point_in, tidy
from editor.structure import insert
from editor.tools.joint_gizmo import JOINT_COLOR
from editor.tools.parts import ring
from editor.tools.tool import Mark, Pointer, Tool
from editor.workspace import Workspace
from runtime.geometry import rotations
from runtime.geometry.poses import compose, invert
from runtime.geometry.rotations import IDENTITY, Array, normalized
from runtime.geometry.view import View
from runtime.nodes.bodies import Body, Kind
from runtime.nodes.joints import JointType
from runtime.scene.jsontext import Json
from runtime.tree.paths import spell

JOINT_NAMES = {
    JointType.REVOLUTE: "Hinge",
    JointType.PRISMATIC: "Slide",
    JointType.FIXED: "Weld",
    JointType.SPHERICAL: "Ball",
    JointType.ROPE: "Rope",
    JointType.SPRING: "Spring",
}
FARTHEST_METRES = 5000.0

_SNAP_PIXELS = 9
_AXIS_PIXELS = 40
_ALIGNED = 0.005  # half the turn between two bodies, in radians


class Spot(NamedTuple):
    """A place on a body, and the way that a hinge there would run."""

    body: Body
    point: Array
    axis: Array


class JoinTool(Tool):
    name = "Join"
    icon = "link-variant-plus"
    shortcut = "J"
    hint = (
        "Click a body where the joint goes, then the other. A hinge runs along an edge or into a face. Shift: centre."
    )
    selects = False

    def __init__(self) -> None:
        self.type = JointType.REVOLUTE
        self._first: Spot | None = None
        self._hovered: Spot | None = None

    def marks(self, workspace: Workspace, view: View) -> list[Mark]:
        spots = [spot for spot in (self._first, self._hovered) if spot]
        pixels = [view.project(spot.point) for spot in spots]
        marks = [Mark(JOINT_COLOR, np.array([pixels]), width=1.5)] if len(spots) == 2 else []
        if spots and self.type is JointType.REVOLUTE and not view.is_flat:
            reach = np.outer([-1, 1], spots[0].axis) * _AXIS_PIXELS * view.pixel_size(spots[0].point)
            marks.append(Mark(JOINT_COLOR, view.project(spots[0].point + reach)[None]))
        dots = zip(spots, pixels, strict=True)
        return marks + [Mark(JOINT_COLOR, polygon=ring(pixel), is_solid=spot is self._first) for spot, pixel in dots]

    def hover(self, workspace: Workspace, pointer: Pointer | None, press: Pointer | None) -> str:
        self._hovered = self._spot(workspace, pointer) if pointer else None
        names = [spot.body.name for spot in (self._first, self._hovered) if spot]
        return f"{JOINT_NAMES[self.type]}: {' to '.join(dict.fromkeys(names))}" if pointer and names else ""

    def click(self, workspace: Workspace, pointer: Pointer) -> None:
        first, spot = self._first, self._spot(workspace, pointer)
        if spot is None:
            raise Refused("There is no solid body there. Make Solid gives a mesh one.")
        if first is None:
            self._first = spot
            workspace.selection.set([spot.body])
        elif spot.body is first.body:
            self._first = spot
        else:
            self._join(workspace, first, spot)

    def forget(self) -> bool:
        had_begun, self._first, self._hovered = self._first is not None, None, None
        return had_begun

    def _join(self, workspace: Workspace, first: Spot, second: Spot) -> None:
        """The joint goes under the body that moves, so that its angle is that body's."""
        if Kind.DYNAMIC not in (first.body.kind, second.body.kind):
            raise Refused("Neither is a rigid body, so the joint would hold nothing.")
        if self.type not in (JointType.ROPE, JointType.SPRING):
            second = first._replace(body=second.body)
        own, other = sorted(
            (first, second), key=lambda spot: (bool(spot.body.key.inner), spot.body.kind is not Kind.DYNAMIC)
        )
        anchors = {"anchor": point_in(own.body, own.point), "targetAnchor": point_in(other.body, other.point)}
        props = {"type": self.type.value, "target": spell(other.body, own.body, workspace.tree.root, like="%")}
        props |= {name: anchor for name, anchor in anchors.items() if any(anchor)} | self._axis(own, other)
        raw = {"name": JOINT_NAMES[self.type], "type": f"Joint{workspace.tree.dimension}D", "uid": "", "props": props}
        with workspace.document.begin(f"Join {own.body.name} to {other.body.name}") as transaction:
            joint = insert(workspace, transaction, raw, own.body)
        workspace.selection.set([joint])

    def _axis(self, own: Spot, other: Spot) -> dict[str, Json]:
        """Bodies that are turned differently agree only about the axis of that turn."""
        if own.body.dimension == 2 or self.type not in (JointType.REVOLUTE, JointType.PRISMATIC):
            return {"axis": [0, -1]} if self.type is JointType.PRISMATIC else {}
        back = rotations.inverse(own.body.rigid_pose[3:])
        between = rotations.multiply(back, other.body.rigid_pose[3:])[:3]
        if np.linalg.norm(between) > _ALIGNED:
            axis = normalized(between)
        else:
            axis = rotations.rotate(back, own.axis) if self.type is JointType.REVOLUTE else np.array(own.body.up)
        return {"axis": tidy(axis * np.sign(axis[np.abs(axis).argmax()]))}

    def _spot(self, workspace: Workspace, pointer: Pointer) -> Spot | None:
        ray, physics = pointer.ray, workspace.physics
        if not pointer.view.is_flat:
            hit = physics.cast_ray(ray.origin, ray.direction, FARTHEST_METRES)
            return _snapped(workspace, Spot(hit.node, hit.point, hit.normal), pointer) if hit and hit.distance else None
        # Bodies to be pinned overlap, so the second click passes through the first's body.
        point, taken = ray.origin * (1, 1, 0), self._first.body if self._first else None
        picked = pick(workspace.stage, pointer.view, pointer.pixel)
        body = next((it for it in physics.scope([picked] if picked else []) if it.kind is not Kind.AREA), None)
        if body in (None, taken) and (hit := physics.cast_ray(point, (0, 1), 1e-3, exclude=taken)):
            body = hit.node
        return _snapped(workspace, Spot(body, point, ray.direction), pointer) if body else None


def _snapped(workspace: Workspace, spot: Spot, pointer: Pointer) -> Spot:
    """To the sides and middle of the box around the body's shape, where one of those is near."""
    pose = spot.body.rigid_pose
    low, high = workspace.physics.colliders.by_node[spot.body].placed.bounds
    lines, local = (
        np.array([low, high, (low + high) / 2]),
        compose(invert(pose), np.array([*spot.point, *IDENTITY]))[:3],
    )
    nearest = np.abs(lines - local).argmin(axis=0)
    is_near = np.abs(lines[nearest, range(3)] - local) < _SNAP_PIXELS * pointer.view.pixel_size(spot.point)
    local = lines[2] if pointer.extends else np.where(is_near, lines[nearest, range(3)], local.round(2))
    on_side = is_near & (nearest < 2)
    axis = rotations.rotate(pose[3:], 1.0 * ~on_side) if on_side.sum() == 2 and not pointer.extends else spot.axis
    return Spot(spot.body, pose[:3] + rotations.rotate(pose[3:], local), axis)
