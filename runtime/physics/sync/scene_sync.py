"""Keeps a physics world in sync with its scene tree.

Changes are queued until the world is next used, so a burst of them costs one update.
"""

from collections.abc import Sequence

import numpy as np

from diorama.runtime.geometry.rotations import Array, in_3d
from diorama.runtime.geometry.shapes import PlacedShape
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.bodies import VELOCITY_PROPS, Body, BodyKind, GeneratedShapeBody, body_of
from diorama.runtime.nodes.physics.collider_fitting import AUTO_SHAPES
from diorama.runtime.nodes.physics.joints import Joint
from diorama.runtime.nodes.physics.tile_areas import covers_tiles
from diorama.runtime.nodes.scatter.model_copies import ModelCopies
from diorama.runtime.physics.backend import PhysicsBackend
from diorama.runtime.physics.simulation.step import Stepper
from diorama.runtime.physics.sync.body_registry import BodyRegistry, written_velocity
from diorama.runtime.physics.sync.joint_registry import JointRegistry
from diorama.runtime.scene.fields.affects import Affects
from diorama.runtime.scene.progress import poll_cancel
from diorama.runtime.scene.steps import Steps, run_to_end
from diorama.runtime.tree.observer import TreeObserver
from diorama.runtime.tree.scene_tree import SceneTree

STEP_SECONDS = 1 / 60

_BATCH_BODIES = 500


def _new_backend(dimension: int, simulate: bool) -> PhysicsBackend:
    """Imports the backend only when it is used, since a scene needs just one of the two."""
    if dimension == 3:
        from diorama.runtime.physics.bullet.backend import BulletBackend
        from diorama.runtime.physics.bullet.query_backend import BulletQueryBackend

        return BulletBackend() if simulate else BulletQueryBackend()
    from diorama.runtime.physics.chipmunk.backend import ChipmunkBackend

    return ChipmunkBackend()


