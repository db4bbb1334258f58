"""A material file that is being edited, and its rows."""

from pathlib import Path

from diorama.editor.document.asset_document import AssetDocument
from diorama.editor.document.scene_access import MIXED
from diorama.editor.inspector.rows import InspectorRow, label_of
from diorama.runtime.assets.material_file import Material, material_from_json
from diorama.runtime.assets.material_format import MATERIAL_FILE, MATERIAL_HEADER, MATERIAL_SECTIONS
from diorama.runtime.scene.fields.numbers import Vector
from diorama.runtime.scene.json_address import MISSING, as_json, with_value
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.values import same_value

# A map does nothing while the value that it multiplies is at its default, so choosing one raises that value.
_SET_WITH_MAP = {"metalnessTexture": ("metalness", 1), "emissiveTexture": ("emissive", "#ffffff")}
_PARTS = {"tileSize": ("w", "h"), "offset": ("x", "y")}


class MaterialDocument(AssetDocument[Material]):
    def __init__(self, path: Path) -> None:
        super().__init__(path, material_from_json, material_from_json(MATERIAL_HEADER, path.parent))

    def rows(self) -> list[InspectorRow]:
        values = self.value.values
        return [
            InspectorRow(
                section,
                label_of(key),
                (key,),
                field,
                _PARTS[key] if isinstance(field, Vector) else (),
                value=values[key],
                can_reset=key in self.data,
            )
            for section, fields in MATERIAL_SECTIONS.items()
            for key, field in fields.items()
        ]


class MaterialEdit:
    """An edit of one key. Each update is written, so that the scene follows a drag, and all are one undo step."""

    def __init__(self, document: MaterialDocument, key: str) -> None:
        self._document = document
        self._key = key
        self._label = f"Change {label_of(key)}"
        self._before = self._written = document.data
        self._has_step = False

    def update(self, value: Json) -> None:
        """Raises EditError, and so does `cancel`."""
        self._start_again_if_reloaded()
        data = self._with(value)
        self._has_step |= self._document.edit(self._label, lambda _: data, amends=self._has_step)
        self._written = data

    def commit(self) -> None:
        if self._document.data == self._before:
            self.cancel()

    def cancel(self) -> None:
        self._start_again_if_reloaded()
        if self._has_step:
            self._has_step = False
            self._document.take_back()

    def _start_again_if_reloaded(self) -> None:
        """The step that reloaded another program's change must be neither amended nor taken back."""
        if self._document.data != self._written or self._document.undo_label != self._label:
            self._before, self._has_step = self._document.data, False

    def _with(self, value: Json) -> Json:
        key, data = self._key, self._before
        if isinstance(value, list):
            old = self._document.value.values[key]
            value = [was if part is MIXED else part for part, was in zip(value, old, strict=True)]
        if value is MISSING or same_value(value := as_json(value), as_json(MATERIAL_FILE.default[key])):
            return with_value(data, (key,), MISSING)
        if key in _SET_WITH_MAP and (companion := _SET_WITH_MAP[key])[0] not in data:
            data = with_value(data, companion[:1], companion[1])
        return with_value(data, (key,), value)
