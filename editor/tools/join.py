"""The Join tool, which makes a joint from two clicks, with anchors that coincide."""

from typing import NamedTuple

import numpy as np

from editor.access import Refused
from editor.picking import pick
from editor.placement import point_in, tidy
from editor.structure import insert
from editor.surfaces import FARTHEST_METRES
from editor.tools.joint_gizmo import JOINT_COLOR
from editor.tools.parts import ring
from editor.tools.tool import Mark, Pointer, Tool
from editor.transaction import Transaction
from editor.workspace import Workspace
from runtime.geometry import rotations
from runtime.geometry.rotations import Array, normalized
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

_SLIDE_METRES = 3
_SLIDE_STRENGTH = 200
_PIN_METRES = 0.08
_SNAP_PIXELS = 9
_AXIS_PIXELS = 40
_ALIGNED = 0.005  # in radians: two bodies count as aligned if half the angle between them is less


class Spot(NamedTuple):
    """A point on a body, and the axis that a hinge there would have."""

    body: Body
    point: Array
    axis: Array


class JoinTool(Tool):
    name = "Join"
    icon = "link-variant-plus"
    shortcut = "J"
    hint = "Click a body where the joint goes (Shift: its centre), then another body or empty space."
    selects = False

    def __init__(self) -> None:
        self.type = JointType.REVOLUTE
        self._first: Spot | None = None
        self._hovered: Spot | None = None

    def marks(self, workspace: Workspace, view: View) -> list[Mark]:
        anchors = [anchor for anchor in (self._first, self._hovered) if anchor]
        pixels = [view.project(anchor.point) for anchor in anchors]
        marks = [Mark(JOINT_COLOR, np.array([pixels]), width=1.5)] if len(anchors) == 2 else []
        if anchors and self.type is JointType.REVOLUTE and not view.is_flat:
            axis_ends = np.outer([-1, 1], anchors[0].axis) * _AXIS_PIXELS * view.pixel_size(anchors[0].point)
            marks.append(Mark(JOINT_COLOR, view.project(anchors[0].point + axis_ends)[None]))
        for anchor, pixel in zip(anchors, pixels, strict=True):
            marks.append(Mark(JOINT_COLOR, polygon=ring(pixel), is_solid=anchor is self._first))
        return marks

    def hover(self, workspace: Workspace, pointer: Pointer | None, press: Pointer | None) -> str:
        self._hovered = self._spot(workspace, pointer) if pointer else None
        names = [anchor.body.name for anchor in (self._first, self._hovered) if anchor]
        return f"{JOINT_NAMES[self.type]}: {' to '.join(dict.fromkeys(names))}" if pointer and names else ""

    def click(self, workspace: Workspace, pointer: Pointer) -> None:
        first = self._first
        anchor = self._spot(workspace, pointer)
        if first is None and anchor is None:
            raise Refused("Click a solid body first")
        if anchor and (first is None or anchor.body is first.body):
            self._first = anchor
            workspace.selection.set([anchor.body])
        elif first:
            self._join(workspace, first, anchor, pointer)

    def forget(self) -> bool:
        had_begun = self._first is not None
        self._first = self._hovered = None
        return had_begun

    def _join(self, workspace: Workspace, first: Spot, second: Spot | None, pointer: Pointer) -> None:
        """Adds the joint. With no second body, it attaches to a new static body that collides with nothing."""
        if not any(end.body.kind is Kind.DYNAMIC for end in (first, second) if end):
            raise Refused("One of the two must be a rigid body")
        aimed = second.point if second else pointer.ray.meet_plane(first.point, pointer.view.forward)
        point = aimed if self.type in (JointType.ROPE, JointType.SPRING) and aimed is not None else first.point
        with workspace.document.begin(f"Join {first.body.name}") as transaction:
            body = second.body if second else _add_pin(workspace, transaction, first.body, point)
            # The joint goes under the body that moves, so that its angle is that body's.
            ends = sorted(
                (first, Spot(body, point, first.axis)),
                key=lambda it: (bool(it.body.key.inner), it.body.kind is not Kind.DYNAMIC),
            )
            joint = insert(workspace, transaction, self._raw_joint(workspace, *ends), ends[0].body)
        workspace.selection.set([joint])

    def _raw_joint(self, workspace: Workspace, own: Spot, other: Spot) -> Json:
        anchors = {"anchor": point_in(own.body, own.point), "targetAnchor": point_in(other.body, other.point)}
        props: Json = {"type": self.type.value, "target": spell(other.body, own.body, workspace.tree.root, like="%")}
        props |= {name: anchor for name, anchor in anchors.items() if any(anchor)} | self._axis(own, other)
        if self.type is JointType.PRISMATIC:  # by default it would drop for ever, and a motor would barely lift it
            props |= {"limits": tidy([0, _SLIDE_METRES * workspace.metre]), "motorStrength": _SLIDE_STRENGTH}
        return {"name": JOINT_NAMES[self.type], "type": f"Joint{workspace.tree.dimension}D", "uid": "", "props": props}

    def _axis(self, own: Spot, other: Spot) -> dict[str, Json]:
        """Returns the axis prop. Bodies with different rotations agree only on their relative rotation's axis."""
        if own.body.dimension == 2 or self.type not in (JointType.REVOLUTE, JointType.PRISMATIC):
            return {"axis": [0, -1]} if self.type is JointType.PRISMATIC else {}
        to_local = rotations.inverse(own.body.rigid_pose[3:])
        relative_axis = rotations.multiply(to_local, other.body.rigid_pose[3:])[:3]
        if np.linalg.norm(relative_axis) > _ALIGNED:
            axis = normalized(relative_axis)
        else:
            axis = rotations.rotate(to_local, own.axis) if self.type is JointType.REVOLUTE else np.array(own.body.up)
        return {"axis": tidy(axis * np.sign(axis[np.abs(axis).argmax()]))}

    def _spot(self, workspace: Workspace, pointer: Pointer) -> Spot | None:
        ray, physics = pointer.ray, workspace.physics
        if not pointer.view.is_flat:
            hit = physics.cast_ray(ray.origin, ray.direction, FARTHEST_METRES)
            if not hit or not hit.distance:
                return None
            return _snapped(workspace, Spot(hit.node, hit.point, hit.normal), pointer)
        # Bodies to be pinned overlap, so the second click passes through the first's body.
        point = ray.origin * (1, 1, 0)
        first_body = self._first.body if self._first else None
        picked = pick(workspace.stage, pointer.view, pointer.pixel)
        body = next((it for it in physics.scope([picked] if picked else []) if it.kind is not Kind.AREA), None)
        if body in (None, first_body) and (hit := physics.cast_ray(point, (0, 1), 1e-3, exclude=first_body)):
            body = hit.node
        return _snapped(workspace, Spot(body, point, ray.direction), pointer) if body else None


