"""Which player and clip are being edited, and which of the clip's keys are selected."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QObject, Signal

from diorama.editor.animation.clips import own_player
from diorama.editor.animation.draft import ClipDraft, KeyRef, clip_fault, raw_clips
from diorama.editor.animation.playhead import Playhead
from diorama.editor.edited_scene import EditedScene
from diorama.editor.tabs.open_scenes import OpenScenes
from diorama.runtime.nodes.core.node import Node, NodeKey
from diorama.runtime.nodes.keyframes.clips import Clip, Key, Track
from diorama.runtime.nodes.keyframes.player import AnimationPlayer
from diorama.runtime.scene.json_text import Json


class ClipEditor(QObject):
    """Follows the scene's selection to a player, and stays on it while nodes that have none are selected."""

    changed = Signal()
    clip_switched = Signal()

    def __init__(self, scenes: OpenScenes) -> None:
        super().__init__()
        self.playhead = Playhead(scenes)
        self.player: AnimationPlayer | None = None
        self.clip_name = ""
        self.clip: Clip | None = None  # also None while it has a fault
        self.fault = ""
        self.selection: frozenset[KeyRef] = frozenset()
        self.current_track = 0  # the one whose curves are shown
        self.is_active = False
        self._scenes = scenes
        self._clip_names: set[str] = set()
        self._parsed: Clip | None = None
        self._last_open: tuple[NodeKey | None, str] = (None, "")  # to return to, once it is active again
        scenes.about_to_switch.connect(self._before_switch)
        scenes.selection_changed.connect(self._follow_selection)
        scenes.edited.connect(self._refresh)
        scenes.rebuilt.connect(self._on_rebuilt)

    @property
    def scene(self) -> EditedScene:
        return self._scenes.current

    @property
    def tracks(self) -> tuple[Track, ...]:
        return self.clip.tracks if self.clip else ()

    @property
    def selected_keys(self) -> list[tuple[Track, Key]]:
        return [
            (track, key)
            for number, track in enumerate(self.tracks)
            for key in track.keys
            if (number, key.index) in self.selection
        ]

    def target_of(self, track: Track) -> Node | None:
        return self.scene.tree.find(track.target, self.player)

    def refs_of(self, tracks: Iterable[int]) -> list[KeyRef]:
        return [KeyRef(number, key.index) for number in tracks for key in self.tracks[number].keys]

    def set_active(self, is_active: bool) -> None:
        """While it is not active, it previews nothing and does no work."""
        if self.player:
            self._last_open = (self.player.key, self.clip_name)
        self.is_active = is_active
        if is_active:
            player, name = self._last_open
            self.open(self.scene.tree.nodes.get(player) if player else None, name)
            self._follow_selection()
        else:
            self.open(None)

    def open(self, player: Node | None, clip_name: str = "") -> None:
        """Edits a clip. If the player lacks it, that is the one that plays at the start, or else the first."""
        player = player if isinstance(player, AnimationPlayer) else None
        clips = player.parsed_clips if player else {}
        is_same = player is self.player
        new_names = [it for it in clips if is_same and it not in self._clip_names]  # such as an undone renaming's
        wanted = (clip_name, self.clip_name if is_same else "", *new_names, player.autoplay if player else "", *clips)
        clip_name, self._clip_names = next((it for it in wanted if it in clips), ""), set(clips)
        is_other = (player, clip_name) != (self.player, self.clip_name)
        self.player, self.clip_name = player, clip_name
        self._read_clip(clips.get(clip_name))
        if is_other:
            self.selection, self.current_track = frozenset(), 0
            self.playhead.follow(player, clip_name)
            self.clip_switched.emit()
        self.changed.emit()

    def select(self, keys: Iterable[KeyRef], track: int | None = None) -> None:
        """Selects keys. The current track becomes `track`, or else one that has a selected key."""
        self.selection = frozenset(keys)
        tracks = {ref.track for ref in self.selection}
        if track is not None:
            self.current_track = track
        elif tracks and self.current_track not in tracks:
            self.current_track = min(tracks)
        self.changed.emit()

    @contextmanager
    def editing(self, label: str) -> Iterator[ClipDraft]:
        """Makes the block's changes to the clip one undo step."""
        assert self.player
        with self.scene.document.begin(label, is_direct=True) as transaction:
            draft = ClipDraft(self.player, self.clip_name, raw_clips(self.player)[self.clip_name], self.selection)
            yield draft
            selection = draft.write(transaction)
        self.select(selection)

    def _read_clip(self, parsed: Clip | None) -> None:
        if parsed is not self._parsed:
            counts = [len(track.keys) for track in self.tracks]
            self._parsed = parsed
            self.fault = clip_fault(self.player, self.clip_name) if self.player and parsed else ""
            self.clip = None if self.fault else parsed
            if counts != [len(track.keys) for track in self.tracks]:
                self.selection = frozenset()
            self.current_track = max(min(self.current_track, len(self.tracks) - 1), 0)

    def _refresh(self) -> None:
        if self.is_active:
            tree = self.scene.tree
            player = tree.nodes.get(self.player.key) if self.player and self.player.tree is tree else None
            self.open(player or next(iter(tree.of_type(AnimationPlayer)), None), self.clip_name if player else "")

    def _follow_selection(self) -> None:
        self._refresh()
        node = self.scene.selection.primary
        if not (self.is_active and node and (player := own_player(node))):
            return
        is_in_use = self.playhead.is_recording or any(self.target_of(it) is node for it in self.tracks)
        if player is node or not is_in_use:
            self.open(player)

    def _before_switch(self) -> None:
        self._scenes.commit_requested.emit()  # what is being typed may be meant for a key
        self._last_open = (None, "")
        self.open(None)

    def _on_rebuilt(self) -> None:
        self.playhead.stop()
        self._refresh()


class ClipGesture:
    """A drag that changes a clip. Each update starts again from the clip as it was, and the whole is one undo step."""

    def __init__(self, editor: ClipEditor, label: str, change: Callable[[ClipDraft, Json], None]) -> None:
        assert editor.player
        self._editor, self._change = editor, change
        self._transaction = editor.scene.document.begin(label, is_direct=True)
        self._player, self._clip_name, self._selection = editor.player, editor.clip_name, editor.selection
        self._value: Json = None
        self._raw = raw_clips(editor.player)[editor.clip_name]

    def update(self, value: Json) -> None:
        if self._transaction.is_open and value != self._value:  # most steps of a snapped drag repeat the last
            self._value = value
            draft = ClipDraft(self._player, self._clip_name, self._raw, self._selection)
            self._change(draft, value)
            with self._transaction.batch():
                selection = draft.write(self._transaction)
            self._editor.select(selection)

    def commit(self) -> None:
        self._transaction.commit()

    def cancel(self) -> None:
        if self._transaction.cancel():
            self._editor.select(self._selection)
