"""The files of one recovery copy.

`NAME.scene.json` is the scene as it was last opened or saved, and is written once. `NAME.changes.json` names the
original file, and holds each node that has changed since, by its number, with the numbers of its children. So the
work of autosaving depends on the edits, and not on the size of the scene.

Format 1 had the whole edited scene in `NAME.scene.json`, with its URLs rewritten, and named the original in
`NAME.origin`. It is still read.
"""

import itertools
import json
import os
from collections import deque
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from diorama.editor.document.disk_version import DiskVersion
from diorama.editor.document.document import Document
from diorama.editor.document.edit_log import Snapshots, numbered_nodes
from diorama.editor.edited_scene import EditedScene
from diorama.runtime.assets.library import AssetLibrary
from diorama.runtime.scene.files import write_atomically
from diorama.runtime.scene.json_text import Json, parse, serialize, with_layout_of
from diorama.runtime.scene.problems import SceneError
from diorama.runtime.scene.scene_file import MAX_NODES, SUFFIX, SceneFile
from diorama.runtime.tree.files.finder import files_by_format_alone
from diorama.runtime.tree.files.rewriting import moved_scene

CHANGES_SUFFIX = ".changes.json"
FORMAT_1_SUFFIX = ".origin"

_FORMAT = 2


class CopyWriter:
    """Keeps one copy up to date. `record` is for the main thread, and `write` and `discard` for the writing one."""

    def __init__(self, stem: Path, document: Document) -> None:
        self.edit_log = document.edit_log
        self._base_file = stem.with_suffix(SUFFIX)
        self._changes_file = stem.with_suffix(CHANGES_SUFFIX)
        self._queue: deque[tuple[Json, Snapshots]] = deque()
        self._recorded_header: Json = None
        self._unwritten_header: Json = None
        self._numbers: dict[int, int] = {}  # by the `id` of a raw node
        self._entries: dict[int, str] = {}  # the text of each changed node, by its number

    def record(self, document: Document) -> bool:
        """Queues what has changed since the last call, and returns whether anything has."""
        header = {"format": _FORMAT, "origin": str(document.file.path), "onDisk": document.path is not None}
        header |= {"stamp": document.on_disk.stamp, "digest": document.on_disk.digest}
        snapshots = self.edit_log.take_snapshots(from_start=self._recorded_header is None)
        if not snapshots and header == self._recorded_header:
            return False
        self._recorded_header = header
        self._queue.append((header, snapshots))
        return True

    def write(self) -> None:
        """Writes what is queued. Raises SceneError, and the next call then tries again."""
        latest: Snapshots = {}
        for _ in range(len(self._queue)):
            self._unwritten_header, snapshots = self._queue.popleft()
            latest |= snapshots
        if self._unwritten_header is None:
            return
        self._numbers = self._numbers or {key: number for number, key in enumerate(self.edit_log.base_ids)}
        for key, node in latest.items():
            self._encode(self._number_of(key), node)
        if not self._base_file.exists():
            write_atomically(self._base_file, self.edit_log.base)
        header, nodes = json.dumps(self._unwritten_header), ",\n".join(self._entries.values())
        write_atomically(self._changes_file, f'{header[:-1]}, "nodes": {{\n{nodes}\n}}}}\n'.encode())
        self._unwritten_header = None

    def discard(self) -> None:
        _delete(self._changes_file, self._base_file)

    def _number_of(self, key: int) -> int:
        return self._numbers.setdefault(key, len(self._numbers))

    def _encode(self, number: int, node: Json) -> None:
        if number == 0:
            node["root"] = None
        elif "children" in node:
            node["children"] = [self._number_of(id(child)) for child in node["children"]]
        self._entries[number] = f'"{number}": {json.dumps(node)}'


