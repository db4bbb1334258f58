"""A connection to one pybullet world, and the record of each body in it."""

import contextlib
import functools
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.geometry.shapes import Shape
from diorama.runtime.physics.backend import BodyParams, MotionType
from diorama.runtime.platforms.bullet_limits import MACOS_LIMITS

_MAX_BATCH = MACOS_LIMITS.upload_bytes // 24  # a position is three doubles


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


class BoundClient:
    """pybullet's constants, and its functions bound to one client. Unbound, every call would go to client 0."""

    def __init__(self, client_id: int) -> None:
        self.id = client_id

    def __getattr__(self, name: str) -> Any:
        member = getattr(pybullet, name)
        bound = functools.partial(member, physicsClientId=self.id) if callable(member) else member
        setattr(self, name, bound)
        return bound


class BulletClient(BoundClient):
    """A client of Diorama's own."""

    idle_ids: ClassVar[list[int]] = []  # empty clients that are still connected. Each new one costs 60 ms and 27 MB.

    def __init__(self) -> None:
        super().__init__(self.idle_ids.pop() if self.idle_ids else pybullet.connect(pybullet.DIRECT))
        self._reusable_id_count = 0  # an upper bound; pybullet reuses the ids of removed bodies
        self.setPhysicsEngineParameter(enableFileCaching=False)  # or it would keep each mesh file for ever
        # A body with no visual shape has its collision shape copied for pybullet's renderer, which is never used.
        # This one is copied for each body too, so it is the smallest there is.
        triangle = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
        self._visual_shape = self.createVisualShape(pybullet.GEOM_MESH, vertices=triangle, indices=[0, 1, 2])

    def close(self) -> None:
        if self.idle_ids:
            self.disconnect()
        else:
            self.resetSimulation()
            self.idle_ids.append(self.id)

    def add_bodies(self, positions: list[Sequence[float]], **alike: object) -> list[int]:
        """Creates one body at each position, and returns their ids.

        pybullet reports a batch's ids as if they were consecutive, so reused ids are taken one at a time.
        """
        spare = min(self._reusable_id_count, len(positions))
        self._reusable_id_count -= spare
        batches = [[it] for it in positions[:spare]]
        batches += [positions[start : start + _MAX_BATCH] for start in range(spare, len(positions), _MAX_BATCH)]
        create = functools.partial(self.createMultiBody, baseVisualShapeIndex=self._visual_shape, **alike)
        return [body for batch in batches for body in create(batchPositions=batch)]

    def remove_body(self, body: int) -> None:
        self.removeBody(body)
        self._reusable_id_count += 1


@dataclass
class BulletBody:
    shape: Shape
    shape_id: int
    motion_type: MotionType
    params: BodyParams
    unit_moments: Array | None = None  # at 1 kg, read from Bullet when the body is made
    has_speculative_contacts: bool = True

    @property
    def is_solid(self) -> bool:
        return self.params.enabled and self.motion_type is not MotionType.SENSOR
