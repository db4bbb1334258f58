"""A past step of a run, as a tree and a physics world of their own. The game itself is never disturbed."""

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
    """It starts as a copy of how a reel ended, and is wound back and forth. It is good until the game changes."""

    def __init__(self, film: Film, step: int) -> None:
        self.reel = film[step].reel
        self.step = film.end_of(self.reel)
        self._film = film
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
        """The step must be of the same reel."""
        for at in range(self.step, step, -1):
            for event in reversed(self._film[at].events):
                self._play(event, forward=False)
        for at in range(self.step + 1, step + 1):
            for event in self._film[at].events:
                self._play(event, forward=True)
        self.step = step
        ours, theirs = np.array([(twin.slot, self._originals[twin].slot) for twin in self.tree.nodes.values()]).T
        poses = self._film.poses_at(step)[theirs]
        poses[:, 3:] = normalized(poses[:, 3:])
        moved = (np.abs(poses - self.tree.poses.local(ours)) > 1e-7).any(axis=1)
        self.tree.poses.put(ours[moved], poses[moved])
        vars(self).pop("contacts", None)

    @cached_property
    def contacts(self) -> Array:
        """Rows of a point and a normal: where the engine finds moving bodies touching at these poses."""
        bodies = islice((it.node for it in self.physics.colliders if it.node.moves), _MOST_BODIES_ASKED)
        hits = [hit for it in bodies if it.enabled for hit in self.physics.contacts_of(it, 2 * SKIN_METRES * it.metre)]
        return np.reshape([(hit.point, hit.normal) for hit in hits], (-1, 2, 3))

    def _play(self, event: Event, forward: bool) -> None:
        if not isinstance(event, Presence):
            if twin := self._twins.get(event.node):
                _restore(twin, event.prop, event.new if forward else event.old)
        elif (parent := self._twins.get(event.parent)) and not event.top.is_template:
            if event.came == forward:
                self.tree.attach(self._copy(event.top, parent), parent, len(parent.children))
            else:
                self.tree.detach(self._twins[event.top])

    def _copy(self, node: Node, parent: Node | None) -> Node:
        """From its last twin if it had one, since that has been wound to this step already."""
        model = self._twins.get(node, node)
        twin = self._twins[node] = twin_of(model, self.tree, parent, node.key)
        self._originals[twin] = node
        children = [self._originals.get(child, child) for child in model.children if not child.is_template]
        twin.children += [self._copy(child, twin) for child in children]
        return twin


def _restore(twin: Node, prop: str, value: object) -> None:
    if value is MISSING:
        twin.values.pop(prop, None)
    else:
        twin.values[prop] = value
    twin.apply(prop)
    twin.tree.announce_change(twin, prop)
