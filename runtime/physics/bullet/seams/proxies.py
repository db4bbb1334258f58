"""The proxy boxes that stand in for flat surfaces. Each collides with one body, and no query finds it."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.physics.bullet.seams.planes import Face
from diorama.runtime.physics.bullet.seams.surface import Move, Surface
from diorama.runtime.physics.bullet.seams.surface_finder import SurfaceFinder

if TYPE_CHECKING:
    from diorama.runtime.physics.bullet.backend import BulletBackend

_SPARE_METRES = 0.05
_SUPPORT_HALF_SIZE = 2.0**-6
_SAME_HEIGHT_METRES = 1e-6


@dataclass
class Proxy:
    body: int
    half_size: float
    can_move: bool  # only a multibody carries what rests on it
    face: Face | None = None
    middle: Array | None = None  # of the face that lies in the surface
    material: dict[str, float] | None = None


class ProxyPool:
    def __init__(self, backend: BulletBackend, finder: SurfaceFinder) -> None:
        self._engine = backend
        self._finder = finder
        self._unused: defaultdict[tuple[float, bool], list[Proxy]] = defaultdict(list)

    def place(self, proxies: list[Proxy], surface: Surface, move: Move) -> list[Proxy]:
        """Returns a body's proxies for a surface, reusing those that it has."""
        centre = move.end[:3] if surface.open_centre is None else surface.open_centre
        reach = move.radius + max(2 * move.length, surface.open_radius + move.length) + _SPARE_METRES
        old = iter(proxies)
        placed = []
        for face in surface.faces:
            proxy = self._fit(next(old, None), reach, math.inf, move)
            placed.append(self._place(proxy, face, centre, 0.0 if proxy.can_move else proxy.half_size - reach))
        for face, point in surface.supports:
            proxy = self._fit(next(old, None), _SUPPORT_HALF_SIZE, _SUPPORT_HALF_SIZE, move)
            placed.append(self._place(proxy, face, point, 0.0))
        return placed

    def _fit(self, proxy: Proxy | None, least: float, most: float, move: Move) -> Proxy:
        """Returns `proxy` if its half size is within the bounds, and otherwise swaps it for one that is."""
        if proxy and least <= proxy.half_size <= most and proxy.can_move == (move.carrier is not None):
            return proxy
        if proxy:
            self.release(proxy, move.body)
        return self._take(min(2.0 ** math.ceil(math.log2(1.25 * least)), most), move.body, move.carrier is not None)

    def _place(self, proxy: Proxy, face: Face, centre: Array, room: float) -> Proxy:
        """Puts a proxy under `centre`, unless it is within `room` of there, with the material of the face's piece."""
        client = self._engine.client
        under = face.project(centre)
        if not _still_fits(proxy, face, under, room):
            pose = face.box_pose(under, -proxy.half_size)
            client.resetBasePositionAndOrientation(proxy.body, pose[:3], pose[3:])
            proxy.middle = under
            if proxy.can_move:
                client.resetBaseVelocity(proxy.body, *self._finder.velocity_at(face.piece, np.array(pose[:3])).tolist())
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
        self._engine.client.resetBaseVelocity(proxy.body, (0, 0, 0), (0, 0, 0))
        self._unused[proxy.half_size, proxy.can_move].append(proxy)

    def _take(self, half_size: float, owner: int, can_move: bool) -> Proxy:
        engine = self._engine
        if unused := self._unused[half_size, can_move]:
            proxy = unused.pop()
        else:
            shape_id = self._finder.cube(half_size)
            (body,) = engine.client.add_bodies(
                [(0, 0, 0)], baseCollisionShapeIndex=shape_id, useMaximalCoordinates=not can_move
            )
            engine.filters.isolate(body)
            proxy = Proxy(body, half_size, can_move)
        engine.filters.set_pair(owner, proxy.body, True)
        return proxy


def _still_fits(proxy: Proxy, face: Face, under: Array, room: float) -> bool:
    if proxy.face is None or proxy.middle is None or proxy.face.normal @ face.normal < 1 - 1e-12:
        return False
    return abs(face.height_of(proxy.middle)) < _SAME_HEIGHT_METRES and math.dist(under, proxy.middle) < room
