"""Keeps track of what crushes each character, and emits `crushed`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.nodes.physics.results import RayHit
from diorama.runtime.physics.character.shape_mover import SKIN_METRES, slide_along_all
from diorama.runtime.physics.simulation.platform_motion import PlatformMotion

if TYPE_CHECKING:
    from diorama.runtime.physics.world import PhysicsWorld

CRUSH_DEPTH_METRES = 0.01  # a character that is squeezed by less than this is not crushed


class Crushes:
    """A crusher passes into its character, which stays where it is trapped.

    Inside a solid, the nearest way out may lead through the floor. So a crusher stands for the plane with which it
    first pressed, until the two are apart again.
    """

    def __init__(self, world: PhysicsWorld) -> None:
        self.by_character: dict[Body, dict[Body, RayHit]] = {}
        self._world = world
        self._first_poses: dict[tuple[Body, Body], Array] = {}  # of the crusher, by character and crusher
        self._unannounced: list[tuple[Body, Body]] = []

    def of(self, character: Body) -> dict[Body, RayHit]:
        """Returns each body that crushes a character, with the contact at which it began."""
        return self.by_character.get(character, {})

    def pairs(self) -> list[tuple[Body, Body]]:
        return list(self._first_poses)

    def constrain(self, character: Body, motion: Array) -> Array:
        """Returns a character's motion without the part that leads further into its crushers."""
        return slide_along_all(motion, (hit.normal for hit in self.of(character).values()))

    def begin(self, character: Body, hit: RayHit) -> None:
        if character not in self.by_character:
            self._unannounced.append((character, hit.node))
        self.by_character.setdefault(character, {})[hit.node] = hit
        self._first_poses[character, hit.node] = self._world.shape_pose_of(hit.node)

    def end_those_that_parted(self) -> None:
        for character, crusher in self.pairs():
            if not self._are_together(character, crusher):
                del self._first_poses[character, crusher], self.by_character[character][crusher]
                if not self.by_character[character]:
                    del self.by_character[character]

    def emit_signals(self) -> None:
        crushes, self._unannounced = self._unannounced, []
        for character, crusher in crushes:
            character.emit("crushed", crusher)

    def _are_together(self, character: Body, crusher: Body) -> bool:
        world = self._world
        if not (all(it.enabled and world.has_body(it) for it in (character, crusher)) and character.meets(crusher)):
            return False
        reach = SKIN_METRES * character.scene_units_per_metre / 2
        is_touching = any(hit.distance < reach for hit in world.contacts_of(character, reach, among=[crusher]))
        return is_touching or self._is_inside_hollow(character, crusher)

    def _is_inside_hollow(self, character: Body, crusher: Body) -> bool:
        """A mesh is hollow, so it no longer touches a character that it has swallowed whole."""
        world, began = self._world, self.by_character[character][crusher]
        motion = PlatformMotion.between(self._first_poses[character, crusher], world.shape_pose_of(crusher))
        middle = world.shape_pose_of(character)[:3]
        low, high = world.bounds_of(crusher)
        has_passed = (middle - motion.apply(began.point)) @ (motion.turn @ began.normal) < 0
        is_hollow = world.shape_of(crusher).shape.is_concave
        return bool(is_hollow and has_passed and (low <= middle).all() and (middle <= high).all())
