"""What the physics world needs from an engine.

Both dimensions use 3D vectors, and poses of seven numbers: a position, then a quaternion. An engine body is its
shape and nothing more, so its origin is its centre of mass.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from enum import Enum, auto
from typing import ClassVar, NamedTuple

import numpy as np

from runtime.geometry import rotations
from runtime.geometry.rotations import Array, Vec
from runtime.geometry.shapes import Shape
from runtime.nodes.bodies import DEFAULT_FRICTION
from runtime.nodes.joints import JointType

SLEEP_METRES_A_SECOND = 0.02
SLEEP_SECONDS = 2.0  # Bullet's, which can't be set


class Role(Enum):
    FIXED = auto()
    DRIVEN = auto()  # moved from outside; with a velocity, it carries what rests on it
    FREE = auto()
    LINKED = auto()  # free, and fit for the joints in `Engine.needs_links`
    SENSOR = auto()

    @property
    def is_free(self) -> bool:
        return self is Role.FREE or self is Role.LINKED


class Traits(NamedTuple):
    enabled: bool = True
    friction: float = DEFAULT_FRICTION
    restitution: float = 0.0
    one_way: bool = False
    mass: float = 0.0
    gravity_scale: float = 1.0
    fixed_rotation: bool = False
    linear_damping: float = 0.0
    angular_damping: float = 0.0


def pair_friction(first: float, second: float) -> float:
    """An authored value wins against a default one. When both are authored, extra grip outranks slipperiness."""
    return max(first, second) if max(first, second) > DEFAULT_FRICTION else min(first, second)


class NewBody(NamedTuple):
    shape: Shape
    role: Role
    pose: Sequence[float]
    traits: Traits


class NewJoint(NamedTuple):
    """Holds a frame on a free body to one on another body, or with `second` None to one in the world.

    `axis` is in those frames. Positions along or about it are the first's, and angles are in radians.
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


class Touch(NamedTuple):
    """A point on `body`, and the normal there. A negative distance is an overlap."""

    body: int
    point: Array
    normal: Array
    distance: float
    one_way: bool = False  # `near` says whether the part that it touches is solid only from above


class Heft(NamedTuple):
    """How hard a free body is to move. Motions and pushes have six parts: three linear, then three angular."""

    pose: Array
    mass: float
    moments: Array  # about its own axes; 0 where it can't turn

    @property
    def centre(self) -> Array:
        return self.pose[:3]

    @property
    def inertia(self) -> Array:
        """From a motion to its momentum."""
        return self._in_world(self.mass, self.moments)

    @property
    def mobility(self) -> Array:
        """From a push to the change in motion."""
        return self._in_world(1 / self.mass, np.divide(1, self.moments, out=np.zeros(3), where=self.moments > 0))

    def lever(self, direction: Array, point: Array) -> Array:
        """The push that a unit impulse at this point is."""
        return np.concatenate([direction, rotations.cross(point - self.centre, direction)])

    def _in_world(self, linear: float, angular: Array) -> Array:
        axes, matrix = rotations.to_matrix(self.pose[3:]), np.eye(6) * linear
        matrix[3:, 3:] = axes * angular @ axes.T
        return matrix


class Engine(ABC):
    """A write to a body wakes it."""

    moves_first: ClassVar[bool]  # a step moves bodies and then finds their contacts, and not the other way round
    needs_links: ClassVar[Collection[JointType]] = ()

    gravity: Array

    @property
    def is_bloated(self) -> bool:
        """Whether it holds so much dead memory that it is worth starting a new one."""
        return False

    def repels_overlaps(self, body: int) -> bool:
        """Whether what sinks into this body leaves it faster for that."""
        return False

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def set_gravity(self, gravity: Array) -> None: ...

    @abstractmethod
    def step(self, dt: float) -> None: ...

    @abstractmethod
    def add(self, bodies: Sequence[NewBody]) -> list[int]: ...

    @abstractmethod
    def remove(self, body: int) -> None:
        """Its joints must have gone first."""

    def amend(self, body: int, shape: Shape) -> bool:
        """Gives a body another shape by changing only what differs, if it can. Whether it did."""
        return False

    @abstractmethod
    def configure(self, body: int, traits: Traits) -> None:
        """Its joints must be made again afterwards."""

    @abstractmethod
    def set_pose(self, body: int, pose: Sequence[float]) -> None:
        """Keeps the body's velocity. Queries see the new pose at once."""

    @abstractmethod
    def poses(self, bodies: Sequence[int]) -> Array: ...

    @abstractmethod
    def bounds(self, body: int) -> Array:
        """The lowest and highest corners."""

    @abstractmethod
    def heft(self, body: int) -> Heft: ...

    @abstractmethod
    def velocity(self, body: int) -> tuple[Array, Array]:
        """Linear, then angular."""

    def linear_velocities(self, bodies: Sequence[int]) -> Array:
        return np.array([self.velocity(body)[0] for body in bodies])

    @abstractmethod
    def set_velocity(self, body: int, linear: Array, angular: Array) -> None: ...

    @abstractmethod
    def push(self, body: int, impulse: Array, point: Array) -> None:
        """Takes effect by the end of the next step."""

    @abstractmethod
    def is_asleep(self, body: int) -> bool: ...

    @abstractmethod
    def wake(self, body: int) -> None:
        """Does nothing to a body that is not free."""

    @abstractmethod
    def join(self, joint: NewJoint) -> object:
        """Gives a handle for `unjoin` and `drive`."""

    @abstractmethod
    def unjoin(self, handle: object) -> None: ...

    @abstractmethod
    def drive(self, handle: object, speed: float, force: float) -> None:
        """Pushes a hinge or slide toward `speed`, until told otherwise."""

    @abstractmethod
    def within(self, low: Sequence[float], high: Sequence[float]) -> list[int]:
        """At least every body that reaches into this box, in an order that is the same on every run."""

    @abstractmethod
    def cast(self, start: Array, end: Array, radius: float, accepts: Callable[[int], bool]) -> Touch | None:
        """The first enabled, solid body that `accepts` allows. From inside one, the distance and normal are zero."""

    @abstractmethod
    def near(self, body: int, pose: Array, reach: float, among: Collection[int] | None = None) -> list[Touch]:
        """The closest points of every other body within `reach`, if `body` were at `pose`. Sensors count too."""

    @abstractmethod
    def contacts(self, bodies: Collection[int]) -> set[tuple[int, int]]:
        """Pairs that the solver held apart in the last step: at least those that involve `bodies`."""

    @abstractmethod
    def contact_points(self) -> Array:
        """Where it held them apart, as an (n, 2, 3) array of points and normals."""
