"""One step of a simulating world: it moves the platforms, runs the solver, and carries the characters on them."""

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.poses import compose, invert
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.bodies import Body, BodyKind, CharacterBody
from diorama.runtime.physics.backend import MotionType
from diorama.runtime.physics.collision_object import CollisionObject
from diorama.runtime.physics.simulation.dynamic_bodies import DynamicBodies
from diorama.runtime.physics.simulation.solver_iterations import IterationBudget
from diorama.runtime.physics.sync.body_registry import BodyRegistry
from diorama.runtime.physics.sync.joint_registry import JointRegistry
from diorama.runtime.tree.scene_tree import SceneTree

_TELEPORT_METRES = 1.0  # a longer move in one step would fling riders, so it carries nothing
_ZERO_VELOCITY = (np.zeros(3), np.zeros(3))


class Stepper:
    def __init__(self, colliders: BodyRegistry, joints: JointRegistry, tree: SceneTree, dt: float) -> None:
        self._colliders = colliders
        self._joints = joints
        self._tree = tree
        self._dt = dt
        self._kinematic_moves: dict[Body, None] = {}
        self._velocities: dict[Body, tuple[Array, Array]] = {}
        self._character_positions: dict[Body, Array] = {}
        self._iteration_budget = IterationBudget()
        self._dynamic_bodies = DynamicBodies(colliders, self._iteration_budget)

    def queue_kinematic_move(self, node: Body) -> None:
        """Queues a body that moved in the tree. It travels there during the next step, with its riders and joints."""
        self._kinematic_moves[node] = None

    def velocity_of(self, collider: CollisionObject) -> tuple[Array, Array]:
        if collider.motion_type.is_dynamic:
            return self._colliders.backend.velocity(collider.body)
        return self._velocities.get(collider.node, _ZERO_VELOCITY)

    def step(self) -> None:
        colliders = self._colliders
        colliders.has_stepped = True
        self._velocities = self._character_velocities()
        platforms = self._start_platform_moves()
        self._joints.create_pending()
        rides = self._platform_riders()
        if self._dynamic_bodies.revision != colliders.revision:
            self._dynamic_bodies = DynamicBodies(colliders, self._iteration_budget)
        self._dynamic_bodies.solve(self._joints, self._dt, self._tree.poses)
        self._joints.count_turns(self._tree.poses)
        colliders.move_to_nodes(platforms)
        for platform in platforms:
            colliders.backend.set_velocity(platform.body, *_ZERO_VELOCITY)
        for rider, floor, floor_before in rides:
            self._carry(rider, compose(colliders.pose_of(floor), invert(floor_before)))

    def _character_velocities(self) -> dict[Body, tuple[Array, Array]]:
        """Derives the characters' velocities from their positions, since the backend only sees them teleport."""
        before = self._character_positions
        nodes = [it.node for it in self._colliders.by_kind[BodyKind.CHARACTER]]
        if not nodes:
            return {}
        positions = self._tree.poses.rigid[[node.pose_slot for node in nodes], :3]
        self._character_positions = dict(zip(nodes, positions, strict=True))
        moves = positions - [before.get(node, position) for node, position in self._character_positions.items()]
        moves[np.linalg.norm(moves, axis=1) > _TELEPORT_METRES * nodes[0].scene_units_per_metre] = 0
        return {node: (velocity, _ZERO_VELOCITY[1]) for node, velocity in zip(nodes, moves / self._dt, strict=True)}

    def _start_platform_moves(self) -> list[CollisionObject]:
        colliders = self._colliders
        platforms = []
        for node in self._kinematic_moves:
            collider = colliders.by_node.get(node)
            if collider is None:
                continue
            start, end = colliders.pose_of(collider), colliders.target_poses([collider])[0]
            if _is_teleport(node, end[:3] - start[:3]):
                colliders.teleport(collider)
            elif not np.allclose(start, end, rtol=0, atol=1e-9):
                platforms.append(self._start_platform_move(collider, start, end))
        self._kinematic_moves = {}
        return platforms

    def _start_platform_move(self, collider: CollisionObject, start: Array, end: Array) -> CollisionObject:
        colliders, node = self._colliders, collider.node
        colliders.set_motion_type(collider, MotionType.KINEMATIC)
        colliders.wake_around(collider)
        turn = rotations.multiply(end[3:], rotations.inverse(start[3:]))
        angle = 2 * np.arctan2(np.linalg.norm(turn[:3]), abs(turn[3])) * np.copysign(1, turn[3])
        velocity = ((end[:3] - start[:3]) / self._dt, rotations.normalized(turn[:3]) * angle / self._dt)
        colliders.backend.set_velocity(collider.body, *velocity)
        self._velocities[node] = velocity
        return collider

    def _platform_riders(self) -> list[tuple[Body, CollisionObject, Array]]:
        """Returns each character that stands on a movable floor, with that floor and its pose."""
        colliders = self._colliders
        rides = []
        for character in colliders.by_kind[BodyKind.CHARACTER]:
            node = character.node
            if isinstance(node, CharacterBody) and node.last_move_result and node.last_move_result.floor:
                floor = colliders.by_node.get(node.last_move_result.floor.node)
                if floor and floor.motion_type is not MotionType.STATIC and not self._moves_with(node, floor.node):
                    rides.append((character.node, floor, colliders.pose_of(floor)))
        return rides

    def _moves_with(self, rider: Body, floor: Body) -> bool:
        """Returns whether the floor already moves with the rider. Carrying the rider would count that motion twice."""
        is_towed = floor.kind is BodyKind.DYNAMIC and not set(self._joints.attached_to(rider)).isdisjoint(
            self._joints.attached_to(floor)
        )
        return is_towed or floor in rider.self_and_ancestors()

    def _carry(self, rider: Body, floor_motion: Array) -> None:
        pose = rider.rigid_pose
        pose[:3] = compose(floor_motion, pose)[:3]
        self._tree.poses.place_in_world(np.array([rider.pose_slot]), pose[None])


def _is_teleport(node: Body, move: Array) -> bool:
    return bool(np.linalg.norm(move) > _TELEPORT_METRES * node.scene_units_per_metre)
