"""Shows a past step of a run in a separate tree and physics world, so that the game itself is never changed."""

from functools import cached_property
from itertools import islice
from weakref import WeakKeyDictionary

import numpy as np

from editor.timeline.film import Event, Film, Presence
from runtime.game.stage import Stage
from runtime.geometry.rotations import Array, normalized
from runtime.nodes.node import Node
from runtime.physics.mover import SKIN_METRES
from runtime.physics.world import PhysicsWorld
from runtime.scene.addresses import MISSING
from runtime.tree.copies import twin_of
from runtime.tree.scene_tree import SceneTree

_MOST_BODIES_ASKED = 300


class Ghost:
    """A copy of a segment's final tree, which can seek to any of its steps. It is valid until the game changes."""

    def __init__(self, buffer: Film, step: int) -> None:
        self.reel = buffer[step].reel
        self.step = buffer.end_of(self.reel)
        self._film = buffer
        self._twins: dict[Node, Node] = {}
        self._originals: WeakKeyDictionary[Node, Node] = WeakKeyDictionary()
        self.tree = SceneTree(self.reel.tree.scope.file, self.reel.tree.builder)
        self.tree.plant(self._copy(self.reel.tree.root, None))
        for event in reversed(self.reel.pending):
            self._play(event, forward=False)
        self.go_to(step)
        self.physics = PhysicsWorld(self.tree, simulate=False)
        self.stage = Stage(self.physics, editing=False)

    def close(self) -> None:
        self.physics.close()

    def go_to(self, step: int) -> None:
        """Seeks to a step, which must be in the same segment."""
        for at in range(self.step, step, -1):
            for event in reversed(self._film[at].events):
                self._play(event, forward=False)
        for at in range(self.step + 1, step + 1):
            for event in self._film[at].events:
                self._play(event, forward=True)
        self.step = step
        slot_pairs = [(copy.slot, self._originals[copy].slot) for copy in self.tree.nodes.values()]
        slots, original_slots = np.array(slot_pairs).T
        poses = self._film.poses_at(step)[original_slots]
        poses[:, 3:] = normalized(poses[:, 3:])
        moved = (np.abs(poses - self.tree.poses.local(slots)) > 1e-7).any(axis=1)
        self.tree.poses.put(slots[moved], poses[moved])
        vars(self).pop("contacts", None)  # clears the cached property

    @cached_property
    def contacts(self) -> Array:
        """Rows of a point and a normal, for the contacts of moving bodies at these poses."""
        bodies = islice((it.node for it in self.physics.colliders if it.node.moves), _MOST_BODIES_ASKED)
        hits = [hit for it in bodies if it.enabled for hit in self.physics.contacts_of(it, 2 * SKIN_METRES * it.metre)]
        return np.reshape([(hit.point, hit.normal) for hit in hits], (-1, 2, 3))

    def _play(self, event: Event, forward: bool) -> None:
        if not isinstance(event, Presence):
            if copy := self._twins.get(event.node):
                _restore(copy, event.prop, event.new if forward else event.old)
        elif (parent := self._twins.get(event.parent)) and not event.top.is_template:
            if event.came == forward:
                self.tree.attach(self._copy(event.top, parent), parent, len(parent.children))
            else:
                self.tree.detach(self._twins[event.top])

    def _copy(self, node: Node, parent: Node | None) -> Node:
        """Copies a subtree. A node's earlier copy is the source if there is one, since that is already at this step."""
        source = self._twins.get(node, node)
        copy = self._twins[node] = twin_of(source, self.tree, parent, node.key)
        self._originals[copy] = node
        children = [self._originals.get(child, child) for child in source.children if not child.is_template]
        copy.children += [self._copy(child, copy) for child in children]
        return copy


def _restore(node: Node, prop: str, value: object) -> None:
    if value is MISSING:
        node.values.pop(prop, None)
    else:
        node.values[prop] = value
    node.apply(prop)
    node.tree.announce_change(node, prop)
