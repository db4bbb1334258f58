"""Keeps one backend joint for each joint node of a simulating world, and runs their motors."""

import math
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from runtime.geometry import rotations
from runtime.geometry.rotations import Array
from runtime.nodes.bodies import Body, Kind
from runtime.nodes.joints import Joint, JointType
from runtime.physics.colliders import Colliders
from runtime.physics.engine import NewJoint, Role
from runtime.physics.joint_specs import describe_joint, in_engine_units
from runtime.physics.motors import Motor, motion_along

_FEWEST_SUBSTEPS = 4
_MOST_SUBSTEPS = 16
_FITS_METRES = 1e-3


@dataclass
class _Link:
    """The state of one joint. `bodies` lists the dynamic body first, which may be the joint's target."""

    bodies: tuple[Body, Body]
    weld: Array  # the first body's initial rotation, relative to the second
    spec: NewJoint | None = None
    handle: object = None
    motor: Motor = field(default_factory=Motor)

    @property
    def needs_substeps(self) -> bool:
        """Whether it needs substeps. Even a lone ball joint on a long arm stretches and loses its swing."""
        return self.spec is not None and (self.bodies[1].kind is Kind.DYNAMIC or self.spec.type is JointType.SPHERICAL)


class Joints:
    """The joints of one physics world.

    A change to a joint or its bodies removes it from the backend, and it is recreated before the next step.
    """

    def __init__(self, colliders: Colliders) -> None:
        self._colliders = colliders
        self._links: dict[Joint, _Link] = {}
        self._on: dict[Body, dict[Joint, None]] = {}
        self._pending: dict[Joint, None] = {}
        self._freed: dict[Body, None] = {}

    @property
    def substeps(self) -> int:
        """The number of substeps that the joints need.

        In whole steps, a heavy load tears light links apart. Joint strength grows with the square of this number.
        """
        chained = (it.bodies for it in self._links.values() if it.needs_substeps)
        masses = [body.get("mass") for bodies in chained for body in bodies if body.kind is Kind.DYNAMIC]
        if not masses:
            return 1
        wanted = round(math.sqrt(max(masses) / min(masses)))
        return min(max(wanted, _FEWEST_SUBSTEPS), _MOST_SUBSTEPS)

    def on(self, body: Body) -> list[Joint]:
        return list(self._on.get(body, ()))

    def add(self, joint: Joint) -> None:
        self.remove(joint)
        self._pending[joint] = None

    def remove(self, joint: Joint) -> None:
        self._loosen(joint)
        self._pending.pop(joint)
        if record := self._links.pop(joint, None):
            for body in record.bodies:
                del self._on[body][joint]
                self._freed[body] = None
                if not self._on[body]:
                    del self._on[body]

    def changed(self, joint: Joint, prop: str) -> None:
        if prop in ("target", "type"):
            self.add(joint)
        elif prop not in ("motorSpeed", "motorStrength"):
            self._loosen(joint)

    def disturbed(self, body: Body) -> None:
        """Queues a body's joints to be recreated. Call it before the body is changed, teleported or removed."""
        for joint in self._on.get(body, ()):
            self._loosen(joint)

    def make_pending(self) -> None:
        """Creates the queued joints in the backend.

        Changing a body's motion type invalidates its other joints, so all motion types are set before any joint is
        made.
        """
        for joint in list(self._pending):
            self._link(joint)
        linked = (self._links[joint].bodies for joint in self._pending if joint in self._links)
        for body in dict.fromkeys([*self._freed, *chain.from_iterable(linked)]):
            self._cast(body)
        for joint in list(self._pending):
            if record := self._links.get(joint):
                self._make(joint, record)
        self._pending = {}
        self._freed = {}

    def run_motors(self, dt: float) -> None:
        for joint, record in self._links.items():
            if record.spec and joint.has_freedom and (joint.motor_speed or record.motor.force):
                speed = in_engine_units(joint, joint.motor_speed)
                force = record.motor.push(speed, joint.motor_strength, *motion_along(record.spec, self._colliders), dt)
                self._colliders.engine.drive(record.handle, speed, force)

    def _loosen(self, joint: Joint) -> None:
        self._pending[joint] = None
        if (record := self._links.get(joint)) and record.spec:
            self._colliders.engine.unjoin(record.handle)
            record.spec = None
            self._wake(record)

    def _wake(self, record: _Link) -> None:
        for collider in filter(None, map(self._colliders.by_node.get, record.bodies)):
            self._colliders.engine.wake(collider.body)

    def _link(self, joint: Joint) -> None:
        if joint not in self._links and not joint.is_template and (bodies := joint.bodies):
            first, second = bodies if bodies[0].kind is Kind.DYNAMIC else bodies[::-1]
            rest_rotation = rotations.multiply(rotations.inverse(second.rigid_pose[3:]), first.rigid_pose[3:])
            self._links[joint] = _Link((first, second), rest_rotation)
            for body in bodies:
                self._on.setdefault(body, {})[joint] = None
            if joint.is_tether:
                joint.values["length"] = joint.length  # measured once, and not again when the joint is recreated
            self._snap(joint)

    def _snap(self, joint: Joint) -> None:
        """Moves a body that has no other joint onto its anchor. The solver would otherwise fling it there."""
        first, second = self._links[joint].bodies
        loose = [body for body in (first, second) if body.kind is Kind.DYNAMIC and len(self._on[body]) == 1]
        if loose and np.linalg.norm(joint.misfit) > _FITS_METRES * first.metre:
            pose = loose[0].rigid_pose
            pose[:3] += joint.misfit * (-1 if loose[0] is joint.parent else 1)
            joint.tree.poses.place(np.array([loose[0].slot]), pose[None])
            if collider := self._colliders.by_node.get(loose[0]):
                self._colliders.teleport(collider)

    def _cast(self, body: Body) -> None:
        colliders = self._colliders
        if body.kind is Kind.DYNAMIC and (collider := colliders.by_node.get(body)):
            needs_multibody = any(joint.type in colliders.engine.needs_links for joint in self.on(body))
            colliders.recast(collider, Role.LINKED if needs_multibody else Role.FREE)

    def _make(self, joint: Joint, record: _Link) -> None:
        if spec := describe_joint(joint, record.bodies, record.weld, self._colliders):
            record.spec = spec
            record.handle = self._colliders.engine.join(spec)
            self._wake(record)
