"""The replay buffer: the poses at each recent step, and the nodes that were added, removed or changed."""

from collections import deque
from typing import Any, NamedTuple

import numpy as np

from diorama.editor.play.replay import MAX_REPLAY_STEPS
from diorama.runtime.game import Game
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.node import SCRIPT_PREFIX, Node
from diorama.runtime.nodes.physics.bodies import VELOCITY_PROPS
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.tree.observer import TreeObserver
from diorama.runtime.tree.scene_tree import SceneTree

MAX_BYTES = 128 * 2**20

_KEYFRAME_INTERVAL = 60
_EVENT_BYTES = 200  # an estimate, including the value that the event keeps alive
_NODE_BYTES = 2000
# Poses are stored separately.
_UNRECORDED_PROPS = frozenset({"position", "rotation", "velocity", "template", *VELOCITY_PROPS})


class NodeEvent(NamedTuple):
    node: Node
    parent: Node
    was_added: bool


class PropertyEvent(NamedTuple):
    node: Node
    prop: str
    old: Any  # MISSING is the default
    new: Any


ReplayEvent = NodeEvent | PropertyEvent


class StepSnapshot(NamedTuple):
    """The state after a step. A keyframe has the pose of every slot, and other snapshots only the changed poses."""

    segment: "ReplaySegment"
    is_keyframe: bool
    slots: Array
    poses: Array
    events: list[ReplayEvent]  # since the previous snapshot
    size: int


class ReplaySegment(TreeObserver):
    """Records the changes to one scene tree. A run has a new tree after each restart or change of scene."""

    def __init__(self, tree: SceneTree) -> None:
        self.tree = tree
        self.pending: list[ReplayEvent] = []
        self._values = {node: dict(node.values) for node in tree.nodes.values()}
        self._version = 0
        self._removed_node_count = 0
        tree.observers.append(self)

    def added(self, top: Node) -> None:
        self._values.update((node, dict(node.values)) for node in top.walk())
        self.pending.append(NodeEvent(top, top.parent or top, was_added=True))

    def removed(self, top: Node) -> None:
        for node in top.walk():
            self._values.pop(node, None)
            self._removed_node_count += 1
        self.pending.append(NodeEvent(top, top.parent or top, was_added=False))

    def moved(self, top: Node, old_parent: Node) -> None:
        self.pending += [NodeEvent(top, old_parent, was_added=False), NodeEvent(top, top.parent or top, was_added=True)]

    def changed(self, node: Node, prop: str) -> None:
        if prop in _UNRECORDED_PROPS or prop.startswith(SCRIPT_PREFIX):
            return
        values = self._values.get(node)
        if values is not None:
            old = values.get(prop, MISSING)
            values[prop] = node.values.get(prop, MISSING)
            self.pending.append(PropertyEvent(node, prop, old, values[prop]))

    def take_snapshot(self, is_keyframe: bool) -> StepSnapshot:
        poses = self.tree.poses
        is_first = not self._version
        slots = poses.written_after(0 if is_keyframe else self._version).astype(np.int32)
        rows = poses.local(slots).astype(np.float32)
        events = self.pending
        nodes_held = self._removed_node_count
        if is_first:
            nodes_held += len(self._values)
        self.pending = []
        self._version = poses.version
        self._removed_node_count = 0
        size = slots.nbytes + rows.nbytes + len(events) * _EVENT_BYTES + nodes_held * _NODE_BYTES
        return StepSnapshot(self, is_keyframe, slots, rows, events, size)


class ReplayBuffer:
    """Holds a minute of steps, or fewer if they would exceed MAX_BYTES. Step 0 is before the first tick."""

    def __init__(self, game: Game) -> None:
        self.first_step = game.ticks
        self.size = 0
        self._game = game
        self._snapshots: deque[StepSnapshot] = deque()
        self._segment = ReplaySegment(game.tree)
        self._record_step()
        game.after_tick.append(self._record_step)

    @property
    def last_step(self) -> int:
        return self.first_step + len(self._snapshots) - 1

    def __getitem__(self, step: int) -> StepSnapshot:
        return self._snapshots[step - self.first_step]

    def last_step_of(self, segment: ReplaySegment) -> int:
        return next(step for step in range(self.last_step, self.first_step - 1, -1) if self[step].segment is segment)

    def poses_at(self, step: int) -> Array:
        """Returns the local poses at a step, indexed by slot."""
        start = next(it for it in range(step, self.first_step - 1, -1) if self[it].is_keyframe)
        snapshots = [self[it] for it in range(start, step + 1)]
        poses = np.zeros((max(it.slots.max(initial=0) for it in snapshots) + 1, 7))
        for snapshot in snapshots:
            poses[snapshot.slots] = snapshot.poses
        return poses

    def _record_step(self) -> None:
        is_keyframe = self._game.ticks % _KEYFRAME_INTERVAL == 0
        if self._segment.tree is not self._game.tree:
            self._segment = ReplaySegment(self._game.tree)
            is_keyframe = True
        snapshot = self._segment.take_snapshot(is_keyframe)
        self._snapshots.append(snapshot)
        self.size += snapshot.size
        while is_keyframe and len(self._snapshots) > 1 and self._is_too_long():
            self._drop_first()
            while not self._snapshots[0].is_keyframe:
                self._drop_first()

    def _is_too_long(self) -> bool:
        return len(self._snapshots) > MAX_REPLAY_STEPS + _KEYFRAME_INTERVAL or self.size > MAX_BYTES

    def _drop_first(self) -> None:
        self.size -= self._snapshots.popleft().size
        self.first_step += 1
