"""The inspector's editor of a list of collision layers."""

from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolButton

from diorama.editor.document.property_layers import effective_value, inherited_value
from diorama.editor.document.scene_access import MIXED, EditError
from diorama.editor.layers.operations import rename_layer
from diorama.panels.inspector.field_editors import FieldEditor
from diorama.panels.layers.picker import LayerChoice, LayerPicker
from diorama.panels.layers.swatches import layer_swatches
from diorama.panels.theme import COLORS, blank_icon, icon, plain_tooltip
from diorama.panels.widgets.common import configured
from diorama.runtime.nodes.core.node import Node
from diorama.runtime.nodes.physics.collision_layers import BlockingLayers, LayerMask, Mask, layer_order
from diorama.runtime.scene.json_address import MISSING
from diorama.runtime.scene.json_text import Json
from diorama.runtime.tree.scene_layers import layers_in

_SWATCH_PIXELS = 10
_MAX_SWATCHES = 5


class LayerEditor(FieldEditor):
    """A tick changes that one layer on each selected node, and leaves their other layers as they are."""

    def build(self, declared: Any) -> None:
        self._absent_is_all = not isinstance(declared, BlockingLayers)
        absent_label = "All layers" if self._absent_is_all else "What its body meets"
        self._absent_label = absent_label if isinstance(declared, LayerMask) else ""
        self._picker: LayerPicker | None = None
        self._offered: set[str] = set()  # an unticked layer stays in the open picker, even if nothing names it now
        self.button = _LayersButton()
        self.button.clicked.connect(self._open_picker)
        self._layout.addWidget(self.button)
        self.context.session.scenes.edited.connect(self._show_swatches)

    def show_value(self, value: Json) -> None:
        text = "mixed" if value is MIXED else self._absent_label.lower() if value is None else ", ".join(value)
        self.button.setText(text or "none")
        self.button.setToolTip(plain_tooltip(text) if self._shown_names else "")
        self._show_swatches()

    @property
    def _shown_names(self) -> Iterable[str]:
        return () if self.row.value is MIXED else self.row.value or ()

    def _show_swatches(self) -> None:
        """Follows every edit, since a new layer elsewhere can take a colour."""
        swatches = layer_swatches(layers_in(self.context.scene.tree)) if self._shown_names else {}
        self.button.show_swatches([swatches[it] for it in self._shown_names if it in swatches])

    def _open_picker(self) -> None:
        self._offered = set()
        picker = self._picker = LayerPicker(self.button, self._absent_label, not self.context.session.play_mode.run)
        picker.ticked.connect(self._tick)
        picker.absent_ticked.connect(self._tick_absent)
        picker.renamed.connect(self._rename)
        self.destroyed.connect(picker.close)
        self._show_choices()
        picker.show()

    def _show_choices(self) -> None:
        assert self._picker
        layers = layers_in(self.context.scene.tree)
        swatches, values = layer_swatches(layers), set(map(self._value_of, self.context.nodes))
        self._offered.update(layers.names)
        choices = [
            LayerChoice(
                name,
                swatches.get(name, blank_icon()),
                layers.body_counts[name],
                _agreed(self._absent_is_all if it is None else name in it for it in values),
            )
            for name in sorted(self._offered, key=layer_order)
        ]
        self._picker.show_choices(choices, _agreed(it is None for it in values))

    def _value_of(self, node: Node) -> Mask:
        return effective_value(self.context.scene.tree, node, self.row.address)

    def _listed(self, node: Node, known: list[str]) -> list[str]:
        value = self._value_of(node)
        if value is None:
            return known if self._absent_is_all else []
        return list(value)

    def _tick(self, name: str, on: bool) -> None:
        known = layers_in(self.context.scene.tree).names

        def ticked(node: Node) -> Json:
            names = self._listed(node, known)
            if not on:
                return [it for it in names if it != name]
            if name in names:
                return self._absent(node) if self._value_of(node) is None else names
            return [*names, name]

        self._apply(ticked)

    def _tick_absent(self, on: bool) -> None:
        """Unticking it leaves no layer ticked, from which a short list is quickest to make."""
        self._apply(self._absent if on else [])

    def _absent(self, node: Node) -> Json:
        return MISSING if inherited_value(node, self.row.address) is MISSING else None

    def _apply(self, value: Json) -> None:
        self.set(value)
        self._show_choices()

    def _rename(self, old: str, new: str) -> None:
        session = self.context.session
        try:
            rename_layer(session.scenes.current, old, new)
        except EditError as refusal:
            session.messages.warned.emit(str(refusal))
        else:
            self._offered.discard(old)
        self._show_choices()


def _agreed(answers: Iterable[bool]) -> bool | None:
    distinct = set(answers)
    return distinct.pop() if len(distinct) == 1 else None


class _LayersButton(QToolButton):
    """Looks like a combo box, with a swatch for each layer before the text."""

    def __init__(self) -> None:
        super().__init__()
        configured(self, objectName="layers", focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setIcon(blank_icon())
        self._swatches: list[QIcon] = []

    def show_swatches(self, swatches: list[QIcon]) -> None:
        self._swatches = swatches[:_MAX_SWATCHES]
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            left = 7
            for swatch in self._swatches:
                swatch.paint(painter, QRect(left, 0, _SWATCH_PIXELS, self.height()))
                left += _SWATCH_PIXELS + 3
            room = self.rect().adjusted(left + bool(self._swatches), 0, -20, 0)
            painter.setPen(QColor(COLORS["text" if self._swatches and self.isEnabled() else "dim"]))
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, room.width())
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)
            icon("mdi6.chevron-down", "dim").paint(painter, self.width() - 20, (self.height() - 16) // 2, 16, 16)
