"""The fields of entities and levels, as custom properties."""

import re
from collections.abc import Callable
from typing import NamedTuple

from diorama.editor.importers.ldtk import limits
from diorama.editor.importers.ldtk.project import Layer, Project
from diorama.editor.importers.ldtk.record import Record
from diorama.editor.importers.ldtk.tile_sets import Sheet, tile_rect
from diorama.editor.importers.plan import ImportPlan
from diorama.runtime.scene.fields.custom_properties import make_entry
from diorama.runtime.scene.json_text import Json

_MAX_NUMBER = 2**53
_LETTERS_PER_VALUE = 50  # a long choice counts as several
# For each of LDtk's types, its properties: what is added to the field's name, the type, and the value for none.
_FORMS: dict[str, tuple[tuple[str, str, Json], ...]] = {
    "Int": (("", "number", 0),),
    "Float": (("", "number", 0),),
    "Bool": (("", "flag", False),),
    "String": (("", "text", ""),),
    "Multilines": (("", "text", ""),),
    "Color": (("", "color", "#000000"),),
    "Enum": (("", "choice", ""),),
    "Point": (("", "vector", [0, 0]),),
    "FilePath": (("", "file", ""),),
    "Tile": (("", "file", ""), (".position", "vector", [0, 0]), (".size", "vector", [0, 0])),
    "EntityRef": (("", "node", ""), (".level", "file", ""), (".path", "text", "")),
}

# Given an entity's iid, returns its node path from the owner, or else its level's URL and its path there.
ReferenceFinder = Callable[[str], tuple[str, str, str] | None]


class _FieldType(NamedTuple):
    kind: str  # a key of _FORMS
    is_list: bool
    choices: list[str]


class FieldConverter:
    def __init__(self, project: Project, sheets: dict[int, Sheet], plan: ImportPlan) -> None:
        self._folder = project.folder
        self._budget = project.budget
        self._sheets = sheets
        self._plan = plan
        self._choices: dict[str, list[str]] = {}
        for enum in (it for key in ("enums", "externalEnums") for it in project.definitions.children(key, "enum")):
            name, values = enum.text("identifier"), enum.children("values", "value")
            self._choices[name] = [it.text("id") for it in values]
            has_looks = any(it.has("tileRect") or it.has("tileId") or it.data.get("color") for it in values)
            plan.leave_out("the icons and colours of enums' values", name, has_looks)
            plan.leave_out("the link to an enum's own file, whose values are copied", name, enum.has("externalRelPath"))
        self._unused_enums = dict.fromkeys(self._choices)

    def name_unused_enums(self) -> None:
        for name in self._unused_enums:
            self._plan.leave_out("enums that no field uses", name)

    def declared(self, definitions: list[Record]) -> dict[str, Json]:
        """Returns the properties that field definitions declare, with their defaults."""
        properties: dict[str, Json] = {}
        for definition in definitions:
            name = definition.text("identifier")
            if field_type := self._type_of(definition, name):
                self._budget.spend(limits.FIELD_VALUES, 1 + _weight_of(field_type.choices))
                default = None if field_type.is_list else _default_of(definition, field_type.kind)
                holder = Record({"default": default}, definition.file, definition.place)
                item = None if default is None else self._item(holder, "default", field_type.kind, None, lambda _: None)
                properties |= _entries(name, field_type, [] if field_type.is_list else [item])
        return properties

    def values(self, owner: Record, layer: Layer | None, find: ReferenceFinder) -> dict[str, Json]:
        """Returns the properties of an entity in a layer, or of a level."""
        properties: dict[str, Json] = {}
        for field in owner.children("fieldInstances", "field"):
            name = field.text("__identifier")
            if not (field_type := self._type_of(field, name)):
                continue
            if layer:  # the prefab has the choices
                field_type = field_type._replace(choices=[])
            elif field_type.choices:
                self._budget.spend(limits.FIELD_VALUES, _weight_of(field_type.choices))
            items = []
            for raw in field.items("__value") if field_type.is_list else [field.data.get("__value")]:
                holder = Record({"__value": raw}, field.file, field.place)
                items.append(None if raw is None else self._item(holder, "__value", field_type.kind, layer, find))
            has_no_none = field_type.kind in ("Int", "Float", "Point")
            self._plan.leave_out(
                "the null of an unset number or point, which becomes 0", name, has_no_none and None in items
            )
            properties |= _entries(name, field_type, items)
        return properties

    def _type_of(self, record: Record, name: str) -> _FieldType | None:
        text = record.text("__type")
        array = re.fullmatch(r"Array<(.*)>", text)
        kind = array[1] if array else text
        if enum := re.fullmatch(r"(?:LocalEnum\.|ExternEnum\.|Enum\()(.*?)\)?", kind):
            self._unused_enums.pop(enum[1], None)
            return _FieldType("Enum", bool(array), self._choices.get(enum[1], []))
        self._plan.leave_out("fields of a type that is not known", f"{name}: {text}", kind not in _FORMS)
        return _FieldType(kind, bool(array), []) if kind in _FORMS else None

    def _item(self, holder: Record, key: str, kind: str, layer: Layer | None, find: ReferenceFinder) -> Json:
        """Returns one value, as a tuple with a part for each of its properties, or None for no value."""
        match kind:
            case "Int" | "Float":
                return (holder.number(key, None, -_MAX_NUMBER, _MAX_NUMBER),)
            case "Bool":
                return (holder.flag(key, False),)
            case "Color":
                return (holder.color(key),)
            case "FilePath":
                return (self._plan.url_of(file),) if (file := holder.path(key, self._folder)) else None
            case "Point":
                cell = holder.child(key).pair("cx", "cy", low=-100_000, high=100_000)
                return (((cell + 0.5) * layer.grid_size if layer else cell).tolist(),)
            case "Tile":
                if not (rect := tile_rect(holder.child(key), self._sheets)):
                    return None
                image, region = rect.sheet.image, rect.region.tolist()
                self._plan.leave_out("the image of a tile field, as it is inside LDtk", rect.sheet.name, not image)
                return image.url if image else "", region[:2], region[2:]
            case "EntityRef":
                found = find(holder.child(key).text("entityIid"))
                self._plan.leave_out("references to entities that no longer exist", holder.place, not found)
                return found
        return (holder.text(key),)


