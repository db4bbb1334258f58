"""Keeps one engine body for each body node, where the tree says it is."""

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

KINDS = list(Kind)  # a wire's paint has its kind's place here, after its colour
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
    """`wires` are drawn at `poses`, which only ever hold what the engine answered."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self.poses = Poses()
        self.wires: Instances[Outline, Body] = Instances()
        self.by_node: dict[Body, Collider] = {}
        self.by_body: dict[int, Collider] = {}
        self.by_kind: dict[Kind, dict[Collider, None]] = {kind: {} for kind in Kind}
        self.revision = 0  # grows when a collider comes, goes, changes its frame or is made bouncy
        self.has_stepped = False  # until then nothing can be asleep
        self.disturbed: Callable[[Body], None] = lambda _: None  # called before a body is changed by hand
        self._serials = itertools.count()

    def __iter__(self) -> Iterator[Collider]:
        return iter(self.by_node.values())

    def add(self, shaped: list[tuple[Body, PlacedShape]]) -> None:
        if not shaped:
            return
        added, wanted = [], zip(shaped, _wanted_poses(shaped).tolist(), strict=True)
        new = [NewBody(placed.shape, _ROLES[node.kind], pose, _traits(node)) for (node, placed), pose in wanted]
        for (node, placed), (_, role, _, _), body in zip(shaped, new, self.engine.add(new), strict=True):
            collider = Collider(node, placed, role, body, self.poses.allocate(), next(self._serials))
            self.by_node[node] = self.by_body[body] = collider
            self.by_kind[node.kind][collider] = None
            self._wire(collider)
            added.append(collider)
        self.read_back(added, blend=False)
        for collider in added if self.has_stepped else ():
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
        self.revision += bool(collider.node.values.get("restitution"))
        self._wire(collider)

    def recast(self, collider: Collider, role: Role) -> None:
        """Makes its engine body again for another role, in the same place and motion."""
        if collider.role is role:
            return
        self.disturbed(collider.node)
        velocity = self.engine.velocity(collider.body)
        self.engine.remove(self.by_body.pop(collider.body).body)
        new = NewBody(collider.placed.shape, role, self.pose_of(collider).tolist(), _traits(collider.node))
        (collider.body,), collider.role = self.engine.add([new]), role
        self.by_body[collider.body] = collider
        self.engine.set_velocity(collider.body, *velocity)
        self.revision += 1

    def teleport(self, collider: Collider, blend: bool = False) -> None:
        self.disturbed(collider.node)
        self.wake_around(collider)
        self.follow_nodes([collider], blend)

    def wake_around(self, *colliders: Collider) -> None:
        """Neither engine wakes every sleeper whose support changes or goes."""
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
        """The same shape, somewhere else inside its body."""
        if placed != collider.placed:
            collider.placed = placed
            self.teleport(collider, blend=True)
            self.revision += 1

    def amend(self, collider: Collider, placed: PlacedShape) -> bool:
        """Another shape in the same frame, where the engine can make it from the old one. Whether it could."""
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
        """A body's wireframe in the world, from the same rows that are drawn."""
        ((outline, rows),) = self.wires.rows([node]).items()
        return transform_points(instance_matrices(rows, self.poses.matrices)[0], outline.segments)

    def move_to(self, engine: Engine) -> None:
        """Makes every body again in another engine, and closes the old one."""
        shaped = [(collider.node, collider.placed) for collider in self]
        for node, _ in shaped:
            self.discard(node)
        self.engine.close()
        self.engine = engine
        self.add(shaped)

    def _wire(self, collider: Collider) -> None:
        outline, scale = collider.placed.shape.outline()
        color = WIRE_COLORS[collider.node.kind.value if collider.node.enabled else "disabled"]
        self.wires.put(collider.node, outline, collider.slot, scale, (*color, 1.0, KINDS.index(collider.node.kind)))


def _wanted_poses(shaped: list[tuple[Body, PlacedShape]]) -> Array:
    rigid = shaped[0][0].tree.poses.rigid[[node.slot for node, _ in shaped]]
    return compose(rigid, np.array([placed.frame for _, placed in shaped]))


def _traits(node: Body) -> Traits:
    traits = Traits(enabled=node.enabled, one_way=node.collider.get("oneWay", False))
    if isinstance(node, Surface):
        traits = traits._replace(friction=node.friction, restitution=node.restitution)
    if isinstance(node, RigidBody):
        traits = traits._replace(
            mass=node.mass,
            gravity_scale=node.gravity_scale,
            fixed_rotation=node.fixed_rotation,
            linear_damping=node.linear_damping,
            angular_damping=node.angular_damping,
        )
    return traits


def written_velocity(node: Body, prop: str) -> Array:
    """A velocity prop as it was last written, in 3D. A 2D spin is about z."""
    value = node.values.get(prop, node.fields[prop].default)
    return np.array(in_3d(value) if isinstance(value, tuple | list) else (0.0, 0.0, value))
