"""The proxy boxes that stand in for flat surfaces. Each collides with one body, and no query finds it."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.physics.bullet.seams.planes import Face
from diorama.runtime.physics.bullet.seams.surface_finder import Move, Surface, SurfaceFinder

if TYPE_CHECKING:
    from diorama.runtime.physics.bullet.backend import BulletBackend

_SPARE_METRES = 0.05
_SAME_HEIGHT_METRES = 1e-6


@dataclass
class Proxy:
    body: int
    half_size: float
    face: Face | None = None
    middle: Array | None = None  # of the face that lies in the surface
    material: dict[str, float] | None = None


class ProxyPool:
    def __init__(self, backend: BulletBackend, finder: SurfaceFinder) -> None:
        self._engine = backend
        self._finder = finder
        self._unused: defaultdict[float, list[Proxy]] = defaultdict(list)

    def place(self, proxy: Proxy | None, face: Face, surface: Surface, move: Move) -> Proxy:
        """Puts a proxy under a body, with the material of the piece there. It reuses `proxy` if that is big enough."""
        centre = move.end[:3] if surface.open_centre is None else surface.open_centre
        needed = move.radius + max(2 * move.length, surface.open_radius + move.length) + _SPARE_METRES
        if proxy and proxy.half_size < needed:
            self.release(proxy, move.body)
            proxy = None
        proxy = proxy or self._take(2.0 ** math.ceil(math.log2(1.25 * needed)), move.body)
        client = self._engine.client
        under = face.project(centre)
        if not _still_fits(proxy, face, under, proxy.half_size - needed):
            pose = face.box_pose(under, -proxy.half_size)
            client.resetBasePositionAndOrientation(proxy.body, pose[:3], pose[3:])
            proxy.middle = under
        proxy.face = face
        if (material := self._engine.material_of(face.piece)) != proxy.material:
            client.changeDynamics(proxy.body, -1, **material)
            proxy.material = material
        return proxy

    def renew(self, proxy: Proxy) -> None:
        """Makes a proxy newer to Bullet than its body, which a new pair filter renews. `BulletBackend.add` says why."""
        self._engine.client.setCollisionFilterGroupMask(proxy.body, -1, 0, 0)

    def release(self, proxy: Proxy, owner: int) -> None:
        self._engine.filters.set_pair(owner, proxy.body, False)
        proxy.face = None
        self._unused[proxy.half_size].append(proxy)

    def _take(self, half_size: float, owner: int) -> Proxy:
        engine = self._engine
        if self._unused[half_size]:
            proxy = self._unused[half_size].pop()
        else:
            shape_id = self._finder.cube(half_size)
            (body,) = engine.client.add_bodies(
                [(0, 0, 0)], baseCollisionShapeIndex=shape_id, useMaximalCoordinates=True
            )
            engine.filters.isolate(body)
            proxy = Proxy(body, half_size)
        engine.filters.set_pair(owner, proxy.body, True)
        return proxy


def _still_fits(proxy: Proxy, face: Face, under: Array, room: float) -> bool:
    if proxy.face is None or proxy.middle is None or proxy.face.normal @ face.normal < 1 - 1e-12:
        return False
    return abs(face.height_of(proxy.middle)) < _SAME_HEIGHT_METRES and math.dist(under, proxy.middle) < room
