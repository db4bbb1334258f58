"""Finding the node and the property that a track drives, or the reason why it can't."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from diorama.runtime.nodes.core.node import Node, behaviors_of
from diorama.runtime.nodes.keyframes.clips import Clip, Key, Track
from diorama.runtime.nodes.keyframes.properties import animatable_properties
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.fields.field import Field
from diorama.runtime.scene.fields.numbers import Numeric
from diorama.runtime.scene.fields.references import LinkedFile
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
        known = [name for it in (target, *behaviors_of(target)) for name in it.handlers]
        return f"{target.path} has no handler '{key.handler}'.{did_you_mean(key.handler, known)}"
    paths = {index for index, parameter in file_arguments(target, key) if not parameter.starts_from_node}
    arguments = tuple(Path(it) if index in paths else it for index, it in enumerate(key.args))
    try:
        owner.handlers[key.handler].checked_arguments(arguments)
    except ValueError as error:
        return f"'{key.handler}' of {target.path} can't be called, since {error}."
    return ""


def file_arguments(target: Node, key: Key) -> Iterator[tuple[int, LinkedFile]]:
    """Yields the index and declaration of each argument that is a path. It starts from the scene with the clips."""
    owner = target.handler_owner(key.handler)
    parameters = owner.handlers[key.handler].parameters if owner else ()
    for index, (parameter, value) in enumerate(zip(parameters, key.args, strict=False)):
        if isinstance(parameter, LinkedFile) and isinstance(value, str):
            yield index, parameter


def _is_color(text: str) -> bool:
    try:
        parse_color(text)
    except ValueError:
        return False
    return True
