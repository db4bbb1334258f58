"""A connection to one pybullet world, and the record of each body in it."""

import contextlib
import functools
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from runtime.geometry.rotations import Array
from runtime.geometry.shapes import Shape
from runtime.physics.engine import Role, Traits


@contextlib.contextmanager
def _without_banner() -> Iterator[None]:
    """Silences stderr, where pybullet prints its build time from C as it loads."""
    kept = os.dup(2)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


with _without_banner():
    import pybullet as pybullet


class Client:
    """pybullet's constants, and its functions bound to one client. Unbound, every call would go to client 0."""

    idle: ClassVar[list[int]] = []  # empty clients that are still connected. Each new one costs 60 ms and 27 MB.

    def __init__(self) -> None:
        self.id = self.idle.pop() if self.idle else pybullet.connect(pybullet.DIRECT)
        self._spare_numbers = 0  # an upper bound; pybullet reuses the ids of removed bodies

    def close(self) -> None:
        if self.idle:
            self.disconnect()
        else:
            self.resetSimulation()
            self.idle.append(self.id)

    def add_bodies(self, positions: list[Sequence[float]], **alike: object) -> list[int]:
        """Creates one body at each position, and returns their ids.

        pybullet reports a batch's ids as if they were consecutive, so reused ids are taken one at a time.
        """
        spare = min(self._spare_numbers, len(positions))
        self._spare_numbers -= spare
        batches = [*([it] for it in positions[:spare]), positions[spare:]]
        return [body for batch in batches if batch for body in self.createMultiBody(batchPositions=batch, **alike)]

    def remove_body(self, body: int) -> None:
        self.removeBody(body)
        self._spare_numbers += 1

    def __getattr__(self, name: str) -> Any:
        member = getattr(pybullet, name)
        bound = functools.partial(member, physicsClientId=self.id) if callable(member) else member
        setattr(self, name, bound)
        return bound


@dataclass
class BodyRecord:
    shape: Shape
    shape_id: int
    role: Role
    traits: Traits
    unit_moments: Array | None = None  # at 1 kg, read from Bullet when the body is made

    @property
    def is_solid(self) -> bool:
        return self.traits.enabled and self.role is not Role.SENSOR
