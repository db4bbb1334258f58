"""Records what Keep can copy from play mode into the document: changed properties, and the poses of bodies."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from diorama.editor.document.property_edit import DocumentEdit
from diorama.editor.document.property_layers import effective_value, inherited_value, stored_value
from diorama.editor.document.scene_access import MIXED, resolve_value
from diorama.editor.edited_scene import EditedScene
from diorama.editor.inspector.rows import label_of_address
from diorama.editor.transform.world_pose import set_world_pose
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.nodes.core.node import Node, NodeKey, depth_of
from diorama.runtime.nodes.physics.bodies import Body
from diorama.runtime.scene.json_address import MISSING, Address, as_json, value_at, with_value
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import excerpt
from diorama.runtime.scene.values import same_value
from diorama.runtime.tree.scene_tree import SceneTree, tree_of

_MIN_MOVE_METRES = 0.02


class PropertyChange(NamedTuple):
    node: Node  # the document's node, not the game's
    address: Address
    value: Json

    @property
    def text(self) -> str:
        old = effective_value(tree_of(self.node), self.node, self.address)
        new = resolve_value(tree_of(self.node), self.node, self.address, self.value)
        old_text, new_text = ("unset" if value is MISSING else excerpt(as_json(value, 4)) for value in (old, new))
        return f"{label_of_address(self.address)}: {old_text} → {new_text}"


class BodyPoseChange(NamedTuple):
    node: Body
    matrix: Array


class PlayModeChanges:
    """Property changes accumulate over runs until they are kept or discarded. Poses come from the last run."""

    def __init__(self, edited_scene: EditedScene) -> None:
        self._edited_scene = edited_scene
        self._values: dict[tuple[NodeKey, Address], Json] = {}
        self._matrices: dict[NodeKey, Array] = {}

    @property
    def property_changes(self) -> list[PropertyChange]:
        """The recorded changes that still apply to the document, and that would change it."""
        tree = self._edited_scene.tree
        found = [
            PropertyChange(tree.nodes[key], at, value) for (key, at), value in self._values.items() if key in tree.nodes
        ]
        return [it for it in found if _is_applicable(it) and not _is_already_applied(it)]

    @property
    def poses(self) -> list[BodyPoseChange]:
        nodes = self._edited_scene.tree.nodes
        threshold = _MIN_MOVE_METRES * np.array([1, 1, 1, self._edited_scene.metre])
        bodies = [
            BodyPoseChange(node, it) for key, it in self._matrices.items() if isinstance(node := nodes.get(key), Body)
        ]
        return [it for it in bodies if (np.abs(it.matrix - it.node.world_matrix) > threshold).any()]

    def record(self, key: NodeKey, address: Address, value: Json, prop_before: Json = MISSING) -> None:
        """Records a change, given the whole prop as the game had it before.

        For a vector it records only the edited components, not those that the game changed.
        """
        if outer := self._enclosing_address(key, address):
            written, in_game = self._edited_json(key, outer), value_at(prop_before, outer[outer.index("props") + 2 :])
            whole = written if _describes(written, in_game) else in_game  # they differ after a restart or a rewind
            value = with_value(whole, address[len(outer) :], value)
            address = outer
        earlier = self._values.pop((key, address), None)
        if isinstance(value, list) and isinstance(earlier, list) and len(earlier) == len(value):
            value = [old if part is MIXED else part for part, old in zip(value, earlier, strict=True)]
        outdated = [it for it in self._values if it[0] == key and it[1][: len(address)] == address]
        for entry in outdated:
            del self._values[entry]
        self._values[key, address] = value

    def record_poses(self, game: SceneTree) -> None:
        self._matrices = {body.key: body.world_matrix for body in game.of_type(Body) if body.is_movable_body}

    def keep(self, changes: Sequence[PropertyChange], poses: Iterable[BodyPoseChange] = ()) -> None:
        """Writes the given changes to the document as one undo step, and discards the rest."""
        with self._edited_scene.document.begin("Keep Changes from Play") as transaction:
            for body, matrix in sorted(poses, key=lambda it: depth_of(it.node)):
                set_world_pose(transaction, body, matrix)
            for node, address, value in changes:
                transaction.savepoint()
                DocumentEdit(transaction, tree_of(node), [node], address).update(value)
        self.discard()

    def discard(self) -> None:
        self._values = {}
        self._matrices = {}

    def _enclosing_address(self, key: NodeKey, address: Address) -> Address:
        """Returns the address of a larger value that a change must be recorded as part of, or () for none.

        A new shape's size can't be kept without that shape. A list whose items come and go is kept whole, since
        their indices shift.
        """
        for length in range(1, len(address)):
            if (key, address[:length]) in self._values:
                return address[:length]
        return address[:-1] if isinstance(address[-1], int) and key in self._edited_scene.tree.nodes else ()

    def _edited_json(self, key: NodeKey, address: Address) -> Json:
        """Returns the JSON at an address as it would be after Keep."""
        if (key, address) in self._values:
            return self._values[key, address]
        tree = self._edited_scene.tree
        layers = stored_value(tree, tree.nodes[key], address), inherited_value(tree.nodes[key], address)
        whole = next((it for it in layers if isinstance(it, list)), [])
        for (other_key, at), value in self._values.items():
            inside = at[len(address) :]
            if other_key == key and at[: len(address)] == address and value_at(whole, inside[:1]) is not MISSING:
                whole = with_value(whole, inside, value)
        return whole


def _describes(written: Json, loaded: Json) -> bool:
    """Returns whether JSON agrees with a loaded value, which also has the defaults but no unknown keys."""
    if isinstance(written, dict) and isinstance(loaded, dict):
        return all(_describes(entry, loaded[key]) for key, entry in written.items() if key in loaded)
    if isinstance(written, list) and isinstance(loaded, list):
        return len(written) == len(loaded) and all(map(_describes, written, loaded))
    return same_value(written, loaded)


def _is_applicable(change: PropertyChange) -> bool:
    """Returns whether a change still applies.

    The node may have changed its type or shape since, and a partial vector needs the remaining components.
    """
    node, address, value = change
    if address[0] == "props" and address[1] not in node.fields:
        return False
    is_partial = isinstance(value, list) and any(part is MIXED for part in value)
    current = effective_value(tree_of(node), node, address)
    return not is_partial or (isinstance(current, list | tuple) and len(current) == len(value))


def _is_already_applied(change: PropertyChange) -> bool:
    node, address, value = change
    tree = tree_of(node)
    if value is MISSING:
        return stored_value(tree, node, address) is MISSING
    return same_value(resolve_value(tree, node, address, value), as_json(effective_value(tree, node, address)))
