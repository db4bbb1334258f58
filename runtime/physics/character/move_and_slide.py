"""Moves a character body and slides it along what it hits, in 2D and 3D alike."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from diorama.runtime.geometry.rotations import Array, cross, in_3d, normalized
from diorama.runtime.nodes.physics.bodies import Body, BodyKind, CharacterBody, RigidBody
from diorama.runtime.nodes.physics.results import MoveResult, RayHit
from diorama.runtime.physics.character.shape_mover import (
    MAX_SLIDES,
    SKIN_METRES,
    ShapeMover,
    blocking,
    remaining_motion,
    slide_along,
)

if TYPE_CHECKING:
    from diorama.runtime.physics.world import PhysicsWorld

_GRAZING_COSINE = 0.5
_EXTRA_REACH_METRES = 0.15  # for snapping to the ground and for depenetration


class CharacterMover:
    """One move of one character.

    The body rests one skin width away from solids, and stops only for one that comes closer than that. So it passes
    over the seams between floor tiles, whose corners are never closer.
    """

    def __init__(
        self,
        world: PhysicsWorld,
        node: CharacterBody,
        pose: Array,
        floating: bool = False,
        passes_one_way: bool = False,
    ) -> None:
        """`pose` is the pose of the character's shape."""
        self._world = world
        self._node = node
        self._start = pose
        self._has_floor = not floating
        self._up = np.zeros(3) if floating else np.array(node.up)
        self._skin = SKIN_METRES * node.scene_units_per_metre
        self._floor_cosine = math.cos(math.radians(node.slope_limit_deg)) - 1e-4
        self._velocity = np.array(in_3d(node.velocity), dtype=float)
        self._leaving_ground = self._velocity @ self._up > 0
        self._grounded = node.is_on_floor() and not (self._leaving_ground or passes_one_way)
        self._lands_on_one_way = not (self._leaving_ground or passes_one_way)
        self._is_on_crusher = False
        self._result = MoveResult(is_floating=floating)

    def move(self, dt: float, nearby: list[Body] | None = None) -> tuple[Array, MoveResult]:
        """Returns the offset to move the node by, and what it touched.

        `nearby` lists the solids within `max_move_distance`, if the caller already knows them.
        """
        node = self._node
        if nearby is None:
            nearby = self._world.solids_around(node, self._start, max_move_distance(node, dt)) if node.enabled else []
        solids = nearby if node.collide_with_characters else [it for it in nearby if it.kind is not BodyKind.CHARACTER]
        crushers = self._world.crushes.of(node)
        solids = [it for it in blocking(node, solids) if it not in crushers]
        self._shape = ShapeMover(self._world, node, self._start[3:], solids, self._lands_on_one_way)
        if crushers:
            self._stop_at_crushers(crushers)
        motion = (self._horizontal(self._velocity) if self._grounded else self._velocity) * dt
        position = self._slide(self._shape.depenetrate(self._start[:3]), motion)
        if self._has_floor and not self._leaving_ground and not self._is_on_crusher:
            position = self._snap_to_floor(position)
        if self._result.floor:
            self._velocity = self._horizontal(self._velocity)
        node.velocity = tuple(self._velocity[: node.dimension].tolist())
        return position - self._start[:3], self._result

    def _stop_at_crushers(self, crushers: dict[Body, RayHit]) -> None:
        self._velocity = self._world.crushes.constrain(self._node, self._velocity)
        for hit in crushers.values():
            if self._has_floor and hit.normal @ self._up >= self._floor_cosine:
                self._result.floor = hit
                self._is_on_crusher = True

    def _slide(self, position: Array, motion: Array) -> Array:
        last_normal = None
        for _ in range(MAX_SLIDES):
            reached, hit = self._shape.sweep(position, motion)
            if hit is None:
                return reached
            motion = remaining_motion(motion, reached - position)
            position = reached
            is_floor = not self._leaving_ground and self._is_floor(hit, position)
            is_step = self._grounded and (not is_floor or self._is_grazing_edge(hit))
            if is_step and (stepped := self._step_up(position, motion, hit)) is not None:
                return stepped
            if is_floor:
                self._result.floor = hit
                motion = slide_along(self._horizontal(motion), hit.normal)
                continue
            normal = self._handle_obstacle(hit, motion)
            motion = slide_along(motion, normal)
            if last_normal is not None and motion @ last_normal < 0:  # in a corner, it can move only along the crease
                crease = normalized(cross(normal, last_normal))
                motion = crease * (motion @ crease)
            last_normal = normal
        return position

    def _is_grazing_edge(self, hit: RayHit) -> bool:
        """Returns whether a round foot meets a step's edge at too flat an angle to slide up over it."""
        inward = -normalized(self._horizontal(hit.normal))
        heading = normalized(self._horizontal(self._velocity))
        return bool(hit.normal @ self._up < self._floor_cosine and heading @ inward < _GRAZING_COSINE)

    def _handle_obstacle(self, hit: RayHit, motion: Array) -> Array:
        """Records a wall or ceiling, removes the velocity into it, and returns the normal to slide along."""
        normal, facing_up = hit.normal, float(hit.normal @ self._up)
        if facing_up >= self._floor_cosine:  # a slope that was hit on the way up from a jump
            return normal
        if facing_up <= -self._floor_cosine:
            self._result.ceiling = hit
        else:
            self._result.wall = hit
            if self._grounded or slide_along(motion, normal) @ self._up > max(motion @ self._up, 0):
                normal = normalized(self._horizontal(normal))  # too steep to gain height on
        shared_velocity = self._push_rigid_body(hit, normal)
        self._velocity = slide_along(self._velocity - shared_velocity, normal) + shared_velocity
        return normal

    def _push_rigid_body(self, hit: RayHit, normal: Array) -> Array:
        """Pushes a rigid body in an inelastic collision, and returns the velocity that the two then share."""
        other = hit.node
        pushes = self._node.pushes
        if not isinstance(other, RigidBody) or not pushes:
            return np.zeros(3)
        ours = float(self._velocity @ -normal)
        theirs = float(self._world.velocity_at(other, hit.point) @ -normal)
        shared = (pushes * ours + other.mass * theirs) / (pushes + other.mass)
        if ours > theirs:
            centre = self._world.bounds_of(other).mean(axis=0)
            self._world.apply_impulse(other, -normal * other.mass * (shared - theirs), centre)
        return -normal * max(min(shared, ours), 0)

    def _step_up(self, position: Array, motion: Array, wall: RayHit) -> Array | None:
        """Tries to climb a step by moving up, forward and down.

        Returns the new position, or None if the move does not end on a floor within the step height.
        """
        height, forward = self._node.step_height, self._horizontal(motion)
        if not height or not any(forward.tolist()):
            return None
        raised, _ = self._shape.sweep(position, self._up * height)
        # However flat the angle, the stride has to cross the skin and end over the step.
        inward = -normalized(self._horizontal(wall.normal))
        stride = forward + inward * max(3 * self._skin - float(forward @ inward), 0)
        ahead, blocked = self._shape.sweep(raised, stride)
        if blocked and (ahead - raised) @ inward < 2 * self._skin:
            return None
        landed, floor = self._shape.sweep(ahead, -self._up * (height + self._skin))
        if (
            floor is None
            or self._is_unjointed_rigid_body(floor)
            or not (self._is_floor(floor, landed) or self._is_face_of_kerb(floor, position))
            or self._height_above_feet(floor, position) > height
        ):
            return None
        self._result.floor = floor
        return landed

    def _snap_to_floor(self, position: Array) -> Array:
        sticks = self._grounded and self._node.stick_to_ground
        reach = max(self._node.step_height, 0.1 * self._node.scene_units_per_metre) if sticks else 2 * self._skin
        landed, hit = self._shape.sweep(position, -self._up * reach)
        if hit and (self._is_floor(hit, landed) or (self._grounded and self._is_face_of_kerb(hit, landed))):
            self._result.floor = hit
            return position + self._up * ((landed - position) @ self._up)
        return position

    def _is_floor(self, hit: RayHit, position: Array) -> bool:
        """Returns whether a hit is on a walkable floor.

        A round foot touches the edge of a step at a slant, so there the top of the step decides.
        """
        if not self._has_floor:
            return False
        if hit.normal @ self._up >= self._floor_cosine:
            return True
        if not self._may_be_step(hit, position):
            return False
        inward = -normalized(self._horizontal(hit.normal))
        above = hit.point + (self._up * 4 + inward) * self._skin
        return self._has_floor_below(above, 6 * self._skin)

    def _is_face_of_kerb(self, hit: RayHit, position: Array) -> bool:
        """Returns whether a hit is on a steep face that leans back, and ends in a floor within the step height."""
        if not self._may_be_step(hit, position):
            return False
        outward = self._horizontal(hit.normal)
        rise = self._node.step_height - self._height_above_feet(hit, position) + self._skin
        along_face = self._up - outward * (hit.normal @ self._up) / (outward @ outward)
        return self._has_floor_below(hit.point + along_face * rise, rise)

    def _may_be_step(self, hit: RayHit, position: Array) -> bool:
        return bool(
            hit.normal @ self._up >= 0.05
            and not self._is_unjointed_rigid_body(hit)
            and self._height_above_feet(hit, position) <= self._node.step_height
        )

    def _has_floor_below(self, point: Array, reach: float) -> bool:
        top = self._world.cast_ray(point, -self._up, reach, for_body=self._node)
        return top is not None and top.distance > 0 and float(top.normal @ self._up) >= self._floor_cosine

    def _is_unjointed_rigid_body(self, hit: RayHit) -> bool:
        """A crate or ball is pushed or walked around, and never stepped onto. A lift or drawbridge can be."""
        return hit.node.kind is BodyKind.DYNAMIC and not self._world.is_jointed(hit.node)

    def _height_above_feet(self, hit: RayHit, position: Array) -> float:
        colliders, up = self._world.colliders, self._node.up
        origin = colliders.pose_of(colliders.by_node[self._node])[:3] @ up
        return float((hit.point - position) @ self._up + origin - np.min(self._world.bounds_of(self._node) @ up))

    def _horizontal(self, vector: Array) -> Array:
        """Up is along y, or is zero for a floating character."""
        level = vector.copy()
        if self._has_floor:
            level[1] = 0.0
        return level


def max_move_distance(node: CharacterBody, dt: float) -> float:
    """Returns how far from a character's shape an obstacle can be and still affect its next move."""
    return math.hypot(*node.velocity) * dt + node.step_height + _EXTRA_REACH_METRES * node.scene_units_per_metre
