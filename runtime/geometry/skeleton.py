"""Skeletons and their animation clips.

A pose has a row for each bone: position, rotation, scale, and then the weights of its mesh's morph targets, if any.
"""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from diorama.runtime.geometry import rotations
from diorama.runtime.geometry.rotations import Array, normalized

POSITION, ROTATION, SCALE = slice(0, 3), slice(3, 7), slice(7, 10)
MORPH_WEIGHTS = slice(10, None)

_FRAMES_PER_SECOND = 60
_MAX_FRAMES = 3600  # a longer clip is sampled more coarsely
_MAX_SAMPLES = 4_000_000  # and so is one that would keep more numbers than this


def _normalized_name(name: str) -> str:
    """Normalizes a bone's name, so that `mixamorig:Right_Hand` and `RightHand` are the same bone."""
    return re.sub(r"^.*[:|]|^mixamorig\d*|[\W_]", "", name.lower())


@dataclass(frozen=True, eq=False)
class Skeleton:
    names: tuple[str, ...]
    parents: Array  # -1 for a root
    rest: Array

    @cached_property
    def _by_name(self) -> dict[str, int]:
        return {_normalized_name(name): index for index, name in reversed(list(enumerate(self.names))) if name}

    @cached_property
    def _levels(self) -> list[Array]:
        generations = [np.flatnonzero(self.parents < 0)]
        while len(children := np.flatnonzero(np.isin(self.parents, generations[-1]))):
            generations.append(children)
        return generations[1:]

    def find(self, name: str) -> int | None:
        return self.names.index(name) if name and name in self.names else self._by_name.get(_normalized_name(name))

    def subtree_mask(self, top: int) -> Array:
        """Returns a mask of the bone `top` and its descendants."""
        inside = np.arange(len(self.names)) == top
        for bones in self._levels:
            inside[bones] |= inside[self.parents[bones]]
        return inside

    def matrices(self, pose: Array) -> Array:
        """Returns each bone's matrix in the model's space."""
        matrices = rotations.transform(pose[:, POSITION], pose[:, ROTATION], pose[:, SCALE])
        for bones in self._levels:
            matrices[bones] = matrices[self.parents[bones]] @ matrices[bones]
        return matrices


def blend_poses(start: Array, end: Array, amount: float) -> Array:
    pose = start + (end - start) * amount
    pose[:, ROTATION] = rotations.slerp(start[:, ROTATION], end[:, ROTATION], amount)
    return pose


class AnimationTrack(NamedTuple):
    bone: int
    channel: slice
    times: Array
    values: Array
    is_stepped: bool
    tangents: Array | None = None  # for a cubic spline, the slope into each key and out of it, per second

    def sample(self, times: Array) -> Array:
        indices = np.interp(times + 1e-6, self.times, np.arange(len(self.times)))
        before = indices.astype(int)
        start, end = self.values[before], self.values[np.minimum(before + 1, len(self.times) - 1)]
        if self.tangents is not None:
            after = np.minimum(before + 1, len(self.times) - 1)
            seconds, part = (self.times[after] - self.times[before])[:, None], (indices - before)[:, None]
            leaving, arriving = self.tangents[before, 1] * seconds, self.tangents[after, 0] * seconds
            bend = part * (1 - part) * ((1 - part) * leaving - part * arriving)
            return start + (end - start) * part**2 * (3 - 2 * part) + bend
        weight = np.zeros((len(indices), 1)) if self.is_stepped else (indices - before)[:, None]
        return rotations.slerp(start, end, weight) if self.channel == ROTATION else start + (end - start) * weight


class _Frames(NamedTuple):
    """A clip, sampled at even steps. It holds only the numbers of a pose that the clip changes."""

    places: Array  # in the flattened pose
    values: Array


@dataclass(frozen=True, eq=False)
class AnimationClip:
    skeleton: Skeleton  # the one that the clip was made for
    tracks: tuple[AnimationTrack, ...]
    _frames: WeakKeyDictionary[Skeleton, _Frames] = field(default_factory=WeakKeyDictionary)

    @cached_property
    def seconds(self) -> float:
        return max((float(track.times[-1]) for track in self.tracks), default=0.0)

    def is_compatible(self, skeleton: Skeleton) -> bool:
        return skeleton is self.skeleton or any(self._bone_of(it, skeleton) is not None for it in self.tracks)

    def pose(self, skeleton: Skeleton, seconds: float, loops: bool) -> Array:
        """Returns the pose at a time. Another skeleton is retargeted by bone name, and keeps its proportions."""
        if (frames := self._frames.get(skeleton)) is None:
            frames = self._frames[skeleton] = self._sampled(skeleton)
        progress = seconds / max(self.seconds, 1e-9)
        progress = progress % 1 if loops else min(progress, 1)
        pose = skeleton.rest.copy()
        pose.put(frames.places, frames.values[round(progress * (len(frames.values) - 1))])
        return pose

    def _bone_of(self, track: AnimationTrack, skeleton: Skeleton) -> int | None:
        return track.bone if skeleton is self.skeleton else skeleton.find(self.skeleton.names[track.bone])

    def _sampled(self, skeleton: Skeleton) -> _Frames:
        places = np.arange(skeleton.rest.size).reshape(skeleton.rest.shape)
        played = [
            (bone, track)
            for track in self.tracks
            if (bone := self._bone_of(track, skeleton)) is not None and track.channel.stop <= skeleton.rest.shape[1]
        ]
        if not played:
            return _Frames(np.zeros(0, int), np.zeros((1, 0)))
        changed = np.concatenate([places[bone, track.channel] for bone, track in played])
        steps = min(round(self.seconds * _FRAMES_PER_SECOND), _MAX_FRAMES, max(_MAX_SAMPLES // len(changed), 1))
        times = np.linspace(0, self.seconds, steps + 1)
        values = [self._retargeted(track, times, skeleton.rest[bone, track.channel]) for bone, track in played]
        return _Frames(changed, np.hstack(values, dtype=np.float32))

    def _retargeted(self, track: AnimationTrack, times: Array, target_rest: Array) -> Array:
        values = track.sample(times)
        if track.channel == ROTATION:
            return normalized(values)
        if track.channel.start == MORPH_WEIGHTS.start:
            return values
        source_rest = self.skeleton.rest[track.bone, track.channel]
        lengths = np.linalg.norm([target_rest, source_rest], axis=1)
        scale = lengths[0] / lengths[1] if lengths.min() > 1e-9 else 1
        return target_rest + (values - source_rest) * scale
