"""Keeps one engine joint for each joint node of a simulating world, and runs their motors."""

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

_FEWEST_SUBSTEPS, _MOST_SUBSTEPS = 4, 16
_FITS_METRES = 1e-3


@dataclass
class _Link:
    """`bodies` has the dynamic one first, which may be the target."""

    bodies: tuple[Body, Body]
    weld: Array  # the first's rotation as the second had it at the start
    spec: NewJoint | None = None
    handle: object = None
    motor: Motor = field(default_factory=Motor)

    @property
    def needs_substeps(self) -> bool:
        """Even alone, a ball joint on a long arm stretches and loses its swing."""
        return self.spec is not None and (self.bodies[1].kind is Kind.DYNAMIC or self.spec.type is JointType.SPHERICAL)


class Joints:
    """Any change to a joint or its bodies takes it out of the engine, and it is made again before the next step."""

    def __init__(self, colliders: Colliders) -> None:
        self._colliders = colliders
        self._links: dict[Joint, _Link] = {}
        self._on: dict[Body, dict[Joint, None]] = {}
        self._pending: dict[Joint, None] = {}
        self._freed: dict[Body, None] = {}

    @property
    def substeps(self) -> int:
        """A heavy load tears light links apart in whole steps. Their strength grows with the square of this."""
        chained = (it.bodies for it in self._links.values() if it.needs_substeps)
        masses = [body.get("mass") for bodies in chained for body in bodies if body.kind is Kind.DYNAMIC]
        return min(max(round(math.sqrt(max(masses) / min(masses))), _FEWEST_SUBSTEPS), _MOST_SUBSTEPS) if masses else 1

    def on(self, body: Body) -> list[Joint]:
        return list(self._on.get(body, ()))

    def add(self, joint: Joint) -> None:
        self.remove(joint)
        self._pending[joint] = None

    def remove(self, joint: Joint) -> None:
        self._loosen(joint)
        self._pending.pop(joint)
        if link := self._links.pop(joint, None):
            for body in link.bodies:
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
        """Call it before a body is changed, moved by hand or removed."""
        for joint in self._on.get(body, ()):
            self._loosen(joint)

    def make_pending(self) -> None:
        """Recasting a body disturbs its other joints, so that is done for all before any is made."""
        for joint in list(self._pending):
            self._link(joint)
        linked = (self._links[joint].bodies for joint in self._pending if joint in self._links)
        for body in dict.fromkeys([*self._freed, *chain.from_iterable(linked)]):
            self._cast(body)
        for joint in list(self._pending):
            if link := self._links.get(joint):
                self._make(joint, link)
        self._pending, self._freed = {}, {}

    def run_motors(self, dt: float) -> None:
        for joint, link in self._links.items():
            if link.spec and joint.has_freedom and (joint.motor_speed or link.motor.force):
                speed = in_engine_units(joint, joint.motor_speed)
                force = link.motor.push(speed, joint.motor_strength, *motion_along(link.spec, self._colliders), dt)
                self._colliders.engine.drive(link.handle, speed, force)

    def _loosen(self, joint: Joint) -> None:
        self._pending[joint] = None
        if (link := self._links.get(joint)) and link.spec:
            self._colliders.engine.unjoin(link.handle)
            link.spec = None
            self._wake(link)

    def _wake(self, link: _Link) -> None:
        for collider in filter(None, map(self._colliders.by_node.get, link.bodies)):
            self._colliders.engine.wake(collider.body)

    def _link(self, joint: Joint) -> None:
        if joint not in self._links and not joint.is_template and (bodies := joint.bodies):
            first, second = bodies if bodies[0].kind is Kind.DYNAMIC else bodies[::-1]
            weld = rotations.multiply(rotations.inverse(second.rigid_pose[3:]), first.rigid_pose[3:])
            self._links[joint] = _Link((first, second), weld)
            for body in bodies:
                self._on.setdefault(body, {})[joint] = None
            if joint.is_tether:
                joint.values["length"] = joint.length  # measured once, and not again when it is remade
            self._snap(joint)

    def _snap(self, joint: Joint) -> None:
        """Moves a body that nothing else holds onto its anchor. The solver would fling it there."""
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
            needs_link = any(joint.type in colliders.engine.needs_links for joint in self.on(body))
            colliders.recast(collider, Role.LINKED if needs_link else Role.FREE)

    def _make(self, joint: Joint, link: _Link) -> None:
        if spec := describe_joint(joint, link.bodies, link.weld, self._colliders):
            link.spec, link.handle = spec, self._colliders.engine.join(spec)
            self._wake(link)
