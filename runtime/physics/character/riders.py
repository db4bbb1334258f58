"""Carries character bodies on the floors that move, and pushes them ahead of platforms."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.bodies import Body, BodyKind, CharacterBody
from diorama.runtime.nodes.physics.results import RayHit
from diorama.runtime.physics.backend import MotionType
from diorama.runtime.physics.character.batch_move import translate_characters
from diorama.runtime.physics.character.pushing import PlatformPush
from diorama.runtime.physics.character.shape_mover import SKIN_METRES
from diorama.runtime.physics.simulation.platform_motion import MovedPlatforms, PlatformMotion

if TYPE_CHECKING:
    from diorama.runtime.physics.world import PhysicsWorld


class Riders:
    """The character bodies in one step. It is made before the solver runs, and `move` is called afterwards."""

    def __init__(self, world: PhysicsWorld, platforms: MovedPlatforms) -> None:
        self._world = world
        self._platforms = platforms.motions
        self._reach = platforms.reach
        self._floors: dict[CharacterBody, Body] = {}  # of those whose floor may move
        self._floor_poses: dict[Body, Array] = {}  # of the floors whose motion is known only after the step
        # The solver can't move a character, so one would jam the lift or seesaw that it stands on.
        self.passing_pairs: list[tuple[Body, Body]] = []
        colliders = world.colliders
        for character in colliders.by_kind[BodyKind.CHARACTER]:
            node = character.node
            if isinstance(node, CharacterBody) and node.last_move_result and node.last_move_result.floor:
                floor = colliders.by_node.get(node.last_move_result.floor.node)
                if floor and floor.motion_type is not MotionType.STATIC and node.enabled:
                    self._add_rider(node, floor.node)

    def move(self) -> None:
        world = self._world
        floor_motions = self._platforms | {
            floor: PlatformMotion.between(start, world.shape_pose_of(floor))
            for floor, start in self._floor_poses.items()
        }
        crushed = [it for it in world.crushes.by_character if isinstance(it, CharacterBody) and world.has_body(it)]
        nodes = list(dict.fromkeys([*self._floors, *crushed, *self._characters_near_platforms()]))
        if nodes:
            starts = world.colliders.target_poses([world.colliders.by_node[node] for node in nodes])
            ends = [self._end_position(node, start, floor_motions) for node, start in zip(nodes, starts, strict=True)]
            translate_characters(world.tree.poses, nodes, ends - starts[:, :3])

    def _add_rider(self, rider: CharacterBody, floor: Body) -> None:
        if floor in self._platforms:
            self._floors[rider] = floor
        elif floor.kind is not BodyKind.STATIC and not self._moves_with(rider, floor):
            self._floors[rider] = floor
            self._floor_poses[floor] = self._world.shape_pose_of(floor)
            is_lift = floor.kind is BodyKind.DYNAMIC and self._world.is_jointed(floor)
            if is_lift and not self._world.is_asleep(floor):
                self.passing_pairs.append((rider, floor))

    def _moves_with(self, rider: Body, floor: Body) -> bool:
        """Returns whether the floor already moves with the rider. Carrying the rider would count that motion twice."""
        is_towed = floor.kind is BodyKind.DYNAMIC and self._world.are_jointed(rider, floor)
        return is_towed or floor in rider.self_and_ancestors()

    def _characters_near_platforms(self) -> list[CharacterBody]:
        """Leaves out those that have never been moved, which stay where they are put."""
        if not self._platforms:
            return []
        colliders = self._world.colliders
        characters = {
            it.node: it
            for it in colliders.by_kind[BodyKind.CHARACTER]
            if isinstance(it.node, CharacterBody) and it.node.last_move_result and it.node.enabled
        }
        if not characters:
            return []
        centres = colliders.target_poses(list(characters.values()))[:, None, :3]
        radii = np.array([it.placed.shape.bounding_radius for it in characters.values()])[:, None, None] + self._reach
        boxes = np.array([self._world.bounds_of(platform) for platform in self._platforms])
        is_near = ((centres - radii <= boxes[:, 1]) & (centres + radii >= boxes[:, 0])).all(axis=2).any(axis=1)
        return [node for node, near in zip(characters, np.asarray(is_near).tolist(), strict=True) if near]

    def _end_position(self, node: CharacterBody, start: Array, floor_motions: dict[Body, PlatformMotion]) -> Array:
        world = self._world
        result = node.last_move_result
        floor = result.floor.node if result and result.floor else None
        carry = np.zeros(3)
        platforms = self._platforms
        if floor and node in self._floors:
            carry = self._carry(node, start, floor, floor_motions[floor])
            platforms = platforms | {floor: floor_motions[floor]}
        is_child = floor is not None and floor in node.self_and_ancestors()
        reach = math.hypot(*carry.tolist()) + self._reach + 2 * SKIN_METRES * node.scene_units_per_metre
        nearby = [it for it in world.solids_around(node, start, reach) if it.kind is BodyKind.STATIC or it is floor]
        if nearby == [floor] and node in self._floors and not (is_child or world.crushes.of(node)):
            return start[:3] + carry
        push = PlatformPush(world, node, start, nearby, platforms, floor)
        if floor and is_child:
            # The tree has carried it already, but its own move may have put it back at the floor's old height.
            up = np.array(node.up)
            end = push.resolve(push.mover([floor]).sweep(start[:3], up * min(float(carry @ up), 0))[0])
        else:
            end = push.resolve(push.walls.slide(start[:3], carry))
        for hit in push.pushed_by:
            _land_on(node, hit)
        return end

    def _carry(self, node: CharacterBody, start: Array, floor: Body, motion: PlatformMotion) -> Array:
        """Returns how far the floor takes a rider, which is as far as it takes the point under the rider's middle."""
        up = np.array(node.up)
        below_middle = float(np.ptp(self._world.bounds_of(node) @ up)) / 2
        shift = motion.shift_at(start[:3] - up * below_middle)
        if crush := self._world.crushes.of(node).get(floor):
            shift = shift - crush.normal * float(shift @ crush.normal)
        return shift


def _land_on(node: CharacterBody, hit: RayHit) -> None:
    """Makes a platform that has pushed a character from below into its floor."""
    result, up = node.last_move_result, np.array(node.up)
    if result and not result.is_floating and hit.normal @ up >= math.cos(math.radians(node.slope_limit_deg)):
        result.floor = hit
        node.velocity = (node.velocity[0], 0.0, *node.velocity[2:])
