"""Shows a past step of a run in a separate tree and physics world, so that the game itself is never changed."""

from functools import cached_property
from itertools import islice
from weakref import WeakKeyDictionary

import numpy as np

from diorama.editor.play.replay.buffer import NodeEvent, ReplayBuffer, ReplayEvent
from diorama.runtime.game.stage import Stage
from diorama.runtime.geometry.rotations import Array, normalized
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.physics.character.shape_mover import SKIN_METRES
from diorama.runtime.physics.world import PhysicsWorld
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.tree.cloning import copy_node
from diorama.runtime.tree.scene_tree import SceneTree

_MAX_CONTACT_BODIES = 300


class ReplayPreview:
    """A copy of a segment's final tree, which can seek to any of its steps. It is valid until the game changes."""

    def __init__(self, buffer: ReplayBuffer, step: int) -> None:
        self.segment = buffer[step].segment
        self.step = buffer.last_step_of(self.segment)
        self._buffer = buffer
        self._copies: dict[Node, Node] = {}
        self._originals: WeakKeyDictionary[Node, Node] = WeakKeyDictionary()
        self.tree = SceneTree(self.segment.tree.scope.file, self.segment.tree.builder)
        self.tree.set_root(self._copy(self.segment.tree.root, None))
        for event in reversed(self.segment.pending):
            self._apply_event(event, forward=False)
        self.seek(step)
        self.physics = PhysicsWorld(self.tree, simulate=False)
        self.stage = Stage(self.physics, editing=False)

    def close(self) -> None:
        self.physics.close()

    def seek(self, step: int) -> None:
        """Seeks to a step, which must be in the same segment."""
        for at in range(self.step, step, -1):
            for event in reversed(self._buffer[at].events):
                self._apply_event(event, forward=False)
        for at in range(self.step + 1, step + 1):
            for event in self._buffer[at].events:
                self._apply_event(event, forward=True)
        self.step = step
        slot_pairs = [(copy.pose_slot, self._originals[copy].pose_slot) for copy in self.tree.nodes.values()]
        slots, original_slots = np.array(slot_pairs).T
        poses = self._buffer.poses_at(step)[original_slots]
        poses[:, 3:] = normalized(poses[:, 3:])
        moved = (np.abs(poses - self.tree.poses.local(slots)) > 1e-7).any(axis=1)
        self.tree.poses.set_local(slots[moved], poses[moved])
        vars(self).pop("contacts", None)  # clears the cached property

    @cached_property
    def contacts(self) -> Array:
        """Rows of a point and a normal, for the contacts of moving bodies at these poses."""
        bodies = islice((it.node for it in self.physics.colliders if it.node.is_movable_body), _MAX_CONTACT_BODIES)
        hits = [
            hit
            for it in bodies
            if it.enabled
            for hit in self.physics.contacts_of(it, 2 * SKIN_METRES * it.scene_units_per_metre)
        ]
        return np.reshape([(hit.point, hit.normal) for hit in hits], (-1, 2, 3))

    def _apply_event(self, event: ReplayEvent, forward: bool) -> None:
        if not isinstance(event, NodeEvent):
            if copy := self._copies.get(event.node):
                _restore_prop(copy, event.prop, event.new if forward else event.old)
        elif (parent := self._copies.get(event.parent)) and not event.node.is_template:
            if event.was_added == forward:
                self.tree.attach(self._copy(event.node, parent), parent, len(parent.children))
            else:
                self.tree.detach(self._copies[event.node])

    def _copy(self, node: Node, parent: Node | None) -> Node:
        """Copies a subtree. A node's earlier copy is the source if there is one, since that is already at this step."""
        source = self._copies.get(node, node)
        copy = self._copies[node] = copy_node(source, self.tree, parent, node.key)
        self._originals[copy] = node
        children = [self._originals.get(child, child) for child in source.children if not child.is_template]
        copy.children += [self._copy(child, copy) for child in children]
        return copy


def _restore_prop(node: Node, prop: str, value: object) -> None:
    if value is MISSING:
        node.reset(prop)
    else:
        node.set(prop, value)
