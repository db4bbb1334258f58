"""A value in a scene's JSON that names a file, and how to find such values in a node or in the scene's assets."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from diorama.runtime.nodes.core.node import Node
from diorama.runtime.scene.fields.containers import ListOf, MapOf, Record, Variant
from diorama.runtime.scene.fields.custom_properties import CustomProperties, file_values
from diorama.runtime.scene.fields.field import Field, Fields
from diorama.runtime.scene.fields.references import FileField, FileKind
from diorama.runtime.scene.fields.text import Text
from diorama.runtime.scene.json_address import Address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.scene_file import SUFFIX, SceneFile
from diorama.runtime.scene.urls import is_local_url, is_remote, resolve_url

# The props in which Incanto's node types name files. They count wherever no declaration says what a prop is.
_INCANTO_FILE_PROPS = ("model", "animation", "src", "texture")
_FILE_NAME = re.compile(r"(?!\$).*\.[a-zA-Z]\w{2,3}")

_holds_files_by_field: WeakKeyDictionary[Field[Any], bool] = WeakKeyDictionary()


class FileUse(NamedTuple):
    """A local file's URL, at `address` in `holder`, which is a raw node or the top object of a scene's JSON."""

    url: str
    kind: FileKind
    holder: Json
    address: Address
    written_in: SceneFile
    node: Node | None = None  # the GameFlow's node for one of its levels, where that may belong to another file

    @property
    def relative_to(self) -> SceneFile:
        """The scene whose folder the URL starts from."""
        return self.node.sources[0].scope.file if self.node else self.written_in

    @property
    def path(self) -> Path | None:
        return resolve_url(self.url, self.relative_to.folder)


class FileValue(NamedTuple):
    address: Address
    url: str
    kind: FileKind = FileKind.ASSET
    starts_from_node: bool = False


def files_in_value(field: Field[Any], value: Json, at: Address) -> Iterator[FileValue]:
    """Yields each part of a value that its field declares to be a file, if it names a local one."""
    if not _holds_files(field):
        return
    if isinstance(field, FileField):
        if field.names_local_file(value):
            yield FileValue(at, value, field.file_kind, field.starts_from_node)
    elif isinstance(field, CustomProperties):
        for address, url in file_values(value, at):
            if is_local_url(url):
                yield FileValue(address, url, FileKind.LEVEL if url.endswith(SUFFIX) else FileKind.ASSET)
    elif isinstance(field, ListOf):
        for index, entry in enumerate(value if isinstance(value, list) else ()):
            yield from files_in_value(field.item, entry, (*at, index))
    elif isinstance(value, dict):
        for key, entry in value.items():
            if inner := _field_of_entry(field, value, key):
                yield from files_in_value(inner, entry, (*at, key))


def files_in_node_props(fields: Fields, props: Json, at: Address) -> Iterator[FileValue]:
    """Yields the files in a node's props. `fields` is empty for a type that Diorama does not know."""
    for name, value in props.items() if isinstance(props, dict) else ():
        field = fields.get(name) or Node.fields.get(name)
        if name in _INCANTO_FILE_PROPS and (field is None or (field.is_script_prop and type(field) is Text)):
            if isinstance(value, str) and _FILE_NAME.fullmatch(value) and not is_remote(value):
                yield FileValue((*at, name), value)
        elif field:
            yield from files_in_value(field, value, (*at, name))


def _field_of_entry(field: Field[Any], value: Json, key: str) -> Field[Any] | None:
    if isinstance(field, MapOf):
        return field.item
    record = field.cases.get(str(value.get(field.tag))) if isinstance(field, Variant) else field
    return record.fields.get(key) if isinstance(record, Record) else None


def _holds_files(field: Field[Any]) -> bool:
    if field not in _holds_files_by_field:
        names_files = isinstance(field, FileField | CustomProperties)
        _holds_files_by_field[field] = names_files or any(map(_holds_files, _inner_fields(field)))
    return _holds_files_by_field[field]


def _inner_fields(field: Field[Any]) -> list[Field[Any]]:
    if isinstance(field, ListOf | MapOf):
        return [field.item]
    if isinstance(field, Variant):
        return list(field.cases.values())
    return list(field.fields.values()) if isinstance(field, Record) else []
