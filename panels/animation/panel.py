"""The contents of the Animation panel: the clip bar, over the tracks or a note on why there are none."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from diorama.editor.animation import clips
from diorama.editor.animation.clip_editor import ClipEditor
from diorama.editor.document.property_layers import editable_ancestor
from diorama.editor.session import Session
from diorama.panels.animation.banner import PreviewBanner
from diorama.panels.animation.clip_bar import ClipBar
from diorama.panels.animation.inspector_keys import InspectorKeys
from diorama.panels.animation.key_commands import RunCommand
from diorama.panels.animation.tracks_page import TracksPage
from diorama.panels.dialogs.common import note_label
from diorama.panels.inspector.dock import Inspector
from diorama.panels.theme import icon, plain_menu_text
from diorama.panels.widgets.common import ElidedLabel, configured, hbox, text_button
from diorama.runtime.nodes.core.node import Node


class AnimationPanel(QWidget):
    def __init__(self, session: Session, inspector: Inspector, viewports: QWidget, run: RunCommand) -> None:
        super().__init__()
        self._session = session
        self._is_in_view = False
        editor = self.editor = ClipEditor(session.scenes)
        self.tracks = TracksPage(session, editor, run)
        self.clip_bar = ClipBar(session, editor, self.tracks.commands, run)
        self.banner = PreviewBanner(editor, viewports)
        InspectorKeys(editor, inspector, run)
        self.note = configured(note_label(), alignment=Qt.AlignmentFlag.AlignCenter)
        self.notice = configured(ElidedLabel(), objectName="caution")
        self.start_button = configured(text_button(), icon=icon("mdi6.plus", "go"))
        self.offer_button = configured(text_button(), icon=icon("mdi6.plus", "go"))
        for button in (self.start_button, self.offer_button):
            button.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.start_button.clicked.connect(lambda: run(self.clip_bar.add_clip if editor.player else self.animate))
        self.offer_button.clicked.connect(lambda: run(self.animate))
        self._empty_page, self._notice_bar = QWidget(), QWidget()
        self._lay_out()
        for signal in (editor.changed, editor.playhead.changed):
            signal.connect(self._refresh)
        editor.playhead.changed.connect(self._check_scene_at_rest)
        session.play_mode.about_to_start.connect(editor.playhead.stop)
        session.play_mode.changed.connect(self._update_activity)
        for action in self.clip_bar.actions():
            action.triggered.connect(partial(self.tracks.setFocus, Qt.FocusReason.OtherFocusReason))

    def set_in_view(self, is_in_view: bool) -> None:
        self._is_in_view = is_in_view
        self._update_activity()

    def animate(self) -> None:
        """Edits the player of the selected node, which gets one if it has none."""
        scene, node = self.editor.scene, self._subject()
        self.editor.open(clips.own_player(node) or clips.add_player(scene, node))

    def _subject(self) -> Node:
        scene = self.editor.scene
        node = scene.selection.primary or scene.tree.root
        return node if clips.own_player(node) else editable_ancestor(node)

    def _lay_out(self) -> None:
        empty = configured(QVBoxLayout(self._empty_page), spacing=10)
        empty.addStretch()
        empty.addWidget(self.note)
        empty.addWidget(self.start_button, alignment=Qt.AlignmentFlag.AlignCenter)
        empty.addStretch()
        line = hbox(self.notice, self.offer_button)
        line.setContentsMargins(8, 0, 4, 3)
        self._notice_bar.setLayout(line)
        layout = configured(QVBoxLayout(self), spacing=0)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.clip_bar)
        layout.addWidget(self._notice_bar)
        layout.addWidget(self.tracks, 1)
        layout.addWidget(self._empty_page, 1)

    def _update_activity(self) -> None:
        self.editor.set_active(self._is_in_view and not self._session.play_mode.run)

    def _check_scene_at_rest(self) -> None:
        if not self.editor.playhead.preview:  # the last checks may have seen the previewed poses
            self._session.checks.schedule()

    def _refresh(self) -> None:
        editor = self.editor
        has_tracks = editor.is_active and editor.clip is not None
        self.clip_bar.setVisible(editor.is_active and editor.player is not None)
        self.tracks.setVisible(has_tracks)
        self._empty_page.setVisible(not has_tracks)
        name = self.fontMetrics().elidedText(self._subject().name, Qt.TextElideMode.ElideRight, 160)
        self.offer_button.setText(plain_menu_text(f"Animate {name}"))
        self.start_button.setText("New Clip" if editor.player else self.offer_button.text())
        self.start_button.setVisible(editor.is_active and not editor.fault)
        self.note.setText(self._why_empty())
        self._show_notice(has_tracks)
        self.clip_bar.refresh()
        self.tracks.refresh()

    def _why_empty(self) -> str:
        if self._session.play_mode.run:
            return "Stop the game to edit clips."
        if self.editor.fault:
            return f"This clip has an error in the file, so it can't be edited here.\n{self.editor.fault}"
        if self.editor.player:
            return "This AnimationPlayer has no clips."
        return "An AnimationPlayer moves nodes, changes their properties and calls their handlers, by keyframes."

    def _show_notice(self, has_tracks: bool) -> None:
        """Offers a player to a node that the current one has nothing to do with, or warns of editing an instance."""
        editor, player, node = self.editor, self.editor.player, self.editor.scene.selection.primary
        text, offers = "", False
        if has_tracks and player:
            is_related = node is None or editor.playhead.preview or player.parent in list(node.self_and_ancestors())
            is_animated = any(editor.target_of(track) is node for track in editor.tracks)
            if offers := not (is_related or is_animated or clips.own_player(self._subject())):
                text = "The selected node has no AnimationPlayer. Record it into this clip, or give it its own."
            elif player.key.inner:
                prefab = player.sources[0].scope.file.path.name
                text = f"Changes here are for this instance alone. Open {prefab} to change them all."
        self.notice.setText(text)
        self.offer_button.setVisible(offers)
        self._notice_bar.setVisible(bool(text))
