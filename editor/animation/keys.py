"""The commands on a clip's tracks and keys. Each is one undo step."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from diorama.editor.animation.clip_editor import ClipEditor
from diorama.editor.animation.draft import ClipDraft, path_from, raw_clips, update_key
from diorama.editor.animation.preview import key_value, property_value
from diorama.editor.document.scene_access import EditError
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.keyframes.binding import call_fault, track_fault
from diorama.runtime.nodes.keyframes.clips import Track
from diorama.runtime.nodes.keyframes.properties import animatable_properties, read_property
from diorama.runtime.scene.json_text import Json


class CopiedKeys(NamedTuple):
    """The copied keys of one track. Their times count from the earliest key that was copied."""

    track: Json  # without its keys
    keys: list[Json]


def fault_of(editor: ClipEditor, track: Track) -> str:
    """Returns why a track can't play, or an empty string."""
    if not (target := editor.target_of(track)):
        return f"There is no node at '{track.target}'."
    faults = (call_fault(target, key) for key in track.keys) if track.call else [track_fault(target, track)]
    return next(filter(None, faults), "")


def key_property(editor: ClipEditor, nodes: Sequence[Node], name: str) -> None:
    """Keys the value that the nodes show at the playhead, in a new track if there is none."""
    playhead = editor.playhead
    playhead.pause()
    playhead.seek(playhead.time)
    with editor.editing("Insert Key") as draft:
        draft.selected = []
        for node in (it for it in nodes if name in animatable_properties(it)):
            track = draft.ensure_track(node, name)
            value = key_value(playhead.preview, track, node, read_property(node, name))
            draft.selected.append(draft.set_key(track, playhead.time, value=value))


def insert_keys(editor: ClipEditor, tracks: Iterable[int], time: float) -> None:
    """Gives property tracks a key with the value that they have at a time, which leaves their movement as it is."""
    with editor.editing("Insert Key") as draft:
        draft.selected = []
        for number in tracks:
            track, raw = editor.tracks[number], draft.tracks[number]
            if track.call or not (node := editor.target_of(track)) or track_fault(node, track):
                continue
            value = track.sample(time)
            if value is None:
                value = key_value(editor.playhead.preview, raw, node, read_property(node, track.property))
            draft.selected.append(draft.set_key(raw, time, value=value))


def insert_call(editor: ClipEditor, node: Node, time: float, handler: str, args: list[Json]) -> None:
    with editor.editing("Insert Call") as draft:
        draft.selected = [draft.insert_copy(draft.ensure_track(node, ""), time, {"time": time})]
        draft.update_selected(handler=handler, args=args)


def update_keys(editor: ClipEditor, label: str, **entries: Json) -> None:
    with editor.editing(label) as draft:
        draft.update_selected(**entries)


def set_easing(editor: ClipEditor, easing: str) -> None:
    with editor.editing("Change Easing") as draft:
        for key in draft.selected:
            if "handler" not in key:
                update_key(key, easing=easing)


def move_keys(editor: ClipEditor, seconds: float) -> None:
    with editor.editing("Move Keys") as draft:
        draft.move_selected(seconds)


def delete_keys(editor: ClipEditor) -> None:
    with editor.editing("Delete Keys") as draft:
        draft.remove_selected()


def copy_keys(editor: ClipEditor) -> list[CopiedKeys]:
    assert editor.player
    tracks = raw_clips(editor.player)[editor.clip_name].get("tracks", [])
    first = min((key.time for _, key in editor.selected_keys), default=0.0)
    copied = []
    for number in sorted({ref.track for ref in editor.selection}):
        keys = [key for index, key in enumerate(tracks[number]["keys"]) if (number, index) in editor.selection]
        copied.append(CopiedKeys(tracks[number] | {"keys": []}, [key | {"time": key["time"] - first} for key in keys]))
    return copied


def paste_keys(editor: ClipEditor, copied: Sequence[CopiedKeys], time: float) -> None:
    """Pastes keys into the tracks that have the same path and property, and adds the tracks that the clip lacks."""
    with editor.editing("Paste Keys") as draft:
        draft.selected = []
        for source, keys in copied:
            node = editor.scene.tree.find(source["target"], editor.player)
            if not node:
                raise EditError(f"The keys were not pasted, since this player has no node at '{source['target']}'.")
            name = "" if source.get("call") else source["property"]
            if not (track := draft.find_track(node, name)):
                draft.tracks.append(track := source | {"keys": []})
            for key in keys:
                draft.selected.append(draft.insert_copy(track, time + key["time"], key))
                if name in animatable_properties(node):
                    _convert_key(editor, draft.selected[-1], node, source, track)


def delete_tracks(editor: ClipEditor, tracks: Sequence[int]) -> None:
    with editor.editing("Delete Track") as draft:
        draft.tracks[:] = [track for number, track in enumerate(draft.tracks) if number not in tracks]


def retarget_tracks(editor: ClipEditor, tracks: Sequence[int], node: Node) -> None:
    with editor.editing("Change Track's Node") as draft:
        for number in tracks:
            draft.tracks[number]["target"] = path_from(draft.player, node)


def set_relative(editor: ClipEditor, number: int, is_relative: bool) -> None:
    """Makes a track's values relative to its node's own value, or absolute. The node moves as it did."""
    node = editor.target_of(editor.tracks[number])
    assert node
    with editor.editing("Make Track Relative" if is_relative else "Make Track Absolute") as draft:
        track = draft.tracks[number]
        before = dict(track)
        track.pop("offset", None)
        track.update({"offset": True} if is_relative else {})
        for key in track.get("keys", []):
            _convert_key(editor, key, node, before, track)


def set_loop(editor: ClipEditor, mode: str) -> None:
    with editor.editing("Change Loop") as draft:
        draft.raw["loop"] = mode


def set_length(draft: ClipDraft, seconds: float) -> None:
    draft.raw["length"] = seconds


def _convert_key(editor: ClipEditor, key: Json, node: Node, old_track: Json, new_track: Json) -> None:
    if bool(old_track.get("offset")) != bool(new_track.get("offset")):
        preview = editor.playhead.preview
        value = property_value(preview, old_track, node, key["value"])
        update_key(key, value=key_value(preview, new_track, node, value))
