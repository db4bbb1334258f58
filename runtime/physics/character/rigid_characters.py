"""Does for a rigid body with a character controller what the solver can't: it rides platforms, and is crushed."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.bodies import Body, BodyKind, RigidBody
from diorama.runtime.nodes.physics.results import Footing
from diorama.runtime.physics.character.pushing import PlatformPush
from diorama.runtime.physics.character.shape_mover import ShapeMover, blocking, slide_along_all
from diorama.runtime.physics.simulation.platform_motion import MovedPlatforms, PlatformMotion
from diorama.runtime.physics.sync.scene_sync import STEP_SECONDS

if TYPE_CHECKING:
    from diorama.runtime.physics.world import PhysicsWorld

_UP = np.array([0.0, 1.0, 0.0])
_HORIZONTAL = np.array([1.0, 0.0, 1.0])
_SQUEEZE_REACH = 0.1


class RigidCharacterStep:
    """One step of such a body. It is made before the solver runs, and `finish` is called afterwards."""

    def __init__(self, world: PhysicsWorld, node: RigidBody, footing: Footing | None) -> None:
        self._world = world
        self._node = node
        self._footing = footing if footing and world.has_body(footing.ground.node) else None
        self._collider = world.colliders.by_node[node]
        self._start = world.shape_pose_of(node)
        self._velocity, self._spin = world.colliders.backend.velocity(self._collider.body)
        if self._footing:
            self._ground_start = world.shape_pose_of(self._footing.ground.node)
            self._match_ground_velocity(self._footing)

    def finish(self, platforms: MovedPlatforms) -> None:
        world, node = self._world, self._node
        end = world.shape_pose_of(node)[:3]
        if drop := self._unforeseen_drop():
            end = end - _UP * drop
            self._place(end)
        free_velocity = self._velocity + world.gravity * node.gravity_scale * STEP_SECONDS
        is_deflected = math.dist(end, self._start[:3] + free_velocity * STEP_SECONDS) > 1e-4
        is_crushed = bool(world.crushes.of(node))
        if not (platforms.motions or is_deflected or is_crushed):
            return
        reach = math.dist(end, self._start[:3]) + platforms.reach + _SQUEEZE_REACH
        nearby = blocking(node, world.solids_around(node, self._start, reach, characters=False))
        if not (is_crushed or any(it.kind is BodyKind.DYNAMIC or it in platforms.motions for it in nearby)):
            return
        floor = self._footing.ground.node if self._footing else None
        push = PlatformPush(world, node, self._start, nearby, platforms.motions, floor)
        loose = [it for it in nearby if it.kind is BodyKind.DYNAMIC and it not in world.crushes.of(node)]
        if is_crushed or self._is_squeezed(push, end):
            self._move_without_solver(push, free_velocity, loose)

    def _match_ground_velocity(self, footing: Footing) -> None:
        """Replaces the ground velocity that the controller assumed, since a platform's move is known only now.

        It takes the chord of a turning floor's arc, as the tangent would lead outward.
        """
        ground = footing.ground
        linear, angular = self._world.velocity_of(ground.node) or np.zeros((2, 3))
        if not (linear.any() or angular.any() or footing.ground_velocity.any()):
            return
        motion = PlatformMotion.from_velocity(self._ground_start[:3], linear, angular, STEP_SECONDS)
        under_middle = self._start[:3] * _HORIZONTAL + ground.point * _UP
        velocity = (motion.shift_at(under_middle) * _HORIZONTAL + motion.shift_at(ground.point) * _UP) / STEP_SECONDS
        change = (velocity - footing.ground_velocity) * footing.carried_axes
        footing.ground_velocity = velocity
        if np.abs(change).max() > 1e-9:
            self._velocity = self._velocity + change
            self._world.colliders.backend.set_velocity(self._collider.body, self._velocity, self._spin)

    def _unforeseen_drop(self) -> float:
        """Returns how far a lift on a joint fell short of its expected height, as when it stops at its limit."""
        footing = self._footing
        if not (footing and footing.carried_axes[1] and footing.ground.node.kind is BodyKind.DYNAMIC):
            return 0.0
        ground = footing.ground
        if not self._world.is_jointed(ground.node):
            return 0.0
        rise = PlatformMotion.between(self._ground_start, self._world.shape_pose_of(ground.node)).shift_at(ground.point)
        drop = max(float(footing.ground_velocity[1] * STEP_SECONDS - rise[1]), 0.0)
        if not drop:
            return 0.0
        end = self._world.shape_pose_of(self._node)
        solids = blocking(self._node, self._world.solids_around(self._node, end, drop))
        landed, _ = ShapeMover(self._world, self._node, end[3:], solids).cast(end[:3], -_UP * drop, 0.0)
        return float(end[1] - landed[1])

    def _is_squeezed(self, push: PlatformPush, end: Array) -> bool:
        """Returns whether the solver has left the body in a platform, or let something press it into a wall."""
        overlaps = (push.overlap(platform, end) for platform in push.platforms)
        if any(it and it.distance < -push.crush_depth for it in overlaps):
            return True
        start = self._start[:3]
        return push.walls.cast(start, end - start, -push.crush_depth)[1] is not None

    def _move_without_solver(self, push: PlatformPush, free_velocity: Array, loose: list[Body]) -> None:
        world, node = self._world, self._node
        start = push.walls.depenetrate(self._start[:3])
        unpushed = push.walls.slide(start, world.crushes.constrain(node, free_velocity) * STEP_SECONDS)
        end = push.resolve(unpushed)
        walls = [hit.normal for hit in push.walls.obstacles(end, 2 * push.walls.skin)]
        for hit in push.mover(loose).obstacles(end, 0.0):
            if hit.distance < -push.crush_depth and any(hit.normal @ wall < -0.7 for wall in walls):
                world.crushes.begin(node, hit)
        self._place(end)
        if world.crushes.of(node):
            velocity = world.crushes.constrain(node, slide_along_all(free_velocity, walls))
            world.colliders.backend.set_velocity(self._collider.body, velocity, self._spin)

    def _place(self, position: Array) -> None:
        world, colliders = self._world, self._world.colliders
        pose = self._node.rigid_pose
        pose[:3] += position - colliders.pose_of(self._collider)[:3]
        world.tree.poses.place_in_world(np.array([self._node.pose_slot]), pose[None])
        colliders.move_to_nodes([self._collider])
