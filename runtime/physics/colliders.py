"""Keeps one backend body for each body node, at the pose that the scene tree gives it."""

import itertools
from collections.abc import Callable, Iterator

import numpy as np

from runtime.geometry.instances import Instances, instance_matrices
from runtime.geometry.outlines import Outline
from runtime.geometry.poses import Poses, compose
from runtime.geometry.rotations import Array, in_3d, transform_points
from runtime.geometry.shapes import PlacedShape
from runtime.nodes.bodies import Body, Kind, RigidBody, Surface
from runtime.physics.engine import Engine, NewBody, Role, Traits
from runtime.physics.queries import Collider

KINDS = list(Kind)  # a wireframe's instance data holds its kind's index in this list, after its colour
WIRE_COLORS = {
    "static": (0.36, 0.95, 0.50),
    "dynamic": (1.0, 0.80, 0.20),
    "character": (0.90, 0.45, 1.0),
    "area": (0.20, 0.85, 1.0),
    "disabled": (0.62, 0.62, 0.66),
}
_WAKE_METRES = 0.05
_ROLES = {Kind.STATIC: Role.FIXED, Kind.DYNAMIC: Role.FREE, Kind.CHARACTER: Role.DRIVEN, Kind.AREA: Role.SENSOR}


class Colliders:
    """The bodies of one physics world. Wireframes are drawn at `poses`, which hold only what the backend reported."""

    def __init__(self, backend: Engine) -> None:
        self.engine = backend
        self.poses = Poses()
        self.wires: Instances[Outline, Body] = Instances()
        self.by_node: dict[Body, Collider] = {}
        self.by_body: dict[int, Collider] = {}
        self.by_kind: dict[Kind, dict[Collider, None]] = {kind: {} for kind in Kind}
        self.revision = 0  # increases when a collider is added, removed, moved within its body or made bouncy
        self.has_stepped = False  # until then nothing can be asleep
        self.disturbed: Callable[[Body], None] = lambda _: None  # called before anything but the solver changes a body
        self._serials = itertools.count()

    def __iter__(self) -> Iterator[Collider]:
        return iter(self.by_node.values())

    def add(self, shaped: list[tuple[Body, PlacedShape]]) -> None:
        if not shaped:
            return
        poses = _wanted_poses(shaped).tolist()
        specs = [
            NewBody(placed.shape, _ROLES[node.kind], pose, _traits(node))
            for (node, placed), pose in zip(shaped, poses, strict=True)
        ]
        added = []
        for (node, placed), spec, body in zip(shaped, specs, self.engine.add(specs), strict=True):
            collider = Collider(node, placed, spec.role, body, self.poses.allocate(), next(self._serials))
            self.by_node[node] = self.by_body[body] = collider
            self.by_kind[node.kind][collider] = None
            self._wire(collider)
            added.append(collider)
        self.read_back(added, blend=False)
        if self.has_stepped:
            for collider in added:
                self.wake_around(collider)
        self.revision += 1

    def discard(self, node: Body) -> None:
        self.disturbed(node)
        if collider := self.by_node.pop(node, None):
            self.wake_around(collider)
            del self.by_body[collider.body], self.by_kind[node.kind][collider]
            self.engine.remove(collider.body)
            self.poses.release(collider.slot)
            self.wires.discard(node)
            self.revision += 1

    def configure(self, collider: Collider) -> None:
        self.disturbed(collider.node)
        self.wake_around(collider)
        self.engine.configure(collider.body, _traits(collider.node))
        if collider.node.values.get("restitution"):
            self.revision += 1
        self._wire(collider)

    def recast(self, collider: Collider, motion_type: Role) -> None:
        """Recreates the backend body with another motion type, keeping its pose and velocity."""
        if collider.role is motion_type:
            return
        self.disturbed(collider.node)
        velocity = self.engine.velocity(collider.body)
        self.engine.remove(self.by_body.pop(collider.body).body)
        spec = NewBody(collider.placed.shape, motion_type, self.pose_of(collider).tolist(), _traits(collider.node))
        (collider.body,) = self.engine.add([spec])
        collider.role = motion_type
        self.by_body[collider.body] = collider
        self.engine.set_velocity(collider.body, *velocity)
        self.revision += 1

    def teleport(self, collider: Collider, blend: bool = False) -> None:
        self.disturbed(collider.node)
        self.wake_around(collider)
        self.follow_nodes([collider], blend)

    def wake_around(self, *colliders: Collider) -> None:
        """Wakes the bodies near these colliders.

        Neither backend wakes every sleeping body whose support changes or is removed.
        """
        solids = [it for it in colliders if it.role is not Role.SENSOR]
        if not (self.has_stepped and solids and self.by_kind[Kind.DYNAMIC]):
            return
        margin = np.array([[-1], [1]]) * _WAKE_METRES * solids[0].node.metre
        boxes = np.array([self.engine.bounds(it.body) for it in solids]) + margin
        for body in self.engine.within(boxes[:, 0].min(axis=0).tolist(), boxes[:, 1].max(axis=0).tolist()):
            if self.by_body[body].role.is_free:
                low, high = self.engine.bounds(body)
                if len(boxes) == 1 or ((boxes[:, 0] <= high) & (boxes[:, 1] >= low)).all(axis=1).any():
                    self.engine.wake(body)

    def reframe(self, collider: Collider, placed: PlacedShape) -> None:
        """Moves a collider's unchanged shape to another pose inside its body."""
        if placed != collider.placed:
            collider.placed = placed
            self.teleport(collider, blend=True)
            self.revision += 1

    def amend(self, collider: Collider, placed: PlacedShape) -> bool:
        """Changes a collider's shape without recreating its body, and returns whether that was possible.

        The frame must be the same, and the backend must be able to derive the new shape from the old one.
        """
        if placed.frame != collider.placed.frame or not self.engine.amend(collider.body, placed.shape):
            return False
        collider.placed = placed
        self.wake_around(collider)
        self._wire(collider)
        self.revision += 1
        return True

    def wanted_poses(self, colliders: list[Collider]) -> Array:
        return _wanted_poses([(collider.node, collider.placed) for collider in colliders])

    def follow_nodes(self, colliders: list[Collider], blend: bool = True) -> None:
        if colliders:
            wanted = self.wanted_poses(colliders)
            shifts = np.abs(wanted - self.poses.local(np.array([it.slot for it in colliders]))).max(axis=1)
            for collider, pose in zip(colliders, wanted.tolist(), strict=True):
                self.engine.set_pose(collider.body, pose)
            self.wake_around(*itertools.compress(colliders, shifts > 1e-6))
            self.read_back(colliders, blend)

    def read_back(self, colliders: list[Collider], blend: bool = True) -> None:
        slots = np.array([collider.slot for collider in colliders])
        self.poses.place(slots, self.engine.poses([collider.body for collider in colliders]))
        if not blend:
            self.poses.skip_blend(slots)

    def pose_of(self, collider: Collider) -> Array:
        return self.poses.local(collider.slot)

    def segments(self, node: Body) -> Array:
        """Returns the segments of a body's wireframe in world space, from the same rows that are drawn."""
        ((wireframe, rows),) = self.wires.rows([node]).items()
        return transform_points(instance_matrices(rows, self.poses.matrices)[0], wireframe.segments)

    def move_to(self, backend: Engine) -> None:
        """Recreates every body in another backend, and closes the old one."""
        shaped = [(collider.node, collider.placed) for collider in self]
        for node, _ in shaped:
            self.discard(node)
        self.engine.close()
        self.engine = backend
        self.add(shaped)

    def _wire(self, collider: Collider) -> None:
        wireframe, scale = collider.placed.shape.outline()
        color = WIRE_COLORS[collider.node.kind.value if collider.node.enabled else "disabled"]
        self.wires.put(collider.node, wireframe, collider.slot, scale, (*color, 1.0, KINDS.index(collider.node.kind)))


def _wanted_poses(shaped: list[tuple[Body, PlacedShape]]) -> Array:
    rigid = shaped[0][0].tree.poses.rigid[[node.slot for node, _ in shaped]]
    return compose(rigid, np.array([placed.frame for _, placed in shaped]))


def _traits(node: Body) -> Traits:
    params = Traits(enabled=node.enabled, one_way=node.collider.get("oneWay", False))
    if isinstance(node, Surface):
        params = params._replace(friction=node.friction, restitution=node.restitution)
    if isinstance(node, RigidBody):
        params = params._replace(
            mass=node.mass,
            gravity_scale=node.gravity_scale,
            fixed_rotation=node.fixed_rotation,
            linear_damping=node.linear_damping,
            angular_damping=node.angular_damping,
        )
    return params


def written_velocity(node: Body, prop: str) -> Array:
    """Returns a velocity prop as it was last written, as a 3D vector. A 2D angular velocity is about z."""
    value = node.values.get(prop, node.fields[prop].default)
    return np.array(in_3d(value) if isinstance(value, tuple | list) else (0.0, 0.0, value))
