"""Keeps one engine joint for each joint node of a simulating world, and runs their motors."""

import math
from dataclasses import dataclass

import numpy as np

from runtime.geometry import rotations
from runtime.geometry.poses import compose, invert
from runtime.geometry.rotations import IDENTITY, Array, cross, in_3d
from runtime.nodes.bodies import Body, Kind
from runtime.nodes.joints import Joint, JointType
from runtime.physics.colliders import Colliders
from runtime.physics.engine import NewJoint, Role

_FEWEST_SUBSTEPS, _MOST_SUBSTEPS = 4, 16
_FITS_METRES = 1e-3
_SHORTEST = 1e-3


@dataclass
class _Link:
    """`bodies` has the dynamic one first, which may be the target."""

    bodies: tuple[Body, Body]
    weld: Array  # the first's rotation as the second had it at the start
    spec: NewJoint | None = None
    handle: object = None
    rate: float = 0.0  # at the last step, as is the motor's force
    force: float = 0.0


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
        chained = (it.bodies for it in self._links.values() if it.spec and it.bodies[1].kind is Kind.DYNAMIC)
        masses = [body.get("mass") for bodies in chained for body in bodies]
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
        for body in self._freed | dict.fromkeys(
            body for it in self._pending if it in self._links for body in self._links[it].bodies
        ):
            self._cast(body)
        for joint in list(self._pending):
            if link := self._links.get(joint):
                self._make(joint, link)
        self._pending, self._freed = {}, {}

    def run_motors(self, dt: float) -> None:
        """A motor accelerates by its strength times the speed that will be lacking at the end of the step.

        The load is not known until then, so it is taken to be what it was in the last step.
        """
        for joint, link in self._links.items():
            if link.spec and joint.has_freedom and (joint.motor_speed or link.force):
                rate, inertia = self._motion(link.spec)
                speed, firmness = _in_engine_units(joint, joint.motor_speed), joint.motor_strength * dt
                coasting = 2 * rate - link.rate if link.force else rate
                force = (inertia / dt * (speed - coasting) + link.force) * firmness / (1 + firmness)
                link.rate, link.force = rate, force if speed else 0.0
                self._colliders.engine.drive(link.handle, speed, link.force)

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
        """A target with no collider is a place in the world, unless it is a dynamic body, which physics skips."""
        first, second = map(self._colliders.by_node.get, link.bodies)
        other, kind, sense = link.bodies[1], JointType(joint.type), 1 if link.bodies[0] is joint.parent else -1
        is_missing = other not in other.tree or (second is None and (other.kind is Kind.DYNAMIC or other.is_template))
        if first is None or not first.role.is_free or is_missing or not joint.bodies or not joint.local_axis.any():
            return
        own, target = [in_3d(joint.anchor), in_3d(joint.target_anchor)][::sense]
        on_first, on_second = (
            np.array([*own, *IDENTITY]),
            np.array([*target, *(IDENTITY if joint.is_hinge else link.weld)]),
        )
        frames = (
            compose(invert(np.array(first.placed.frame)), on_first),
            compose(invert(np.array(second.placed.frame)) if second else other.rigid_pose, on_second),
        )
        if kind in (JointType.FIXED, JointType.PRISMATIC):  # any point will do, and a long lever would make it shake
            centre = np.array([*invert(frames[0])[:3], *IDENTITY])
            frames = (compose(frames[0], centre), compose(frames[1], centre))
        spec = NewJoint(
            kind, first.body, second.body if second else None, frames, joint.collide, joint.local_axis * sense
        )
        if joint.has_freedom:
            position = _in_engine_units(joint, joint.position)
            limits = tuple(sorted(_in_engine_units(joint, limit) for limit in joint.limits))
            spec = spec._replace(position=position, rate=self._motion(spec)[0], limits=limits)
        elif joint.is_tether:
            spec = spec._replace(length=max(joint.length, _SHORTEST), stiffness=joint.stiffness, damping=joint.damping)
        link.spec, link.handle = spec, self._colliders.engine.join(spec)
        self._wake(link)

    def _motion(self, spec: NewJoint) -> tuple[float, float]:
        """The rate of a hinge or slide, and the inertia that a force along it meets."""
        engine = self._colliders.engine
        heft = engine.heft(spec.first)
        frame = compose(heft.pose, spec.frames[0])
        axis, relative = rotations.rotate(frame[3:], spec.axis), np.concatenate(engine.velocity(spec.first))

        def per_unit(centre: Array) -> Array:
            turns = spec.type is JointType.REVOLUTE
            return np.concatenate([cross(axis, centre - frame[:3]), axis] if turns else [axis, np.zeros(3)])

        momentum = heft.inertia @ per_unit(heft.centre)
        own = inertia = max(float(momentum @ per_unit(heft.centre)), 1e-9)
        if spec.second is not None:
            linear, angular = engine.velocity(spec.second)
            centre = engine.poses([spec.second])[0, :3]
            relative -= np.concatenate([linear + cross(angular, heft.centre - centre), angular])
            if self._colliders.by_body[spec.second].role.is_free:
                other = float(per_unit(centre) @ engine.heft(spec.second).inertia @ per_unit(centre))
                inertia = own * other / (own + other) if other else own
        return float(momentum @ relative) / own, inertia


def _in_engine_units(joint: Joint, value: float) -> float:
    return math.radians(value) if joint.is_hinge else value
