"""Keeps a physics world in sync with its scene tree.

Changes are queued until the world is next used, so a burst of them costs one update.
"""

import numpy as np

from runtime.geometry.rotations import Array, in_3d
from runtime.nodes.bodies import VELOCITY_PROPS, Body, Kind, body_of
from runtime.nodes.fitting import FOLLOWING_SHAPES
from runtime.nodes.joints import Joint
from runtime.nodes.node import Node
from runtime.nodes.spatial import TRANSFORM_PROPS
from runtime.physics.colliders import Colliders, written_velocity
from runtime.physics.engine import Engine
from runtime.physics.joints import Joints
from runtime.physics.queries import Collider
from runtime.physics.stepper import Stepper
from runtime.scene.progress import beat
from runtime.tree.observer import TreeObserver
from runtime.tree.scene_tree import SceneTree

STEP_SECONDS = 1 / 60


def _new_engine(dimension: int) -> Engine:
    """Imports the backend only when it is used, since a scene needs just one of the two."""
    if dimension == 3:
        from runtime.physics.bullet.engine import BulletEngine

        return BulletEngine()
    from runtime.physics.chipmunk.engine import ChipmunkEngine

    return ChipmunkEngine()


class Follower(TreeObserver):
    def __init__(self, tree: SceneTree, simulate: bool) -> None:
        self.tree = tree
        self.simulate = simulate
        self._colliders = Colliders(_new_engine(tree.dimension))
        self._joints = Joints(self._colliders)
        self._colliders.disturbed = self._joints.disturbed
        self._stepper = Stepper(self._colliders, self._joints, tree, STEP_SECONDS)
        self._reshaped: dict[Body, None] = {}
        self._posed: dict[int, Body] = {}  # by slot: the bodies whose pose the tree decides
        self._lineages: Array | None = None  # the ancestors of those slots
        self._seen_version = 0
        self.settings_changed()
        tree.observe(self)
        self.catch_up()

    def close(self) -> None:
        if self in self.tree.observers:
            self.tree.observers.remove(self)
            self._colliders.engine.close()

    @property
    def colliders(self) -> Colliders:
        """The body registry, after syncing it with the tree."""
        self.catch_up()
        return self._colliders

    def added(self, top: Node) -> None:
        for node in top.walk():
            if isinstance(node, Body):
                self._reshaped[node] = None
                if not (self.simulate and node.kind is Kind.DYNAMIC):
                    self._posed[node.slot] = node
                    self._lineages = None
            elif isinstance(node, Joint) and self.simulate:
                self._joints.add(node)
        self._refit_above(top)

    def removed(self, top: Node) -> None:
        for node in top.walk():
            if isinstance(node, Body):
                for joint in self._joints.on(node):
                    self._joints.remove(joint)
                self._reshaped.pop(node, None)
                self._posed.pop(node.slot, None)
                self._lineages = None
                self._colliders.discard(node)
            elif isinstance(node, Joint):
                self._joints.remove(node)
        self._refit_above(top)

    def moved(self, top: Node, old_parent: Node) -> None:
        self._lineages = None
        self._refit(old_parent)
        self._refit_above(top)

    def changed(self, node: Node, prop: str) -> None:
        if isinstance(node, Joint) and self.simulate:
            self._joints.changed(node, prop)
        elif not isinstance(node, Body):
            self._refit_above(node)
        elif prop in node.shaping_props:
            self._reshaped[node] = None
        else:
            if prop == "collider":
                self._reshaped[node] = None
            if collider := self._colliders.by_node.get(node):
                self._apply(collider, prop)

    def settings_changed(self) -> None:
        self.gravity = np.array(in_3d(self.tree.settings["physics"]["gravity"]))
        self._colliders.engine.set_gravity(self.gravity)

    def _apply(self, collider: Collider, prop: str) -> None:
        if prop in VELOCITY_PROPS:
            velocity = list(self._colliders.engine.velocity(collider.body))
            velocity[VELOCITY_PROPS.index(prop)] = written_velocity(collider.node, prop)
            self._colliders.engine.set_velocity(collider.body, *velocity)
        elif prop in TRANSFORM_PROPS and collider.role.is_free:
            self._colliders.teleport(collider)
        elif prop not in (*TRANSFORM_PROPS, "velocity", "visible"):
            self._colliders.configure(collider)

    def _refit_above(self, node: Node) -> None:
        if node.parent:
            self._refit(node.parent)

    def _refit(self, node: Node) -> None:
        """Queues a new shape for the body at or above `node`, if its collider is fitted to the nodes under it."""
        body = body_of(node)
        if body and body.collider.get("shape") in FOLLOWING_SHAPES:
            self._reshaped[body] = None

    def catch_up(self) -> None:
        if self._reshaped:
            self._reshape()
        if self.tree.poses.version != self._seen_version:
            self._follow_moves()

    def _reshape(self) -> None:
        colliders = self._colliders
        shaped = []
        velocities = {}
        pending, self._reshaped = self._reshaped, {}
        for node in pending:
            beat()
            inert = node.has_forbidden_shape or (self.simulate and node.is_template)
            placed = None if inert else node.shape()
            existing = colliders.by_node.get(node)
            if existing and placed and existing.placed.shape == placed.shape:
                colliders.reframe(existing, placed)
                continue
            if existing and placed and colliders.amend(existing, placed):
                continue
            if placed and node.kind is Kind.DYNAMIC:
                written = tuple(written_velocity(node, prop) for prop in VELOCITY_PROPS)
                velocities[node] = colliders.engine.velocity(existing.body) if existing else written
            colliders.discard(node)
            if placed:
                shaped.append((node, placed))
        if not colliders.by_node:
            self._seen_version = self.tree.poses.version  # new bodies start where the tree has them
        colliders.add(shaped)
        for node, velocity in velocities.items():
            colliders.engine.set_velocity(colliders.by_node[node].body, *velocity)
        if colliders.engine.is_bloated and not self.simulate:
            colliders.move_to(_new_engine(self.tree.dimension))
            self.settings_changed()

    def _follow_moves(self) -> None:
        poses = self.tree.poses
        if self._lineages is None:
            self._lineages = poses.lineages(np.array(list(self._posed), dtype=int))
        written = poses.written_since(self._lineages, self._seen_version)
        self._seen_version = poses.version
        if not written.any():
            return
        slots = self._lineages[written.any(axis=1), 0]
        moved = []
        for slot in slots.tolist():
            node = self._posed[slot]
            collider = self._colliders.by_node.get(node)
            joints = self._joints.on(node)
            if collider and self.simulate and (node.kind is Kind.STATIC or (joints and node.kind is Kind.CHARACTER)):
                self._stepper.drive(node)
            else:
                if joints:
                    self._joints.disturbed(node)
                if collider:
                    moved.append(collider)
        self._colliders.follow_nodes(moved)
