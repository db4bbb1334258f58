"""Rewrites the keys that move a node, when the space that they are measured in changes."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from diorama.editor.document.property_layers import write_value
from diorama.editor.transform.world_pose import round_for_file, topmost_spatials
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import TRANSFORM_PROPS
from diorama.runtime.nodes.keyframes.binding import track_fault
from diorama.runtime.nodes.keyframes.clips import Track
from diorama.runtime.nodes.keyframes.offsets import offset_between, with_offset
from diorama.runtime.nodes.keyframes.player import AnimationPlayer
from diorama.runtime.scene.json_address import Address
from diorama.runtime.scene.json_text import Json

if TYPE_CHECKING:  # `diorama check` loads no Qt
    from diorama.editor.document.transaction import Transaction


class AbsoluteTrack(NamedTuple):
    """A track whose keys are a node's position, rotation or scale in its parent's space."""

    player: AnimationPlayer
    clip: str
    number: int
    track: Track
    target: Node

    @property
    def address(self) -> Address:
        return ("props", "clips", self.clip, "tracks", self.number)

    def offsets(self) -> dict[int, Any]:
        """Returns each key's change from the target's present pose, by its index in the file."""
        name, node = self.track.property, self.target
        return {
            it.index: offset_between(name, node.get(name), it.value, node.get("rotation")) for it in self.track.keys
        }

    def as_offset_track(self) -> dict[Address, Json]:
        """Returns the values to write, by their address in the player, to make it an offset track that moves alike."""
        return {(*self.address, "offset"): True} | self.with_values(self.offsets())

    def with_values(self, values: dict[int, Any]) -> dict[Address, Json]:
        return {(*self.address, "keys", index, "value"): round_for_file(it) for index, it in values.items()}


def absolute_tracks(
    players: Iterable[Node], targets: Collection[Node], props: Collection[str] = TRANSFORM_PROPS
) -> list[AbsoluteTrack]:
    return [
        AbsoluteTrack(player, name, number, track, target)
        for player in players
        if isinstance(player, AnimationPlayer)
        for name, clip in player.parsed_clips.items()
        for number, track in enumerate(clip.tracks)
        if track.property in props and not (track.offset or track.call)
        if (target := player.tree.find(track.target, player)) and target in targets and not track_fault(target, track)
    ]


def write_values(transaction: Transaction, player: Node, values: dict[Address, Json]) -> None:
    with transaction.batch():
        for address, value in values.items():
            write_value(transaction, player, address, value)


@contextmanager
def keep_keyframes(transaction: Transaction, nodes: Iterable[Node]) -> Iterator[None]:
    """Moves the nodes' keys along with their local poses, while the block gives them another parent."""
    moved: set[Node] = {spatial for node in nodes for spatial in topmost_spatials(node)}
    players = next(iter(moved)).tree.of_type(AnimationPlayer) if moved else []
    before = [(it, it.offsets(), _local_pose(it.target)) for it in absolute_tracks(players, moved)]
    yield
    for found, offsets, pose in before:
        name, node = found.track.property, found.target
        if _local_pose(node) != pose:
            values = {at: with_offset(name, node.get(name), it, node.get("rotation")) for at, it in offsets.items()}
            write_values(transaction, found.player, found.with_values(values))


def _local_pose(node: Node) -> dict[str, Any]:
    return {name: node.get(name) for name in TRANSFORM_PROPS}