def count_values(owner: Record) -> int:
    """Counts the fields of an entity or a level, and the items of those that are arrays."""
    fields = owner.items("fieldInstances")
    values = (it.get("__value") for it in fields if isinstance(it, dict))
    return len(fields) + sum(len(it) for it in values if isinstance(it, list))


def _weight_of(choices: list[str]) -> int:
    return len(choices) + sum(map(len, choices)) // _LETTERS_PER_VALUE


def _entries(name: str, field_type: _FieldType, items: list[Json]) -> dict[str, Json]:
    """Returns a field's properties. A reference has those for another level only where it leads to one."""
    entries = {}
    for part, (ending, type_name, none) in enumerate(_FORMS[field_type.kind]):
        values = [item[part] if item else none for item in items]
        if field_type.kind != "EntityRef" or not ending or any(values):
            value = values if field_type.is_list else values[0]
            entries[name + ending] = make_entry(type_name, value, field_type.is_list, field_type.choices)
    return entries


def _default_of(definition: Record, kind: str) -> Json:
    """Returns a field's default in the form that its values have. Only the plain types and tiles have one."""
    if not definition.has("defaultOverride") or kind in ("Point", "EntityRef"):
        return None
    value = next(iter(definition.child("defaultOverride").items("params")), None)
    if kind == "Color" and type(value) is int:
        return f"#{value & 0xFFFFFF:06x}"
    if kind == "Tile":
        if not (isinstance(value, str) and re.fullmatch(r"([0-9]{1,5},){3}[0-9]{1,5}", value)):
            return None
        rect = dict(zip("xywh", map(int, value.split(",")), strict=True))
        return rect | {"tilesetUid": definition.uid("tilesetUid")} if definition.has("tilesetUid") else None
    return value