def _add_pin(workspace: Workspace, transaction: Transaction, held_body: Body, point: Array) -> Body:
    """Adds a static body to attach to. It is rotated like the body that it holds, so the two agree on any axis."""
    root, dimension = workspace.tree.root, workspace.tree.dimension
    to_root = rotations.inverse(workspace.tree.poses.rigid[root.slot, 3:])
    rotation = rotations.multiply(to_root, held_body.rigid_pose[3:])
    props = {
        "position": point_in(root, point),
        "rotation": tidy(held_body.rotation_value(rotations.to_matrix(rotation))),
        "collider": {"shape": "sphere" if dimension == 3 else "circle", "radius": tidy(_PIN_METRES * workspace.metre)},
        "enabled": False,
    }
    raw = {"name": "Pin", "type": f"StaticBody{dimension}D", "uid": "", "props": props}
    pin = insert(workspace, transaction, raw, root)
    assert isinstance(pin, Body)
    return pin


def _snapped(workspace: Workspace, anchor: Spot, pointer: Pointer) -> Spot:
    """Snaps an anchor to the sides or centre of the body's bounding box, where one of those is near."""
    pose = anchor.body.rigid_pose
    low, high = workspace.physics.colliders.by_node[anchor.body].placed.bounds
    snap_planes = np.array([low, high, (low + high) / 2])
    local = rotations.rotate(rotations.inverse(pose[3:]), anchor.point - pose[:3])
    nearest = np.abs(snap_planes - local).argmin(axis=0)
    is_near = np.abs(snap_planes[nearest, range(3)] - local) < _SNAP_PIXELS * pointer.view.pixel_size(anchor.point)
    axis = anchor.axis
    if pointer.extends:
        local = snap_planes[2]
    else:
        local = np.where(is_near, snap_planes[nearest, range(3)], local.round(2))
        on_side = is_near & (nearest < 2)
        if on_side.sum() == 2:  # on an edge of the box, a hinge runs along that edge
            axis = rotations.rotate(pose[3:], np.where(on_side, 0.0, 1.0))
    return Spot(anchor.body, pose[:3] + rotations.rotate(pose[3:], local), axis)
