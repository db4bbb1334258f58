"""One step of a simulating world: it moves the platforms and runs the solver."""

from collections.abc import Callable

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.physics.bodies import Body, BodyKind
from diorama.runtime.physics.backend import MotionType
from diorama.runtime.physics.collision_object import CollisionObject
from diorama.runtime.physics.simulation.dynamic_bodies import DynamicBodies, KinematicMotions
from diorama.runtime.physics.simulation.platform_motion import MovedPlatforms, PlatformMotion
from diorama.runtime.physics.simulation.solver_iterations import IterationBudget
from diorama.runtime.physics.sync.body_registry import BodyRegistry
from diorama.runtime.physics.sync.joint_registry import JointRegistry
from diorama.runtime.tree.scene_tree import SceneTree

TELEPORT_METRES = 1.0  # a longer move in one step would fling riders, so it carries nothing

_ZERO_VELOCITY = (np.zeros(3), np.zeros(3))


class Stepper:
    def __init__(self, colliders: BodyRegistry, joints: JointRegistry, tree: SceneTree, dt: float) -> None:
        self._colliders = colliders
        self._joints = joints
        self._tree = tree
        self._dt = dt
        self.between_substeps: Callable[[], None] = lambda: None
        self._kinematic_moves: dict[Body, None] = {}
        self._moving: list[CollisionObject] = []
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

    def start_platforms(self) -> MovedPlatforms:
        """Begins a step by giving each moved body the velocity that takes it to its node. Call `solve` next."""
        colliders = self._colliders
        colliders.has_stepped = True
        self._velocities = self._character_velocities()
        motions = {}
        reach = 0.0
        for collider in filter(None, map(colliders.by_node.get, self._kinematic_moves)):
            start, end = colliders.pose_of(collider), colliders.target_poses([collider])[0]
            if _is_teleport(collider.node, end[:3] - start[:3]):
                colliders.teleport(collider)
                start = end
            elif np.allclose(start, end, rtol=0, atol=1e-9):
                continue
            else:
                reach = max(reach, self._start_platform_move(collider, start, end))
            if collider.node.kind is BodyKind.STATIC:
                motions[collider.node] = PlatformMotion.between(start, end)
        self._kinematic_moves = {}
        self._joints.create_pending()
        return MovedPlatforms(motions, reach)

    def solve(self) -> None:
        """Runs the solver, and leaves the moved bodies at their nodes."""
        colliders = self._colliders
        if self._dynamic_bodies.revision != colliders.revision:
            self._dynamic_bodies = DynamicBodies(colliders, self._iteration_budget)
        self._dynamic_bodies.solve(
            self._joints, self._dt, self._tree.poses, self._kinematic_motions(), self.between_substeps
        )
        self._joints.count_turns(self._tree.poses)
        moved, self._moving = self._moving, []
        colliders.move_to_nodes(moved)
        for platform in moved:
            colliders.backend.set_velocity(platform.body, *_ZERO_VELOCITY)

    def _kinematic_motions(self) -> KinematicMotions:
        """Returns the paths of the platforms, which are about to move, and of the characters, which just have."""
        colliders = self._colliders
        paths: KinematicMotions = {}
        if not colliders.by_kind[BodyKind.DYNAMIC]:
            return paths
        for node, (velocity, _) in self._velocities.items():
            if any(velocity.tolist()) and (collider := colliders.by_node.get(node)):
                position, motion = colliders.pose_of(collider)[:3], velocity * self._dt
                paths[collider] = (position if collider in self._moving else position - motion, motion)
        return paths

    def _character_velocities(self) -> dict[Body, tuple[Array, Array]]:
        """Derives the characters' velocities from their positions, since the backend only sees them teleport."""
        before = self._character_positions
        nodes = [it.node for it in self._colliders.by_kind[BodyKind.CHARACTER]]
        if not nodes:
            return {}
        positions = self._tree.poses.rigid[[node.pose_slot for node in nodes], :3]
        self._character_positions = dict(zip(nodes, positions, strict=True))
        moves = positions - [before.get(node, position) for node, position in self._character_positions.items()]
        moves[np.linalg.norm(moves, axis=1) > TELEPORT_METRES * nodes[0].scene_units_per_metre] = 0
        return {node: (velocity, _ZERO_VELOCITY[1]) for node, velocity in zip(nodes, moves / self._dt, strict=True)}

    def _start_platform_move(self, collider: CollisionObject, start: Array, end: Array) -> float:
        """Returns how far any point of the body travels at most, up to the length of a teleport."""
        colliders, node = self._colliders, collider.node
        colliders.set_motion_type(collider, MotionType.KINEMATIC)
        colliders.wake_around(collider)
        turn = rotations.multiply(end[3:], rotations.inverse(start[3:]))
        angle = 2 * np.arctan2(np.linalg.norm(turn[:3]), abs(turn[3])) * np.copysign(1, turn[3])
        velocity = ((end[:3] - start[:3]) / self._dt, rotations.normalized(turn[:3]) * angle / self._dt)
        colliders.backend.set_velocity(collider.body, *velocity)
        self._velocities[node] = velocity
        self._moving.append(collider)
        travel = np.linalg.norm(end[:3] - start[:3]) + abs(angle) * collider.placed.shape.bounding_radius
        return min(float(travel), TELEPORT_METRES * node.scene_units_per_metre)


def _is_teleport(node: Body, move: Array) -> bool:
    return bool(np.linalg.norm(move) > TELEPORT_METRES * node.scene_units_per_metre)
