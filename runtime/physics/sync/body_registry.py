"""Keeps one backend body for each body node, at the pose that the scene tree gives it."""

import itertools
import math
from collections.abc import Callable, Iterator

import numpy as np

from diorama.runtime.geometry.instances import InstanceTable, instance_matrices
from diorama.runtime.geometry.poses import PoseTable, compose
from diorama.runtime.geometry.rotations import Array, in_3d, stacked, transform_points
from diorama.runtime.geometry.shapes import PlacedShape
from diorama.runtime.geometry.wireframes import Wireframe
from diorama.runtime.nodes.physics.bodies import Body, BodyKind, PhysicsMaterialBody, RigidBody
from diorama.runtime.nodes.physics.collision_layers import Layers
from diorama.runtime.physics.backend import BodyParams, BodySpec, MotionType, PhysicsBackend
from diorama.runtime.physics.collision_object import CollisionObject
from diorama.runtime.physics.rounded_box import RoundedBox
from diorama.runtime.scene.steps import Steps, run_to_end

BODY_KINDS = list(BodyKind)  # a wireframe's instance data holds its kind's index in this list, after its colour
WIREFRAME_COLORS = {
    "static": (0.36, 0.95, 0.50),
    "dynamic": (1.0, 0.80, 0.20),
    "character": (0.90, 0.45, 1.0),
    "area": (0.20, 0.85, 1.0),
    "disabled": (0.62, 0.62, 0.66),
}
MAX_METRES_PER_SECOND = 2000.0  # Bullet takes a body out of the simulation for good if it moves absurdly far in a step
_MAX_RADIANS_PER_SECOND = 2000.0
_WAKE_MARGIN_METRES = 0.05
_MOTION_TYPES = {
    BodyKind.STATIC: MotionType.STATIC,
    BodyKind.DYNAMIC: MotionType.DYNAMIC,
    BodyKind.CHARACTER: MotionType.KINEMATIC,
    BodyKind.AREA: MotionType.SENSOR,
}


