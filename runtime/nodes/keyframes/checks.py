"""What Problems says about a clip. A target that is missing is reported as any other node path is."""

from collections.abc import Iterator, Sequence

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.keyframes.binding import call_fault, track_fault
from diorama.runtime.nodes.keyframes.clip_fields import PlayerClipName
from diorama.runtime.nodes.keyframes.clips import TIME_EPSILON, Clip, Track
from diorama.runtime.nodes.keyframes.properties import animatable_properties
from diorama.runtime.nodes.physics.bodies import RigidBody
from diorama.runtime.scene.diagnostics import Diagnostic
from diorama.runtime.scene.fields.numbers import Numeric
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import did_you_mean


def clip_diagnostics(player: Node, name: str, clip: Clip) -> Iterator[Diagnostic]:
    driven = set()
    for index, track in enumerate(clip.tracks):
        if not _is_complete(track):  # reading the file has reported that
            continue
        found = []
        if not track.target:
            found.append(("missing-node", "It has no target."))
        elif target := player.tree.find(track.target, player):
            found += _call_faults(target, track) if track.call else _property_faults(target, track)
            if not track.call and (target, track.property) in driven:
                found.append(("duplicate-track", f"An earlier track also drives '{track.property}' of {target.path}."))
            driven.add((target, track.property))
        if track.call and track.keys and (last := track.keys[-1].time) > clip.length + TIME_EPSILON:
            found.append(
                ("key-after-end", f"The call at {last:g} s is never made: the clip ends at {clip.length:g} s.")
            )
        for code, message in found:
            at = ("props", "clips", name, "tracks", index)
            yield Diagnostic("warning", code, f"Track {index + 1} of the clip '{name}': {message}", at)


def missing_clip_message(player: Node, name: str) -> str:
    """Returns why a player can't play a clip, or with an empty name any clip, or else an empty string."""
    clips = player.get("clips")
    if name in clips or (clips and not name):
        return ""
    return f"{player.path} has no clip '{name}'.{did_you_mean(name, clips)}" if name else f"{player.path} has no clips."


def clip_argument_fault(receiver: Node, handler: str, arguments: Sequence[Json]) -> str:
    """Returns why a call would fail for the clip that it names, or an empty string if it is fine or names none."""
    owner = receiver.handler_owner(handler)
    if owner is not receiver or not any(isinstance(it, PlayerClipName) for it in owner.handlers[handler].parameters):
        return ""
    return missing_clip_message(receiver, arguments[0] if arguments and isinstance(arguments[0], str) else "")


def _is_complete(track: Track) -> bool:
    if track.call:
        return all(key.handler for key in track.keys)
    return bool(track.property) and all(key.value is not None for key in track.keys)


def _call_faults(target: Node, track: Track) -> Iterator[tuple[str, str]]:
    for message in dict.fromkeys(call_fault(target, key) for key in track.keys):
        if message:
            yield "unknown-handler", message
    for message in dict.fromkeys(clip_argument_fault(target, key.handler, key.args) for key in track.keys):
        if message:
            yield "unknown-clip", message


def _property_faults(target: Node, track: Track) -> Iterator[tuple[str, str]]:
    if message := track_fault(target, track):
        yield "bad-track", message
    elif track.offset and not isinstance(animatable_properties(target)[track.property], Numeric):
        yield "bad-track", f"'{track.property}' is not a number or a vector, so 'offset' has no effect."
    elif isinstance(target, RigidBody) and track.property in ("position", "rotation"):
        yield "animated-rigid-body", f"Physics also moves {target.path}. A static body follows a clip exactly."
