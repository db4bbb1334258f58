"""The tab with the tags, probability and custom properties of tiles."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QToolButton

from diorama.editor.tile_sets.document import TileSetDocument
from diorama.editor.tile_sets.edits import shared_properties, with_shared_properties, with_tag
from diorama.editor.tile_sets.tags import SUGGESTED_TAGS
from diorama.panels.dialogs.common import note_label
from diorama.panels.inspector.custom_properties import CustomPropertiesEditor
from diorama.panels.theme import icon, plain_menu_text
from diorama.panels.tile_sets.page import (
    PROBABILITY,
    NumberInput,
    Page,
    action_button,
    describe_selection,
    shared_value,
)
from diorama.panels.tile_sets.sheet_view import SheetView
from diorama.panels.widgets.common import configured
from diorama.panels.widgets.flow_layout import FlowLayout
from diorama.panels.widgets.line_edit import LineEdit
from diorama.runtime.scene.json_text import Json

_OTHER_TAGS = "A script asks for any tag with map.has_tag_at(point, tag)."
_UNSHARED = "Properties that differ between the selected tiles are not listed. Adding one sets it on all of them."


class DataPage(Page):
    title = "Data"

    def __init__(self, document: TileSetDocument, sheet: SheetView) -> None:
        super().__init__(document, sheet)
        self._heading = self.add_heading("")
        self.add_heading("Tags")
        self.tags: dict[str, QToolButton] = {}
        self._tag_row = FlowLayout()
        self.column.addLayout(self._tag_row)
        self.new_tag = LineEdit()
        self.new_tag.empty_text = "Type a new tag, and press Enter"
        self.new_tag.committed.connect(lambda text: self._set_tag(text.strip(), True))
        self.column.addWidget(self.new_tag)
        self.tag_help = note_label()
        self.column.addWidget(self.tag_help)
        self.add_heading("Custom properties")
        self.properties = CustomPropertiesEditor(self._change_properties)
        self._unshared = note_label(_UNSHARED)
        self.column.addWidget(self.properties)
        self.column.addWidget(self._unshared)
        self.add_heading("Probability")
        self.probability = NumberInput(PROBABILITY)
        self.probability.changed.connect(self.set_probability)
        self.column.addWidget(self.probability)
        self.column.addWidget(note_label("Where a brush has several tiles to choose from, this is the tile's weight."))
        self.column.addStretch()

    def refresh(self) -> None:
        tiles = self.selected_tiles
        self._heading.setText(describe_selection(self.sheet.selection))
        self._list_tags([*dict.fromkeys([*SUGGESTED_TAGS, *self.tile_set.tags])])
        for tag, button in self.tags.items():
            count = sum(tag in it.tags for it in tiles)
            button.setChecked(0 < count == len(tiles))
            name = "checkbox-marked" if button.isChecked() else "minus-box" if count else "checkbox-blank-outline"
            button.setIcon(icon(f"mdi6.{name}", "accent" if count else "dim"))
        for widget in (*self.tags.values(), self.new_tag, self.properties, self.probability):
            widget.setEnabled(bool(tiles))
        self.new_tag.show_text("")
        advice = [text for tag, text in SUGGESTED_TAGS.items() if any(tag in it.tags for it in tiles)]
        self.tag_help.setText("\n".join(advice) or _OTHER_TAGS)
        shared = shared_properties(self.document.data, self.sheet.selection)
        self.properties.show_value(shared, self.document.path.parent)
        self._unshared.setVisible(any(name not in shared for it in tiles for name in it.custom_properties))
        self.probability.show_value(shared_value((it.probability for it in tiles), 1))

    def _list_tags(self, tags: list[str]) -> None:
        for tag in self.tags.keys() - tags:
            button = self.tags.pop(tag)
            self._tag_row.removeWidget(button)
            button.deleteLater()
        for tag in (it for it in tags if it not in self.tags):
            text = plain_menu_text(self.fontMetrics().elidedText(tag, Qt.TextElideMode.ElideRight, 200))
            button = self.tags[tag] = action_button(
                text, "tag", SUGGESTED_TAGS.get(tag, ""), partial(self._toggle_tag, tag)
            )
            configured(button, checkable=True).setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
            self._tag_row.addWidget(button)

    def _toggle_tag(self, tag: str) -> None:
        self._set_tag(tag, not all(tag in it.tags for it in self.selected_tiles))

    def _set_tag(self, tag: str, is_set: bool) -> None:
        if tag:
            label = "Add Tag" if is_set else "Remove Tag"
            self.edit(label, lambda data: with_tag(data, self.sheet.selection, tag, is_set))

    def _change_properties(self, properties: Json, label: str) -> None:
        self.edit(label, lambda data: with_shared_properties(data, self.sheet.selection, properties))
