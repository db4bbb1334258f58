"""The `clips` of a resolved AnimationPlayer: the tracks that can play, with their offsets worked out."""

from typing import Any

from diorama.runtime.geometry import rotations
from diorama.runtime.level.data import numbers
from diorama.runtime.nodes.core.node import to_json_value
from diorama.runtime.nodes.keyframes.binding import BoundTrack, bind_tracks, call_fault
from diorama.runtime.nodes.keyframes.clips import Clip
from diorama.runtime.nodes.keyframes.offsets import angles_add_up, with_offset
from diorama.runtime.nodes.keyframes.player import AnimationPlayer
from diorama.runtime.nodes.keyframes.poser import within_range
from diorama.runtime.nodes.keyframes.properties import read_property
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.json_text import Json


def resolve_clips(player: AnimationPlayer) -> Json:
    return {
        name: {"length": clip.length, "loop": clip.loop, "tracks": _tracks(player, clip), "calls": _calls(player, clip)}
        for name, clip in player.parsed_clips.items()
    }


def _tracks(player: AnimationPlayer, clip: Clip) -> list[Json]:
    """Of two tracks for one property, the later one decides."""
    return [_track(it) for it in {(it.node, it.track.property): it for it in bind_tracks(player, clip)}.values()]


def _track(bound: BoundTrack) -> Json:
    node, field, track = bound
    name, values = track.property, [key.value for key in track.keys]
    data = {"target": node.path, "property": name, "wasOffset": track.offset}
    if track.offset:
        rest = read_property(node, name)
        if name == "rotation" and isinstance(rest, tuple) and not all(angles_add_up(rest, it) for it in values):
            data["restRotation"] = numbers(rotations.from_euler(rest))
        else:
            rotation = node.get("rotation") if name == "position" else None
            values = [with_offset(name, rest, it, rotation) for it in values]
    values = [within_range(field, it) for it in values]
    keys = zip(track.keys, values, strict=True)
    return data | {"keys": [{"time": key.time, "value": _plain(it), "easing": key.easing} for key, it in keys]}


def _plain(value: Any) -> Json:
    if isinstance(value, bool):
        return value
    return numbers(parse_color(value) if isinstance(value, str) else value)


def _calls(player: AnimationPlayer, clip: Clip) -> list[Json]:
    calls = [
        {"time": key.time, "target": target.path, "handler": key.handler, "args": to_json_value(key.args)}
        for track in clip.tracks
        if track.call and (target := player.tree.find(track.target, player))
        for key in track.keys
        if key.time <= clip.length and not call_fault(target, key)
    ]
    return sorted(calls, key=lambda it: it["time"])
