"""Shows one moment of a clip on the scene's nodes, and turns direct edits of what it shows into keys."""

from collections.abc import Callable, Mapping
from typing import Any

from diorama.editor.animation.draft import ClipDraft, clip_fault, raw_clips
from diorama.editor.document.transaction import Transaction
from diorama.editor.edited_scene import EditedScene
from diorama.editor.inspector.rows import label_of
from diorama.runtime.nodes.core.node import SCRIPT_PREFIX, Node, NodeKey
from diorama.runtime.nodes.keyframes.offsets import offset_between, with_offset
from diorama.runtime.nodes.keyframes.player import AnimationPlayer
from diorama.runtime.nodes.keyframes.poser import ClipPoser
from diorama.runtime.nodes.keyframes.properties import animatable_properties, read_property
from diorama.runtime.scene.json_address import MISSING, Address
from diorama.runtime.scene.json_text import Json


def property_at(address: Address) -> str:
    """Returns a track's name for the value at an address in a node's JSON, or an empty string if it is no prop."""
    if address[:2] == ("script", "props"):
        return SCRIPT_PREFIX + ".".join(map(str, address[2:]))
    return ".".join(map(str, address[1:])) if address[0] == "props" else ""


def property_label(name: str) -> str:
    """Turns material.color into Material Color, and script.speed into Behaviour Speed."""
    return " ".join("Behaviour" if f"{it}." == SCRIPT_PREFIX else label_of(it) for it in name.split("."))


class ClipPreview:
    """A direct edit of a property that has a track sets a key. While recording, any other edit gets a track too."""

    def __init__(self, edited_scene: EditedScene, player: NodeKey, clip: str, before_keying: Callable[[], None]):
        self.time = 0.0
        self.is_recording = False
        self._edited_scene = edited_scene
        self._player_key = player
        self._clip_name = clip
        self._before_keying = before_keying
        self._poser: ClipPoser | None = None
        self._last_warning: object = None

    def show(self) -> None:
        if player := self._player():
            self._poser = self._poser or ClipPoser(player)
            try:
                self._poser.apply(player.parsed_clips[self._clip_name], self.time)
            except ValueError as error:
                self._warn_once(self._clip_name, f"The clip '{self._clip_name}' can't be shown in full: {error}")

    def hide(self) -> None:
        if self._poser:
            self._poser.restore()
        self._poser = None

    def rest_value(self, node: Node, name: str) -> Any:
        return self._poser.rest_value(node, name) if self._poser else read_property(node, name)

    def intercept(self, transaction: Transaction, address: Address, values: Mapping[Node, Json]) -> Mapping[Node, Json]:
        player, name = self._player(), property_at(address)
        if not (player and name and transaction.is_open) or player in values or clip_fault(player, self._clip_name):
            return values
        draft = ClipDraft(player, self._clip_name, raw_clips(player)[self._clip_name])
        adds_tracks = self.is_recording and not transaction.has_changed_structure  # new nodes are being placed
        keyed = {
            node: value
            for node, value in values.items()
            if value is not MISSING
            and name in animatable_properties(node)
            and (adds_tracks or draft.find_track(node, name))
        }
        if keyed:
            self._before_keying()
            for node, value in keyed.items():
                track = draft.ensure_track(node, name)
                if not track.get("keys"):  # so that the first key already makes a movement
                    draft.set_key(track, 0.0, value=key_value(self, track, node, self.rest_value(node, name)))
                draft.set_key(track, self.time, value=key_value(self, track, node, value))
            draft.write(transaction)
        elif adds_tracks:
            self._warn_once(transaction, f"{property_label(name)} was changed in the scene itself, and got no key.")
        return {node: value for node, value in values.items() if node not in keyed}

    def _player(self) -> AnimationPlayer | None:
        """Returns the player, unless an edit has just removed it or the clip."""
        player = self._edited_scene.tree.nodes.get(self._player_key)
        return player if isinstance(player, AnimationPlayer) and self._clip_name in player.get("clips") else None

    def _warn_once(self, subject: object, message: str) -> None:
        if subject is not self._last_warning:
            self._last_warning = subject
            self._edited_scene.warned.emit(message)


def key_value(preview: ClipPreview | None, track: Json, node: Node, value: Any) -> Any:
    """Returns what a key of this track must hold to give the node's property a value.

    A key can't hold "automatic" for a flag or "its own" for a colour, so those become on and white.
    """
    if value is None or value == "":
        return "#ffffff" if value == "" else True
    return _converted(offset_between, preview, track, node, value)


def property_value(preview: ClipPreview | None, track: Json, node: Node, value: Any) -> Any:
    """Returns the value that a key of this track gives the node's property."""
    return _converted(with_offset, preview, track, node, value)


def _converted(convert: Callable[..., Any], preview: ClipPreview | None, track: Json, node: Node, value: Any) -> Any:
    if not track.get("offset") or isinstance(value, bool | str):
        return value
    rest_value, name = preview.rest_value if preview else read_property, track["property"]
    rotation = rest_value(node, "rotation") if name == "position" else None
    return convert(name, rest_value(node, name), value, rotation)
