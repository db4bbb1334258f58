"""Finding the node and the property that a track drives, or the reason why it can't."""

from dataclasses import replace
from typing import Any, NamedTuple

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.keyframes.clips import Clip, Key, Track
from diorama.runtime.nodes.keyframes.properties import animatable_properties
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.fields.numbers import Numeric
from diorama.runtime.scene.fields.text import Color
from diorama.runtime.scene.problems import did_you_mean, excerpt


class BoundTrack(NamedTuple):
    node: Node
    field: Field[Any]
    track: Track


def bind_tracks(player: Node, clip: Clip) -> list[BoundTrack]:
    """Returns the clip's property tracks that have keys and can play."""
    bound = []
    for track in clip.tracks:
        node = None if track.call or not track.keys else player.tree.find(track.target, player)
        if node and not track_fault(node, track):
            field = animatable_properties(node)[track.property]
            bound.append(BoundTrack(node, field, replace(track, offset=track.offset and isinstance(field, Numeric))))
    return bound


def track_fault(target: Node, track: Track) -> str:
    """Returns why a property track can't drive this node, or an empty string if it can."""
    properties = animatable_properties(target)
    if not (field := properties.get(track.property)):
        hint = did_you_mean(track.property, properties)
        return f"{target.path} has no number, vector, colour or flag named '{track.property}'.{hint}"
    for key in track.keys:
        if key.value is None or not field.accepts(key.value) or (isinstance(field, Color) and not _is_color(key.value)):
            return f"The key at {key.time:g} s must be {field.expected}, not {excerpt(key.value)}."
    return ""


def call_fault(target: Node, key: Key) -> str:
    """Returns why a call track's key can't be called on this node, or an empty string if it can."""
    if not (owner := target.handler_owner(key.handler)):
        known = [*target.handlers, *(target.behavior.handlers if target.behavior else ())]
        return f"{target.path} has no handler '{key.handler}'.{did_you_mean(key.handler, known)}"
    try:
        owner.handlers[key.handler].checked_arguments(key.args)
    except ValueError as error:
        return f"'{key.handler}' of {target.path} can't be called, since {error}."
    return ""


def _is_color(text: str) -> bool:
    try:
        parse_color(text)
    except ValueError:
        return False
    return True
