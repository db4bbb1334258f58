"""Records what Keep can copy from play mode into the document: changed properties, and the poses of bodies."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from editor.access import MIXED, value_for
from editor.edits import DocumentEdit
from editor.placement import set_world_pose
from editor.values import in_effect, written
from editor.workspace import Workspace
from runtime.geometry.rotations import Array
from runtime.nodes.bodies import Body
from runtime.nodes.node import Node, NodeKey, depth_of
from runtime.scene.addresses import MISSING, Address, as_json, describe
from runtime.scene.jsontext import Json
from runtime.scene.problems import excerpt
from runtime.tree.scene_tree import SceneTree

_MOVED_METRES = 0.02


class Tuning(NamedTuple):
    node: Node  # the document's node, not the game's
    address: Address
    value: Json

    @property
    def text(self) -> str:
        old = in_effect(self.node.tree, self.node, self.address)
        new = value_for(self.node.tree, self.node, self.address, self.value)
        old_text, new_text = ("unset" if value is MISSING else excerpt(as_json(value, 4)) for value in (old, new))
        return f"{describe(self.address)}: {old_text} → {new_text}"


class Pose(NamedTuple):
    node: Body
    matrix: Array


class Keepsakes:
    """Property changes accumulate over runs until they are kept or discarded. Poses come from the last run."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._values: dict[tuple[NodeKey, Address], Json] = {}
        self._matrices: dict[NodeKey, Array] = {}

    @property
    def tunings(self) -> list[Tuning]:
        """The recorded changes that still apply to the document, and that would change it."""
        tree = self._workspace.tree
        found = [Tuning(tree.nodes[key], at, value) for (key, at), value in self._values.items() if key in tree.nodes]
        return [it for it in found if _has_place(it) and not _is_so_already(it)]

    @property
    def poses(self) -> list[Pose]:
        nodes = self._workspace.tree.nodes
        threshold = _MOVED_METRES * np.array([1, 1, 1, self._workspace.metre])
        bodies = [Pose(node, it) for key, it in self._matrices.items() if isinstance(node := nodes.get(key), Body)]
        return [it for it in bodies if (np.abs(it.matrix - it.node.world_matrix) > threshold).any()]

    def note(self, key: NodeKey, address: Address, value: Json) -> None:
        """Records a change. For a vector it records only the edited components, not those that the game changed."""
        earlier = self._values.pop((key, address), None)
        if isinstance(value, list) and isinstance(earlier, list) and len(earlier) == len(value):
            value = [old if part is MIXED else part for part, old in zip(value, earlier, strict=True)]
        outdated = [it for it in self._values if it[0] == key and it[1][: len(address)] == address]
        for entry in outdated:
            del self._values[entry]
        self._values[key, address] = value

    def note_poses(self, game: SceneTree) -> None:
        self._matrices = {body.key: body.world_matrix for body in game.of_type(Body) if body.moves}

    def keep(self, changes: Sequence[Tuning], poses: Iterable[Pose] = ()) -> None:
        """Writes the given changes to the document as one undo step, and discards the rest."""
        with self._workspace.document.begin("Keep Changes from Play") as transaction:
            for body, matrix in sorted(poses, key=lambda it: depth_of(it.node)):
                set_world_pose(transaction, body, matrix)
            for node, address, value in changes:
                transaction.keep()
                DocumentEdit(transaction, node.tree, [node], address).update(value)
        self.drop()

    def drop(self) -> None:
        self._values = {}
        self._matrices = {}


def _has_place(change: Tuning) -> bool:
    """Returns whether a change still applies.

    The node may have changed its type or shape since, and a partial vector needs the remaining components.
    """
    node, address, value = change
    if address[0] == "props" and address[1] not in node.fields:
        return False
    is_partial = isinstance(value, list) and any(part is MIXED for part in value)
    current = in_effect(node.tree, node, address)
    return not is_partial or (isinstance(current, list | tuple) and len(current) == len(value))


def _is_so_already(change: Tuning) -> bool:
    node, address, value = change
    if value is MISSING:
        return written(node.tree, node, address) is MISSING
    return bool(value_for(node.tree, node, address, value) == as_json(in_effect(node.tree, node, address)))
