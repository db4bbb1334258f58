"""The Join tool, which makes a joint from two clicks, with anchors that coincide."""

from functools import partial
from typing import NamedTuple

import numpy as np

from diorama.editor.document.scene_access import EditError
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.operations.hierarchy import insert_node
from diorama.editor.tools.common.gizmo_parts import circle_points
from diorama.editor.tools.physics.joint_gizmo import JOINT_COLOR
from diorama.editor.tools.tool import Hover, OverlayItem, Tool, ToolOption, ViewportPointer
from diorama.editor.transform.surface_snap import MAX_RAY_METRES
from diorama.editor.transform.world_pose import round_for_file, to_rigid_local
from diorama.editor.viewport.picking import pick
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.geometry.view import View
from diorama.runtime.nodes.physics.bodies import Body, BodyKind
from diorama.runtime.nodes.physics.joints import JointType
from diorama.runtime.scene.fields.text import Choice
from diorama.runtime.scene.json_text import Json
from diorama.runtime.tree.node_paths import path_to

JOINT_NAMES = {
    JointType.REVOLUTE: "Hinge",
    JointType.PRISMATIC: "Slide",
    JointType.FIXED: "Weld",
    JointType.SPHERICAL: "Ball",
    JointType.ROPE: "Rope",
    JointType.SPRING: "Spring",
}

_TYPE_LABELS = {kind: name if name.lower() == kind else f"{name} ({kind})" for kind, name in JOINT_NAMES.items()}
_TYPE_HELP = "The type of joint to make"
_TYPE_FIELDS = {  # by dimension
    3: Choice("", list(_TYPE_LABELS.values()), _TYPE_HELP),
    2: Choice("", [label for kind, label in _TYPE_LABELS.items() if kind is not JointType.SPHERICAL], _TYPE_HELP),
}
_SLIDER_TRAVEL_METRES = 3
_SLIDER_MOTOR_STRENGTH = 200
_PIN_RADIUS_METRES = 0.08
_SNAP_PIXELS = 9
_AXIS_PIXELS = 40
_ALIGNED_HALF_ANGLE = 0.005  # in radians: two bodies count as aligned if half the angle between them is less


class JointAnchor(NamedTuple):
    """A point on a body, and the axis that a hinge there would have."""

    body: Body
    point: Array
    axis: Array


