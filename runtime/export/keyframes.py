"""Prepares the tracks of a resolved level for an engine that has fewer easings, and no scale on bodies."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np

from diorama.runtime.export.placement import Placement, body_holders
from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array
from diorama.runtime.level.data import LevelNode, quaternion_of
from diorama.runtime.nodes.keyframes.clip_fields import HOLD
from diorama.runtime.nodes.keyframes.clips import Key, Track
from diorama.runtime.scene.json_text import Json

POSE_PROPERTIES = ("position", "rotation", "scale")

_JUMP_SECONDS = 1e-3  # a jump takes this long, since two keys may not share a time
_KEYS_PER_SECOND = 30
_MAX_DEGREES_PER_KEY = 10
_MAX_KEYS_BETWEEN_TWO = 1000


def posed_paths(nodes: list[LevelNode]) -> set[str]:
    """Returns the paths of the nodes that a clip moves, turns or scales."""
    tracks = (track for node in nodes for clip in node.get("clips", {}).values() for track in clip["tracks"])
    return {it["target"] for it in tracks if it["property"] in POSE_PROPERTIES}


def track_of(resolved: Json, length: float) -> Track:
    """Returns a track whose keys have distinct times, from 0 to the clip's length."""
    keys = [Key(it["time"], _hashable(it["value"]), it["easing"]) for it in resolved["keys"]]
    whole = Track(resolved["target"], resolved["property"], tuple(keys))
    kept = [key for key in keys if key.time <= length]
    if kept and len(kept) < len(keys) and kept[-1].easing not in ("linear", HOLD):  # the clip ends inside a curve
        times = np.linspace(kept[-1].time, length, _step_count(length - kept[-1].time) + 1)[:-1].tolist()
        kept[-1:] = [Key(time, whole.sample(time)) for time in times]
    if not kept or kept[0].time > 0:
        kept.insert(0, Key(0.0, keys[0].value))
    if kept[-1].time < length:
        kept.append(Key(length, whole.sample(length)))
    return replace(whole, keys=_with_distinct_times(kept))


class PoseTracks:
    """Fits the tracks of positions, rotations and scales to where `placements` puts their nodes."""

    def __init__(self, nodes: list[LevelNode], placements: Mapping[str, Placement]) -> None:
        self._nodes = {node["path"]: node for node in nodes}
        self._placements = placements
        self._body_holders = body_holders(nodes)

    def why_left_out(self, path: str, name: str) -> str:
        """Returns why a node's position, rotation or scale can't be animated, or an empty string if it can."""
        node, inherited = self._nodes[path], self._inherited_scale(path)
        if name == "scale" and path in self._body_holders:
            return "the scale of a body, or of a node above one, is left out, since it would stretch the collider"
        if node["baseType"] == "DirectionalLight3D":
            return "the motion of a directional light is left out"
        if name != "position" and inherited is not None:
            size = len(node["local"]["position"])
            if not np.allclose(inherited[:size, :size], np.eye(size) * abs(inherited[0, 0]), atol=1e-5):
                return "the rotation and scale of a node under a mirrored or unevenly scaled body are left out"
        return ""

    def placed(self, track: Track) -> Track:
        """Returns a track in the space of its node's exported parent."""
        inherited = self._inherited_scale(track.target)
        if inherited is None or track.property == "rotation":
            return track
        size = len(track.keys[0].value)
        values = np.array([rotations.in_3d(key.value) for key in track.keys])
        is_point = track.property == "position"
        values = rotations.transform_points(inherited, values) if is_point else values * np.diag(inherited)[:3]
        keys = (replace(key, value=tuple(it[:size])) for key, it in zip(track.keys, values.tolist(), strict=True))
        return replace(track, keys=tuple(keys))

    def _inherited_scale(self, path: str) -> Array | None:
        """Returns the scale that has moved down to a node, from a parent that holds a body."""
        parent = None if path in self._body_holders else self._placements.get(self._nodes[path]["parent"])
        return parent.own_drawing if parent else None


def baked(track: Track) -> Track:
    """Returns the same motion with only linear keys. A rotation gets enough of them to be blended as quaternions."""
    keys = []
    for key, following in pairwise(track.keys):
        keys.append(Key(key.time, key.value))
        if key.value == following.value:
            continue
        if key.easing == HOLD:
            keys.append(Key(following.time, key.value))
            continue
        count = 1 if key.easing == "linear" else _step_count(following.time - key.time)
        if track.property == "rotation":
            degrees = np.abs(np.subtract(following.value, key.value)).sum() * (1 if key.easing == "linear" else 2)
            count = min(max(count, math.ceil(degrees / _MAX_DEGREES_PER_KEY)), _MAX_KEYS_BETWEEN_TWO)
        keys += [Key(it, track.sample(it)) for it in np.linspace(key.time, following.time, count + 1)[1:-1].tolist()]
    return replace(track, keys=_with_distinct_times([*keys, Key(track.keys[-1].time, track.keys[-1].value)]))


def quaternions_of(track: Track, resolved: Json) -> Array:
    """Returns the rotation at each key of a 3D rotation track."""
    turns = np.array([rotations.from_euler(key.value) for key in track.keys])
    return rotations.multiply(quaternion_of(resolved["restRotation"]), turns) if "restRotation" in resolved else turns


def _step_count(seconds: float) -> int:
    return min(max(math.ceil(seconds * _KEYS_PER_SECOND), 8), _MAX_KEYS_BETWEEN_TWO)


def _with_distinct_times(keys: list[Key]) -> tuple[Key, ...]:
    """Moves a key that is too near the next a little earlier, and drops it if there is no room."""
    distinct = [keys[-1]]
    for key in reversed(keys[:-1]):
        if (time := min(key.time, distinct[-1].time - _JUMP_SECONDS)) >= 0:
            distinct.append(replace(key, time=time))
    return tuple(reversed(distinct))


def _hashable(value: Json) -> Json:
    return tuple(value) if isinstance(value, list) else value
