"""A working copy of one clip's JSON, on which tracks and keys are edited before it is written back."""

from collections.abc import Iterable
from typing import NamedTuple

from diorama.editor.document.property_layers import inherited_value, stored_value, write_value
from diorama.editor.document.transaction import Transaction
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import TRANSFORM_PROPS
from diorama.runtime.nodes.keyframes.clip_fields import CLIP, KEY, MAX_LENGTH
from diorama.runtime.scene.diagnostics import Diagnostics
from diorama.runtime.scene.json_address import MISSING, as_json
from diorama.runtime.scene.json_text import Json, deep_copy
from diorama.runtime.tree.node_paths import path_to
from diorama.runtime.tree.scene_tree import tree_of

CLIPS_ADDRESS = ("props", "clips")
DECIMALS = 4  # of the times and values that are written
SAME_TIME_SECONDS = 10.0**-DECIMALS * 0.6


class KeyRef(NamedTuple):
    """A key, by its track's place in the clip and its own place in the file's list."""

    track: int
    key: int


def raw_clips(player: Node) -> dict[str, Json]:
    """Returns a player's clips as this scene, or else its prefab, has written them."""
    stored = stored_value(tree_of(player), player, CLIPS_ADDRESS)
    raw = inherited_value(player, CLIPS_ADDRESS) if stored is MISSING else stored
    return raw if isinstance(raw, dict) else {}


def clip_fault(player: Node, name: str) -> str:
    """Returns the first error in a clip's JSON. A clip with one can't be edited, since parts of it were not read."""
    diagnostics = Diagnostics()
    CLIP.read(raw_clips(player).get(name, {}), (name,), diagnostics)
    return next((it.message for it in diagnostics.entries if it.severity == "error"), "")


def path_from(player: Node, target: Node) -> str:
    return path_to(target, player, player.tree.root, like=".")


class ClipDraft:
    """Keeps whatever else the clip's JSON holds. `selected` follows keys as they are added, moved and sorted."""

    def __init__(self, player: Node, name: str, raw: Json, selection: Iterable[KeyRef] = ()) -> None:
        self.player = player
        self._name = name
        self.raw = deep_copy(raw)
        self.tracks: list[Json] = self.raw.get("tracks", [])
        self.selected: list[Json] = [self.tracks[ref.track]["keys"][ref.key] for ref in sorted(selection)]

    def find_track(self, target: Node, name: str) -> Json | None:
        """Returns the track of a node's property, or with no name its call track. Of several, the last one wins."""
        for track in reversed(self.tracks):
            track_name = "" if track.get("call") else track["property"]
            if track_name == name and self.player.tree.find(track["target"], self.player) is target:
                return track
        return None

    def ensure_track(self, target: Node, name: str) -> Json:
        """Like `find_track`, but adds a missing one.

        The transform of a node that holds the player is keyed relatively, so that its copies move where they stand.
        """
        if track := self.find_track(target, name):
            return track
        kind: dict[str, Json] = {"property": name} if name else {"call": True}
        if name in TRANSFORM_PROPS and target in self.player.self_and_ancestors():
            kind["offset"] = True
        self.tracks.append({"target": path_from(self.player, target), **kind, "keys": []})
        return self.tracks[-1]

    def set_key(self, track: Json, time: float, **entries: Json) -> Json:
        """Changes the key at a time, or adds one that has the easing of the key before it."""
        keys = track.setdefault("keys", [])
        key = next((it for it in keys if abs(it["time"] - time) < SAME_TIME_SECONDS), None)
        if key is None:
            before: Json = max((it for it in keys if it["time"] < time), key=lambda it: it["time"], default={})
            key = {"time": self._reach(time)}
            entries = entries | {"easing": entries.get("easing", before.get("easing", MISSING))}
            keys.append(key)
        update_key(key, **entries)
        return key

    def insert_copy(self, track: Json, time: float, key: Json) -> Json:
        """Adds a copy of a key. In a property track, it replaces any key at that time."""
        copy = deep_copy(key) | {"time": self._reach(time)}
        track.setdefault("keys", []).append(copy)
        _remove_covered_keys(track, [copy])
        return copy

    def move_selected(self, seconds: float) -> None:
        """Moves the selected keys together, as far as they can go. They replace the property keys that they land on."""
        times = [key["time"] for key in self.selected]
        if times and (seconds := min(max(seconds, -min(times)), MAX_LENGTH - max(times))):
            for key in self.selected:
                key["time"] = self._reach(key["time"] + seconds)
            for track in self.tracks:
                _remove_covered_keys(track, self.selected)

    def update_selected(self, **entries: Json) -> None:
        for key in self.selected:
            update_key(key, **entries)

    def remove_selected(self) -> None:
        gone = set(map(id, self.selected))
        for track in self.tracks:
            track.get("keys", [])[:] = [key for key in track.get("keys", []) if id(key) not in gone]

    def write(self, transaction: Transaction) -> frozenset[KeyRef]:
        """Writes the clip with its keys in order of time, and returns where the selected keys now are."""
        for track in self.tracks:
            track.get("keys", []).sort(key=lambda key: key["time"])
        if self.tracks:
            self.raw["tracks"] = self.tracks
        write_value(transaction, self.player, (*CLIPS_ADDRESS, self._name), self.raw)
        selected = set(map(id, self.selected))
        return frozenset(
            KeyRef(number, index)
            for number, track in enumerate(self.tracks)
            for index, key in enumerate(track.get("keys", []))
            if id(key) in selected
        )

    def _reach(self, time: float) -> Json:
        """Returns a key's time as it is written, and lengthens the clip if it ends before that."""
        time = as_json(min(max(float(time), 0.0), MAX_LENGTH), DECIMALS)
        if time > self.raw.get("length", CLIP.fields["length"].default):
            self.raw["length"] = time
        return time


def update_key(key: Json, **entries: Json) -> None:
    """Sets entries of a key, and leaves out those that are MISSING or have their default."""
    for name, value in entries.items():
        value = as_json(value, DECIMALS if name == "value" else None)
        if value is MISSING or value == as_json(KEY.fields[name].default):
            key.pop(name, None)
        else:
            key[name] = value


def _remove_covered_keys(track: Json, winners: list[Json]) -> None:
    """A property has one value at a time, but a call track can make several calls at once."""
    if not track.get("call"):
        keys, winner_ids = track.get("keys", []), set(map(id, winners))
        taken = {key["time"] for key in keys if id(key) in winner_ids}
        keys[:] = [key for key in keys if id(key) in winner_ids or key["time"] not in taken]
