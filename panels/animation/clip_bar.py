"""The bar above the tracks: the player, its clips, the playback buttons, and the clip's length and loop."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QInputDialog, QLabel, QMenu, QToolBar

from diorama.editor.animation import clips, keys
from diorama.editor.animation.clip_editor import ClipEditor
from diorama.editor.session import Session
from diorama.panels.animation.key_commands import KeyCommands, RunCommand
from diorama.panels.animation.value_fields import ClipField
from diorama.panels.theme import icon, node_icon, plain_menu_text, plain_tooltip
from diorama.panels.widgets.combo_box import ComboBox
from diorama.panels.widgets.common import configured, menu_button, spacer
from diorama.panels.widgets.number_edit import NumberField
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.keyframes.clip_fields import CLIP, MAX_LENGTH
from diorama.runtime.nodes.keyframes.player import AnimationPlayer
from diorama.runtime.platforms.keyboard import with_native_key_names
from diorama.runtime.scene.fields.numbers import Number

_LOOPS = {"none": ("Once", "repeat-off"), "loop": ("Loop", "repeat"), "pingPong": ("Ping-pong", "swap-horizontal")}
_TIME = Number(0.0, "The playhead's time.", unit="s", minimum=0, maximum=MAX_LENGTH)
_MAX_PLAYERS_LISTED = 30
_FULL_WIDTH = 800
_MAX_NAME_PIXELS = 64


class ClipBar(QToolBar):
    def __init__(self, session: Session, editor: ClipEditor, commands: KeyCommands, run: RunCommand) -> None:
        super().__init__()
        configured(self, objectName="panelBar", iconSize=QSize(18, 18))
        self._editor, self._run = editor, run
        playhead = editor.playhead
        self.players = menu_button(AnimationPlayer.icon.removeprefix("mdi6."), "", self._list_players)
        self.clips = configured(ComboBox(), toolTip="The clip that is being edited", focusPolicy=Qt.FocusPolicy.NoFocus)
        self.clips.setFixedWidth(100)
        self.clips.activated.connect(lambda index: editor.open(editor.player, self.clips.itemText(index)))
        self.clip_menu = menu_button("dots-vertical", "New, rename, duplicate or delete a clip", self._fill_clip_menu)
        for chooser in (self.players, self.clips, self.clip_menu):
            self.addWidget(chooser)
        first = len(self.actions())
        self.autoplay = self._add("play-circle-outline", "Autoplay: start this clip with the game", self._set_autoplay)
        self.addSeparator()
        self.record = self._add(
            "record", "Record: moving a node or changing a property sets a key", self._set_recording
        )
        self.record.setIcon(icon("mdi6.record", "error"))
        self.widgetForAction(self.record).setObjectName("record")
        self._add("skip-previous", with_native_key_names("Previous key  (Ctrl+Left)"), partial(commands.go_to_key, -1))
        self.play = self._add("play", "Play or pause the preview  (Space)", playhead.toggle_playing)
        self._add("skip-next", with_native_key_names("Next key  (Ctrl+Right)"), partial(commands.go_to_key, 1))
        self.stop = self._add("stop", "End the preview, and show the scene as it is saved", playhead.stop)
        self.time = configured(NumberField(_TIME, 0), toolTip=_TIME.help)
        self.time.setFixedWidth(60)
        self.time.changed.connect(lambda: playhead.seek(self.time.value))
        self.length = ClipField(session, editor, keys.set_length).widget("Length", CLIP.fields["length"], 1)
        self.length.setFixedWidth(56)
        self.loop = menu_button("repeat", CLIP.fields["loop"].help, self._list_loops)
        self._time_actions = [self.addWidget(it) for it in (self.time, configured(QLabel("of"), objectName="dim"))]
        for widget in (self.length, spacer(), self.loop):
            self.addWidget(widget)
        self._clip_actions = self.actions()[first:]
        for action in (self.autoplay, self.record):
            action.setCheckable(True)
        playhead.moved.connect(lambda: self.time.show_number(round(playhead.time, 2 if playhead.is_playing else 3)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a narrow panel, the buttons lose their text, and the time is shown only in the ruler."""
        is_wide, styles = self.width() >= _FULL_WIDTH, Qt.ToolButtonStyle
        for button in (self.players, self.loop, *map(self.widgetForAction, (self.autoplay, self.record))):
            configured(
                button, toolButtonStyle=styles.ToolButtonTextBesideIcon if is_wide else styles.ToolButtonIconOnly
            )
        for action in self._time_actions:
            action.setVisible(is_wide)
        super().resizeEvent(event)

    def refresh(self) -> None:
        editor, player, playhead = self._editor, self._editor.player, self._editor.playhead
        if not player:
            return
        name = self.fontMetrics().elidedText(_owner_name(player), Qt.TextElideMode.ElideMiddle, _MAX_NAME_PIXELS)
        self.players.setText(plain_menu_text(name))
        self.players.setToolTip(plain_tooltip(f"{player.path}\nClick to choose another AnimationPlayer."))
        if list(player.parsed_clips) != list(map(self.clips.itemText, range(self.clips.count()))):
            self.clips.clear()
            self.clips.addItems(list(player.parsed_clips))
        self.clips.setCurrentText(editor.clip_name)
        for action in self._clip_actions:
            action.setEnabled(editor.clip is not None)
        self.stop.setEnabled(playhead.preview is not None)
        self.autoplay.setChecked(bool(editor.clip_name) and player.autoplay == editor.clip_name)
        self.record.setChecked(playhead.is_recording)
        self.play.setIcon(icon("mdi6.pause" if playhead.is_playing else "mdi6.play"))
        if editor.clip:
            self.length.show_value(editor.clip.length)
            label, icon_name = _LOOPS[editor.clip.loop]
            configured(self.loop, text=label, icon=icon(f"mdi6.{icon_name}"))

    def add_clip(self, copy_of: str = "") -> None:
        editor = self._editor
        assert editor.player
        editor.open(editor.player, clips.add_clip(editor.scene, editor.player, copy_of))

    def _add(self, icon_name: str, tip: str, run: Callable[[], object]) -> QAction:
        action = self.addAction(icon(f"mdi6.{icon_name}"), tip.partition(":")[0], partial(self._run, run))
        action.setToolTip(tip)
        return action

    def _set_recording(self) -> None:
        self._editor.playhead.set_recording(not self._editor.playhead.is_recording)

    def _set_autoplay(self) -> None:
        editor = self._editor
        assert editor.player
        is_on = editor.player.autoplay == editor.clip_name
        clips.set_autoplay(editor.scene, editor.player, "" if is_on else editor.clip_name)

    def _list_loops(self, menu: QMenu) -> None:
        for mode, (label, icon_name) in _LOOPS.items():
            choose = partial(keys.set_loop, self._editor, mode)
            menu.addAction(icon(f"mdi6.{icon_name}"), label, partial(self._run, choose))

    def _list_players(self, menu: QMenu) -> None:
        scene = self._editor.scene
        players = sorted(scene.tree.of_type(AnimationPlayer), key=lambda it: (bool(it.key.inner), it.path))
        for player in players[:_MAX_PLAYERS_LISTED]:
            text = plain_menu_text(player.path.removeprefix("/root/"))
            menu.addAction(node_icon(player), text, partial(self._choose_player, player))
        if len(players) > _MAX_PLAYERS_LISTED:
            menu.addAction("Select any other in the Scene panel").setEnabled(False)

    def _choose_player(self, player: Node) -> None:
        self._editor.scene.selection.set([player])
        self._editor.open(player)

    def _fill_clip_menu(self, menu: QMenu) -> None:
        editor, name = self._editor, self._editor.clip_name
        assert editor.player
        menu.addAction(icon("mdi6.plus"), "New Clip", partial(self._run, self.add_clip))
        for icon_name, text, run in (
            ("pencil-outline", "Rename…", self._ask_for_name),
            ("content-duplicate", "Duplicate", partial(self.add_clip, name)),
            ("delete-outline", "Delete", partial(clips.remove_clip, editor.scene, editor.player, name)),
        ):
            menu.addAction(icon(f"mdi6.{icon_name}"), text, partial(self._run, run)).setEnabled(bool(name))

    def _ask_for_name(self) -> None:
        dialog = configured(QInputDialog(self), windowTitle="Rename Clip")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setLabelText("The clip's new name:")
        dialog.setTextValue(self._editor.clip_name)
        dialog.textValueSelected.connect(lambda name: self._run(partial(self._rename, name.strip())))
        dialog.open()

    def _rename(self, name: str) -> None:
        editor = self._editor
        if (player := editor.player) and editor.clip_name:
            clips.rename_clip(editor.scene, player, editor.clip_name, name)
            editor.open(player, name)


def _owner_name(player: Node) -> str:
    """Returns the player's name, or its parent's if it has the name that every player starts with."""
    return player.parent.name if player.parent and player.name == player.type_name else player.name
