"""Editors for a sprite's region and transparent colour, a polygon's points, a layer's repeat and a camera's limits."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu

from diorama.editor.document.property_layers import cleared_value
from diorama.editor.document.scene_access import MIXED, EditError
from diorama.editor.operations.camera_limits import fitted_limits
from diorama.editor.operations.parallax import fitted_repeat_size
from diorama.panels.inspector.field_editors import ColorEditor, FieldEditor, NumberListEditor, VectorEditor
from diorama.panels.widgets.common import ElidedLabel, configured, icon_button, menu_button
from diorama.runtime.assets.image_parts import with_transparent_color
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.visual.sprites import Sprite2D
from diorama.runtime.scene.json_text import Json

_REPEAT_CHOICES = {
    "Repeat Sideways": (True, False),
    "Repeat Up and Down": (False, True),
    "Repeat Both Ways": (True, True),
}


class RegionEditor(NumberListEditor):
    def build(self, declared: Any) -> None:
        super().build(declared)
        self._integers_only = True
        self._line_edit.empty_text = "whole image"
        self._layout.addWidget(icon_button("crop", "Pick it on the image", self.pick))

    def show_value(self, value: Json) -> None:
        super().show_value(MIXED if value is MIXED or MIXED in value else value)

    def pick(self) -> None:
        """Opens the region dialog, and previews each region in the scene."""
        from diorama.panels.dialogs.region import RegionDialog

        session, sprite = self.context.session, self.context.node
        assert isinstance(sprite, Sprite2D)
        sprite.finish_loading()
        if not (whole := sprite.file.value):
            session.messages.warned.emit(sprite.file.load_warning or "Give the sprite a texture first.")
            return
        image = with_transparent_color(whole, sprite.transparent_color)
        dialog = RegionDialog(self, image, tuple(sprite.region), session.view_options.preferences)
        dialog.region_changed.connect(lambda: self.preview(dialog.region or partial(cleared_value, prop="region")))
        dialog.finished.connect(lambda accepted: self.end_edit(bool(accepted)))
        dialog.open()

    def _on_text_committed(self, text: str) -> None:
        if len(text.replace(",", " ").split()) in (0, 4):
            super()._on_text_committed(text)
        else:
            self._line_edit.show_error("Type x, y, width and height, such as 0, 16, 32, 32.")


class TransparentColorEditor(ColorEditor):
    def build(self, declared: Any) -> None:
        super().build(declared)
        self._line_edit.empty_text = "none"


class PointsEditor(FieldEditor):
    def build(self, declared: Any) -> None:
        self._label = configured(ElidedLabel(), objectName="dim")
        self._layout.addWidget(self._label)

    def show_value(self, value: Json) -> None:
        self._label.setText(f"{len(value):,} corners" if len(self.context.nodes) == 1 else "mixed")


class RepeatSizeEditor(VectorEditor):
    def build(self, declared: Any) -> None:
        super().build(declared)
        self._layout.addWidget(menu_button("repeat", "Repeat at the size of what it draws", self._list_choices))

    def _list_choices(self, menu: QMenu) -> None:
        for text, axes in _REPEAT_CHOICES.items():
            menu.addAction(text, partial(self._fit, axes))
        menu.addAction("No Repeat", partial(self.set, [0, 0]))

    def _fit(self, axes: tuple[bool, bool]) -> None:
        _set_each(self, partial(fitted_repeat_size, axes=axes))


class CameraLimitEditor(VectorEditor):
    def build(self, declared: Any) -> None:
        super().build(declared)
        self._layout.addWidget(icon_button("fit-to-screen-outline", "Fit to the level", self._fit))

    def _fit(self) -> None:
        prop = self.row.definition.name
        _set_each(self, lambda camera: fitted_limits(self.context.session.scenes.current, camera)[prop])


def _set_each(editor: FieldEditor, value_for: Callable[[Node], Json]) -> None:
    """Gives each node its own value, or changes none if `value_for` refuses one."""
    try:
        values = {node: value_for(node) for node in editor.context.nodes}
    except EditError as refusal:
        editor.context.session.messages.warned.emit(str(refusal))
    else:
        editor.set(values.get)