class JoinTool(Tool):
    id = "join"
    name = "Join"
    icon = "link-variant-plus"
    shortcut = "J"
    hint = "Click a body where the joint goes (Shift: its centre), then another body or empty space."
    menu = "Physics"
    order = 310
    selects_on_click = False

    def __init__(self) -> None:
        self.type = JointType.REVOLUTE
        self._first: JointAnchor | None = None

    def options(self, edited_scene: EditedScene) -> list[ToolOption]:
        dimension = edited_scene.tree.dimension
        label = _TYPE_LABELS[self._type_in(dimension)]
        return [ToolOption("type", _TYPE_FIELDS[dimension], label, self._choose_type)]

    def overlay_items(self, edited_scene: EditedScene, view: View) -> list[OverlayItem]:
        if self._first is None:
            return []
        dot = OverlayItem(JOINT_COLOR, polygon=circle_points(view.project(self._first.point)))
        return [*self._hinge_axis(self._first, view), dot]

    def hover(self, edited_scene: EditedScene, pointer: ViewportPointer, press: ViewportPointer | None) -> Hover:
        hovered = self._anchor_at(edited_scene, pointer)
        names = dict.fromkeys(anchor.body.name for anchor in (self._first, hovered) if anchor)
        joint_name = JOINT_NAMES[self._type_in(edited_scene.tree.dimension)]
        readout = f"{joint_name}: {' to '.join(names)}" if names else ""
        return Hover(readout, partial(self._hovered_anchor_items, hovered)) if hovered else Hover(readout)

    def click(self, edited_scene: EditedScene, pointer: ViewportPointer) -> None:
        first = self._first
        anchor = self._anchor_at(edited_scene, pointer)
        if first is None and anchor is None:
            raise EditError("Click a solid body first")
        if anchor and (first is None or anchor.body is first.body):
            self._first = anchor
            edited_scene.selection.set([anchor.body])
        elif first:
            self._join(edited_scene, first, anchor, pointer)

    def reset(self) -> bool:
        had_begun = self._first is not None
        self._first = None
        return had_begun

    def _choose_type(self, label: str) -> None:
        self.type = next(kind for kind in _TYPE_LABELS if _TYPE_LABELS[kind] == label)

    def _type_in(self, dimension: int) -> JointType:
        """Returns the type of joint to make. In 2D, which has no ball joint, that is a hinge."""
        return JointType.REVOLUTE if self.type is JointType.SPHERICAL and dimension == 2 else self.type

    def _hinge_axis(self, anchor: JointAnchor, view: View) -> list[OverlayItem]:
        if self.type is not JointType.REVOLUTE or view.is_2d:
            return []
        axis_ends = np.outer([-1, 1], anchor.axis) * _AXIS_PIXELS * view.pixel_size(anchor.point)
        return [OverlayItem(JOINT_COLOR, view.project(anchor.point + axis_ends)[None])]

    def _hovered_anchor_items(self, hovered: JointAnchor, view: View) -> list[OverlayItem]:
        pixel = view.project(hovered.point)
        ring = OverlayItem(JOINT_COLOR, polygon=circle_points(pixel), is_filled=False)
        if self._first is None:
            return [*self._hinge_axis(hovered, view), ring]
        return [OverlayItem(JOINT_COLOR, np.array([[view.project(self._first.point), pixel]]), width=1.5), ring]

    def _join(
        self, edited_scene: EditedScene, first: JointAnchor, second: JointAnchor | None, pointer: ViewportPointer
    ) -> None:
        """Adds the joint. With no second body, it attaches to a new static body that collides with nothing."""
        if not any(end.body.kind is BodyKind.DYNAMIC for end in (first, second) if end):
            raise EditError("One of the two must be a rigid body")
        aimed = second.point if second else pointer.ray.intersect_plane(first.point, pointer.view.forward)
        point = aimed if self.type in (JointType.ROPE, JointType.SPRING) and aimed is not None else first.point
        with edited_scene.document.begin(f"Join {first.body.name}") as transaction:
            body = second.body if second else _add_pin(edited_scene, transaction, first.body, point)
            # The joint goes under the body that moves, so that its angle is that body's.
            ends = sorted(
                (first, JointAnchor(body, point, first.axis)),
                key=lambda it: (bool(it.body.key.inner), it.body.kind is not BodyKind.DYNAMIC),
            )
            joint = insert_node(edited_scene, transaction, self._joint_json(edited_scene, *ends), ends[0].body)
        edited_scene.selection.set([joint])

    def _joint_json(self, edited_scene: EditedScene, own: JointAnchor, other: JointAnchor) -> Json:
        anchors = {
            "anchor": to_rigid_local(own.body, own.point),
            "targetAnchor": to_rigid_local(other.body, other.point),
        }
        kind = self._type_in(edited_scene.tree.dimension)
        props: Json = {
            "type": kind.value,
            "target": path_to(other.body, own.body, edited_scene.tree.root, like="%"),
        }
        props |= {name: anchor for name, anchor in anchors.items() if any(anchor)} | self._axis_props(own, other)
        if self.type is JointType.PRISMATIC:  # by default it would drop for ever, and a motor would barely lift it
            props |= {
                "limits": round_for_file([0, _SLIDER_TRAVEL_METRES * edited_scene.metre]),
                "motorStrength": _SLIDER_MOTOR_STRENGTH,
            }
        return {
            "name": JOINT_NAMES[kind],
            "type": f"Joint{edited_scene.tree.dimension}D",
            "uid": "",
            "props": props,
        }

    def _axis_props(self, own: JointAnchor, other: JointAnchor) -> dict[str, Json]:
        """Returns the axis prop. Bodies with different rotations agree only on their relative rotation's axis."""
        if own.body.dimension == 2 or self.type not in (JointType.REVOLUTE, JointType.PRISMATIC):
            return {"axis": [0, -1]} if self.type is JointType.PRISMATIC else {}
        to_local = rotations.inverse(own.body.rigid_pose[3:])
        relative_axis = rotations.multiply(to_local, other.body.rigid_pose[3:])[:3]
        if np.linalg.norm(relative_axis) > _ALIGNED_HALF_ANGLE:
            axis = normalized(relative_axis)
        else:
            axis = rotations.rotate(to_local, own.axis) if self.type is JointType.REVOLUTE else np.array(own.body.up)
        return {"axis": round_for_file(axis * np.sign(axis[np.abs(axis).argmax()]))}

    def _anchor_at(self, edited_scene: EditedScene, pointer: ViewportPointer) -> JointAnchor | None:
        ray, physics = pointer.ray, edited_scene.physics
        if not pointer.view.is_2d:
            hit = physics.cast_ray(ray.origin, ray.direction, MAX_RAY_METRES)
            if not hit or not hit.distance:
                return None
            return _snap_to_bounds(edited_scene, JointAnchor(hit.node, hit.point, hit.normal), pointer)
        # Bodies to be pinned overlap, so the second click passes through the first's body.
        point = ray.origin * (1, 1, 0)
        first_body = self._first.body if self._first else None
        picked = pick(edited_scene.stage, pointer.view, pointer.pixel)
        body = next(
            (it for it in physics.bodies_for_selection([picked] if picked else []) if it.kind is not BodyKind.AREA),
            None,
        )
        if body in (None, first_body) and (hit := physics.cast_ray(point, (0, 1), 1e-3, exclude=first_body)):
            body = hit.node
        return _snap_to_bounds(edited_scene, JointAnchor(body, point, ray.direction), pointer) if body else None


