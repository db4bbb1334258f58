"""What the physics world needs from an engine.

Both dimensions use 3D vectors, and poses of seven numbers: a position, then a quaternion. An engine body is its
shape and nothing more, so its origin is its centre of mass.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from enum import Enum, auto
from typing import NamedTuple

from runtime.geometry.rotations import Array
from runtime.geometry.shapes import Shape
from runtime.nodes.bodies import DEFAULT_FRICTION


class Role(Enum):
    FIXED = auto()
    DRIVEN = auto()  # moved from outside; with a velocity, it carries what rests on it
    FREE = auto()
    SENSOR = auto()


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

    @property
    def stored_friction(self) -> float:
        """Both engines multiply a pair's frictions. This makes the product our own against a default surface."""
        return float(self.friction / DEFAULT_FRICTION**0.5)


class NewBody(NamedTuple):
    shape: Shape
    role: Role
    pose: Sequence[float]
    traits: Traits


class Touch(NamedTuple):
    """A point on `body`, and the normal there. A negative distance is an overlap."""

    body: int
    point: Array
    normal: Array
    distance: float


class Engine(ABC):
    @property
    def is_bloated(self) -> bool:
        """Whether it holds so much dead memory that it is worth starting a new one."""
        return False

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def set_gravity(self, gravity: Array) -> None: ...

    @abstractmethod
    def add(self, bodies: Sequence[NewBody]) -> list[int]: ...

    @abstractmethod
    def remove(self, body: int) -> None: ...

    @abstractmethod
    def configure(self, body: int, traits: Traits) -> None: ...

    @abstractmethod
    def set_pose(self, body: int, pose: Sequence[float]) -> None:
        """Keeps the body's velocity. Queries see the new pose at once."""

    @abstractmethod
    def poses(self, bodies: Sequence[int]) -> Array: ...

    @abstractmethod
    def bounds(self, body: int) -> Array:
        """The lowest and highest corners."""

    @abstractmethod
    def velocity(self, body: int) -> tuple[Array, Array]:
        """Linear, then angular."""

    @abstractmethod
    def set_velocity(self, body: int, linear: Array, angular: Array) -> None: ...

    @abstractmethod
    def push(self, body: int, impulse: Array, point: Array) -> None:
        """Takes effect by the end of the next step."""

    @abstractmethod
    def step(self) -> None: ...

    @abstractmethod
    def cast_ray(self, start: Array, end: Array, accepts: Callable[[int], bool]) -> Touch | None:
        """The first enabled, solid body that `accepts` allows."""

    @abstractmethod
    def near(self, body: int, pose: Array, reach: float) -> list[Touch]:
        """The closest points of every other body within `reach`, if `body` were at `pose`. Sensors count too."""

    @abstractmethod
    def contacts(self, bodies: Collection[int]) -> set[tuple[int, int]]:
        """Pairs that the solver held apart in the last step: at least those that involve `bodies`."""