class PhysicsSync(TreeObserver):
    def __init__(self, tree: SceneTree, simulate: bool, in_steps: bool = False) -> None:
        self.tree = tree
        self.simulate = simulate
        self._colliders = BodyRegistry(_new_backend(tree.dimension, simulate))
        self._joints = JointRegistry(self._colliders)
        self._colliders.before_change = self._joints.invalidate_body
        self._stepper = Stepper(self._colliders, self._joints, tree, STEP_SECONDS)
        self._dirty_shapes: dict[Body, None] = {}
        self._painted: ModelCopies | None = None
        self._is_painted_shape_stale = False
        self._tree_posed_bodies: dict[int, Body] = {}  # by slot: the bodies whose pose the tree decides
        self._ancestor_slots: Array | None = None  # the ancestors of those slots
        self._seen_version = 0
        self.settings_changed()
        tree.add_observer(self)
        self.initial_steps = self._sync_steps()
        if not in_steps:
            run_to_end(self.initial_steps)

    def close(self) -> None:
        if self in self.tree.observers:
            self.tree.observers.remove(self)
            self._colliders.backend.close()

    def dismantle(self) -> None:
        """Closes the world and breaks its cycles, which frees it at once. Nothing may use it again."""
        self.close()
        for part in (self._colliders.backend, self._colliders, self):
            vars(part).clear()

    @property
    def colliders(self) -> BodyRegistry:
        """The body registry, after syncing it with the tree."""
        self.sync()
        return self._colliders

    def set_painted(self, node: ModelCopies | None) -> bool:
        """Names the node that a brush is in use on. If that is slow to shape, its collider waits for the next call.

        Returns whether a collider was waiting.
        """
        if node is self._painted:
            return False
        old, was_stale = self._painted, self._is_painted_shape_stale
        self._painted, self._is_painted_shape_stale = node, False
        if old and was_stale and old in self.tree:
            self.tree.notify_changed(old, old.rows_prop)
        return was_stale

    def added(self, top: Node) -> None:
        for node in top.walk():
            if isinstance(node, Body):
                self._dirty_shapes[node] = None
                if not (self.simulate and node.kind is BodyKind.DYNAMIC):
                    self._tree_posed_bodies[node.pose_slot] = node
                    self._ancestor_slots = None
            elif isinstance(node, Joint) and self.simulate:
                self._joints.add(node)
        self._refit_above(top)

    def removed(self, top: Node) -> None:
        for node in top.walk():
            if isinstance(node, Body):
                for joint in self._joints.attached_to(node):
                    self._joints.remove(joint)
                self._dirty_shapes.pop(node, None)
                self._tree_posed_bodies.pop(node.pose_slot, None)
                self._ancestor_slots = None
                self._colliders.discard(node)
            elif isinstance(node, Joint):
                self._joints.remove(node)
        self._refit_above(top)

    def moved(self, top: Node, old_parent: Node) -> None:
        self._ancestor_slots = None
        if isinstance(top, Body) and (collider := self._colliders.by_node.get(top)):
            self._colliders.mark_altered(collider)  # an area under a character is a hitbox
        self._refit(old_parent)
        self._refit_tile_areas([top])
        self._refit_above(top)

    def changed(self, node: Node, prop: str) -> None:
        effects = node.effects_of(prop)
        if effects is Affects.NOTHING:  # a crowd sets such props on every step
            return
        if isinstance(node, Body):
            self._body_changed(node, prop, effects)
        elif isinstance(node, Joint):
            if self.simulate:
                self._joints.changed(node, effects)
        elif Affects.POSE in effects or Affects.SHAPE in effects:
            self._refit_above(node)

    def settings_changed(self) -> None:
        self.gravity = np.array(in_3d(self.tree.settings["physics"]["gravity"]))
        self._colliders.backend.set_gravity(self.gravity)

    def _body_changed(self, node: Body, prop: str, effects: Affects) -> None:
        is_move = effects is Affects.POSE and prop != "scale"
        if (is_move or Affects.POSE in effects) and covers_tiles(node):
            self._dirty_shapes[node] = None
        if is_move and not (self.simulate and node.kind is BodyKind.DYNAMIC):
            return  # the next sync moves all such bodies together, from the pose table
        if node is self._painted and prop == node.rows_prop and node.is_slow_to_shape:
            self._is_painted_shape_stale = True
        elif Affects.SHAPE in effects or (prop == "scale" and isinstance(node, GeneratedShapeBody)):
            self._dirty_shapes[node] = None
            self._refit_tile_areas(node.children)
        if not (collider := self._colliders.by_node.get(node)):
            return
        if Affects.VELOCITY in effects:
            velocity = list(self._colliders.backend.velocity(collider.body))
            velocity[VELOCITY_PROPS.index(prop)] = written_velocity(node, prop)
            self._colliders.backend.set_velocity(collider.body, *velocity)
        elif Affects.BODY in effects:
            self._colliders.configure(collider)
        elif Affects.POSE in effects and prop != "scale" and collider.motion_type.is_dynamic:
            self._colliders.teleport(collider)  # other bodies follow the pose table at the next sync

    def _refit_above(self, node: Node) -> None:
        if node.parent:
            self._refit(node.parent)

    def _refit(self, node: Node) -> None:
        """Queues a new shape for the body at or above `node`, if its collider is fitted to the nodes under it."""
        body = body_of(node)
        if body and body.values.get("collider", {}).get("shape") in AUTO_SHAPES:
            self._dirty_shapes[body] = None

    def _refit_tile_areas(self, nodes: Sequence[Node]) -> None:
        for node in nodes:
            if isinstance(node, Body) and covers_tiles(node):
                self._dirty_shapes[node] = None

    def sync(self) -> None:
        if self._dirty_shapes:
            run_to_end(self._sync_shapes())
        if self.tree.poses.version != self._seen_version:
            self._sync_poses()

    def _sync_steps(self) -> Steps[None]:
        yield from self._sync_shapes()
        self.sync()

    def _sync_shapes(self) -> Steps[None]:
        colliders = self._colliders
        shaped = []
        velocities = {}
        pending, self._dirty_shapes = self._dirty_shapes, {}
        for node in pending:
            poll_cancel()
            yield
            inert = node.has_forbidden_shape or (self.simulate and node.is_template)
            placed = None if inert else node.shape()
            existing = colliders.by_node.get(node)
            if existing and placed and existing.placed.shape == placed.shape:
                colliders.set_shape_frame(existing, placed)
                continue
            if existing and placed and colliders.update_shape(existing, placed):
                continue
            if placed and node.kind is BodyKind.DYNAMIC:
                written = tuple(written_velocity(node, prop) for prop in VELOCITY_PROPS)
                velocities[node] = colliders.backend.velocity(existing.body) if existing else written
            colliders.discard(node)
            if placed:
                shaped.append((node, placed))
        if not colliders.by_node:
            self._seen_version = self.tree.poses.version  # new bodies start where the tree has them
        yield from self._add(shaped)
        for node, velocity in velocities.items():
            colliders.backend.set_velocity(colliders.by_node[node].body, *velocity)
            yield
        if colliders.backend.needs_restart and not self.simulate:
            colliders.replace_backend(_new_backend(self.tree.dimension, simulate=False))
            self.settings_changed()

    def _add(self, shaped: list[tuple[Body, PlacedShape]]) -> Steps[None]:
        """The editor's world reports progress between batches. A game's takes them at once, to choose their order."""
        size = max(len(shaped), 1) if self.simulate else _BATCH_BODIES
        for start in range(0, len(shaped), size):
            poll_cancel()
            yield from self._colliders.add(shaped[start : start + size])

    def _sync_poses(self) -> None:
        poses = self.tree.poses
        if self._ancestor_slots is None:
            self._ancestor_slots = poses.ancestor_rows(np.array(list(self._tree_posed_bodies), dtype=int))
        written = poses.written_since(self._ancestor_slots, self._seen_version)
        self._seen_version = poses.version
        if not written.any():
            return
        slots = self._ancestor_slots[written.any(axis=1), 0]
        nodes = [self._tree_posed_bodies[slot] for slot in slots.tolist()]
        if self.simulate:
            nodes = [node for node in nodes if not self._queue_if_kinematic(node)]
        self._colliders.move_to_nodes(list(filter(None, map(self._colliders.by_node.get, nodes))))

    def _queue_if_kinematic(self, node: Body) -> bool:
        """Has the next step carry a moved body along, and returns True, unless the body is to be placed at once."""
        joints = self._joints.attached_to(node)
        is_carried = node.kind is BodyKind.STATIC or (joints and node.kind is BodyKind.CHARACTER)
        if is_carried and node in self._colliders.by_node:
            self._stepper.queue_kinematic_move(node)
            return True
        if joints:
            self._joints.invalidate_body(node)
        return False
