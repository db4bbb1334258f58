"""Moves one character out of the way of the platforms that moved in a step, and finds those that crush it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.bodies import Body, BodyKind
from diorama.runtime.nodes.physics.results import RayHit
from diorama.runtime.physics.character.crushing import CRUSH_DEPTH_METRES
from diorama.runtime.physics.character.shape_mover import MAX_SLIDES, ShapeMover, blocking
from diorama.runtime.physics.simulation.platform_motion import PlatformMotion

if TYPE_CHECKING:
    from diorama.runtime.physics.world import PhysicsWorld


class PlatformPush:
    """One step of one character, after the platforms have reached their new poses.

    Each platform is swept in its own frame, so none is too thin or too fast to meet the character.
    """

    def __init__(
        self,
        world: PhysicsWorld,
        node: Body,
        start: Array,
        nearby: list[Body],
        motions: dict[Body, PlatformMotion],
        floor: Body | None,
    ) -> None:
        """`start` is the pose of the character's shape before the platforms moved, and `floor` is what it stands on."""
        self.pushed_by: list[RayHit] = []
        self.crush_depth = CRUSH_DEPTH_METRES * node.scene_units_per_metre
        self._world = world
        self._node = node
        self._start = start
        self._motions = motions
        self._floor = floor
        crushers = world.crushes.of(node)
        self._solids = [it for it in blocking(node, nearby) if it not in crushers]
        # The floor pushes last, so that between two platforms the character stays on the one that it stands on.
        in_order = sorted(self._solids, key=lambda it: it is floor)
        self.platforms = {it: motions[it] for it in in_order if it in motions}
        # Loose bodies and other characters give way to a character that is pushed, unless it stands on them.
        self._firm = [it for it in self._solids if it.kind is BodyKind.STATIC or it is floor or it in motions]
        self.walls = self.mover([it for it in self._firm if it not in motions])

    def mover(self, solids: list[Body]) -> ShapeMover:
        return ShapeMover(self._world, self._node, self._start[3:], solids)

    def resolve(self, position: Array) -> Array:
        """Returns where the character ends, if it would be at `position` but for the platforms."""
        position = self._leave_crushers(position)
        for _ in range(MAX_SLIDES):
            before = position
            for platform in self.platforms:
                if overlap := self.overlap(platform, position):
                    position, _ = self.walls.push(position, overlap.normal, self.walls.skin - overlap.distance)
                    self.pushed_by.append(overlap)
            if position is before:
                return position
        for platform in self.platforms:
            overlap = self.overlap(platform, position)
            if overlap and overlap.distance < -self.crush_depth and not overlap.one_way:
                self._world.crushes.begin(self._node, overlap)
        return position

    def overlap(self, platform: Body, position: Array) -> RayHit | None:
        """Returns the surface of a platform that has reached `position`. Its distance is negative if it has passed."""
        mover = self.mover([platform])
        carried = self.platforms[platform].apply(self._start[:3])
        reached, hit = mover.cast(carried, position - carried, mover.skin / 2)
        if hit:
            return hit._replace(distance=hit.distance + float((position - reached) @ hit.normal))
        return mover.nearest(position, 0.0)

    def _leave_crushers(self, position: Array) -> Array:
        """Moves the character back out of its crushers as soon as there is room, and down with a lift that sinks."""
        for crusher, began in self._world.crushes.of(self._node).items():
            if not self._world.has_body(crusher):
                continue
            if inside := self.mover([crusher]).nearest(position, 0.0):
                position, _ = self.mover(self._firm).push(position, began.normal, 2 * self.walls.skin - inside.distance)
            elif crusher is self._floor and crusher in self._motions:
                retreat = min(float(self._motions[crusher].shift_at(position) @ began.normal), 0)
                position, _ = self.mover([*self._firm, crusher]).sweep(position, began.normal * retreat)
        return position
