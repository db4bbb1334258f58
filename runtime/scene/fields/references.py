"""Declarations of properties that name something else: a node, an action or a file."""

from collections.abc import Sequence
from enum import Enum
from typing import Unpack

from diorama.runtime.scene.diagnostics import Diagnostics, Incanto, Reference, ReferenceKind
from diorama.runtime.scene.fields.field import Field, FieldOptions
from diorama.runtime.scene.fields.numbers import is_number
from diorama.runtime.scene.fields.text import Text
from diorama.runtime.scene.json_address import Address
from diorama.runtime.scene.json_text import Json
from diorama.runtime.scene.problems import Severity
from diorama.runtime.scene.urls import is_local_url

_CLIP_FILE_SUFFIXES = (".glb", ".gltf", ".vrm", ".vrma", ".fbx", ".bvh")


class ReferenceField(Text):
    """Text that names something else in the scene. Empty means none."""

    def __init__(
        self,
        kind: ReferenceKind,
        default: str,
        help: str,
        if_dangling: Severity = "warning",
        **options: Unpack[FieldOptions],
    ) -> None:
        super().__init__(default, help, **options)
        self.kind = kind
        self._if_dangling = if_dangling

    def convert(self, value: str, at: Address, diagnostics: Diagnostics) -> str:
        if value and value != self.default:
            diagnostics.references.append(Reference(self.kind, value, at, self._if_dangling))
        return value


class FileKind(Enum):
    ASSET = "an asset"
    PREFAB = "a prefab"
    LEVEL = "a linked level"


class FileField(Text):
    """Text that may name a file, by its path from the folder of the scene that holds the text.

    This is the one declaration that a value is a file. Save As, copying, prefabs, bundles and exports all go by it.
    """

    file_kind = FileKind.ASSET
    starts_from_node = False  # the path starts from the scene that holds the node, wherever the text itself is

    def names_local_file(self, value: Json) -> bool:
        return is_local_url(value)


class PrefabPath(FileField):
    file_kind = FileKind.PREFAB


class LinkedFile(FileField):
    """A file that nothing reads until the game runs, so validation looks for it. Empty means none."""

    suffixes: tuple[str, ...] = ()  # what its file picker offers. Empty is any file.

    def convert(self, value: str, at: Address, diagnostics: Diagnostics) -> str:
        if value:
            diagnostics.references.append(Reference(ReferenceKind.FILE, value, at, if_dangling=None))
        return value


class LinkedLevel(LinkedFile):
    """Another scene that the game can go on to."""

    file_kind = FileKind.LEVEL
    suffixes = (".json",)


class ClipName(FileField):
    """The name of one of a model's own animation clips, or the $key of a file that holds one."""

    def names_local_file(self, value: Json) -> bool:
        """Incanto also takes a file's path here. A clip's name may hold a dot too, as in mixamo.com."""
        return super().names_local_file(value) and value[0] != "$" and value.lower().endswith(_CLIP_FILE_SUFFIXES)

    def convert(self, value: str, at: Address, diagnostics: Diagnostics) -> str:
        if value.startswith("$"):
            diagnostics.references.append(Reference(ReferenceKind.ASSET, value, at))
        return value


class FileReference(ReferenceField, FileField):
    """Names a file by a $key of the scene's assets, or by its path. `asset_type` is the type of such an entry."""

    def __init__(self, asset_type: str, suffixes: Sequence[str], help: str, **options: Unpack[FieldOptions]) -> None:
        help = f"{help} A $key from the scene's assets, or the path of a file from the scene's folder."
        super().__init__(ReferenceKind.ASSET, "", help, **options)
        self.asset_type = asset_type
        self.suffixes = tuple(suffixes)

    def names_local_file(self, value: Json) -> bool:
        return super().names_local_file(value) and value[0] != "$"

    def convert(self, value: str, at: Address, diagnostics: Diagnostics) -> str:
        note_file_type(value, at, diagnostics)
        return super().convert(value, at, diagnostics)


def note_file_type(url: str, at: Address, diagnostics: Diagnostics) -> None:
    if url.lower().endswith(".obj"):  # Incanto is known to load GLB, glTF and VRM
        diagnostics.incanto_unsupported.append((Incanto.UNKNOWN, at))


class AnyJson(Field[Json]):
    """JSON of any shape. Absolute paths and $keys in it are recorded, so that they survive a rename or a copy."""

    def convert(self, value: Json, at: Address, diagnostics: Diagnostics) -> Json:
        if isinstance(value, str) and value.startswith("/root/"):
            diagnostics.references.append(Reference(ReferenceKind.NODE, value, at))
        elif isinstance(value, str) and value.startswith("$"):
            diagnostics.references.append(Reference(ReferenceKind.ASSET, value, at, if_dangling=None))
        elif isinstance(value, dict | list):
            entries = value.items() if isinstance(value, dict) else enumerate(value)
            for key, entry in entries:
                if not is_number(entry):
                    self.convert(entry, (*at, key), diagnostics)
        return value
