"""Clips, tracks and keys as plain data, and the value of a track at a time."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from diorama.runtime.geometry.easing import EASING_CURVES
from diorama.runtime.nodes.keyframes.clip_fields import CLIP, HOLD, MIN_LENGTH
from diorama.runtime.scene.colors import parse_color
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.fields.containers import Values
from diorama.runtime.scene.fields.numbers import is_number
from diorama.runtime.scene.json_text import Json

TIME_EPSILON = 1e-9  # covers the rounding error in a sum of steps

_time_of = attrgetter("time")


@dataclass(frozen=True)
class Key:
    time: float
    value: Any = None
    easing: str = "linear"
    handler: str = ""
    args: tuple[Json, ...] = ()
    index: int = 0  # its place in the file's list, which need not be in order of time


@dataclass(frozen=True)
class Track:
    target: str
    property: str
    keys: tuple[Key, ...]  # in order of time
    offset: bool = False
    call: bool = False

    def sample(self, time: float) -> Any:
        """Returns the value at a time, or None if there are no keys. Outside the keys, the nearest one holds."""
        if not self.keys:
            return None
        after = bisect_right(self.keys, time + TIME_EPSILON, key=_time_of)
        key = self.keys[max(after - 1, 0)]
        if after in (0, len(self.keys)) or key.easing == HOLD or time <= key.time:
            return key.value
        following = self.keys[after]
        share = EASING_CURVES[key.easing]((time - key.time) / (following.time - key.time))
        return blend(key.value, following.value, share)


@dataclass(frozen=True)
class Clip:
    length: float
    loop: str
    tracks: tuple[Track, ...]  # in the file's order


def blend(start: Any, end: Any, share: float) -> Any:
    """Returns the value that is `share` of the way. A flag, and values of different kinds, stay at `start`."""
    if start == end:
        return start
    if is_number(start) and is_number(end):
        return start + (end - start) * share
    if isinstance(start, tuple) and isinstance(end, tuple) and len(start) == len(end):
        return tuple([first + (last - first) * share for first, last in zip(start, end, strict=True)])
    if isinstance(start, str) and isinstance(end, str):
        try:
            parts = blend(parse_color(start), parse_color(end), share)
        except ValueError:
            return start
        return "#" + bytes(round(part * 255) for part in (parts if parts[3] < 1 else parts[:3])).hex()
    return start


def clips_from_values(clips: Mapping[str, Values]) -> dict[str, Clip]:
    """Converts the value of an AnimationPlayer's `clips` prop."""
    return {name: _clip(values) for name, values in clips.items()}


def clip_from_json(raw: Json) -> Clip:
    """Reads one clip as a file holds it. What is faulty reads as its default."""
    return _clip(CLIP.read(raw, (), Diagnostics()))


def _clip(values: Values) -> Clip:
    return Clip(max(values["length"], MIN_LENGTH), values["loop"], tuple(map(_track, values["tracks"])))


def _track(values: Values) -> Track:
    keys = (
        Key(key["time"], key["value"], key["easing"], key["handler"], key["args"], index)
        for index, key in enumerate(values["keys"])
    )
    in_order = tuple(sorted(keys, key=_time_of))
    return Track(values["target"], values["property"], in_order, values["offset"], values["call"])
