"""The commands on keys and tracks, with their shortcuts and context menus."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from diorama.editor.animation import keys
from diorama.editor.animation.clip_editor import ClipEditor
from diorama.editor.animation.draft import SAME_TIME_SECONDS
from diorama.panels.animation.add_track import AddTrackPopup
from diorama.panels.animation.call_dialog import CallDialog
from diorama.panels.animation.easings import EASING_LABELS, easing_icon
from diorama.panels.animation.rows import Row
from diorama.panels.dialogs.node_picker import NodePickerPopup
from diorama.panels.theme import icon
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.core.spatial import TRANSFORM_PROPS
from diorama.runtime.nodes.keyframes.clips import Key

RunCommand = Callable[[Callable[[], object]], None]  # shows an EditError as a warning


class KeyCommand(NamedTuple):
    shortcut: str
    run: Callable[[], object]
    text: str = ""  # in the context menu, if it is there
    icon: str = ""
    is_enabled: Callable[[], object] = lambda: True


class KeyCommands:
    def __init__(self, editor: ClipEditor, parent: QWidget, run: RunCommand, fit: Callable[[], None]) -> None:
        self._editor, self._parent, self._run = editor, parent, run
        self._copied: list[keys.CopiedKeys] = []
        playhead, delete = editor.playhead, partial(keys.delete_keys, editor)

        def has_keys() -> bool:
            return bool(editor.selection)

        self._commands = (
            KeyCommand("Ctrl+X", self._cut, "Cut", "content-cut", has_keys),
            KeyCommand("Ctrl+C", self._copy, "Copy", "content-copy", has_keys),
            KeyCommand("Ctrl+V", self._paste, "Paste at Playhead", "content-paste", lambda: self._copied),
            KeyCommand("Ctrl+D", self._duplicate, "Duplicate at Playhead", "content-duplicate", has_keys),
            KeyCommand("Del", delete, "Delete", "delete-outline", has_keys),
            KeyCommand("Backspace", delete, is_enabled=has_keys),
            KeyCommand("Ctrl+A", self._select_all, "Select All", "select-all", lambda: editor.tracks),
            KeyCommand("F", fit, "Zoom to Fit", "arrow-expand-horizontal"),
            KeyCommand("K", lambda: self.insert([editor.current_track], playhead.time), "", "", lambda: editor.tracks),
            KeyCommand("Esc", lambda: editor.select(()) if editor.selection else playhead.stop()),
            KeyCommand("Space", playhead.toggle_playing),
            KeyCommand("Home", partial(playhead.seek, 0.0)),
            KeyCommand("End", lambda: playhead.seek(editor.clip.length if editor.clip else 0.0)),
            KeyCommand("Left", partial(self._step, -1)),
            KeyCommand("Right", partial(self._step, 1)),
            KeyCommand("Ctrl+Left", partial(self.go_to_key, -1)),
            KeyCommand("Ctrl+Right", partial(self.go_to_key, 1)),
            KeyCommand("Shift+Left", partial(self._nudge, -1), is_enabled=has_keys),
            KeyCommand("Shift+Right", partial(self._nudge, 1), is_enabled=has_keys),
        )

    def for_key(self, event: QKeyEvent) -> KeyCommand | None:
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        pressed = QKeySequence(modifiers.value | event.key())
        return next((it for it in self._commands if QKeySequence(it.shortcut) == pressed), None)

    def run(self, command: KeyCommand) -> None:
        if self._editor.clip and command.is_enabled():
            self._run(command.run)

    def go_to_key(self, direction: int) -> None:
        """Moves the playhead to the next or the previous key, or to an end of the clip."""
        editor, playhead = self._editor, self._editor.playhead
        playhead.pause()
        times = [
            0.0,
            editor.clip.length if editor.clip else 0.0,
            *(key.time for it in editor.tracks for key in it.keys),
        ]
        ahead = [time for time in times if (time - playhead.time) * direction > SAME_TIME_SECONDS]
        playhead.seek(min(ahead, key=lambda time: time * direction, default=playhead.time))

    def insert(self, tracks: Sequence[int], time: float) -> None:
        """Inserts a key in each property track, or asks for the call if there is only a call track."""
        editor = self._editor
        if not all(editor.tracks[number].call for number in tracks):
            self._run(partial(keys.insert_keys, editor, tracks, time))
        elif tracks and (node := editor.target_of(editor.tracks[tracks[0]])):
            self._ask_for_call(node, time)

    def add_track(self, under: QWidget, node: Node | None = None) -> None:
        editor = self._editor
        assert editor.player

        def add(target: Node, name: str) -> None:
            if name:
                self._run(partial(keys.key_property, editor, [target], name))
            else:
                self._ask_for_call(target, editor.playhead.time)

        selected = editor.scene.selection.primary
        usual = selected if selected and selected is not editor.player else editor.player.parent
        AddTrackPopup(under, editor.scene, node or usual, add)

    @property
    def selected_call(self) -> tuple[Node, Key] | None:
        """The selected key and its node, if just one is selected and it is a call."""
        selected = self._editor.selected_keys
        node = self._editor.target_of(selected[0][0]) if len(selected) == 1 and selected[0][0].call else None
        return (node, selected[0][1]) if node else None

    def edit_call(self) -> None:
        def change(handler: str, args: list[object]) -> None:
            keys.update_keys(self._editor, "Change Call", handler=handler, args=args)

        if call := self.selected_call:
            CallDialog(self._parent, self._editor.scene, *call, change).open()

    def key_menu(self, tracks: Sequence[int], time: float) -> QMenu:
        editor, menu = self._editor, self._new_menu()
        if tracks:
            menu.addAction(icon("mdi6.rhombus"), "Insert Key Here", partial(self.insert, tracks, time))
        if self.selected_call:
            menu.addAction(icon("mdi6.pencil-outline"), "Edit Call…", self.edit_call)
        if any(not track.call for track, _ in editor.selected_keys):
            easings = menu.addMenu(easing_icon("easeInOut"), "Easing")
            for name, label in EASING_LABELS.items():
                easings.addAction(easing_icon(name), label, partial(self._run, partial(keys.set_easing, editor, name)))
        menu.addSeparator()
        for it in filter(lambda command: command.text, self._commands):
            action = menu.addAction(icon(f"mdi6.{it.icon}"), f"{it.text}\t{it.shortcut}", partial(self.run, it))
            action.setEnabled(bool(it.is_enabled()))
        return menu

    def track_menu(self, row: Row, under: QWidget) -> QMenu:
        editor, menu, number = self._editor, self._new_menu(), row.tracks[0]

        def add(icon_name: str, text: str, run: Callable[..., object], *arguments: object) -> None:
            menu.addAction(icon(f"mdi6.{icon_name}"), text, partial(self._run, partial(run, *arguments)))

        if not row.fault:
            add("rhombus", "Insert Key at Playhead", self.insert, row.tracks, editor.playhead.time)
        add("select-all", "Select Keys", editor.select, editor.refs_of(row.tracks))
        track = editor.tracks[number]
        if not (row.is_heading or row.fault) and (track.offset or track.property in TRANSFORM_PROPS):
            text = "Make Absolute" if track.offset else "Make Relative"
            add("delta", text, keys.set_relative, editor, number, not track.offset)
        retarget = partial(keys.retarget_tracks, editor, row.tracks)
        add("target", "Change Node…", NodePickerPopup, under, editor.scene, row.node, retarget)
        menu.addSeparator()
        text = "Delete Tracks" if len(row.tracks) > 1 else "Delete Track"
        add("delete-outline", text, keys.delete_tracks, editor, row.tracks)
        return menu

    def _new_menu(self) -> QMenu:
        menu = QMenu(self._parent)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return menu

    def _ask_for_call(self, node: Node, time: float) -> None:
        CallDialog(
            self._parent, self._editor.scene, node, None, partial(keys.insert_call, self._editor, node, time)
        ).open()

    def _select_all(self) -> None:
        self._editor.select(self._editor.refs_of(range(len(self._editor.tracks))))

    def _copy(self) -> None:
        self._copied = keys.copy_keys(self._editor)

    def _cut(self) -> None:
        self._copy()
        keys.delete_keys(self._editor)

    def _paste(self) -> None:
        keys.paste_keys(self._editor, self._copied, self._editor.playhead.time)

    def _duplicate(self) -> None:
        keys.paste_keys(self._editor, keys.copy_keys(self._editor), self._editor.playhead.time)

    def _step(self, direction: int) -> None:
        playhead = self._editor.playhead
        playhead.pause()
        playhead.seek(playhead.snapped(playhead.time + direction * self._editor.scene.options.key_snap_seconds))

    def _nudge(self, direction: int) -> None:
        keys.move_keys(self._editor, direction * self._editor.scene.options.key_snap_seconds)
