"""Keeps one backend joint for each joint node of a simulating world, and runs their motors."""

import math
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.poses import PoseTable
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.bodies import Body, BodyKind
from diorama.runtime.nodes.physics.joints import Joint, JointType
from diorama.runtime.physics.backend import JointSpec, MotionType
from diorama.runtime.physics.simulation.hinge_turns import HingeTurnCounter
from diorama.runtime.physics.simulation.motors import JointMotor, joint_rate_and_inertia
from diorama.runtime.physics.sync.body_registry import BodyRegistry
from diorama.runtime.physics.sync.joint_specs import build_joint_spec, in_engine_units
from diorama.runtime.scene.fields.affects import Affects

_MIN_SUBSTEPS = 4
_MAX_SUBSTEPS = 16
_ANCHOR_TOLERANCE_METRES = 1e-3


@dataclass
class _JointRecord:
    """The state of one joint. `bodies` lists the dynamic body first, which may be the joint's target."""

    bodies: tuple[Body, Body]
    rest_rotation: Array  # the first body's initial rotation, relative to the second
    spec: JointSpec | None = None
    handle: object = None
    motor: JointMotor = field(default_factory=JointMotor)

    @property
    def needs_substeps(self) -> bool:
        """Whether it needs substeps. Even a lone ball joint on a long arm stretches and loses its swing."""
        return self.spec is not None and (
            self.bodies[1].kind is BodyKind.DYNAMIC or self.spec.type is JointType.SPHERICAL
        )


class JointRegistry:
    """The joints of one physics world.

    A change to a joint or its bodies removes it from the backend, and it is recreated before the next step.
    """

    def __init__(self, colliders: BodyRegistry) -> None:
        self._colliders = colliders
        self._records: dict[Joint, _JointRecord] = {}
        self._by_body: dict[Body, dict[Joint, None]] = {}
        self._pending: dict[Joint, None] = {}
        self._released_bodies: dict[Body, None] = {}
        self._turn_counter = HingeTurnCounter([])

    def __len__(self) -> int:
        return len(self._records)

    @property
    def substeps(self) -> int:
        """The number of substeps that the joints need.

        In whole steps, a heavy load tears light links apart. Joint strength grows with the square of this number.
        """
        chained = (it.bodies for it in self._records.values() if it.needs_substeps)
        masses = [body.get("mass") for bodies in chained for body in bodies if body.kind is BodyKind.DYNAMIC]
        if not masses:
            return 1
        wanted = round(math.sqrt(max(masses) / min(masses)))
        return min(max(wanted, _MIN_SUBSTEPS), _MAX_SUBSTEPS)

    def attached_to(self, body: Body) -> list[Joint]:
        return list(self._by_body.get(body, ()))

    def add(self, joint: Joint) -> None:
        self.remove(joint)
        self._pending[joint] = None

    def remove(self, joint: Joint) -> None:
        self._invalidate(joint)
        self._pending.pop(joint)
        joint.counted_angle = None
        if record := self._records.pop(joint, None):
            for body in record.bodies:
                del self._by_body[body][joint]
                self._released_bodies[body] = None
                if not self._by_body[body]:
                    del self._by_body[body]

    def changed(self, joint: Joint, effects: Affects) -> None:
        if Affects.JOINT_BODIES in effects:
            self.add(joint)
        elif Affects.JOINT in effects:
            self._invalidate(joint)

    def invalidate_body(self, body: Body) -> None:
        """Queues a body's joints to be recreated. Call it before the body is changed, teleported or removed."""
        for joint in self._by_body.get(body, ()):
            self._invalidate(joint)

    def create_pending(self) -> None:
        """Creates the queued joints in the backend.

        Changing a body's motion type invalidates its other joints, so all motion types are set before any joint is
        made.
        """
        if not (self._pending or self._released_bodies):
            return
        for joint in list(self._pending):
            self._register(joint)
        linked = (self._records[joint].bodies for joint in self._pending if joint in self._records)
        for body in dict.fromkeys([*self._released_bodies, *chain.from_iterable(linked)]):
            self._update_motion_type(body)
        for joint in list(self._pending):
            if record := self._records.get(joint):
                self._create(joint, record)
        self._pending = {}
        self._released_bodies = {}
        self._turn_counter = HingeTurnCounter([it for it in self._records if it.is_hinge and it.bodies])

    def count_turns(self, poses: PoseTable) -> None:
        self._turn_counter.update(poses)

    def run_motors(self, dt: float) -> None:
        for joint, record in self._records.items():
            if record.spec and joint.has_free_axis and (joint.motor_speed or record.motor.force):
                speed = in_engine_units(joint, joint.motor_speed)
                force = record.motor.update_force(
                    speed, joint.motor_strength, *joint_rate_and_inertia(record.spec, self._colliders), dt
                )
                self._colliders.backend.set_motor(record.handle, speed, force)

    def _invalidate(self, joint: Joint) -> None:
        self._pending[joint] = None
        if (record := self._records.get(joint)) and record.spec:
            self._colliders.backend.remove_joint(record.handle)
            record.spec = None
            self._wake(record)

    def _wake(self, record: _JointRecord) -> None:
        for collider in filter(None, map(self._colliders.by_node.get, record.bodies)):
            self._colliders.backend.wake(collider.body)

    def _register(self, joint: Joint) -> None:
        if joint not in self._records and not joint.is_template and (bodies := joint.bodies):
            first, second = bodies if bodies[0].kind is BodyKind.DYNAMIC else bodies[::-1]
            rest_rotation = rotations.multiply(rotations.inverse(second.rigid_pose[3:]), first.rigid_pose[3:])
            self._records[joint] = _JointRecord((first, second), rest_rotation)
            for body in bodies:
                self._by_body.setdefault(body, {})[joint] = None
            if joint.is_distance_joint:
                joint.length = joint.length  # measured once, and not again when the joint is recreated
            self._snap_to_anchor(joint)

    def _snap_to_anchor(self, joint: Joint) -> None:
        """Moves a body that has no other joint onto its anchor. The solver would otherwise fling it there."""
        first, second = self._records[joint].bodies
        loose = [body for body in (first, second) if body.kind is BodyKind.DYNAMIC and len(self._by_body[body]) == 1]
        if loose and np.linalg.norm(joint.position_error) > _ANCHOR_TOLERANCE_METRES * first.scene_units_per_metre:
            pose = loose[0].rigid_pose
            pose[:3] += joint.position_error * (-1 if loose[0] is joint.parent else 1)
            joint.tree.poses.place_in_world(np.array([loose[0].pose_slot]), pose[None])
            if collider := self._colliders.by_node.get(loose[0]):
                self._colliders.teleport(collider)

    def _update_motion_type(self, body: Body) -> None:
        colliders = self._colliders
        if body.kind is BodyKind.DYNAMIC and (collider := colliders.by_node.get(body)):
            needs_multibody = any(
                joint.type in colliders.backend.multibody_joint_types for joint in self.attached_to(body)
            )
            colliders.set_motion_type(collider, MotionType.MULTIBODY if needs_multibody else MotionType.DYNAMIC)

    def _create(self, joint: Joint, record: _JointRecord) -> None:
        if spec := build_joint_spec(joint, record.bodies, record.rest_rotation, self._colliders):
            record.spec = spec
            record.handle = self._colliders.backend.add_joint(spec)
            self._wake(record)
