"""The replay buffer: the poses at each recent step, and the nodes that were added, removed or changed."""

from collections import deque
from typing import Any, NamedTuple

import numpy as np

from editor.timeline import MOST_STEPS
from runtime.game import Game
from runtime.geometry.rotations import Array
from runtime.nodes.bodies import VELOCITY_PROPS
from runtime.nodes.node import SCRIPT_PREFIX, Node
from runtime.scene.addresses import MISSING
from runtime.tree.observer import TreeObserver
from runtime.tree.scene_tree import SceneTree

MOST_BYTES = 128 * 2**20

_STEPS_A_KEYFRAME = 60
_EVENT_BYTES = 200  # an estimate, including the value that the event keeps alive
_NODE_BYTES = 2000
_UNSEEN = frozenset({"position", "rotation", "velocity", "template", *VELOCITY_PROPS})  # poses are stored separately


class Presence(NamedTuple):
    top: Node
    parent: Node
    came: bool


class Setting(NamedTuple):
    node: Node
    prop: str
    old: Any  # MISSING is the default
    new: Any


Event = Presence | Setting


class Moment(NamedTuple):
    """The state after a step. A keyframe has the pose of every slot, and other snapshots only the changed poses."""

    reel: "Reel"
    is_keyframe: bool
    slots: Array
    poses: Array
    events: list[Event]  # since the previous snapshot
    size: int


class Reel(TreeObserver):
    """Records the changes to one scene tree. A run has a new tree after each restart or change of scene."""

    def __init__(self, tree: SceneTree) -> None:
        self.tree = tree
        self.pending: list[Event] = []
        self._values = {node: dict(node.values) for node in tree.nodes.values()}
        self._version = 0
        self._nodes_gone = 0
        tree.observers.append(self)

    def added(self, top: Node) -> None:
        self._values.update((node, dict(node.values)) for node in top.walk())
        self.pending.append(Presence(top, top.parent or top, came=True))

    def removed(self, top: Node) -> None:
        for node in top.walk():
            self._values.pop(node, None)
            self._nodes_gone += 1
        self.pending.append(Presence(top, top.parent or top, came=False))

    def moved(self, top: Node, old_parent: Node) -> None:
        self.pending += [Presence(top, old_parent, came=False), Presence(top, top.parent or top, came=True)]

    def changed(self, node: Node, prop: str) -> None:
        if prop in _UNSEEN or prop.startswith(SCRIPT_PREFIX):
            return
        values = self._values.get(node)
        if values is not None:
            old = values.get(prop, MISSING)
            values[prop] = node.values.get(prop, MISSING)
            self.pending.append(Setting(node, prop, old, values[prop]))

    def cut(self, is_keyframe: bool) -> Moment:
        poses = self.tree.poses
        is_first = not self._version
        slots = poses.written_after(0 if is_keyframe else self._version).astype(np.int32)
        rows = poses.local(slots).astype(np.float32)
        events = self.pending
        nodes_held = self._nodes_gone
        if is_first:
            nodes_held += len(self._values)
        self.pending = []
        self._version = poses.version
        self._nodes_gone = 0
        size = slots.nbytes + rows.nbytes + len(events) * _EVENT_BYTES + nodes_held * _NODE_BYTES
        return Moment(self, is_keyframe, slots, rows, events, size)


class Film:
    """Holds a minute of steps, or fewer if they would exceed MAX_BYTES. Step 0 is before the first tick."""

    def __init__(self, game: Game) -> None:
        self.first = game.ticks
        self.size = 0
        self._game = game
        self._moments: deque[Moment] = deque()
        self._reel = Reel(game.tree)
        self._shoot()
        game.after_tick.append(self._shoot)

    @property
    def last(self) -> int:
        return self.first + len(self._moments) - 1

    def __getitem__(self, step: int) -> Moment:
        return self._moments[step - self.first]

    def end_of(self, segment: Reel) -> int:
        return next(step for step in range(self.last, self.first - 1, -1) if self[step].reel is segment)

    def poses_at(self, step: int) -> Array:
        """Returns the local poses at a step, indexed by slot."""
        start = next(it for it in range(step, self.first - 1, -1) if self[it].is_keyframe)
        snapshots = [self[it] for it in range(start, step + 1)]
        poses = np.zeros((max(it.slots.max(initial=0) for it in snapshots) + 1, 7))
        for snapshot in snapshots:
            poses[snapshot.slots] = snapshot.poses
        return poses

    def _shoot(self) -> None:
        is_keyframe = self._game.ticks % _STEPS_A_KEYFRAME == 0
        if self._reel.tree is not self._game.tree:
            self._reel = Reel(self._game.tree)
            is_keyframe = True
        snapshot = self._reel.cut(is_keyframe)
        self._moments.append(snapshot)
        self.size += snapshot.size
        while is_keyframe and len(self._moments) > 1 and self._is_too_long():
            self._drop_first()
            while not self._moments[0].is_keyframe:
                self._drop_first()

    def _is_too_long(self) -> bool:
        return len(self._moments) > MOST_STEPS + _STEPS_A_KEYFRAME or self.size > MOST_BYTES

    def _drop_first(self) -> None:
        self.size -= self._moments.popleft().size
        self.first += 1