@dataclass
class RecoveryCopy:
    """A copy that an editor has left behind."""

    file: Path  # the one that names the original, and was written last
    origin: Path
    was_on_disk: bool
    on_disk: DiskVersion  # of the original, so that a later change to it is not overwritten without asking
    changed_nodes: Json  # None in format 1

    @classmethod
    def read(cls, file: Path) -> "RecoveryCopy | None":
        """Returns None for a copy that is incomplete or damaged, or of a newer format."""
        with suppress(OSError, ValueError, KeyError, TypeError, RecursionError):
            data = json.loads(file.read_bytes())
            on_disk = DiskVersion(data["stamp"] and tuple(data["stamp"]), data.get("digest", ""))
            is_file_name = b"\0" not in os.fsencode(data["origin"])  # it raises ValueError for other impossible names
            if is_file_name and data.get("format", 1) <= _FORMAT and _base_file_of(file).exists():
                return cls(file, Path(data["origin"]), data["onDisk"], on_disk, data.get("nodes"))
        return None

    def open(self, assets: AssetLibrary) -> EditedScene:
        """Opens the copy as the original scene with unsaved changes. Raises SceneError."""
        edited_scene = EditedScene(self.scene(), self.was_on_disk, assets)
        edited_scene.document.ignore_disk_changes()
        edited_scene.document.on_disk = self.on_disk
        return edited_scene

    def discard(self) -> None:
        _delete(self.file, _base_file_of(self.file))

    def scene(self) -> SceneFile:
        """Returns the edited scene, at the original's path. Raises SceneError."""
        base = SceneFile.read(_base_file_of(self.file))
        if self.changed_nodes is None:
            return moved_scene(base, files_by_format_alone(base), self.origin)
        try:
            data = _with_changes(base.data, self.changed_nodes)
            content = serialize(data, base.style)
            parse(content)  # or a NaN, for one, would be saved in a file that does not open
        except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
            raise SceneError.in_file(self.file, "bad-json", "The recovery copy is damaged.") from None
        scene = SceneFile.checked(data, base.style, self.origin)
        scene.content = content
        return scene


def _base_file_of(file: Path) -> Path:
    return file.with_name(file.name.partition(".")[0] + SUFFIX)


def _delete(*files: Path) -> None:
    for file in files:
        with suppress(OSError):
            file.unlink()


def _with_changes(base: Json, changed_nodes: Json) -> Json:
    old_nodes = dict(enumerate(numbered_nodes(base)))
    old_numbers = {id(raw): number for number, raw in old_nodes.items()}
    changed = {int(number): node for number, node in changed_nodes.items()}
    node_count = itertools.count(1)

    def without_links(number: int, link_key: str) -> Json:
        old = old_nodes.get(number, {})
        if number not in changed:
            return with_layout_of(old, old)
        items = changed[number].items()
        return with_layout_of(old, {key: it if key == link_key else _laid_out(old.get(key), it) for key, it in items})

    def node_at(number: int) -> Json:
        if next(node_count) > MAX_NODES:  # a few nodes that each list the next twice would make billions
            raise ValueError("It has too many nodes.")
        node, old_children = without_links(number, "children"), old_nodes.get(number, {}).get("children")
        if "children" in node:
            numbers = node["children"] if number in changed else [old_numbers[id(it)] for it in old_children]
            node["children"] = with_layout_of(old_children, list(map(node_at, numbers)))
        return node

    data = without_links(0, "root")
    data["root"] = node_at(1)
    return data


def _laid_out(model: Json, value: Json) -> Json:
    """Returns a value with the line breaks and the digits of the one that it replaces, as the edit itself left it."""
    if isinstance(model, dict) and isinstance(value, dict):
        return with_layout_of(model, {key: _laid_out(model.get(key), entry) for key, entry in value.items()})
    if isinstance(model, list) and isinstance(value, list):
        return with_layout_of(model, [*map(_laid_out, model, value), *value[len(model) :]])
    return model if isinstance(model, float) and isinstance(value, float) and model == value else value