class BodyRegistry:
    """The bodies of one physics world. Wireframes are drawn at `poses`, which hold only what the backend reported."""

    def __init__(self, backend: PhysicsBackend) -> None:
        self.backend = backend
        self.poses = PoseTable()
        self.wireframes: InstanceTable[Wireframe, Body] = InstanceTable()
        self.by_node: dict[Body, CollisionObject] = {}
        self.by_body: dict[int, CollisionObject] = {}
        self.by_slot: dict[int, CollisionObject] = {}
        self.by_kind: dict[BodyKind, dict[CollisionObject, None]] = {kind: {} for kind in BodyKind}
        # A wireframe's instance data holds, after its kind, the index here of its layers and of whether it is enabled.
        self.layer_sets: dict[tuple[Layers, bool], int] = {}
        self.mesh_area_count = 0
        self.revision = 0  # increases when a collider is added, removed, moved within its body or made bouncy
        self.has_stepped = False  # until then nothing can be asleep
        # It is called before anything but the solver changes a body in a way that its joints depend on.
        self.before_change: Callable[[Body], None] = lambda _: None
        self._serials = itertools.count()
        self._altered_slots: set[int] = set()
        self._rounded_boxes: dict[int, tuple[int, RoundedBox]] = {}  # by slot, with the version of the pose

    def __iter__(self) -> Iterator[CollisionObject]:
        return iter(self.by_node.values())

    def mark_altered(self, collider: CollisionObject) -> None:
        """Notes that something other than its pose has changed what a body may touch."""
        self._altered_slots.add(collider.slot)
        self._rounded_boxes.pop(collider.slot, None)

    def take_altered_slots(self) -> set[int]:
        """Returns the slots of the bodies that were added, removed or altered since the last call."""
        altered, self._altered_slots = self._altered_slots, set()
        return altered

    def add(self, shaped: list[tuple[Body, PlacedShape]]) -> Steps[None]:
        if not shaped:
            return
        specs = []
        for (node, placed), pose in zip(shaped, _target_poses(shaped).tolist(), strict=True):
            specs.append(BodySpec(placed.shape, _MOTION_TYPES[node.kind], pose, _body_params(node)))
            yield
        bodies = yield from self.backend.add_in_steps(specs)
        added = []
        for (node, placed), spec, body in zip(shaped, specs, bodies, strict=True):
            slot, serial = self.poses.allocate(), next(self._serials)
            collider = CollisionObject(node, placed, spec.motion_type, spec.params, body, slot, serial, spec.pose[:3])
            self.by_node[node] = self.by_body[body] = self.by_slot[slot] = collider
            self.by_kind[node.kind][collider] = None
            self.mesh_area_count += collider.is_mesh_area
            self._update_wireframe(collider)
            self.mark_altered(collider)
            added.append(collider)
            yield
        self.read_back(added, blend=False)
        if self.has_stepped:
            for collider in added:
                self.wake_around(collider)
        self.revision += 1

    def discard(self, node: Body) -> None:
        self.before_change(node)
        if collider := self.by_node.pop(node, None):
            self.wake_around(collider)
            del self.by_body[collider.body], self.by_slot[collider.slot], self.by_kind[node.kind][collider]
            self.mark_altered(collider)
            self.backend.remove(collider.body)
            self.mesh_area_count -= collider.is_mesh_area
            self.poses.release(collider.slot)
            self.wireframes.discard(node)
            self.revision += 1

    def configure(self, collider: CollisionObject) -> None:
        """Gives the backend a body's current parameters. Its joints are recreated only if they depend on the change."""
        old, new = collider.params, _body_params(collider.node)
        if new == old:
            self._update_wireframe(collider)  # the order of its layers picks its colour
            return
        if (new.mass, new.fixed_rotation, new.enabled) != (old.mass, old.fixed_rotation, old.enabled):
            self.before_change(collider.node)
        self.wake_around(collider)
        collider.params = new
        self.backend.configure(collider.body, new)
        self.mark_altered(collider)
        if collider.node.values.get("restitution"):
            self.revision += 1
        self._update_wireframe(collider)

    def set_motion_type(self, collider: CollisionObject, motion_type: MotionType) -> None:
        """Recreates the backend body with another motion type, keeping its pose and velocity."""
        if collider.motion_type is motion_type:
            return
        self.before_change(collider.node)
        velocity = self.backend.velocity(collider.body)
        self.backend.remove(self.by_body.pop(collider.body).body)
        spec = BodySpec(collider.placed.shape, motion_type, self.pose_of(collider).tolist(), collider.params)
        (collider.body,) = self.backend.add([spec])
        collider.motion_type = motion_type
        self.by_body[collider.body] = collider
        self.backend.set_velocity(collider.body, *velocity)
        self.mark_altered(collider)
        self.revision += 1

    def teleport(self, collider: CollisionObject, blend: bool = False) -> None:
        self.before_change(collider.node)
        self.wake_around(collider)
        self.move_to_nodes([collider], blend)

    def wake_around(self, *colliders: CollisionObject) -> None:
        """Wakes the bodies near these colliders.

        Neither backend wakes every sleeping body whose support changes or is removed.
        """
        solids = [it for it in colliders if it.motion_type is not MotionType.SENSOR]
        if not (self.has_stepped and solids and self.by_kind[BodyKind.DYNAMIC]):
            return
        margin = np.array([[-1], [1]]) * _WAKE_MARGIN_METRES * solids[0].node.scene_units_per_metre
        boxes = np.array([self.backend.bounds(it.body) for it in solids]) + margin
        if len(dynamic := self.by_kind[BodyKind.DYNAMIC]) < len(boxes):  # a scattered crowd spans the whole level
            candidates = [it.body for it in dynamic]
        else:
            candidates = self.backend.query_aabb(boxes[:, 0].min(axis=0).tolist(), boxes[:, 1].max(axis=0).tolist())
        for body in candidates:
            if self.by_body[body].motion_type.is_dynamic:
                low, high = self.backend.bounds(body)
                if len(boxes) == 1 or ((boxes[:, 0] <= high) & (boxes[:, 1] >= low)).all(axis=1).any():
                    self.backend.wake(body)

    def set_shape_frame(self, collider: CollisionObject, placed: PlacedShape) -> None:
        """Moves a collider's unchanged shape to another pose inside its body."""
        if placed != collider.placed:
            collider.placed = placed
            self.teleport(collider, blend=True)
            self.revision += 1

    def update_shape(self, collider: CollisionObject, placed: PlacedShape) -> bool:
        """Changes a collider's shape without recreating its body, and returns whether that was possible.

        The frame must be the same, and the backend must be able to derive the new shape from the old one.
        """
        if placed.frame != collider.placed.frame or not self.backend.update_shape(collider.body, placed.shape):
            return False
        collider.placed = placed
        self.mark_altered(collider)
        self.wake_around(collider)
        self._update_wireframe(collider)
        self.revision += 1
        return True

    def target_poses(self, colliders: list[CollisionObject]) -> Array:
        return _target_poses([(collider.node, collider.placed) for collider in colliders])

    def move_to_nodes(self, colliders: list[CollisionObject], blend: bool = True) -> None:
        if colliders:
            wanted = self.target_poses(colliders)
            for collider, pose in zip(colliders, wanted.tolist(), strict=True):
                self.backend.set_pose(collider.body, pose)
            if self.has_stepped and self.by_kind[BodyKind.DYNAMIC]:
                shifts = np.abs(wanted - self.poses.local(np.array([it.slot for it in colliders]))).max(axis=1)
                self.wake_around(*itertools.compress(colliders, shifts > 1e-6))
            self.read_back(colliders, blend)

    def read_back(self, colliders: list[CollisionObject], blend: bool = True) -> None:
        slots = np.array([collider.slot for collider in colliders])
        self.poses.place_in_world(slots, self.backend.poses([collider.body for collider in colliders]))
        if not blend:
            self.poses.reset_interpolation(slots)

    def pose_of(self, collider: CollisionObject) -> Array:
        return self.poses.local(collider.slot)

    def rounded_box_of(self, collider: CollisionObject) -> RoundedBox:
        version = self.poses.version_of(collider.slot)
        known = self._rounded_boxes.get(collider.slot)
        if known is None or known[0] != version:
            box = RoundedBox.around(collider.placed.shape, self.backend.bounds(collider.body))
            known = self._rounded_boxes[collider.slot] = (version, box)
        return known[1]

    def wireframe_segments(self, node: Body) -> Array:
        """Returns the segments of a body's wireframe in world space, from the same rows that are drawn."""
        wireframe, matrix = self._placed_wireframe(node)
        return transform_points(matrix, wireframe.segments)

    def extreme_points(self, node: Body) -> Array:
        """Returns points in world space whose convex hull holds a body's wireframe."""
        wireframe, matrix = self._placed_wireframe(node)
        return transform_points(matrix, wireframe.extreme_points)

    def _placed_wireframe(self, node: Body) -> tuple[Wireframe, Array]:
        ((wireframe, rows),) = self.wireframes.rows([node]).items()
        return wireframe, instance_matrices(rows, self.poses.matrices)[0]

    def replace_backend(self, backend: PhysicsBackend) -> None:
        """Recreates every body in another backend, and closes the old one."""
        shaped = [(collider.node, collider.placed) for collider in self]
        for node, _ in shaped:
            self.discard(node)
        self.backend.close()
        self.backend = backend
        run_to_end(self.add(shaped))

    def _update_wireframe(self, collider: CollisionObject) -> None:
        wireframe, scale = collider.placed.shape.wireframe()
        color = WIREFRAME_COLORS[collider.node.kind.value if collider.node.enabled else "disabled"]
        layer_set = self.layer_sets.setdefault(
            (collider.node.collision_layer, collider.node.enabled), len(self.layer_sets)
        )
        self.wireframes.put(
            collider.node,
            wireframe,
            collider.slot,
            scale,
            (*color, 1.0, BODY_KINDS.index(collider.node.kind), layer_set),
        )


