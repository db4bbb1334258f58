"""What a run leaves that can be kept: values that were tuned, and poses that bodies came to."""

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
    node: Node  # the document's
    address: Address
    value: Json

    @property
    def text(self) -> str:
        old, new = (
            in_effect(self.node.tree, self.node, self.address),
            value_for(self.node.tree, self.node, self.address, self.value),
        )
        said = ["unset" if it is MISSING else excerpt(as_json(it, 4)) for it in (old, new)]
        return f"{describe(self.address)}: {said[0]} → {said[1]}"


class Pose(NamedTuple):
    node: Body
    matrix: Array


class Keepsakes:
    """Tunings add up over runs until they are kept or dropped. Poses are those of the last."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._values: dict[tuple[NodeKey, Address], Json] = {}
        self._matrices: dict[NodeKey, Array] = {}

    @property
    def tunings(self) -> list[Tuning]:
        """Those that the document has a place for, and differs from."""
        tree = self._workspace.tree
        found = [Tuning(tree.nodes[key], at, value) for (key, at), value in self._values.items() if key in tree.nodes]
        return [it for it in found if _has_place(it) and not _is_so_already(it)]

    @property
    def poses(self) -> list[Pose]:
        nodes, least = self._workspace.tree.nodes, _MOVED_METRES * np.array([1, 1, 1, self._workspace.metre])
        bodies = [Pose(node, it) for key, it in self._matrices.items() if isinstance(node := nodes.get(key), Body)]
        return [it for it in bodies if (np.abs(it.matrix - it.node.world_matrix) > least).any()]

    def note(self, key: NodeKey, address: Address, value: Json) -> None:
        """Of a vector, only the parts that were set are noted, and not those that the game had moved."""
        earlier = self._values.pop((key, address), None)
        if isinstance(value, list) and isinstance(earlier, list) and len(earlier) == len(value):
            value = [old if part is MIXED else part for part, old in zip(value, earlier, strict=True)]
        outdated = [it for it in self._values if it[0] == key and it[1][: len(address)] == address]
        self._values = {place: it for place, it in self._values.items() if place not in outdated} | {
            (key, address): value
        }

    def note_poses(self, game: SceneTree) -> None:
        self._matrices = {body.key: body.world_matrix for body in game.of_type(Body) if body.moves}

    def keep(self, tunings: Sequence[Tuning], poses: Iterable[Pose] = ()) -> None:
        """As one undo step. The rest are dropped."""
        with self._workspace.document.begin("Keep Changes from Play") as transaction:
            for body, matrix in sorted(poses, key=lambda it: depth_of(it.node)):
                set_world_pose(transaction, body, matrix)
            for node, address, value in tunings:
                transaction.keep()
                DocumentEdit(transaction, node.tree, [node], address).update(value)
        self.drop()

    def drop(self) -> None:
        self._values, self._matrices = {}, {}


def _has_place(tuning: Tuning) -> bool:
    """The node may since have another type or shape, and part of a vector needs the rest of it."""
    node, address, value = tuning
    if address[0] == "props" and address[1] not in node.fields:
        return False
    is_partial, now = isinstance(value, list) and any(it is MIXED for it in value), in_effect(node.tree, node, address)
    return not is_partial or (isinstance(now, list | tuple) and len(now) == len(value))


def _is_so_already(tuning: Tuning) -> bool:
    node, address, value = tuning
    if value is MISSING:
        return written(node.tree, node, address) is MISSING
    return bool(value_for(node.tree, node, address, value) == as_json(in_effect(node.tree, node, address)))