def _add_pin(edited_scene: EditedScene, transaction: Transaction, held_body: Body, point: Array) -> Body:
    """Adds a static body to attach to. It is rotated like the body that it holds, so the two agree on any axis."""
    root, dimension = edited_scene.tree.root, edited_scene.tree.dimension
    to_root = rotations.inverse(edited_scene.tree.poses.rigid[root.pose_slot, 3:])
    rotation = rotations.multiply(to_root, held_body.rigid_pose[3:])
    props = {
        "position": to_rigid_local(root, point),
        "rotation": round_for_file(held_body.rotation_prop_from_matrix(rotations.to_matrix(rotation))),
        "collider": {
            "shape": "sphere" if dimension == 3 else "circle",
            "radius": round_for_file(_PIN_RADIUS_METRES * edited_scene.metre),
        },
        "enabled": False,
    }
    raw = {"name": "Pin", "type": f"StaticBody{dimension}D", "uid": "", "props": props}
    pin = insert_node(edited_scene, transaction, raw, root)
    assert isinstance(pin, Body)
    return pin


def _snap_to_bounds(edited_scene: EditedScene, anchor: JointAnchor, pointer: ViewportPointer) -> JointAnchor:
    """Snaps an anchor to the sides or centre of the body's bounding box, where one of those is near."""
    pose = anchor.body.rigid_pose
    low, high = edited_scene.physics.colliders.by_node[anchor.body].placed.bounds
    snap_planes = np.array([low, high, (low + high) / 2])
    local = rotations.rotate(rotations.inverse(pose[3:]), anchor.point - pose[:3])
    nearest = np.abs(snap_planes - local).argmin(axis=0)
    is_near = np.abs(snap_planes[nearest, range(3)] - local) < _SNAP_PIXELS * pointer.view.pixel_size(anchor.point)
    axis = anchor.axis
    if pointer.shift_held:
        local = snap_planes[2]
    else:
        local = np.where(is_near, snap_planes[nearest, range(3)], local.round(2))
        on_side = is_near & (nearest < 2)
        if on_side.sum() == 2:  # on an edge of the box, a hinge runs along that edge
            axis = rotations.rotate(pose[3:], np.where(on_side, 0.0, 1.0))
    return JointAnchor(anchor.body, pose[:3] + rotations.rotate(pose[3:], local), axis)
