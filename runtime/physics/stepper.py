"""One step of a simulating world: drive the platforms, run the solver, and write poses back to the tree."""

import numpy as np

from runtime.geometry import rotations
from runtime.geometry.poses import compose, invert
from runtime.geometry.rotations import Array
from runtime.nodes.bodies import Body, CharacterBody, Kind
from runtime.physics.colliders import Colliders
from runtime.physics.engine import Role
from runtime.physics.queries import Collider
from runtime.tree.scene_tree import SceneTree

_TELEPORT_METRES = 1.0  # a longer move in one step would fling riders, so it carries nothing
_STILL = (np.zeros(3), np.zeros(3))


class Stepper:
    def __init__(self, colliders: Colliders, tree: SceneTree, dt: float) -> None:
        self._colliders = colliders
        self._tree = tree
        self._dt = dt
        self._to_drive: dict[Body, None] = {}
        self._platform_velocities: dict[Body, tuple[Array, Array]] = {}
        self._revision = -1

    def drive(self, statics: list[Collider]) -> None:
        """These have moved in the tree. They travel there during the next step, taking their riders along."""
        self._to_drive.update(dict.fromkeys(collider.node for collider in statics))

    def velocity_of(self, collider: Collider) -> tuple[Array, Array]:
        if collider.role is Role.FREE:
            return self._colliders.engine.velocity(collider.body)
        return self._platform_velocities.get(collider.node, _STILL)

    def step(self) -> None:
        colliders = self._colliders
        platforms = self._launch_platforms()
        rides = self._rides()
        colliders.engine.step()
        colliders.follow_nodes(platforms)
        for platform in platforms:
            colliders.engine.set_velocity(platform.body, *_STILL)
        self._write_back()
        for rider, floor, floor_before in rides:
            self._carry(rider, compose(colliders.pose_of(floor), invert(floor_before)))

    def _launch_platforms(self) -> list[Collider]:
        colliders, platforms = self._colliders, []
        self._platform_velocities = {}
        for node in filter(colliders.by_node.__contains__, self._to_drive):
            collider = colliders.by_node[node]
            start, end = colliders.pose_of(collider), colliders.wanted_poses([collider])[0]
            if np.linalg.norm(end[:3] - start[:3]) > _TELEPORT_METRES * node.metre:
                colliders.follow_nodes([collider], blend=False)
            elif not np.allclose(start, end, rtol=0, atol=1e-9):
                platforms.append(self._launch(collider, start, end))
        self._to_drive = {}
        return platforms

    def _launch(self, collider: Collider, start: Array, end: Array) -> Collider:
        colliders, node = self._colliders, collider.node
        if collider.role is not Role.DRIVEN:
            colliders.discard(node)
            colliders.add([(node, collider.placed)], Role.DRIVEN)
            collider = colliders.by_node[node]
            colliders.engine.set_pose(collider.body, start.tolist())
            colliders.read_back([collider], blend=False)
        turn = rotations.multiply(end[3:], rotations.inverse(start[3:]))
        angle = 2 * np.arctan2(np.linalg.norm(turn[:3]), abs(turn[3])) * np.copysign(1, turn[3])
        velocity = ((end[:3] - start[:3]) / self._dt, rotations.normalized(turn[:3]) * angle / self._dt)
        colliders.engine.set_velocity(collider.body, *velocity)
        self._platform_velocities[node] = velocity
        return collider

    def _rides(self) -> list[tuple[Body, Collider, Array]]:
        """Each character that stands on something able to move, with that floor and its pose."""
        colliders, rides = self._colliders, []
        for character in colliders.by_kind[Kind.CHARACTER]:
            node = character.node
            if isinstance(node, CharacterBody) and node.footing and node.footing.floor:
                floor = colliders.by_node.get(node.footing.floor.node)
                if floor and floor.role is not Role.FIXED and floor.node not in node.lineage():
                    rides.append((character.node, floor, colliders.pose_of(floor)))
        return rides

    def _carry(self, rider: Body, floor_motion: Array) -> None:
        pose = rider.rigid_pose
        pose[:3] = compose(floor_motion, pose)[:3]
        self._tree.poses.place(np.array([rider.slot]), pose[None])

    def _write_back(self) -> None:
        colliders = self._colliders
        if self._revision != colliders.revision:
            self._revision = colliders.revision
            free = list(colliders.by_kind[Kind.DYNAMIC])
            self._bodies = [collider.body for collider in free]
            self._wire_slots = np.array([collider.slot for collider in free])
            self._node_slots = np.array([collider.node.slot for collider in free])
            self._back_to_node = invert(np.array([collider.placed.frame for collider in free]).reshape(-1, 7))
        if self._bodies:
            poses = colliders.engine.poses(self._bodies)
            colliders.poses.place(self._wire_slots, poses)
            self._tree.poses.place(self._node_slots, compose(poses, self._back_to_node))