def _target_poses(shaped: list[tuple[Body, PlacedShape]]) -> Array:
    rigid = shaped[0][0].tree.poses.rigid.take([node.pose_slot for node, _ in shaped], axis=0)
    return compose(rigid, stacked([placed.frame for _, placed in shaped], 7))


def _body_params(node: Body) -> BodyParams:
    params = {
        "enabled": node.enabled,
        "one_way": node.values.get("collider", {}).get("oneWay", False),
        "collision_filter": node.collision_filter,
    }
    if isinstance(node, PhysicsMaterialBody):
        params |= {"friction": node.friction, "restitution": node.restitution}
    if isinstance(node, RigidBody):
        params |= {
            "mass": node.mass,
            "gravity_scale": node.gravity_scale,
            "fixed_rotation": node.fixed_rotation,
            "linear_damping": max(node.linear_damping, 0),
            "angular_damping": max(node.angular_damping, 0),
        }
    return BodyParams(**params)


def written_velocity(node: Body, prop: str) -> Array:
    """Returns a velocity prop as it was last written, as a 3D vector. A 2D angular velocity is about z.

    An absurd speed is reduced to the greatest that the engines can take.
    """
    value = node.values.get(prop, node.fields[prop].default)
    velocity = in_3d(value) if isinstance(value, tuple | list) else (0.0, 0.0, value)
    limit = MAX_METRES_PER_SECOND * node.scene_units_per_metre if prop == "linearVelocity" else _MAX_RADIANS_PER_SECOND
    return np.array(velocity) * (limit / max(math.hypot(*velocity), limit))
