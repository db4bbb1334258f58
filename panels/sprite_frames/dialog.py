"""The dialog that joins the list of animations, the sheet, the frames and the preview."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from diorama.editor.document.scene_access import EditError
from diorama.editor.operations.sprite_animations import MAX_STEPS, AnimationEdits, Step
from diorama.editor.session import Session
from diorama.panels.dialogs.common import note_label
from diorama.panels.sprite_frames.animation_list import AnimationList
from diorama.panels.sprite_frames.frame_strip import FrameStrip
from diorama.panels.sprite_frames.preview import AnimationPreview
from diorama.panels.sprite_frames.sheet_bar import SheetBar
from diorama.panels.sprite_frames.sheet_picker import SheetPicker
from diorama.panels.theme import icon
from diorama.panels.widgets.common import CheckBox, configured, hbox, icon_button, set_style_properties, spacer
from diorama.panels.widgets.number_edit import NumberField
from diorama.runtime.nodes.tiles.animated_sprite import AnimatedSprite2D
from diorama.runtime.scene.fields.numbers import Number

_FPS = Number(10.0, "", unit="fps", minimum=0, maximum=1000, step=0.1)
_DURATION = Number(1.0, "", minimum=0.01, maximum=1000, step=0.05)
_PICKING_HINT = "Click a frame on the sheet to add it or take it out, or drag across several. The wheel zooms."


class AnimationsDialog(QDialog):
    """Each change goes straight into the scene, and the dialog then shows what the sprite holds."""

    def __init__(self, parent: QWidget, session: Session, sprite: AnimatedSprite2D) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Animations of {sprite.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._sprite = sprite
        self._edits = AnimationEdits(session.scenes.current, sprite)
        self._history = session.scenes.current.document.history
        self._first_index = self._last_index = self._history.index()  # Undo and Redo keep to the dialog's own steps
        self._build()
        self._lay_out()
        self._history.indexChanged.connect(self._refresh)
        self._edits.edited_scene.rebuilt.connect(self._refresh)
        session.assets.loaded.connect(self._refresh)
        sprite.finish_loading()
        self.animations.select(sprite.autoplay)
        self._refresh()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Esc in a field only leaves the field, which has then given up the focus."""
        if event.key() != Qt.Key.Key_Escape or self.focusWidget():
            super().keyPressEvent(event)
        else:
            self.picker.setFocus()

    def _build(self) -> None:
        self.animations = AnimationList(self._edits, self._attempt)
        self.sheet_bar = SheetBar(self._edits)
        self.picker = SheetPicker()
        self.strip = strip = FrameStrip()
        self.preview = AnimationPreview()
        self.play_button = icon_button("pause", "Play or pause the preview", self.preview.toggle, 20)
        self.fps = configured(NumberField(_FPS, 10, "speed"), minimumWidth=120)
        self.duration = configured(NumberField(_DURATION, 1, "duration"), maximumWidth=110)
        self.duration.setToolTip("How long the selected frames last. At 2, each is shown for twice as long.")
        self.loops = CheckBox("Loop")
        self.autoplays = configured(CheckBox("Autoplay"), toolTip="The sprite starts with this animation.")
        self.selection_buttons = [
            icon_button("arrow-left", "Move the selected frames earlier", strip.move_left),
            icon_button("arrow-right", "Move the selected frames later", strip.move_right),
            icon_button("content-copy", "Repeat the selected frames", strip.repeat_selected),
            icon_button("delete-outline", "Remove the selected frames", strip.remove_selected),
        ]
        self.reverse_button = icon_button("swap-horizontal", "Reverse the animation", strip.reverse)
        self.undo_button = icon_button("undo", "Undo", self._history.undo, 20)
        self.redo_button = icon_button("redo", "Redo", self._history.redo, 20)
        self.note = note_label()
        QShortcut(QKeySequence.StandardKey.Undo, self, self.undo_button.click)
        QShortcut(QKeySequence.StandardKey.Redo, self, self.redo_button.click)
        self.animations.current_changed.connect(self._refresh)
        self.picker.clicked.connect(self._toggle_frame)
        self.picker.dragged_over.connect(self._add_frames)
        strip.change_asked.connect(self._set_steps)
        strip.itemSelectionChanged.connect(self._show_selected_frames)
        self.preview.playing_changed.connect(self._show_play_button)
        self.fps.changed.connect(lambda: self._edits.set_option(self._name, "fps", self.fps.value))
        self.loops.clicked.connect(lambda is_on: self._edits.set_option(self._name, "loop", is_on))
        self.autoplays.clicked.connect(lambda is_on: self._edits.set_autoplay(self._name if is_on else ""))
        self.duration.changed.connect(self._set_duration)

    def _lay_out(self) -> None:
        side = configured(QWidget(), minimumWidth=230, maximumWidth=230)
        left = QVBoxLayout(side)
        left.setContentsMargins(0, 0, 0, 0)
        left.addWidget(self.animations, 1)
        left.addWidget(self.preview)
        left.addLayout(hbox(self.play_button, self.fps, spacer(), self.loops, spacing=4))
        title = configured(QLabel("Frames"), objectName="headline", minimumWidth=60)
        tools = hbox(title, *self.selection_buttons, self.reverse_button, self.duration, spacer(), self.autoplays)
        right = QVBoxLayout()
        right.addWidget(self.sheet_bar)
        right.addWidget(self.picker, 1)
        right.addLayout(tools)
        right.addWidget(self.strip)
        columns = configured(QHBoxLayout(), spacing=12)
        columns.addWidget(side)
        columns.addLayout(right, 1)
        close = QPushButton("Close", autoDefault=False)
        close.clicked.connect(self.accept)
        bottom = hbox(self.undo_button, self.redo_button, self.note, close, spacing=6)
        bottom.setStretchFactor(self.note, 1)
        layout = QVBoxLayout(self)
        layout.addLayout(columns, 1)
        layout.addLayout(bottom)

    @property
    def _name(self) -> str:
        return self.animations.current or ""

    def _refresh(self) -> None:
        sprite, history = self._sprite, self._history
        if sprite not in self._edits.edited_scene.tree:  # its prefab was reloaded
            self.reject()
            return
        self.animations.refresh()
        sheet, name, aseprite = sprite.sheet, self.animations.current, sprite.aseprite
        clip, steps = (None, []) if name is None else (sprite.clips[name], self._edits.steps(name))
        is_as_in_file = aseprite and sheet and sheet.cell == aseprite.frame_size and not sprite.region
        self.sheet_bar.refresh(has_grid=not is_as_in_file)
        self.picker.empty_text = sprite.file.load_warning or "Choose a sprite sheet or an Aseprite file."
        self.picker.show_sheet(sheet, aseprite.frame_count if aseprite and is_as_in_file else 0)
        self.picker.show_picked([step.frame for step in steps])
        self.preview.show_clip(sheet, clip)
        self.strip.show_steps(sheet, steps)
        for widget in (self.play_button, self.fps, self.loops, self.autoplays):
            widget.setEnabled(clip is not None)
        self.reverse_button.setEnabled(len(steps) > 1)
        self.fps.show_number(clip.fps if clip else _FPS.default)
        self.loops.show_state(bool(clip and clip.loop))
        self.autoplays.show_state(bool(name) and name == sprite.autoplay)
        if not history.canRedo():
            self._last_index = history.index()
        self.undo_button.setEnabled(history.index() > self._first_index)
        self.redo_button.setEnabled(history.index() < self._last_index)
        self._show_selected_frames()
        self._show_note(self._hint())

    def _hint(self) -> str:
        sprite, name = self._sprite, self.animations.current
        if not (sheet := sprite.sheet):
            return ""
        if name is not None and self._edits.is_too_long(name):
            return f"This animation has more than {MAX_STEPS:,} frames, so they are not listed."
        if name is not None and name in sprite.tag_clips:
            if self._edits.is_own(name):
                return "This is a changed copy of a tag. Its frames and timing no longer follow the Aseprite file."
            return "This is a tag of the Aseprite file, and follows it. A change here makes a copy that does not."
        return _PICKING_HINT if len(sheet) > 1 else "Set the sheet's columns and rows to cut it into frames."

    def _show_note(self, text: str, is_error: bool = False) -> None:
        self.note.setText(text)
        set_style_properties(self.note, error=is_error)

    def _show_play_button(self) -> None:
        self.play_button.setIcon(icon("mdi6.pause" if self.preview.is_playing else "mdi6.play"))

    def _show_selected_frames(self) -> None:
        places = self.strip.selected_places
        for widget in (*self.selection_buttons, self.duration):
            widget.setEnabled(bool(places))
        if places:
            self.duration.show_number(self.strip.steps[places[0]].duration)
            self.preview.show_place(places[0])

    def _attempt(self, edit: Callable[[], object]) -> None:
        try:
            edit()
        except EditError as refusal:
            self._show_note(str(refusal), is_error=True)

    def _set_steps(self, steps: list[Step], selected: list[int], merges_with: object = None) -> None:
        self._attempt(partial(self._edits.set_steps, self._name, steps, merges_with))
        self.strip.select(selected)

    def _add_frames(self, frames: list[int]) -> None:
        if self.animations.current is None:
            self.animations.add()
        steps = self.strip.steps + [Step(frame) for frame in frames[: MAX_STEPS + 1]]
        self._set_steps(steps, [len(steps) - 1])

    def _toggle_frame(self, frame: int) -> None:
        others = [step for step in self.strip.steps if step.frame != frame]
        if others == self.strip.steps:
            self._add_frames([frame])
        else:
            self._set_steps(others, [])

    def _set_duration(self) -> None:
        places, duration = self.strip.selected_places, self.duration.value
        steps = [Step(it.frame, duration) if place in places else it for place, it in enumerate(self.strip.steps)]
        self._set_steps(steps, places, merges_with=(self._name, *places))
