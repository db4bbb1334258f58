"""One step of a simulating world: it moves the platforms, runs the solver, and carries the characters on them."""

import numpy as np

from runtime.geometry import rotations
from runtime.geometry.poses import compose, invert
from runtime.geometry.rotations import Array
from runtime.nodes.bodies import Body, CharacterBody, Kind
from runtime.physics.colliders import Colliders
from runtime.physics.engine import Role
from runtime.physics.joints import Joints
from runtime.physics.queries import Collider
from runtime.physics.solver import FreeBodies
from runtime.tree.scene_tree import SceneTree

_TELEPORT_METRES = 1.0  # a longer move in one step would fling riders, so it carries nothing
_STILL = (np.zeros(3), np.zeros(3))


class Stepper:
    def __init__(self, colliders: Colliders, joints: Joints, tree: SceneTree, dt: float) -> None:
        self._colliders = colliders
        self._joints = joints
        self._tree = tree
        self._dt = dt
        self._to_drive: dict[Body, None] = {}
        self._velocities: dict[Body, tuple[Array, Array]] = {}
        self._walked_to: dict[Body, Array] = {}
        self._free = FreeBodies(colliders)

    def drive(self, node: Body) -> None:
        """Queues a body that moved in the tree. It travels there during the next step, with its riders and joints."""
        self._to_drive[node] = None

    def velocity_of(self, collider: Collider) -> tuple[Array, Array]:
        if collider.role.is_free:
            return self._colliders.engine.velocity(collider.body)
        return self._velocities.get(collider.node, _STILL)

    def step(self) -> None:
        colliders = self._colliders
        colliders.has_stepped = True
        self._velocities = self._walking_velocities()
        platforms = self._launch_platforms()
        self._joints.make_pending()
        rides = self._rides()
        if self._free.revision != colliders.revision:
            self._free = FreeBodies(colliders)
        self._free.solve(self._joints, self._dt, self._tree.poses)
        colliders.follow_nodes(platforms)
        for platform in platforms:
            colliders.engine.set_velocity(platform.body, *_STILL)
        for rider, floor, floor_before in rides:
            self._carry(rider, compose(colliders.pose_of(floor), invert(floor_before)))

    def _walking_velocities(self) -> dict[Body, tuple[Array, Array]]:
        """Derives the characters' velocities from their positions, since the backend only sees them teleport."""
        before = self._walked_to
        nodes = [it.node for it in self._colliders.by_kind[Kind.CHARACTER]]
        if not nodes:
            return {}
        positions = self._tree.poses.rigid[[node.slot for node in nodes], :3]
        self._walked_to = dict(zip(nodes, positions, strict=True))
        moves = positions - [before.get(node, position) for node, position in self._walked_to.items()]
        moves[np.linalg.norm(moves, axis=1) > _TELEPORT_METRES * nodes[0].metre] = 0
        return {node: (velocity, _STILL[1]) for node, velocity in zip(nodes, moves / self._dt, strict=True)}

    def _launch_platforms(self) -> list[Collider]:
        colliders = self._colliders
        platforms = []
        for node in self._to_drive:
            collider = colliders.by_node.get(node)
            if collider is None:
                continue
            start, end = colliders.pose_of(collider), colliders.wanted_poses([collider])[0]
            if _is_teleport(node, end[:3] - start[:3]):
                colliders.teleport(collider)
            elif not np.allclose(start, end, rtol=0, atol=1e-9):
                platforms.append(self._launch(collider, start, end))
        self._to_drive = {}
        return platforms

    def _launch(self, collider: Collider, start: Array, end: Array) -> Collider:
        colliders, node = self._colliders, collider.node
        colliders.recast(collider, Role.DRIVEN)
        colliders.wake_around(collider)
        turn = rotations.multiply(end[3:], rotations.inverse(start[3:]))
        angle = 2 * np.arctan2(np.linalg.norm(turn[:3]), abs(turn[3])) * np.copysign(1, turn[3])
        velocity = ((end[:3] - start[:3]) / self._dt, rotations.normalized(turn[:3]) * angle / self._dt)
        colliders.engine.set_velocity(collider.body, *velocity)
        self._velocities[node] = velocity
        return collider

    def _rides(self) -> list[tuple[Body, Collider, Array]]:
        """Returns each character that stands on a movable floor, with that floor and its pose."""
        colliders = self._colliders
        rides = []
        for character in colliders.by_kind[Kind.CHARACTER]:
            node = character.node
            if isinstance(node, CharacterBody) and node.footing and node.footing.floor:
                floor = colliders.by_node.get(node.footing.floor.node)
                if floor and floor.role is not Role.FIXED and not self._moves_with(node, floor.node):
                    rides.append((character.node, floor, colliders.pose_of(floor)))
        return rides

    def _moves_with(self, rider: Body, floor: Body) -> bool:
        """Returns whether the floor already moves with the rider. Carrying the rider would count that motion twice."""
        is_towed = floor.kind is Kind.DYNAMIC and not set(self._joints.on(rider)).isdisjoint(self._joints.on(floor))
        return is_towed or floor in rider.lineage()

    def _carry(self, rider: Body, floor_motion: Array) -> None:
        pose = rider.rigid_pose
        pose[:3] = compose(floor_motion, pose)[:3]
        self._tree.poses.place(np.array([rider.slot]), pose[None])


def _is_teleport(node: Body, move: Array) -> bool:
    return bool(np.linalg.norm(move) > _TELEPORT_METRES * node.metre)
