"""The join tool: two clicks make a joint whose anchors coincide."""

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
    hint = "Click a body where the joint goes (Shift: its centre), then another body or empty space."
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
        if first is None and spot is None:
            raise Refused("Click a solid body first")
        if spot and (first is None or spot.body is first.body):
            self._first = spot
            workspace.selection.set([spot.body])
        elif first:
            self._join(workspace, first, spot, pointer)

    def forget(self) -> bool:
        had_begun, self._first, self._hovered = self._first is not None, None, None
        return had_begun

    def _join(self, workspace: Workspace, first: Spot, second: Spot | None, pointer: Pointer) -> None:
        """With no second body, the joint holds to a new static one that touches nothing."""
        if Kind.DYNAMIC not in (first.body.kind, second and second.body.kind):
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


def _add_pin(workspace: Workspace, transaction: Transaction, beside: Body, point: Array) -> Body:
    """It is turned like the body that it holds, so that the two agree about any axis."""
    root, dimension = workspace.tree.root, workspace.tree.dimension
    turn = rotations.multiply(rotations.inverse(workspace.tree.poses.rigid[root.slot, 3:]), beside.rigid_pose[3:])
    props = {
        "position": point_in(root, point),
        "rotation": tidy(beside.rotation_value(rotations.to_matrix(turn))),
        "collider": {"shape": "sphere" if dimension == 3 else "circle", "radius": tidy(_PIN_METRES * workspace.metre)},
        "enabled": False,
    }
    raw = {"name": "Pin", "type": f"StaticBody{dimension}D", "uid": "", "props": props}
    pin = insert(workspace, transaction, raw, root)
    assert isinstance(pin, Body)
    return pin


def _snapped(workspace: Workspace, spot: Spot, pointer: Pointer) -> Spot:
    """To the sides and middle of the box around the body's shape, where one of those is near."""
    pose = spot.body.rigid_pose
    low, high = workspace.physics.colliders.by_node[spot.body].placed.bounds
    lines = np.array([low, high, (low + high) / 2])
    local = rotations.rotate(rotations.inverse(pose[3:]), spot.point - pose[:3])
    nearest = np.abs(lines - local).argmin(axis=0)
    is_near = np.abs(lines[nearest, range(3)] - local) < _SNAP_PIXELS * pointer.view.pixel_size(spot.point)
    local = lines[2] if pointer.extends else np.where(is_near, lines[nearest, range(3)], local.round(2))
    on_side = is_near & (nearest < 2)
    axis = rotations.rotate(pose[3:], 1.0 * ~on_side) if on_side.sum() == 2 and not pointer.extends else spot.axis
    return Spot(spot.body, pose[:3] + rotations.rotate(pose[3:], local), axis)
