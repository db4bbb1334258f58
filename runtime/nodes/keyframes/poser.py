"""Setting a tree's nodes to the values that a clip has at a time, and putting them back."""

from dataclasses import dataclass
from typing import Any

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import Spatial
from diorama.runtime.nodes.keyframes.binding import BoundTrack, bind_tracks
from diorama.runtime.nodes.keyframes.clips import Clip
from diorama.runtime.nodes.keyframes.offsets import with_offset, without_offset
from diorama.runtime.nodes.keyframes.properties import read_property, split_property, write_property
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.fields.numbers import Numeric


@dataclass
class _Driven:
    """A property that a clip has written."""

    rest: Any
    rest_rotation: Any
    written: Any
    offset: Any = None  # what an offset track last added


class ClipPoser:
    """Poses the targets of one player. It needs no game, so the editor previews with it. It calls no handlers."""

    def __init__(self, player: Node) -> None:
        self._player = player
        self._clip: Clip | None = None
        self._tracks: list[BoundTrack] = []
        self._driven: dict[tuple[Node, str], _Driven] = {}
        self._unset_props: dict[tuple[Node, str], None] = {}  # those that had their defaults before any clip

    def apply(self, clip: Clip, time: float) -> None:
        """Sets every property that the clip drives. A track that can't play is skipped, and Problems says why."""
        if clip is not self._clip:
            self._clip, self._tracks = clip, bind_tracks(self._player, clip)
        for node, field, track in self._tracks:
            if node not in node.tree:
                continue
            name, value = track.property, track.sample(time)
            current = read_property(node, name)
            driven = self._driven.get((node, name)) or self._start_driving(node, name, current)
            if track.offset:
                if current != driven.written and driven.offset is not None:  # something else has moved it since
                    driven.rest = without_offset(name, current, driven.offset, driven.rest_rotation)
                driven.offset, value = value, with_offset(name, driven.rest, value, driven.rest_rotation)
            else:
                driven.offset = None
            if (value := within_range(field, value)) != current:
                write_property(node, name, value)
                current = read_property(node, name)
            driven.written = current

    def rest_value(self, node: Node, name: str) -> Any:
        """Returns the value that a property has with no clip applied."""
        driven = self._driven.get((node, name))
        return driven.rest if driven else read_property(node, name)

    def restore(self) -> None:
        """Puts back all that `apply` changed. The next `apply` looks its targets up again."""
        for (node, name), driven in self._driven.items():
            if node in node.tree:
                write_property(node, name, driven.rest)
        for node, prop in self._unset_props:
            if node in node.tree:
                node.reset(prop)
        self._clip, self._driven, self._unset_props = None, {}, {}

    def _start_driving(self, node: Node, name: str, value: Any) -> _Driven:
        holder, prop, _ = split_property(node, name)
        if holder is node and prop not in node.values:
            self._unset_props[node, prop] = None
        rotation = self.rest_value(node, "rotation") if isinstance(node, Spatial) else None
        driven = self._driven[node, name] = _Driven(value, rotation, value)
        return driven


def within_range(field: Field[Any], value: Any) -> Any:
    if not isinstance(field, Numeric):
        return value
    if not isinstance(value, tuple):
        return field.clamp(value)
    return value if field.minimum <= min(value) and max(value) <= field.maximum else tuple(map(field.clamp, value))
