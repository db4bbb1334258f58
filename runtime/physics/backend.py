"""The interface that the physics world needs from a physics engine.

Both dimensions use 3D vectors, and poses of seven numbers: a position, then a quaternion. A backend body is its shape
and nothing more, so its origin is its centre of mass.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from enum import Enum, auto
from typing import ClassVar, NamedTuple

import numpy as np

from diorama.runtime.geometry.mass_properties import MassProperties
from diorama.runtime.geometry.rotations import Array, Vec
from diorama.runtime.geometry.shapes import Shape
from diorama.runtime.nodes.physics.bodies import DEFAULT_FRICTION
from diorama.runtime.nodes.physics.collision_layers import CollisionFilter
from diorama.runtime.nodes.physics.joints import JointType
from diorama.runtime.scene.steps import Steps, run_to_end

SLEEP_METRES_PER_SECOND = 0.02
SLEEP_SECONDS = 2.0  # Bullet's value, which can't be changed


class MotionType(Enum):
    STATIC = auto()
    KINEMATIC = auto()  # moved by the scene; while it has a velocity, it carries what rests on it
    DYNAMIC = auto()
    MULTIBODY = auto()  # dynamic, and able to take the joints in `PhysicsBackend.multibody_joint_types`
    SENSOR = auto()

    @property
    def is_dynamic(self) -> bool:
        return self is MotionType.DYNAMIC or self is MotionType.MULTIBODY


class BodyParams(NamedTuple):
    enabled: bool = True
    friction: float = DEFAULT_FRICTION
    restitution: float = 0.0
    one_way: bool = False
    mass: float = 0.0
    gravity_scale: float = 1.0
    fixed_rotation: bool = False
    linear_damping: float = 0.0
    angular_damping: float = 0.0
    collision_filter: CollisionFilter = CollisionFilter()


def combine_friction(first: float, second: float) -> float:
    """Returns the friction of a pair of surfaces.

    An authored value wins against the default. When both are authored, extra grip wins against slipperiness.
    """
    return max(first, second) if max(first, second) > DEFAULT_FRICTION else min(first, second)


class BodySpec(NamedTuple):
    shape: Shape
    motion_type: MotionType
    pose: Sequence[float]
    params: BodyParams


class JointSpec(NamedTuple):
    """A joint between a frame on a dynamic body and a frame on another body, or in the world if `second` is None.

    `axis` is given in those frames. Positions along or about it are those of the first body, and angles are in radians.
    """

    type: JointType
    first: int
    second: int | None
    frames: tuple[Array, Array]
    collide: bool
    axis: Array
    position: float = 0.0
    rate: float = 0.0
    limits: Vec = ()
    length: float = 0.0
    stiffness: float = 0.0
    damping: float = 0.0


class ContactPoint(NamedTuple):
    """A point on `body`, and the surface normal there. A negative distance is a penetration."""

    body: int
    point: Array
    normal: Array
    distance: float
    one_way: bool = False  # set by `closest_points` if the part that was touched is solid only from above


class PhysicsBackend(ABC):
    """A physics engine, whose bodies are known by integer ids. Changing a body wakes it."""

    moves_before_contacts: ClassVar[bool]  # whether a step moves bodies first and finds their contacts afterwards
    multibody_joint_types: ClassVar[Collection[JointType]] = ()

    gravity: Array

    @property
    def needs_restart(self) -> bool:
        """Whether the engine holds so much unused memory that it is worth starting a new one."""
        return False

    def depenetration_adds_speed(self, body: int) -> bool:
        """Returns whether a body that penetrates this one gains speed from being pushed out."""
        return False

    def smooth_seams(self, bodies: Sequence[int], poses: Array, dt: float) -> None:  # noqa: B027
        """Prepares the next step, so that no body catches on an edge inside a flat surface.

        `bodies` lists every dynamic body, and is the same list for as long as they stay the same.
        """

    def without_ghosts(self, body: int, contacts: list[ContactPoint]) -> list[ContactPoint]:
        """Leaves out a dynamic body's closest points on edges that lie inside the flat surface that it is on."""
        return contacts

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def set_gravity(self, gravity: Array) -> None: ...

    @abstractmethod
    def step(self, dt: float, iterations: int) -> None: ...

    def add(self, bodies: Sequence[BodySpec]) -> list[int]:
        return run_to_end(self.add_in_steps(bodies))

    @abstractmethod
    def add_in_steps(self, bodies: Sequence[BodySpec]) -> Steps[list[int]]: ...

    @abstractmethod
    def remove(self, body: int) -> None:
        """Removes a body. Its joints must be removed first."""

    def update_shape(self, body: int, shape: Shape) -> bool:
        """Changes a body's shape by replacing only the parts that differ. Returns whether that was possible."""
        return False

    @abstractmethod
    def configure(self, body: int, params: BodyParams) -> None:
        """Sets a body's parameters. Its joints must be recreated afterwards."""

    @abstractmethod
    def set_pose(self, body: int, pose: Sequence[float]) -> None:
        """Moves a body and keeps its velocity. Queries see the new pose at once."""

    @abstractmethod
    def poses(self, bodies: Sequence[int]) -> Array: ...

    @abstractmethod
    def bounds(self, body: int) -> Array:
        """Returns the lowest and highest corners of a body's bounding box."""

    @abstractmethod
    def mass_properties(self, body: int) -> MassProperties: ...

    @abstractmethod
    def velocity(self, body: int) -> tuple[Array, Array]:
        """Returns a body's linear and angular velocity."""

    def linear_velocities(self, bodies: Sequence[int]) -> Array:
        return np.array([self.velocity(body)[0] for body in bodies])

    @abstractmethod
    def set_velocity(self, body: int, linear: Array, angular: Array) -> None: ...

    @abstractmethod
    def apply_impulse(self, body: int, impulse: Array, point: Array) -> None:
        """Applies an impulse at a point in the world. It takes effect by the end of the next step."""

    @abstractmethod
    def set_passes_through(self, first: int, second: int, passes: bool) -> None:
        """Switches off the contacts of a pair that has a dynamic side. Switch them on again after the step."""

    @abstractmethod
    def passes_through(self, first: int, second: int) -> bool: ...

    @abstractmethod
    def is_asleep(self, body: int) -> bool: ...

    @abstractmethod
    def wake(self, body: int) -> None:
        """Wakes a dynamic body, and does nothing to any other."""

    @abstractmethod
    def add_joint(self, joint: JointSpec) -> object:
        """Adds a joint, and returns a handle for `remove_joint` and `set_motor`."""

    @abstractmethod
    def remove_joint(self, handle: object) -> None: ...

    @abstractmethod
    def set_motor(self, handle: object, speed: float, force: float) -> None:
        """Drives a hinge or slider toward `speed` until it is called again."""

    @abstractmethod
    def query_aabb(self, low: Sequence[float], high: Sequence[float]) -> list[int]:
        """Returns at least every body that overlaps this box, in an order that is the same on every run."""

    @abstractmethod
    def cast(self, start: Array, end: Array, radius: float, accepts: Callable[[int], bool]) -> ContactPoint | None:
        """Casts a ray or sphere, and returns its hit on the first enabled, solid body that `accepts` allows.

        If it starts inside a body, the distance and normal are zero.
        """

    @abstractmethod
    def closest_points(
        self, body: int, pose: Array, reach: float, among: Collection[int] | None = None
    ) -> list[ContactPoint]:
        """Returns the closest points of all other bodies within `reach` of `body` at `pose`, sensors included."""

    @abstractmethod
    def contact_pairs(self, bodies: Collection[int]) -> set[tuple[int, int]]:
        """Returns the pairs that were in contact in the last step: at least those that involve `bodies`."""

    @abstractmethod
    def contact_points(self) -> Array:
        """Returns the last step's contacts, as an (n, 2, 3) array of points and normals."""
