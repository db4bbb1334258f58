"""Sweeps a character's shape through the solids around it, one skin width away from each."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from diorama.runtime.geometry.rotations import Array, cross, normalized
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.physics.joints import has_collision_exception
from diorama.runtime.nodes.physics.results import RayHit
from diorama.runtime.physics.character.nearby_solids import NearbySolids
from diorama.runtime.physics.simulation.shape_cast import MAX_STRIDE_METRES, sweep

if TYPE_CHECKING:
    from diorama.runtime.physics.world import PhysicsWorld

SKIN_METRES = 0.004
MAX_SLIDES = 4

_MIN_WEDGE_SINE = 0.3  # a wider wedge squeezes a character out sideways, and a narrower one traps it


class ShapeMover:
    """Works out positions for the shape of one body. It moves nothing itself."""

    def __init__(
        self, world: PhysicsWorld, node: Body, rotation: Array, solids: list[Body], lands_on_one_way: bool = True
    ) -> None:
        self.skin = SKIN_METRES * node.scene_units_per_metre
        self._world = world
        self._node = node
        self._rotation = rotation
        colliders = world.colliders
        self._backend = colliders.backend
        own = colliders.by_node[node]
        self._body = own.body
        self._solids = NearbySolids(colliders, own, rotation, [colliders.by_node[it] for it in solids])
        self._lands_on_one_way = lands_on_one_way

    def obstacles(self, position: Array, reach: float) -> list[RayHit]:
        return list(filter(self._blocks, self._query(position, reach, self._solids.within(position, reach))))

    def nearest(self, position: Array, reach: float) -> RayHit | None:
        """Returns the nearest obstacle within `reach`, or the one that the shape is deepest in."""
        return min(self.obstacles(position, reach), key=lambda hit: hit.distance, default=None)

    def cast(self, position: Array, motion: Array, gap: float) -> tuple[Array, RayHit | None]:
        """Returns where the shape comes within `gap` of an obstacle, and that obstacle. A negative gap is a depth."""
        longest = MAX_STRIDE_METRES * self._node.scene_units_per_metre
        # A one-way piece that is still some way off limits the stride, since the shape may yet arrive on top of it,
        # as it does at the foot of a slope.
        far = max(gap, 0) + self.skin if self._lands_on_one_way else math.inf
        heading = normalized(motion).tolist()

        def near(at: Array, reach: float) -> list[RayHit]:
            solids = self._solids.in_the_way(at, reach, heading, gap)
            return [hit for hit in self._query(at, reach, solids) if hit.distance > far or self._blocks(hit)]

        return sweep(near, position, motion, gap, self.skin / 4, longest)

    def sweep(self, position: Array, motion: Array) -> tuple[Array, RayHit | None]:
        """Returns where the shape stops, one skin width from the first obstacle, and that obstacle."""
        reached, hit = self.cast(position, motion, self.skin / 2)
        if hit:
            reached = reached + hit.normal * (self.skin - max(hit.distance, 0))
        return reached, hit

    def slide(self, position: Array, motion: Array) -> Array:
        """Returns where a motion ends that slides along every obstacle alike."""
        normals: list[Array] = []
        for _ in range(MAX_SLIDES):
            reached, hit = self.sweep(position, motion)
            if hit is None:
                return reached
            normals.append(hit.normal)
            motion = slide_along_all(remaining_motion(motion, reached - position), normals)
            position = reached
        return position

    def push(self, position: Array, normal: Array, depth: float) -> tuple[Array, float]:
        """Moves the shape ahead of a surface that advances by `depth` along `normal`.

        Returns where it ends, and the depth that is left because something was in the way.
        """
        normals: list[Array] = []
        for _ in range(MAX_SLIDES):
            direction = slide_along_all(normal, normals)
            gain = float(direction @ normal)
            if depth <= 0 or gain < _MIN_WEDGE_SINE**2:
                break
            reached, hit = self.sweep(position, direction * depth / gain)
            depth -= float((reached - position) @ normal)
            position = reached
            if hit is None:
                break
            normals.append(hit.normal)
        return position, depth

    def depenetrate(self, position: Array) -> Array:
        """Returns a position that is clear of the solids, as far as that leads through none of them."""
        too_close = 0.8 * self.skin
        for _ in range(MAX_SLIDES):
            deepest = self.nearest(position, self.skin) if self._solids.within(position, too_close) else None
            if deepest is None or deepest.distance > too_close:
                break
            if deepest.distance > 0:
                position = position + deepest.normal * (self.skin - deepest.distance)
            else:
                position, _ = self.push(position, deepest.normal, self.skin - deepest.distance)
        return position

    def _query(self, position: Array, reach: float, solids: list[int]) -> Iterable[RayHit]:
        if not solids:
            return ()
        pose = np.concatenate([position, self._rotation])
        return map(self._world.as_hit, self._backend.closest_points(self._body, pose, reach, solids))

    def _blocks(self, hit: RayHit) -> bool:
        return not hit.one_way or self._is_landing_on(hit)

    def _is_landing_on(self, hit: RayHit) -> bool:
        return bool(self._lands_on_one_way and hit.normal @ self._node.up > 0.5 and hit.distance > -self.skin)


def blocking(node: Body, solids: Iterable[Body]) -> list[Body]:
    """Returns the solids that can stop a character: not those under it in the tree, or that a joint lets it pass."""
    own = set(node.walk())
    return [it for it in solids if it not in own and not has_collision_exception(node, it)]


def remaining_motion(motion: Array, travelled: Array) -> Array:
    direction = normalized(motion)
    return motion - direction * max(float(travelled @ direction), 0)


def slide_along(vector: Array, normal: Array) -> Array:
    """Returns `vector` without the component that points into the surface."""
    inward = float(vector @ normal)
    return vector - normal * inward if inward < 0 else vector


def slide_along_all(vector: Array, normals: Iterable[Array]) -> Array:
    """Slides `vector` along each surface in turn. In a corner, only the part along the crease is left."""
    last_normal = None
    for normal in normals:
        vector = slide_along(vector, normal)
        if last_normal is not None and vector @ last_normal < -1e-9:
            crease = normalized(cross(normal, last_normal))
            vector = crease * (vector @ crease)
        last_normal = normal
    return vector
